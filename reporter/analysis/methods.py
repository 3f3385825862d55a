"""The facts behind the methods page: how a fit was made, and how well it matches its polls."""

import math
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtr, ndtr, ndtri

from reporter.analysis import raw
from reporter.analysis.figures import level, tenths
from reporter.analysis.terms import fitted_terms
from reporter.edition import (
    Coverage,
    Diagnostics,
    Effect,
    Methods,
    Parameter,
    Prediction,
    Replication,
    Scatter,
)
from reporter.models import Fit

CHECKED_POLLS = 3000  # the latest; each is simulated once for every draw
PREDICTED_POLLS = 1000  # the latest; a chart can show no more
FITTED_DRAWS = 800  # for each checked poll's fitted value
SUMMARISED_HOUSES = 20  # the busiest
OFFICE_MONTHS = [0, 3, 6, 12, 24, 48]  # at which the effect of time in office is given
TRACES, TRACE_DRAWS = 8, 125  # parameters with a trace plot, and points in each of its chains
BINS, REPLICATES = 15, 200  # of the posterior predictive histogram
SCATTER_POLLS = 8  # fewer say little about a firm's scatter


def methods(fit: Fit) -> Methods:
    residuals = fit.residuals()
    first = next(answer for answer in fit.series.answers if (residuals["answer"] == answer).any())
    polls = residuals[residuals["answer"] == first].reset_index(drop=True)
    checked = polls.sort_values("day", kind="stable").tail(CHECKED_POLLS)
    fitted = fit.predict(checked, draws=FITTED_DRAWS).mean(axis=0)
    found = fit.diagnostics
    return Methods(
        settings=fit.settings,
        seed=fit.seed,
        sampler=fit.sampler,
        input_hash=fit.input_hash,
        diagnostics=Diagnostics(
            passed=found.passed,
            method=found.method,
            fell_back=found.fell_back,
            level_error=_figure(found.level_error),
            width_error=_figure(found.width_error),
            rhat=_figure(found.rhat),
            ess=int(found.ess) if np.isfinite(found.ess) else None,
            divergences=found.divergences,
            attempts=found.attempts,
        ),
        parameters=_parameters(fit),
        coverage=coverage(polls["z"]),
        replication=replication(checked, fit.seed),
        counts=raw.counts(polls),
        months=raw.months(polls),
        by_firm=raw.deviations(polls, "pollster"),
        by_method=raw.deviations(polls, "method"),
        scatter=scatter(checked.assign(fitted=fitted)),
        effects=effects(fit, first),
        predictions=predictions(checked.tail(PREDICTED_POLLS)),
    )


def effects(fit: Fit, answer: str) -> list[Effect]:
    """The busiest houses' effects and, for an office held in turn, its leaders' and its months'."""
    busiest = fit.polls.loc[fit.polls["answer"] == answer, "house"].value_counts().index
    kinds = {"house": fit.house_effect.sel(answer=answer, house=busiest[:SUMMARISED_HOUSES])}
    if len(fitted_terms(fit)) > 1:
        kinds |= {"leader": fit.leader_effect(), "office": fit.office_effect(OFFICE_MONTHS)}
    found = []
    for kind, table in kinds.items():
        for label, draws in table.transpose("sample", ...).to_pandas().items():
            figures = level(draws.to_numpy()).model_dump()
            found.append(Effect(kind=kind, label=str(label), sd=round(draws.std(), 2), **figures))
    return found


def predictions(polls: pd.DataFrame) -> list[Prediction]:
    return [
        Prediction(
            day=row.day.date(),
            pollster=row.pollster,
            method=row.method,
            observed=tenths(row.share),
            expected=tenths(row.expected),
            lower=tenths(row.expected + ndtri(0.1) * row.sd),
            upper=tenths(row.expected + ndtri(0.9) * row.sd),
        )
        for row in polls.dropna(subset=["expected", "sd"]).itertuples()
    ]


