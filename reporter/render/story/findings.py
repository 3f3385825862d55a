"""Where a series stands: its large figures, its lead, and what a reader must know to quote it."""

from collections.abc import Sequence

from reporter.edition import SeriesReport
from reporter.render.story import changes, rescaling
from reporter.render.story.blocks import Block, Text, Tile, Tiles
from reporter.render.story.context import Context, is_field, ranked

MOST_TILES = 6


def no_estimate(context: Context, series: SeriesReport) -> str:
    start = series.terms[-1].start if series.terms else None
    return context.words(f"level.{series.state}", leader=series.leader, start=start)


def lead(context: Context, series: SeriesReport) -> str:
    if not series.order or not series.question.competing:
        return ""
    gap = series.order[0]
    # In a larger field, the rest of the chance is not all the runner-up's.
    text = context.words(f"lead.{gap.verdict}", gap=gap, pair=len(series.order) == 1)
    return text if series.question.electoral else f"{text} {context.words('lead.in_polls')}"


def split(context: Context, series: SeriesReport) -> str:
    """A choice's second figure: its shares among those who answered."""
    shares = [(a, series.decided[a].mean) for a in ranked(series) if a in series.decided]
    return context.words("level.split", shares=shares) if shares else ""


def _age(context: Context, series: SeriesReport) -> str:
    if not context.edition.stale(series):
        return ""
    return context.words("caution.stale", day=series.day, age=context.edition.age(series))


def cautions(context: Context, series: SeriesReport) -> list[str]:
    words, found = context.words, []
    if series.state == "estimated":
        if age := _age(context, series):
            found.append(age)
        if series.unpolled_break:
            found.append(words("caution.unpolled_break", event=series.unpolled_break))
        if series.unpolled_election:
            found.append(words("caution.unpolled_election", event=series.unpolled_election))
        behind = counts(series)
        if behind["polls"] == 1:
            found.append(words("caution.one_poll"))
        elif behind["firms"] == 1:
            found.append(words("caution.one_firm", pollster=series.used[-1].pollster))
    if series.methods and not series.methods.diagnostics.passed:
        found.append(words("caution.diagnostics"))
    return found


def _caution(context: Context, series: SeriesReport, earlier: Sequence[SeriesReport]) -> list[Text]:
    """The series' cautions. One that holds for only some of its leaders names them."""
    people: dict[str, list[str]] = {}
    for part in series.parts:
        for text in cautions(context, part):
            people.setdefault(text, []).append(part.person)
    # Series that end on the same old day need that said only once.
    for other in earlier:
        people.pop(_age(context, other), None)
    everyone = sum(part.state == "estimated" for part in series.parts)
    texts = [
        text if len(names) >= everyone else context.words("caution.of", names=names, text=text)
        for text, names in people.items()
    ]
    return [Text(" ".join(texts), "aside", context.words("caution.title"))] if texts else []


def shown_answers(series: SeriesReport) -> list[str]:
    """The answers and derived figures that get a tile."""
    derived = [figure for figure in series.question.derived if figure in series.standings]
    estimated = [answer for answer in series.answers if answer in series.standings]
    answers = ranked(series) if is_field(series) else estimated
    return answers[: MOST_TILES - len(derived)] + derived


def _tile(context: Context, series: SeriesReport, answer: str) -> Tile:
    words, standing = context.words, series.standings[answer]
    value, interval = context.figure(series, answer, standing.level)
    details = [words("tiles.interval", interval=interval)]
    if standing.vote:
        details.append(words("tiles.vote", interval=words.interval(standing.vote)))
    if change := standing.change:
        gap = changes.after_gap(series, change)
        details.append(words("tiles.change", verdict=standing.verdict, change=change, gap=gap))
    if series.person:
        label = context.words.capital(context.subject(series, answer))
        return Tile(label, value, tuple(details), context.colour(series.person))
    return Tile(context.label(series, answer), value, tuple(details), context.colour(answer))


def tiles(context: Context, series: SeriesReport) -> Tiles:
    if series.people:
        rated = [person for person in series.people if person.standings][:MOST_TILES]
        return Tiles([_tile(context, person, person.main_answer) for person in rated])
    return Tiles([_tile(context, series, answer) for answer in shown_answers(series)])


def counts(series: SeriesReport) -> dict[str, int]:
    """The polls and firms behind a series' figures: for an office, those of the present term."""
    used = series.used
    if series.terms:
        used = [poll for poll in used if poll.day and poll.day >= series.terms[-1].start]
    polls = {poll.id: poll.pollster for poll in used}
    return {"polls": len(polls), "firms": len(set(polls.values()))}


def basis(context: Context, series: SeriesReport, *, counted: bool) -> str:
    """What the figures rest on, and how they differ from those that the firms printed."""
    words, found = context.words, []
    if counted:
        found.append(words("tiles.counts", day=series.day, **counts(series)))
    if series.primaries:
        found.append(words("tiles.derived"))
    elif rescaling.any_rescaled(series):
        found.append(words("tiles.rescaled", decided=rescaling.among_decided(series)))
    return " ".join(found)


def standing(
    context: Context,
    series: SeriesReport,
    *,
    counted: bool = True,
    earlier: Sequence[SeriesReport] = (),
) -> list[Block]:
    """How every series opens: its figures or why it has none, their basis, and any caution.

    `earlier` are the series above it on the page.
    """
    caution = _caution(context, series, earlier)
    if series.state != "estimated":
        return [Text(no_estimate(context, series)), *caution]
    note = basis(context, series, counted=counted)
    return [tiles(context, series), *([Text(note, "note")] if note else []), *caution]
