"""Replay a monthly edition through years of real polls, and list the months that the gate holds.

Each edition is dated the first of a month and made from the polls that had ended by then. A held
one is taken as approved, so the next follows on from it.
"""

import datetime as dt
import tempfile
from collections.abc import Iterator
from pathlib import Path

import outside
import pandas as pd
from trackers import builtin, load

from reporter.analysis.doubts import find_doubts
from reporter.analysis.figures import level
from reporter.analysis.fits import Part, rows_of
from reporter.analysis.previous import Previous
from reporter.analysis.report import unfitted_report
from reporter.config import Tracker
from reporter.edition import Doubt, Standing
from reporter.edition.inputs import Inputs
from reporter.errors import TooFewPolls
from reporter.models import fit_series
from reporter.polls.table import Polls

# Where each tracker's series start, and its first and last edition.
SPANS = {
    "australia": ("2016-07-03", "2016-08-01", "2026-12-01"),
    "france": ("2002-05-05", "2002-06-01", "2022-07-01"),
    "sweden": ("2010-01-01", "2010-02-01", "2026-09-01"),
}
# A vote's tracker follows about one parliament: here, this year and so many before it.
YEARS = 3


def replay(
    tracker: Tracker, polls: Polls, name: str, dates: list[dt.date]
) -> Iterator[list[Doubt]]:
    """One series' doubts on each date. Only as much of a report is made as the gate reads."""
    series, rows = tracker.series[name], rows_of(polls, name)
    previous: Previous | None = None
    for date in dates:
        if series.question.electoral and series.start:
            start = max(series.start, dt.date(date.year - YEARS, 1, 1))
            series = series.model_copy(update={"start": start})
        table = rows[rows["end"] <= pd.Timestamp(date)]
        unscored = series.model_copy(update={"elections": ()})  # past misses take fits of their own
        report = unfitted_report(Part(name), unscored, table, date, previous)
        if previous and not report.new_polls:
            yield []
            continue
        try:
            fit = fit_series(name, series, table, date, refit=True)
        except TooFewPolls:
            yield []
            continue
        latest = fit.at(date).to_pandas().dropna(axis=1)
        standings = {
            answer: Standing.model_construct(level=level(draws.to_numpy()))
            for answer, draws in latest.items()
        }
        report = report.model_copy(update={"day": fit.dates[-1].date(), "standings": standings})
        published = previous.report if previous else None
        yield find_doubts(report, {"": fit}, table, tracker.polls, published, None)
        previous = Previous(date, report, Inputs(tracker.series, {}))


def measure(country: str, file: Path | None, since: str, until: str) -> None:
    start, first, last = SPANS[country]
    dates = pd.date_range(max(first, since), min(last, until), freq="MS").date.tolist()
    with tempfile.TemporaryDirectory() as folder:
        tracker, polls = load(builtin(country, Path(folder), file, start=""))
    begun = {"start": dt.date.fromisoformat(start)}
    series = {name: own.model_copy(update=begun) for name, own in tracker.series.items()}
    tracker = tracker.model_copy(update={"series": series})
    held = 0
    replays = [replay(tracker, polls, name, dates) for name in series if not series[name].leaders]
    for date, *found in zip(dates, *replays, strict=True):
        held += any(found)
        for doubt in (doubt for own in found for doubt in own):
            print(f"  {date} {doubt.kind}: {doubt.message}", flush=True)
    print(f"{country}: {held} of {len(dates)} months held ({held / len(dates):.1%})", flush=True)


if __name__ == "__main__":
    parser = outside.parser(__doc__, "france", "sweden")
    parser.add_argument("--only", choices=list(SPANS), help="replay one country")
    parser.add_argument("--since", default="0", help="the date of the first edition")
    parser.add_argument("--until", default="9", help="the date of the last edition")
    arguments = parser.parse_args()
    for country in [arguments.only] if arguments.only else SPANS:
        bundled = country not in outside.FILES
        file = None if bundled else outside.find(arguments.polls, country)
        if bundled or file:
            measure(country, file, arguments.since, arguments.until)
