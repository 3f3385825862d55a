"""Doing what the schedule calls for."""

from reporter.pipeline.faults import KILLED_REMEDY
from reporter.pipeline.manifest import is_whole
from reporter.pipeline.session import Session
from reporter.schedule.plan import plan_next
from reporter.store import runs


def run_due(session: Session, *, offline: bool = False) -> None:
    """Decide while holding the tracker, so that two schedulers cannot both serve one slot."""
    tracker, now, history = session.tracker, session.clock(), runs.history(session.db)
    plan = plan_next(tracker.schedule, tracker.zone, history, now)
    if plan.at > now:
        if not session.dry and not is_whole(tracker, session.db):
            from reporter.pipeline.site import update_site

            update_site(session)
        session.console.say(f"Nothing is due. Next: {plan.describe(tracker.zone)}.")
        return
    from reporter.pipeline import jobs
    from reporter.pipeline.release import notify_failure

    session.console.say(f"Due: {plan.describe(tracker.zone)}.")
    # Under cron nothing watches a run die, and this one may die too. Once could be a restart.
    if not session.dry and [run.interrupted for run in history[:2]] == [True, True]:
        notify_failure(session, f"The last two runs were killed. {KILLED_REMEDY}")
    if plan.action == "report":
        jobs.report(session, offline=offline)
    elif session.dry:
        session.console.say("A dry run makes no check. `reporter ingest` updates the polls.")
    else:
        jobs.check_polls(session, offline=offline)
