"""A post on Bluesky, with the share card and a link."""

import random
import time
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from pydantic import AfterValidator

from reporter.config.base import Table
from reporter.publish.api import Api, error_code
from reporter.publish.channel import Channel, Job, Refused, Unavailable
from reporter.publish.secrets import SafeUrl, Variable, secret
from reporter.publish.text import graphemes, shorten, social_text
from reporter.render.post import Post

XRPC = "/xrpc/com.atproto."
POST = "app.bsky.feed.post"
MOST_GRAPHEMES, MOST_BYTES = 300, 3000  # in a post's text, by the lexicon of that record
LONGEST_ALT = 2000  # as Bluesky's own app allows
TID_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"


class BlueskySettings(Table):
    handle: Annotated[str, AfterValidator(lambda handle: handle.removeprefix("@").lower())]
    password_env: Variable
    url: SafeUrl = "https://bsky.social"


class Bluesky(Channel[BlueskySettings]):
    """Chooses the record's key before posting, so that posting twice makes one record."""

    Settings = BlueskySettings
    links_to_page = True
    shelf_life = timedelta(0)

    def targets(self) -> list[str]:
        return [self.settings.handle]

    def check(self) -> str:
        return f"Logged in as {self._log_in()[1]}."

    def send(self, job: Job) -> str:
        api, did = self._log_in()
        post, progress = job.post, job.progress

        def place() -> dict[str, str]:
            return {"repo": did, "collection": POST, "rkey": progress["rkey"]}

        is_new = progress.get("revision") != post.revision
        if is_new and "rkey" in progress:
            # Apps ignore edits, so a correction is a new post. The old one goes before the upload,
            # because deleting it also deletes a card with the same content.
            _write(api, "deleteRecord", place())
        if is_new or not _exists(api, place()):
            record = _record(api, post)
            if is_new:
                job.save(rkey=_new_key(), revision=post.revision)
            _write(api, "putRecord", place() | {"record": record, "swapRecord": None})
        return f"https://bsky.app/profile/{did}/post/{progress['rkey']}"

    def _log_in(self) -> tuple[Api, str]:
        """A session for one delivery, which is over long before the token expires."""
        login = {"identifier": self.settings.handle, "password": secret(self.settings.password_env)}
        try:
            session = Api(self.settings.url).call("POST", f"{XRPC}server.createSession", json=login)
        except Refused as error:  # It concerns the account, and not this post.
            raise Unavailable(str(error)) from None
        services = (session.get("didDoc") or {}).get("service", [])
        homes = (
            each["serviceEndpoint"] for each in services if each["id"].endswith("#atproto_pds")
        )
        home = next(homes, self.settings.url)
        try:
            return Api(home, f"Bearer {session['accessJwt']}"), session["did"]
        except ValueError as error:
            raise Unavailable(f"The account is kept at {home}. {error}") from None


def _exists(api: Api, place: dict[str, str]) -> bool:
    answer = api.request("GET", f"{XRPC}repo.getRecord", params=place)
    return error_code(answer) != "RecordNotFound" and bool(api.read(answer))


def _write(api: Api, verb: str, body: dict[str, Any]) -> None:
    answer = api.request("POST", f"{XRPC}repo.{verb}", json=body)
    code = error_code(answer)
    if code in ("ExpiredToken", "BlobNotFound"):  # A 400 that the next attempt mends.
        raise Unavailable(f"{api.host} answered {code}.")
    if code != "InvalidSwap":  # That would mean that an earlier attempt got through after all.
        api.read(answer)


def _fits(text: str) -> bool:
    return len(graphemes(text)) <= MOST_GRAPHEMES and len(text.encode()) <= MOST_BYTES


def _record(api: Api, post: Post) -> dict[str, Any]:
    link, card = post.url or "", post.card
    text = social_text(post.social, link, _fits)
    end = len(text.encode())
    facet = {
        "index": {"byteStart": end - len(link.encode()), "byteEnd": end},
        "features": [{"$type": "app.bsky.richtext.facet#link", "uri": link}],
    }
    # Each attempt uploads the card, because the server soon forgets a blob that no record uses.
    png = {"Content-Type": "image/png"}
    upload = api.call("POST", f"{XRPC}repo.uploadBlob", headers=png, data=card.path.read_bytes())
    image = {
        "image": upload["blob"],
        "alt": shorten(card.alt, LONGEST_ALT),
        "aspectRatio": {"width": card.width, "height": card.height},
    }
    return {
        "$type": POST,
        "text": text,
        "createdAt": datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        "langs": [post.language],
        "facets": [facet],
        "embed": {"$type": "app.bsky.embed.images", "images": [image]},
    }


def _new_key() -> str:
    """A TID, the only kind of key that a post may have: microseconds, then ten bits of clock id."""
    number = time.time_ns() // 1000 << 10 | random.getrandbits(10)
    return "".join(TID_DIGITS[number // 32**place % 32] for place in reversed(range(13)))
