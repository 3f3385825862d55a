"""A tracker with made-up editions, publishing as the pipeline does."""

import datetime as dt
import json
from itertools import count

from PIL import Image

from reporter.config.tracker import Tracker
from reporter.publish.channels import load_channels
from reporter.publish.deliver import check, deliver
from reporter.publish.queue import enqueue
from reporter.render.post import Picture, Post
from reporter.store import outbox
from reporter.store.database import connect

JANUARY, FEBRUARY, MARCH = "2026-01-01", "2026-02-01", "2026-03-01"
COLUMNS = {"date": "Date", "pollster": "Firm", "lead": {"Red": "Red", "Blue": "Blue"}}
_numbers = count(1000)


class Desk:
    """Each desk has its own name in all that it posts, so that many can share one server."""

    def __init__(self, root, *tables, url=None, **changes):
        self.name = f"desk{next(_numbers)}"
        self.folder = root / self.name
        (self.folder / "site").mkdir(parents=True)
        self.tables = list(tables)
        self.url = url and f"{url}/{self.name}/site"
        self.changes = changes  # to each Post
        self.now = dt.datetime(2026, 1, 1, 9, tzinfo=dt.UTC)
        self.db = self.connect()
        Image.new("RGB", (12, 6), "teal").save(self.folder / "chart.png")
        (self.folder / "report.pdf").write_bytes(b"%PDF-1.7\n.\n%%EOF\n")

    def connect(self):
        return connect(self.folder)

    @property
    def tracker(self):
        return Tracker(
            folder=self.folder,
            title=self.name,
            url=self.url,
            series={"lead": {"model": "two-party", "answers": ["Red", "Blue"]}},
            sources=[{"path": "polls.csv", "columns": COLUMNS}],
            publish=self.tables,
        )

    @property
    def channels(self):
        return load_channels(self.tracker)

    def headline(self, edition=JANUARY, revision=1):
        return f"{self.name} of {edition} take {revision}"

    def post(self, edition, revision):
        title = self.headline(edition, revision)
        correction = "Correction: a figure was mistyped." if revision > 1 else ""
        picture = self.folder / "chart.png"
        values = {
            "date": dt.date.fromisoformat(edition),
            "revision": revision,
            "language": "en-AU",
            "site_title": self.name,
            "author": "The Desk",
            "title": title,
            "summary": "Red leads on 52–48.",
            "subject": f"{correction} {title}".strip(),
            "url": None,
            "correction": correction,
            "text": f"{title}\n.\n.5 of a point\nRed leads on 52–48.\n",
            "charts": (Picture("trend", picture, "Red rises", 12, 6),),
            "card": Picture("card", picture, "Red leads", 12, 6),
            "pdf": self.folder / "report.pdf",
            "social": (f"{correction} {title}: Red leads on 52–48.".strip(), title),
            "email": f'<html><h1>{title}</h1><img src="chart:trend" alt="Red rises"></html>',
            "blog": f'<p>{title}</p><figure><img src="chart:trend" alt="Red rises"></figure>',
            "blog_pdf_link": '<p><a href="pdf:">PDF</a></p>',
        }
        return Post(**values | self.changes)

    def publish(self, edition=JANUARY, revision=1, news=None):
        page = self.folder / "site" / edition
        page.mkdir(exist_ok=True)
        (page / "edition.json").write_text(json.dumps({"date": edition, "revision": revision}))
        for folder in (page, page.parent):
            (folder / "index.html").write_text(self.headline(edition, revision))
        news = revision == 1 if news is None else news
        with self.db:
            return enqueue(self.db, self.channels, edition, revision, self.now, news=news)

    def run(self, **options):
        tracker = self.tracker
        channels = load_channels(tracker)
        return deliver(self.db, tracker, channels, self.post, now=lambda: self.now, **options)

    def check(self):
        [(_, works, found)] = check(self.channels)
        return works, found

    def wait(self, **span):
        self.now += dt.timedelta(**span)

    def rows(self):
        return outbox.deliveries(self.db)[::-1]

    def states(self):
        return [row.state for row in self.rows()]

    def resolve(self, row, decision):
        return outbox.resolve(self.db, [row.id], decision, self.now)[0]
