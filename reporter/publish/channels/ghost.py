"""A post on a Ghost blog, through its Admin API."""

import base64
import hmac
import json
import mimetypes
import re
import time
from pathlib import Path
from typing import Any

from reporter.config.base import Table
from reporter.publish import blog
from reporter.publish.api import Api
from reporter.publish.channel import Channel, Job, Refused, Shown, Unavailable
from reporter.publish.secrets import SafeUrl, Variable, hide, secret
from reporter.publish.text import shorten

# Without this, Ghost answers 201 and stores an empty post.
FROM_HTML = {"source": "html"}
# Ghost refuses a post with more characters than these, and a token that lasts longer.
LONGEST_TITLE, LONGEST_EXCERPT, LONGEST_ALT = 255, 300, 191
TOKEN_SECONDS = 300


class GhostSettings(Table):
    url: SafeUrl
    key_env: Variable
    tags: tuple[str, ...] = ()


class Ghost(Channel[GhostSettings]):
    Settings = GhostSettings

    def targets(self) -> list[str]:
        return [self.settings.url]

    def check(self) -> str:
        self._api().call("GET", "/posts/", params={"limit": 1, "fields": "id"})
        return "The Admin API key works."

    def latest_shown(self) -> Shown | None:
        found = _starting_with(self._api(), blog.slug_start(self.tracker.title))
        posts = ((each["slug"], each["html"] or "") for each in found if each["status"] != "draft")
        return blog.latest_among(self.tracker, posts)

    def send(self, job: Job) -> str:
        post = job.post
        article = blog.prepare(job, self.tracker, self._upload)
        api = self._api()
        # Themes overrule the align attribute, and headings would drift from their figures.
        body = re.sub(r'<(t[dh]) align="(\w+)"', r'<\1 style="text-align:\2"', article.html)
        fields = {
            "title": shorten(post.title, LONGEST_TITLE),
            "custom_excerpt": shorten(post.summary, LONGEST_EXCERPT),
            # Outside an HTML card, Ghost rewrites the markup.
            "html": f"<!--kg-card-begin: html-->\n{body}\n<!--kg-card-end: html-->",
            "feature_image": article.card["url"],
            "feature_image_alt": shorten(post.card.alt, LONGEST_ALT),
        }
        if "id" not in job.progress:
            # The search is by prefix, because Ghost adds a number to a slug that is taken.
            found = _starting_with(api, article.slug)
            ours = [each for each in found if article.mark in (each["html"] or "")]
            if not ours:
                # Creating cannot be repeated safely, so it makes a draft, which no reader sees.
                draft: dict[str, Any] = fields | {"slug": article.slug, "status": "draft"}
                draft["tags"] = list(self.settings.tags)
                made = api.call("POST", "/posts/", params=FROM_HTML, json={"posts": [draft]})
                ours = made["posts"]
            job.save(id=ours[0]["id"])

        path = f"/posts/{job.progress['id']}/"
        current = api.request("GET", path)
        if current.status_code == 404:
            self.check()  # This raises if it is the whole API that is missing.
            raise Refused(blog.DELETED)
        fields["updated_at"] = api.read(current)["posts"][0]["updated_at"]
        if not job.progress.get("published"):  # A post that its owner took down stays down.
            fields["status"] = "published"
        link = api.call("PUT", path, params=FROM_HTML, json={"posts": [fields]})["posts"][0]["url"]
        job.save(published=True)
        return link

    def _upload(self, path: Path, name: str, alt: str) -> dict[str, Any]:
        store = "files" if path.suffix == ".pdf" else "images"
        file = (name, path.read_bytes(), mimetypes.guess_type(name)[0])
        answer = self._api().call("POST", f"/{store}/upload/", files={"file": file})
        return {"url": answer[store][0]["url"]}

    def _api(self) -> Api:
        """The API, with a newly signed JSON Web Token."""
        key = re.fullmatch(r"(\w+):((?:[0-9a-f]{2})+)", secret(self.settings.key_env))
        if not key:
            raise Unavailable(
                f"{self.settings.key_env} is not an Admin API key, which reads id:secret. "
                "Copy it from a custom integration in Ghost's settings."
            )
        hide(key[2])
        now = int(time.time())
        header = {"alg": "HS256", "typ": "JWT", "kid": key[1]}
        claims = {"iat": now, "exp": now + TOKEN_SECONDS, "aud": "/admin/"}
        signed = ".".join(_base64(json.dumps(part).encode()) for part in (header, claims))
        signature = _base64(hmac.digest(bytes.fromhex(key[2]), signed.encode(), "sha256"))
        root = self.settings.url.removesuffix("/ghost") + "/ghost/api/admin"
        return Api(root, f"Ghost {signed}.{signature}", **{"Accept-Version": "v6.0"})


def _starting_with(api: Api, slug: str) -> list[dict[str, Any]]:
    """The newest posts and drafts whose slugs begin so."""
    query = {"filter": f"slug:~^'{slug}'", "formats": "html", "limit": 100}
    return api.call("GET", "/posts/", params=query)["posts"]


def _base64(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")
