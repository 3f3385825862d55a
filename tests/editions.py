"""Editions that the real analysis makes of simulated polls, for testing whatever reads one.

`edition()` is a routine edition with a two-party, a primary and a popularity series, and
`edition(case)` is one of `CASES`. Keywords replace its fields: `edition(revision=2)`.

Each is analysed when a test first asks for it. Processes that have the same folder in
`REPORTER_TEST_EDITIONS` share the work.
"""

import csv
import datetime as dt
import functools
import json
import math
import os
import pickle
import random
import tempfile
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from reporter.edition import Break, Credit, Edition
from reporter.edition.inputs import Inputs, Published

DATE = dt.date(2026, 6, 1)
LAST_EDITION = dt.date(2026, 5, 1)
LAST_POLL = dt.date(2026, 5, 28)
FIRMS = {"Acme Research": 1.6, "Beacon": 0.5, "Civic Pulse": 0, "Delta & Sons": -0.5,
         "Everyvoice": -1.6}  # fmt: skip
HOSTILE = '=<script>alert("x")</script> $5 & $6 @all #tag'
CREDIT = {
    "source": "polls.csv",
    "text": "Made-up figures from the Example Poll Archive",
    "url": "https://archive.example.org/polls",
    "licence": "CC BY-SA 4.0",
    "licence_url": "https://creativecommons.org/licenses/by-sa/4.0/",
    "revision": "",
}

# Each series' true levels on the last day. A vote's last answer has what the others leave.
LEVELS = {
    "tpp": {"Red": 55.0},
    "votes": {"Red": 37.0, "Blue": 31.0, "Green": 12.5, "Orange": 9.0, "Gold": 3.0},
    "pm": {"approve": 41.0, "disapprove": 49.0},
    "referendum": {"Yes": 43.0, "No": 44.0},
    "leaders": {"Archer.approve": 38.0, "Archer.disapprove": 50.0, "Brook.approve": 45.0,
                "Brook.disapprove": 35.0},
}  # fmt: skip
LEVELS["seats"] = LEVELS["votes"]
TABLES = {
    "tpp": """
        model = "two-party"
        answers = ["Red", "Blue"]
        breaks = [{ date = 2026-02-13, label = "New Blue leader" }]
        elections = [
            { date = 2022-05-21, result = { Red = 52.1, Blue = 47.9 }, miss = 1 },
            { date = 2025-09-06, result = { Red = 52.0, Blue = 48.0 }, miss = -3 },
        ]
    """,
    "votes": """
        model = "primary"
        answers = ["Red", "Blue", "Green", "Orange", "Gold", "Others"]
        [[series.votes.elections]]
        date = 2022-05-21
        flows = { Green = 85.7, Orange = 35.7, Others = 50.0 }
        [[series.votes.elections]]
        date = 2025-09-06
        result = { Red = 34, Blue = 35, Green = 12, Orange = 7, Gold = 3, Others = 9 }
        flows = { Green = 88.2, Orange = 25.5, Others = 54.6 }
    """,
    "pm": """
        model = "popularity"
        terms = [
            { leader = "Archer", start = 2025-09-08 },
            { leader = "Brook", start = 2026-02-01 },
        ]
    """,
    "referendum": 'model = "choice"\nanswers = ["Yes", "No"]',
    "leaders": 'model = "popularity"\nleaders = ["Archer", "Brook", "Castle"]',
    "flows": 'model = "two-party"\nanswers = ["Red", "Blue"]\nfrom = "votes"',
    "seats": """
        model = "primary"
        answers = ["Red", "Blue", "Green", "Orange", "Gold", "Others"]
        seats = { total = 120, method = "sainte-lague", threshold = 3 }
        blocs = { Left = ["Red", "Green"], Right = ["Blue", "Orange", "Gold"] }
        [[series.seats.elections]]
        date = 2026-01-10
        result = { Red = 34, Blue = 35, Green = 12, Orange = 7, Gold = 4, Others = 8 }
    """,
}


