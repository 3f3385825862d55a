"""The list of commands, and turning whatever they raise into a message and an exit status."""

import traceback
from collections.abc import Sequence
from functools import cache
from typing import Annotated

import typer

from reporter.cli import backtest, editions, fit, init, polls, preview, seats, setup, status
from reporter.cli.terminal import terminal
from reporter.pipeline.stages import Stages

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

for command in (
    init.init,
    editions.run,
    editions.ingest,
    polls.polls,
    fit.fit,
    seats.seats,
    backtest.backtest,
    preview.preview,
    editions.approve,
    editions.correct,
    editions.restyle,
    editions.send,
    editions.resolve,
    editions.resume,
    status.status,
    setup.check,
    setup.backup,
):
    app.command()(command)


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"reporter {version('reporter')}")
        raise typer.Exit


@app.callback()
def reporter(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Keep a poll blog: read polls, fit the models, write the report and publish it.

    Commands work on the tracker in the current folder. Start with `reporter run --now`.

    Exit status: 0 done or nothing to do, 1 something failed or needs a person, 2 wrong usage or
    config.
    """


_parser = cache(lambda: typer.main.get_command(app))


def execute(arguments: Sequence[str], stages: Stages | None = None) -> int:
    try:
        _parser().main(list(arguments), prog_name="reporter", obj=stages or Stages())
    except SystemExit as end:
        return int(end.code or 0)
    except Exception as error:
        from reporter.pipeline.faults import EXPECTED, explain
        from reporter.publish.secrets import redact

        if not isinstance(error, EXPECTED):
            terminal.say(redact(traceback.format_exc()))
        terminal.error(explain(error))
        return getattr(error, "exit_status", 1)
    finally:
        terminal.rest()
    return 0
