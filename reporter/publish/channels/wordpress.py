"""A post on a WordPress blog, through its REST API."""

import html
import mimetypes
import re
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import PositiveInt

from reporter.config.base import Table
from reporter.publish import blog
from reporter.publish.api import Api, error_code
from reporter.publish.channel import Channel, Job, NotSent, Refused, Shown, Unavailable
from reporter.publish.secrets import SafeUrl, Variable, basic_authorization

# Unlike /wp-json, this works with any permalink setting.
REST = "/?rest_route=/wp/v2"
HOSTED = (
    "This blog is on WordPress.com, whose plans without plugins take no application password, "
    "and reporter has no other login. Move to a plan with plugins, or host the blog elsewhere."
)


class WordPressSettings(Table):
    url: SafeUrl
    username: str
    password_env: Variable
    categories: tuple[PositiveInt, ...] = ()


class WordPress(Channel[WordPressSettings]):
    Settings = WordPressSettings

    def targets(self) -> list[str]:
        return [self.settings.url]

    def check(self) -> str:
        return f"{self._log_in()[1]} may publish."

    def latest_shown(self) -> Shown | None:
        query = {"search": blog.MARK, "context": "edit", "per_page": 20}
        found = self._log_in()[0].call("GET", f"{REST}/posts", params=query)
        return blog.latest_among(self.tracker, ((p["slug"], p["content"]["raw"]) for p in found))

    def send(self, job: Job) -> str:
        api, _ = self._log_in()
        article = blog.prepare(job, self.tracker, partial(_upload, api))
        fields = {
            "title": _inert(html.escape(job.post.title, quote=False)),
            "excerpt": _inert(html.escape(job.post.summary, quote=False)),
            "content": _blocks(_inert(article.html)),
            "featured_media": article.card["id"],
        }
        if "id" not in job.progress:
            # Creating cannot be repeated safely, so it makes a draft, which no reader sees.
            query = {"search": article.mark, "status": "any", "context": "edit", "order": "asc"}
            found = api.call("GET", f"{REST}/posts", params=query)
            ours = [post for post in found if article.mark in post["content"]["raw"]]
            draft = fields | {"slug": article.slug, "status": "draft"}
            if self.settings.categories:
                draft["categories"] = self.settings.categories
            job.save(id=(ours[0] if ours else api.call("POST", f"{REST}/posts", json=draft))["id"])

        path = f"{REST}/posts/{job.progress['id']}"
        current = api.request("GET", path, params={"context": "edit"})
        if error_code(current) == "rest_post_invalid_id" or api.read(current)["status"] == "trash":
            raise Refused(blog.DELETED)
        if not job.progress.get("published"):  # A post that its owner took down stays down.
            fields["status"] = "publish"
        link = api.call("POST", path, json=fields)["link"]
        job.save(published=True)
        return link

    def _log_in(self) -> tuple[Api, str]:
        """The API, and the name of the user, who may publish."""
        settings = self.settings
        api = Api(settings.url, basic_authorization(settings.username, settings.password_env))
        # This is asked first, because a listing answers a wrong password with an empty list.
        answer = api.request("GET", f"{REST}/users/me", params={"context": "edit"})
        # On a domain of the user's own, only this header tells who the host is.
        hosted = (
            api.host.lower().endswith(".wordpress.com")
            or answer.headers.get("Host-Header") == "WordPress.com"
        )
        try:
            user = api.read(answer)
        except NotSent as error:
            if hosted and answer.status_code != 429 and answer.status_code < 500:
                raise Unavailable(f"{HOSTED} {error}") from None
            raise
        if not all(user["capabilities"].get(each) for each in ("publish_posts", "upload_files")):
            raise Unavailable(f"{user['name']} may not publish. Make that user an Author.")
        return api, user["name"]


def _upload(api: Api, path: Path, name: str, alt: str) -> dict[str, Any]:
    if found := api.call("GET", f"{REST}/media", params={"slug": Path(name).stem}):
        media = found[0]
    else:
        file = (name, path.read_bytes(), mimetypes.guess_type(name)[0])
        answer = api.request("POST", f"{REST}/media", files={"file": file}, data={"alt_text": alt})
        if error_code(answer) == "rest_upload_unknown_error":  # It is a 500, but will not pass.
            raise Refused(
                f"{api.host} would not store {path.name}: {answer.json()['message']} "
                "Check the blog's upload limit and folder."
            )
        media = api.read(answer)
    return {"id": media["id"], "url": media["source_url"]}


def _blocks(markup: str) -> str:
    """The post as editor blocks. Themes give a bare table no style, and a bare image no limit."""
    markup = markup.replace("<img ", '<img style="max-width:100%;height:auto" ')
    markup = re.sub(
        r'<(t[dh]) align="(\w+)"', r'<\1 class="has-text-align-\2" data-align="\2"', markup
    )
    return "\n\n".join(
        f'<!-- wp:table -->\n<figure class="wp-block-table">{part}</figure>\n<!-- /wp:table -->'
        if part.startswith("<table")
        else f"<!-- wp:html -->\n{part.strip()}\n<!-- /wp:html -->"
        for part in re.split("(<table.*?</table>)", markup, flags=re.DOTALL)
        if part.strip()
    )


def _inert(markup: str) -> str:
    """WordPress would run [text in brackets] as a shortcode."""
    return markup.replace("[", "&#91;").replace("]", "&#93;")
