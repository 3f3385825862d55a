"""Judging an edition against the last one, as an editor would: the reasons to keep it a draft."""

from collections.abc import Mapping

from reporter.analysis.doubts.case import Case
from reporter.analysis.doubts.diagnostics import failed_diagnostics
from reporter.analysis.doubts.exchanged import exchanged_columns
from reporter.analysis.doubts.moves import doubtful_move
from reporter.analysis.doubts.newcomers import grown_columns, returning_firms
from reporter.analysis.doubts.results import doubtful_results
from reporter.analysis.doubts.wild import wild_polls
from reporter.config.sources import PollRules
from reporter.edition import SeriesReport
from reporter.edition.doubt import Doubt
from reporter.models import Fit
from reporter.polls.table import Polls


def find_doubts(
    report: SeriesReport,
    fits: Mapping[str, Fit],
    table: Polls,
    rules: PollRules,
    previous: SeriesReport | None,
    revises: SeriesReport | None,
) -> list[Doubt]:
    """The doubts about one series. `fits` are by leader, or under "" where it has one fit.

    `table` holds the series' rows, with those before its start. `previous` and `revises` are its
    reports in those editions.
    """
    cases = [
        Case.of(part, fits[part.person], previous, revises)
        for part in report.parts
        if part.person in fits
    ]
    # A fault in the columns also looks like a move and like wild polls, which would bury the cause.
    columns = [doubt for case in cases for doubt in grown_columns(case, table)]
    columns = columns or exchanged_columns(cases)
    doubts = list(columns)
    for case in cases:
        moves = [] if columns else doubtful_move(case)
        named = {poll for doubt in (*columns, *moves) for poll in doubt.polls}
        wild = [doubt for doubt in wild_polls(case) if named.isdisjoint(doubt.polls)]
        doubts += [*moves, *wild, *returning_firms(case, table, rules), *doubtful_results(case)]
        doubts += failed_diagnostics(case, explained=bool(columns or moves or wild))
    return doubts
