"""One fit as the gate sees it: its new polls, and what was expected before they came."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from reporter.analysis.draws import MONTH
from reporter.analysis.fits import refit_without
from reporter.analysis.terms import handovers
from reporter.edition import Poll, SeriesReport
from reporter.edition.doubt import Doubt, DoubtKind
from reporter.models import Fit
from reporter.polls.table import Polls

# Two bad rows can agree by accident, as when both are pasted one cell over. Three seldom do.
ENOUGH_FIRMS = 3
# A poll this many points from expectation is beyond any ordinary sampling error.
WILD_POINTS = 6.0
# A correction of fewer points than this leaves a poll as it was published.
SLIGHT = 2.0
# Polls this close in time speak of the same opinion.
SAME_TIME = pd.Timedelta(days=14)
# A firm that has polled this lately could confirm a move.
ACTIVE = pd.Timedelta(days=90)
# After this long without a poll, the last level says little about the next.
GAP = pd.Timedelta(days=60)
MOST_NAMED = 4  # polls in one message


@dataclass
class Case:
    report: SeriesReport
    fit: Fit
    # The same series or leader as last published, if it was.
    published: SeriesReport | None
    # The ids of the polls that have not been published with about these figures.
    new: frozenset[str]

    @classmethod
    def of(
        cls,
        report: SeriesReport,
        fit: Fit,
        previous: SeriesReport | None,
        revises: SeriesReport | None,
    ) -> Self:
        earlier = (series.part(report.person) for series in (revises, previous) if series)
        published = next(filter(None, earlier), None)
        passed = {poll.id: poll for poll in published.used} if published else {}
        new = frozenset(
            poll.id
            for poll in report.used
            if (_altered(passed[poll.id], poll) if poll.id in passed else poll.news)
        )
        return cls(report, fit, published, new)

    @cached_property
    def rows(self) -> Polls:
        """The fitted rows, oldest first, with their residuals and whether each is `new`."""
        rows = self.fit.residuals().sort_values(["day", "end"], kind="stable")
        return rows.assign(new=rows["poll"].isin(self.new))

    @cached_property
    def since(self) -> pd.Timestamp | None:
        """The last polled day before the news."""
        days = self.rows.loc[~self.rows["new"], "day"]
        return days.max() if len(days) else None

    @cached_property
    def published_levels(self) -> dict[str, float]:
        """The figures last published. Failing those, what this fit makes of that time."""
        if self.published and self.published.standings:
            standings = self.published.standings
            return {a: standings[a].level.mean for a in self.report.answers if a in standings}
        return levels(self.fit, self.since) if self.since else {}

    @cached_property
    def latest_levels(self) -> dict[str, float]:
        return levels(self.fit, self.fit.dates[-1])

    @cached_property
    def jumps(self) -> list[pd.Timestamp]:
        """The days when opinion had reason to jump: breaks, new terms and changes in the field."""
        days = [pd.Timestamp(each.date) for each in self.report.breaks]
        days += map(pd.Timestamp, handovers(self.fit))
        for answer, listed in self.rows.groupby("answer")["day"]:
            if answer not in self.latest_levels:
                days.append(listed.max())
            elif listed.min() > self.rows["day"].min() + MONTH:
                days.append(listed.min())
        return sorted(days)

    @property
    def disrupted(self) -> bool:
        """Whether the new polls come after such a day. They may take a month to show it."""
        since = self.since or self.fit.dates[-1] - MONTH
        return any(since - MONTH < day <= self.fit.dates[-1] for day in self.jumps)

    @property
    def new_results(self) -> list[dict[str, float]]:
        """The results of elections held since the last polled day before the news."""
        series, since = self.fit.series, self.since or self.fit.dates[-1]
        return [series.result_of(e) for e in series.elections if e.date >= since.date()]

    def without(self, polls: Iterable[str]) -> Fit | None:
        """A doubtful poll inflates the fitted noise and so excuses itself. This fit is unswayed."""
        return refit_without(self.fit, polls)

    def vouched_for(self, agreeing: Polls) -> bool:
        """Whether these rows, which all went one way from expectation, are to be believed."""
        if already_published(agreeing):
            return True
        firms = set(agreeing["pollster"])
        if len(firms) >= ENOUGH_FIRMS:
            return True
        # Where fewer firms poll at all, as many polls will do, if every such firm is among them.
        active = self.rows.loc[self.rows["day"] >= agreeing["day"].min() - ACTIVE, "pollster"]
        return len(agreeing) >= ENOUGH_FIRMS and firms >= set(active)

    def follows_gap(self, day: pd.Timestamp) -> bool:
        """Whether nobody had polled for long, until about `day`."""
        days = self.rows["day"].drop_duplicates()
        resumed = days[days.diff() > GAP]
        return bool(resumed.between(day - GAP / 2, day).any())

    def label(self, answer: str = "") -> str:
        """How a message names this fit, or one of its answers."""
        name = f"{self.report.name}.{answer}" if answer else self.report.name
        return f"{name} for {self.report.person}" if self.report.person else name

    @property
    def leader_hint(self) -> str:
        """What to ask of a rating that has leapt, ready for another sentence to follow."""
        if not self.report.question.rates:
            return ""
        if self.report.person:
            return f"Has the leader changed? Check that these polls rate {self.report.person}. "
        return f"Has the leader changed? If so, add the term to series.{self.report.name}.terms. "

    def doubt(self, kind: DoubtKind, polls: Collection[str], message: str) -> Doubt:
        return Doubt(
            kind=kind,
            series=self.report.name,
            leader=self.report.person,
            polls=tuple(dict.fromkeys(polls)),
            message=message,
        )


def _altered(old: Poll, new: Poll) -> bool:
    """Whether a correction makes it another poll than the one that was let through."""
    answers = old.shares.keys() | new.shares.keys()
    gaps = (abs((old.shares.get(a) or 0) - (new.shares.get(a) or 0)) for a in answers)
    return old.end != new.end or max(gaps) >= SLIGHT


def levels(fit: Fit, day: pd.Timestamp) -> dict[str, float]:
    """The mean of each answer that has an estimate on that day."""
    means = fit.at(max(day, fit.dates[0])).mean("sample", skipna=False)
    return means.to_series().dropna().astype(float).to_dict()


def already_published(agreeing: Polls) -> bool:
    """Whether a poll that went far the same way has been let through before."""
    return bool((~agreeing["new"] & (agreeing["off"].abs() >= WILD_POINTS)).any())


def predicted(fit: Fit, rows: Polls) -> np.ndarray:
    """Draws of what these polls should show. A firm's record says little of an untried method."""
    tried = pd.MultiIndex.from_frame(fit.polls[["house", "method"]])
    known = (rows["method"] == "") | pd.MultiIndex.from_frame(rows[["house", "method"]]).isin(tried)
    return fit.predict(rows.assign(house=rows["house"].where(known, "")))


def against(fit: Fit, rows: Polls) -> Polls:
    """These whole polls, with what the fit `expected`, its `sd`, and how far they are `off`."""
    draws = predicted(fit, rows)
    expected = draws.mean(axis=0)
    return rows.assign(expected=expected, sd=draws.std(axis=0), off=rows["share"] - expected)


def poll_name(row: pd.Series) -> str:
    return f"{row['pollster']}'s poll ending {row['end']:%Y-%m-%d}"


def poll_names(rows: Polls) -> str:
    """One answer's rows, each with its share."""
    names = [f"{poll_name(row)} ({row['share']:.1f})" for _, row in rows[:MOST_NAMED].iterrows()]
    if len(rows) > MOST_NAMED:
        names.append(f"{len(rows) - MOST_NAMED} more")
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
