"""Time whole editions of real and simulated trackers, beside another checkout if given."""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import outside
from processes import REPORTER, RUN, Cost, reporter
from simulated import simulated
from trackers import BEFORE_NEWEST, point_at, without_newest_poll

HERE = Path(__file__).resolve().parents[1]


def init(checkout: Path, *arguments: str | Path) -> None:
    """Each checkout writes its own trackers, as its users would have them."""
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    subprocess.run([*REPORTER, "init", *arguments], env=environment, capture_output=True)


def run(checkout: Path, folder: Path, command: str = RUN) -> Cost:
    return reporter(command, folder, folder / "cache", PYTHONPATH=str(checkout))


def country(name: str, file: Path | None, start: str, checkout: Path, folder: Path) -> Cost:
    init(checkout, name, folder)
    point_at(folder, file, start)
    return run(checkout, folder)


def proposed(file: Path, checkout: Path, folder: Path) -> Cost:
    init(checkout, "--from", file, folder)
    return run(checkout, folder)


def one_new_poll(checkout: Path, folder: Path) -> Cost:
    """The second edition, whose caches the first has filled."""
    init(checkout, "australia", folder)
    with without_newest_poll(folder):
        run(checkout, folder, f"{RUN} --as-of {BEFORE_NEWEST}")
    return run(checkout, folder)


def many_polls(checkout: Path, folder: Path) -> Cost:
    return run(checkout, simulated(folder, ["tpp"], polls=10_000, firms=30, days=3650))


def editions(polls: Path | None) -> Iterator[tuple[str, partial[Cost]]]:
    if file := outside.find(polls, "sweden"):
        yield "Sweden since 2010, first", partial(country, "sweden", file, "2010-01-01")
    if file := outside.find(polls, "uk"):
        yield "UK, first", partial(country, "uk", file, "keep")
    if file := outside.find(polls, "us"):
        yield "US list of 10,009 rows, first", partial(proposed, file)
    yield "Australia, first", partial(country, "australia", None, "keep")
    yield "Australia, one new poll", partial(one_new_poll)
    yield "10,000 two-party polls, first", partial(many_polls)


def make_parser(description: str | None, *files: str) -> argparse.ArgumentParser:
    parser = outside.parser(description, *files, "sweden", "uk", "us")
    parser.add_argument("--beside", type=Path, help="a checkout of another release")
    parser.add_argument("--only", default="", help="a word from the name of one edition")
    return parser


def print_editions(arguments: argparse.Namespace, articles: float | None = None) -> None:
    """`articles` is the seconds that the articles' programs took, if they were timed."""
    columns = ["Edition", "Time", "Peak memory"]
    if articles:
        columns += ["Part of the articles' time"]
    if arguments.beside:
        columns += ["Beside", "Its memory", "Times as fast"]
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for what, make in editions(arguments.polls):
        if arguments.only not in what:
            continue
        ours = in_scratch(make, HERE)
        cells = [what, f"{ours.seconds:.1f} s", f"{ours.gigabytes:.2f} GB"]
        if articles:
            cells += [f"1/{articles / ours.seconds:.0f}"]
        if arguments.beside:
            theirs = in_scratch(make, arguments.beside.resolve())
            cells += [f"{theirs.seconds:.1f} s", f"{theirs.gigabytes:.2f} GB"]
            cells += [f"{theirs.seconds / ours.seconds:.1f}"]
        print(f"| {' | '.join(cells)} |", flush=True)


def in_scratch(make: partial[Cost], checkout: Path) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        return make(checkout, Path(scratch, "tracker"))


if __name__ == "__main__":
    print_editions(make_parser(__doc__).parse_args())
