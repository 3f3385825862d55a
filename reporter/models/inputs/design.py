"""A series' polls as arrays, with an entry for each poll and each election that anchors it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from reporter.config import Series
from reporter.errors import ReporterError
from reporter.models.inputs.houses import HousePrior, Knots, core_weights, place_knots
from reporter.models.inputs.rolling import fresh_parts
from reporter.models.inputs.selection import USUAL_SAMPLE, day_number
from reporter.models.links import ARCSINE
from reporter.models.settings import Settings
from reporter.polls.table import Polls

MOST_HOUSES = 1000
# Leans are measured from the elections' house, so its variance is that of the lean that all firms
# share. Firms can agree closely and still miss together, which needs this many times their own.
SHARED_LEAN = 8.0


@dataclass(frozen=True)
class Design:
    """Entries are in time order. Elections make one more house, numbered after the real ones."""

    polls: pd.Index  # ids; None for an election
    shares: np.ndarray  # by entry and answer; NaN where one is not given
    day: np.ndarray
    size: np.ndarray
    house: np.ndarray
    polled: np.ndarray  # false for an election
    counted: np.ndarray  # false for a rolling poll whose respondents are in other releases
    houses: pd.DataFrame  # by label: pollster, and its weight in the core
    knots: Knots
    knot_weights: sparse.csr_array  # from knots (columns) to entries
    interpolation_variance: np.ndarray
    average: np.ndarray  # from knots (columns) to each real house's mean effect over its polls
    centred_on_core: HousePrior
    centred_on_elections: HousePrior

    @property
    def n_houses(self) -> int:
        return int(self.house.max()) + 1


def make_design(series: Series, settings: Settings, rows: Polls) -> Design:
    poll, ids = pd.factorize(rows["poll"])
    polls = rows.iloc[np.unique(poll, return_index=True)[1]]
    shares = np.full((len(ids), len(series.answers)), np.nan)
    shares[poll, pd.Index(series.answers).get_indexer(rows["answer"])] = rows["share"]
    house, labels = pd.factorize(polls["house"], sort=True)
    if len(labels) > MOST_HOUSES:
        raise ReporterError(
            f"A series has {len(labels):,} pollsters and methods; the limit is {MOST_HOUSES:,}. "
            "Check that the pollster and method columns are the right ones."
        )
    day = day_number(polls["day"])
    firms = polls["pollster"].to_numpy()[np.unique(house, return_index=True)[1]]
    core = _core(series, settings, firms, house, day)
    fresh = _fresh(settings, polls, shares)
    size = respondents(settings, polls) * np.where(fresh > 0, fresh, 1)

    held, results = _anchors(series, day[0])
    order = np.argsort(np.append(day, held), kind="stable")

    def with_elections(values: np.ndarray, theirs: object) -> np.ndarray:
        return np.concatenate([values, np.full((len(held), *values.shape[1:]), theirs)])[order]

    day, house = with_elections(day, held), with_elections(house, len(labels))
    polled = house < len(labels)
    n_walks = len(series.answers) if series.engine == "shares" else 1
    knots = place_knots(house, day, polled & (settings.drifting > 0), settings.drifting, n_walks)
    weights = knots.weights(house, day)
    each_poll = sparse.csr_array((1 / np.bincount(house)[house], (house, np.arange(len(house)))))
    average = (each_poll @ weights).toarray()
    return Design(
        polls=pd.Index(with_elections(ids.to_numpy(object), None), dtype=object),
        shares=with_elections(shares, results),
        day=day,
        size=with_elections(size, USUAL_SAMPLE),
        house=house,
        polled=polled,
        counted=with_elections(fresh > 0, True),
        houses=pd.DataFrame({"pollster": firms, "core": core}, labels),
        knots=knots,
        knot_weights=weights,
        interpolation_variance=knots.interpolation_variance(house, day) * polled,
        average=average[: len(labels)],
        centred_on_core=HousePrior(knots, core @ average[: len(labels)]),
        centred_on_elections=HousePrior(
            knots, average[-1], SHARED_LEAN * (knots.house == len(labels))
        ),
    )


def respondents(settings: Settings, polls: Polls) -> np.ndarray:
    """The people that each poll counts as."""
    size = polls["size"].to_numpy(float)
    return np.maximum(np.full_like(size, settings.pseudo_sample or size), 1)


def _core(
    series: Series, settings: Settings, firms: np.ndarray, house: np.ndarray, day: np.ndarray
) -> np.ndarray:
    """Weights by house, adding to 1, under which house effects sum to zero."""
    named = {firm.casefold() for firm in series.core}
    weights = np.array([firm.casefold() in named for firm in firms], float)
    if not weights.any():
        weights = core_weights(house, day, settings.established)
    return weights / weights.sum()


def _fresh(settings: Settings, polls: Polls, shares: np.ndarray) -> np.ndarray:
    """The part of each poll's sample that no other release shares."""
    source = polls.groupby(["house", "method"], sort=False).ngroup().to_numpy()
    # A firm's usual size serves, since a change of size must not look like a change of opinion.
    size = polls["size"].groupby(source).transform("median").to_numpy(float)
    scores = ARCSINE.forward(shares) * np.sqrt(size[:, None] / ARCSINE.variance(shares))
    if not settings.noise.spread:
        scores[:] = np.nan  # a model that does not learn the noise takes the dates at their word
    return fresh_parts(source, day_number(polls["start"]), day_number(polls["end"]), scores)


def _anchors(series: Series, first_poll: int) -> tuple[np.ndarray, np.ndarray]:
    """The days and results of elections, from the series' start or the last before any poll."""
    elections = [each for each in series.elections if series.anchor and each.result]
    held = day_number([each.date for each in elections])
    results = np.array(
        [[series.result_of(each).get(a, np.nan) for a in series.answers] for each in elections]
    ).reshape(len(held), len(series.answers))
    first = day_number(series.start) if series.start else max(held[held <= first_poll], default=0)
    wanted = (held >= first) | (held >= first_poll)
    return held[wanted], results[wanted]
