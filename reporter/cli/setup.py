"""The commands that try and back up a tracker."""

from pathlib import Path
from typing import Annotated

import typer

from reporter.cli.shared import Offline
from reporter.cli.terminal import terminal


def check(context: typer.Context, offline: Offline = False) -> None:
    """Try the config, sources and credentials, without posting."""
    from reporter.config import load_tracker
    from reporter.pipeline.checks import check_tracker

    passed = True
    for label, good, found in check_tracker(load_tracker(), terminal, context.obj, offline=offline):
        found = found.replace("\n", "\n" + " " * 9)
        if good:
            terminal.say(f"ok     {label}: {found}")
        else:
            terminal.warn(f"FAILED {label}: {found}")
        passed &= good
    raise typer.Exit(0 if passed else 1)


def backup(file: Annotated[Path, typer.Argument(help="The zip file to write.")]) -> None:
    """Write the config, polls and editions to one zip file."""
    from reporter.config import load_tracker
    from reporter.pipeline.backup import back_up

    back_up(load_tracker(), terminal, file)
