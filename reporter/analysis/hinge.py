"""Whether a verdict of the title rests on a single new poll."""

from reporter.analysis.draws import last_day
from reporter.analysis.influence import trusted_without
from reporter.analysis.leads import order
from reporter.analysis.previous import Previous
from reporter.analysis.standings import change_since
from reporter.edition import Gap, Hinge, SeriesReport
from reporter.models import Fit
from reporter.polls.table import Polls

# Each costs a refit, and a verdict that one poll decides is decided by one of the most surprising.
TRIED = 2


def hinge(fit: Fit, report: SeriesReport, table: Polls, previous: Previous | None) -> Hinge | None:
    if not report.standings:
        return None
    answer = report.main_answer
    standing = report.standings[answer]
    change = None if standing.verdict == "unclear" else standing.change
    old_lead = _overturned_lead(fit, report, previous)
    if not (change or old_lead):
        return None

    watched = {answer, *(side for gap in report.order[:1] for side in (gap.ahead, gap.behind))}
    surprises = {
        poll.id: max(abs(poll.z.get(each, 0)) for each in watched) for poll in report.new_polls
    }
    for poll in sorted(report.new_polls, key=lambda poll: -surprises[poll.id])[:TRIED]:
        if not (rest := trusted_without(fit, [poll.id])):
            continue
        facts = {"id": poll.id, "pollster": poll.pollster, "end": poll.end}
        if old_lead and old_lead in map(_verdict, order(rest, table)[:1]):
            return Hinge(verdict="lead", **facts)
        changes = change_since(rest, change.since, last_day(fit)) if change else {}
        if answer in changes and changes[answer][0] == "unclear":
            return Hinge(verdict="change", **facts)
    return None


def _overturned_lead(
    fit: Fit, report: SeriesReport, previous: Previous | None
) -> tuple[str, str] | None:
    """The last edition's verdict on who leads, if this edition's is another."""
    if not (previous and previous.same_contest(fit.series) and report.question.competing):
        return None
    before, now = previous.report.order, report.order
    if before and now and _verdict(before[0]) != _verdict(now[0]):
        return _verdict(before[0])
    return None


def _verdict(gap: Gap) -> tuple[str, str]:
    """What a title says of a lead. One that is too close to call names no leader."""
    return gap.verdict, "" if gap.verdict == "too-close" else gap.ahead
