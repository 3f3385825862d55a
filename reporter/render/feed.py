"""The Atom feed. Its ids never change, since a feed reader announces every id that is new to it."""

import contextlib
import datetime as dt
import uuid
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from reporter.config import Tracker
from reporter.render.look import Look
from reporter.render.wording import printable

ATOM = "http://www.w3.org/2005/Atom"
FEED_ENTRIES = 50


def first_feed_id(tracker: Tracker, site: Path) -> str:
    """The id for a tracker to keep from now on: that of the feed in `site`, if there is one."""
    with contextlib.suppress(OSError, ValueError, ElementTree.ParseError):
        return uuid.UUID(ElementTree.parse(site / "feed.xml").findtext(f"{{{ATOM}}}id", "")).urn
    return uuid.uuid5(uuid.NAMESPACE_URL, f"{tracker.url}/" if tracker.url else tracker.title).urn


def atom(look: Look, summaries: list[dict[str, Any]], feed_id: str) -> bytes:
    """The feed of the editions with these summaries, which come newest first."""
    tracker = look.tracker
    root = f"{tracker.url}/" if tracker.url else ""
    identity = uuid.UUID(feed_id)

    def add(
        parent: ElementTree.Element, tag: str, text: str = "", **attributes: str
    ) -> ElementTree.Element:
        element = ElementTree.SubElement(parent, tag, attributes)
        element.text = printable(text)
        return element

    feed = ElementTree.Element("feed", {"xmlns": ATOM, "xml:lang": look.words.tag})
    times = (summary["updated"] for summary in summaries)
    add(feed, "id", identity.urn)
    add(feed, "title", tracker.title)
    add(feed, "updated", max(times, key=dt.datetime.fromisoformat, default="1970-01-01T00:00:00Z"))
    add(add(feed, "author"), "name", tracker.author or tracker.title)
    add(feed, "link", rel="self", type="application/atom+xml", href=f"{root}feed.xml")
    add(feed, "link", rel="alternate", type="text/html", href=root or "index.html")
    for summary in summaries[:FEED_ENTRIES]:
        entry, page = add(feed, "entry"), f"{root}{summary['date']}/"
        add(entry, "id", uuid.uuid5(identity, summary["date"]).urn)
        add(entry, "title", summary["title"])
        # Readers sort by this, so an edition made later for a past date takes its proper place.
        zone = dt.datetime.fromisoformat(summary["updated"]).tzinfo
        midnight = dt.datetime.fromisoformat(summary["date"]).replace(tzinfo=zone)
        add(entry, "published", midnight.isoformat())
        add(entry, "updated", summary["updated"])
        add(entry, "summary", f"{summary['correction']} {summary['summary']}".strip())
        add(entry, "link", rel="alternate", type="text/html", href=page)
        if summary["pdf"]:
            add(entry, "link", rel="enclosure", type="application/pdf", href=page + summary["pdf"])
    ElementTree.indent(feed)
    return ElementTree.tostring(feed, encoding="utf-8", xml_declaration=True)