@dataclass(frozen=True)
class Simulation:
    """A tracker and its polls, one every six days."""

    series: tuple = ("tpp",)
    date: dt.date = DATE
    follows: bool = False  # the "first" edition, and is otherwise a first edition itself
    borrowed: tuple = ()  # series that are copied from the routine edition, with the same polls
    polls: int = 44
    rise: float = 0  # of the headline's first answer, since the last edition
    outlier: float = 0  # added to that answer in the last poll
    unlisted: str = ""  # an answer that the polls stop giving in April
    undecided: float = 0  # the part of each sample that gives no answer to a two-sided question


SIMULATIONS = {
    "first": Simulation(("tpp", "votes", "pm"), LAST_EDITION),
    "routine": Simulation(("tpp", "votes", "pm"), follows=True),
    "rise": Simulation(follows=True, borrowed=("votes", "pm"), rise=10),
    "outlier": Simulation(("tpp", "votes"), follows=True, borrowed=("pm",), outlier=5.5),
    "one-poll": Simulation(polls=1),
    "primary": Simulation(("votes",), follows=True),
    "popularity": Simulation(("pm",), follows=True),
    "choice": Simulation(("referendum",), polls=24),
    "leaders": Simulation(("leaders",), polls=24, rise=8),
    "ended": Simulation(("votes",), polls=24, unlisted="Orange"),
    "seats": Simulation(("seats",), polls=34),
    # The firms' own two-party figures fall behind, while their primary votes do not.
    "disagreement": Simulation(("tpp", "votes", "flows"), rise=-9, undecided=0.1),
}


def _rows(simulation):
    for number in range(simulation.polls):
        end = LAST_POLL - dt.timedelta(6 * number)
        firm = list(FIRMS)[-1 - number % len(FIRMS)]
        row = {
            "start": end - dt.timedelta(4),
            "end": end,
            "firm": firm,
            "sample": 2400 - 25 * number,
            "method": "phone" if FIRMS[firm] > 0 else "online",
            "link": "" if number % 2 else f"https://polls.example.org/{number}",
        }
        wave = 1.5 * math.sin(max(6 * number - 45, 0) / 50)
        news = simulation.rise * (end > LAST_EDITION) + simulation.outlier * (number == 0)
        for name in filter(LEVELS.get, simulation.series):
            chance = random.Random(f"{name} {number}")
            for place, (answer, level) in enumerate(LEVELS[name].items()):
                # What the first answer gains, the second loses.
                moved = wave + FIRMS[firm] + (news if name == simulation.series[0] else 0)
                shift = {0: 1, 1: -1}.get(place, 0) * moved
                error = chance.gauss(0, math.sqrt(level * (100 - level) / row["sample"]))
                row[f"{name} {answer}"] = round(2 * (level + shift + error)) / 2
        if "tpp Red" in row:
            decided = 1 - simulation.undecided
            row["tpp Blue"] = decided * (100 - row["tpp Red"])
            row["tpp Red"] *= decided
        if simulation.unlisted and end >= dt.date(2026, 4, 1):
            row[f"votes {simulation.unlisted}"] = ""
        yield row
        if number == 2:
            yield row | {"firm": "Fieldhouse", "sample": 3}  # held
            yield row | {"firm": "Partisan Insight", "sample": 800}  # excluded


def _config(simulation):
    tables = {name: TABLES[name] for name in simulation.series}
    if {"tpp", "votes"} <= tables.keys():
        tables["votes"] = 'contest = "tpp"' + tables["votes"]
    figures = [heading.split() for heading in next(_rows(simulation)) if " " in heading]
    columns = (f'{name}.{answer} = "{name} {answer}"' for name, answer in figures)
    return "\n".join([
        'title = "Federal polls"\nauthor = "The Polls Desk"',
        *(f"[series.{name}]\n{table}" for name, table in tables.items()),
        '[polls]\nexclude = [{ pollster = "Partisan Insight", reason = "Paid for by a party." }]',
        '[[sources]]\npath = "polls.csv"\n[sources.columns]',
        'start = "start"\nend = "end"\npollster = "firm"\nsample_size = "sample"',
        'method = "method"\nlink = "link"',
        *columns,
    ])  # fmt: skip


