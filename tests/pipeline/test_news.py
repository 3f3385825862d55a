"""What counts as new, and what an edition is called."""

import pytest

from reporter.pipeline.digests import digests_of, present_digests
from tests.office import snapshot


def test_a_run_publishes_and_the_next_does_nothing(office):
    assert "site/2026-03-01/index.html" in office("run --now").err
    before = snapshot(office.site)
    office.wait(days=30)
    assert "Nothing new" in office("run --now").err
    assert snapshot(office.site) == before
    assert (len(office.built), len(office.drawn), office.sent) == (1, 1, [("2026-03-01", 1)])


def test_an_edition_is_named_for_the_trackers_own_date(office):
    office.wait(hours=13)  # still the first in UTC
    office("run --now")
    assert office.archive == ["2026-03-02"]


@pytest.mark.parametrize(
    ("name", "old", "new", "is_news"),
    [
        ("polls.csv", "1000,51,49", "1000,52,48", True),
        ("polls.csv", "1000,51,49", "1500,51,49", True),
        ("polls.csv", "2026-01-13,Acme,1000,51,49\n", "", True),
        ("reporter.toml", "# series", "breaks = [2026-01-10]", True),
        ("reporter.toml", "# series", "seed = 2", True),
        ("reporter.toml", "# series", "seed = 1  # the default", False),
        ("reporter.toml", "# series", 'title = "The contest"', False),
        ("reporter.toml", "# series", "breaks = [2027-01-10]", False),
        ("reporter.toml", "# series", '[schedule]\ncron = "@weekly"', False),
        ("reporter.toml", "# top", 'author = "The Desk"', False),
    ],
)
def test_only_what_changes_the_figures_is_news(office, name, old, new, is_news):
    office("run --now")
    office.wait(days=1)
    office.edit(old, new, name)
    office("run --now")
    assert len(office.built) == len(office.sent) == len(office.archive) == 1 + is_news


def test_the_kept_digests_are_always_those_of_the_polls_as_they_stand(office, monkeypatch):
    def checked(session, date):
        digests = present_digests(session, date)
        assert digests == digests_of(session.tracker, session.polls(date), date)
        seen.append(digests)
        return digests

    seen = []
    monkeypatch.setattr("reporter.pipeline.jobs.present_digests", checked)
    office.add_poll()
    office.write("polls.csv", (office.folder / "polls.csv").read_text() + "2026-02-02,Acme,9,x,1\n")
    steps = (
        lambda: None,
        lambda: office.edit(",x,", ",y,", "polls.csv"),  # This changes only a fault's wording.
        lambda: office.wait(days=-3),  # The clock is put back to before the last poll.
        lambda: office.wait(days=3),
        lambda: office.add_poll(day="2026-03-03"),
        lambda: office.wait(days=3),
        lambda: office.edit("# series", "start = 2026-01-04"),
    )
    for step in steps:
        step()
        office("run --dry-run", status=None)
    assert len(seen) == len(steps)


def test_a_held_row_is_no_news_and_beside_a_usable_one_no_fault(office):
    office("run --now")
    office.wait(days=1)
    office.add_poll(345, firm="Typo")
    assert "Nothing new" in office("run --now", status=1).err
    office.add_poll()
    office("run --now")
    assert len(office.sent) == 2


def test_ingest_and_a_dry_run_use_nothing_up(office):
    office("run --now")
    office.wait(days=31)
    office.add_poll()
    assert "1 new" in office("ingest").err
    before = snapshot(office.site)
    assert "Draft 2" in office("run --now --dry-run").err
    assert (snapshot(office.site), len(office.sent), office.notices) == (before, 1, [])

    office("run --now")
    assert office.edition("2026-04-01")["previous"] == "2026-03-01"
    assert len(office.built) == len(office.drawn) == 2  # the draft was taken as it was


def test_an_old_dry_run_is_not_published_under_its_old_date(office):
    office("run --dry-run")
    office.wait(days=9)
    office("run --now")
    assert office.archive == ["2026-03-10"]
    assert len(list(office.folder.glob(".reporter/editions/*"))) == 1


def test_a_second_edition_on_one_day_is_a_revision_and_the_first_is_kept(office):
    office("run --now")
    first = snapshot(office.site / "2026-03-01")
    office.add_poll()
    office("run --now")
    assert office.edition("2026-03-01")["revision"] == 2
    assert snapshot(office.site / "2026-03-01/revision-1") == first
    assert office.sent == [("2026-03-01", 1), ("2026-03-01", 2)]


def test_an_edition_for_a_past_date_only_joins_the_archive(office):
    office("run --now --as-of 2026-01-10")
    office("run --now")
    office("run --now --as-of 2026-01-20")
    assert office.archive == ["2026-01-10", "2026-01-20", "2026-03-01"]
    assert (office.latest, office.sent) == ("2026-03-01", [("2026-03-01", 1)])
    past = office.edition("2026-01-20")
    assert (past["previous"], past["versions"]["polls"]) == ("2026-01-10", "5")
    assert past["retrospective"]

    assert "Nothing new" in office("run --now --as-of 2026-01-20").err
    assert "Nothing new since the edition of 2026-03-01" in office("run --now").err
    assert "after today" in office("run --now --as-of 2026-03-02", status=2).err


def test_a_date_before_the_headlines_start_is_an_error(office):
    office.edit("# series", "start = 2026-01-10")
    assert "starts on 2026-01-10" in office("run --as-of 2026-01-09", status=2).err
    assert (office.built, office.notices) == ([], [])
    office.edit("2026-01-10", "2026-04-01")
    office("run --due", status=2)
    assert "starts on 2026-04-01" in office.notices[0][1]


