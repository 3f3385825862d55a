import numpy as np

from reporter.analysis.flows import implied_share
from reporter.analysis.record import record
from reporter.config import Series
from tests.analysis.inputs import PRIMARY, TWO_PARTY, ago, as_table, drawn, poll


def with_flows(levels, *flows, answers=PRIMARY["answers"]):
    elections = [{"date": ago(3000 - 1000 * n), "flows": flow} for n, flow in enumerate(flows)]
    series = PRIMARY | {"answers": answers, "elections": elections, "contest": "tpp"}
    fit = drawn(series, levels)
    fit.name = "votes"
    return implied_share(fit, {"votes": fit.series, "tpp": Series(**TWO_PARTY)})


def test_flows_give_back_an_official_result():
    # Australia, 2025: the Electoral Commission's primary votes and flows. Labor won 55.22.
    found = with_flows(
        {0: (34.56, 31.82, 12.20, 6.40, 15.02)},
        {"Green": 88.19, "Orange": 25.50, "Others": 54.55},
        answers=["Red", "Blue", "Green", "Orange", "Others"],
    )
    assert (found.side, found.contest) == ("Red", "tpp")
    assert abs(found.by_election[0].level.mean - 55.22) < 0.2


def test_each_election_has_its_figure_and_each_party_its_sensitivity():
    found = with_flows(
        {9: (35, 35, np.nan, 30), 0: (35, 35, 20, 10)},
        {"Green": 70, "Others": 50},
        {"Green": 80, "Others": 40},
    )
    assert [each.level.mean for each in found.by_election] == [54, 55]
    assert found.by_election[1].trend == (47, 55)
    green = found.shifts[0]
    assert (green.answer, green.per_ten, green.at_lowest, green.at_highest) == ("Green", 2, 53, 55)


def test_a_party_that_did_not_stand_flows_as_the_remainder_did():
    found = with_flows({0: (35, 35, 20, 10)}, {"Others": 50})
    assert found.by_election[0].level.mean == 50


def test_incomplete_flows_imply_nothing():
    assert with_flows({0: (35, 35, 20, 10)}, {"Green": 80}, {}) is None


def test_a_miss_is_given_or_comes_from_each_firms_final_poll():
    elections = [
        {"date": ago(2000), "result": {"Red": 50}},
        {"date": ago(1000), "miss": -4},
        {"date": ago(100), "result": {"Red": 50}},
    ]
    polls = [
        poll(130, "Early", 70), poll(110, "A", 60), poll(103, "A", 53), poll(101, "B", 51),
        poll(102, "Held", 90, status="held"), poll(100, "Exit", 50),
    ]  # fmt: skip
    found = record("tpp", Series(**TWO_PARTY, elections=elections), as_table("tpp", polls))
    assert [(miss.points, miss.polls) for miss in found.elections] == [(-4, None), (2, 2)]
    assert found.typical == 3


def test_a_miss_is_no_more_precise_than_what_it_comes_from():
    def miss(shares, **given):
        election = {"date": ago(100), "result": {"Red": 50.12}} | given
        polls = [poll(102, firm, share) for firm, share in zip("ABCD", shares, strict=False)]
        found = record("tpp", Series(**TWO_PARTY, elections=[election]), as_table("tpp", polls))
        return found.typical, found.digits

    assert miss([], miss=3) == miss([53]) == (3, 0)
    assert miss([], miss=2.5) == (2.5, 1)
    assert miss([53.5]) == miss([53, 54, 53, 54]) == (3.4, 1)


def test_the_record_has_every_party_and_firm_and_the_eve_knows_nothing_later():
    shares = {"Red": 40, "Blue": 35, "Green": 20, "Others": 5}
    before = [poll(100 + back, "AB"[back % 2], shares) for back in range(1, 60, 5)]
    later = [poll(back, "A", shares | {"Red": 30, "Blue": 45}) for back in (100, 90, 80)]
    election = {"date": ago(100), "result": {"Red": 31.5, "Blue": 43.5, "Green": 20.0}}
    # The election's polls come before the series' start, and its result is an anchor.
    series = Series(**PRIMARY, elections=[election], start=ago(99), anchor=True, core=["C"])
    (found,) = record("votes", series, as_table("votes", before + later)).elections
    assert np.allclose(list(found.by_answer.values()), [8.5, -8.5, 0], atol=0.5)
    assert [firm.pollster for firm in found.firms] == ["A", "B"]
    assert abs(found.eve["Red"].mean - 40) < 0.3
    assert [found.held(party) for party in ("Red", "Blue", "Green")] == [False, False, True]
