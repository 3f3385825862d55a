"""The top of an edition, and its JSON."""

import datetime as dt
import json
from collections.abc import Iterator
from itertools import combinations
from typing import Any, Self

from reporter.credit import Credit
from reporter.edition.doubt import Doubt
from reporter.edition.figures import Fact
from reporter.edition.headline import Influence, Movement, Scorecard
from reporter.edition.series import SeriesReport
from reporter.edition.upgrades import upgrade_edition

STALE_DAYS = 45  # after which fieldwork no longer speaks for the present


class Edition(Fact):
    format: int
    date: dt.date  # its name, and the cut-off: nothing known later is in it
    revision: int  # from 1
    correction: str  # the note that goes with a revision
    made: dt.datetime  # when this revision was made, with a time zone
    retrospective: bool  # made later, for a past date
    previous: dt.date | None  # the edition that "new" and "moved" are measured from
    title: str  # the tracker's
    author: str
    commentary: str  # Markdown
    series: dict[str, SeriesReport]  # the first is the headline
    # By the headline's answers. Empty where the last edition has no figure for this contest or
    # leader.
    movement: dict[str, Movement]
    influence: Influence
    scorecard: Scorecard | None  # None until the headline has a month to score
    credits: tuple[Credit, ...]
    versions: dict[str, str]
    doubts: tuple[Doubt, ...]

    @property
    def headline(self) -> SeriesReport:
        return next(iter(self.series.values()))

    @property
    def newest(self) -> dt.date | None:
        """The end of the newest fieldwork in any series."""
        ends = (poll.end for series in self.series.values() for poll in series.used)
        return max(filter(None, ends), default=None)

    @property
    def polls(self) -> int:
        """How many polls were used. One that feeds several series counts once."""
        return len({poll.id for series in self.series.values() for poll in series.used})

    @property
    def firms(self) -> int:
        return len({poll.pollster for series in self.series.values() for poll in series.used})

    def age(self, series: SeriesReport) -> int | None:
        """Days from a series' newest fieldwork to the cut-off."""
        return (self.date - series.day).days if series.day else None

    def stale(self, series: SeriesReport) -> bool:
        return (self.age(series) or 0) > STALE_DAYS

    @property
    def disagreements(self) -> list[tuple[SeriesReport, SeriesReport]]:
        """The pairs of measures of one contest, at about one time, with different sides ahead."""
        leads = [
            (series, series.day, series.order[0])
            for series in self.series.values()
            if series.question.two_sided and series.day and series.order
            if series.order[0].points.mean
        ]
        return [
            (one, other)
            for (one, day, lead), (other, other_day, other_lead) in combinations(leads, 2)
            if (lead.ahead, lead.behind) == (other_lead.behind, other_lead.ahead)
            and abs((day - other_day).days) <= STALE_DAYS
            and self._contest(one) == self._contest(other)
        ]

    def _contest(self, series: SeriesReport) -> str:
        """The name of the series whose contest this one measures.

        The same two sides do not make one contest, since each state's series has them too. A series
        made from primary votes measures their `contest`, or else the first between its sides.
        """
        if not series.primaries:
            return series.name
        alike = (
            other.name
            for other in self.series.values()
            if other.question.two_sided and not other.primaries
            if set(other.answers) == set(series.answers)
        )
        return self.series[series.primaries].contest or next(alike, series.primaries)

    def estimate_rows(self) -> Iterator[dict[str, Any]]:
        """The table that `reporter fit --csv` prints."""
        for series in self.series.values():
            for part in series.parts:
                yield from part.estimate_rows()

    def seat_rows(self) -> Iterator[dict[str, Any]]:
        """The table that `reporter seats --csv` prints."""
        for series in self.series.values():
            if series.parliament:
                yield from series.parliament.rows(series.name)

    def poll_rows(self) -> Iterator[dict[str, Any]]:
        """The columns of `reporter polls --csv`, then where each figure came from."""
        for series in self.series.values():
            for poll in series.polls:
                for answer, share in poll.shares.items():
                    yield {
                        "series": series.name, "answer": answer, "pollster": poll.pollster,
                        "start": poll.start, "end": poll.end, "sample_size": poll.sample_size,
                        "share": share, "status": poll.status, "reason": poll.reason,
                        "printed": poll.printed.get(answer, share), "method": poll.method,
                        "source": poll.source, "link": poll.link, "leader": poll.leader,
                    }  # fmt: skip

    def to_json(self) -> str:
        # Leaving out a poll's defaults halves a long history.
        return self.model_dump_json(exclude_defaults=True)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        return cls.model_validate(upgrade_edition(json.loads(text)))
