"""A tracker that release 0.1 (commit 03238d9) really wrote: see write_tracker.py.

It has an edition with a correction, a later edition that one reader is still owed, a draft that
waits for approval, a wording override, and a source whose address holds a secret.
"""

import datetime as dt
import json
import re
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from reporter.config import load_tracker
from reporter.edition import Edition
from reporter.pipeline.pages import look_digest
from reporter.pipeline.stages import Stages
from reporter.store import database
from tests.office import Office, snapshot
from tests.publish.loopback import Host, Mail

SECRET = b"k3y-9f27c41d"
ANN, BOB = "ann@example.org", "bob@example.org"
PUBLISHED = ("2026-10-01/revision-1", "2026-10-01", "2026-11-01")


class Real(Stages):
    def __init__(self, office):
        self.office = office

    def clock(self):
        return self.office.now


@pytest.fixture
def old(tmp_path, monkeypatch, capsys, unsynced):
    """The tracker on the day after its draft was made, with its servers up again."""
    folder = tmp_path / "tracker"
    folder.mkdir()
    office = Office(folder, capsys)
    with tarfile.open(Path(__file__).with_name("tracker-03238d9.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    monkeypatch.chdir(folder)
    office.now = dt.datetime(2026, 12, 2, tzinfo=dt.UTC)
    with closing(Host(folder)) as host, closing(Mail()) as office.mail:
        look = look_digest(load_tracker())
        for _ in ("site", "source"):
            office.edit("http://127.0.0.1:18471", host.url)
        # The site's port is part of the look, and has changed only for the test's sake.
        with closing(sqlite3.connect(folder / database.STORE)) as db, db:
            moved = (look_digest(load_tracker()), look)
            db.execute("UPDATE editions SET look = ? WHERE look = ?", moved)
        office.edit("18472", str(office.mail.controller.port))
        yield office


@pytest.fixture
def quiet(old):
    """The same without its email, whose posts the stand-ins cannot write."""
    config = old.folder / "reporter.toml"
    config.write_text(config.read_text().partition("[[publish]]")[0] + '[[publish]]\nkind = "test"')
    return old


def feed_ids(office):
    return re.findall("<id>(.*?)</id>", (office.site / "feed.xml").read_text())


def keeps(old, new):
    """Whether every number in `old` stands unchanged in `new`."""
    if isinstance(old, dict):
        return all(keeps(old[key], new[key]) for key in old.keys() & new.keys() - {"format"})
    if isinstance(old, list):
        return len(old) == len(new) and all(map(keeps, old, new))
    return isinstance(old, str) or old == new


def test_it_opens_whole_announces_nothing_and_goes_on(old):
    old.stages = Real(old)
    frozen, ids = {path: old.edition(path) for path in PUBLISHED}, feed_ids(old)
    assert sum(SECRET in content for content in snapshot(old.site).values()) > 9
    assert "Draft 4, for 2026-12-01" in old("status").out

    # The draft is still the one to approve, and only the reader who was owed an edition gets it.
    assert "Draft 4:" in old("run --now", status=1).err
    assert old.mail.recipients() == [BOB]
    assert (old.archive, feed_ids(old)) == (["2026-10-01", "2026-11-01"], ids)
    for path, before in frozen.items():
        after = old.edition(path)
        assert (
            before["series"]["tpp"].keys()
            >= {"standings", "trend", "polls"}
            <= (after["series"]["tpp"].keys())
        )
        assert keeps(before, after)
    assert "Where our figures come from" in (old.site / "2026-11-01/index.html").read_text()
    assert (old.site / "series/tpp/index.html").is_file()

    old("approve")
    assert "Nothing new since the edition of 2026-12-01" in old("run --now").err
    assert old.mail.recipients() == [BOB, ANN, BOB]

    old.wait(days=30)
    old.add_poll(53)
    old.edit("require_approval = true", "")
    old("run --now")
    following = Edition.from_json((old.site / "2027-01-01/edition.json").read_bytes())
    assert str(following.previous) == "2026-12-01"
    assert [str(poll.end) for poll in following.headline.new_polls] == ["2026-12-31"]
    assert abs(following.movement["Red"].total) < 1
    assert feed_ids(old)[0] == ids[0] and feed_ids(old)[3:] == ids[1:]

    kept = snapshot(old.site) | snapshot(old.folder / ".reporter/editions")
    assert not [name for name, content in kept.items() if SECRET in content]
    assert not any(SECRET in message.replace(b"=\r\n", b"") for _, message in old.mail.received)


def test_judging_the_same_polls_differently_is_no_news(quiet):
    quiet("approve")
    assert "Acme/The Courier" not in quiet("polls").out
    assert "Nothing new" in quiet("run --now").err
    assert "Nothing new" in quiet("run --as-of 2026-11-01").err
    assert (quiet.built, quiet.sent) == ([], [("2026-12-01", 1)])


def test_polls_that_were_read_but_not_yet_reported_are_still_news(quiet):
    with closing(sqlite3.connect(quiet.folder / database.STORE)) as db, db:
        db.execute("DELETE FROM editions WHERE state = 'draft'")
    quiet.edit("require_approval = true", "")
    quiet("run --now")
    assert quiet.sent == [("2026-12-02", 1)]


EXCLUSION = '[[polls.exclude]]\npollster = "Delta"\nreason = "It does not publish its method"'
PRIOR = "first_prior = { mean = 49, sd = 3.33 }"


@pytest.mark.parametrize(
    ("before", "after", "is_news"),
    [
        ('"Blue"]', '"Blue"]\nbreaks = [2026-09-01]', True),
        (EXCLUSION, "", True),
        (EXCLUSION, EXCLUSION + "\n" + EXCLUSION.replace("Delta", "Borealis"), True),
        (EXCLUSION, EXCLUSION + '\n[[polls.split]]\npollster = "Acme"\ndate = 2026-09-01', True),
        (EXCLUSION, '[polls]\naliases = { Borealis = "Cygnus" }\n' + EXCLUSION, True),
        ('"Blue"]', f'"Blue"]\n{PRIOR}', False),
        ('"Blue"]', '"Blue"]\ntitle = "The contest"', False),
    ],
)
def test_a_change_made_with_the_upgrade_counts_as_ever(quiet, before, after, is_news):
    quiet("approve")
    quiet.edit("require_approval = true", "")
    quiet.edit(before, after)
    quiet("run --now")
    assert len(quiet.built) == is_news


def test_its_old_backup_sends_nothing_and_keeps_the_feeds_id_at_a_new_address(old):
    [first, *_] = feed_ids(old)
    shutil.rmtree(old.site)
    assert "restored from a backup" in old("run --now", status=1).err
    assert old.mail.recipients() == []
    assert (old.site / "feed.xml").read_text() == first


@pytest.mark.parametrize("command", ["status", "polls", "ingest --offline"])
def test_whichever_command_comes_first_tells_of_the_upgrade(quiet, caplog, command):
    quiet(command)
    quiet(command)
    assert caplog.text.count("store.sqlite has been upgraded") == 1


def test_a_backup_made_first_is_the_way_back_and_is_known_for_a_backup(quiet, tmp_path):
    def version():
        with closing(sqlite3.connect(quiet.folder / database.STORE)) as db:
            return db.execute("PRAGMA user_version").fetchone()[0]

    drawn = snapshot(quiet.folder / database.EDITIONS)
    quiet("backup", str(tmp_path / "old.zip"))
    assert version() == 1
    for name in ("site", database.STATE):
        shutil.rmtree(quiet.folder / name)
    shutil.unpack_archive(tmp_path / "old.zip", quiet.folder)
    assert (version(), snapshot(quiet.folder / database.EDITIONS)) == (1, drawn)
    assert "restored from a backup" in quiet("approve", status=1).err
    assert quiet.sent == []


def test_a_step_that_fails_leaves_the_store_as_it_was(old, monkeypatch):
    def fail(db):
        raise sqlite3.OperationalError("disk I/O error")

    store = old.folder / database.STORE
    before = store.read_bytes()
    with monkeypatch.context() as patch:
        patch.setitem(database.PYTHON_STEPS, 2, (*database.PYTHON_STEPS[2], fail))
        old("status", status=1)
    assert store.read_bytes() == before
    old("status")
    assert old.query("PRAGMA user_version") == [(database.VERSION,)]
    assert json.loads(old.query("SELECT json FROM edition_texts")[0][0])["format"] == 1
