"""A walk given its scales. It is then Gaussian, so all else is summed out exactly.

The path's precision matrix is tridiagonal and the regressors are sparse, so the cost is that of the
polled days times the coefficients, plus the cube of the coefficients.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from reporter.models.settings import SCALES
from reporter.models.walks.walk import Draws, Walk


class Fitted(NamedTuple):
    """Posterior means, with a column for each column of readings if there are many."""

    coefficients: np.ndarray
    path: np.ndarray  # by polled day
    residual: np.ndarray  # by reading


class Variances(NamedTuple):
    """Posterior variances, which do not depend on the readings' values."""

    reading: np.ndarray  # of what each reading measures
    move: np.ndarray  # of the path's move to each polled day
    houses: float  # of the knots, summed under their prior precision


class Regression:
    """What a walk's regressors share under any scales: the places where their products fall."""

    def __init__(self, walk: Walk) -> None:
        self.walk, self.intervals = walk, walk.intervals(walk.days)
        self.transposed = walk.regressors.T.tocsr()
        self.width = width = walk.regressors.shape[1]
        # Each reading's few regressors, padded with zeros to the same number
        regressors, counts = walk.regressors, np.diff(walk.regressors.indptr)
        filled = np.arange(counts.max()) < counts[:, None]
        self.columns, self.values = np.zeros(filled.shape, int), np.zeros(filled.shape)
        self.columns[filled], self.values[filled] = regressors.indices, regressors.data
        self.pairs = (self.columns[:, :, None] * width + self.columns[:, None]).ravel()
        self.products = (self.values[:, :, None] * self.values[:, None]).reshape(len(counts), -1)
        # The pattern of their sums by day, as a matrix by coefficient and day
        n_days = len(walk.days)
        self.cells, self.cell = np.unique(
            (self.columns * n_days + walk.slot[:, None]).ravel(), return_inverse=True
        )
        rows = np.searchsorted(self.cells, np.arange(width + 1) * n_days)
        self.pattern = (self.cells % n_days).astype(np.int32), rows.astype(np.int32)
        self.last_trend = np.append(np.zeros(walk.n_knots), walk.events.trend(walk.days[-1:]))


