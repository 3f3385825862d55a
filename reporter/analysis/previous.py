"""One fit's share of the last published edition: what it printed, and what it was made from."""

import datetime as dt
from dataclasses import dataclass
from typing import Self

from reporter.analysis.fits import rows_of
from reporter.config import Series
from reporter.edition import SeriesReport
from reporter.edition.inputs import Inputs, Published
from reporter.polls.table import Polls


@dataclass(frozen=True)
class Previous:
    date: dt.date
    report: SeriesReport
    inputs: Inputs

    @classmethod
    def find(cls, published: Published | None, name: str, leader: str = "") -> Self | None:
        """`leader` picks one of those rated side by side."""
        if published and (series := published.edition.series.get(name)):
            part = series.part(leader)
            return cls(published.edition.date, part, published.inputs) if part else None
        return None

    @property
    def day(self) -> dt.date | None:
        return self.report.day

    @property
    def series(self) -> Series:
        """Its settings at the time."""
        return self.inputs.series[self.report.name].alone()

    @property
    def polls(self) -> Polls:
        """The polls that it used."""
        return rows_of(self.inputs.polls, self.report.name, self.report.person)

    def same_contest(self, series: Series) -> bool:
        old, new = self.report.question, series.question
        return (old.kind, set(old.answers)) == (new.kind, set(new.answers))
