"""`reporter backtest`."""

import datetime as dt
import math
from typing import TYPE_CHECKING, Annotated

import typer

from reporter.cli.shared import date_option, stoppable
from reporter.cli.stored import Csv, SeriesName, load, print_csv, require_some
from reporter.cli.terminal import terminal
from reporter.errors import ConfigError, TooFewPolls

if TYPE_CHECKING:
    import pandas as pd


def backtest(
    series: SeriesName = None,
    start: Annotated[dt.date | None, date_option("--from", "No origin before this date.")] = None,
    end: Annotated[dt.date | None, date_option("--to", "No origin after this date.")] = None,
    elections: Annotated[
        bool, typer.Option("--elections", help="Score the eve of each past election instead.")
    ] = False,
    csv: Csv = False,
) -> None:
    """Refit at each month's end, and score the next month's polls."""
    if start and end and start > end:
        raise ConfigError(f"--from {start} is after --to {end}. Swap them.")
    predict, show = (_eves, _show_eves) if elections else (_months, _show_months)
    with stoppable():
        table = predict(series, start, end)
    if csv:
        print_csv(table, 2 if elections else 4)
    else:
        show(table)


def _months(series: str | None, start: dt.date | None, end: dt.date | None) -> "pd.DataFrame":
    tracker, names, polls = load(series, fitting=True)
    terminal.step("Loading the models")
    import pandas as pd

    from reporter.analysis.fits import parts_of, rows_of
    from reporter.backtest import backtest as predict

    tables, too_few = [], []
    for part in (part for name in names for part in parts_of(name, tracker.series[name])):
        own, rows = tracker.series[part.series].alone(), rows_of(polls, *part)
        try:
            found = predict(part.series, own, rows, start=start, end=end, progress=terminal.step)
            if found.empty:
                raise TooFewPolls(
                    f"{part} has no month's end in this span with polls before and after it."
                )
            tables.append(found.assign(series=str(part)))
        except TooFewPolls as error:
            too_few.append(error)
    require_some(tables, too_few)
    return pd.concat(tables, ignore_index=True)


def _show_months(predictions: "pd.DataFrame") -> None:
    from reporter.backtest import score

    terminal.table(
        ("Series", "Answer", "Method", "Polls", "Mean error", "Against average", "CRPS", "In 80%"),
        [
            (r.series, r.answer, r.method, r.polls, f"{r.mae:.2f}", f"{r.ratio:.2f}",
             f"{r.crps:.2f}", "" if math.isnan(r.coverage) else f"{r.coverage:.0f}%")
            for r in score(predictions).reset_index().itertuples()
        ],
    )  # fmt: skip


def _eves(series: str | None, start: dt.date | None, end: dt.date | None) -> "pd.DataFrame":
    tracker, names, polls = load(series, fitting=True)
    terminal.step("Loading the models")
    from reporter.backtest.elections import backtest_elections

    chosen = {name: tracker.series[name] for name in names}
    return backtest_elections(chosen, polls, start=start, end=end, progress=terminal.step)


def _show_eves(table: "pd.DataFrame") -> None:
    from reporter.backtest.elections import score_elections

    terminal.table(
        ("Series", "Election", "Answer", "Result", "On the eve", "95% range", "Final polls",
         "Firms"),
        [
            (r.series, f"{r.election:%Y-%m-%d}", r.answer, f"{r.result:.1f}", f"{r.estimate:.1f}",
             f"{r.vote_lower:.1f} to {r.vote_upper:.1f}",
             f"{r.final_polls:.1f}" if r.firms else "", r.firms)
            for r in table.itertuples()
        ],
    )  # fmt: skip
    score = score_elections(table)
    terminal.out(
        f"Of {score.results} results, the 95% ranges held {score.inside95} and the 80% ranges "
        f"{score.inside80}. The mean miss was {score.miss:.2f} points, and that of the mean of "
        f"each firm's last poll was {score.final_polls_miss:.2f}."
    )
