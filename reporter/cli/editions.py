"""The commands that change the polls or what is published."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reporter.cli.shared import AsOf, DryRun, Offline, holding_tracker, parse_date
from reporter.cli.terminal import terminal
from reporter.errors import ConfigError

if TYPE_CHECKING:
    from reporter.pipeline.session import Session


def run(
    context: typer.Context,
    now: Annotated[bool, typer.Option("--now", help="Run at once, and exit.")] = False,
    due: Annotated[
        bool, typer.Option("--due", help="Do what the schedule calls for, and exit.")
    ] = False,
    as_of: AsOf = None,
    offline: Offline = False,
    dry_run: DryRun = False,
) -> None:
    """Ingest, fit, render and publish: now, or on the schedule.

    With neither --now nor --due, it stays up. --as-of and --dry-run imply --now.
    """
    if due and (now or as_of):
        raise ConfigError("--due follows the schedule, so it cannot go with --now or --as-of.")
    if due:
        _run_due(context, offline, dry_run)
    elif now or as_of or dry_run:
        from reporter.pipeline import jobs

        if now:
            _start_if_empty()
        with _running(context, dry=dry_run, attended=True) as session:
            jobs.report(session, as_of=as_of, offline=offline)
    else:
        _stay_up(context, offline)


def _start_if_empty() -> None:
    from reporter.config.base import FILE

    if not Path(FILE).exists():
        from reporter.starter import default_name, init_builtin

        init_builtin(default_name(), Path.cwd(), live=False)
        terminal.say(
            f"There was no {FILE} here, so the built-in {default_name()} tracker was written. "
            "It reads only its bundled figures, and publishes only to site/."
        )


@contextmanager
def _running(context: typer.Context, *, dry: bool, attended: bool) -> Iterator["Session"]:
    """Hold the tracker for a run that nobody may be watching, and tell of it if it cannot start."""
    from reporter.config import load_tracker
    from reporter.pipeline.faults import EXPECTED, explain
    from reporter.pipeline.session import Busy

    session = None
    try:
        with holding_tracker(context, dry=dry, attended=attended) as session:
            yield session
    except EXPECTED as error:
        begun = session and session.run  # A run that has begun tells of its own faults.
        # A mistyped option needs no notice, and a config that does not load cannot say where to.
        misused = isinstance(error, ConfigError) and (attended or not session)
        if not (dry or begun or misused or isinstance(error, Busy)):
            from reporter.pipeline.release import notify_stoppage

            text = f"The run failed. {explain(error)}"
            notify_stoppage(load_tracker(), terminal, context.obj, text)
        raise


def _run_due(context: typer.Context, offline: bool, dry: bool) -> None:
    from reporter.pipeline.session import Busy
    from reporter.schedule.due import run_due

    try:
        with _running(context, dry=dry, attended=False) as session:
            run_due(session, offline=offline)
    except Busy:
        terminal.say("Another run is working on this tracker, so there is nothing to do.")


def _stay_up(context: typer.Context, offline: bool) -> None:
    from reporter.config import load_tracker
    from reporter.schedule.scheduler import Scheduler

    Scheduler(load_tracker(), terminal, context.obj, offline=offline).serve()


def ingest(
    context: typer.Context,
    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="SOURCE", help="Take a large change in this source, as it was meant."),
    ] = None,
    offline: Offline = False,
) -> None:
    """Update the stored polls, and say what changed."""
    from reporter.pipeline.sources import update_polls

    # Like a dry run, it sends no notices: the person who needs to know is watching.
    with holding_tracker(context, dry=True) as session:
        update_polls(session, offline=offline, accept=accept or ())


def approve(
    context: typer.Context,
    draft: Annotated[
        int | None, typer.Argument(help="The draft's number, which makes sure of the one meant.")
    ] = None,
) -> None:
    """Publish the waiting draft, exactly as it was previewed."""
    from reporter.pipeline import jobs

    with holding_tracker(context) as session:
        jobs.approve(session, draft)


def correct(
    context: typer.Context,
    date: Annotated[
        dt.date, typer.Argument(parser=parse_date, metavar="DATE", help="The edition's date.")
    ],
    note: Annotated[str, typer.Option(metavar="TEXT", help="What readers are told was wrong.")],
    text_only: Annotated[
        bool, typer.Option("--text-only", help="Keep the figures; take only new words.")
    ] = False,
    offline: Offline = False,
    dry_run: DryRun = False,
) -> None:
    """Publish a numbered revision of an edition, with a visible note.

    It is refitted on the polls and settings as they now stand, up to the edition's date. The
    earlier revision is kept, and whoever was sent it is sent the correction.
    """
    from reporter.pipeline import jobs

    with holding_tracker(context, dry=dry_run) as session:
        jobs.correct(session, date, note, refit=not text_only, offline=offline)


def restyle(context: typer.Context) -> None:
    """Redraw every edition, with no refit or announcement."""
    from reporter.pipeline import jobs

    with holding_tracker(context) as session:
        jobs.restyle(session)


def send(context: typer.Context) -> None:
    """Send the latest edition to those who have not had it."""
    from reporter.pipeline import jobs

    with holding_tracker(context) as session:
        jobs.send(session)


def resolve(
    context: typer.Context,
    deliveries: Annotated[
        list[int] | None, typer.Argument(metavar="ID...", help="As `reporter status` numbers them.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="All that wait for a decision.")] = False,
    sent: Annotated[bool, typer.Option("--sent", help="It did arrive.")] = False,
    retry: Annotated[bool, typer.Option("--retry", help="Send it again.")] = False,
    skip: Annotated[bool, typer.Option("--skip", help="Give it up.")] = False,
) -> None:
    """Decide a delivery that failed, or whose outcome is unknown."""
    if sent + retry + skip != 1:
        raise ConfigError("Give one of --sent, --retry and --skip.")
    if bool(deliveries) == every:
        raise ConfigError("Give either the deliveries' numbers, from `reporter status`, or --all.")
    from reporter.pipeline import jobs

    with holding_tracker(context) as session:
        jobs.resolve(session, deliveries or (), "sent" if sent else "retry" if retry else "skip")


def resume(context: typer.Context) -> None:
    """Let a restored or out-of-date tracker send again."""
    from reporter.pipeline import copies

    with holding_tracker(context) as session:
        terminal.say(copies.resume(session.db))
