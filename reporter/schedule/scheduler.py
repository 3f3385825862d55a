"""The process that stays up.

Each run is a child process, `reporter run --due`. So the scheduler never loads a model, its
memory stays flat, and it outlives a run that crashes or is killed for its size.
"""

import datetime as dt
import logging
import os
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress

from apscheduler.schedulers.background import BackgroundScheduler

from reporter.config import Tracker, load_tracker
from reporter.pipeline.faults import EXPECTED, KILLED_REMEDY, explain
from reporter.pipeline.manifest import is_whole
from reporter.pipeline.release import notify_failure, notify_stoppage
from reporter.pipeline.session import Busy, Console, is_running, open_session
from reporter.pipeline.stages import Stages
from reporter.schedule.plan import plan_next
from reporter.store import runs
from reporter.store.database import connect

LOOK_EVERY = 20  # seconds
INSPECT_SITE_EVERY = dt.timedelta(minutes=5)


class Scheduler:
    def __init__(
        self, tracker: Tracker, console: Console, stages: Stages, *, offline: bool = False
    ) -> None:
        stages.load_channels(tracker)  # Bad config stops it now, while someone is watching.
        self.tracker = tracker  # the last sound config
        self.console = console
        self.stages = stages
        self.next_inspection = stages.clock()
        # -P: a folder named like one of our modules must not be imported in its place.
        self.command = [sys.executable, "-P", "-m", "reporter", "run", "--due"]
        self.command += ["--offline"] if offline else []
        self.stopping = False  # An Event has a lock, which a signal's handler could find held.
        self.child: subprocess.Popen[bytes] | None = None
        self.last_said = ""

    def serve(self) -> None:
        """Run until SIGTERM or Ctrl-C."""
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self.stop())
        # It warns of every look that it skips while a run is going.
        logging.getLogger("apscheduler.scheduler").setLevel(logging.ERROR)
        clock = BackgroundScheduler(timezone=dt.UTC)
        clock.add_job(
            self.look,
            "interval",
            seconds=LOOK_EVERY,
            next_run_time=dt.datetime.now(dt.UTC),
            misfire_grace_time=None,
        )
        clock.start()
        while not self.stopping:
            time.sleep(0.25)
        clock.shutdown()  # This waits for the run.
        self.console.say("Stopped.")

    def look(self) -> None:
        """Start a run if one is due. The config is read anew, so an edit needs no restart."""
        try:
            if self.is_due() and not self.stopping:
                self.run()
                self.is_due()  # This says what is next.
        except EXPECTED as error:
            self.complain(explain(error))

    def complain(self, fault: str) -> None:
        """A broken config cannot say where notices go, so the last sound one does."""
        if fault != self.last_said:
            text = f"Nothing runs until this is mended. {fault}"
            notify_stoppage(self.tracker, self.console, self.stages, text)
        self.say_once(fault)

    def is_due(self) -> bool:
        tracker = load_tracker(self.tracker.folder)
        self.stages.load_channels(tracker)  # The channels' tables are checked only here.
        self.tracker = tracker
        if is_running(tracker):
            return False
        now = self.stages.clock()
        with closing(connect(tracker.folder)) as db:
            plan = plan_next(tracker.schedule, tracker.zone, runs.history(db), now)
            if plan.at > now >= self.next_inspection:
                self.next_inspection = now + INSPECT_SITE_EVERY
                if not is_whole(tracker, db):
                    return True
        if plan.at > now:
            self.say_once(f"Next: {plan.describe(tracker.zone)}.")
        return plan.at <= now

    def run(self) -> None:
        started = self.stages.clock()
        # It gets a process group of its own, so that stopping it reaches its workers too.
        self.child = subprocess.Popen(self.command, cwd=self.tracker.folder, start_new_session=True)
        if self.stopping:
            self.stop()
        status = self.child.wait()
        self.child, self.last_said = None, ""
        if status < 0 and not self.stopping:
            self.report_killed(-status, started)

    def report_killed(self, number: int, started: dt.datetime) -> None:
        """Record what the run could not, so that it shows in `status` and is retried ever later."""
        text = f"The run was killed by signal {number}, and will be tried again. {KILLED_REMEDY}"
        self.console.warn(text)
        with suppress(Busy), open_session(self.tracker, self.console, self.stages) as session:
            own = [run for run in runs.history(session.db) if run.started >= started]
            dead = next((run.id for run in own if run.interrupted), None)
            run = dead or runs.start(session.db, "start", started)  # It may have died unlogged.
            runs.finish(session.db, run, "failed", text)
            notify_failure(session, text)

    def stop(self) -> None:
        self.stopping = True
        if child := self.child:
            with suppress(ProcessLookupError):
                if sys.platform == "win32":
                    child.terminate()
                else:
                    os.killpg(child.pid, signal.SIGTERM)

    def say_once(self, text: str) -> None:
        if text != self.last_said:
            self.console.say(text)
        self.last_said = text