class Gaussian:
    """The posterior of one walk's path and coefficients, for one value of its scales."""

    def __init__(self, regression: Regression, scales: Draws) -> None:
        self.regression, self.scales = regression, scales
        self.walk = walk = regression.walk
        width, n_knots = regression.width, walk.n_knots
        self.weight = weight = 1 / walk.noise(scales)
        self.step = regression.intervals.variance(scales)

        # The path's precision, factored. LAPACK wants an off-diagonal even for a single day.
        link = np.where(regression.intervals.restart, 0, 1 / self.step)[1:]
        self.diagonal = np.bincount(walk.slot, weight) + 1 / self.step
        self.diagonal[:-1] += link
        self.off_diagonal = -link if len(link) else np.zeros(1)
        self.pivots, self.multipliers, _ = lapack.dpttrf(self.diagonal, self.off_diagonal)

        # The path's response to each coefficient, and their precision with the path summed out
        sums = np.bincount(regression.cell, (regression.values * weight[:, None]).ravel())
        self.coupling = sparse.csr_array((sums, *regression.pattern), (width, len(walk.days)))
        self.response = np.ascontiguousarray(self._solve_path(self.coupling.toarray().T))
        precision = np.bincount(
            regression.pairs, (regression.products * weight[:, None]).ravel(), width**2
        ).reshape(width, width)
        precision -= self.coupling @ self.response
        precision[:n_knots, :n_knots] += walk.house_prior.precision / scales["house_sd"] ** 2
        precision[range(n_knots, width), range(n_knots, width)] += 1
        self.root, failed = lapack.dpotrf(precision.T, lower=True, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError("These scales are too extreme to compute with.")
        self.mean = self.fit(walk.y)

    def _solve_path(self, information: np.ndarray) -> np.ndarray:
        return lapack.dpttrs(self.pivots, self.multipliers, information, overwrite_b=True)[0]

    def fit(self, y: np.ndarray) -> Fitted:
        """What the model would make of these readings."""
        walk, weighted = self.walk, (y.T * self.weight).T
        path = self._solve_path(walk.by_day @ weighted)
        information = self.regression.transposed @ weighted - self.coupling @ path
        coefficients = lapack.dpotrs(self.root, information, lower=True)[0]
        path = path - self.response @ coefficients
        return Fitted(coefficients, path, y - path[walk.slot] - walk.regressors @ coefficients)

    def moves(self, path: np.ndarray) -> np.ndarray:
        """A path's move to each polled day, which at a restart is from zero."""
        moves = path.copy()
        moves[1:] -= (path[:-1].T * ~self.regression.intervals.restart[1:]).T
        return moves

    @property
    def log_determinant(self) -> float:
        """Of the readings' covariance, up to a constant."""
        path = np.log(self.step * self.pivots).sum() - np.log(self.weight).sum()
        houses = self.walk.n_knots * np.log(self.scales["house_sd"])
        return float(path + 2 * (houses + np.log(self.root.diagonal()).sum()))

    def log_likelihood(self) -> float:
        """Of the readings, up to a constant."""
        return -float(self.walk.y @ (self.weight * self.mean.residual) + self.log_determinant) / 2

    def latest(self) -> tuple[float, float]:
        """The mean and variance of the level on the last polled day, about its prior mean."""
        trend = self.regression.last_trend
        loading = lapack.dtrtrs(self.root, trend - self.response[-1], lower=True)[0]
        mean = self.mean.path[-1] + trend @ self.mean.coefficients
        return mean, 1 / self.pivots[-1] + loading @ loading

    def draw(self, normals: np.ndarray) -> np.ndarray:
        """The coefficients by sample, from as many standard normals."""
        spread = lapack.dtrtrs(self.root, normals, lower=True, trans=True)[0]
        return self.mean.coefficients[:, None] + spread

    @cached_property
    def variances(self) -> Variances:
        regression, walk, n_knots = self.regression, self.walk, self.walk.n_knots
        lower = lapack.dpotri(self.root, lower=True)[0]
        covariance = lower + lower.T
        covariance.flat[:: len(lower) + 1] /= 2
        # The path's variance if the coefficients were known, and then what they add
        backwards = lapack.dpttrf(self.diagonal[::-1], self.off_diagonal[::-1])[0][::-1]
        own = 1 / (self.pivots + backwards - self.diagonal)
        crossed = self.response @ covariance
        path = own + np.einsum("ij,ij->i", crossed, self.response)
        lagged = np.einsum("ij,ij->i", crossed[1:], self.response[:-1])
        lagged -= self.multipliers[: len(lagged)] * own[1:]
        move = path.copy()
        move[1:] += (path[:-1] - 2 * lagged) * ~regression.intervals.restart[1:]

        pairs = covariance.take(regression.pairs).reshape(regression.products.shape)
        reading = path[walk.slot] + np.einsum("ij,ij->i", pairs, regression.products)
        against_path = crossed[walk.slot[:, None], regression.columns]
        reading -= 2 * np.einsum("ij,ij->i", against_path, regression.values)
        houses = np.einsum("ij,ij", walk.house_prior.precision, covariance[:n_knots, :n_knots])
        return Variances(reading, move, houses)

    def left_out(self) -> tuple[np.ndarray, np.ndarray]:
        """What all the other readings expect of each one: a mean and a variance."""
        walk = self.walk
        kept = np.maximum(1 - self.weight * self.variances.reading, 1e-9)
        expected = walk.y + walk.events.prior(walk.day)[0] - self.mean.residual / kept
        missed = walk.interpolation_variance * self.scales["house_sd"] ** 2
        return expected, self.variances.reading / kept + walk.scatter(self.scales) + missed

    @cached_property
    def _sensitivities(self) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
        """The slopes of each reading's variance, and of each move's, in the log of each scale."""
        walk, scales, between = self.walk, self.scales, self.regression.intervals
        scatter, concentration = walk.scatter(scales), scales["concentration"]
        falling = concentration * (walk.size - 1) / (1 + concentration)
        pace = scales["step"] * scales["volatility"][between.period]
        of_noise = {
            "noise": 2 * scatter,
            "house_sd": 2 * scales["house_sd"] ** 2 * walk.interpolation_variance,
            "concentration": -scatter * falling / (walk.size + concentration),
        }
        of_step = {
            "step": 2 * pace**2 * between.elapsed,
            "jump": 2 * scales["jump"] ** 2 * between.breaks,
        }
        return of_noise, of_step

    @cached_property
    def gradient(self) -> np.ndarray:
        """Of the log likelihood, in the logs of the `SCALES`, `firm_noise` and `volatility`."""
        walk, scales, variances = self.walk, self.scales, self.variances
        of_noise, of_step = self._sensitivities
        squares = self.mean.residual**2 + variances.reading
        by_noise = self.weight * (self.weight * squares - 1) / 2
        squares = self.moves(self.mean.path) ** 2 + variances.move
        by_step = (squares / self.step - 1) / self.step / 2
        slopes = {name: slope @ by_noise for name, slope in of_noise.items()}
        slopes |= {name: slope @ by_step for name, slope in of_step.items()}
        knots = self.mean.coefficients[: walk.n_knots]
        squares = knots @ walk.house_prior.precision @ knots + variances.houses
        slopes["house_sd"] += squares / scales["house_sd"] ** 2 - walk.n_knots
        period = self.regression.intervals.period
        return np.concatenate(
            [
                [slopes[name] for name in SCALES],
                np.bincount(walk.house, of_noise["noise"] * by_noise, len(scales["firm_noise"])),
                np.bincount(period, of_step["step"] * by_step, len(scales["volatility"])),
            ]
        )

    def information(self) -> np.ndarray:
        """The average of the observed and expected information, in the order of `gradient`.

        Unlike either alone, it takes one more solve (Gilmour, Thompson and Cullis, 1995).
        """
        walk, between = self.walk, self.regression.intervals
        of_noise, of_step = self._sensitivities
        n_houses, n_periods = len(self.scales["firm_noise"]), len(self.scales["volatility"])
        score = self.weight * self.mean.residual
        move_score = self.moves(self.mean.path) / self.step

        # Each column is the slope of the readings' covariance in one scale, times their score.
        moves = np.zeros((len(move_score), 2 + n_periods))
        moves[:, 0], moves[:, 1] = of_step["step"] * move_score, of_step["jump"] * move_score
        moves[np.arange(len(move_score)), 2 + between.period] = moves[:, 0]
        for stretch in np.split(moves, np.flatnonzero(between.restart)[1:]):
            np.cumsum(stretch, axis=0, out=stretch)
        own = {name: slope * score for name, slope in of_noise.items()}
        own |= {"step": moves[walk.slot, 0], "jump": moves[walk.slot, 1]}
        is_knot = np.arange(self.regression.width) < walk.n_knots
        own["house_sd"] += 2 * walk.regressors @ (self.mean.coefficients * is_knot)
        # Those of the periods stay by day, and those of the houses stay sparse.
        readings = np.arange(len(score))
        by_house = sparse.csr_array((own["noise"], (readings, walk.house)), (len(score), n_houses))
        by_scale = sparse.csr_array(np.column_stack([own[name] for name in SCALES]))
        return self._squares(sparse.hstack([by_scale, by_house], format="csr"), moves[:, 2:]) / 2

    def _squares(self, by_reading: sparse.csr_array, by_day: np.ndarray) -> np.ndarray:
        """The products of some columns under the inverse of the readings' covariance."""
        walk, n = self.walk, by_reading.shape[1]
        weighted = sparse.diags_array(self.weight) @ by_reading
        daily = np.hstack(
            [(walk.by_day @ weighted).toarray(), by_day * (walk.by_day @ self.weight)[:, None]]
        )
        squares = np.empty((daily.shape[1],) * 2)
        squares[:n, :n] = (by_reading.T @ weighted).toarray()
        squares[n:] = by_day.T @ daily
        squares[:n, n:] = squares[n:, :n].T
        path = self._solve_path(daily.copy("F"))
        information = np.hstack(
            [(self.regression.transposed @ weighted).toarray(), self.coupling @ by_day]
        )
        absorbed = lapack.dtrtrs(self.root, information - self.coupling @ path, lower=True)[0]
        return squares - daily.T @ path - absorbed.T @ absorbed
