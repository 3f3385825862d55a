"""A two-sided series made from each poll's primary votes and an election's preference flows."""

import bisect
from collections.abc import Iterable, Iterator
from dataclasses import replace

from reporter.config import Tracker
from reporter.config.contests import flows_for
from reporter.polls.judging.screening import no_figure
from reporter.polls.judging.verdict import Verdict
from reporter.reasons import Reason

NO_FLOWS = Reason("no_flows", "no election before it has preference flows")


def by_flows(name: str, tracker: Tracker, primaries: Iterable[Verdict]) -> Iterator[Verdict]:
    """A verdict for each used poll of the primary series. No figure of it was printed."""
    side, rival = tracker.series[name].answers
    flows = flows_for(name, tracker.series)
    elections = list(flows)
    for primary in primaries:
        if primary.status != "used":
            continue
        verdict = replace(primary, series=name, printed={}, shares={}, fresh=1.0)
        earlier = bisect.bisect_left(elections, primary.reference.midpoint)
        if absent := [answer for answer in (side, rival) if answer not in primary.shares]:
            verdict.set_aside("held", no_figure(absent[0]))
        elif not earlier:
            verdict.set_aside("excluded", NO_FLOWS)
        else:
            flow = flows[elections[earlier - 1]]
            share = sum(votes * flow[answer] for answer, votes in primary.shares.items()) / 100
            verdict.shares = {side: share, rival: 100 - share}
        yield verdict
