import datetime as dt
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from reporter.config import load_tracker
from reporter.polls.ingest import ingest
from reporter.polls.load import load_polls
from reporter.store.database import connect

SERIES = {
    "tpp": '[series.tpp]\nmodel = "two-party"\nanswers = ["Red", "Blue"]',
    "rival": '[series.rival]\nmodel = "two-party"\nanswers = ["Red", "Gold"]',
    "votes": '[series.votes]\nmodel = "primary"\nanswers = ["Red", "Blue", "Green", "Others"]',
    "pm": '[series.pm]\nmodel = "popularity"',
}
TPP = 'date = "Date"\npollster = "Firm"\ntpp.Red = "Red"\ntpp.Blue = "Blue"'


class Desk:
    """A tracker in a temporary folder, driven as the command line would."""

    today = dt.date(2026, 12, 1)

    def __init__(self, folder):
        self.folder = folder
        self.db = connect(folder)

    def configure(self, columns=TPP, source="", more="", pm="", place='path = "polls.csv"', top=""):
        used = [text for name, text in SERIES.items() if f"\n{name}." in f"\n{columns}\n{more}"]
        parts = [f'title = "T"\n{top}', *used, pm, "[[sources]]", place, source]
        self.write_config("\n".join([*parts, "[sources.columns]", columns, more]))

    def write_config(self, text):
        (self.folder / "reporter.toml").write_text(text, encoding="utf-8")
        self.tracker, self.loaded = load_tracker(self.folder), {}

    def ingest(self, content=None, file="polls.csv", **options):
        """The report on the last source, once `content` is saved."""
        if content is not None:
            data = content.encode() if isinstance(content, str) else content
            (self.folder / file).write_bytes(data)
        self.reports = ingest(self.tracker, self.db, today=self.today, **options)
        return self.reports[-1]

    def read(self, content, *settings, **more):
        self.configure(*settings, **more)
        assert self.ingest(content).error == ""
        return self.polls()

    def refusal(self, content, *settings, **more):
        self.configure(*settings, **more)
        return self.ingest(content).error

    def polls(self, as_of=None):
        """Loaded again only if the store or the config has changed."""
        state = self.db.total_changes, as_of
        if state not in self.loaded:
            self.loaded[state] = load_polls(self.tracker, self.db, as_of)
        return self.loaded[state]

    def used(self, series="tpp", column="share"):
        """Each used poll's figures, oldest first."""
        rows = self.polls().query("status == 'used' and series == @series")
        polls = rows.groupby("poll", sort=False)
        return [dict(zip(p["answer"], p[column].round(1), strict=True)) for _, p in polls]

    def dates(self):
        polls = self.polls().query("status == 'used'").drop_duplicates("poll")
        return [f"{p.start:%F} {p.end:%F}" for p in polls.itertuples()]

    def reasons(self, status="held"):
        rows = self.polls().query("status == @status").drop_duplicates(["series", "poll"])
        return list(rows["reason"])


@pytest.fixture
def desk(tmp_path, unsynced):
    desk = Desk(tmp_path)
    yield desk
    desk.db.close()


@pytest.fixture
def server(monkeypatch):
    """A loopback server that sends `replies` (status, headers, body), repeating the last."""
    monkeypatch.setattr("reporter.sources.web.BACKOFF", 0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            httpd.requests.append((self.path, self.headers))
            reply = httpd.replies.pop(0) if len(httpd.replies) > 1 else httpd.replies[0]
            status, headers, body = reply() if callable(reply) else reply
            self.send_response(status)
            body = body.encode() if isinstance(body, str) else body
            for name, value in ({"Content-Length": len(body)} | headers).items():
                if value is not None:
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    httpd = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    httpd.handle_error = lambda *_: None
    httpd.requests, httpd.replies = [], []
    httpd.url = f"http://127.0.0.1:{httpd.server_port}"
    threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
    yield httpd
    httpd.shutdown()
    httpd.server_close()
