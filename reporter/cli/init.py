"""The command that makes a tracker, and its questions to whoever is at the terminal."""

import datetime as dt
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reporter.cli.terminal import plain, terminal
from reporter.errors import ConfigError, ReporterError

if TYPE_CHECKING:
    from reporter.polls.reading.sheets import Sheet
    from reporter.starter.doubts import Doubt, Query, Replies

ROWS_SHOWN = 4
LONGEST_CELL = 22


def init(
    name: Annotated[
        str | None,
        typer.Argument(metavar="NAME", help="A built-in tracker. Leave out with --from."),
    ] = None,
    folder: Annotated[
        Path | None, typer.Argument(metavar="DIR", help="Where to write it. Here, by default.")
    ] = None,
    location: Annotated[
        str | None,
        typer.Option("--from", metavar="FILE_OR_URL", help="Propose a tracker for these polls."),
    ] = None,
    contact: Annotated[
        str, typer.Option(metavar="EMAIL", help="Your address, which Wikipedia asks of bots.")
    ] = "",
) -> None:
    """Write a tracker: a built-in one, or one for your data."""
    from reporter.config import load_tracker
    from reporter.config.base import FILE
    from reporter.pipeline.checks import why_contact
    from reporter.starter import builtin_names

    if location is not None and folder is None:
        folder = Path(name or ".")
        doubts = _from_polls(location, folder, contact)
    elif location is None and name:
        folder, doubts = folder or Path(), []
        _built_in(name, folder, contact)
    else:
        raise ConfigError(
            f"Give either a built-in tracker ({', '.join(builtin_names())}), as in "
            "`reporter init NAME [DIR]`, or your polls: `reporter init --from FILE_OR_URL [DIR]`."
        )
    if lack := why_contact(load_tracker(folder)):
        terminal.warn(lack)
    if doubts:
        listed = "".join(f"\n- {doubt}" for doubt in doubts)
        raise ReporterError(
            f"Wrote {folder / FILE}, but is unsure of it:{listed}\nSettle each doubt there, and "
            "delete it from `unsettled`; nothing is published until then. `reporter ingest` and "
            "`reporter polls` show how the file is read."
        )
    move = "" if folder.samefile(".") else f"cd {shlex.quote(str(folder))} && "
    terminal.say(f"Wrote {folder / FILE}.")
    if location is None:
        terminal.say(f"For the first report: {move}reporter run --now")
    else:  # its title and colours are still to be chosen, and a published edition is frozen
        terminal.say(f"To see a draft: {move}reporter run --dry-run && reporter preview")


def _built_in(name: str, folder: Path, contact: str) -> None:
    from reporter.config import load_tracker
    from reporter.pipeline.checks import why_contact
    from reporter.starter import init_builtin, note_on, set_contact

    config = init_builtin(name, folder)
    if contact := contact or (_ask_contact() if why_contact(load_tracker(folder)) else ""):
        set_contact(config, contact)
    if note := note_on(name):
        terminal.warn(note)


def _from_polls(location: str, folder: Path, contact: str) -> list[str]:
    from reporter.starter import check_free
    from reporter.starter.propose import init_from, locate

    check_free(folder)
    if not contact and locate(location, folder).on_wikimedia:
        contact = _ask_contact()
    terminal.step("Looking at the data")
    person = AtTerminal() if _someone_there() else None
    outcome = init_from(location, folder, today=dt.date.today(), contact=contact, person=person)
    for line in outcome.summary:
        terminal.say(line)
    return outcome.doubts


def _someone_there() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()


def _ask(prompt: str) -> str:
    """A line from the keyboard, or "" if the input has ended."""
    terminal.rest()
    print(plain(prompt), end=" ", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


def _ask_contact() -> str:
    if not _someone_there():
        return ""
    terminal.say("Wikipedia asks bots for a contact. It also goes at the foot of your emails.")
    return _ask("Your email address (Enter to skip):")


class AtTerminal:
    """Puts `init`'s doubts to the person who ran it."""

    def __init__(self) -> None:
        self._shown = False

    def show(self, sheet: "Sheet", doubt: "Doubt") -> None:
        terminal.rest()
        if not self._shown:
            self._shown = True
            terminal.say("The first rows, a column to a line:")
            firsts = [
                [sheet.label(i), *(cell[:LONGEST_CELL] for cell in sheet.cells(i)[:ROWS_SHOWN])]
                for i in range(len(sheet.header))
            ]
            terminal.table(firsts[0], firsts[1:])
        terminal.warn(f"\n{doubt.finding}")

    def choose(self, query: "Query") -> "Replies | None":
        options = {str(number): each for number, each in enumerate(query.options.values(), 1)}
        terminal.say(query.prompt)
        for number, option in zip(options, query.options, strict=True):
            terminal.say(f"  {number}. {option}")
        while reply := _ask("Its number (Enter to settle it later):"):
            if reply in options:
                return options[reply]
        return None

    def name_firm(self, guess: str) -> str:
        return _ask(f"No column names the polling firm. Who made these polls? [{guess}]") or guess
