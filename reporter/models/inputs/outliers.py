"""Resistance to a poll that no other comes near."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

NEIGHBOURS = 3  # on each side
TOLERATED = 3.0  # standard deviations from the nearest neighbour
_STEEPNESS = 4  # sampling variances for each unit of squared distance past that; set by backtest
_REACH = 4  # readings on each side, in the running medians of the level and of a house's lean
_POLLS_FOR_A_LEAN = 3
_CHI_SQUARED_MEDIAN = 0.455  # with one degree of freedom


def outlier_variance(
    y: np.ndarray,
    sampling: np.ndarray,
    moved: np.ndarray,
    house: np.ndarray,
    stretch: np.ndarray,
    *,
    house_sd: float,
) -> np.ndarray:
    """Variance to add to each reading, which grows with its distance from the nearest neighbour.

    A heavy-tailed likelihood also holds back real sudden moves, and did worse in the backtest.
    This lets go as soon as one more poll agrees. `moved` is the variance that the walk is expected
    to have gained by each reading; readings are compared only within one `stretch`.
    """
    if len(y) <= NEIGHBOURS + 1:
        return np.zeros(len(y))
    lean = _median(y - _median(y, stretch, 1), house, _POLLS_FOR_A_LEAN)
    adjusted = y - np.nan_to_num(lean)
    # A house's first polls are how its lean is learned, so they get room for a large one.
    room = sampling + np.isnan(lean) * (2 * house_sd) ** 2

    # By how many standard deviations each reading is above its earlier and its later neighbours
    earlier, later = gaps = np.full((2, NEIGHBOURS, len(y)), np.nan)
    for k in range(1, NEIGHBOURS + 1):
        variance = room[k:] + room[:-k] + moved[k:] - moved[:-k]
        rise = (adjusted[k:] - adjusted[:-k]) / np.sqrt(variance)
        rise[stretch[k:] != stretch[:-k]] = np.nan
        earlier[k - 1, k:], later[k - 1, :-k] = rise, -rise
    squares = gaps.reshape(-1, len(y)) ** 2
    compared = ~np.isnan(squares)
    if not compared.any():
        return np.zeros(len(y))

    # A spike is a move that the very next poll takes back. More distant polls cannot excuse it.
    spike = earlier[0] * later[0] > 0
    nearest = np.fmin.reduce(squares)
    nearest[spike] = np.minimum(earlier[0] ** 2, later[0] ** 2)[spike]
    nearest = np.minimum(nearest, _from_own_house(y, sampling, house, stretch))
    nearest[compared.sum(axis=0) < 2] = 0
    # Where all polls scatter more than their samples suggest, so may this one.
    usual = max(1.0, np.median(squares[compared]) / _CHI_SQUARED_MEDIAN)
    return _STEEPNESS * sampling * np.maximum(nearest - TOLERATED**2 * usual, 0)


def _from_own_house(
    y: np.ndarray, sampling: np.ndarray, house: np.ndarray, stretch: np.ndarray
) -> np.ndarray:
    """The squared standard deviations to the nearer of its house's previous and next readings.

    A house that changes its ways is confirmed by its own next poll, however long that takes.
    """
    order = np.lexsort([house, stretch])
    squares = np.diff(y[order]) ** 2 / (sampling[order][1:] + sampling[order][:-1])
    squares[(np.diff(house[order]) != 0) | (np.diff(stretch[order]) != 0)] = np.inf
    return np.minimum(np.append(squares, np.inf), np.append(np.inf, squares))[np.argsort(order)]


def _median(values: np.ndarray, groups: np.ndarray, least: int) -> np.ndarray:
    """The running median within each group; NaN where it would rest on under `least` values."""
    order = np.argsort(groups, kind="stable")
    padded = np.full((2, len(values) + 2 * _REACH), np.nan)
    padded[:, _REACH:-_REACH] = values[order], groups[order]
    nearby, group = sliding_window_view(padded, 2 * _REACH + 1, axis=1)
    own = group == groups[order, None]
    ranked, count = np.sort(np.where(own, nearby, np.inf)), own.sum(axis=1)
    middle = np.take_along_axis(ranked, np.column_stack([(count - 1) // 2, count // 2]), axis=1)
    return np.where(count >= least, middle.mean(axis=1), np.nan)[np.argsort(order)]
