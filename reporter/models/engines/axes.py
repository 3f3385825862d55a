"""Coordinates for the shares of a whole, and the axes along which they move independently.

The square roots of shares lie on a sphere, on which sampling error is the same in every direction.
Any perpendicular axes on it therefore have independent errors, which leaves them free to follow
how the parties move together, in opinion and in house effects. With two shares this is the arcsine
scale.
"""

import itertools
from dataclasses import dataclass
from typing import Self

import numpy as np

from reporter.models.walks.gaussian import Gaussian, Regression
from reporter.models.walks.walk import Walk

RADIUS = 100  # which makes a unit one point for a share near 50%
# Standard scores at which the priors of the scales are tried
_STEP_GRID, _HOUSE_GRID = (-2.0, -1.0, 0.0, 1.0, 2.2), (-1.8, 0.0, 1.5)
_NOISE_GRID = np.linspace(-2, 2.5, 10)
_REACHES, _ANGLES = (0.8, 0.8, 0.8, 0.4, 0.2, 0.1, 0.05), 17  # radians either way, in each sweep
_DISCOUNTED = 1.0  # the extra variance past which a reading says little of the noise
_LEAST_ROOT = 1e-3  # keeps the centre off the edge, where a part is always zero
_FARTHEST = 1.5  # radians from the centre, which is just short of where the tangent turns negative
_STIFFNESS = 0.5  # the log likelihood that a turn of one radian must gain


@dataclass(frozen=True)
class Axes:
    """A flat map of the sphere about the average shares, true to distances from there."""

    centre: np.ndarray  # a unit vector
    directions: np.ndarray  # by share and axis; perpendicular to the centre and to each other

    @classmethod
    def about(cls, shares: np.ndarray) -> Self:
        """Axes that run from the smallest share to the largest, for shares by (poll, part)."""
        centre = np.sqrt(shares).mean(axis=0) + _LEAST_ROOT
        centre /= np.linalg.norm(centre)
        flat = np.eye(len(centre)) - np.outer(centre, centre)
        ranks = 1.0 + np.argsort(np.argsort(centre, kind="stable"))
        return cls(centre, _signed(np.linalg.eigh(flat * ranks @ flat)[1][:, 1:]))

    def forward(self, shares: np.ndarray) -> np.ndarray:
        """Levels by (poll, axis), from shares by (poll, part)."""
        roots = np.sqrt(shares / shares.sum(axis=1, keepdims=True))
        angle = np.arccos(np.minimum(roots @ self.centre, 1))
        return RADIUS * roots @ self.directions / np.sinc(angle / np.pi)[:, None]

    def back(self, levels: np.ndarray) -> np.ndarray:
        """Shares by (part, ...), from levels by (axis, ...)."""
        angle = np.sqrt(np.einsum("i...,i...->...", levels, levels)) / RADIUS + 1e-9
        # The point on the plane that touches the sphere at the centre, up to a common factor
        height = RADIUS * angle / np.tan(np.minimum(angle, _FARTHEST))
        frame = np.column_stack([self.directions, self.centre]).astype(levels.dtype)
        shares = np.tensordot(frame, np.concatenate([levels, height[None]]), 1)
        np.square(np.maximum(shares, 0, out=shares), out=shares)
        shares *= 100 / shares.sum(axis=0)
        return shares

    @property
    def slopes(self) -> np.ndarray:
        """Points of each part for a unit of each axis, at the centre."""
        return 2 * self.centre[:, None] * self.directions

    def learned(self, walk: Walk, levels: np.ndarray) -> Self:
        """These axes, turned to where the polls are likeliest if each axis has its own scales.

        `levels` are by (reading, axis), and `walk` has their days, houses and priors. Under any
        scales the log likelihood is quadratic in an axis, so a grid of scales serves every turn.
        """
        regression, levels = Regression(walk), levels - levels.mean(axis=0)
        settings, counted = walk.settings, (walk.extra_variance < _DISCOUNTED).sum()
        # Noise is varied by scaling the whole covariance, which needs no further solve.
        inflation = np.exp(2 * settings.noise.spread * _NOISE_GRID)
        squares, weights = [], []
        for step_z, house_z in itertools.product(
            _STEP_GRID if settings.step.spread else [0], _HOUSE_GRID
        ):
            scales = walk.at_medians()
            scales["step"] *= np.exp(settings.step.spread * step_z)
            scales["house_sd"] *= np.exp(settings.house_sd.spread * house_z)
            gaussian = Gaussian(regression, scales)
            square = (levels.T * gaussian.weight) @ gaussian.fit(levels).residual
            squares += [square / factor for factor in inflation]
            prior = step_z**2 + house_z**2 + _NOISE_GRID**2
            weights += list(gaussian.log_determinant + counted * np.log(inflation) + prior)
        rotation = _likeliest(np.array(squares) / 2, np.array(weights) / 2)
        return type(self)(self.centre, _signed(self.directions @ rotation))


def _likeliest(squares: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The axes `a` that maximise the product of `sum(exp(-weights - a' squares a))`.

    They are turned two at a time, as in Jacobi's method, by ever finer angles.
    """
    rotation = np.eye(squares.shape[1])
    for reach in _REACHES:
        angles = reach * np.linspace(-1, 1, _ANGLES)
        waves = np.column_stack([np.cos(2 * angles), np.sin(2 * angles)])
        for i, j in itertools.combinations(range(len(rotation)), 2):
            pair = rotation[:, [i, j]]
            (first, crossed), (_, second) = (pair.T @ squares @ pair).transpose(1, 2, 0)
            swing = waves @ [(first - second) / 2, crossed]
            terms = np.array([swing, -swing]) + (weights + (first + second) / 2)
            least = terms.min(axis=-1, keepdims=True)
            cost = (least[..., 0] - np.log(np.exp(least - terms).sum(axis=-1))).sum(axis=0)
            angle = angles[np.argmin(cost + _STIFFNESS * angles**2)]
            cos, sin = np.cos(angle), np.sin(angle)
            rotation[:, [i, j]] = pair @ [[cos, -sin], [sin, cos]]
    return rotation


def _signed(directions: np.ndarray) -> np.ndarray:
    """Each column turned so that its largest element is positive."""
    largest = np.take_along_axis(directions, np.abs(directions).argmax(axis=0)[None], axis=0)
    return directions * np.sign(largest)
