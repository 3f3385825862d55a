"""Each kind of question as a new user meets it: from a file of polls to the page."""

import csv
import io
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup

import reporter
from reporter.cli.app import execute
from reporter.edition import Edition
from reporter.errors import ConfigError

CASES = Path(__file__).parent / "cases"


@pytest.fixture
def report(tmp_path, monkeypatch, capsys):
    def make(case):
        folder = shutil.copytree(CASES / case, tmp_path / case)
        monkeypatch.chdir(folder)
        if not (folder / "reporter.toml").exists():
            assert execute(["init", "--from", "polls.csv"]) == 0
        assert execute(["run", "--as-of", "2027-01-04"]) == 0, capsys.readouterr().err
        capsys.readouterr()
        assert execute(["fit", "--csv"]) == 0
        drawn = folder / "site" / "2027-01-04"
        page = BeautifulSoup((drawn / "index.html").read_bytes(), "lxml")
        return SimpleNamespace(
            series=Edition.from_json((drawn / "edition.json").read_bytes()).headline,
            text=" ".join(page.main.get_text(" ").split()),
            rows=list(csv.DictReader(io.StringIO(capsys.readouterr().out))),
        )

    return make


def levels(series):
    return {answer: standing.level.mean for answer, standing in series.standings.items()}


def test_a_candidate_who_withdrew_ends_at_the_last_poll(report):
    made = report("candidate-withdraws")
    assert [(left.answer, left.day.month) for left in made.series.ended] == [("Clark", 9)]
    assert max(row["date"] for row in made.rows if row["answer"] == "Clark") < "2026-10"
    assert levels(made.series)["Others"] == pytest.approx(12, abs=1)
    assert "Clark" in made.text
    assert not any(word in made.text.lower() for word in ("party", "parties"))


def test_a_party_that_merged_has_no_figure(report):
    shares = levels(report("party-merges").series)
    assert "Green" not in shares
    assert shares["Others"] == pytest.approx(10, abs=1)


def test_a_referendum_is_yes_against_no(report):
    made = report("referendum")
    assert (list(levels(made.series)), list(made.series.decided)) == (
        ["Yes", "No", "no_answer"],
        ["Yes", "No"],
    )
    assert {made.series.order[0].ahead, made.series.order[0].behind} == {"Yes", "No"}
    assert not any(word in made.text.lower() for word in ("approval", "net rating", "two-party"))


def test_direction_is_as_printed(report):
    shares = levels(report("direction").series)
    assert shares["Right direction"] == pytest.approx(27, abs=1.5)
    assert shares["Wrong direction"] == pytest.approx(55, abs=1.5)


def test_three_leaders_stand_side_by_side(report, two_cores):
    made, leaders = report("leaders"), ["Adams", "Baker", "Clark"]
    assert [(each.person, len(each.used)) for each in made.series.people] == [
        (leader, 43) for leader in leaders
    ]
    assert sorted({row["leader"] for row in made.rows}) == leaders

    project = reporter.load()
    assert len(project.estimates()) == len(made.rows)
    assert set(project.fit(leader="Baker").polls["leader"]) == {"Baker"}
    with pytest.raises(ConfigError, match="one of 'Adams', 'Baker', 'Clark'"):
        project.fit()
