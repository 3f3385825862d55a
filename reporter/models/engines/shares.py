"""Shares of a whole: any number of named answers, and a remainder that may be unnamed.

The answers that nearly every poll lists, and all the rest as one, move along learned axes, so they
add to 100 and move together as they really do. An answer that comes and goes has a walk of its
own, as then has the remainder, and these divide the rest between them.
"""

import itertools
from dataclasses import replace

import numpy as np

from reporter.errors import TooFewPolls
from reporter.models.engines.axes import Axes
from reporter.models.engines.field import find_field, lift_zeros, without_stand_ins
from reporter.models.engines.model import Model
from reporter.models.links import ARCSINE
from reporter.models.settings import LogNormal, Settings
from reporter.models.walks.walk import Walk, make_walk

MOST_UNLISTED = 0.1  # of the polls, for an answer that moves along the axes
_SMALL_ROOT = 0.1  # the root of a share of 1%, below which slopes are no guide
_UNEVEN = 2.0  # a jump's variance, summed over the others, for each squared point that they share
_REDEFINED = 100.0  # the variance that the remainder gains when an answer leaves it or joins it
# Where the undecided stay in the figures, wording and method count for more than in a vote.
_AS_PRINTED = replace(
    Settings(), step=LogNormal(0.18, 0.7), house_sd=LogNormal(2.5, 0.6), campaign=1.0
)


