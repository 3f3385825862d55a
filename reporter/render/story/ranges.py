"""What the two ranges mean, and how far all the polls together have missed past results."""

from reporter.edition import Misses, SeriesReport
from reporter.render.story.blocks import Text, joined
from reporter.render.story.context import Context

LATEST_MISSES = 4


def _misses(context: Context, misses: Misses) -> str:
    words, latest = context.words, misses.elections[-LATEST_MISSES:]
    years = [miss.election.year for miss in latest]
    each = [
        words("headline.miss", miss=miss, by_month=years.count(miss.election.year) > 1)
        for miss in latest
    ]
    return words("headline.misses", misses=misses, each=each)


def _within_misses(context: Context, series: SeriesReport, misses: Misses) -> str:
    """Warns of a lead that was called without the shared error, as in editions of format 1."""
    gap = series.order[0] if series.question.two_sided else None
    if not gap or gap.in_polls or gap.verdict == "too-close":
        return ""
    margin = round(abs(series.standings[misses.answer].level.mean - 50), 1)
    return context.words("headline.within_miss", margin=margin) if margin <= misses.typical else ""


def explanation(context: Context, series: SeriesReport) -> Text:
    """The ranges that stand beside a series' figures."""
    words = context.words
    key = "ranges" if any(s.vote for s in series.standings.values()) else "shared_error"
    found = [words(f"headline.{key}", dated=context.dated(series))]
    if series.question.competing:
        found.append(words("headline.no_forecast"))
    # One answer's misses tell all of a contest. A field's are in its record of past elections.
    misses = series.misses
    if misses and (series.question.two_sided or not any(each.eve for each in misses.elections)):
        found += [_misses(context, misses), _within_misses(context, series, misses)]
    return Text(joined(*found), "aside", words(f"headline.{key}_title"))


def is_first_of_its_kind(context: Context, series: SeriesReport) -> bool:
    """The ranges are explained at the first estimates, and again at the first that are votes."""
    estimated = [s for s in context.edition.series.values() if s.state == "estimated"]
    votes = [s for s in estimated if s.question.electoral]
    return any(series is first for first in (*estimated[:1], *votes[:1]))
