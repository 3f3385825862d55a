"""Every page that keeps its address."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from reporter.edition import Edition
from reporter.parallel import Task, share_out
from reporter.render.addresses import lasting_pages
from reporter.render.charts.figures import chart_style
from reporter.render.lasting.firms import firm_pages
from reporter.render.lasting.front import write_front
from reporter.render.lasting.pages import Pages
from reporter.render.lasting.polls import PollTable, poll_pages
from reporter.render.lasting.series import series_pages
from reporter.render.look import Look
from reporter.render.shared import context_of


def _retired(pages: Pages, summaries: Iterable[dict[str, Any]]) -> Iterator[Task]:
    """A notice at each address that an earlier edition links to and the latest has no use for."""
    done = set(lasting_pages(pages.context.edition))
    for summary in sorted(summaries, key=lambda summary: summary["date"], reverse=True):
        for address, name in summary.get("pages", {}).items():
            if address not in done:
                done.add(address)
                date = dt.date.fromisoformat(summary["date"])
                yield partial(pages.write, address, "retired.html", name=name, date=date)


def write_lasting_pages(
    look: Look,
    edition: Edition,
    summaries: Sequence[dict[str, Any]],
    linking: Sequence[dict[str, Any]],
    out: Path,
) -> None:
    """`summaries` are those of the site's editions, of which `edition` is the first.

    `linking` are those of every revision whose links must still lead somewhere.
    """
    pages = Pages(look, context_of(edition, look), out)
    table = PollTable(pages.context)
    with chart_style(*look.chart_styles):
        tasks: list[Task] = [
            partial(write_front, pages, table, summaries),
            *series_pages(pages),
            *firm_pages(pages, table),
            *poll_pages(pages, table),
            *_retired(pages, linking),
        ]
        share_out(tasks)
