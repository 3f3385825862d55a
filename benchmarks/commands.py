"""Print the time and memory of whole commands, on real and simulated trackers."""

import argparse
import datetime as dt
import shutil
import tempfile
from pathlib import Path

from archive import archive
from processes import RUN, Cost, forget_fits, python, reporter
from simulated import add_poll, simulated
from trackers import BEFORE_NEWEST, builtin, without_newest_poll

from reporter.config import load_tracker

USUAL = {"polls": 200, "firms": 10, "days": 550}
NOTEBOOK = "import reporter; reporter.load().fit('votes').estimates()"


def show(what: str, cost: Cost) -> None:
    memory = f"{cost.gigabytes:.2f} GB" if cost.gigabytes else ""
    print(f"| {what} | {cost.seconds:.3g} s | {memory} |", flush=True)


def write(file: Path, text: str) -> None:
    file.parent.mkdir(exist_ok=True)
    file.write_text(text, "utf-8")


def australia(scratch: Path, cache: Path) -> None:
    """The commands of a working day. The newest poll arrives after the first edition."""

    def time(command: str, what: str = "") -> None:
        show(what or f"`{command}`", reporter(command, folder, cache))

    folder = builtin("australia", scratch / "australia")
    with without_newest_poll(folder):
        time(f"{RUN} --as-of {BEFORE_NEWEST}", "Australia: first edition, cold caches")
    time(f"{RUN} --dry-run", "A draft after one new poll")
    today = dt.datetime.now(load_tracker(folder).zone).date()
    write(folder / "commentary" / f"{today:%Y-%m}.md", "A *new* line.")
    time(f"{RUN} --dry-run", "The draft again, after editing its commentary")
    write(folder / "templates" / "custom.css", "h1 { color: navy; }")
    time(f"{RUN} --dry-run", "The draft again, after editing its style")
    time(RUN, "Publishing that draft")
    time(RUN, "A run with nothing new")
    write(folder / "templates" / "custom.css", "h1 { color: teal; }")
    time(f"{RUN} --dry-run", "A proof of the published edition, after editing its style")
    time("restyle", "`restyle`, of two editions")
    time(f"correct {today} --note Mended. --offline", "`correct`")
    for command in ("--help", "status", "ingest", "polls --csv", "check --offline"):
        time(command)
    time(f"backup {scratch / 'backup.zip'}", "`backup`")
    time(f"init --from {next(folder.glob('*.csv'))} {scratch / 'proposed'}", "`init --from`")
    forget_fits(cache)
    for command in ("fit", "backtest --series tpp", "backtest --elections"):
        time(command)
    show(
        "Python: load, fit the primary vote, and take its estimates",
        python(NOTEBOOK, folder, cache),
    )


def growth(scratch: Path, cache: Path) -> None:
    """How a first edition grows with the polls, and a later one with the archive."""
    names = ["tpp", "votes", "leader"]
    usual = simulated(scratch / "usual", names, **USUAL)
    show("Three series: 200 polls, 10 firms, 550 days", reporter(RUN, usual, cache))
    for grown in (["polls"], ["firms"], ["days"], list(USUAL)):
        size = USUAL | {name: 10 * USUAL[name] for name in grown}
        folder = simulated(scratch / "-".join(grown), names, **size)
        show(f"Ten times the {', '.join(grown)}", reporter(RUN, folder, cache))
    for days_later, editions in enumerate((12, 120), start=1):
        folder = shutil.copytree(usual, scratch / f"archive-{editions}")
        archive(folder, editions)
        add_poll(folder, "tpp", days_later)
        show(f"One new poll, {editions} archived editions", reporter(RUN, folder, cache))


def extremes(scratch: Path, cache: Path) -> None:
    def editions(what: str, name: str, **size: int) -> Path:
        folder = simulated(scratch / f"{name}-{size['polls']}", [name], **size)
        show(what, reporter(RUN, folder, cache))
        add_poll(folder, name, 1)
        show("One new poll there", reporter(RUN, folder, cache))
        return folder

    editions("One leader: 12 polls by one firm", "leader", polls=12, firms=1, days=365)
    editions("Ten leaders side by side", "leaders", **USUAL)
    what = "Twelve parties with seats: 2,000 polls over twenty years"
    folder = editions(what, "twelve", polls=2000, firms=10, days=7305)
    show("`seats` there", reporter("seats", folder, cache))
    editions("Two parties: 10,000 polls by 30 firms", "tpp", polls=10_000, firms=30, days=7305)
    editions("Two parties: 100,000 polls", "tpp", polls=100_000, firms=30, days=7305)


def main() -> None:
    parts = {part.__name__: part for part in (australia, growth, extremes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(parts), help="time one group of commands")
    only = parser.parse_args().only
    print("| What | Time | Peak memory |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in [only] if only else parts:
            parts[name](Path(scratch), Path(scratch, "cache"))


if __name__ == "__main__":
    main()
