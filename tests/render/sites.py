"""Building sites as the pipeline does, and reading their pages."""

import shutil
from urllib.parse import unquote, urlsplit

import lxml.html

from reporter.render.edition import render_edition
from reporter.render.feed import first_feed_id
from reporter.render.index import mark_superseded, render_index
from reporter.render.pdf import PDF, has_pdf


def draw(edition, tracker, folder, pdf=False):
    """An edition's folder. The PDF takes most of the time, so it is made only on request."""
    return render_edition(edition, tracker, folder, pdf_later=not pdf)


def publish(tracker, *editions, pdf=False):
    """The site of `editions`, oldest first. Only the last can have a PDF."""
    site = tracker.folder / "site"
    for edition in editions:
        folder, new = site / str(edition.date), tracker.folder / "new"
        draw(edition, tracker, new, pdf=pdf and edition is editions[-1])
        if folder.exists():
            mark_superseded(folder.rename(new / f"revision-{edition.revision - 1}"), tracker)
        site.mkdir(exist_ok=True)
        shutil.move(new, folder)
    render_index(tracker, site, site, first_feed_id(tracker, site))
    return site


def with_polls(edition, change):
    """`edition` with the headline's polls updated by `change(number, poll)`."""
    head = edition.headline
    polls = tuple(poll.model_copy(update=change(n, poll)) for n, poll in enumerate(head.polls))
    series = edition.series | {head.name: head.model_copy(update={"polls": polls})}
    return edition.model_copy(update={"series": series})


def page(path):
    return lxml.html.fromstring(path.read_text("utf-8"))


def text(element):
    return " ".join(element.text_content().split())


def broken_links(site):
    """Addresses in the site's pages that load something from elsewhere, or that lead nowhere."""
    pages = {file.resolve(): page(file) for file in site.rglob("*.html")}
    ids = {file: document.xpath("//@id") for file, document in pages.items()}
    broken = [(file, "an id is used twice") for file in ids if len(set(ids[file])) < len(ids[file])]
    for file, document in pages.items():
        for element, address in {(e, address) for e, _, address, _ in document.iterlinks()}:
            parts = urlsplit(address)
            if parts.scheme:
                outward = element.tag == "a" or element.get("rel") == "canonical"
                fine = address == "data:," or (outward and parts.scheme in ("http", "https"))
            else:
                target = (file.parent / unquote(parts.path)).resolve() if parts.path else file
                there = has_pdf(target.parent) if target.name == PDF else target.is_file()
                fine = there and not address.startswith("/")
                fine = fine and (not parts.fragment or unquote(parts.fragment) in ids[target])
            if not fine:
                broken.append((file, address))
    return broken
