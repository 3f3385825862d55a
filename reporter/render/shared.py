"""What an edition's own pages share with the lasting ones: their values, and their data files."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from reporter.edition import Credit, Edition
from reporter.edition.series import ESTIMATE_COLUMNS
from reporter.render.addresses import web_link
from reporter.render.look import Look, write
from reporter.render.spreadsheet import records_csv
from reporter.render.story.context import Context


def context_of(edition: Edition, look: Look) -> Context:
    # A correction is dated by the tracker's calendar, as the edition is.
    local = edition.model_copy(update={"made": edition.made.astimezone(look.tracker.zone)})
    return Context(local, look.words, look.tracker.report.colours)


def credits_of(credits: Iterable[Credit]) -> list[Credit]:
    """The credits to print, with safe links. Sources that read one file have one between them."""
    alike = {(credit.text or credit.source, credit.url): credit for credit in credits}
    return [
        replace(credit, url=web_link(credit.url), licence_url=web_link(credit.licence_url))
        for credit in alike.values()
    ]


def shared_values(context: Context) -> dict[str, Any]:
    """What every page that is made from an edition is given."""
    return {
        "edition": context.edition,
        "source": context.source(*context.edition.series.values()),
        "credits": credits_of(context.edition.credits),
        "series_titles": {name: context.title(s) for name, s in context.edition.series.items()},
        "printed": False,
    }


def data_names(edition: Edition) -> list[str]:
    seats = ["seats.csv"] if next(edition.seat_rows(), None) else []
    return ["estimates.csv", "polls.csv", *seats]


def write_data(edition: Edition, folder: Path) -> None:
    """Write an edition's tables as the CSV files of `data_names`."""
    polls = list(edition.poll_rows())
    rounded, link = cache(lambda share: share and round(share, 4)), cache(web_link)
    for row in polls:
        row["share"], row["printed"] = rounded(row["share"]), rounded(row["printed"])
        row["link"] = link(row["link"])
    tables = {
        "estimates.csv": records_csv(edition.estimate_rows(), ESTIMATE_COLUMNS),
        "polls.csv": records_csv(polls),
        "seats.csv": records_csv(edition.seat_rows()),
    }
    for name in data_names(edition):
        write(folder / name, tables[name])
