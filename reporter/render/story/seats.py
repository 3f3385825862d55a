"""Who could govern if an election were held now: seats, thresholds and blocs."""

from functools import partial

from reporter.edition import SeriesReport
from reporter.edition.seats import Parliament, PartySeats
from reporter.render.charts.parliament import Bench, Chamber
from reporter.render.story import blocs
from reporter.render.story.blocks import Block, Figure, Section, Text, paragraph
from reporter.render.story.cells import Bar, BarScale, Cell, Column, TableBlock
from reporter.render.story.context import Context
from reporter.render.story.seats_news import leading_bloc, odds, rival_sentence, say, supposing


def sections(context: Context, series: SeriesReport) -> list[Section]:
    if not (parliament := series.parliament):
        return []
    words, when = context.words, supposing(context, series)
    parts: list[tuple[str, str, list[Block]]] = [
        ("seats", words("seats.heading", supposing=when), _seats(context, series, parliament)),
        ("threshold", words("threshold.heading"), _thresholds(context, series, parliament)),
    ]
    if votes := blocs.votes(context, series, parliament):
        table = [] if parliament.total else [blocs.table(context, parliament)]
        parts.append(("bloc-votes", words("blocs.heading"), [*votes, *table]))
    if series is not context.edition.headline:
        name = context.title(series)
        parts = [(id_, words("seats.of_series", series=name, heading=h), b) for id_, h, b in parts]
    return [
        Section(context.id(series, part), heading, blocks)
        for part, heading, blocks in parts
        if blocks
    ]


def _seats(context: Context, series: SeriesReport, parliament: Parliament) -> list[Block]:
    if not any(party.seats and party.seats.seats for party in parliament.parties):
        return []
    words = context.words
    found: list[Block] = [_majority(context, series, parliament)]
    if parliament.named:
        found += blocs.against_majority(context, series, parliament)
    if parliament.blocs:
        found.append(blocs.table(context, parliament))
    method = words(f"methods_of_counting.{parliament.method}")
    return [
        *found,
        _chamber(context, series, parliament),
        _party_table(context, parliament),
        *blocs.chances(context, series, parliament),
        Text(words("seats.how", parliament=parliament, method=method), "aside", words("seats.not")),
    ]


def _majority(context: Context, series: SeriesReport, parliament: Parliament) -> Text:
    tell = partial(say, context, series, parliament=parliament)
    sentences = [tell("seats.needed")]
    if (bloc := leading_bloc(parliament)) and bloc.majority:
        # With overhang seats, the last parliament was larger than the one that is counted here.
        larger = sum(party.last or 0 for party in parliament.parties) > (parliament.total or 0)
        chance = odds(context, bloc.majority)
        sentences.append(tell("seats.bloc", bloc=bloc, odds=chance, day=series.day, larger=larger))
        sentences.append(rival_sentence(context, series, bloc))
    if parliament.no_majority and parliament.no_majority.rounded and len(parliament.blocs) > 1:
        sentences.append(tell("seats.none", odds=odds(context, parliament.no_majority)))
    if not parliament.named and parliament.blocs:
        sentences.append(tell("seats.arithmetic"))
    return paragraph(*sentences)


def _seating_order(parliament: Parliament) -> list[PartySeats]:
    """The first bloc on the left and a rival on the right, so that the middle seat decides."""
    left, *others = [set(bloc.parties) for bloc in parliament.blocs if parliament.named] or [set()]
    right = next((members for members in others if not members & left), set())
    return [
        *(party for party in parliament.parties if party.name in left),
        *(party for party in parliament.parties if party.name not in left | right),
        *(party for party in reversed(parliament.parties) if party.name in right),
    ]


def _chamber(context: Context, series: SeriesReport, parliament: Parliament) -> Figure:
    words = context.words
    benches = [
        Bench(party.name, context.colour(party.name), party.seats.seats)
        for party in _seating_order(parliament)
        if party.seats and party.seats.seats
    ]
    chart = Chamber(benches, (words.count(parliament.majority or 0), words("seats.for_majority")))
    return Figure(
        context.id(series, "parliament"),
        words("seats.chamber", total=parliament.total),
        words("seats.subtitle", supposing=supposing(context, series)),
        words("seats.chamber_alt", benches=benches),
        [chart],
        words("seats.chamber_note", named=parliament.named),
        height=chart.height,
        source=context.source(series),
    )


def _party_table(context: Context, parliament: Parliament) -> TableBlock:
    words = context.words
    won = {party.name: party.seats for party in parliament.parties if party.seats}
    last = {party.name: party.last for party in parliament.parties if party.last is not None}
    columns = [
        Column(words("seats.party"), "text"),
        Column(words("seats.seats"), detail=words("seats.election_range")),
    ]
    rows = [
        [Cell(name, colour=context.colour(name)), blocs.seats_cell(context, seats)]
        for name, seats in won.items()
    ]
    if last:
        basis = words("seats.recounted") if parliament.recounted else ""
        columns += [
            Column(words("seats.last", day=parliament.election), detail=basis),
            Column(words("seats.change")),
            Column(words("seats.change_bar"), "bar"),
        ]
        scale = BarScale(end - last[name] for name, s in won.items() for end in (s.lower, s.upper))
        for row, (name, seats) in zip(rows, won.items(), strict=True):
            low, change, high = (n - last[name] for n in (seats.lower, seats.seats, seats.upper))
            bar = Bar(scale(0), scale(low), scale(high), context.colour(name), scale(change))
            row += [Cell(words.count(last[name])), Cell(words.signed(change, 0)), Cell(bar=bar)]
    note = words("seats.table_note", last=bool(last), recounted=parliament.recounted)
    return TableBlock(words("seats.table"), columns, rows, note)


def _thresholds(context: Context, series: SeriesReport, parliament: Parliament) -> list[Block]:
    found: list[Block] = []
    for party in parliament.parties:
        if not (party.near and party.clears):
            continue
        tell = partial(say, context, series, party=party, level=series.standings[party.name].level)
        chance = tell("threshold.chance", odds=odds(context, party.clears), first=not found)
        stake = party.near.stake
        if stake and (stake.size or parliament.named):
            chances = [odds(context, each) for each in stake.majority]
            effect = tell("threshold.stake", stake=stake, chances=chances)
        else:
            effect = tell("threshold.needed")
        found.append(paragraph(chance, effect))
    return [*found, Text(context.words("threshold.late"))] if found else []
