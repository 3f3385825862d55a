"""The gate's rules on simulated polls, for each kind of question."""

import datetime as dt
import random
import shutil
from dataclasses import replace

import pytest

from reporter.analysis import build_edition
from reporter.analysis.doubts import find_doubts
from reporter.config import load_tracker
from reporter.edition.inputs import Inputs, Published
from reporter.models import fit_series
from reporter.polls.ingest import ingest
from reporter.polls.load import load_polls
from reporter.starter import init_builtin
from reporter.store.database import connect
from tests.gate.newsroom import DECEMBER, FEBRUARY, JANUARY, doubted, ingested, kinds, make

FIRMS = ("Acme", "Borealis", "Cygnus", "Delta")
SOURCE = """
[[sources]]
path = "polls.csv"
[sources.columns]
date = "Date"
pollster = "Firm"
sample_size = "n"
"""


class Polled:
    """Four firms in turn, every third day from September, with November's edition published."""

    def __init__(self, folder, model, levels, firms=FIRMS, unmapped=()):
        self.folder, self.levels, self.firms = folder, levels, firms
        self.answers = [answer for answer in levels if answer not in unmapped]
        self.model = model
        self.old = self.rows(dt.date(2026, 9, 1), [{}] * 30)
        self.first = make(folder, *self.files([]), DECEMBER)

    def rows(self, first, changes):
        """A poll for each of `changes`, which gives its firm or the levels that differ."""
        rows, noise = [], random.Random(str(first))
        for n, change in enumerate(changes):
            shares = [change.get(a, level) + noise.gauss(0, 1) for a, level in self.levels.items()]
            total = sum(change.get(a, level) for a, level in self.levels.items())
            cells = [f"{share * total / sum(shares):.1f}" for share in shares]
            firm = change.get("firm", self.firms[n % len(self.firms)])
            rows.append(",".join([str(first + dt.timedelta(3 * n)), firm, "1200", *cells]))
        return rows

    def files(self, rows, keys="", top=""):
        series = f'[series.q]\nmodel = "{self.model}"\nanswers = {self.answers}\n{keys}'
        columns = "\n".join(f'q.{answer} = "{answer}"' for answer in self.answers)
        polls = "\n".join([",".join(["Date,Firm,n", *self.levels]), *self.old, *rows])
        return f'title = "T"\n{top}\n{series}{SOURCE}{columns}', polls

    def next(self, *changes, **config):
        """The next edition, with ten more polls of which the last have these changes."""
        rows = self.rows(dt.date(2026, 12, 3), [{}] * (10 - len(changes)) + list(changes))
        # Forget other tests' rows, which these would otherwise seem to correct.
        shutil.rmtree(self.folder / ".reporter")
        ingested(self.folder, *self.files([]))
        return make(self.folder, *self.files(rows, **config), JANUARY, previous=self.first)


def red(share, **more):
    return {"Red": share, "Blue": 100 - share, **more}


@pytest.fixture(scope="module")
def sides(tmp_path_factory):
    return Polled(tmp_path_factory.mktemp("sides"), "two-party", red(54))


@pytest.fixture(scope="module")
def parties(tmp_path_factory):
    levels = {"Red": 36, "Blue": 30, "Green": 16, "Gold": 8, "Grey": 3, "Others": 7}
    return Polled(tmp_path_factory.mktemp("parties"), "primary", levels, unmapped=["Grey"])


def test_a_large_move_needs_three_firms(sides):
    assert doubted(sides.next(*[red(62)] * 2)) == {"Acme 2026-12-27", "Borealis 2026-12-30"}
    assert kinds(sides.next(*[red(62)] * 4)) == []


def test_one_firm_cannot_vouch_for_itself_while_others_poll(sides):
    draft = sides.next(*[red(65, firm="Acme")] * 3)
    assert doubted(draft) == {f"Acme 2026-12-{day}" for day in (24, 27, 30)}


def test_a_tracker_of_one_firm_needs_three_polls(tmp_path):
    alone = Polled(tmp_path, "two-party", red(54), firms=["Acme"])
    assert len(doubted(alone.next(*[red(62)] * 2))) == 2
    assert kinds(alone.next(*[red(62)] * 4)) == []


def test_a_wild_poll_is_held_though_the_estimate_has_recovered(sides):
    draft = sides.next(red(39), {}, {}, {}, {})
    assert (kinds(draft), doubted(draft)) == (["wild-poll"], {"Borealis 2026-12-18"})


