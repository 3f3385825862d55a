"""The `seats` command."""

from typing import TYPE_CHECKING

from reporter.cli.shared import AsOf, stoppable
from reporter.cli.stored import Csv, SeriesName, load, print_csv, sound_fits, warn_of_failures
from reporter.cli.terminal import terminal

if TYPE_CHECKING:
    import pandas as pd


def seats(series: SeriesName = None, as_of: AsOf = None, csv: Csv = False) -> None:
    """Show the seats, thresholds and majorities if an election were held now."""
    tracker, names, polls = load(series, as_of, fitting=True)
    with stoppable():
        terminal.step("Loading the models")
        import pandas as pd

        from reporter.analysis import fit_all
        from reporter.analysis.draws import last_day
        from reporter.analysis.seats import seat_table, with_seats

        fits = sound_fits(fit_all(tracker, polls, as_of, with_seats(tracker, names), terminal.step))
        table = pd.concat([seat_table(fit, polls) for fit in fits])
    for fit in fits:
        terminal.say(f"{fit.name}: if an election were held on {last_day(fit)}. Not a forecast.")
    if csv:
        print_csv(table, 0)
    else:
        _print(table)
    warn_of_failures(fits)


def _print(table: "pd.DataFrame") -> None:
    lines = []
    for row in table.astype(object).where(table.notna(), None).itertuples():
        seats = ("", "") if row.seats is None else (row.seats, f"{row.lower} to {row.upper}")
        lines.append((row.series, row.name, row.kind, *seats, _chance(row.chance, row.kind)))
    terminal.table(("Series", "Name", "Kind", "Seats", "95% range", "Chance"), lines)


def _chance(per_cent: int | None, kind: str) -> str:
    """A chance is kept between 1 and 99, so 100 can only mean that there is nothing to clear."""
    if per_cent is None:
        return ""
    if per_cent == 100:
        return "no threshold"
    figure = {1: "1% or less", 99: "99% or more"}.get(per_cent, f"{per_cent}%")
    return f"{figure} chance of {'clearing the threshold' if kind == 'party' else 'a majority'}"
