import logging.handlers

import pytest

from reporter.publish import notices
from reporter.publish.deliver import send_notices
from tests.publish.desk import FEBRUARY, JANUARY


@pytest.fixture
def hook(start):
    return start("notices")


@pytest.fixture
def desk(new_desk, hook):
    return new_desk(hook.table)


def report(desk, event="source", **faults):
    notices.set_standing(desk.db, desk.channels, event, faults, desk.now)
    return desk.run()


def test_a_new_edition_is_announced_with_its_link(desk, hook):
    desk.publish()
    desk.run()
    [notice] = hook.posts(desk)
    assert notice.startswith(f"{desk.name}: new edition\n{desk.headline()}")
    assert notice.endswith(f"{desk.url}/{JANUARY}/")


def test_a_standing_fault_gives_one_notice_and_another_only_if_it_returns(desk, hook):
    for attempt in range(3):
        report(desk, wiki=f"Unreachable, attempt {attempt}")
    report(desk, "draft", wiki="Waiting")
    report(desk, wiki="Unreachable", sheet="Lost a column")
    report(desk, sheet="Lost a column")
    report(desk, wiki="Unreachable again", sheet="Lost a column")
    assert [notice["message"] for notice in hook.items.values()] == [
        *("Unreachable, attempt 0", "Waiting", "Lost a column", "Unreachable again")
    ]


def test_a_channel_that_stays_down_gives_one_notice(desk, hook, start):
    mail = start("email")
    mail.replies["MAIL", "polls@example.org"] = "421 Busy"
    hook.table["events"] = ["delivery"]
    desk.tables.append(mail.table | {"to": ["ann@example.org", "bob@example.org"]})
    for edition in (JANUARY, JANUARY, FEBRUARY):
        desk.publish(edition)
        assert desk.run().faults
    [notice] = hook.posts(desk)
    assert "a delivery needs attention" in notice and "421 Busy" in notice


def test_a_notice_that_could_not_be_sent_is_sent_later(desk, hook, refusing_port, monkeypatch):
    monkeypatch.setenv("TEST_WEBHOOK", f"json://127.0.0.1:{refusing_port}/")
    assert report(desk, wiki="Read timed out, error=500").retry
    monkeypatch.setenv("TEST_WEBHOOK", hook.address)
    assert report(desk, wiki="Read timed out, error=500").faults == []
    assert len(hook.items) == 1


def test_notices_alone_can_be_sent(desk, hook):
    desk.publish()
    notices.notify(desk.db, desk.channels, "run", "failed", "site/ is not ours", desk.now)
    send_notices(desk.db, desk.channels, lambda: desk.now)
    assert desk.states() == ["pending", "sent"]


def test_a_store_that_cannot_be_written_still_gives_one_notice(desk, hook):
    for spell in (1, 2):
        desk.db.execute("PRAGMA query_only = ON")
        for _ in range(2):
            notices.notify(desk.db, desk.channels, "run", "failed", "The disk is full", desk.now)
        desk.db.execute("PRAGMA query_only = OFF")
        report(desk, "run")
        assert len(hook.items) == spell


def test_a_notice_pings_nobody(desk, hook):
    report(desk, wiki="Firm @everyone <!channel> <@U1>")
    assert not any(ping in hook.posts(desk)[0] for ping in ("@everyone", "<!channel", "<@U1"))


def test_the_address_is_not_logged_retried_or_redirected(desk, hook, start, monkeypatch):
    log = logging.handlers.BufferingHandler(1000)
    monkeypatch.setattr(logging.root, "handlers", [log])
    elsewhere = start("ghost")
    monkeypatch.setenv("TEST_WEBHOOK", f"{hook.address}?redirect=yes&retry=2&optional=yes")
    hook.forced = (307, b"", {"Location": elsewhere.url})
    outcome = report(desk, wiki="Unreachable")
    assert (len(hook.requests), elsewhere.requests) == (1, [])
    logged = [record.getMessage() for record in log.buffer]
    assert "h00kt0ken" not in "".join([*outcome.faults, *logged])
    assert outcome.retry


@pytest.mark.parametrize(
    ("address", "accepted"),
    [
        ("jsons://hooks.invalid/token", True),
        ("tgram://123456789:abcdefg_hijklmnop/1234", True),
        ("ntfy://topic", True),
        ("json://hooks.invalid/token", False),
        ("jsons://hooks.invalid/token?verify=no", False),
        ("mailtos://me:token@mail.invalid?mode=insecure", False),
        ("mailto://me:token@localhost?smtp=mail.invalid", False),
        ("no address", False),
    ],
)
def test_only_verified_tls_leaves_the_machine(desk, monkeypatch, address, accepted):
    monkeypatch.setenv("TEST_WEBHOOK", address)
    works, found = desk.check()  # which only parses it
    assert works == accepted and address not in found
