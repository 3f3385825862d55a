"""The top of the site: all that is not in an edition's own folder."""

import json
import re
from pathlib import Path
from typing import Any

from reporter.config import Tracker
from reporter.edition import Edition
from reporter.render.feed import atom
from reporter.render.lasting.site import write_lasting_pages
from reporter.render.look import Look, write

DATED = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]"


def _summary(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "summary.json").read_text(encoding="utf-8"))


def render_index(
    tracker: Tracker, site: Path, out: Path, feed_id: str, draft: Path | None = None
) -> None:
    """Write into `out` the top of a site with the editions in `site`, and the one in `draft`."""
    look = Look(tracker)
    folders = [file.parent for file in site.glob(f"{DATED}/summary.json")]
    found = [(_summary(folder), folder) for folder in (*folders, *filter(None, [draft]))]
    by_date = {summary["date"]: (summary, folder) for summary, folder in found}
    summaries = [by_date[date][0] for date in sorted(by_date, reverse=True)]
    write(out / "feed.xml", atom(look, summaries, feed_id))
    for path, content in look.assets().items():
        write(out / path, content)
    if not summaries:
        write(out / "index.html", look.render("index.html", editions=[], lead=None))
        return

    latest, folder = by_date[summaries[0]["date"]]
    address = f"{tracker.url}/{latest['date']}/" if tracker.url else f"{latest['date']}/"
    public = {key: value for key, value in latest.items() if key != "pages"} | {"url": address}
    write(out / "latest.json", json.dumps(public, ensure_ascii=False, indent=1))
    write(out / "card.png", (folder / "card.png").read_bytes())
    revisions = [_summary(file.parent) for file in site.glob(f"{DATED}/revision-*/summary.json")]
    edition = Edition.from_json((folder / "edition.json").read_bytes())
    write_lasting_pages(look, edition, summaries, [*revisions, *(s for s, _ in found)], out)


def mark_superseded(folder: Path, tracker: Tracker) -> None:
    """Fit a copy of an edition's folder for its place at `YYYY-MM-DD/revision-N/`."""
    notice = Look(tracker).render("superseded.html")
    for page in (folder / "index.html", folder / "methods.html"):
        html = page.read_text(encoding="utf-8")
        if 'class="superseded"' not in html:
            html = re.sub(r'href="(?=\.\./|revision-\d)', 'href="../', html)
            html = html.replace("</head>", '<meta name="robots" content="noindex">\n</head>', 1)
            write(page, re.sub(r"<main\b[^>]*>", lambda found: found[0] + notice, html, count=1))
