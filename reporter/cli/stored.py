"""What the commands that print a table from the stored polls have in common."""

import datetime as dt
from collections.abc import Mapping, Sized
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from reporter.cli.terminal import terminal
from reporter.errors import ReporterError, TooFewPolls

if TYPE_CHECKING:
    import pandas as pd

    from reporter.analysis import Part
    from reporter.config import Tracker
    from reporter.models import Fit
    from reporter.polls.table import Polls

Csv = Annotated[bool, typer.Option("--csv", help="Print the whole table as CSV.")]
SeriesName = Annotated[str | None, typer.Option("--series", metavar="NAME", help="Only this one.")]

NO_POLLS = "No polls are stored. Read the sources with `reporter ingest`."


def load(
    series: str | None, as_of: dt.date | None = None, *, fitting: bool = False
) -> tuple["Tracker", list[str], "Polls"]:
    """The tracker, the names of the series asked for, and its polls."""
    from reporter.config import load_tracker
    from reporter.config.seats import check_recounts
    from reporter.polls.load import load_polls
    from reporter.store.database import connect
    from reporter.store.polls import last_change

    tracker = load_tracker()
    names = list(tracker.series) if series is None else [tracker.require_series(series)]
    tracker.require_started(names[0], as_of)
    if fitting:
        check_recounts(tracker.series, tracker.folder)
    with closing(connect(tracker.folder)) as db:
        if fitting and not last_change(db):
            raise ReporterError(NO_POLLS)
        return tracker, names, load_polls(tracker, db, as_of, whole=fitting)


def require_some(results: Sized, too_few: list[TooFewPolls]) -> None:
    """A series with too little to go on is an error only when no other has more."""
    if not results:
        raise TooFewPolls("\n".join(map(str, too_few)))
    for error in too_few:
        terminal.warn(str(error))


def print_csv(table: "pd.DataFrame", decimals: int) -> None:
    from reporter.render.spreadsheet import safe_csv

    terminal.csv(safe_csv(table.round(dict.fromkeys(table.select_dtypes("float"), decimals))))


def sound_fits(results: "Mapping[Part, Fit | TooFewPolls]") -> "list[Fit]":
    fits = [result for result in results.values() if not isinstance(result, TooFewPolls)]
    require_some(fits, [result for result in results.values() if isinstance(result, TooFewPolls)])
    return fits


def warn_of_failures(fits: "list[Fit]") -> None:
    """End a command that printed these fits, with status 1 if any failed its checks."""
    failed = [fit for fit in fits if not fit.diagnostics.passed]
    for each in failed:
        terminal.warn(f"Do not rely on {each.name}. {' '.join(each.diagnostics.problems)}")
    raise typer.Exit(1 if failed else 0)
