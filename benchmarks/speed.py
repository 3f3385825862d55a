"""Time the articles' own programs, then whole editions, then our fits of the articles' polls.

SCRIPT runs one of the articles' programs as printed, given its name (two-party, primary or
popularity), and prints JSON with `seconds` and `ess_per_second`. The programs are in the articles
that docs/methods.md cites, and the two in Stan need CmdStan. They take about ten minutes.
"""

import datetime as dt
import os
import shutil
import tempfile
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import outside
from arviz_stats.base import array_stats as arviz
from editions import make_parser, print_editions
from processes import baseline, forget_fits, reporter
from trackers import builtin, load

from reporter.models import fit_series
from reporter.paths import asset

Trackers = dict[str, tuple[Path, str, dt.date]]

# The polls and parties of the two articles on votes
AUSTRALIA = """
title = "Australia"
[series.tpp]
model = "two-party"
answers = ["Labor", "Coalition"]
start = 2016-07-02
breaks = [2018-08-24]
[series.votes]
model = "primary"
answers = ["Labor", "Coalition", "Greens", "Others"]
start = 2016-07-02
breaks = [2018-08-24]
[[sources]]
path = "polls.csv"
[sources.columns]
date = "date"
pollster = "pollster"
tpp.Labor = "labor_tpp"
votes.Labor = "labor"
votes.Coalition = "coalition"
votes.Greens = "greens"
votes.Others = ["others", "one_nation"]
"""


def articles_polls(scratch: Path, french: Path | None) -> Trackers:
    """For each model, a tracker, series and cut-off that give the polls of the baseline."""
    australia, eve = scratch / "australia", dt.date(2019, 5, 17)
    australia.mkdir()
    (australia / "reporter.toml").write_text(AUSTRALIA, "utf-8")
    shutil.copy(asset("data/australia/australia-federal-polls.csv"), australia / "polls.csv")
    found = {"two-party": (australia, "tpp", eve), "primary": (australia, "votes", eve)}
    if french:
        config = builtin("france", scratch / "france", french) / "reporter.toml"
        text = config.read_text("utf-8").replace('"popularity"', '"popularity"\nstart = 2002-05-05')
        config.write_text(text, "utf-8")
        found["popularity"] = config.parent, "president", dt.date(2021, 4, 30)
    return found


def draws_a_second(folder: Path, name: str, as_of: dt.date, cache: Path, runner: str) -> float:
    """The preset's least effective draws of the hidden share, over all but compiling."""
    tracker, polls = load(folder)
    series = tracker.series[name].model_copy(update={"preset": "published"})
    os.environ.update(REPORTER_CACHE_DIR=str(cache), REPORTER_STAN=runner)
    fit_series(name, series, polls, as_of)
    forget_fits(cache)
    started = time.perf_counter()
    support = fit_series(name, series, polls, as_of).support.to_numpy()
    seconds = time.perf_counter() - started
    by_chain = np.moveaxis(support.reshape(4, len(support) // 4, -1), -1, 0)
    return arviz.ess(by_chain).min() / seconds


def print_fits(trackers: Trackers, theirs: dict[str, dict], cache: Path) -> None:
    print("| Model | Articles | `reporter fit` | Articles' draws a second | Runner | Preset's |")
    print("|---" * 6 + "|")
    for model, (folder, name, as_of) in trackers.items():
        load(folder)
        cost = reporter(f"fit --series {name} --as-of {as_of}", folder, cache)
        for runner in ["nutpie"] if model == "popularity" else ["stanli", "cmdstan"]:
            stan = "stanli" if runner == "nutpie" else runner
            print(
                f"| {model} | {theirs[model]['seconds']:.0f} s | {cost.seconds:.1f} s "
                f"| {theirs[model]['ess_per_second']:.1f} | {runner} "
                f"| {draws_a_second(folder, name, as_of, cache, stan):,.0f} |",
                flush=True,
            )


def main() -> None:
    parser = make_parser(__doc__, "france")
    parser.add_argument("script", type=Path, help="runs the articles' programs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        trackers = articles_polls(Path(scratch), outside.find(arguments.polls, "france"))
        theirs = {model: baseline(arguments.script, model) for model in trackers}
        total = sum(found["seconds"] for found in theirs.values())
        print(f"The articles' programs took {total:.0f} s in all.\n")
        # Editions come first, since this process's memory after sampling would hide theirs.
        print_editions(arguments, total)
        print()
        print_fits(trackers, theirs, Path(scratch, "cache"))


if __name__ == "__main__":
    main()
