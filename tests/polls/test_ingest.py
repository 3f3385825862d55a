import json

import pytest

from reporter.errors import ConfigError
from reporter.polls.credits import credits
from reporter.polls.ingest import check_source
from reporter.store.polls import last_change, stored_polls
from reporter.store.upgrade_polls import type_reasons
from tests.polls.pages import weekly

TWENTY = weekly(range(20))


@pytest.fixture
def stored(desk):
    return desk.read(TWENTY)


def test_ingesting_twice_changes_nothing(desk, stored):
    before = list(desk.db.iterdump())
    report = desk.ingest()
    assert (report.changed, report.polls) == (False, 20)
    assert list(desk.db.iterdump()) == before


def test_reordered_and_respelt_rows_are_no_change(desk, stored):
    assert not desk.ingest(weekly(reversed(range(20))).replace("Acme", "ACME")).changed


def test_a_changed_figure_is_a_recorded_correction(desk, stored):
    before = last_change(desk.db)
    report = desk.ingest(TWENTY.replace("2025-01-13,Acme,52", "2025-01-13,Acme,51"))
    assert list(map(str, report.corrected)) == ["Acme, 2025-01-13: tpp.Red 52 → 51"]
    assert not report.added
    assert desk.used(column="printed")[1]["Red"] == 51
    assert desk.polls()["poll"].equals(stored["poll"])
    assert last_change(desk.db) == before + 1
    kept = desk.db.execute("SELECT change, record FROM poll_revisions WHERE poll = 2").fetchall()
    assert [(change, "52.0" in record) for change, record in kept] == [
        ("added", True),
        ("corrected", False),
    ]


@pytest.mark.parametrize(
    "slip", [("2025-01-06", "2025-01-07"), ("2025-01-06", "2026-01-06"), ("13,Acme", "13,Apex")]
)
def test_a_mended_date_or_firm_is_a_correction(desk, stored, slip):
    report = desk.ingest(TWENTY.replace(*slip))
    assert (len(report.added), len(report.corrected), len(report.withdrawn)) == (0, 1, 0)


def test_a_deleted_poll_is_withdrawn_and_may_return(desk, stored):
    assert len(desk.ingest(weekly([*range(5), *range(6, 20)])).withdrawn) == 1
    assert len(desk.reasons("withdrawn")) == 1
    assert len(desk.ingest(TWENTY).added) == 1
    assert desk.polls()["poll"].equals(stored["poll"])


def test_a_file_that_is_cut_short_keeps_its_polls_until_that_is_accepted(desk, stored):
    assert "ends sooner than it did" in desk.ingest(weekly(range(16))).error
    assert len(desk.used()) == 20
    assert len(desk.ingest(accept=["polls.csv"]).withdrawn) == 4
    assert len(desk.ingest(weekly(range(13))).withdrawn) == 3


def test_a_file_that_rolls_keeps_its_history(desk, stored):
    assert "set rolling = true" in desk.ingest(weekly(range(15, 35))).error
    desk.configure(source="rolling = true")
    for first in (15, 40):
        report = desk.ingest(weekly(range(first, first + 20)))
        assert (report.error, report.withdrawn) == ("", ())
    assert len(desk.used()) == 55


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<html><title>Not found</title><p>Sorry", "'Not found', perhaps an error page"),
        ("404: Not Found", "it starts '404: Not Found'"),
        ('{"error": "quota"}', "JSON"),
        ("", "empty"),
        (b"PK\x03\x04 cut short", "no readable xlsx"),
        (TWENTY.replace("Blue", "Bleu"), "no column 'Blue'"),
        (
            TWENTY.replace("2025-01-20,Acme", '2025-01-20,"Acme'),
            "line 4 has a field that never ends",
        ),
        (weekly([]), "20 of its 20 polls are gone"),
        (weekly(range(5)), "15 of its 20 polls are gone"),
        (weekly(range(15, 20)), "15 of its 20 polls are gone"),
        (TWENTY.replace(",48", ","), "lost their figure for tpp.Blue"),
        (TWENTY.replace("Red,Blue", "Blue,Red"), "20 of its 20 polls have changed"),
    ],
)
def test_a_broken_source_is_loud_and_harmless(desk, stored, content, cause):
    for _ in range(2):
        report = desk.ingest(content)
        assert report.error.startswith("polls.csv: ")
        assert cause in report.error
    assert report.series == ("tpp",)
    assert desk.polls().equals(stored)


def test_the_other_sources_go_on(desk):
    second = (
        '[[sources]]\npath = "b.csv"\npollster = "A"\ncolumns = { date = "Date", tpp.Red = "Red" }'
    )
    desk.configure(more=second)
    assert len(desk.ingest(TWENTY, "b.csv").added) == 20
    assert "cannot open" in desk.reports[0].error


