"""Rolling polls, whose releases share respondents.

Shared respondents mean shared errors, and a model that takes such releases as independent learns
far too little noise. Releases that overlap later ones add almost nothing to those that do not, so
the model reads only a chain of separate ones, counted back from the newest.
"""

import numpy as np

LEAST_FRESH = 0.6  # the part of a poll's days that no later poll in the chain may cover
LONGEST_WINDOW = 31  # days
_LEAST_RELEASES = 8
_LONGEST_PAUSE = 3  # usual gaps between releases; a change over a longer one is left out
_EVIDENCE = 3.0  # the log Bayes factor at which a house is taken to roll

# The grid over which a house's releases are explained, in units of their sampling variance
_LOG_NOISE = np.linspace(-1.0, 1.0, 9)  # of the standard deviation
_NOISE_SPREAD = 0.35
_MOVES = np.array([0.003, 0.015, 0.07, 0.3])  # the variance of true moves between releases
_ROUNDING = np.array([0.002, 0.03, 0.15])


def fresh_parts(
    house: np.ndarray, start: np.ndarray, end: np.ndarray, scores: np.ndarray
) -> np.ndarray:
    """The part of each poll's sample that counts: 0 for one that is left out of the chain.

    `scores` are the polls' figures in sampling errors, by poll and answer, or NaN.
    """
    fresh = np.ones(len(house))
    for each in np.flatnonzero(np.bincount(house) > 1):
        own = np.flatnonzero(house == each)
        own = own[np.lexsort([-start[own], end[own]])]
        if (start[own] < end[own]).mean() >= 0.5:  # most of its polls give their fieldwork
            fresh[own] = _chain(start[own], end[own])
        elif days := _window(end[own], scores[own]):
            fresh[own] = _chain(end[own] - days + 1, end[own])
    return fresh


def _chain(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The part of each release's days that no later one in the chain covers, or 0 if left out."""
    fresh = np.zeros(len(start))
    covered: set[int] = set()
    for i in reversed(range(len(start))):
        new = set(range(start[i], end[i] + 1)) - covered
        part = len(new) / (end[i] - start[i] + 1)
        # A few days in common are let pass, unless the release before would cover the same ground.
        if part == 1 or (part >= LEAST_FRESH and not (i and end[i - 1] >= max(new))):
            fresh[i] = part
            covered |= new
    return fresh


def _window(end: np.ndarray, scores: np.ndarray) -> int:
    """The days of fieldwork behind each release, where only one date is given, or 0 if separate.

    If each release averages the last `w` samples, the change from one to the next is a new sample
    less the one that left. That leaves notches in the spectrum of the changes, which neither real
    movement nor a quiet firm does, so `w` is chosen by Whittle's likelihood.
    """
    scores = scores[:, ~np.isnan(scores).any(axis=0)]
    gap = np.median(np.diff(end))
    if len(end) < _LEAST_RELEASES or not scores.size or not 1 <= gap <= LONGEST_WINDOW / 2:
        return 0
    changes = np.diff(scores, axis=0)[np.diff(end) <= _LONGEST_PAUSE * gap]
    power = (np.abs(np.fft.rfft(changes, axis=0)[1:]) ** 2).mean(axis=1) / len(changes)
    frequency = 2 * np.pi * np.arange(1, len(power) + 1) / len(changes)

    def differenced(lag: int) -> np.ndarray:
        """The spectrum of a difference, as a record of this length shows it."""
        return 2 - 2 * max(1 - lag / len(changes), 0) * np.cos(lag * frequency)

    floor = _MOVES[:, None, None] + _ROUNDING[:, None] * differenced(1)
    evidence = []
    for w in range(1, int(LONGEST_WINDOW / gap) + 1):
        spectrum = floor[:, :, None] + np.exp(2 * _LOG_NOISE)[:, None] * differenced(w) / w
        fit = -(np.log(spectrum) + power / spectrum).sum(axis=-1)
        evidence.append((fit - (_LOG_NOISE / _NOISE_SPREAD) ** 2 / 2).max())
    if max(evidence) - evidence[0] < _EVIDENCE:
        return 0
    return round((np.argmax(evidence) + 1) * gap)
