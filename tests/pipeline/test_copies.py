"""A restored backup or an out-of-date checkout sends nothing that readers may already have."""

import json
import shutil
import zipfile
from contextlib import closing

import pytest

from tests.publish.loopback import Host

MARCH, APRIL = ("2026-03-01", 1), ("2026-04-01", 1)


def lose_disk(office):
    for name in ("site", ".reporter"):
        shutil.rmtree(office.folder / name)


@pytest.fixture
def back_up(office, tmp_path):
    """Takes a backup, and returns the function that restores it in the tracker's place."""

    def restore():
        lose_disk(office)
        with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
            backup.extractall(office.folder, set(backup.namelist()) - {"polls.csv"})

    def back_up():
        office("backup", str(tmp_path / "backup.zip"))
        return restore

    return back_up


def next_month(office, status=0):
    office.wait(days=31)
    office.add_poll()
    return office("run --now", status=status)


@pytest.mark.parametrize(("decision", "again"), [("--sent", []), ("--retry", [APRIL])])
def test_an_edition_made_since_the_backup_is_not_sent_until_the_user_decides(
    office, back_up, decision, again
):
    office("run --now")
    restore = back_up()
    next_month(office)
    restore()
    for _ in range(2):
        assert "restored from a backup" in office("run --now", status=1).err
    assert (office.latest, office.sent) == ("2026-04-01", [MARCH, APRIL])
    assert [event for event, _ in office.notices] == ["delivery"]

    office(f"resolve --all {decision}")
    next_month(office)
    assert office.sent == [MARCH, APRIL, *again, ("2026-05-02", 1)]


def test_a_delivery_that_was_pending_in_the_backup_is_in_doubt(office, back_up):
    office.channel_fault = "down"
    office("run --now", status=1)
    restore = back_up()
    office.channel_fault = None
    office("run --now")
    restore()
    assert "Perhaps sent" in office("run --now", status=1).err
    office("resolve 1 --sent")
    next_month(office, status=1)  # that decision said nothing of later editions
    assert office.sent == [MARCH]


def test_after_resume_a_restored_tracker_sends_as_before(office, back_up):
    office("run --now")
    back_up()()
    assert "reporter resume" in office("run --now").err
    assert "reporter resume" in office("status").out
    office("resume")
    next_month(office)
    assert office.sent == [MARCH, APRIL]
    assert "Nothing was holding" in office("resume").err


def test_a_restored_tracker_that_sends_nothing_asks_nothing(office, back_up):
    office.edit('[[publish]]\nkind = "test"', "")
    office("run --now")
    back_up()()
    assert "reporter resume" not in office("run --now").err + office("status").out


@pytest.fixture(params=["live site", "channel"])
def stale(office, request, tmp_path):
    """A fresh checkout whose store does not know the April edition, which readers have."""
    with closing(Host(tmp_path / "live")) as host:
        office.edit("# top", f'url = "{host.url}"')
        office("run --now")
        shutil.copytree(office.folder / ".reporter", tmp_path / "saved")
        next_month(office)
        if request.param == "channel":
            office.shown = APRIL
        else:
            host.root.mkdir()
            (host.root / "latest.json").write_text(json.dumps({"date": APRIL[0], "revision": 1}))
        office("run --now")  # a store that knows it is not stale
        lose_disk(office)
        shutil.copytree(tmp_path / "saved", office.folder / ".reporter")
        yield office


def test_a_stale_checkout_neither_sends_nor_builds_a_site_that_would_lose_an_edition(stale):
    for _ in range(2):
        assert "out of date" in stale("run --due", status=1).err
    assert (stale.sent, stale.site.exists()) == ([MARCH, APRIL], False)
    assert [event for event, _ in stale.notices] == ["run"]

    stale.wait(days=1)
    assert "goes on without the edition of 2026-04-01" in stale("resume").err
    stale("run --now", status=1)
    assert (stale.latest, stale.sent) == ("2026-04-02", [MARCH, APRIL])
    stale("resolve --all --skip")
    next_month(stale)
    assert len(stale.sent) == 3


def test_the_feeds_id_outlasts_a_move_a_restore_and_a_lost_site(office, back_up):
    office("run --now")
    first = (office.site / "feed.xml").read_text()
    office.edit("# top", 'url = "https://example.org/moved"')
    office.edit('[[publish]]\nkind = "test"', "")  # so that nothing asks the live site
    office.edit("Test polls", "Better polls")
    back_up()()
    office("run --now")
    assert (office.site / "feed.xml").read_text() == first
