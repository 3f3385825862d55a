import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.publish import deliver
from reporter.publish.channels import mastodon as mastodon_channel
from reporter.publish.text import BREAK, graphemes, shorten, social_text
from tests.publish import trials
from tests.publish.desk import JANUARY

FAMILY = "👩‍👩‍👧‍👦"  # one grapheme of 25 bytes


@pytest.fixture(params=["mastodon", "bluesky"])
def social(request, start):
    return start(request.param)


@pytest.fixture
def post(new_desk):
    def post(service, **changes):
        desk = new_desk(service.table, **changes)
        desk.publish()
        desk.outcome = desk.run()
        return desk

    return post


@pytest.mark.parametrize(
    "served",
    [(404, b""), (200, b"<html>Any address</html>"), (200, {"date": JANUARY, "revision": 0})],
    ids=["absent", "catch-all page", "another revision"],
)
def test_a_post_waits_for_its_page(social, post, host, served):
    host.forced = served
    desk = post(social)
    assert "Waiting for the page" in desk.outcome.notes[0]
    assert (desk.outcome.faults, desk.outcome.retry, social.requests) == ([], True, [])
    desk.wait(hours=25)
    assert "Waiting for the page" in desk.run().faults[0]
    host.forced = None
    desk.run()
    assert social.posts(desk)[0].endswith(f"\n{desk.url}/{JANUARY}/")


def test_after_a_push_the_same_run_waits_for_the_deployment(start, new_desk, host, monkeypatch):
    remote, social, served = start("git"), start("bluesky"), host.answer
    monkeypatch.setattr(deliver, "SECONDS_BETWEEN_LOOKS", 0)
    host.answer = lambda request: served(request) if len(host.requests) > 3 else (404, b"")
    desk = new_desk(social.table, remote.table)
    desk.publish()
    assert len(desk.run().sent) == 2


def test_source_text_never_becomes_a_mention_tag_or_link(social, post):
    text = "@firm@example.org (@firm.test) #ad https://example.org/x"
    post(social, social=(text,))
    wording = social.visible()[0].partition("\n")[0]
    assert not re.search(r"[@#]\w|://", wording)
    assert wording.replace(BREAK, "") == text


def test_mastodon_counts_graphemes_and_any_link_as_23(start, post):
    mastodon = start("mastodon")
    mastodon.limit = 100
    post(mastodon, social=(FAMILY * 77, FAMILY * 76, "short"))
    [status] = mastodon.items.values()
    assert status["text"].startswith(FAMILY * 76 + "\n")
    assert (status["language"], status["visibility"]) == ("en", "public")
    assert status["media_attachments"][0]["description"] == "Red leads"


def test_bluesky_counts_the_whole_link_and_bytes_too(start, post):
    bluesky = start("bluesky")
    desk = post(bluesky, social=("é" * 280, FAMILY * 150, "é" * 200))
    [record] = bluesky.items.values()
    link = f"{desk.url}/{JANUARY}/"
    assert record["text"] == "é" * 200 + f"\n{link}"
    assert record["facets"][0]["index"] == {"byteStart": 401, "byteEnd": 401 + len(link)}
    assert record["embed"]["images"][0]["alt"] == "Red leads"


def test_mastodon_waits_for_the_card_to_be_processed(start, post, monkeypatch):
    monkeypatch.setattr(mastodon_channel, "PROCESSING_PAUSES", (0,))  # ready at the last look
    mastodon = start("mastodon")
    mastodon.slow_media = True
    assert post(mastodon).states() == ["sent"]


def test_mastodon_finds_its_status_under_many_later_ones(start, new_desk):
    mastodon = start("mastodon")
    desk = new_desk(mastodon.table)
    desk.publish()
    trials.run_with_fault("500", 2, desk, mastodon)
    assert len(mastodon.items) == 1
    for _ in range(100):
        mastodon.create({"status": f"Do read {desk.url}/{JANUARY}/"})
    mastodon.pass_time()
    trials.finish(desk, mastodon, 1)
    assert (len(mastodon.items), mastodon.edits) == (101, 0)


def test_mastodon_that_fails_a_repeated_key_gets_no_duplicate(start, new_desk):
    mastodon = start("mastodon")
    mastodon.repeats_fail = True
    assert trials.fail_at_every_step("500", lambda: new_desk(mastodon.table), mastodon) >= 3


def test_a_correction_edits_on_mastodon_and_posts_anew_on_bluesky(social, post):
    desk = post(social)
    before = list(social.items)
    desk.publish(JANUARY, 2)
    desk.run()
    assert [text.startswith("Correction") for text in social.posts(desk)] == [True]
    assert (list(social.items) == before) == (social.table["kind"] == "mastodon")


def test_bluesky_writes_where_the_account_is_kept(start, post):
    entry, home = start("bluesky"), start("bluesky")
    entry.home = home.url
    post(entry)
    assert (len(entry.items), len(home.items)) == (0, 1)


@given(st.lists(st.text(), min_size=1, max_size=3), st.integers(40, 80))
def test_any_wording_is_made_to_fit(wordings, limit):
    def fits(text):
        return len(graphemes(text)) <= limit

    wordings[-1] = f"Red {wordings[-1]}"
    text = social_text(wordings, "https://example.org/", fits)
    assert fits(text) and text.endswith("\nhttps://example.org/")
    assert not re.search(r"@\w", text)


def test_a_cut_never_splits_a_number():
    assert social_text(["Red on 52.5 now"], "L", lambda text: len(text) <= 12) == "Red on…\nL"
    assert shorten("Red on 52.5 now", 10) == "Red on…"


@given(st.text(), st.integers(1, 30))
def test_shorten_keeps_within_the_limit(text, limit):
    short = shorten(text, limit)
    assert len(short.encode("utf-16-le")) <= 2 * limit
    assert short == text or text.startswith(short.removesuffix("…"))
