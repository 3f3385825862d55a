"""The files of one edition's folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from reporter.config import Tracker
from reporter.edition import Edition
from reporter.parallel import Task
from reporter.render.addresses import lasting_pages
from reporter.render.artwork import artwork, write_downloads
from reporter.render.charts.figures import chart_style
from reporter.render.commentary import commentary
from reporter.render.fonts import FACES
from reporter.render.look import Look, write
from reporter.render.messages import post_values
from reporter.render.pdf import PDF, TO_PRINT, order_pdf
from reporter.render.shared import context_of, data_names, shared_values, write_data
from reporter.render.story.methods import methods
from reporter.render.story.report import Story, figures, tell

FORMAT = 1  # of summary.json and post.json


def _json(values: dict[str, Any]) -> str:
    return json.dumps({"format": FORMAT} | values, ensure_ascii=False, indent=1)


def _summary(edition: Edition, story: Story, pdf: str | None) -> dict[str, Any]:
    """What the archive and the feed need, so that only the latest edition is ever loaded."""
    return {
        "date": edition.date.isoformat(),
        "revision": edition.revision,
        "updated": edition.made.isoformat(timespec="seconds"),
        "title": story.title,
        "summary": story.summary,
        "correction": story.correction,
        "pdf": pdf,
        "series": {
            name: {
                "day": series.day and series.day.isoformat(),
                "leader": series.leader,
                "estimates": {a: s.level.model_dump() for a, s in series.standings.items()},
            }
            for name, series in edition.series.items()
        },
        "pages": lasting_pages(edition),
    }


class EditionFiles:
    """An edition's story and charts, from which each of its files is written."""

    def __init__(self, edition: Edition, look: Look, folder: Path) -> None:
        self.edition, self.look, self.folder = edition, look, folder
        self.warnings = look.words.warnings
        self.context = context_of(edition, look)
        self.story = tell(self.context)
        self.lead = next(iter(figures(self.story.sections[:1])), None)
        self.page = shared_values(self.context) | artwork(self.context, self.story.figures)
        self.page |= {
            "story": self.story,
            "commentary": commentary(edition.commentary, linked_headings=True),
            "url": look.tracker.url and f"{look.tracker.url}/{edition.date}/",
            "top": "../",
            "card_alt": self.lead.alt if self.lead else self.story.title,
            "pdf": PDF,
            "data_files": data_names(edition),
        }

    def write_for_pdf(self) -> None:
        look = self.look
        for name, content in look.assets().items():
            write(self.folder / name, content)
        # A PDF travels, so it links to the site by whole addresses or not at all.
        printed = {"printed": True, "top": look.tracker.url and f"{look.tracker.url}/"}
        page = look.render("edition.html", **self.page | printed)
        order_pdf(self.folder, page, look.render("print.css", faces=FACES))

    def tasks(self) -> list[Task]:
        """What writes all the other files, the longest first."""
        downloads = partial(write_downloads, self.context, page=self.page, folder=self.folder)
        return [
            self._write_methods,
            self._write_report,
            self._write_data,
            *(partial(downloads, [figure]) for figure in self.story.figures),
        ]

    def withdraw_pdf(self) -> None:
        """Write again, without it, the files that offer the PDF."""
        (self.folder / TO_PRINT).unlink()
        self.page["pdf"] = None
        self._write_report()

    def _write_report(self) -> None:
        look, page = self.look, self.page
        unlinked = {"commentary": commentary(self.edition.commentary)}
        files = {
            "index.html": look.render("edition.html", **page),
            "embed.html": look.render("embed.html", figure=self.lead, **page),
            "summary.json": _json(_summary(self.context.edition, self.story, page["pdf"])),
            "post.json": _json(post_values(look, page | unlinked, self.lead, self.folder)),
        }
        for name, content in files.items():
            write(self.folder / name, content)

    def _write_methods(self) -> None:
        sections = methods(self.context)
        page = self.page | artwork(self.context, figures(sections))
        html = self.look.render("methods.html", sections=sections, **page)
        write(self.folder / "methods.html", html)
        write_downloads(self.context, figures(sections), page, self.folder)

    def _write_data(self) -> None:
        write(self.folder / "edition.json", self.edition.to_json())
        write_data(self.edition, self.folder)


@contextmanager
def edition_files(edition: Edition, tracker: Tracker, folder: Path) -> Iterator[EditionFiles]:
    """Write what the PDF is made from, and hold the charts' style while the rest is written."""
    look = Look(tracker)
    with chart_style(*look.chart_styles):
        files = EditionFiles(edition, look, folder)
        files.write_for_pdf()
        yield files
