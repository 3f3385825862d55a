"""The Python API: a tracker's polls and fits, for a notebook. It publishes nothing."""

import datetime as dt
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from reporter.analysis import estimates
from reporter.analysis.fits import Part, fit_all, fit_part, parts_of
from reporter.analysis.seats import seat_table, with_seats
from reporter.config import Tracker, load_tracker
from reporter.config.seats import check_recounts
from reporter.errors import ConfigError, ReporterError, TooFewPolls
from reporter.models import Fit
from reporter.pipeline.session import local_date, locked
from reporter.pipeline.stages import Stages
from reporter.polls.ingest import SourceReport, ingest
from reporter.polls.load import load_polls
from reporter.polls.table import Polls
from reporter.store.database import connect


def load(folder: Path | str = ".") -> "Project":
    """Open the tracker whose `reporter.toml` is in `folder`."""
    tracker = load_tracker(Path(folder).expanduser())
    check_recounts(tracker.series, tracker.folder)
    return Project(tracker)


@dataclass(frozen=True)
class Project:
    """A tracker's settings, with the polls stored in its folder."""

    tracker: Tracker

    def ingest(self, *, offline: bool = False) -> list[SourceReport]:
        """Update the stored polls. If a source is broken, store the others and then raise."""
        today = local_date(self.tracker, Stages().clock())
        with locked(self.tracker), closing(connect(self.tracker.folder)) as db:
            reports = ingest(self.tracker, db, today=today, offline=offline)
        if broken := [f"{report.source}: {report.error}" for report in reports if report.error]:
            raise ReporterError("\n".join(broken))
        return reports

    def polls(self, as_of: dt.date | str | None = None) -> Polls:
        """The stored polls of every status, with a row for each poll, series and answer."""
        return self._load(as_of, whole=False)

    def fit(
        self, series: str | None = None, as_of: dt.date | str | None = None, *, leader: str = ""
    ) -> Fit:
        """Fit a series, by default the headline, to the stored polls known by `as_of`.

        Of leaders rated side by side, `leader` says which.
        """
        name = self._name(series, as_of)
        parts = parts_of(name, self.tracker.series[name])
        if Part(name, leader) not in parts:
            choices = ", ".join(repr(part.leader) for part in parts if part.leader)
            raise ConfigError(
                f"Series {name} rates several leaders. Give leader= one of {choices}."
                if choices
                else f"Series {name} rates no leaders side by side. Leave out leader=."
            )
        return fit_part(self.tracker, Part(name, leader), self.polls(as_of), _day(as_of))

    def estimates(
        self, series: str | None = None, as_of: dt.date | str | None = None
    ) -> pd.DataFrame:
        """A series' table from `reporter fit --csv`: every leader, and an election's range."""
        name = self._name(series, as_of)
        polls = self._load(as_of, whole=True)
        results = list(fit_all(self.tracker, polls, _day(as_of), [name]).values())
        if not (fits := [fit for fit in results if not isinstance(fit, TooFewPolls)]):
            raise TooFewPolls(str(results[0]))
        return pd.concat([estimates(fit, polls) for fit in fits], ignore_index=True)

    def seats(self, series: str | None = None, as_of: dt.date | str | None = None) -> pd.DataFrame:
        """The table of `reporter seats --csv`: seats and chances if an election were held."""
        names = [self.tracker.require_series(series)] if series else list(self.tracker.series)
        polls, day = self._load(as_of, whole=True), _day(as_of)
        fits = (
            fit_part(self.tracker, Part(n), polls, day) for n in with_seats(self.tracker, names)
        )
        return pd.concat([seat_table(fit, polls) for fit in fits], ignore_index=True)

    def _name(self, series: str | None, as_of: dt.date | str | None) -> str:
        name = self.tracker.require_series(series or self.tracker.headline)
        self.tracker.require_started(name, _day(as_of))
        return name

    def _load(self, as_of: dt.date | str | None, *, whole: bool) -> Polls:
        with closing(connect(self.tracker.folder)) as db:
            return load_polls(self.tracker, db, _day(as_of), whole=whole)


def _day(day: dt.date | str | None) -> dt.date | None:
    """A plain date, also from ISO text or a pandas timestamp."""
    try:
        return None if day is None else dt.datetime.fromisoformat(str(day)).date()
    except ValueError:
        raise ConfigError(f"as_of is {day!r}. Give a date, or text like '2024-05-31'.") from None
