"""Where each answer stands, and how it has changed."""

import datetime as dt

import numpy as np

from reporter.analysis.draws import MONTH, draws_on, last_day, levels_on
from reporter.analysis.figures import chance, level, levels_of_whole, tenths
from reporter.analysis.previous import Previous
from reporter.analysis.record import last_result
from reporter.analysis.terms import new_leader_since
from reporter.config import Series
from reporter.edition import Band, Change, Ended, Level, Revised, Standing
from reporter.models import Fit

PROBABLE = 90  # per cent, as printed
MONTHLY = range(20, 46)  # days between two editions that count as a month apart
GAP = dt.timedelta(days=45)  # without a poll


def standings(
    fit: Fit, trend: dict[str, Band], cutoff: dt.date, previous: Previous | None
) -> dict[str, Standing]:
    day, since = last_day(fit), _since(fit, cutoff, previous)
    now, revised = levels_on(fit, day), _revised(fit, previous)
    results = _results(fit.series, list(now), day)

    # This is the verdict for an answer whose change cannot be measured.
    obstacle, changes = "too-soon", {}
    if since == day or (previous and previous.day == day and day < cutoff - MONTH):
        obstacle = "unpolled"
    elif new_leader_since(fit, since or day - MONTH):
        obstacle = "new-leader"
    elif since:
        changes = change_since(fit, since, day)

    found = {}
    for answer, estimate in now.items():
        verdict, change = changes.get(answer, (obstacle, None))
        result = results.get(answer)
        found[answer] = Standing(
            level=estimate,
            vote=_vote_range(estimate, trend.get(answer)),
            verdict=verdict,
            change=change,
            revised=revised.get(answer),
            result=result,
            swing=None if result is None else tenths(estimate.mean - result),
        )
    return found


def _vote_range(estimate: Level, band: Band | None) -> Level | None:
    """The end of the chart's range, so that the two agree."""
    if not (band and band.vote_lower):
        return None
    lower, upper = band.vote_lower[-1], band.vote_upper[-1]
    assert lower is not None and upper is not None  # since the answer has an estimate on that day
    return Level(
        mean=estimate.mean,
        lower=min(tenths(lower), estimate.lower),
        upper=max(tenths(upper), estimate.upper),
    )


def change_since(fit: Fit, since: dt.date, day: dt.date) -> dict[str, tuple[str, Change]]:
    """The verdict and change of each answer that has an estimate on both days.

    The error that all polls share is the same on both, so it has no part in this.
    """
    now, before = levels_on(fit, day), levels_on(fit, since)
    draws, draws_before = draws_on(fit, day), draws_on(fit, since)
    if before.keys() != now.keys():
        # When the field changes, so does what is left over, which only seems to have moved.
        for rest in (fit.series.question.remainder or "", "no_answer"):
            before.pop(rest, None)
    found = {}
    for answer in now.keys() & before.keys():
        moves = draws[answer] - draws_before[answer]
        points = level(moves, now[answer].mean - before[answer].mean)
        change = Change(
            since=since, before=before[answer].mean, points=points, chance_up=chance(moves > 0)
        )
        found[answer] = change_verdict(moves, points), change
    return found


def change_verdict(moves: np.ndarray, points: Level) -> str:
    """Name a direction only where the draws and the printed figures both show it."""
    way = "up" if points.mean > 0 else "down"
    if points.clear_of_zero:
        return way
    return f"probably-{way}" if chance(moves * points.mean > 0) >= PROBABLE else "unclear"


def decided(fit: Fit) -> dict[str, Level]:
    """For rivals that are kept as printed, their shares among those who answered."""
    question = fit.series.question
    if question.scaled or not question.competing:
        return {}
    draws = {a: d for a, d in draws_on(fit, last_day(fit)).items() if a in question.answers}
    total = np.sum(list(draws.values()), axis=0)
    return levels_of_whole({answer: 100 * values / total for answer, values in draws.items()})


def ended(fit: Fit, trend: dict[str, Band], previous: Previous | None) -> list[Ended]:
    """The rivals whose estimates stop before the series' do."""
    told = {each.answer for each in previous.report.ended} if previous else set()
    found = []
    for answer in fit.series.question.rivals:
        means = trend[answer].mean if answer in trend else ()
        known = [number for number, mean in enumerate(means) if mean is not None]
        if known and means[-1] is None:
            day = fit.dates[known[-1]].date()
            last = levels_on(fit, day)[answer]
            found.append(Ended(answer=answer, day=day, level=last, news=answer not in told))
    return sorted(found, key=lambda each: each.day)


def _since(fit: Fit, cutoff: dt.date, previous: Previous | None) -> dt.date | None:
    """The polled day to measure change from: about a month back, or else before a gap.

    A day inside a gap has only the model's guess, which is half way to the new polls already.
    """
    day, polled = last_day(fit), sorted(set(fit.polls["end"].dt.date))
    target = day - MONTH
    if previous and previous.day:
        after = next((each for each in polled if each > previous.day), previous.day)
        # Polling has lately resumed, and readers last saw the figure from before it stopped.
        resumed = after - previous.day > GAP and day - after <= 2 * GAP
        if resumed or (cutoff - previous.date).days in MONTHLY:
            target = previous.day
    return next((each for each in reversed(polled) if each <= target), None)


def _revised(fit: Fit, previous: Previous | None) -> dict[str, Revised]:
    if not (previous and previous.day and previous.same_contest(fit.series)):
        return {}
    if new_leader_since(fit, previous.day):
        return {}
    printed, now = previous.report.standings, levels_on(fit, previous.day)
    return {
        answer: Revised(
            edition=previous.date,
            day=previous.day,
            printed=printed[answer].level.mean,
            now=now[answer].mean,
        )
        for answer in now
        if answer in printed
    }


def _results(series: Series, answers: list[str], day: dt.date) -> dict[str, float]:
    """The last result before `day` for `answers`. A vote's adds to 100 if it is complete."""
    if not (election := last_result(series, day)):
        return {}
    result = series.result_of(election)
    if not series.question.scaled:
        return {answer: tenths(result[answer]) for answer in answers if answer in result}
    *named, rest = answers
    results = {answer: tenths(result[answer]) for answer in named if answer in result}
    # The last answer also holds whoever stood then, and has no estimate of their own now.
    if len(results) == len(named):
        results[rest] = tenths(100 - sum(results.values()))
    return results
