"""The table of polls: a row for each, as printed, in pages that are light enough for a phone."""

import datetime as dt
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from posixpath import dirname
from typing import Any, NamedTuple

from reporter.edition import Poll, SeriesReport
from reporter.parallel import Task
from reporter.render.addresses import POLLS_PAGE, firm_page, web_link
from reporter.render.charts.plot import printed
from reporter.render.lasting.pages import Pages
from reporter.render.look import write
from reporter.render.story.cells import Link
from reporter.render.story.context import Context
from reporter.render.story.reasons import reason

ROWS_ON_A_PAGE = 100
STATUSES = ("used", "partly", "held", "excluded", "withdrawn")


class Group(NamedTuple):
    """The columns of one series, or of one of its leaders."""

    title: str
    series: SeriesReport
    leader: str
    labels: dict[str, str]  # by the answers that some poll printed


class Figures(NamedTuple):
    """What one poll printed for one group."""

    shares: list[float | None]
    used: bool
    texts: list[str]  # of the shares


@dataclass(frozen=True)
class Row:
    poll: Poll
    fieldwork: str
    sample: str
    about: str  # its method and population
    status: str  # one of STATUSES
    reason: str
    link: str
    figures: dict[int, Figures]  # by the group's number


def _groups(context: Context) -> Iterator[Group]:
    for series in context.edition.series.values():
        # A series that is worked out from primary votes has no polls or figures of its own.
        if series.polls and not series.primaries:
            answers = [
                answer
                for answer in series.answers
                if any(printed(poll, answer) is not None for poll in series.polls)
            ]
            labels = {a: context.label(series, a) for a in answers or series.answers[:1]}
            for leader in series.question.leaders or ("",):
                yield Group(leader or context.title(series), series, leader, labels)


def _by_poll(groups: Sequence[Group]) -> Iterator[dict[int, Poll]]:
    """Each poll's entries by the group's number. A second entry in a group starts another row."""
    found: dict[tuple[str, int], dict[int, Poll]] = {}
    for number, (_, series, leader, _) in enumerate(groups):
        leaders, seen = series.question.leaders, Counter[str]()
        for poll in series.polls:
            # A poll of someone who is not followed is listed under the first leader, unfigured.
            if not leaders or leader == (poll.leader if poll.leader in leaders else leaders[0]):
                found.setdefault((poll.id, seen[poll.id]), {})[number] = poll
                seen[poll.id] += 1
    return iter(found.values())


class PollTable:
    def __init__(self, context: Context) -> None:
        self.words, self.groups = context.words, list(_groups(context))
        self._figure = cache(self.words.figure)
        rows = map(self._row, _by_poll(self.groups))
        self.rows = sorted(rows, key=lambda row: row.poll.end or dt.date.min, reverse=True)

    def _fieldwork(self, poll: Poll) -> str:
        start, end = poll.start or poll.end, poll.end or poll.start
        if not start or not end:
            return ""
        if start == end:
            return self.words.skeleton(end, "yMMMd")
        fields = "MMMd" if start.year == end.year else "yMMMd"
        return f"{self.words.skeleton(start, fields)} – {self.words.skeleton(end, 'yMMMd')}"

    def _figures(self, poll: Poll, group: Group) -> Figures:
        shares = [printed(poll, answer) for answer in group.labels]
        # Beside a 24.5, the same poll's 25 was printed as 25.0.
        decimals = int(any(share and share % 1 for share in shares))
        texts = ["–" if share is None else self._figure(share, decimals) for share in shares]
        return Figures(shares, poll.status == "used", texts)

    def _row(self, entries: dict[int, Poll]) -> Row:
        polls = list(entries.values())
        left_out = {n: poll for n, poll in entries.items() if poll.status != "used"}
        partly = 0 < len(left_out) < len(entries)
        reasons = (
            self.words("all_polls.partly_reason", series=self.groups[n].title, reason=text)
            if partly
            else text
            for n, text in ((n, reason(self.words, poll)) for n, poll in left_out.items())
        )
        figures = {
            number: self._figures(poll, group)
            for number, poll in entries.items()
            if (group := self.groups[number]).leader in ("", poll.leader)
        }
        return Row(
            polls[0],
            self._fieldwork(polls[0]),
            self._figure(polls[0].sample_size) if polls[0].sample_size else "",
            ", ".join(filter(None, (polls[0].method, polls[0].population))),
            "partly" if partly else polls[0].status,
            " ".join(dict.fromkeys(reasons)),
            web_link(next((poll.link for poll in polls if poll.link), "")),
            figures,
        )

    def values(self, rows: Sequence[Row]) -> dict[str, Any]:
        """What `poll-table.html` is given. Columns that all of `rows` leave empty are dropped."""
        filled = {number for row in rows for number in row.figures}
        return {
            "rows": rows,
            "groups": {n: g for n, g in enumerate(self.groups) if n in filled},
            "samples": any(row.poll.sample_size for row in rows),
            "statuses": {status: self.words(f"all_polls.{status}") for status in STATUSES},
        }

    def paged(self, first: str, rows: Sequence[Row]) -> list[tuple[Link, Sequence[Row]]]:
        """`rows` in pages that are named by their dates. `first` is the first one's address."""
        found = []
        for number, start in enumerate(range(0, max(1, len(rows)), ROWS_ON_A_PAGE), 1):
            part = rows[start : start + ROWS_ON_A_PAGE]
            days = [row.poll.end for row in part if row.poll.end]
            label = self.words.span(days[-1], days[0]) if days else self.words("all_polls.undated")
            address = f"{dirname(first)}/page-{number}.html" if start else first
            found.append((Link(label, address), part))
        return found

    def script(self) -> str:
        """Every row, for sorting and filtering. As a script, it can be loaded from a disk too.

        Most texts recur, so each is given once, and a row has their numbers.
        """
        texts: dict[str, int] = {}
        rows = []
        for row in self.rows:
            poll = row.poll
            own = (
                poll.pollster, firm_page(poll.pollster), str(poll.end or ""), row.fieldwork,
                row.about, row.status, row.reason, row.link,
            )  # fmt: skip
            numbers = [texts.setdefault(text, len(texts)) for text in own]
            figures = {n: [int(used), *shares] for n, (shares, used, _) in row.figures.items()}
            rows.append([poll.sample_size, figures, *numbers])
        data = json.dumps({"texts": list(texts), "rows": rows}, separators=(",", ":"))
        return f"reporterPolls({data});\n"


def poll_pages(pages: Pages, table: PollTable) -> Iterator[Task]:
    """The tasks that write the table of all polls."""
    firms = sorted({row.poll.pollster for row in table.rows} - {""}, key=str.casefold)
    paged = table.paged(POLLS_PAGE, table.rows)
    # Every page has the columns of the whole table, which the script's rows need.
    values = table.values(table.rows) | {
        "firms": firms,
        "total": len(table.rows),
        "newest": pages.context.edition.newest,
        "present": {row.status for row in table.rows},
        "pager": [link for link, _ in paged],
    }
    yield lambda: write(pages.out / dirname(POLLS_PAGE) / "rows.js", table.script())
    for number, (link, rows) in enumerate(paged):
        own = {"rows": rows, "page_number": number}
        yield partial(pages.write, link.address, "polls.html", (), **values | own)
