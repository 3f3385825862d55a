"""What several commands have in common: options, and holding the tracker."""

import datetime as dt
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from reporter.cli.terminal import terminal

if TYPE_CHECKING:
    from reporter.pipeline.session import Session


def parse_date(text: str) -> dt.date:
    try:
        return dt.datetime.strptime(text, "%Y-%m-%d").date()
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a date. Write it like 2025-05-03.") from None


def date_option(name: str, meaning: str) -> Any:
    return typer.Option(name, parser=parse_date, metavar="DATE", help=meaning)


AsOf = Annotated[dt.date | None, date_option("--as-of", "Use only what was known by this date.")]
Offline = Annotated[bool, typer.Option("--offline", help="Skip sources on the network.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Render a draft and send nothing.")]


@contextmanager
def holding_tracker(
    context: typer.Context, *, dry: bool = False, attended: bool = True
) -> Iterator["Session"]:
    """Open a session on the current folder, and exit 1 afterwards if it did not all go well."""
    from reporter.config import load_tracker
    from reporter.pipeline.session import open_session
    from reporter.store import facts

    opening = open_session(load_tracker(), terminal, context.obj, dry=dry, attended=attended)
    with opening as session, stoppable(session):
        if facts.get(session.db, "unchecked_pages"):
            from reporter.pipeline.upgrade import finish_upgrade

            finish_upgrade(session)
        yield session
    if session.faults:
        raise typer.Exit(1)


@contextmanager
def stoppable(session: "Session | None" = None) -> Iterator[None]:
    """Stop at once on SIGTERM or Ctrl-C, but finish a delivery in hand unless Ctrl-C is repeated.

    Every other step is safe to cut short, and unwinding would wait for the samplers' threads.
    """

    def stop(number: int, _: object) -> None:
        if session and session.sending and not (number == signal.SIGINT and session.stop.is_set()):
            session.stop.set()
            return
        terminal.rest()
        os.write(2, b"Stopped. Nothing stored or published is lost.\n")
        os._exit(128 + number)  # as a shell reports a death by that signal

    before = {number: signal.signal(number, stop) for number in (signal.SIGTERM, signal.SIGINT)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
