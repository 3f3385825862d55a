"""A status on Mastodon, with the share card and a link."""

import time
from datetime import datetime, timedelta
from typing import Any, Literal

from reporter.config.base import Table
from reporter.publish.api import Api
from reporter.publish.channel import Channel, Job, Refused, Unavailable, fingerprint
from reporter.publish.secrets import SafeUrl, Variable, secret
from reporter.publish.text import graphemes, shorten, social_text
from reporter.render.post import Picture, Post

PROCESSING_PAUSES = (0.2, 1, 2, 4, 8, 15, 30)  # seconds between looks at an upload
# Mastodon's own limits, for a server that does not state its own.
MOST_CHARACTERS, LINK_LENGTH, LONGEST_ALT = 500, 23, 1500
PAGE_SIZE = 40  # the most statuses that one request can list
CLOCK_ERROR = 86_400  # seconds by which this machine and the server may disagree


class MastodonSettings(Table):
    url: SafeUrl
    token_env: Variable
    visibility: Literal["public", "unlisted", "private"] = "public"


class Mastodon(Channel[MastodonSettings]):
    """Knows its status again by the card that it uploaded, which no other status can carry."""

    Settings = MastodonSettings
    links_to_page = True
    shelf_life = timedelta(0)

    def targets(self) -> list[str]:
        return [self.settings.url]

    def check(self) -> str:
        return f"Logged in as {_account(self._api())['acct']}."

    def send(self, job: Job) -> str:
        api, post = self._api(), job.post
        cards = job.progress.get("cards", {})  # each upload's id, and the revision that it shows

        def is_current(status: dict[str, Any]) -> bool:
            return any(cards.get(card) == post.revision for card in _attachments(status))

        status = _find(api, job) if cards else None
        if not (status and is_current(status)):
            limits = api.call("GET", "/api/v2/instance").get("configuration", {})
            text = _text(post, limits.get("statuses", {}))
            card = _upload(api, post.card, limits.get("media_attachments", {}))
            cards[card] = post.revision
            job.save(cards=cards, since=job.progress.get("since", time.time()))
            # An edit without media_ids would lose the card.
            fields = {"status": text, "media_ids": [card], "language": post.language.split("-")[0]}
            status = status or api.call(
                "POST",
                "/api/v1/statuses",
                # This covers a request that timed out and is still being processed.
                headers={"Idempotency-Key": fingerprint(self.tracker, post.date)},
                json=fields | {"visibility": self.settings.visibility},
            )
            if not is_current(status):
                status = api.call("PUT", f"/api/v1/statuses/{status['id']}", json=fields)
        job.save(id=status["id"])
        return status["url"] or ""

    def _api(self) -> Api:
        return Api(self.settings.url, f"Bearer {secret(self.settings.token_env)}")


def _account(api: Api) -> dict[str, Any]:
    return api.call("GET", "/api/v1/accounts/verify_credentials")


def _find(api: Api, job: Job) -> dict[str, Any] | None:
    """The status that an earlier attempt made. Idempotency keys last an hour at most."""
    account = _account(api)["id"]
    if "id" in job.progress:
        answer = api.request("GET", f"/api/v1/statuses/{job.progress['id']}")
        if answer.status_code == 404:
            raise Refused("The status was deleted, so it cannot be corrected.")
        return api.read(answer)
    query = {"limit": PAGE_SIZE}
    while page := api.call("GET", f"/api/v1/accounts/{account}/statuses", params=query):
        for status in page:
            if any(card in job.progress["cards"] for card in _attachments(status)):
                return status
        oldest = datetime.fromisoformat(page[-1]["created_at"]).timestamp()
        if oldest < job.progress["since"] - CLOCK_ERROR or page[-1]["id"] == query.get("max_id"):
            break
        query["max_id"] = page[-1]["id"]
    return None


def _attachments(status: dict[str, Any]) -> list[str]:
    return [media["id"] for media in status["media_attachments"]]


def _text(post: Post, limits: dict[str, int]) -> str:
    link = post.url or ""
    # A link counts the same however long it is.
    link_length = limits.get("characters_reserved_per_url", LINK_LENGTH)
    room = limits.get("max_characters", MOST_CHARACTERS) - link_length
    return social_text(
        post.social, link, lambda text: len(graphemes(text.removesuffix(link))) <= room
    )


def _upload(api: Api, card: Picture, limits: dict[str, Any]) -> str:
    answer = api.request(
        "POST",
        "/api/v2/media",
        files={"file": (card.path.name, card.path.read_bytes(), "image/png")},
        data={"description": shorten(card.alt, limits.get("description_limit", LONGEST_ALT))},
    )
    media = api.read(answer)["id"]
    pauses = list(PROCESSING_PAUSES)
    while answer.status_code != 200:  # Until the card is ready, it answers 202 or 206.
        if not pauses:
            raise Unavailable(f"{api.host} is taking too long to process the card.")
        time.sleep(pauses.pop(0))
        api.read(answer := api.request("GET", f"/api/v1/media/{media}"))
    return media