def test_a_large_change_can_be_accepted(desk, stored):
    assert "--accept polls.csv" in desk.ingest(weekly(range(5))).error
    assert len(desk.ingest(accept=["polls.csv"]).withdrawn) == 15
    with pytest.raises(ConfigError, match=r"Did you mean 'polls\.csv'"):
        desk.ingest(accept=["poll.csv"])


def test_a_new_filter_withdraws_even_the_oldest_polls(desk):
    desk.read(TWENTY.replace("Acme", "Apex", 10))
    desk.configure(source='where = { Firm = "Acme" }')
    assert len(desk.ingest().withdrawn) == 10


def test_a_renamed_file_keeps_its_history(desk, stored):
    desk.configure(place='path = "june.csv"')
    assert len(desk.ingest(weekly(range(22)), "june.csv").added) == 2
    assert set(stored["poll"]) < set(desk.polls()["poll"])


def test_checking_stores_nothing(desk):
    desk.configure()
    (desk.folder / "polls.csv").write_text(TWENTY + "2025-12-01,Acme,345,48\n")
    report = check_source(desk.tracker, desk.tracker.sources[0], today=desk.today)
    assert (report.polls, len(report.held), last_change(desk.db)) == (21, 1, 0)


def test_an_empty_store_gives_an_empty_table(desk):
    polls = desk.read(weekly([]))
    assert polls.empty
    assert polls["end"].dtype.kind == "M"


def test_a_credit_never_shows_a_folder(desk):
    desk.configure(place=f'path = "{(desk.folder / "polls.csv").as_posix()}"')
    desk.ingest(TWENTY)
    assert [(c.text, c.url) for c in credits(desk.tracker, desk.db)] == [("polls.csv", "")]


def test_a_files_oldest_poll_is_withdrawn_when_it_is_deleted(desk, stored):
    report = desk.ingest(weekly(range(1, 20)))
    assert (len(report.withdrawn), len(desk.used())) == (1, 19)
    assert "rolling = true" in report.notes[0]


def test_polls_that_had_rolled_off_a_file_stay(desk, stored):
    desk.configure(source="rolling = true")
    desk.ingest(weekly(range(5, 25)))
    desk.configure()
    assert desk.ingest(weekly(range(5, 26))).withdrawn == ()
    assert len(desk.used()) == 26


HELD = "2025-06-02,Acme,52,\n2025-06-09,Acme,53,\n"


@pytest.mark.parametrize(
    ("content", "rules"),
    [
        (TWENTY + HELD.replace(",\n", ",47\n"), ""),
        (TWENTY + HELD + "2025-06-16,Acme,52,48\n", ""),
        (TWENTY, ""),
        (None, '[polls]\nexclude = [{ pollster = "Acme", reason = "A test" }]'),
    ],
    ids=["mended", "followed", "deleted", "excluded"],
)
def test_new_rows_that_are_all_held_stall_a_series_until_settled(desk, stored, content, rules):
    for report in (desk.ingest(TWENTY + HELD), desk.ingest(), desk.ingest(offline=True)):
        (stall,) = report.stalled
        assert (stall.series, stall.polls, stall.reason) == (
            "tpp",
            2,
            "it gives no figure for Blue",
        )
    desk.configure(more=rules)
    assert desk.ingest(content).stalled == ()


def test_a_held_row_among_good_ones_stalls_nothing(desk, stored):
    report = desk.ingest(weekly(range(21)) + HELD)
    assert (len(report.held), report.stalled) == (2, ())


def test_each_series_stalls_by_itself(desk):
    columns = 'date = "Date"\npollster = "Firm"\ntpp.Red = "Red"\npm.approve = "Blue"'
    desk.read(TWENTY, columns)
    assert [s.series for s in desk.ingest(TWENTY + "2025-06-02,Acme,52,480\n").stalled] == ["pm"]


def test_a_renamed_firms_polls_remember_its_old_name(desk, stored):
    desk.ingest(TWENTY.replace("13,Acme", "13,Apex"))
    rows = stored_polls(desk.db, "polls.csv")
    assert [row.former for row in rows[:3]] == [(), ("Acme",), ()]


def test_faults_that_were_stored_as_sentences_become_reasons(desk):
    content = TWENTY + "2025-06-02,Acme,345,48\n2025-06-09,Acme,52,48,1\n2029-01-01,Acme,52,48\n"
    desk.read(content)
    before = stored_polls(desk.db, "polls.csv")
    for number, text in desk.db.execute("SELECT id, record FROM poll_revisions").fetchall():
        old = json.loads(text, object_hook=lambda value: value.get("text", value))
        desk.db.execute(
            "UPDATE poll_revisions SET record = ? WHERE id = ?", (json.dumps(old), number)
        )
    type_reasons(desk.db)
    assert stored_polls(desk.db, "polls.csv") == before
    assert not desk.ingest(content + "\n").changed
