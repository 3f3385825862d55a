"""Ways to interrupt a delivery at every step, for the stand-ins and the real servers alike."""

import gc
import os
import signal
import smtplib
import subprocess
import warnings
from itertools import count

import pytest
import requests

from reporter.store import outbox
from tests.publish.desk import JANUARY

FAULTS = ("429", "500", "silent", "late")


def finish(desk, service, revision):
    """Run as a user would, and see that the service shows this revision, exactly once."""
    desk.wait(minutes=5)
    outcome = desk.run()
    if "unknown" in desk.states():
        assert not service.can_tell
        assert "reporter resolve" in outcome.faults[0]
        arrived = desk.headline(JANUARY, revision) in "".join(service.posts(desk))
        desk.resolve(desk.rows()[-1], "sent" if arrived else "retry")
        outcome = desk.run()
    assert not outcome.faults and not outcome.retry, outcome
    assert_shown_once(desk, service, revision)


def assert_shown_once(desk, service, revision):
    posts = service.posts(desk)
    assert [desk.headline(JANUARY, revision) in post for post in posts].count(True) == 1
    assert len(posts) == len(set(posts)) <= (revision if service.keeps_revisions else 1)


def killed_at(step, desk):
    """Run in a process that gets SIGKILL at its nth step. False if it has fewer steps.

    Nothing outside the process changes between steps, so these are all the ways to die.
    """
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()  # the servers' threads stay behind, as they should
    if child:
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return status != 0

    gc.disable()  # A collection would touch, and so copy, all of the parent's memory.
    steps = count()

    def mortal(function, is_step=lambda *_: True):
        def call(*arguments, **options):
            if is_step(*arguments) and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)
            return function(*arguments, **options)

        return call

    try:
        update, die = outbox.update, mortal(lambda: None)
        # A write is cut short inside its transaction.
        outbox.update = lambda *arguments, **options: (update(*arguments, **options), die())
        requests.Session.send = mortal(requests.Session.send)
        smtplib.SMTP.send = mortal(smtplib.SMTP.send)
        remote = {"ls-remote", "fetch", "push"}
        subprocess.run = mortal(subprocess.run, lambda command: command[1] in remote)
        desk.db = desk.connect()  # a connection does not survive a fork
        desk.run()
        os._exit(0)
    finally:
        os._exit(1)


def kill_at_every_step(new_desk, service, *, overtaken=False):
    """Interrupt the post and its correction; or, if `overtaken`, correct what was interrupted."""
    for step in count():
        desk, killed = new_desk(), False
        for revision in (1, 2):
            desk.publish(JANUARY, revision)
            if revision == 1 or not overtaken:
                killed |= killed_at(step, desk)
            service.pass_time()
            if revision == 2 or not overtaken:
                finish(desk, service, revision)
        assert desk.db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
        if not killed:
            break
    return step


def run_with_fault(fault, step, desk, service):
    """Run with the nth request to the service going wrong. False if there are fewer."""
    send, steps = requests.Session.send, count()

    def faulty(session, request, **options):
        if request.url.startswith(service.url) and next(steps) == step:
            request.headers["X-Fault"] = fault
            if fault in ("silent", "late"):
                options["timeout"] = (60, 0.01)
        return send(session, request, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(requests.Session, "send", faulty)
        outcome = desk.run()
    struck = next(steps) > step
    assert bool(outcome.faults) == struck
    assert not struck or service.arrived.wait(60)
    return struck


def fail_at_every_step(fault, new_desk, service):
    for step in count():
        desk, any_struck = new_desk(), False
        for revision in (1, 2):
            desk.publish(JANUARY, revision)
            struck = run_with_fault(fault, step, desk, service)
            finish(desk, service, revision)
            if struck:
                service.settle()
                assert_shown_once(desk, service, revision)
            any_struck |= struck
        if not any_struck:
            break
    return step
