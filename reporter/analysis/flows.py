"""The two-party share that primary votes imply, by the preference flows of past elections."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from reporter.analysis.draws import Draws, draws_on, last_day
from reporter.analysis.figures import curve, level, tenths
from reporter.config import Series
from reporter.config.contests import sides_of
from reporter.edition import FlowShift, Implied, ImpliedBy, Level
from reporter.models import Fit


def implied_share(fit: Fit, every: Mapping[str, Series]) -> Implied | None:
    """The share that today's primary votes give with each known election's flows."""
    series = fit.series
    if not series.question.remainder:
        return None
    side, rival = sides_of(fit.name, every)
    flows = {
        election.date: complete
        for election in sorted(series.elections, key=lambda each: each.date)
        if (complete := series.flows_of(election, side, rival))
    }
    if not flows:
        return None

    # A party with no estimate yet is still inside the remainder.
    draws, means = draws_on(fit, last_day(fit)), fit.mean().fillna(0)
    by_election = [
        ImpliedBy(
            election=date,
            flows={answer: flow[answer] for answer in draws},
            level=implied_level(draws, flow),
            trend=curve(means.dot(pd.Series(flow)[means.columns] / 100)),
        )
        for date, flow in flows.items()
    ]
    shares = {a: draws[a].mean() for a in draws if a not in (side, rival)}
    shifts = [
        _shift(answer, shares[answer], by_election)
        for answer in sorted(shares, key=lambda answer: -shares[answer])
    ]
    return Implied(side=side, contest=series.contest, by_election=by_election, shifts=shifts)


def implied_level(draws: Draws, flows: Mapping[str, float]) -> Level:
    """`flows` are the per cent of each answer's votes that reach the side."""
    return level(np.sum([draws[answer] * flows[answer] / 100 for answer in draws], axis=0))


def _shift(answer: str, share: float, by_election: list[ImpliedBy]) -> FlowShift:
    """What the latest figure would be with this party's lowest and highest flow on record."""
    flows = [each.flows[answer] for each in by_election]

    def implied(flow: float) -> float:
        return tenths(by_election[-1].level.mean + share * (flow - flows[-1]) / 100)

    return FlowShift(
        answer=answer,
        flow=tenths(flows[-1]),
        per_ten=tenths(share / 10),
        lowest=tenths(min(flows)),
        highest=tenths(max(flows)),
        at_lowest=implied(min(flows)),
        at_highest=implied(max(flows)),
    )
