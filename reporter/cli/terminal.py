"""Messages and progress on standard error, and tables on standard output.

Much of this text comes from sources, so none of it is read as markup or reaches the terminal as a
control sequence.
"""

import os
import re
import sys
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

# Control characters but for the line feed, and the marks that reverse the direction of text.
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    return CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def _padded(column: Sequence[str]) -> list[str]:
    """A column's cells, each on one line and all as wide. Most repeat, and are worked out once."""
    from rich.cells import cell_len

    lines = {cell: plain(" ".join(cell.split())) for cell in set(column)}
    width = max(map(cell_len, lines.values()))
    padded = {cell: line + " " * (width - cell_len(line)) for cell, line in lines.items()}
    return [padded[cell] for cell in column]


class Terminal:
    """A spinner with the step in hand on a terminal, and a line for each step in a log."""

    def __init__(self) -> None:
        self._progress: Progress | None = None
        self._pid = os.getpid()

    @cached_property
    def _console(self) -> "Console":
        from rich.console import Console

        return Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

    def step(self, text: str) -> None:
        if not (sys.stderr.isatty() and self._console.is_interactive):
            self.say(f"{text}...")
        elif os.getpid() == self._pid:  # A forked worker may find the spinner's lock held for ever.
            self._progress = self._progress or self._spinner()
            self._progress.update(self._progress.task_ids[0], description=plain(text))

    def say(self, text: str, style: str | None = None) -> None:
        try:
            if sys.stderr.isatty():
                self._console.print(plain(text), style=style)
            else:  # A log needs no colour, and is spared the time that Rich takes to load.
                print(plain(text), file=sys.stderr, flush=True)
        except OSError:
            # A closed pipe or a log on a full disk must not cut a run short, nor stop its notices.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())

    def warn(self, text: str) -> None:
        self.say(text, "yellow")

    def error(self, text: str) -> None:
        self.rest()
        self.say(f"Error: {text}", "red")

    def rest(self) -> None:
        """Take the spinner away."""
        if self._progress:
            self._progress.stop()
        self._progress = None

    def out(self, text: str) -> None:
        self.rest()
        print(plain(text), flush=True)

    def table(self, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        """Aligned columns, never wrapped or cut. Rich's tables take seconds over a long list."""
        columns = [_padded(list(map(str, column))) for column in zip(header, *rows, strict=True)]
        self.out("\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True)))

    def csv(self, text: str) -> None:
        self.rest()
        print(plain(text) if sys.stdout.isatty() else text, end="", flush=True)

    def _spinner(self) -> "Progress":
        from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

        progress = Progress(
            SpinnerColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.description}", markup=False),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
        )
        progress.add_task("")
        progress.start()
        return progress


terminal = Terminal()