class Shares(Model):
    def choose_settings(self) -> Settings:
        return self.defaults if self.series.question.scaled else _AS_PRINTED

    def build(self) -> None:
        design, question = self.design, self.series.question
        # Sorted, so that the order of the answers in the config changes nothing.
        rivals = sorted(question.rivals)
        printed = without_stand_ins(design.shares[:, [question.answers.index(a) for a in rivals]])
        given = ~np.isnan(printed[design.polled]).all(axis=0)
        self.named = list(itertools.compress(rivals, given))
        if not self.named:
            raise TooFewPolls(
                "No poll gives a figure for any answer, which is too little to go on."
            )
        self.parts = [*self.named, question.remainder or "no answer"]
        self.answers = [a for a in question.answers if a in self.named or a == question.remainder]
        self.order = [self.parts.index(answer) for answer in self.answers]
        firms = np.append(np.unique(design.houses["pollster"], return_inverse=True)[1], -1)
        self.field = find_field(printed[:, given], design.day, firms[design.house], design.polled)
        self.slopes = self.build_walks()[self.order]

    def build_walks(self) -> np.ndarray:
        """Set `walks`, and give their slopes by part."""
        field, polled = self.field, self.design.polled
        unlisted = ~field.listed
        changed = np.array(list(field.changes), int)
        comes_and_goes = (field.standing(changed) != field.standing(changed - 1)).any(axis=1)
        # An election that omits an answer must leave it unanchored, and so on a walk of its own.
        self.apart = comes_and_goes | unlisted[~polled].any(axis=0)
        self.apart |= unlisted[polled].mean(axis=0) > MOST_UNLISTED
        self.walks = self._along_axes()
        n_axes, own = len(self.walks), np.flatnonzero(self.apart)
        if len(own):
            self.walks += self._apart()

        slopes = np.zeros((len(self.parts), len(self.walks)))
        slopes[np.append(~self.apart, True), :n_axes] = self.axes.slopes
        for k, column in enumerate(own, start=n_axes):
            slopes[column, k] = ARCSINE.slope(field.shares[field.listed[:, column], column].mean())
            slopes[-1, k] = -slopes[column, k]
        return slopes

    def _along_axes(self) -> list[Walk]:
        design, field, together = self.design, self.field, ~self.apart
        shares = field.shares[:, together]
        # Before an answer's first poll, its first figure stands in, give or take half of it.
        # `shares` hands it back to the remainder.
        early = ~field.standing(design.day)[together].T
        first = shares[field.listed[:, together].argmax(axis=0), np.arange(shares.shape[1])]
        shares = np.where(early, first, shares)
        variance = field.guess_variance[:, together] + early * (first / 2) ** 2
        shares = np.column_stack([shares, np.maximum(100 - shares.sum(axis=1), 0)])
        shares = lift_zeros(shares, design.house)

        self.axes = Axes.about(shares)
        if shares.shape[1] > 2:
            any_axis = self._walk("", np.zeros(len(shares)), variance.sum(axis=1), self._shocks(1))
            self.axes = self.axes.learned(any_axis, self.axes.forward(shares))
        # A guess that is a point too high takes that point from the rest.
        per_point = self.axes.directions / (2 * np.maximum(self.axes.centre, _SMALL_ROOT)[:, None])
        guessed = variance @ (per_point[:-1] - per_point[-1]) ** 2
        levels = self.axes.forward(shares)
        return [
            self._walk(name, levels[:, k], guessed[:, k], self._shocks(per_point[-1, k]))
            for k, name in enumerate(self._contrasts())
        ]

    def _walk(
        self, name: str, y: np.ndarray, guess_variance: np.ndarray | float, shocks: dict[int, float]
    ) -> Walk:
        respondent = ARCSINE.variance(y) + guess_variance * self.design.size
        return make_walk(name, self.design, self.settings, self.events(y, shocks), y, respondent)

    def _shocks(self, per_point: float) -> dict[int, float]:
        """The variance that a walk gains as the field changes, if it moves so with the rest.

        What changes hands leaves the rest or joins it, and falls to the others in unknown parts.
        """
        part = per_point**2 + _UNEVEN / len(self.named)
        return {day: part * square for day, square in self.field.changes.items()}

    def _contrasts(self) -> list[str]:
        """A name for each axis: the parts at its two ends."""
        parts = np.array(self.parts)[np.append(~self.apart, True)]
        names: list[str] = []
        for direction in self.axes.directions.T:
            name = f"{parts[direction.argmax()]} v {parts[direction.argmin()]}"
            names.append(f"{name}, {len(names) + 1}" if name in names else name)
        return names

    def _apart(self) -> list[Walk]:
        design, field, own = self.design, self.field, np.flatnonzero(self.apart)
        shares = np.column_stack([np.where(field.listed, field.shares, np.nan), field.remainder])
        y = ARCSINE.forward(lift_zeros(shares, design.house))
        walks = [self._walk(self.named[k], y[:, k], 0.0, self._shocks(0)) for k in own]

        # A poll that leaves an answer inside the remainder still says what the two come to.
        guessed = field.guess_variance.sum(axis=1) / ARCSINE.slope(field.remainder.mean()) ** 2
        remainder = np.where(design.polled | (guessed == 0), y[:, -1], np.nan)
        edges = np.array([span for k in own for span in field.absences[k]])
        redefined = {int(day): _REDEFINED for day in edges[np.isfinite(edges)]}
        return [*walks, self._walk(self.parts[-1], remainder, guessed, redefined)]

    def parts_of(self, levels: np.ndarray, standing: np.ndarray) -> np.ndarray:
        """Per cent by (part, day, sample). `standing` is by (part, day)."""
        n_axes = self.axes.directions.shape[1]
        along = self.axes.back(levels[:n_axes])
        if not self.apart.any():
            return along
        shares = np.empty((len(self.parts), *levels.shape[1:]), levels.dtype)
        shares[np.append(~self.apart, False)] = along[:-1]
        apart = np.append(self.apart, True)
        shares[apart] = _divide(along[-1], ARCSINE.back(levels[n_axes:]), standing[apart])
        return shares

    def shares(self, levels: np.ndarray, day: np.ndarray) -> np.ndarray:
        standing = np.vstack([self.field.standing(day), np.ones(len(day), bool)])
        shares = self.parts_of(levels, standing)
        for part in np.flatnonzero(~standing.all(axis=1)):
            shares[-1, ~standing[part]] += shares[part, ~standing[part]]
            shares[part, ~standing[part]] = np.nan
        return shares[self.order]


def _divide(total: np.ndarray, shares: np.ndarray, standing: np.ndarray) -> np.ndarray:
    """Make independent draws of shares add up to a total: the less sure give more ground."""
    shares *= standing[..., None]
    variance = (shares.var(axis=-1, keepdims=True) + 1e-6) * standing[..., None]
    shares += variance / variance.sum(axis=0) * (total - shares.sum(axis=0))
    np.maximum(shares, 0, out=shares)
    shares[-1] += 1e-6
    shares *= total / shares.sum(axis=0)
    return shares
