"""The firms' house effects."""

from collections.abc import Sequence

from reporter.edition import HouseEffect, Level, SeriesReport
from reporter.render.addresses import FIRMS_PAGE
from reporter.render.story import trends
from reporter.render.story.blocks import Block, Section, Text
from reporter.render.story.cells import Bar, BarScale, Cell, Column, Link, TableBlock
from reporter.render.story.context import Context, is_field, ranked

MOST_HOUSES = 20
REGULAR = 3  # polls, before a firm is named for its lean


def _listed_houses(series: SeriesReport) -> list[HouseEffect]:
    """All of a few houses. Of many, those still polling, and the busiest of them."""
    answer = series.main_answer
    houses = [house for house in series.houses if answer in house.effects]
    if len(houses) > MOST_HOUSES / 2:
        since = max(house.last for house in houses) - 2 * trends.YEAR
        houses = [house for house in houses if house.last >= since]
    busiest = sorted(houses, key=lambda house: -house.polls)[:MOST_HOUSES]
    return sorted(busiest, key=lambda house: -house.effects[answer].mean)


def house_name(context: Context, house: HouseEffect) -> str:
    """The firm, with whatever tells this part of its polls from the rest."""
    since = context.words("houses.since", day=house.since) if house.since else ""
    marks = ", ".join(filter(None, (since, house.method)))
    return f"{house.pollster} ({marks})" if marks else house.pollster


def house_names(context: Context, series: SeriesReport) -> dict[str, str]:
    """By the keys that the fit knows them by."""
    return {house.house: house_name(context, house) for house in series.houses}


def lean_cell(context: Context, lean: Level | None) -> Cell:
    """A lean over its range, in bold where it is clear."""
    if lean is None:
        return Cell("–")
    words = context.words
    return Cell(words.signed(lean.mean), words.signed_interval(lean), strong=lean.clear_of_zero)


def _one_answer(
    context: Context, houses: Sequence[HouseEffect], answer: str
) -> tuple[list[Column], list[list[Cell]]]:
    words, colour = context.words, context.colour(answer)
    effects = [house.effects[answer] for house in houses]
    scale = BarScale(side for effect in effects for side in (effect.lower, effect.upper))
    columns = [
        Column(words("houses.effect")),
        Column(words("table.range")),
        Column(words("table.chart"), "bar"),
    ]
    return columns, [
        [
            Cell(words.signed(lean.mean), strong=lean.clear_of_zero),
            Cell(words.signed_interval(lean)),
            Cell(bar=Bar(scale(0), scale(lean.lower), scale(lean.upper), colour, scale(lean.mean))),
        ]
        for lean in effects
    ]


def _zero(context: Context, series: SeriesReport) -> str:
    """Which houses set the level that leans are measured from, going by the fit's own weights."""
    settings = series.methods.settings if series.methods else {}
    core, names = settings.get("core", {}), house_names(context, series)
    if core and not core.keys() & names.keys():
        return context.words("houses.zero_anchored")
    if series.config.get("core") and len(set(core.values())) == 1:
        return context.words("houses.zero_named", firms=[names.get(key, key) for key in core])
    if settings.get("established", 1) > 1:
        return context.words("houses.zero_earned", polls=settings["established"])
    return context.words("houses.zero_equal")


def _table(context: Context, series: SeriesReport) -> TableBlock:
    words, houses, answer = context.words, _listed_houses(series), series.main_answer
    if is_field(series):
        columns = [Column(answer) for answer in ranked(series)]
        cells = [[lean_cell(context, h.effects.get(a)) for a in ranked(series)] for h in houses]
        title = words("houses.table_many", series=context.title(series))
    else:
        columns, cells = _one_answer(context, houses, answer)
        subject = context.measure(series, answer)
        title = words("houses.table", series=context.title(series), subject=subject)
    rows = [
        [Cell(house_name(context, h), firm=h.pollster), Cell(words.count(h.polls)), *row]
        for h, row in zip(houses, cells, strict=True)
    ]
    columns = [Column(words("table.firm"), "text"), Column(words("table.polls")), *columns]
    note = words(
        "houses.note",
        zero=_zero(context, series),
        more=len(series.houses) - len(houses),
        split=any(house.since for house in houses),
    )
    return TableBlock(title, columns, rows, note, Link(words("houses.all"), FIRMS_PAGE))


def _extremes(context: Context, series: SeriesReport) -> str:
    answer, listed = series.main_answer, _listed_houses(series)
    clear = sorted(
        (lean.mean, house_name(context, house))
        for house in listed
        if (lean := house.effects[answer]).clear_of_zero and lean.mean and house.polls >= REGULAR
    )
    return context.words(
        "houses.text",
        regular=REGULAR,
        # The table would otherwise contradict the text.
        passed_over=any(house.polls < REGULAR for house in (*listed[:1], *listed[-1:])),
        subject=context.measure(series, answer),
        high=clear[-1] if clear and clear[-1][0] > 0 else None,
        low=clear[0] if clear and clear[0][0] < 0 else None,
    )


def leans(context: Context, series: SeriesReport) -> list[Block]:
    """A series' table of house effects, under the firms that stand furthest apart."""
    if len(series.houses) < 2:
        return []
    return [Text(_extremes(context, series)), *_table(context, series).in_parts(repeated=2)]


def houses(context: Context) -> Section | None:
    """The first series with firms to compare. The methods page has the others."""
    fitted = [part for s in context.edition.series.values() for part in s.parts if part.houses]
    if not fitted:
        return None
    first = next((series for series in fitted if len(series.houses) > 1), None)
    blocks = leans(context, first) if first else [Text(context.words("houses.one_firm"))]
    return Section("houses", context.words("houses.title"), blocks)
