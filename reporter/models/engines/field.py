"""The field: which answers stand apart from the remainder, and when.

A poll that does not list an answer may have folded it into the remainder, or the answer may be
gone, as when a candidate withdraws or a party merges. The other polls say which.
"""

import itertools
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from reporter.models.links import ARCSINE

FORGOTTEN_DAYS = 365  # an answer that no poll has listed for this long is gone, whoever polled
CONFIRMING_POLLS = 3  # by firms that used to list an answer, before it is taken to be gone
_BY_CHANCE = 0.002  # the most likely that their silence may be, given their habits
_RECENT_DAYS = 120  # within which a firm that listed an answer would be expected to again
_NEARBY_POLLS = 5  # whose median stands for a share just before or after a change
_GUESS_ERROR = 2.5  # of a share guessed from the polls on either side, on the arcsine scale
_LEAST_SHIFT = 0.25  # of an arriving or leaving answer's share, taken from or left to the others
_SIZEABLE = 5.0  # per cent, which an answer must once reach to be taken as another's alternative
_ZERO = 0.01  # per cent: a smaller figure was printed as zero
_PRINTED_ZERO = 0.3  # of a house's smallest figure, or of 1: what its zeros stand for


@dataclass(frozen=True)
class Field:
    """Columns are the named answers. Rows are the entries of the design."""

    absences: list[list[tuple[float, float]]]  # by answer: from a day, until but not on another
    changes: dict[int, float]  # by day: the squared points that change hands as the field changes
    shares: np.ndarray  # as listed, guessed where folded into the remainder, and 0 where absent
    listed: np.ndarray
    guess_variance: np.ndarray  # in squared points; 0 where nothing was guessed

    @property
    def remainder(self) -> np.ndarray:
        return np.maximum(100 - self.shares.sum(axis=1), 0)

    def standing(self, day: np.ndarray) -> np.ndarray:
        """By answer and day, whether it has a figure of its own."""
        return _standing(self.absences, day)


def find_field(shares: np.ndarray, day: np.ndarray, firm: np.ndarray, polled: np.ndarray) -> Field:
    """`shares` is by entry and named answer, with NaN where one is not listed."""
    rest = np.maximum(100 - np.nansum(shares, axis=1), 0)
    absences, squares = [], defaultdict[int, float](float)
    for share in shares.T:
        absent, changes = _absences(share[polled], rest[polled], day[polled], firm[polled])
        absences.append(absent)
        for when, size in changes:
            squares[when] += size**2

    standing = _standing(absences, day).T
    listed = standing & ~np.isnan(shares)
    guesses = np.column_stack(
        [
            np.interp(day, day[own], share[own])
            for share, own in zip(shares.T, listed.T, strict=True)
        ]
    )
    guesses *= standing & ~listed
    known = np.where(listed, shares, 0)
    # A remainder too small to hold what it should is itself a sign that the guess is wrong.
    rest, wanted = np.maximum(100 - known.sum(axis=1), 0), guesses.sum(axis=1)
    whole = wanted == 0
    usual = np.interp(day, day[whole], rest[whole]) if whole.any() else 0
    needed = usual / 2 + wanted  # room for the guesses, and for half of the usual remainder
    shortfall = np.maximum(needed - rest, 0)
    variance = (guesses > 0) * (
        (_GUESS_ERROR * ARCSINE.slope(guesses)) ** 2 + shortfall[:, None] ** 2
    )
    guesses *= np.minimum(rest / np.maximum(needed, 1e-9), 1)[:, None]
    return Field(absences, dict(squares), known + guesses, listed, variance)


def without_stand_ins(shares: np.ndarray) -> np.ndarray:
    """Blank the figures of an answer that polls offer in place of the one that was then standing.

    Two sizeable answers that no poll lists together are alternatives, such as rivals for one
    nomination. One is taken to give way to the other once, at the poll that blanks fewest figures.
    """
    shares = shares.copy()
    sizeable = [k for k, own in enumerate(shares.T) if (own > _SIZEABLE).any()]
    for pair in itertools.combinations(sizeable, 2):
        listed = ~np.isnan(shares[:, pair])
        if listed.all(axis=1).any():
            continue
        before = np.vstack([[0, 0], listed.cumsum(axis=0)])
        blanked = before[:, ::-1] + before[-1] - before  # by the poll, and by which goes first
        place, first = np.unravel_index(blanked.argmin(), blanked.shape)
        shares[:place, pair[1 - first]] = shares[place:, pair[first]] = np.nan
    return shares


