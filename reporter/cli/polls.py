"""`reporter polls`."""

from typing import TYPE_CHECKING

from reporter.cli.stored import NO_POLLS, Csv, SeriesName, load, print_csv
from reporter.cli.terminal import terminal

if TYPE_CHECKING:
    from reporter.polls.table import Polls


def polls(series: SeriesName = None, csv: Csv = False) -> None:
    """List the stored polls, and why any is not used."""
    _, names, table = load(series)
    table = table[table["series"].isin(names)]
    if table.empty:
        terminal.say(NO_POLLS)
    if csv:
        # The other columns hold typed values, which `reason` and `house` already put as text.
        table = table.drop(columns=["cause", "house_since", "unmapped"])
        print_csv(table.assign(sample_size=table["sample_size"].round().astype("Int64")), 4)
    elif not table.empty:
        header = ("Series", "Pollster", "Start", "End", "Sample", "Status", "Shares")
        terminal.table(header, _poll_lines(table))


def _poll_lines(table: "Polls") -> list[tuple[str, ...]]:
    """One line for each poll and series, with its answers side by side."""
    shown = table.assign(
        series=table["series"] + (" (" + table["leader"] + ")").where(table["leader"] != "", ""),
        start=table["start"].dt.strftime("%Y-%m-%d").fillna(""),
        end=table["end"].dt.strftime("%Y-%m-%d").fillna(""),
        sample_size=table["sample_size"].map("{:,.0f}".format).replace("nan", ""),
        share=table["share"].map("{:.1f}".format).replace("nan", "?"),
    )
    cells = ["series", "pollster", "start", "end", "sample_size", "status"]
    shares: dict[tuple[str, ...], list[str]] = {}
    for answer, share, *line in shown[["answer", "share", "poll", "reason", *cells]].to_numpy():
        shares.setdefault(tuple(line), []).append(f"{answer} {share}")
    return [
        (*line, ", ".join(answers) + (f" ({reason})" if reason else ""))
        for (_, reason, *line), answers in shares.items()
    ]
