"""The clock, the channels and the slow stages, which the pipeline is handed and tests replace."""

import datetime as dt
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reporter.config import Tracker
    from reporter.edition import Edition
    from reporter.polls.table import Polls
    from reporter.publish.channel import Channel
    from reporter.render.post import Post


class Stages:
    """The real stages. Each is imported when it is first needed."""

    def clock(self) -> dt.datetime:
        return dt.datetime.now(dt.UTC)

    def load_channels(self, tracker: "Tracker") -> "list[Channel]":
        from reporter.publish.channels import load_channels

        return load_channels(tracker)

    def build_edition(self, tracker: "Tracker", polls: "Polls", **details: Any) -> "Edition":
        from reporter.analysis import build_edition

        return build_edition(tracker, polls, **details)

    def render_edition(
        self, edition: "Edition", tracker: "Tracker", folder: Path, pdf_later: bool
    ) -> list[str]:
        from reporter.render.edition import render_edition

        return render_edition(edition, tracker, folder, pdf_later=pdf_later)

    def render_index(
        self, tracker: "Tracker", site: Path, out: Path, feed_id: str, draft: Path | None = None
    ) -> None:
        from reporter.render.index import render_index

        render_index(tracker, site, out, feed_id, draft)

    def mark_superseded(self, folder: Path, tracker: "Tracker") -> None:
        from reporter.render.index import mark_superseded

        mark_superseded(folder, tracker)

    def load_post(self, folder: Path) -> "Post":
        from reporter.render.post import load_post

        return load_post(folder)
