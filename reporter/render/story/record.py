"""The record: what this model would have said on each eve, and how far each firm missed."""

from collections.abc import Sequence
from statistics import fmean

from reporter.edition import SeriesReport
from reporter.edition.record import FirmMiss, Miss
from reporter.render.story.blocks import Block, Section, Text
from reporter.render.story.cells import Cell, Column, TableBlock
from reporter.render.story.context import Context

# How many elections fit side by side on a phone: with two columns each, and with one.
PAIRED, SINGLE = 2, 4


def section(context: Context, series: SeriesReport) -> Section | None:
    """The whole record, for the methods page and the series' own."""
    if not (tested := _tested(series)):
        return None
    blocks: list[Block] = [
        Text(_verdict(context, tested)),
        *(_eves(context, series, some) for some in _batches(tested, PAIRED)),
        *(_firms(context, series, some) for some in _batches(tested, SINGLE)),
    ]
    return Section(context.id(series, "past-elections"), context.words("record.heading"), blocks)


def brief(context: Context) -> Section | None:
    """An edition's one table: of a series with seats, or else the first that has a record."""
    own = [s for s in context.edition.series.values() if _tested(s) and not s.primaries]
    if not own:
        return None
    series = next((each for each in own if each.parliament), own[0])
    words, tested = context.words, _tested(series)
    shown, latest = tested[:SINGLE], tested[0]

    def cell(election: Miss, answer: str) -> Cell:
        if answer not in election.eve:
            return Cell("–")
        return Cell(words.number(election.eve[answer].mean), _result(context, election, answer))

    note = words(
        "record.brief_note",
        outside=_any_outside(shown),
        day=latest.election,
        firms=[(firm.pollster, _firm_miss(context, series, firm)) for firm in latest.firms],
        answer=_only_answer(series),
    )
    table = TableBlock(
        words("record.brief", series=context.title(series)),
        [Column(words("record.answer"), "text"), *(Column(_when(context, e)) for e in shown)],
        [
            [Cell(answer, colour=context.colour(answer)), *(cell(each, answer) for each in shown)]
            for answer in _answers(series, shown)
        ],
        note,
    )
    blocks: list[Block] = [Text(_verdict(context, tested)), table]
    return Section("past-elections", words("record.heading"), blocks, series.name)


def _tested(series: SeriesReport) -> list[Miss]:
    """The elections that have an estimate on their eve, newest first."""
    return [each for each in reversed(series.misses.elections) if each.eve] if series.misses else []


def _verdict(context: Context, tested: Sequence[Miss]) -> str:
    pairs = [(election, answer) for election in tested for answer in election.eve]
    return context.words(
        "record.text",
        elections=len(tested),
        day=tested[0].election,
        results=len(pairs),
        held=sum(election.held(answer) for election, answer in pairs),
        miss=fmean(abs(each.eve[answer].mean - each.result[answer]) for each, answer in pairs),
    )


def _answers(series: SeriesReport, elections: Sequence[Miss]) -> list[str]:
    return [answer for answer in series.answers if any(answer in each.eve for each in elections)]


def _any_outside(elections: Sequence[Miss]) -> bool:
    return not all(election.held(answer) for election in elections for answer in election.eve)


def _result(context: Context, election: Miss, answer: str) -> str:
    return context.words.number(election.result[answer]) + ("" if election.held(answer) else "*")


def _only_answer(series: SeriesReport) -> str | None:
    """The one answer whose miss says everything, as of two sides."""
    named = series.question.named
    return named[0] if len(named) == 1 else None


def _firm_miss(context: Context, series: SeriesReport, firm: FirmMiss) -> str:
    if answer := _only_answer(series):
        return context.words.signed(firm.points[answer], firm.digits)
    return context.words.number(fmean(map(abs, firm.points.values())))


def _batches(elections: Sequence[Miss], size: int) -> list[Sequence[Miss]]:
    return [elections[first : first + size] for first in range(0, len(elections), size)]


def _when(context: Context, election: Miss) -> str:
    return context.words.skeleton(election.election, "yMMM")


def _eves(context: Context, series: SeriesReport, elections: Sequence[Miss]) -> TableBlock:
    words, columns = context.words, [Column(context.words("record.answer"), "text")]
    for election in elections:
        when = _when(context, election)
        columns += [
            Column(words("record.eve"), detail=words("seats.election_range"), group=when),
            Column(words("record.result"), detail=words("record.polls_miss"), group=when),
        ]
    rows = []
    for answer in _answers(series, elections):
        cells = (cell for election in elections for cell in _eve(context, election, answer))
        rows.append([Cell(answer, colour=context.colour(answer)), *cells])
    title = words("record.eves", years=dict.fromkeys(str(each.election.year) for each in elections))
    return TableBlock(
        title, columns, rows, words("record.eves_note", outside=_any_outside(elections))
    )


def _eve(context: Context, election: Miss, answer: str) -> list[Cell]:
    if answer not in election.eve:
        return [Cell("–"), Cell("–")]
    words, level, miss = context.words, election.eve[answer], election.by_answer.get(answer)
    result = _result(context, election, answer)
    return [
        Cell(words.number(level.mean), words.interval(level)),
        Cell(result, "" if miss is None else words.signed(miss, election.digits), strong=True),
    ]


def _firms(context: Context, series: SeriesReport, elections: Sequence[Miss]) -> TableBlock:
    words = context.words
    finals = [{firm.pollster: firm for firm in election.firms} for election in elections]

    def cell(firm: FirmMiss | None) -> Cell:
        return Cell(_firm_miss(context, series, firm) if firm else "–")

    # By name, since a ranking on so few polls would be mostly luck.
    names = sorted({name for final in finals for name in final}, key=str.casefold)
    return TableBlock(
        words("record.firms"),
        [Column(words("record.firm"), "text"), *(Column(_when(context, e)) for e in elections)],
        [[Cell(name, firm=name), *(cell(final.get(name)) for final in finals)] for name in names],
        words("record.firms_note", answer=_only_answer(series)),
    )
