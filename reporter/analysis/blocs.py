"""Sums of parties: their votes, and which of them could reach a majority."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations

import numpy as np
import pandas as pd

from reporter.analysis.figures import band
from reporter.edition import Band
from reporter.models import Fit

MOST_COMBINATIONS = 8
# Each further party doubles the combinations to try, and the smallest seldom make a short one.
MOST_PARTNERS = 12
LEAST_CHANCE = 0.125  # of a combination worth listing, and the least that each member must add


def bloc_trend(fit: Fit, parties: Sequence[str]) -> Band:
    """The parties' summed share on each date, from joint draws."""
    support = fit.support
    columns = [support.sel(answer=p).values for p in parties if p in support.indexes["answer"]]
    # A party that is not yet polled, or no longer, adds nothing.
    draws = reduce(np.add, map(np.nan_to_num, columns))
    draws[:, np.all([np.isnan(column[0]) for column in columns], axis=0)] = np.nan
    return band(draws)


def smallest_majorities(seats: pd.DataFrame, majority: int) -> dict[str, tuple[str, ...]]:
    """The combinations that could reach a majority and need every member, fewest parties first."""
    parties = list(seats.mean().sort_values(ascending=False, kind="stable").index[:MOST_PARTNERS])
    won = {party: seats[party].to_numpy() for party in parties}
    chances: dict[tuple[str, ...], float] = {(): 0}
    found = []
    for size in range(1, len(parties) + 1):
        needed = []
        for members in combinations(parties, size):
            chances[members] = float(np.mean(sum(won[party] for party in members) >= majority))
            without_one = max(chances[fewer] for fewer in combinations(members, size - 1))
            if without_one < 0.5 and chances[members] - without_one >= LEAST_CHANCE:
                needed.append(members)
        found += sorted(needed, key=lambda members: -chances[members])
        if len(found) >= MOST_COMBINATIONS:
            break
    return {" + ".join(members): members for members in found[:MOST_COMBINATIONS]}
