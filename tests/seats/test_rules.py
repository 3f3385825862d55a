import tomllib

import pytest

from reporter.config import Series
from reporter.config.base import validate
from reporter.config.seats import check_recounts, misplaced, recount
from reporter.errors import ConfigError
from reporter.paths import asset

ANSWERS = ["Red", "Blue", "Green", "Gold", "Others"]
RULE = {"total": 100, "method": "sainte-lague", "threshold": 5}
RESULT = {"Red": 45, "Blue": 36, "Green": 9, "Gold": 4}


def series(seats=RULE, won=None, result=RESULT, **more):
    elections = [{"date": "2024-05-01", "result": result, "seats": won}] if won else []
    values = {"model": "primary", "answers": ANSWERS, "seats": seats, "elections": elections}
    return validate(Series, values | more, "series.votes")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"seats": {"total": 100}}, "add method"),
        ({"seats": {"method": "hare"}}, "total of seats, a threshold"),
        ({"seats": RULE | {"method": "d'hondt"}}, "Did you mean 'dhondt'"),
        ({"seats": RULE | {"threshold": 0.05}}, "in per cent"),
        ({"seats": RULE | {"first_divisor": 1.2}}, "modified-sainte-lague"),
        ({"seats": RULE | {"exempt": ["Gould"]}}, "seats.exempt: .* Did you mean 'Gold'"),
        ({"seats": RULE | {"exempt": ["Others"]}}, "remainder"),
        ({"seats": RULE | {"thresholds": {"Pact": 8}}}, "not among"),
        ({"blocs": {"Left": ["Red", "Red"]}}, "once"),
        ({"blocs": {"Left": ["Red", "Others"]}}, "blocs.Left: .*remainder"),
        ({"blocs": {"Red": ["Red", "Green"]}}, "another"),
        ({"model": "two-party", "answers": ["Red", "Blue"]}, 'model = "primary"'),
        ({"won": {"Red": 50, "Bleu": 50}}, "Did you mean 'Blue'"),
        ({"won": {"Red": 50, "Blue": 50}, "result": {"Red": 50}}, "give its share"),
    ],
)
def test_a_faulty_rule_is_refused_with_its_remedy(given, message):
    with pytest.raises(ConfigError, match=message):
        series(**given)


@pytest.mark.parametrize(
    ("rule", "won"),
    [
        (RULE, {"Red": 68, "Blue": 31, "Green": 1}),  # single-member districts
        (RULE | {"threshold": 0}, {"Red": 50, "Blue": 40, "Green": 10}),
        (RULE, {"Red": 48, "Blue": 38, "Green": 10, "Gold": 4}),  # an exemption left out
        (RULE | {"total": 150}, {"Red": 50, "Blue": 40, "Green": 10}),
    ],
)
def test_a_rule_far_from_the_real_seats_is_refused(rule, won):
    with pytest.raises(ConfigError, match=r"elections\[1\].seats: the seats rule is far out"):
        check_recounts({"votes": series(rule, won)})


def test_a_rule_that_districts_bend_a_little_is_kept():
    kept = series(won={"Red": 53, "Blue": 39, "Green": 7, "Others": 1})
    check_recounts({"votes": kept})
    assert misplaced(recount(kept, kept.elections[0]), kept.elections[0].seats) == 4


@pytest.mark.parametrize(("country", "most"), [("germany", 1), ("sweden", 0)])
def test_built_in_rules_give_the_official_seats(country, most):
    config = tomllib.loads((asset("data") / country / "reporter.toml").read_text("utf-8"))
    votes = Series(**config["series"]["votes"])
    check_recounts({"votes": votes})
    # Germany's one seat is the SSW's, whose votes are among the others.
    assert max(misplaced(recount(votes, e), e.seats) for e in votes.elections if e.seats) == most
