"""A page for each firm, and the list of them."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from reporter.edition import SeriesReport
from reporter.edition.record import FirmMiss, Miss
from reporter.parallel import Task
from reporter.render.addresses import FIRMS_PAGE, firm_page, firms_by_page
from reporter.render.lasting.lean import Leans
from reporter.render.lasting.pages import Pages, polled
from reporter.render.lasting.polls import PollTable, Row
from reporter.render.story.blocks import Block, Section, Text
from reporter.render.story.cells import Cell, Column, TableBlock
from reporter.render.story.context import Context
from reporter.render.wording import Words


def _ends(rows: Sequence[Row]) -> list[dt.date]:
    """When the polls that count ended, newest first. A held poll's date may be the fault."""
    return [row.poll.end for row in rows if row.poll.end and row.status in ("used", "partly")]


def _methods(context: Context, firm: str, rows: Sequence[Row]) -> Section:
    """The changes of method that the model allows for, and the methods that the polls name."""
    words = context.words
    houses = (h for s in context.edition.series.values() for p in s.parts for h in p.houses)
    changes = sorted({house.since for house in houses if house.pollster == firm and house.since})
    blocks: list[Block] = [Text(words("firm.changes", days=changes))]
    by_method: dict[str, list[Row]] = {}
    for row in rows:
        by_method.setdefault(row.poll.method, []).append(row)
    if any(by_method):
        columns = [Column(words("firm.method"), "text")]
        columns += [Column(words(key)) for key in ("firm.polls", "firm.period")]
        cells = [
            [
                Cell(method or words("firm.unknown")),
                Cell(words.count(len(ends))),
                Cell(words.span(ends[-1], ends[0], "yMMM")),
            ]
            for method, own in by_method.items()
            if (ends := _ends(own))
        ]
        blocks += [TableBlock(words("firm.methods_table"), columns, cells)] if cells else []
    return Section("methods", words("firm.methods"), blocks)


def _miss_cell(words: Words, election: Miss, own: FirmMiss, answer: str) -> Cell:
    """The firm's miss, over that of all the firms together."""
    if answer not in own.points:
        return Cell("–")
    miss, together = words.signed(own.points[answer], own.digits), election.by_answer.get(answer)
    if together is None:
        return Cell(miss)
    return Cell(miss, words("firm.all_firms", miss=words.signed(together, election.digits)))


def _misses(context: Context, firm: str, series: SeriesReport) -> list[TableBlock]:
    words, elections = context.words, series.misses.elections if series.misses else ()
    finals = [(e, own) for e in reversed(elections) for own in e.firms if own.pollster == firm]
    if not finals:
        return []
    answers = [a for a in series.answers if any(a in own.points for _, own in finals)]
    rows = [
        [
            Cell(words.date(election.election), words("firm.final_poll", end=own.end)),
            *(_miss_cell(words, election, own, answer) for answer in answers),
        ]
        for election, own in finals
    ]
    columns = [Column(words("firm.election"), "text"), *map(Column, answers)]
    title = words("firm.misses_table", series=context.title(series))
    return [TableBlock(title, columns, rows, words("firm.misses_note"))]


def _write_firm(
    pages: Pages, table: PollTable, leans: Sequence[Leans], firm: str, rows: Sequence[Row]
) -> None:
    context, words = pages.context, pages.context.words
    sections = list(filter(None, (each.section(firm) for each in leans)))
    if ends := _ends(rows):
        sections.append(_methods(context, firm, rows))
    if misses := [block for series in polled(context) for block in _misses(context, firm, series)]:
        sections.append(Section("elections", words("firm.misses"), misses))
    counts = {"used": len(ends), "unused": len(rows) - len(ends)}
    paged = table.paged(firm_page(firm), rows)
    common = {
        "firm": firm,
        "summary": words("firm.summary", firm=firm, ends=ends, **counts),
        "pager": [link for link, _ in paged],
    }
    for number, (link, part) in enumerate(paged):
        shown = sections if number == 0 else []
        values = common | table.values(part) | {"page_number": number}
        pages.write(link.address, "pollster.html", shown, **values)


def _write_list(pages: Pages, by_firm: Mapping[str, Sequence[Row]]) -> None:
    """The firms by their newest poll."""
    words, rows = pages.context.words, []
    dated = {firm: _ends(own) for firm, own in by_firm.items()}
    for firm, ends in sorted(dated.items(), key=lambda each: each[1][:1], reverse=True):
        dates = [words.skeleton(end, "yMMMd") for end in (*ends[-1:], *ends[:1])] or ["–", "–"]
        rows.append([Cell(firm, firm=firm), Cell(words.count(len(ends))), *map(Cell, dates)])
    columns = [Column(words("firm.firm"), "text")]
    columns += [Column(words(f"firm.{key}")) for key in ("used", "first", "newest")]
    pages.write(FIRMS_PAGE, "pollsters.html", table=TableBlock(words("firm.list"), columns, rows))


def firm_pages(pages: Pages, table: PollTable) -> Iterator[Task]:
    """The tasks that write the firms' pages, the longest first."""
    context, names = pages.context, firms_by_page(pages.context.edition)
    by_firm: dict[str, list[Row]] = {name: [] for name in names.values()}
    for row in table.rows:
        if row.poll.pollster:
            by_firm[names[firm_page(row.poll.pollster)]].append(row)
    leans = [Leans(context, series) for series in polled(context)]
    for firm in sorted(by_firm, key=lambda firm: -len(by_firm[firm])):
        yield partial(_write_firm, pages, table, leans, firm, by_firm[firm])
    yield partial(_write_list, pages, by_firm)
