"""The decisions about deliveries, which need no store or server."""

import datetime as dt
from dataclasses import replace

import pytest

from reporter.publish.channel import NotSent, Unavailable
from reporter.publish.plan import end_of_rate_limit, group_open, plan_closing, plan_queueing
from reporter.store.outbox import Delivery

NOW = dt.datetime(2026, 3, 1, tzinfo=dt.UTC)
ROW = Delivery(1, "edition", "2026-03-01", 1, "email", "ann", "pending", "", {}, 0, None, NOW, NOW)


@pytest.mark.parametrize(
    ("state", "revision", "news", "action"),
    [
        (None, 1, True, "add"),
        (None, 2, False, None),  # nobody is sent the correction of what they never had
        ("sent", 1, True, None),
        ("unknown", 1, True, None),
        ("failed", 1, True, "revive"),
        ("sent", 2, False, "add"),
        ("skipped", 2, False, None),
    ],
)
def test_what_is_queued(state, revision, news, action):
    last = state and replace(ROW, state=state)
    assert plan_queueing(last, revision, news=news) == action


def test_a_delivery_in_doubt_is_never_closed_for_the_user():
    assert plan_closing(ROW, [], "", NOW)[0] == "dropped"
    assert plan_closing(replace(ROW, state="unknown"), [], "", NOW) is None


def test_a_rate_limit_is_obeyed_for_a_day_at_most():
    assert end_of_rate_limit(NotSent("Busy."), NOW) is None
    assert end_of_rate_limit(Unavailable("Busy.", 60), NOW) == NOW + dt.timedelta(minutes=1)
    assert end_of_rate_limit(Unavailable("Busy.", 1e12), NOW) == NOW + dt.timedelta(days=1)


def test_waiting_becomes_a_fault_after_a_day_and_is_told_once_for_all_who_share_it():
    rows = [replace(ROW, id=2, target="bob"), ROW]
    [early], [late] = group_open(rows, NOW), group_open(rows, NOW + dt.timedelta(hours=25))
    assert (early.is_fault, late.is_fault) == (False, True)
    assert "email ann and 1 more" in late.text


def test_a_long_list_is_decided_with_all_unless_that_would_decide_others_too():
    rows = [replace(ROW, id=number, state="unknown") for number in range(1, 8)]
    assert "`reporter resolve --all --sent`" in group_open([*rows, ROW], NOW)[0].text
    refused = replace(ROW, id=9, state="failed")
    assert "resolve 1 2 3 4 5 6 7 --sent" in group_open([*rows, refused], NOW)[0].text