def test_a_clock_that_has_gone_back_displaces_nothing(office):
    office("run --now")
    office.wait(days=-10)
    office.add_poll()
    assert "Check this machine's clock" in office("run --now", status=1).err
    assert office.archive == ["2026-03-01"]


def test_a_correction_is_a_numbered_revision_that_reaches_those_who_had_the_edition(office):
    office("run --as-of 2026-01-20")
    office("run --now")
    office.wait(days=31)
    office.add_poll()
    office("run --now")
    office.edit("1000,51,49", "1000,53,47", "polls.csv")
    office("correct", "2026-03-01", "--note", "A poll was mistyped.")
    office("correct", "2026-01-20", "--note", "The same poll.")

    revised = office.edition("2026-03-01")
    assert (revised["revision"], revised["correction"]) == (2, "A poll was mistyped.")
    assert (revised["versions"]["polls"], revised["retrospective"]) == ("7", False)
    assert office.edition("2026-03-01/revision-1")["correction"] == ""
    assert office.latest == "2026-04-01"
    assert office.sent == [("2026-03-01", 1), ("2026-04-01", 1), ("2026-03-01", 2)]
    assert "2026-04-01" in office("correct 2026-04-02 --note x", status=2).err


def test_commentary_goes_into_a_draft_freely_but_into_an_edition_only_as_a_revision(office):
    office("run --dry-run")
    office.write("commentary/2026-03.md", "First thoughts.")
    office("run --now")
    office.write("commentary/2026-03-01.md", "Second thoughts.")
    assert "reporter correct 2026-03-01 --text-only" in office("run --now").err
    assert office.edition("2026-03-01")["commentary"] == "First thoughts."

    office("correct 2026-03-01 --text-only --note Reworded.")
    assert office.edition("2026-03-01")["commentary"] == "Second thoughts."
    assert len(office.built) == 1
    assert "commentary" not in office("run --now").err.replace(str(office.folder), "")


def test_redrawing_a_draft_judges_no_polls_and_leaves_its_pdf_until_it_is_wanted(
    office, monkeypatch
):
    def make_pdf(folder):
        if folder.name in office.pdfs_waiting:
            office.pdfs_waiting.remove(folder.name)

    for module in ("drafts", "gate"):
        monkeypatch.setattr(f"reporter.pipeline.{module}.finish_pdf", make_pdf)
    office("run --dry-run")
    assert not office.pdfs_waiting
    monkeypatch.delattr("reporter.polls.load.load_polls")
    for command in ("run --dry-run", "approve"):
        office.write("commentary/2026-03.md", f"Before {command}.")
        assert "The PDF is made when" in office("run --dry-run").err
        assert office.pdfs_waiting
        office(command)
        assert not office.pdfs_waiting
    assert (len(office.built), len(office.drawn)) == (1, 3)


def test_a_dry_run_shows_new_words_or_a_new_look_on_a_published_edition_as_a_proof(office):
    def proofs():
        folders = office.folder.glob(".reporter/editions/*")
        return [folder for folder in folders if folder.name in office.pdfs_waiting]

    office("run --now")
    site = snapshot(office.site)
    assert "Proof" not in office("run --dry-run").err
    office.write("commentary/2026-03.md", "Second thoughts.")
    assert "Proof" in office("run --dry-run").err
    office.configure('[report]\naccent = "#aa0000"')
    told = office("run --dry-run").err
    [proof] = proofs()
    assert str(proof) in told and "#aa0000" in (proof / "index.html").read_text()
    assert "Second thoughts." in (proof / "edition.json").read_text()
    assert snapshot(office.site) == site

    assert "No draft is waiting" in office("approve").err
    office("run --now")
    assert (proofs(), office.edition("2026-03-01")["commentary"]) == ([], "")
    assert (len(office.built), len(office.sent)) == (1, 1)


def test_a_warning_about_the_look_is_given_once(office, monkeypatch):
    draw, warnings = office.stages.render_edition, ["A phrase is unknown."]
    monkeypatch.setattr("reporter.pipeline.pages.check_look", lambda tracker: warnings)
    monkeypatch.setattr(office.stages, "render_edition", lambda *given: draw(*given) + warnings)
    assert office("run --dry-run").err.count("A phrase is unknown.") == 1


def test_a_new_look_is_applied_with_no_refit_and_no_announcement(office):
    office("run --as-of 2026-01-20")
    office("run --now")
    figures = office.edition("2026-03-01")
    office.configure('[report]\naccent = "#aa0000"')
    office.edit("Test polls", "Better polls")

    def restyled():
        return [
            d for d in office.archive if "#aa0000" in (office.site / d / "index.html").read_text()
        ]

    office("run --now")
    assert restyled() == ["2026-03-01"]
    assert "Better polls" in (office.site / "index.html").read_text()
    office("restyle")
    assert restyled() == office.archive
    assert (len(office.built), len(office.sent), office.edition("2026-03-01")) == (2, 1, figures)

    office.drawn.clear()
    office("run --now")
    office.write("templates/custom.css", "h1 { color: red }")
    office("run --now")
    assert len(office.drawn) == 1


def test_a_new_byline_waits_for_the_next_edition_or_a_revision_and_the_run_says_so(office):
    office("run --now")
    office("correct 2026-03-01 --text-only --note Signed.")
    office.edit("# top", 'author = "The Desk"')
    assert "the new author will be in the next" in office("run --now").err
    assert office.edition("2026-03-01")["author"] == ""
    office("correct 2026-03-01 --text-only --note Signed.")
    assert office.edition("2026-03-01")["author"] == "The Desk"


def test_a_run_says_when_the_latest_edition_was_never_announced(office):
    office("run --as-of 2026-02-01")
    assert "`reporter send`" in office("run --now").err
    office("send")
    assert office.sent == [("2026-02-01", 1)]