def coverage(z: pd.Series) -> list[Coverage]:
    """Each poll is left out of its own interval, which would otherwise be drawn towards it."""
    from_centre = 200 * ndtr(z.dropna().abs()) - 100
    return [
        Coverage(nominal=width, observed=round(100 * np.mean(from_centre <= width)))
        for width in (50, 80, 95)
    ]


def replication(polls: pd.DataFrame, seed: int) -> Replication:
    """The polls' distances from what the other polls expect, beside those that the model predicts.

    Distances from the full fit would not do. It leans towards the real polls and not towards
    simulated ones, so even a right model would seem to fail.
    """
    polls = polls.dropna(subset=["expected", "sd"])
    distances = np.random.default_rng(seed).normal(0, polls["sd"], (REPLICATES, len(polls)))
    width = max(0.1, round(2 * np.quantile(np.abs(distances), 0.995) / BINS, 1))
    edges = np.round(width * (np.arange(BINS + 1) - BINS / 2), 2)

    def histogram(values: np.ndarray) -> np.ndarray:
        return np.histogram(np.clip(values, edges[0], edges[-1]), edges)[0]

    lower, upper = np.quantile([histogram(row) for row in distances], [0.05, 0.95], axis=0)
    return Replication(
        edges=edges.tolist(),
        observed=histogram((polls["share"] - polls["expected"]).to_numpy()).tolist(),
        lower=lower.round(1).tolist(),
        upper=upper.round(1).tolist(),
    )


def scatter(polls: pd.DataFrame) -> list[Scatter]:
    """Each firm's scatter against what random samples of its polls' sizes would show."""
    # A poll's distance from a fit that includes it understates its noise, and its distance from
    # one that does not overstates it, by the same factor. Their product is unbiased.
    share, fitted = polls["share"], polls["fitted"]
    polls = polls.assign(
        noise=(share - fitted) * (share - polls["expected"]),
        sampling=fitted * (100 - fitted) / polls["sample_size"].fillna(polls["size"]),
    ).dropna(subset="noise")
    found = []
    for firm, own in polls.groupby("pollster"):
        observed, sampling = np.sqrt(own[["noise", "sampling"]].mean().clip(lower=0))
        # This is the chi-squared chance of a scatter so small, were it all sampling error.
        below = chdtr(len(own) - 1, (len(own) - 1) * (observed / sampling) ** 2)
        verdict = "tighter" if below < 0.025 else "wider" if below > 0.975 else "consistent"
        found.append(
            Scatter(
                pollster=firm,
                polls=len(own),
                observed=round(observed, 2),
                sampling=round(sampling, 2),
                ratio=round(observed / sampling, 2),
                sizes_assumed=own["sample_size"].isna().any(),
                verdict=verdict if len(own) >= SCATTER_POLLS else "too-few",
            )
        )
    return sorted(found, key=lambda each: -each.polls)


def _parameters(fit: Fit) -> list[Parameter]:
    """ArviZ's rows, with a trace for the first few. It labels a vector's elements `name[label]`."""
    traces: dict[object, Any] = {}
    for name, values in fit.parameters.data_vars.items():
        values = values.transpose("chain", "draw", ...)
        for index in np.ndindex(values.shape[2:]):
            dims = zip(values.dims[2:], index, strict=True)
            labels = ", ".join(str(values[dim].values[n]) for dim, n in dims)
            traces[f"{name}[{labels}]" if index else name] = values.values[..., *index]
    # The fast fit's draws are independent, so it has no chains to inspect.
    found, sampled = [], fit.diagnostics.method == "nuts"
    for n, (name, row) in enumerate(fit.diagnostics.summary.iterrows()):
        chains = traces.get(name, []) if n < TRACES and sampled else []
        found.append(
            Parameter(
                name=name,
                summary={column: _figure(value) for column, value in row.items()},
                chains=[
                    [_figure(x) for x in chain[:: math.ceil(len(chain) / TRACE_DRAWS)]]
                    for chain in chains
                ],
            )
        )
    return found


def _figure(value: float) -> float | None:
    """To four significant figures."""
    return float(f"{float(value):.4g}") if np.isfinite(float(value)) else None
