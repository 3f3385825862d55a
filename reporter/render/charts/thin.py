"""Leaving out what the eye could not tell apart, so that pages stay light."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from reporter.render.charts.plot import Line


def _outline(y: np.ndarray, part: np.ndarray, run: int) -> np.ndarray:
    """The ends of `part`, and the lowest and highest of each `run` of points: no peak is lost."""
    if run <= 2:
        return part
    runs = np.pad(part, (0, -len(part) % run), mode="edge").reshape(-1, run)
    rows = np.arange(len(runs))
    low, high = runs[rows, y[runs].argmin(axis=1)], runs[rows, y[runs].argmax(axis=1)]
    return np.unique(np.r_[part[0], low, high, part[-1]])


def unbroken(line: Line, breaks: Sequence[float]) -> list[np.ndarray]:
    """The indices of each part of a line between its gaps and breaks."""
    known = np.flatnonzero(np.isfinite(line.y))
    era = np.searchsorted(sorted(breaks), line.x[known], side="right")
    cuts = np.flatnonzero((np.diff(known) > 1) | (np.diff(era) > 0)) + 1
    return [part for part in np.split(known, cuts) if len(part)]


def stretches(line: Line, breaks: Sequence[float], most: int) -> list[np.ndarray]:
    """The unbroken parts of a line, with about `most` indices in all."""
    parts = unbroken(line, breaks)
    run = ceil(2 * sum(map(len, parts)) / most)
    return [_outline(line.y, part, run) for part in parts]


def distinct(x: np.ndarray, y: np.ndarray, most: int) -> np.ndarray:
    """The indices of at most `most` dots, given in pixels: the newest of each crowd.

    Only dots that lie close to a kept one are dropped, so every outlier stays.
    """
    # Each cell of a grid keeps one dot, and the cells grow until few enough are left.
    kept, cell = np.arange(len(x)), 1.5
    while len(kept) > most:
        cells = (x // cell) * 100_000 + y // cell
        _, newest = np.unique(cells[::-1], return_index=True)
        kept, cell = np.sort(len(x) - 1 - newest), cell * 1.2
    return kept
