"""Nothing doubtful goes out, a person can release it, and each fault is told once."""

import errno

import pytest

from reporter.cli.server import ThreadingHTTPServer
from tests.office import WILD, snapshot


@pytest.fixture
def preview(office, monkeypatch):
    monkeypatch.setattr(ThreadingHTTPServer, "serve_forever", lambda self: None)
    return lambda: office("preview --port 0")


def events(office):
    return [event for event, _ in office.notices]


def test_a_doubtful_edition_waits_with_one_notice_until_it_is_approved(office):
    office.add_poll(WILD)
    for _ in range(3):
        assert "A poll is far out." in office("run --now", status=1).err
        office.wait(days=1)
    assert not office.site.exists()
    assert (len(office.built), office.sent, events(office)) == (1, [], ["draft"])
    assert "A poll is far out." in office("status").out

    office("approve")
    assert office.sent == [("2026-03-01", 1)]
    assert "Nothing new" in office("run --now").err
    assert "No draft" in office("approve").err


def test_a_draft_goes_away_when_its_cause_is_undone(office):
    office("run --now")
    office.wait(days=5)
    office.add_poll(WILD)
    office("run --now", status=1)
    office.edit("2026-03-05,Acme,1000,70,30\n", "", "polls.csv")
    assert "Nothing new" in office("run --now").err
    assert "No draft" in office("approve").err


@pytest.mark.parametrize("remedy", ["correct", "delete", "exclude"])
def test_a_draft_is_not_approved_with_a_typo_that_has_since_been_mended(office, remedy):
    office.add_poll(WILD, "2026-02-20")
    office("run --now", status=1)
    if remedy == "exclude":
        office.configure('[[polls.exclude]]\npollster = "Acme"\ndate = 2026-02-20\nreason = "Odd"')
    else:
        row = "2026-02-20,Acme,1000,52,48\n" if remedy == "correct" else ""
        office.edit("2026-02-20,Acme,1000,70,30\n", row, "polls.csv")
    assert "since corrected or left out" in office("approve 1", status=1).err
    assert (office.sent, events(office)) == ([], ["draft"])
    office("run --now")
    assert office.sent == [("2026-03-01", 1)]


def test_a_broken_source_holds_the_edition_until_it_is_mended(office):
    office("ingest")
    office.edit("Firm", "Company", "polls.csv")
    for _ in range(2):
        assert "polls.csv is broken" in office("run --now", status=1).err
    assert (office.sent, sorted(events(office))) == ([], ["draft", "source"])

    office.edit("Company", "Firm", "polls.csv")
    office("run --now")
    assert (office.sent, len(office.built)) == ([("2026-03-01", 1)], 1)

    office.edit("Firm", "Company", "polls.csv")
    assert "Nothing new" in office("run --now", status=1).err
    assert events(office).count("source") == 2


def test_approve_publishes_the_very_files_that_were_previewed(office, preview):
    office.edit("# top", "require_approval = true")
    office("run --now", status=1)
    (draft,) = office.folder.glob(".reporter/editions/*")
    previewed = snapshot(draft)
    preview()

    office.wait(days=2)
    office.add_poll()
    office("ingest")
    office.configure('[report]\naccent = "#aa0000"')
    office("approve")
    assert snapshot(office.site / "2026-03-01") == previewed


def test_the_preview_offers_a_proof_until_its_changes_are_undone(office, preview):
    office("run --now")
    for commentary in ("Second thoughts.", ""):
        office.write("commentary/2026-03.md", commentary)
        office("run --dry-run")
        assert ("Proof of 2026-03-01" in preview().err) == bool(commentary)


@pytest.mark.parametrize("previewed", [True, False])
def test_a_draft_that_was_replaced_unseen_is_not_approved_by_mistake(office, preview, previewed):
    office.edit("# top", "require_approval = true")
    office("run --due", status=1)
    if previewed:
        preview()
    office.wait(days=31)
    office.add_poll()
    office("run --now" if previewed else "run --due", status=1)

    assert "has changed" in office("approve", status=1).err
    assert "Drafts waiting: 2 for 2026-04-01" in office("approve 1", status=1).err
    assert office.sent == []
    preview()
    office("approve")
    assert office.sent == [("2026-04-01", 1)]


def test_work_on_the_archive_leaves_a_waiting_draft_alone(office):
    office.edit("# top", "require_approval = true")
    office("run --now", status=1)
    office("run --as-of 2026-01-20", status=1)
    assert "Say which draft" in office("approve", status=2).err
    office("approve 2")
    office("approve")
    assert (office.archive, office.sent) == (["2026-01-20", "2026-03-01"], [("2026-03-01", 1)])


@pytest.mark.parametrize("command", ["approve", "approve 2", "correct 2026-03-01 --note Oops."])
def test_repeating_a_command_that_was_cut_short_finishes_it_once(office, monkeypatch, command):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    office("run --now")
    office.add_poll()
    office("run --dry-run")
    with monkeypatch.context() as patch:
        patch.setattr("reporter.pipeline.site.copy_folder", full)
        office(command, status=1)
    assert len(office.sent) == 1  # nothing is announced before it is on the site

    office(command)
    assert office.edition("2026-03-01")["revision"] == 2
    assert office.sent == [("2026-03-01", 1), ("2026-03-01", 2)]


def test_a_dry_run_of_a_doubtful_edition_says_so_and_sends_no_notice(office):
    office.add_poll(WILD)
    assert "far out" in office("run --now --dry-run", status=1).err
    office("run --as-of 2026-01-20")
    assert office.notices == []


def test_with_nothing_new_a_run_finishes_deliveries(office):
    office.channel_fault = "down"
    office("run --now", status=1)
    assert office.archive == ["2026-03-01"]
    office.channel_fault = None
    office("run --now")
    assert (office.sent, len(office.built)) == ([("2026-03-01", 1)], 1)


@pytest.mark.parametrize(("decision", "sends"), [("--sent", 0), ("--skip", 0), ("--retry", 1)])
def test_an_unknown_delivery_waits_for_a_decision(office, decision, sends):
    office.channel_fault = "cut"
    office("run --now", status=1)
    office.channel_fault = None
    office("run --now", status=1)
    assert "reporter resolve" in office("status").out
    office("resolve 1", status=2)
    assert "no delivery 9" in office("resolve 1 9 --skip", status=2).err
    office(f"resolve 1 {decision}")
    office("run --now")
    assert len(office.sent) == sends


def test_a_channel_added_later_gets_the_latest_edition_once_and_only_when_asked(office):
    office.edit('[[publish]]\nkind = "test"', "# later")
    office("run --now")
    office.edit("# later", '[[publish]]\nkind = "test"')
    office("run --now")
    assert office.sent == []
    office("send")
    office("send")
    assert office.sent == [("2026-03-01", 1)]
