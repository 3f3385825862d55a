"""What a parliament's figures add to the title, the summary and other sections' charts."""

from collections.abc import Sequence
from functools import partial

from reporter.edition import SeriesReport
from reporter.edition.seats import Bloc, Odds, Parliament, PartySeats
from reporter.render.story.blocks import joined
from reporter.render.story.context import Context

LIKELY = ("clear", "probable")
DECISIVE = 20  # points of a bloc's chance of a majority


def odds(context: Context, found: Odds) -> str:
    return context.words("seats.odds", chance=found.rounded)


def supposing(context: Context, series: SeriesReport) -> str:
    """The clause that makes a figure no forecast. Old polls say nothing of an election now."""
    return context.words("seats.supposing", day=series.day if context.dated(series) else None)


def say(context: Context, series: SeriesReport, key: str, **facts: object) -> str:
    """A sentence on what would happen, or after old polls on what would have."""
    clause = {"supposing": supposing(context, series), "past": context.dated(series)}
    return context.words.capital(context.words(key, **clause | facts))


def _chance(bloc: Bloc) -> int:
    return bloc.majority.rounded if bloc.majority else 0


def _real_blocs(parliament: Parliament) -> list[Bloc]:
    """A combination that nobody named is only arithmetic, unless it is a party on its own."""
    return [bloc for bloc in parliament.blocs if parliament.named or len(bloc.parties) == 1]


def likelier_rival(parliament: Parliament, bloc: Bloc) -> Bloc | None:
    """The likeliest bloc of other parties, if it has the better chance of a majority."""
    rivals = [each for each in _real_blocs(parliament) if not {*each.parties} & {*bloc.parties}]
    return max(
        (each for each in rivals if _chance(each) > _chance(bloc)), key=_chance, default=None
    )


def newsworthy_bloc(parliament: Parliament) -> Bloc | None:
    """The bloc that would gain a majority, or else lose one, or else may go either way."""
    gains, losses, open_ = [], [], []
    for bloc in _real_blocs(parliament):
        if not (bloc.majority and parliament.majority):
            continue
        had = (bloc.last or 0) >= parliament.majority
        if bloc.majority.verdict in LIKELY and not had:
            gains.append(bloc)
        elif bloc.majority.verdict not in LIKELY and had:
            losses.append(bloc)
        elif bloc.majority.verdict == "too-close":
            open_.append(bloc)
    gains.sort(key=lambda bloc: len(bloc.parties))
    first = next(iter([*gains, *losses, *open_]), None)
    if first and first.majority and first.majority.verdict == "too-close":
        return likelier_rival(parliament, first) or first  # of an open race, the favourite
    return first


def leading_bloc(parliament: Parliament) -> Bloc | None:
    """The bloc to speak of first: the newsworthy one, or else the likeliest that has a name."""
    named = [bloc for bloc in parliament.blocs if parliament.named and bloc.majority]
    return newsworthy_bloc(parliament) or max(named, key=_chance, default=None)


def rival_sentence(context: Context, series: SeriesReport, bloc: Bloc) -> str:
    """Follows the news of a bloc where another is better placed, which must not go unsaid."""
    rival = series.parliament and likelier_rival(series.parliament, bloc)
    if not (rival and rival.majority):
        return ""
    return say(context, series, "seats.rival", bloc=rival, odds=odds(context, rival.majority))


def newsworthy_party(parliament: Parliament) -> PartySeats | None:
    """The largest party that could lose its place, or on whose place a majority hangs."""
    for party in parliament.parties:
        if not (party.near and party.clears) or party.clears.verdict in LIKELY:
            continue
        in_doubt = party.clears.verdict == "too-close"
        decisive = party.near.stake and party.near.stake.size >= DECISIVE
        if party.cleared or (in_doubt and (party.cleared is None or decisive)):
            return party
    return None


def title(context: Context) -> str:
    """The headline's majority or threshold, if either is the news."""
    series = context.edition.headline
    if not series.parliament or context.dated(series):
        return ""
    bloc, party = newsworthy_bloc(series.parliament), newsworthy_party(series.parliament)
    if bloc and bloc.majority:
        chance = odds(context, bloc.majority)
        return say(context, series, "seats.title_majority", bloc=bloc, party=party, odds=chance)
    return say(context, series, "seats.title_threshold", party=party) if party else ""


def summary(context: Context, series: SeriesReport) -> str:
    """The news of seats for the summary, the email and posts, or nothing."""
    if not (parliament := series.parliament):
        return ""
    tell = partial(say, context, series)
    if (bloc := leading_bloc(parliament)) and bloc.majority:
        chance = odds(context, bloc.majority)
        first = tell("seats.summary_majority", bloc=bloc, total=parliament.total, odds=chance)
        return joined(first, rival_sentence(context, series, bloc))
    if (party := newsworthy_party(parliament)) and party.clears:
        return tell("seats.summary_threshold", party=party, odds=odds(context, party.clears))
    if (largest := next(iter(parliament.parties), None)) and largest.seats:
        return tell("seats.summary_party", party=largest, parliament=parliament)
    return ""


def levels(
    context: Context, series: SeriesReport, answers: Sequence[str]
) -> list[tuple[float, str]]:
    """The thresholds to draw on a chart of `answers`: those that one of them is near."""
    parties = series.parliament.parties if series.parliament else ()
    near = sorted({party.threshold for party in parties if party.near and party.name in answers})
    return [(value, context.words("threshold.line", threshold=value)) for value in near]
