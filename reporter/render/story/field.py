"""The tables of a field of parties, candidates or other answers: their shares and their order."""

from reporter.edition import SeriesReport, Standing
from reporter.render.story import changes, rescaling
from reporter.render.story.blocks import joined
from reporter.render.story.cells import Cell, Column, TableBlock
from reporter.render.story.context import Context, ranked


def change_cell(context: Context, standing: Standing) -> Cell:
    """A change and its range, in bold where it is clear."""
    if not standing.change:
        return Cell("–")
    words, points = context.words, standing.change.points
    clear = bool(changes.clear_change(standing))
    return Cell(words.signed(points.mean), words.signed_interval(points), strong=clear)


def shares(context: Context, series: SeriesReport) -> TableBlock:
    words, election, change = context.words, series.last_election, changes.first_change(series)
    answers = list(dict.fromkeys([*ranked(series), *series.standings]))
    standings = [series.standings[answer] for answer in answers]

    def level(figure: Standing) -> Cell:
        return Cell(words.per_cent(figure.level.mean), words.interval(figure.level), strong=True)

    table = {
        Column(words("votes.party"), "text"): [
            Cell(context.label(series, answer), colour=context.colour(answer)) for answer in answers
        ],
        Column(words("table.estimate"), detail=words("table.interval")): [*map(level, standings)],
    }
    if any(standing.vote for standing in standings):
        table[Column(words("table.vote"))] = [
            Cell(words.interval(s.vote) if s.vote else "–") for s in standings
        ]
    if series.decided:
        table[Column(words("votes.decided"), detail=words("table.interval"))] = [
            Cell(words.per_cent(share.mean), words.interval(share)) if share else Cell("–")
            for share in map(series.decided.get, answers)
        ]
    if change:
        heading = words("votes.since", day=change.since, gap=changes.after_gap(series, change))
        column = Column(heading, detail=words("table.range"))
        table[column] = [change_cell(context, standing) for standing in standings]
    if election and any(standing.result is not None for standing in standings):
        table[Column(words("votes.election", day=election.date))] = [
            Cell("–" if s.result is None else words.per_cent(s.result)) for s in standings
        ]
        table[Column(words("votes.swing"))] = [
            Cell("–" if s.swing is None else words.signed(s.swing)) for s in standings
        ]
    title = words("votes.table", decided=rescaling.among_decided(series))
    rows = list(zip(*table.values(), strict=True))
    notes = [words("votes.note", changes=any(map(changes.clear_change, standings)))]
    accounted = {*answers, *(each.answer for each in series.ended)}
    if missing := [answer for answer in series.question.rivals if answer not in accounted]:
        notes.append(words("votes.missing", answers=missing))
    return TableBlock(title, list(table), rows, joined(*notes))


def order(context: Context, series: SeriesReport) -> list[TableBlock]:
    """How sure each place is. With one gap, the sentence on the lead has said it all."""
    words = context.words
    if len(series.order) < 2:
        return []
    shared = series.order[0].in_polls is not None
    columns = [
        Column(words("votes.order_pair"), "text"),
        Column(words("votes.gap"), detail=words("table.vote" if shared else "table.interval")),
        Column(words("votes.chance")),
    ]
    rows = [
        [
            Cell(words("votes.ahead", gap=gap)),
            Cell(words.number(gap.points.mean), words.interval(gap.points)),
            Cell(words.chance(gap.chance), words(f"votes.{gap.verdict}")),
        ]
        for gap in series.order
    ]
    return [TableBlock(words("votes.order"), columns, rows)]
