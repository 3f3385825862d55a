"""Usage, exit statuses, tables and the terminal."""

import csv
import http.client
import io
import os
import subprocess
import sys
import threading

import pytest

from reporter.cli.server import Draft, open_server
from reporter.errors import ReporterError

HEAVY = {
    "numpy", "pandas", "scipy", "xarray", "arviz", "pymc", "nutpie", "stanli", "cmdstanpy",
    "matplotlib", "weasyprint", "requests", "apprise",
}  # fmt: skip
SEATS = """
[series.votes]
model = "primary"
answers = ["Red", "Blue", "Others"]
seats = { total = 100, method = "dhondt" }
[[series.votes.elections]]
date = 2025-01-01
result = { Red = 60, Blue = 40 }
seats = { Red = 62, Blue = 38 }
"""


def add_seats(office):
    office.configure(SEATS)
    office.edit('tpp.Blue = "Blue"', 'tpp.Blue = "Blue"\nvotes.Red = "Red"\nvotes.Blue = "Blue"')


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "reporter", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}


def test_commands_with_nothing_to_do_import_no_model_or_chart_library(office):
    office.edit('[[publish]]\nkind = "test"', "")
    add_seats(office)
    office("run --now")
    for command in ("--help", "status", "run --now", "run --due"):
        modules = imported_by(*command.split())
        assert "typer" in modules
        assert not modules & HEAVY


@pytest.mark.parametrize(
    "command",
    ["run", "run --due", "run --dry-run", "ingest", "polls", "fit", "backtest", "approve", "status",
     "check", "preview", "restyle", "send", "backup x.zip", "resolve 1 --sent"],
)  # fmt: skip
def test_without_a_tracker_a_command_points_to_init_and_writes_nothing(office, command):
    for file in office.folder.iterdir():
        file.unlink()
    assert "reporter init" in office(command, status=2).err
    assert not any(office.folder.iterdir())


def test_run_now_in_an_empty_folder_writes_the_built_in_tracker(office):
    for file in office.folder.iterdir():
        file.unlink()
    assert "There was no reporter.toml" in office("run --now").err
    assert (office.archive, office.sent) == (["2026-03-01"], [])


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run --now --due", "cannot go with"),
        ("run --now --as-of 3/5/2025", "Write it like 2025-05-03"),
        ("run --nwo", "--now"),
        ("fit --series ttp", "Did you mean 'tpp'?"),
        ("backtest --from 2026-02-01 --to 2026-01-01", "is after"),
        ("ingest --accept nowhere", "polls.csv"),
        ("init", "australia"),
        ("init australia", "reporter.toml"),
        ("init atlantis elsewhere", "australia"),
        ("backup nowhere/x.zip", "no folder"),
    ],
)
def test_wrong_usage_exits_2_and_says_what_to_do(office, command, message):
    result = office(command, status=2)
    assert (message in result.err, result.out) == (True, "")


def test_init_from_a_file_takes_a_folder(office, monkeypatch):
    assert "cd mine && reporter run --dry-run" in office("init --from polls.csv mine").err
    monkeypatch.chdir("mine")
    assert "7 new" in office("ingest").err


def test_polls_prints_the_fixed_columns_first(office):
    assert "reporter ingest" in office("fit", status=1).err
    office.add_poll(345, "2026-02-01", "Typo")
    office("ingest")
    out = office("polls --csv").out
    assert out.startswith("series,answer,pollster,start,end,sample_size,share,status,reason")
    rows = list(csv.reader(io.StringIO(out)))
    assert ["tpp", "Red", "Acme", "2026-01-01", "2026-01-01", "1000", "51.0", "used", ""] in [
        row[:9] for row in rows
    ]
    assert {row[7] for row in rows if row[2] == "Typo"} == {"held"}
    assert "Red 51.0, Blue 49.0" in office("polls").out


def test_source_text_is_neither_markup_nor_a_control_sequence_nor_a_formula(office):
    office.add_poll(firm="=[/red]:smile:\x1b[2J\x9b")
    ingested, listed = office("ingest").err, office("polls").out
    for text in (ingested, listed):
        assert "[/red]:smile:" in text
        assert not {"\x1b", "\x9b"} & set(text)
    assert ",'=[/red]" in office("polls --csv").out


