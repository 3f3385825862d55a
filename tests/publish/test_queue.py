"""Who is sent what, as editions, corrections and changes of config arrive."""

import threading

import pytest

from reporter.errors import ConfigError
from reporter.publish.queue import enqueue
from reporter.store import outbox
from tests.publish.desk import FEBRUARY, JANUARY, MARCH
from tests.publish.loopback import VARIABLE

ANN, BOB = "ann@example.org", "bob@example.org"


@pytest.fixture
def mail(start):
    return start("email")


@pytest.fixture
def desk(new_desk, mail):
    return new_desk(mail.table)


def test_an_edition_goes_once_however_often_it_is_queued_and_run(desk, mail):
    assert [desk.publish(), desk.publish()] == [1, 0]
    assert desk.run().sent == [f"Sent {JANUARY} to email {ANN}"]
    assert desk.publish() == 0
    assert desk.run().sent == []
    assert mail.recipients() == [ANN]


def test_queueing_is_undone_with_the_callers_transaction(desk):
    enqueue(desk.db, desk.channels, JANUARY, 1, desk.now, news=True)
    desk.db.rollback()
    assert desk.rows() == []


def test_an_archive_edition_is_not_announced(desk):
    assert desk.publish(JANUARY, news=False) == desk.publish(JANUARY, 2) == 0


def test_a_later_recipient_gets_neither_back_editions_nor_their_corrections(desk, mail):
    desk.publish()
    desk.run()
    mail.table["to"] = [ANN, BOB]
    desk.publish(JANUARY, 2)
    desk.run()
    assert mail.recipients() == [ANN, ANN]
    desk.publish(FEBRUARY)
    desk.run()
    assert mail.recipients() == [ANN, ANN, ANN, BOB]


def test_a_removed_recipient_is_sent_nothing_more_until_asked_for(desk, mail):
    desk.publish()
    mail.table["to"] = [BOB]
    outcome = desk.run()
    assert "no longer in reporter.toml" in outcome.notes[0]
    assert (outcome.faults, outcome.retry, mail.received) == ([], False, [])
    mail.table["to"] = [ANN, BOB]
    assert desk.run().sent == []
    desk.publish()  # as `reporter send` does
    desk.run()
    assert mail.recipients() == [ANN, BOB]


def test_a_revision_replaces_one_that_has_not_gone_out(desk, mail):
    desk.publish()
    desk.publish(JANUARY, 2)
    desk.run()
    assert mail.posts(desk) == [desk.post(JANUARY, 2).subject]


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("wordpress", [JANUARY, FEBRUARY, MARCH]),
        ("email", [FEBRUARY, MARCH]),
        ("mastodon", [MARCH]),
    ],
)
def test_each_channel_keeps_as_much_of_a_backlog_as_suits_it(kind, expected, start, new_desk):
    service = start(kind)
    desk = new_desk(service.table)
    for edition in (JANUARY, FEBRUARY, MARCH):
        desk.wait(days=31)
        desk.publish(edition)
    outcome = desk.run()
    posts = service.posts(desk)
    assert len(posts) == len(expected) == 3 - len(outcome.notes)
    assert all(desk.headline(day) in post for day, post in zip(expected, posts, strict=True))


def test_an_old_post_is_corrected_but_a_skipped_one_is_not_posted(start, new_desk):
    service = start("mastodon")
    desk = new_desk(service.table)
    desk.publish(JANUARY)
    desk.run()
    desk.publish(FEBRUARY)
    desk.publish(MARCH)
    desk.run()
    assert [desk.publish(JANUARY, 2), desk.publish(FEBRUARY, 2)] == [1, 0]
    desk.run()
    assert [desk.headline(JANUARY, 2) in post for post in service.posts(desk)] == [True, False]


def test_a_failing_channel_holds_up_no_other(start, new_desk, mail, refusing_port):
    odd, blog = start("ghost"), start("wordpress")
    odd.forced = (200, {"not": "what Ghost answers"})
    dead = mail.table | {"port": refusing_port, "to": [BOB]}
    unset = blog.table | {"url": f"{blog.url}/other", "password_env": f"NO_{VARIABLE}"}
    desk = new_desk(dead, odd.table, unset, blog.table, mail.table)
    desk.publish()
    outcome = desk.run()
    assert desk.states() == ["pending", "pending", "pending", "sent", "sent"]
    assert outcome.retry and len(outcome.faults) == 3
    assert f"NO_{VARIABLE} is not set" in outcome.faults[2]


def test_a_stop_leaves_the_rest_for_the_next_run(desk, mail):
    desk.publish()
    stop = threading.Event()
    stop.set()
    outcome = desk.run(stop=stop)
    assert (outcome.faults, outcome.retry, mail.received) == ([], True, [])


@pytest.mark.parametrize(("decision", "copies"), [("sent", 1), ("skip", 1), ("retry", 2)])
def test_an_unknown_delivery_waits_for_the_user(desk, mail, decision, copies):
    mail.replies["DATA", ANN] = "cut"
    desk.publish()
    desk.run()
    mail.replies.clear()
    desk.publish()
    outcome = desk.run()
    [row] = outbox.deliveries(desk.db, open_only=True)
    assert f"reporter resolve {row.id} --sent" in outcome.faults[0]
    assert (row.state, outcome.retry, len(mail.received)) == ("unknown", False, 1)

    desk.resolve(row, decision)
    assert desk.run().faults == []
    assert len(mail.received) == copies
    assert len({message["Message-ID"] for message in mail.messages(desk)}) == 1
    with pytest.raises(ConfigError, match="nothing to decide"):
        desk.resolve(row, "retry")


def test_an_unknown_delivery_does_not_hold_up_the_next_edition(desk, mail):
    mail.replies["DATA", ANN] = "cut"
    desk.publish()
    desk.run()
    mail.replies.clear()
    desk.wait(days=90)
    desk.publish(MARCH)
    desk.run()
    assert desk.states() == ["unknown", "sent"]


@pytest.mark.parametrize("id", [7, 10**30])
def test_resolving_a_delivery_that_does_not_exist(desk, id):
    with pytest.raises(ConfigError, match="no delivery"):
        outbox.resolve(desk.db, [id], "sent", desk.now)