def lift_zeros(shares: np.ndarray, house: np.ndarray) -> np.ndarray:
    """Shares by (entry, part), with each printed zero as the small figure that it was rounded from.

    On the scales where shares walk, the way from 1% to nothing is as long as that from 45% to 55%.
    """
    smallest = np.ones(house.max() + 1)
    np.minimum.at(smallest, house, np.where(shares > _ZERO, shares, 1).min(axis=1))
    floor = np.minimum(_PRINTED_ZERO * smallest[house, None], np.nanmean(shares, axis=0))
    return np.maximum(shares, floor)


def _standing(absences: list[list[tuple[float, float]]], day: np.ndarray) -> np.ndarray:
    standing = np.ones((len(absences), len(day)), bool)
    for own, spans in zip(standing, absences, strict=True):
        for first, until in spans:
            own[(day >= first) & (day < until)] = False
    return standing


def _absences(
    share: np.ndarray, rest: np.ndarray, day: np.ndarray, firm: np.ndarray
) -> tuple[list[tuple[float, float]], list[tuple[int, float]]]:
    """One answer's absences, and the day and size of each real change that they make."""
    listing = np.flatnonzero(~np.isnan(share))
    absences: list[tuple[float, float]] = []
    changes = []

    def size(inside: np.ndarray, outside: np.ndarray) -> float:
        """The part of its share that is not in the remainder of the polls that lack it."""
        usual, growth = _contrast(share, rest, inside, outside)
        return max(usual - growth, _LEAST_SHIFT * usual)

    if day[first := listing[0]] > day[0]:
        absences.append((-np.inf, day[first]))
        # Seen backwards in time, an arrival is a departure.
        if _gone(share[::-1], rest[::-1], -day[::-1], firm[::-1], len(day) - 1 - first, len(day)):
            changes.append((int(day[first]), size(listing, np.arange(first)[::-1])))
    following = np.append(listing[1:], len(day))
    for k in np.flatnonzero(following - listing > 1):
        last, back = listing[k], following[k]
        if _gone(share, rest, day, firm, last, back):
            between = np.arange(last + 1, back)
            changes.append((int(day[last]) + 1, size(listing[k::-1], between)))
            absences.append((day[last] + 1, day[back] if back < len(day) else np.inf))
            if back < len(day):
                changes.append((int(day[back]), size(listing[k + 1 :], between[::-1])))
    return absences, changes


def _contrast(
    share: np.ndarray, rest: np.ndarray, inside: np.ndarray, outside: np.ndarray
) -> tuple[float, float]:
    """An answer's share in the first polls `inside`, and the remainder's growth `outside` them."""
    inside, outside = inside[:_NEARBY_POLLS], outside[:_NEARBY_POLLS]
    growth = np.median(rest[outside]) - np.median(rest[inside])
    return float(np.median(share[inside])), float(growth)


def _gone(
    share: np.ndarray, rest: np.ndarray, day: np.ndarray, firm: np.ndarray, last: int, back: int
) -> bool:
    """Whether an answer was out of the field between poll `last` and poll `back`, which list it."""
    since = np.arange(last + 1, back)
    if day[since[-1]] - day[last] >= FORGOTTEN_DAYS:
        return True
    before = np.arange(np.searchsorted(day, day[last] - _RECENT_DAYS), last + 1)
    listers = before[~np.isnan(share[before])]
    # Had they folded it in, their remainders would have grown by its share.
    usual, growth = _contrast(share, rest, listers[::-1], since)
    vanished = growth < usual / 2 and usual > _GUESS_ERROR and len(set(firm[since])) > 1

    latest = dict(zip(firm[before], share[before], strict=True))
    used_to = [each for each, figure in latest.items() if not np.isnan(figure)]
    stopped = since[np.isin(firm[since], used_to)]
    firms = len(set(firm[stopped]))
    if vanished and (firms > 1 or len(since) >= 2 * CONFIRMING_POLLS):
        return True
    # An answer that returns was only folded in. One that has not has ended, if most firms agree.
    most = firms >= min(len(used_to), max(2, len(used_to) / 2))
    # Firms that list it only now and then need a longer silence.
    habit = np.isnan(share[before[np.isin(firm[before], used_to)]]).mean()
    enough = len(stopped) >= CONFIRMING_POLLS and habit ** len(stopped) < _BY_CHANCE
    return back == len(day) and most and enough