def test_a_large_change_is_taken_only_when_accepted(office):
    for day in range(1, 28):
        office.add_poll(day=f"2026-02-{day:02}", firm="Beacon")
    office("ingest")
    polls = office.folder / "polls.csv"
    polls.write_text("".join(polls.read_text().splitlines(keepends=True)[:8]))
    assert "--accept" in office("ingest", status=1).err
    assert "27 withdrawn" in office("ingest --accept polls.csv").err


def test_check_tries_everything_and_stores_nothing(office):
    found = office("check").err
    assert "7 polls listed" in found
    assert "It listens." in found
    assert "No polls are stored" in office("polls").err
    (office.folder / "polls.csv").unlink()
    assert "FAILED polls.csv" in office("check", status=1).err


def test_a_seats_rule_is_tried_by_check_and_before_any_fit(office):
    add_seats(office)
    told = office("check").err
    assert "seats of votes: 100 seats by dhondt, no general threshold" in told
    assert "2025-01-01, the rule misplaces 2 of 100 seats" in told
    office.edit("Red = 62, Blue = 38", "Red = 82, Blue = 18")
    for command in ("check", "run --now", "seats", "fit"):
        told = office(command, status=2).err
        assert "line 18: series.votes.elections[1].seats: the seats rule is far out" in told
    assert office.built == []


@pytest.mark.parametrize(
    ("won", "left_out"),
    [("38", 0), ("35, Others = 3", 0), ("34, Others = 4", 4), ("34", 4), ("8, Others = 30", 30)],
)
def test_seats_are_not_counted_where_the_remainder_wins_many(office, won, left_out):
    add_seats(office)
    office.edit("Blue = 38", f"Blue = {won}")
    told = office("check", status=2 if left_out else 0).err
    assert (f"{left_out} of 100 seats went to parties that are not among" in told) == bool(left_out)


def test_a_bug_is_reported_and_logged_without_its_secrets(office, monkeypatch, capsys):
    from reporter.cli.app import execute

    monkeypatch.setattr("reporter.publish.secrets._hidden", {"hunter2"})
    monkeypatch.setattr(office.stages, "build_edition", lambda *_, **__: int("hunter2"))
    assert execute(["run", "--now"], office.stages) == 1
    for told in (capsys.readouterr().err, office("status").out, office.notices[0][1]):
        assert "A bug in reporter" in told and "hunter2" not in told


def test_the_preview_serves_the_site_and_drafts_and_nothing_else(office):
    office.write("site/index.html", "The site.")
    office.write("elsewhere/index.html", "The draft.")
    office.write("site/2026-01-01/index.html", "An older edition.")
    office.write("top/series/tpp/index.html", "The series, with the draft.")
    drafts = {3: Draft("2026-03-01", office.folder / "elsewhere")}
    read = set()
    server = open_server(office.site, lambda: drafts, lambda _: office.folder / "top", read.add, 0)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def get(path, **headers):
        connection = http.client.HTTPConnection(*server.server_address)
        connection.request("GET", path, headers=headers)
        with connection.getresponse() as response:
            if moved := response.getheader("Location"):
                return get(moved, **headers)
            return response.read().decode() if response.status == 200 else response.status

    with server:
        assert server.server_address[0] == "127.0.0.1"
        assert (get("/"), get("/draft-3/")) == ("The site.", "The draft.")
        assert get("/../reporter.toml") == get("/draft-3/../reporter.toml") == 404
        assert get("/draft-3/", Host="example.org") == 403
        assert get("/preview-3/series/tpp/") == "The series, with the draft."
        assert get("/preview-3/2026-01-01/") == "An older edition."
        drafts[4] = drafts.pop(3)
        assert (get("/"), read) == ("The site.", {3})
        assert get("/draft-3/") == get("/preview-3/2026-03-01/") == get("/draft-4/") == "The draft."
        assert read == {3, 4}
        drafts.clear()
        assert get("/preview-4/2026-03-01/") == "The site."
        with pytest.raises(ReporterError, match="Cannot use port"):
            open_server(office.site, dict, None, None, server.server_port)
        server.shutdown()


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("streams", ["", ">&- 2>/dev/full"], ids=["closed pipe", "full log"])
def test_a_command_goes_on_when_its_messages_cannot_be_written(office, streams):
    office.edit('[[publish]]\nkind = "test"', "")
    reader, writer = os.pipe()
    os.close(reader)
    command = ["sh", "-c", f'exec "$0" -m reporter ingest {streams}', sys.executable]
    with os.fdopen(writer, "w") as pipe:
        assert subprocess.run(command, stderr=pipe).returncode == 0
    assert "Acme" in office("polls").out
