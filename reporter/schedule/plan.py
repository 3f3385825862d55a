"""What the schedule calls for next. It touches neither the clock nor the store."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from cronsim import CronSim

from reporter.config.schedule import Schedule
from reporter.store.runs import DRY, REPORT, Run

FIRST_WAIT = dt.timedelta(minutes=5)
LONGEST_WAIT = dt.timedelta(hours=6)


@dataclass(frozen=True)
class Plan:
    """A report ingests, fits and publishes. A check only ingests and finishes deliveries."""

    action: Literal["report", "check"]
    at: dt.datetime  # It is in UTC, where comparisons are safe from clock changes.
    reason: str

    def describe(self, zone: dt.tzinfo) -> str:
        return f"{self.reason}, at {self.at.astimezone(zone):%Y-%m-%d %H:%M %Z}"


def plan_next(schedule: Schedule, zone: dt.tzinfo, runs: Sequence[Run], now: dt.datetime) -> Plan:
    """The next thing to do, given the runs so far, newest first.

    Slots are never counted off one by one. A report is owed if any slot has passed since the
    last run that settled one, so however many were missed, one run makes them up.
    """
    # A run from the future was made by a wrong clock, and must not silence the slots until then.
    runs = [run for run in runs if run.started <= now]
    # A dry run finishes nothing, so it neither ends the retries nor stands in for a check.
    runs = [run for run in runs if run.command != DRY or run.served]
    if not runs:
        return Plan("report", now.astimezone(dt.UTC), "the first report")
    last = runs[0].started.astimezone(dt.UTC)
    served = next((run.started for run in runs if run.served), None)
    owed = last if served is None else _slot_after(schedule.cron, served, zone)

    plans = [Plan("report", _slot_after(schedule.cron, last, zone), "the scheduled report")]
    if schedule.checks:
        plans.append(Plan("check", _slot_after(schedule.checks, last, zone), "a check for polls"))
    failures = len(list(takewhile(_left_undone, runs)))
    if failures:
        plans.append(Plan("check", last + backoff(failures), "another try at what was left undone"))
    elif owed <= last:
        plans.append(Plan("report", last, "a report that is owed"))

    # Of those that are due, the report comes first.
    plan = min(plans, key=lambda plan: max(plan.at, now))
    if schedule.on_new_polls or owed <= max(plan.at, now):
        return Plan("report", plan.at, plan.reason)
    return plan


def _left_undone(run: Run) -> bool:
    """A report that waits with its slot still open is also tried again, as its doubt may pass."""
    waits = run.outcome == "waiting" and run.command == REPORT and not run.served
    return waits or run.outcome in ("failed", "unfinished")


def backoff(failures: int) -> dt.timedelta:
    """The wait after so many failed runs in a row. The first is tried again at the next look."""
    if failures == 1:
        return dt.timedelta(0)
    return FIRST_WAIT * min(2 ** (failures - 2), LONGEST_WAIT / FIRST_WAIT)


def _slot_after(cron: str, moment: dt.datetime, zone: dt.tzinfo) -> dt.datetime:
    slots = (slot.astimezone(dt.UTC) for slot in CronSim(cron, moment.astimezone(zone)))
    # In an hour that the clocks repeat, the next slot on the wall can be one that has passed.
    return next(slot for slot in slots if slot > moment)