def test_a_firm_that_loses_its_lean_and_agrees_with_the_rest_is_not_wild(tmp_path):
    polled = Polled(tmp_path, "two-party", red(54))
    polled.old += polled.rows(dt.date(2026, 10, 2), [red(42, firm="Echo")] * 9)
    polled.first = make(tmp_path, *polled.files([]), DECEMBER)
    rows = polled.rows(dt.date(2026, 12, 3), [{}, {}, {"firm": "Echo"}, {}, {}])
    assert kinds(make(tmp_path, *polled.files(rows), JANUARY, previous=polled.first)) == []


def test_a_huge_move_is_held_whoever_confirms_it_unless_a_break_explains_it(sides):
    assert kinds(sides.next(*[red(70)] * 8)) == ["huge-move"]
    assert kinds(sides.next(*[red(70)] * 8, keys="breaks = [2026-12-08]")) == []
    assert kinds(sides.next(*[red(35)] * 2, keys="breaks = [2026-12-26]")) == []


def test_the_second_month_of_a_huge_move_is_not_held_again(sides):
    approved = sides.next(*[red(68)] * 8)
    rows = (sides.folder / "polls.csv").read_text().splitlines()[31:]
    rows += sides.rows(dt.date(2027, 1, 5), [red(81)] * 8)
    later = make(sides.folder, *sides.files(rows), FEBRUARY, previous=approved)
    assert (kinds(approved), kinds(later)) == (["huge-move"], [])


def test_a_move_to_an_elections_result_is_no_surprise(sides):
    election = "elections = [{ date = 2026-12-26, result = { Red = 48, Blue = 52 } }]"
    assert len(doubted(sides.next(*[red(48.5)] * 2))) == 2
    assert kinds(sides.next(*[red(48.5)] * 2, keys=election)) == []


def test_a_firms_first_figure_for_a_party_gets_more_leeway(parties):
    odd = {"Green": 23.5, "Red": 32, "Blue": 26.5}
    assert kinds(parties.next(odd, {}, {}, {})) == ["wild-poll"]
    assert kinds(parties.next(odd | {"firm": "Echo"}, {}, {}, {})) == []


def test_sides_that_change_columns_are_held_but_a_steady_slide_is_not(sides):
    draft = sides.next(*[red(46)] * 6)
    assert (kinds(draft), len(doubted(draft))) == (["exchanged-columns"], 6)
    assert kinds(sides.next(*(red(53.3 - 0.7 * n) for n in range(10)))) == []


def test_two_lesser_parties_that_change_columns(parties):
    (doubt,) = parties.next(*[{"Green": 8, "Gold": 16}] * 10).edition.doubts
    assert doubt.kind == "exchanged-columns"
    assert "q.Green" in doubt.message and "q.Gold" in doubt.message


def test_a_lead_among_many_parties_that_two_rows_reverse(parties):
    assert len(doubted(parties.next(*[{"Red": 27, "Blue": 34, "Green": 21}] * 2))) == 2


def test_an_unmapped_column_is_held_only_once_it_is_a_real_party(parties):
    assert kinds(parties.next(*[{"Grey": 4, "Red": 35}] * 10)) == []
    assert kinds(parties.next(*[{"Grey": 9, "Red": 33, "Blue": 27}] * 6)) == ["new-party"]


def test_a_choice(tmp_path):
    choice = Polled(tmp_path, "choice", {"Yes": 46, "No": 37})
    assert kinds(choice.next(*[{"Yes": 37, "No": 46}] * 5)) == ["exchanged-columns"]
    assert len(doubted(choice.next(*[{"Yes": 33, "No": 52}] * 2))) == 2


def test_leaders_side_by_side_are_judged_apart_and_together(tmp_path, two_cores):
    config = (
        'title = "T"\n[series.pm]\nmodel = "popularity"\nleaders = ["Ash", "Birch"]'
        f'{SOURCE}leader = "Who"\npm.approve = "Good"'
    )

    def edition(date, *last, **earlier):
        noise, rows = random.Random(1), ["Date,Firm,n,Who,Good"]
        for n, levels in enumerate([(45, 36)] * (40 - len(last)) + list(last)):
            day = dt.date(2026, 9, 3) + dt.timedelta(3 * n)
            for who, level in zip(("Ash", "Birch"), levels, strict=True):
                rows.append(f"{day},{FIRMS[n % 4]},1200,{who},{noise.gauss(level, 1):.1f}")
        return make(tmp_path, config, "\n".join(rows), date, **earlier)

    first = edition(DECEMBER)
    (doubt,) = edition(JANUARY, *[(45, 56)] * 8, previous=first).edition.doubts
    assert (doubt.kind, doubt.leader) == ("huge-move", "Birch")
    assert kinds(edition(JANUARY, *[(36, 45)] * 8, previous=first)) == ["exchanged-columns"]


