"""What the blog channels share: knowing their own post again, and uploading its files."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reporter.config.tracker import Tracker
from reporter.publish.channel import Job, Refused, Shown, fingerprint

# Each post holds an invisible mark that begins so. By it, reporter knows its own post again and
# leaves alone someone else's under the same slug.
MARK = "reporter"
SLUG_LETTERS = 60  # of the tracker's title. With the date and a file's digest, Ghost allows 191.
DELETED = "The post was deleted on the blog, so it cannot be corrected."

# It takes a file, a name for it and its alt text, and returns at least the file's "url".
Upload = Callable[[Path, str, str], dict[str, Any]]


@dataclass(frozen=True)
class Article:
    slug: str
    mark: str
    html: str
    card: dict[str, Any]


def slug_start(title: str) -> str:
    """What the slugs of all of a tracker's posts begin with. The date follows."""
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", letters.lower()[:SLUG_LETTERS]) or ["polls"]) + "-"


def _mark(tracker: Tracker, date: object) -> str:
    return f"{MARK}{fingerprint(tracker, date)}"


def latest_among(tracker: Tracker, posts: Iterable[tuple[str, str]]) -> Shown | None:
    """The newest of this tracker's editions among published posts, each a slug and its HTML."""
    dates = (
        date
        for slug, html in posts
        for date in re.findall(r"\d{4}-\d\d-\d\d", slug)
        if _mark(tracker, date) in html
    )
    return max(((date, 1) for date in dates), default=None)


def prepare(job: Job, tracker: Tracker, upload: Upload) -> Article:
    """Upload the files that the blog does not have yet, and write the post around them."""
    post = job.post
    if "slug" not in job.progress:
        slug = f"{slug_start(post.site_title)}{post.date}"
        job.save(slug=slug, mark=_mark(tracker, post.date), files={})
    slug, mark, files = (job.progress[key] for key in ("slug", "mark", "files"))

    def uploaded(path: Path, alt: str = "") -> dict[str, Any]:
        # A file is named for its content, so that a correction uploads only what changed.
        digest = hashlib.sha256(path.read_bytes() + alt.encode()).hexdigest()[:10]
        name = f"{slug}-{digest}"
        if name not in files:
            files[name] = upload(path, name + path.suffix, alt)
            job.save(files=files)
        return files[name]

    charts = {chart.name: uploaded(chart.path, chart.alt)["url"] for chart in post.charts}
    card = uploaded(post.card.path, post.card.alt)
    pdf = None
    if post.pdf:
        pdf = post.url and post.url + post.pdf.name
        with suppress(Refused):  # If it is too large for the blog, the site's copy will do.
            pdf = uploaded(post.pdf)["url"]
    # The mark is an element, because Ghost drops comments.
    return Article(slug, mark, f'{post.blog_html(charts, pdf)}\n<div id="{mark}"></div>', card)