def _analyse(simulation):
    # The models take seconds to import, and a process that finds the edition made needs none.
    from reporter.analysis.build import build_edition
    from reporter.api import load

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "reporter.toml").write_text(_config(simulation), encoding="utf-8")
        rows = list(_rows(simulation))
        with Path(folder, "polls.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        project = load(folder)
        project.ingest()
        polls = project.polls(simulation.date)
        # A store names a poll after its figures, and every simulation must know the first's polls.
        polls["poll"] = polls["pollster"] + polls["end"].dt.strftime(" %F")
        made = build_edition(
            project.tracker,
            polls,
            date=simulation.date,
            made=dt.datetime.combine(simulation.date, dt.time(9), dt.UTC),
            previous=_published("first") if simulation.follows else None,
            credits=[Credit(**CREDIT, series=simulation.series + simulation.borrowed)],
        )
    series = made.series | {name: edition().series[name] for name in simulation.borrowed}
    return Published(made.model_copy(update={"series": series}), Inputs.of(project.tracker, polls))


@functools.cache
def _published(name):
    shared = os.environ.get("REPORTER_TEST_EDITIONS")
    if not shared:
        return _analyse(SIMULATIONS[name])
    file = Path(shared, f"{name}.pickle")
    with FileLock(file.with_suffix(".lock")):
        if not file.exists():
            file.write_bytes(pickle.dumps(_analyse(SIMULATIONS[name])))
        return pickle.loads(file.read_bytes())


def _analysed(name):
    return _published(name).edition


def with_series(edition, name, **changes):
    """`edition` with some fields of one series replaced."""
    series = edition.series[name].model_copy(update=changes)
    return edition.model_copy(update={"series": edition.series | {name: series}})


def with_headline(edition, **changes):
    return with_series(edition, edition.headline.name, **changes)


def _hostile():
    text = _analysed("outlier").to_json()
    for name in ("Red", "Acme Research"):
        text = text.replace(json.dumps(name), json.dumps(HOSTILE))
    return Edition.from_json(text)


def _fresh_break():
    routine = _analysed("routine")
    event = Break(date=DATE - dt.timedelta(1), label="New Red leader", polled=False)
    return with_headline(routine, breaks=(*routine.headline.breaks, event))


def _without_estimates(edition, name, **changes):
    if name == edition.headline.name:
        influence = edition.influence.model_copy(update={"poll": None, "firm": None})
        edition = edition.model_copy(update={"movement": {}, "influence": influence})
    return with_series(edition, name, standings={}, order=(), **changes)


def _unpolled_leader():
    rated = _analysed("popularity")
    *earlier, last = rated.headline.terms
    start = DATE - dt.timedelta(2)
    new = {"leader": "Castle", "start": start, "polls": 0, "months": (), "approve": ()}
    terms = (*earlier, last.model_copy(update={"end": start}), last.model_copy(update=new))
    return _without_estimates(rated, "pm", state="unpolled-leader", terms=terms)


def _unfitted(name):
    routine = _analysed("routine")
    nothing = {"day": None, "implied": None, "dates": (), "trend": {}, "averages": {}}
    nothing |= {"houses": (), "methods": None, "polls": tuple(routine.series[name].used[-1:])}
    return _without_estimates(routine, name, state="too-few-polls", **nothing)


CASES = {name: functools.partial(_analysed, name) for name in SIMULATIONS} | {
    "hostile": _hostile,
    "fresh-break": _fresh_break,
    "stale": lambda: edition(date=LAST_POLL + dt.timedelta(100)),
    "unpolled-leader": _unpolled_leader,
    "too-few-polls": lambda: _unfitted("votes"),
    "no-headline": lambda: _unfitted("tpp").model_copy(update={"scorecard": None}),
}


def edition(case="routine", **changes):
    return CASES[case]().model_copy(update=changes)