def test_an_excluded_firm_under_a_new_spelling(sides):
    rule = '[polls]\nexclude = [{ pollster = "Echo", reason = "Paid for" }]'
    polls = [{"firm": "Echo"}, {"firm": "Echo Research Ltd"}, {"firm": "Foxtrot"}]
    draft = sides.next(*polls, top=rule)
    assert (kinds(draft), doubted(draft)) == (["excluded-firm"], {"Echo Research Ltd 2026-12-27"})
    rows = sides.rows(dt.date(2026, 10, 1), polls)
    first = make(sides.folder, *sides.files(rows, top=rule), DECEMBER)
    assert doubted(first) == {"Echo Research Ltd 2026-10-04"}
    alias = '"Echo Research Ltd" = "Echo"'
    assert alias in draft.edition.doubts[0].message
    assert kinds(sides.next(*polls, top=f"{rule}\n[polls.aliases]\n{alias}")) == []


@pytest.mark.parametrize(
    ("firms", "last", "cause"),
    [
        (
            [f"Firm {n}" for n in range(30)],
            {},
            "31 of its 31 polls are by firms with no other poll",
        ),
        (FIRMS, red(62), "Acme's poll ending 2026-11-30, with"),
        (FIRMS, {}, "No poll stands out"),
    ],
)
def test_a_fit_that_fails_its_checks_is_given_its_likely_cause(tmp_path, firms, last, cause):
    polled = Polled(tmp_path, "two-party", red(54), firms=firms)
    rows = polled.rows(dt.date(2026, 11, 30), [last | {"firm": "Acme"}])
    published = make(tmp_path, *polled.files(rows), DECEMBER)
    tracker, report = load_tracker(tmp_path), published.edition.headline
    table = published.inputs.polls.assign(unmapped=None)
    fit = fit_series("q", tracker.series["q"], table, refit=True)
    failed = replace(fit, diagnostics=replace(fit.diagnostics, problems=("It is stuck.",)))
    (doubt,) = find_doubts(report, {"": failed}, table, tracker.polls, None, report)
    assert doubt.kind == "diagnostics"
    assert "It is stuck." in doubt.message
    assert cause in doubt.message


def test_the_ipsos_poll_of_august_2018_is_published(tmp_path):
    tracker = load_tracker(init_builtin("australia", tmp_path, live=False).parent)
    tpp = tracker.series["tpp"].model_copy(update={"start": dt.date(2018, 1, 1)})
    db = connect(tmp_path)
    ingest(tracker, db, today=JANUARY, offline=True)
    tracker = tracker.model_copy(update={"series": {"tpp": tpp}})
    polls, made, previous = load_polls(tracker, db), dt.datetime.now(dt.UTC), None
    db.close()
    for date in (dt.date(2018, 8, 1), dt.date(2018, 8, 18)):
        edition = build_edition(tracker, polls, date=date, made=made, previous=previous)
        previous = Published(edition, Inputs.of(tracker, polls[polls["end"] <= str(date)]))
    assert ("Ipsos", 55) in [(p.pollster, p.shares["Labor"]) for p in edition.headline.new_polls]
    assert edition.doubts == ()


def test_a_result_that_the_polls_of_its_time_contradict_is_doubted_once(tmp_path):
    polled = Polled(tmp_path, "primary", {"Red": 38, "Blue": 42, "Green": 12, "Others": 8})

    def with_result(red, previous):
        result = f"{{ Red = {red}, Blue = 41.0, Green = 11.5 }}"
        keys = f"elections = [{{ date = 2026-08-20, result = {result} }}]"
        return make(tmp_path, *polled.files([], keys), JANUARY, previous=previous)

    assert kinds(with_result(33.0, polled.first)) == []
    slipped = with_result(3.8, polled.first)
    assert kinds(slipped) == ["election-result"]
    assert "q.Red 3.8, but the polls of that time have 3" in slipped.edition.doubts[0].message
    assert kinds(with_result(3.8, slipped)) == []
