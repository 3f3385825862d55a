import json
import time

import pytest

from reporter.polls.credits import credits

POLLS = "Date,Firm,Red,Blue\n3 May 2026,Acme,52,48\n"
PAGE = "<table><tr><th>Date<th>Firm<th>Red<th>Blue<tr><td>3 May 2026<td>Acme<td>52<td>48</table>"


def article(html=PAGE, page=7, revision=100, **more):
    body = {"id": page, "title": "Polls/next", "latest": {"id": revision}, "html": html} | more
    return 200, {}, json.dumps(body)


@pytest.fixture
def online(desk, server):
    desk.configure(
        place=f'url = "{server.url}/key/p.csv?token=hush"', top='contact = "é@example.org"'
    )


@pytest.fixture
def wiki(desk, server):
    desk.configure(place=f'wikipedia = "Polls/next one"\nwiki = "{server.url}"')


def test_an_unchanged_address_is_not_sent_again(desk, server, online):
    server.replies += [(200, {"ETag": '"v1"'}, POLLS), (304, {}, "")]
    assert len(desk.ingest().added) == 1
    assert (desk.ingest().changed, desk.reports[0].error, desk.reports[0].polls) == (False, "", 1)
    assert server.requests[1][1]["If-None-Match"] == '"v1"'
    assert server.requests[0][1]["User-Agent"].startswith("ReporterBot/")
    assert "@example.org" in server.requests[0][1]["User-Agent"]


def test_a_changed_mapping_fetches_it_whole(desk, server, online):
    server.replies += [(200, {"ETag": '"v1"'}, POLLS)]
    desk.ingest()
    place = f'url = "{desk.tracker.sources[0].url}"'
    desk.configure('date = "Date"\npollster = "Firm"\ntpp.Red = "Blue"', place=place)
    assert len(desk.ingest().corrected) == 1
    assert "If-None-Match" not in server.requests[1][1]


def test_retries_wait_as_long_as_they_are_told(desk, server, online, monkeypatch):
    monkeypatch.setattr("urllib3.util.retry.time.sleep", (waits := []).append)
    server.replies += [(429, {"Retry-After": "7"}, ""), (503, {}, ""), (200, {}, POLLS)]
    assert len(desk.ingest().added) == 1
    assert waits == [7]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((404, {}, POLLS), "HTTP 404"),
        ((500, {}, POLLS), "HTTP 500"),
        ((429, {"Retry-After": "3600"}, ""), "pause of 3600 seconds"),
        ((200, {"Content-Length": "999"}, POLLS), "cut short"),
        ((200, {}, POLLS * 99), "past the limit"),
        (lambda: time.sleep(1), "could not be fetched"),
    ],
)
def test_a_failed_fetch_names_its_cause_and_no_secret(
    desk, server, online, monkeypatch, reply, cause
):
    monkeypatch.setattr("reporter.sources.web.TIMEOUT", 0.05 if callable(reply) else 20)
    monkeypatch.setattr("reporter.sources.grid.MAX_BYTES", 1000)
    server.replies.append(reply)
    error = desk.ingest().error
    assert cause in error
    assert "hush" not in error
    assert desk.polls().empty


def test_offline_asks_nothing(desk, server, online):
    assert desk.ingest(offline=True).skipped
    assert server.requests == []


def test_an_article_keeps_its_revision_and_licence(desk, server, wiki):
    server.replies.append(article())
    desk.ingest()
    assert server.requests[0][0] == "/w/rest.php/v1/page/Polls%2Fnext_one/with_html"
    assert set(desk.polls()["revision"]) == {"100"}
    (credit,) = credits(desk.tracker, desk.db)
    assert (credit.url, credit.licence) == (f"{server.url}/w/index.php?oldid=100", "CC BY-SA 4.0")


def test_redirects_are_followed_past_the_first_hop(desk, server, wiki):
    pages = "/w/rest.php/v1/page"
    server.replies += [
        (307, {"Location": f"{pages}/B/with_html?redirect=no"}, ""),
        article("", redirect_target=f"{pages}/C/with_html?redirect=no"),
        article(),
    ]
    assert len(desk.ingest().added) == 1
    assert server.requests[2][0] == f"{pages}/C/with_html"


def test_a_title_reused_for_the_next_election_stops_the_source(desk, server, wiki):
    server.replies += [article(), article(PAGE.replace("3 May", "9 Nov"), page=8, revision=101)]
    desk.ingest()
    assert "another article" in desk.ingest().error
    assert len(desk.used()) == 1
    assert desk.ingest(accept=["Polls/next one"]).error == ""
    assert len(desk.used()) == 2


def test_a_reply_that_is_no_article_is_refused(desk, server, wiki):
    server.replies.append((200, {}, "<html>Please wait"))
    assert "no article" in desk.ingest().error


@pytest.mark.parametrize("reply", [(403, {}, ""), (429, {"Retry-After": "3600"}, "")])
def test_a_wikis_refusal_asks_for_a_contact(desk, server, wiki, reply):
    server.replies.append(reply)
    error = desk.ingest().error
    assert 'contact = "your email address"' in error
    assert "in place of wikipedia" in error


def test_a_wikis_path_is_not_in_its_credit(desk, server):
    desk.configure(place=f'wikipedia = "Polls"\nwiki = "{server.url}/hush"')
    server.replies.append(article())
    desk.ingest()
    assert [credit.url for credit in credits(desk.tracker, desk.db)] == [""]
