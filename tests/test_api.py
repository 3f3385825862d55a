import subprocess
import sys

import pytest

import reporter
from reporter.errors import ConfigError, ReporterError

CONFIG = """
title = "Polls"
[series.tpp]
model = "two-party"
answers = ["Red", "Blue"]
[[sources]]
path = "polls.csv"
columns = { date = "Date", pollster = "Firm", tpp.Red = "Red" }
"""


@pytest.fixture
def folder(tmp_path):
    rows = [f"2026-03-{day:02},{'AB'[day % 2]},{51 + day % 3}" for day in range(1, 29)]
    (tmp_path / "polls.csv").write_text("\n".join(["Date,Firm,Red", *rows]))
    (tmp_path / "reporter.toml").write_text(CONFIG)
    return tmp_path


def test_a_notebook_gets_arviz_data(folder):
    project = reporter.load(folder)
    project.ingest()
    fit = project.fit(as_of="2026-03-20")
    assert (project.polls()["poll"].nunique(), fit.polls["poll"].nunique()) == (28, 20)
    assert fit.to_arviz().posterior.sizes["chain"] > 1


def test_a_mistyped_series_names_the_right_one(folder):
    with pytest.raises(ConfigError, match="Did you mean 'tpp'"):
        reporter.load(folder).fit("ttp")


def test_a_date_that_is_not_iso_text_says_how_to_write_it(folder):
    with pytest.raises(ConfigError, match="2024-05-31"):
        reporter.load(folder).polls(as_of="1 May 2020")


def test_a_seats_rule_that_real_seats_contradict_is_refused(tmp_path):
    (tmp_path / "reporter.toml").write_text("""
        title = "Polls"
        [series.votes]
        model = "primary"
        answers = ["Red", "Blue", "Others"]
        seats = { total = 100, method = "dhondt" }
        [[series.votes.elections]]
        date = 2024-05-01
        result = { Red = 50, Blue = 45 }
        seats = { Red = 80, Blue = 20 }
        [[sources]]
        path = "polls.csv"
        columns = { date = "Date", pollster = "Firm", votes.Red = "Red", votes.Blue = "Blue" }
    """)
    with pytest.raises(ConfigError, match="far out"):
        reporter.load(tmp_path)


def test_a_broken_source_is_loud(folder):
    (folder / "polls.csv").unlink()
    with pytest.raises(ReporterError, match=r"polls\.csv"):
        reporter.load(folder).ingest()


def test_importing_the_package_loads_nothing_else():
    code = "import sys, reporter; sys.exit(bool({'pydantic', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
