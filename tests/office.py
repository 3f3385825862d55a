"""A tracker to run commands on, with a clock that the test sets.

The command line, config, ingest, store, site folder and outbox are real. Fitting and drawing take
seconds, so the pipeline is handed stand-ins that count their calls, and that make every edition
from one which the real analysis made. tests/test_end_to_end.py runs the real stages.
"""

import datetime as dt
import json
from contextlib import closing
from dataclasses import dataclass

from reporter.cli.app import execute
from reporter.config.base import Table
from reporter.edition import Doubt
from reporter.pipeline.stages import Stages
from reporter.publish.channel import Channel, Unavailable, Uncertain
from reporter.store.database import connect
from tests.editions import edition, with_headline

CONFIG = """\
title = "Test polls"
timezone = "Australia/Sydney"
# top

[series.tpp]
model = "two-party"
answers = ["Red", "Blue"]
# series

[[sources]]
path = "polls.csv"

[sources.columns]
date = "Date"
pollster = "Firm"
sample_size = "n"
tpp.Red = "Red"
tpp.Blue = "Blue"
"""
WILD = 70  # the stand-in doubts a new poll with a share of this or more
FILES = ("index.html", "report.pdf", "edition.json", "charts/trend.png")


@dataclass
class Result:
    status: int
    out: str
    err: str


@dataclass
class BarePost:
    date: str
    revision: int
    url: str | None = None


class Office:
    def __init__(self, folder, capture):
        self.folder, self.site, self.capture = folder, folder / "site", capture
        self.now = dt.datetime(2026, 3, 1, 1, tzinfo=dt.UTC)  # midday in the tracker's zone
        self.built, self.drawn, self.pdfs_waiting = [], [], []
        self.sent, self.notices, self.channel_fault = [], [], None
        (folder / "reporter.toml").write_text(CONFIG + '\n[[publish]]\nkind = "test"\n')
        (folder / "polls.csv").write_text("Date,Firm,n,Red,Blue\n")
        for day in range(1, 28, 4):
            self.add_poll(50 + day % 3, f"2026-01-{day:02}")
        self.shown = None  # the newest edition that the channel says it has
        self.stages = StandIns(self)

    def __call__(self, *arguments, status=0):
        """Run a command, given as words or as one string, and check its exit status."""
        words = arguments[0].split() if len(arguments) == 1 else arguments
        result = Result(execute(words, self.stages), *self.capture.readouterr())
        assert "Traceback" not in result.err, result.err
        assert status is None or result.status == status, result.err
        return result

    def wait(self, **span):
        self.now += dt.timedelta(**span)

    def add_poll(self, share=52, day=None, firm="Acme"):
        day = day or (self.now - dt.timedelta(days=1)).date()
        with (self.folder / "polls.csv").open("a", encoding="utf-8") as file:
            file.write(f"{day},{firm},1000,{share},{100 - share}\n")

    def edit(self, old, new, name="reporter.toml"):
        file = self.folder / name
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new, 1))

    def configure(self, tables):
        self.edit("[[sources]]", f"{tables}\n[[sources]]")

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def edition(self, path):
        return json.loads((self.site / path / "edition.json").read_text())

    @property
    def archive(self):
        return sorted(folder.name for folder in self.site.glob("2*"))

    @property
    def latest(self):
        return json.loads((self.site / "latest.json").read_text())["date"]

    def query(self, sql):
        with closing(connect(self.folder)) as db:
            return [tuple(row) for row in db.execute(sql)]


class StandIns(Stages):
    def __init__(self, office):
        self.office = office
        self.analysed = edition("one-poll")

    def clock(self):
        return self.office.now

    def load_channels(self, tracker):
        real = tuple(table for table in tracker.publish if table["kind"] != "test")
        channels = super().load_channels(tracker.model_copy(update={"publish": real}))
        if real != tracker.publish:
            channels.append(Recorder(self.office, tracker))
        return channels

    def build_edition(self, tracker, polls, *, previous, revises, credits, progress, **fields):
        self.office.built.append(fields["date"])
        since = str((revises or previous).edition.date) if revises or previous else "1900"
        wild = (polls["share"] >= WILD) & (polls["status"] == "used") & (polls["end"] >= since)
        made, doubts = self.analysed, ()
        for poll, rows in polls[polls["poll"].isin(polls["poll"][wild])].groupby("poll"):
            message = "A poll is far out."
            doubts = (Doubt(kind="wild-poll", series="tpp", polls=(poll,), message=message),)
            shares = dict(zip(rows["answer"], rows["share"], strict=True))
            listed = made.headline.used[0].model_copy(update={"id": poll, "shares": shares})
            made = with_headline(made, polls=(listed,))
        fields |= {
            "revision": revises.edition.revision + 1 if revises else 1,
            "previous": previous and previous.edition.date,
            "doubts": doubts,
            "versions": {"polls": str(polls["poll"].nunique())},
        }
        return made.model_copy(update=fields)

    def render_edition(self, edition, tracker, folder, pdf_later):
        self.office.drawn.append(edition.date)
        if pdf_later:
            self.office.pdfs_waiting.append(folder.name)
        (folder / "charts").mkdir(parents=True)
        for name in FILES:
            (folder / name).write_text(f"revision {edition.revision} in {tracker.report.accent}")
        (folder / "edition.json").write_text(edition.to_json())
        return []

    def render_index(self, tracker, site, out, feed_id, draft=None):
        dates = sorted(folder.name for folder in site.glob("2*"))
        dates += [draft.name[:10]] if draft else []
        (out / "index.html").write_text("\n".join([tracker.title, *dates]))
        (out / "feed.xml").write_text(feed_id)
        (out / "latest.json").write_text(json.dumps({"date": dates[-1]}))
        (out / "series" / tracker.headline).mkdir(parents=True)
        (out / "series" / tracker.headline / "index.html").write_text(dates[-1])

    def mark_superseded(self, folder, tracker):
        pass

    def load_post(self, folder):
        values = json.loads((folder / "edition.json").read_text())
        return BarePost(values["date"], values["revision"])


class Recorder(Channel):
    """A channel that takes editions and notices, and tells the office of them."""

    Settings = Table

    def __init__(self, office, tracker):
        super().__init__("test", Table(), tracker)
        self.office = office

    def carries(self, event):
        return event != "site"

    def targets(self):
        return ["reader"]

    def check(self):
        return "It listens."

    def latest_shown(self):
        return self.office.shown

    def send(self, job):
        office = self.office
        if "event" in job.progress:
            office.notices.append((job.progress["event"], job.progress["text"]))
            return ""
        if office.channel_fault:
            raise {"down": Unavailable, "cut": Uncertain}[office.channel_fault]("No answer.")
        office.sent.append((job.post.date, job.post.revision))
        return ""


def snapshot(folder):
    """Every file under a folder, with its content."""
    return {str(f.relative_to(folder)): f.read_bytes() for f in folder.rglob("*") if f.is_file()}
