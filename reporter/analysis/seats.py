"""From draws of an election to a parliament: its parties' seats, and its blocs' majorities."""

import datetime as dt
from collections.abc import Sequence

import numpy as np
import pandas as pd

from reporter.analysis.blocs import bloc_trend, smallest_majorities
from reporter.analysis.count import Count, LastElection, last_election
from reporter.analysis.draws import draws_on, last_day, levels_on
from reporter.analysis.figures import chance, level, tenths
from reporter.analysis.thresholds import party_seats
from reporter.backtest.shared_error import DRAWS, elections_on
from reporter.config import Tracker
from reporter.edition.seats import (
    SEAT_COLUMNS,
    Bloc,
    Odds,
    Parliament,
)
from reporter.errors import ConfigError
from reporter.models import Fit
from reporter.polls.table import Polls

# The chance of a majority is traced over these days, in this many steps, with fewer draws.
TRACED_DAYS, TRACED_STEPS, TRACED_DRAWS = 4 * 365, 48, 1000


def parliament(fit: Fit, polls: Polls) -> Parliament | None:
    """What an election on the fit's last day would mean, if the series has `seats` or `blocs`."""
    series, rule, day = fit.series, fit.series.seats, last_day(fit)
    if not (rule or series.blocs):
        return None
    draws, named = draws_on(fit, day), series.question.named
    means = {party: float(draws[party].mean()) for party in named if party in draws}
    parties = sorted(means, key=lambda party: (-means[party], party))
    votes = elections_on(fit, polls, [day], DRAWS)[parties]
    last = last_election(series, day)
    blocs = {name: members for name, members in series.blocs.items() if set(members) & set(parties)}

    count = Count(fit, rule, votes, means, last) if rule and rule.total else None
    dates, traced, no_majority = [], pd.DataFrame(), None
    if count:
        if blocs:
            some = np.any([count.wins(count.seats, members) for members in blocs.values()], axis=0)
            no_majority = Odds(chance=chance(~some))
        blocs = blocs or smallest_majorities(count.seats, count.majority)
        dates = _traced_dates(fit, last)
        traced = count.apportion(elections_on(fit, polls, dates, TRACED_DRAWS).filter(named))

    # Of combinations that nobody named, only the shortest are worth a sentence.
    fewest = min(map(len, blocs.values()), default=0)
    watched = {
        name: own for name, own in blocs.items() if name in series.blocs or len(own) == fewest
    }
    return Parliament(
        total=rule.total if rule else None,
        majority=rule.majority if rule else None,
        method=rule.method if rule else None,
        threshold=rule.threshold if rule else 0,
        parties=[
            party_seats(party, votes, rule, count, last, watched) for party in parties if rule
        ],
        blocs=[_bloc(fit, *bloc, votes, count, last, traced) for bloc in blocs.items()],
        named=bool(blocs.keys() & series.blocs.keys()),
        no_majority=no_majority,
        dates=dates,
        election=last.date,
        recounted=bool(last.seats) and not last.counted,
        misplaced=last.misplaced,
        weighted=bool(count and count.weighted),
        local=[party for party in parties if party in last.local],
    )


def with_seats(tracker: Tracker, names: Sequence[str]) -> list[str]:
    """Those of the named series that have `seats` or `blocs`, of which there must be one."""
    found = [name for name in names if tracker.series[name].seats or tracker.series[name].blocs]
    if not found:
        raise ConfigError(
            f"There are no seats to count in {', '.join(names)}. Give a primary series a "
            "[series.NAME.seats] table with total, method and threshold, as docs/seats.md shows."
        )
    return found


def seat_table(fit: Fit, polls: Polls) -> pd.DataFrame:
    """The rows of `reporter seats --csv`."""
    found = parliament(fit, polls)
    table = pd.DataFrame(found.rows(fit.name) if found else (), columns=SEAT_COLUMNS)
    return table.astype(dict.fromkeys(("seats", "lower", "upper", "chance"), "Int64"))


def _bloc(
    fit: Fit,
    name: str,
    members: Sequence[str],
    votes: pd.DataFrame,
    count: Count | None,
    last: LastElection,
    traced: pd.DataFrame,
) -> Bloc:
    """A member that has left the field still counts in what the bloc was."""
    draws, levels = draws_on(fit, last_day(fit)), levels_on(fit, last_day(fit))
    parties = [party for party in members if party in votes]
    shown = sum(levels[party].mean for party in parties)
    known = all(party in last.result for party in parties)
    chances = []
    if count:
        # The last date takes all the draws, so that the line ends on the chance that is printed.
        by_date = count.wins(traced, members).reshape(-1, TRACED_DRAWS)[:-1]
        chances = [chance(wins) for wins in (*by_date, count.wins(count.seats, members))]
    return Bloc(
        name=name,
        parties=parties,
        level=level(np.sum([draws[party] for party in parties], axis=0), shown),
        vote=level(votes[parties].to_numpy().sum(axis=1), shown),
        result=tenths(sum(last.result.get(party, 0) for party in members)) if known else None,
        trend=bloc_trend(fit, members) if name in fit.series.blocs else None,
        seats=count.range(parties) if count else None,
        last=last.seats_of(members),
        majority=Odds(chance=chances[-1]) if chances else None,
        chances=chances,
    )


def _traced_dates(fit: Fit, last: LastElection) -> list[dt.date]:
    """Evenly spaced days since the last election, ending on the fit's last."""
    day = last_day(fit)
    first = max(fit.dates[0].date(), day - dt.timedelta(TRACED_DAYS))
    if last.date and (day - last.date).days > TRACED_STEPS:
        first = max(first, last.date)
    steps = np.unique(np.linspace(0, (day - first).days, TRACED_STEPS + 1).round())
    return [first + dt.timedelta(step) for step in steps.tolist()]
