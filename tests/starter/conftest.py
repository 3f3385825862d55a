import datetime as dt
from contextlib import closing

import numpy as np
import pytest

from reporter.config import load_tracker
from reporter.polls.ingest import ingest
from reporter.polls.load import load_polls
from reporter.starter.propose import init_from
from reporter.store.database import connect


@pytest.fixture
def today():
    return dt.date(2027, 1, 5)


@pytest.fixture
def read(tmp_path, today):
    """Ingests the tracker in `tmp_path`, and gives the first source's report and all the polls."""

    def read():
        tracker = load_tracker(tmp_path)
        with closing(connect(tmp_path)) as db:
            reports = ingest(tracker, db, today=today, offline=True)
            assert not any(report.error for report in reports)
            return reports[0], load_polls(tracker, db, whole=True)

    return read


class Proposed:
    """What `init --from` wrote, and how a run reads the polls under it."""

    def __init__(self, outcome, folder, read):
        self.doubts = " ".join(outcome.doubts)
        self.summary = " ".join(outcome.summary)
        self.config = folder / "reporter.toml"
        self.tracker = load_tracker(folder)
        self.models = {name: series.model for name, series in self.tracker.series.items()}
        self.read = read

    @property
    def used(self):
        return self.read()[1].query("status == 'used'")

    def shares(self, which=-1):
        """One poll's shares in each series, by default the newest's."""
        groups = self.used.groupby(["series", "answer"])["share"]
        return {f"{name}.{answer}": round(own.iloc[which], 1) for (name, answer), own in groups}


@pytest.fixture
def propose(tmp_path, today, read):
    """Runs `init --from` on a file, or on text that is saved as one."""

    def propose(content, name="our polls.csv", person=None):
        if isinstance(content, str):
            (tmp_path / name).write_text(content, encoding="utf-8")
            content = tmp_path / name
        outcome = init_from(str(content), tmp_path, today=today, person=person)
        return Proposed(outcome, tmp_path, read)

    return propose


@pytest.fixture
def table():
    """Weekly polls by three firms, with sampling noise around the given shares."""

    def table(header, shares, *, details="Date,Firm,Sample", polls=24, row=None):
        random = np.random.default_rng(1)
        lines = [f"{details},{header}"]
        for number in range(polls):
            size = int(random.integers(600, 2500))
            counts = random.multinomial(size, [*np.divide(shares, 100.0001), 0])[:-1]
            figures = [round(100 * count / size, 1) for count in counts]
            day = dt.date(2026, 1, 5) + dt.timedelta(weeks=number)
            cells = [day, ("Acme", "Borealis", "Corvid")[number % 3], size, *figures]
            rows = row(number, *cells) if row else [cells]
            lines += [",".join(map(str, own)) for own in rows]
        return "\n".join(lines) + "\n"

    return table
