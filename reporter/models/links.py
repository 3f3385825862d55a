"""Scales on which shares walk. A unit of each is one point for a share near 50%."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

_EDGE = 0.5  # per cent: a share nearer than this to 0 or 100 has the slope and logit of this one
_EVEN_VARIANCE = 50.0**2  # of one respondent at 50%, in squared points


class Link(NamedTuple):
    """`slope` is points for each unit, and `variance` that of one respondent, at a given share."""

    forward: Callable[[np.ndarray], np.ndarray]
    back: Callable[[np.ndarray], np.ndarray]
    slope: Callable[[np.ndarray], np.ndarray]
    variance: Callable[[np.ndarray], np.ndarray]


def _spread(share: np.ndarray) -> np.ndarray:
    """The standard deviation of one respondent, relative to its value at 50%."""
    share = np.clip(share, _EDGE, 100 - _EDGE)
    return np.sqrt(share * (100 - share)) / 50


def _even(share: np.ndarray) -> np.ndarray:
    return np.full(np.shape(share), _EVEN_VARIANCE)


# Sampling error is the same at every share on this scale, and small shares move less.
ARCSINE = Link(
    forward=lambda share: 50 * np.arcsin(np.clip(share / 50 - 1, -1, 1)),
    back=lambda level: 50 + 50 * np.sin(np.clip(level / 50, -np.pi / 2, np.pi / 2)),
    slope=_spread,
    variance=_even,
)
LOGIT = Link(
    forward=lambda share: 50 * np.arctanh(np.clip(share, _EDGE, 100 - _EDGE) / 50 - 1),
    back=lambda level: 50 + 50 * np.tanh(level / 50),
    slope=lambda share: _spread(share) ** 2,
    variance=lambda share: _EVEN_VARIANCE / _spread(share) ** 2,
)
LINEAR = Link(
    forward=lambda share: share - 50,
    back=lambda level: np.clip(level + 50, 0, 100),
    slope=np.ones_like,
    variance=_even,
)
