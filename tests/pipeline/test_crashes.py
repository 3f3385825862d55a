"""The process is really killed, or its disk fills, before each write of a run in turn."""

import errno
import gc
import itertools
import json
import os
import shutil
import signal
import sqlite3
import sys

import pytest

from tests.office import FILES

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="needs fork, and an atomic swap of folders"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]


def in_child(office, command, trap):
    """Run a command in a process of its own, and return its exit status and messages."""
    reader, writer = os.pipe()
    if child := os.fork():
        os.close(writer)
        with os.fdopen(reader) as pipe:
            messages = pipe.read()
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), messages
    gc.disable()  # A collection would touch, and so copy, all of the parent's memory.
    status = 99
    try:
        trap()
        result = office(command, status=None)
        os.write(writer, result.err.encode())
        status = result.status
    finally:
        os._exit(status)


def on_write(number, act, *, commits):
    """Call `act` before the write of this number, to a file or to the store, and all later ones."""
    count = itertools.count(1)

    def step():
        if next(count) >= number:
            act()

    def audit(event, arguments):
        writes = event == "open" and isinstance(arguments[1], str) and "w" in arguments[1]
        if writes or event in ("os.rename", "ctypes.dlsym") or (commits and event == "os.rmdir"):
            step()

    def connect(*arguments, real=sqlite3.connect, **options):
        db = real(*arguments, **options)
        db.set_trace_callback(lambda sql: sql == "COMMIT" and step())
        return db

    sys.addaudithook(audit)
    if commits:
        sqlite3.connect = connect


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def fill():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def assert_whole(office):
    assert office.query("PRAGMA integrity_check") == [("ok",)]
    for date in office.archive:
        revision = office.edition(date)["revision"]
        for name in set(FILES) - {"edition.json"}:
            assert f"revision {revision} " in (office.site / date / name).read_text()
    linked = (office.site / "index.html").read_text().split("\n")[1:]
    assert {"2026-03-01", office.latest, *linked} <= set(office.archive)
    assert json.loads((office.site / ".reporter-site").read_text())


@pytest.fixture(params=[("2026-04-01", 1), ("2026-03-01", 2)], ids=["edition", "revision"])
def trial(office, request, tmp_path):
    """Each call breaks a run that has news, and checks that the next run mends it."""
    date, revision = request.param
    office("run --now")
    office.wait(days=31 if revision == 1 else 0)
    office.add_poll()
    office("ingest")
    shutil.copytree(office.folder, tmp_path / "before")
    command = "run --due" if revision == 1 else "run --now"

    def attempt(trap):
        for name in ("site", ".reporter"):
            shutil.rmtree(office.folder / name)
            shutil.copytree(tmp_path / "before" / name, office.folder / name)
        result = in_child(office, command, trap)
        assert_whole(office)

        office(command)
        assert_whole(office)
        assert (office.latest, office.edition(date)["revision"]) == (date, revision)
        once = [("2026-03-01", 1, "sent"), (date, revision, "sent")]
        rows = "SELECT name, revision, state FROM deliveries WHERE topic = 'edition' ORDER BY id"
        assert office.query(rows) == once
        assert office.query("SELECT state FROM editions") == [("published",)] * 2
        assert len(list(office.folder.glob(".reporter/editions/*"))) == 2
        assert not (office.site / ".incoming").exists()
        return result

    return attempt


def test_killed_at_every_step(trial):
    for number in itertools.count(1):
        status, _ = trial(lambda number=number: on_write(number, die, commits=True))
        if status != -signal.SIGKILL:
            break
    assert (status, number > 20) == (0, True)


def test_the_disk_fills_at_every_file(trial):
    for number in itertools.count(1):
        status, messages = trial(lambda number=number: on_write(number, fill, commits=False))
        if status == 0:
            break
        assert (status, "The disk is full" in messages) == (1, True)
    assert number > 10


def test_the_store_cannot_be_written(trial):
    def limit():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    status, messages = trial(limit)
    assert (status, "disk is not full" in messages) == (1, True)
