"""Fitting a series, and the `Fit` that results, whichever engine and method made it."""

import datetime as dt
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from threadpoolctl import threadpool_limits

from reporter.config import Series
from reporter.errors import ReporterError, TooFewPolls
from reporter.models import effects, expectation
from reporter.models.engines import build_model
from reporter.models.engines.model import Model
from reporter.models.engines.ratings import Ratings
from reporter.models.inference.choose import Purpose, infer
from reporter.models.inference.diagnostics import Diagnostics
from reporter.models.inference.effort import CHAINS
from reporter.models.inputs.selection import as_known, check_core, completed, day_number, select
from reporter.models.posterior import Posterior, mean_and_interval
from reporter.polls.table import Polls

_MEAN_DRAWS = 256  # paths are drawn about their exact means, so a few serve
_EFFECT_DRAWS = 512  # for effects that are only charted or tabled


@dataclass(frozen=True, repr=False)
class Fit:
    """Labelled draws for one series. Shares are per cent, and effects are points."""

    name: str
    posterior: Posterior
    scales: dict[str, np.ndarray]
    diagnostics: Diagnostics
    sampler: str
    days: np.ndarray  # that have an estimate, as day numbers
    _drawn: dict[int, xr.DataArray] = field(default_factory=dict, init=False)
    _refits: dict[frozenset[str], "Fit"] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        checks = "passed" if self.diagnostics.passed else "failed"
        return (
            f"<Fit of {self.name}: {self.polls['poll'].nunique():,} polls, "
            f"{self.dates[0]:%Y-%m-%d} to {self.dates[-1]:%Y-%m-%d}, "
            f"{self.sampler}, checks {checks}>"
        )

    @property
    def model(self) -> Model:
        return self.posterior.model

    @property
    def series(self) -> Series:
        return self.model.series

    @property
    def polls(self) -> Polls:
        """The rows fitted, with the `day` and `size` that the model gave each."""
        return self.model.rows

    @property
    def seed(self) -> int:
        return self.series.seed

    @property
    def input_hash(self) -> str:
        return self.model.input_hash[:16]

    @cached_property
    def dates(self) -> pd.DatetimeIndex:
        return _dates(self.days)

    @cached_property
    def houses(self) -> pd.DataFrame:
        """By label: the `pollster`, its `method`, `since` when, and its weight in the `core`."""
        first = self.polls.drop_duplicates("house").set_index("house")
        houses = self.model.design.houses.rename_axis("house")
        method = first["method"] if self.series.question.rates else ""
        since = pd.to_datetime(first.reindex(columns=["house_since"])["house_since"])
        return houses.assign(method=method, since=since)[["pollster", "method", "since", "core"]]

    @property
    def settings(self) -> dict[str, Any]:
        """The priors and switches really used, and the weight of each house in the core."""
        core = {house: w for house, w in self.houses["core"].round(3).items() if w}
        if not self.model.design.polled.all():
            core = {"election": 1.0}
        return {"preset": self.series.preset, **self.model.settings.described(), "core": core}

    @cached_property
    def parameters(self) -> xr.Dataset:
        """The learned scales, by chain, draw and walk. The fast fit's chains are in name only."""
        walks = [walk.name for walk in self.model.walks]
        size = next((v.shape[1] for v in self.scales.values()), self.posterior.size)
        dims = ("chain", "draw", "walk")
        scales = {n: (dims, v.T.reshape(CHAINS, -1, len(walks))) for n, v in self.scales.items()}
        coords = {"chain": range(CHAINS), "draw": range(size // CHAINS), "walk": walks}
        return xr.Dataset(scales, coords)

    def rng(self, purpose: str) -> np.random.Generator:
        """Random numbers that no other series or purpose shares."""
        return self.model.rng(purpose)

    def _support(self, days: np.ndarray) -> xr.DataArray:
        coords: dict[str, Any] = {"date": _dates(days), "answer": self.model.answers}
        if (leaders := self.model.leaders(days)) is not None:
            coords["leader"] = ("date", leaders)
        shares = self.posterior.shares(days, self.days[self.days >= days[0]])
        return xr.DataArray(shares.T, coords, ("sample", "date", "answer"))

    @cached_property
    def support(self) -> xr.DataArray:
        """Joint draws by (sample, date, answer); NaN where there is no estimate."""
        return self._support(self.days)

    def at(self, day: dt.date | pd.Timestamp) -> xr.DataArray:
        """The draws of `support` on its last date by `day`, without drawing the earlier ones."""
        return self.at_each([day])[0]

    def at_each(self, days: Sequence[dt.date | pd.Timestamp]) -> list[xr.DataArray]:
        """The same for several days. One pass over the polls serves them all."""
        numbers = [day_number(day) for day in days]
        places = (np.searchsorted(self.days, numbers, side="right") - 1).tolist()
        if min(places) < 0:
            raise KeyError(f"Series {self.name} has no estimate by {min(days)}.")
        if "support" in vars(self):
            return [self.support.isel(date=place) for place in places]
        if missing := sorted(set(places) - self._drawn.keys()):
            drawn = self._support(self.days[missing])
            self._drawn.update({place: drawn.isel(date=n) for n, place in enumerate(missing)})
        return [self._drawn[place] for place in places]

    def mean(self) -> pd.DataFrame:
        """The mean by date and answer, to a few hundredths, at a small part of the cost."""
        shares = self.posterior.thinned(_MEAN_DRAWS).shares(self.days)
        return pd.DataFrame(shares.mean(axis=-1, dtype=float).T, self.dates, self.model.answers)

    def estimates(self) -> pd.DataFrame:
        """The mean and 95% interval of every answer on every date that has an estimate."""
        return self._estimates.copy()

    @cached_property
    def _estimates(self) -> pd.DataFrame:
        tables, leaders = [], self.model.leaders(self.days)
        for answer, draws in zip(self.model.answers, self.support.to_numpy().T, strict=True):
            mean, lower, upper = mean_and_interval(draws.T)
            columns = {
                "series": self.name,
                "answer": answer,
                "date": self.dates,
                "mean": mean,
                "lower": lower,
                "upper": upper,
                "leader": "" if leaders is None else leaders,
            }
            tables.append(pd.DataFrame(columns).dropna())
        return pd.concat(tables, ignore_index=True)

    @cached_property
    def house_effect(self) -> xr.DataArray:
        """Each house's mean effect, at the series' average shares, by (sample, house, answer)."""
        coords = {"house": list(self.houses.index), "answer": self.model.answers}
        effects = self.posterior.house_effects(self.model.design.average).T
        return xr.DataArray(effects, coords, ("sample", "house", "answer"))

    def house_path(self, house: str, dates: Collection[dt.date] | pd.DatetimeIndex) -> xr.DataArray:
        """A house's effect on dates within its polling, by (sample, date, answer)."""
        day = day_number(list(dates))
        number = np.full(len(day), self.houses.index.get_loc(house))
        effects = self._thinned.house_effects(
            self.model.design.knots.weights(number, day).toarray()
        ).T
        coords = {"date": _dates(day), "answer": self.model.answers}
        return xr.DataArray(effects, coords, ("sample", "date", "answer"))

    @cached_property
    def _thinned(self) -> Posterior:
        return self.posterior.thinned(_EFFECT_DRAWS)

    def leader_effect(self) -> xr.DataArray:
        """For a rating: each polled term's effect on approval, by (sample, term)."""
        return effects.leader_effect(self._ratings, self._thinned)

    def office_effect(self, months: list[int]) -> xr.DataArray:
        """For a rating: the effect of time in office, by (sample, month). Empty without terms."""
        return effects.office_effect(self._ratings, self.posterior, months)

    @property
    def _ratings(self) -> Ratings:
        if not isinstance(self.model, Ratings):
            raise TypeError(f"Series {self.name} does not rate a person.")
        return self.model

    def predict(self, polls: Polls, draws: int = 2000) -> np.ndarray:
        """Draws by (sample, row) of what these whole polls would show, house effect and all.

        Rows need a `pollster`, an `end` and an `answer`, and may have any other column of `Polls`.
        """
        polls = completed(polls, self.polls)
        return expectation.predict(self.posterior.thinned(draws), polls)

    def residuals(self) -> pd.DataFrame:
        """The fitted rows, with what all the other polls expect of each: `expected`, `sd`, `z`."""
        return self._residuals.copy()

    @cached_property
    def _residuals(self) -> pd.DataFrame:
        return expectation.residuals(self.posterior)

    def firm_influence(self, answer: str) -> pd.Series:
        """By pollster, roughly how far the answer's latest level would move without it."""
        return expectation.firm_influence(self.posterior, self.model.answers.index(answer))

    def without(self, poll_ids: Collection[str]) -> "Fit":
        """A refit on the same dates without some polls, with diagnostics of its own."""
        # Several parts of a report ask about the same surprising poll.
        if (ids := frozenset(poll_ids)) not in self._refits:
            self._refits[ids] = self._refit_without(ids)
        return self._refits[ids]

    def _refit_without(self, poll_ids: frozenset[str]) -> "Fit":
        if unknown := poll_ids.difference(self.polls["poll"]):
            raise ReporterError(
                f"The fit of {self.name} has no poll {min(unknown, key=str)!r}. "
                'Give a list of values from `fit.polls["poll"]`.'
            )
        if not poll_ids:
            return self
        rest = self.polls[~self.polls["poll"].isin(poll_ids)].reset_index(drop=True)
        if rest.empty:
            raise TooFewPolls(f"Without these polls, series {self.name} has too little to go on.")
        return replace(fit_rows(self.name, self.series, rest, "compare"), days=self.days)

    def to_arviz(self) -> Any:
        """The draws by chain, as a DataTree, or as an InferenceData before ArviZ 1."""
        import arviz

        walks = {"walk": self.parameters["walk"].to_numpy()}
        parts = [self.support.rename("support"), self.house_effect.rename("house_effect")]
        for name in self.scales:
            draws = np.array([own[name] for own in self.posterior.draws]).T
            parts.append(xr.DataArray(draws, walks, ("sample", "walk"), name))
        by_chain = xr.merge(parts).coarsen(sample=self.posterior.size // CHAINS)
        posterior = by_chain.construct(sample=("chain", "draw")).transpose("chain", "draw", ...)
        numbers = {name: range(posterior.sizes[name]) for name in ("chain", "draw")}
        tree = xr.DataTree.from_dict({"posterior": posterior.assign_coords(numbers)})
        return arviz.from_datatree(tree) if arviz.__version__.startswith("0.") else tree


def _dates(days: np.ndarray) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(days.astype("datetime64[D]").astype("datetime64[ns]"), name="date")


def fit_series(
    name: str, series: Series, polls: Polls, as_of: dt.date | None = None, refit: bool = False
) -> Fit:
    """Fit the series' used polls, as they were known on `as_of`.

    A `refit` is only compared with another fit. It has fewer draws, and is mostly a fast fit.
    """
    series = as_known(series, as_of)
    rows = select(name, series, polls, as_of)
    if not refit:
        check_core(name, series, rows)
    return fit_rows(name, series, rows, "compare" if refit else "publish")


# The matrices are small, and BLAS threads make a fit in a notebook several times slower.
@threadpool_limits.wrap(limits=1, user_api="blas")
def fit_rows(name: str, series: Series, rows: Polls, purpose: Purpose) -> Fit:
    """Fit rows that `select` has chosen."""
    model = build_model(name, series, rows)
    return Fit(name, *infer(model, purpose), model.days)
