"""The files of a rendered site."""

import csv
import datetime as dt
import json
import random
import re
import shutil
import subprocess
import sys
import uuid

import lxml.html
import pandas as pd
import pytest
from lxml import etree
from PIL import Image

from reporter.edition import Band, Edition
from reporter.render.edition import render_edition
from reporter.render.feed import atom, first_feed_id
from reporter.render.index import mark_superseded, render_index
from reporter.render.look import Look
from reporter.render.messages import EMAIL_LIMIT
from reporter.render.pdf import can_make_pdf, finish_pdf, has_pdf
from reporter.render.post import load_post
from reporter.render.spreadsheet import safe_csv
from tests.editions import DATE, HOSTILE, edition, with_headline
from tests.render.sites import broken_links, draw, page
from tests.render.support import EDITION, tracker_in

ATOM = {"": "http://www.w3.org/2005/Atom"}
needs_pdf = pytest.mark.skipif(
    not (shutil.which("pdfinfo") and can_make_pdf()), reason="needs Pango and poppler-utils"
)


def poppler(*command):
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def test_every_link_is_relative_and_leads_somewhere(site, hostile_site):
    assert len(list(site.rglob("*.html"))) > 30
    assert broken_links(site) == broken_links(hostile_site) == []
    fonts = re.findall(r"url\((.*?)\)", (site / "assets" / "report.css").read_text())
    assert fonts and all((site / "assets" / font).is_file() for font in fonts)


def test_the_data_files_are_the_edition(site):
    stored = Edition.from_json((site / EDITION / "edition.json").read_bytes())
    assert stored == edition("outlier")
    estimates = pd.read_csv(site / EDITION / "estimates.csv")
    assert list(estimates) == [
        "series", "answer", "date", "mean", "lower", "upper", "leader", "vote_lower", "vote_upper",
    ]  # fmt: skip
    assert len(estimates) == len(list(stored.estimate_rows()))
    polls = (site / EDITION / "polls.csv").read_text()
    assert polls.startswith("series,answer,pollster,start,end,sample_size,share,status,reason")
    poll = stored.headline.polls[-1]
    assert f",{poll.start},{poll.end},{poll.sample_size},{poll.shares['Red']},used," in polls


def test_latest_json_and_the_stable_addresses(site):
    latest = json.loads((site / "latest.json").read_text("utf-8"))
    assert latest["url"] == f"https://polls.example.org/federal/{EDITION}/"
    level = edition("outlier").headline.standings["Red"].level
    assert latest["series"]["tpp"]["estimates"]["Red"] == level.model_dump()
    assert f"{level.mean:.1f}%" in page(site / "embed.html").find(".//figure").text_content()
    assert (site / "card.png").read_bytes() == (site / EDITION / "card.png").read_bytes()


def test_open_graph_names_a_card_of_the_right_size(site):
    for file in (site / "index.html", site / EDITION / "index.html"):
        tags = {m.get("property"): m.get("content") for m in page(file).iter("meta")}
        assert tags["og:image"] == f"https://polls.example.org/federal/{EDITION}/card.png"
        assert tags["og:url"].startswith("https://") and tags["og:image:alt"]
    assert Image.open(site / EDITION / "card.png").size == (1200, 630)


def feed_ids(feed):
    return [element.text for element in etree.fromstring(feed).iterfind(".//id", ATOM)]


def test_the_feed_is_atom(site):
    feed = etree.parse(site / "feed.xml").getroot()
    assert len(feed.findall("entry", ATOM)) == 2
    for element in (feed, *feed.findall("entry", ATOM)):
        assert [len(element.findall(tag, ATOM)) for tag in ("id", "title", "updated")] == [1, 1, 1]
        assert dt.datetime.fromisoformat(element.findtext("updated", namespaces=ATOM)).tzinfo
        assert element.find("link[@rel='alternate']", ATOM).get("href").startswith("https://")
    assert feed.findtext("author/name", namespaces=ATOM) == "The Polls Desk"


def test_feed_ids_are_those_first_released_whatever_the_url_or_revision(site, tmp_path):
    released = uuid.uuid5(uuid.NAMESPACE_URL, "https://polls.example.org/federal/")
    ids = [released.urn, *(uuid.uuid5(released, date).urn for date in (EDITION, "2026-05-01"))]
    assert feed_ids((site / "feed.xml").read_bytes()) == ids

    moved = tracker_in(tmp_path, url="https://elsewhere.example.org", title="Renamed")
    files = sorted(site.glob("*/summary.json"), reverse=True)
    revised = [json.loads(file.read_bytes()) | {"revision": 9} for file in files]
    feed = atom(Look(moved), revised, first_feed_id(moved, site))
    assert feed_ids(feed) == ids and b"polls.example.org" not in feed


def test_hostile_text_stays_text_everywhere(hostile_site):
    post = load_post(hostile_site / EDITION)
    sources = {chart.name: "https://example.org/chart.png" for chart in post.charts}
    documents = [page(file) for file in hostile_site.rglob("*.html")]
    documents += map(lxml.html.fromstring, (post.email_html(sources), post.blog_html(sources)))
    for document in documents:
        scripts = document.xpath("//script[not(@src) and not(@type='application/json')]")
        assert not scripts and HOSTILE in document.text_content()
        assert not [link for _, _, link, _ in document.iterlinks() if "javascript" in link]
        assert not document.xpath("//img[contains(@src, 'images.example.org')]")
        assert all(json.loads(s.text) for s in document.xpath("//script[@type]"))
    feed = etree.parse(hostile_site / "feed.xml")
    assert HOSTILE in feed.findtext("entry/summary", namespaces=ATOM)
    for name in ("polls.csv", "estimates.csv"):
        with (hostile_site / EDITION / name).open(encoding="utf-8") as file:
            cells = {cell for row in csv.reader(file) for cell in row}
        assert f"'{HOSTILE}" in cells
        assert not [cell for cell in cells if cell.startswith(("=", "javascript"))]


def test_safe_csv_defuses_formulas_and_leaves_numbers():
    table = pd.DataFrame({"text": ["=1+1", " @x", "-a", "+b", "\t=c", "plain", None], "n": -1.5})
    rows = list(csv.reader(safe_csv(table.assign(day=pd.Timestamp("2026-05-01"))).splitlines()))
    assert [row[0] for row in rows[1:]] == ["'=1+1", "' @x", "'-a", "'+b", "'\t=c", "plain", ""]
    assert rows[1][1:] == ["-1.5", "2026-05-01"]


def test_an_earlier_revision_says_so_once(site, tmp_path):
    kept = shutil.copytree(site / "2026-05-01" / "revision-1", tmp_path / "revision-1")
    before = (kept / "index.html").read_bytes()
    mark_superseded(kept, tracker_in(tmp_path))
    (notice,) = page(kept / "index.html").find_class("superseded")
    assert "replaced" in notice.text and (kept / "index.html").read_bytes() == before


def test_the_post_fits_each_channel(site, hostile_site):
    post = load_post(site / EDITION)
    sources = {chart.name: f"cid:{chart.name}@example.org" for chart in post.charts}
    email, blog = post.email_html(sources), post.blog_html(sources, "https://example.org/a.pdf?a&b")
    assert len(email.encode()) < EMAIL_LIMIT
    for html in (email, blog):
        assert lxml.html.fromstring(html).xpath("//img/@src") == list(sources.values())
        assert not re.search(r"<(style|script|svg)|data:|var\(", html)
    assert "style=" not in blog and 'href="https://example.org/a.pdf?a&amp;b"' in blog
    assert all(Image.open(c.path).size == (c.width, c.height) and c.alt for c in post.charts)
    level = edition("outlier").headline.standings["Red"].level
    assert f"{level.mean:.1f}%" in post.text and "<" not in post.text
    assert sorted(post.social, key=len, reverse=True) == list(post.social)
    assert load_post(hostile_site / EDITION).subject.startswith("Rectificatif")


def test_a_correction_is_dated_in_the_trackers_time_zone(hostile_site):
    assert load_post(hostile_site / EDITION).correction.startswith("Rectificatif du 31 mai 2026")


def test_channels_and_the_feed_need_no_chart_library():
    code = "import sys, reporter.render.post, reporter.render.feed; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"matplotlib", "pandas", "weasyprint"} & set(loaded.stdout.split())


@needs_pdf
def test_the_pdf_is_tagged_numbered_and_vector(site):
    pdf = site / EDITION / "report.pdf"
    info = poppler("pdfinfo", pdf)
    assert re.search(r"Tagged: +yes", info) and "(A4)" in info
    assert len(poppler("pdfimages", "-list", pdf).splitlines()) == 2  # only the headings
    assert (
        "House effects"
        in poppler("pdftohtml", "-xml", "-stdout", "-i", pdf).partition("<outline>")[2]
    )
    *pages, _ = poppler("pdftotext", "-layout", pdf, "-").split("\f")
    headings = {
        heading.text_content()
        for heading in page(site / EDITION / "index.html").xpath(
            "//h2|//h3|//caption|//figcaption/*"
        )
    }
    for number, text in enumerate(pages, 1):
        *_, last, footer = filter(None, map(str.strip, text.splitlines()))
        assert re.search(rf" {number} */ *{len(pages)}$", footer)
        assert last not in headings


@needs_pdf
def test_no_page_of_the_pdf_but_the_last_is_half_empty(site):
    words = lxml.html.fromstring(poppler("pdftotext", "-bbox", site / EDITION / "report.pdf", "-"))
    for sheet in words.findall(".//page")[:-1]:
        depths = [float(word.get("ymax")) / float(sheet.get("height")) for word in sheet]
        assert max(depth for depth in depths if depth < 0.95) > 0.62  # above the footer


@needs_pdf
def test_the_pdf_links_to_the_site_by_whole_addresses_or_not_at_all(site, hostile_site):
    own = "https://polls.example.org/federal/"
    linked = re.findall(rf"{own}(\S+)", poppler("pdfinfo", "-url", site / EDITION / "report.pdf"))
    assert "pollsters/beacon/index.html" in linked
    assert all((site / address).is_file() for address in linked)
    without_url = poppler("pdfinfo", "-url", hostile_site / EDITION / "report.pdf")
    assert "pollsters/" not in without_url and ".invalid" not in without_url


@needs_pdf
def test_the_pdf_takes_the_trackers_look_and_fetches_nothing_else(hostile_site):
    pdf = hostile_site / EDITION / "report.pdf"
    text = poppler("pdftotext", pdf, "-")
    assert "(letter)" in poppler("pdfinfo", pdf)
    assert "§§" in text and "A heading" in text
    assert "LEAKED" not in text


@needs_pdf
def test_a_pdf_that_is_made_later_has_the_words_and_look_that_were_drawn(tmp_path):
    own, folder = tmp_path / "templates", tmp_path / "drawn" / EDITION
    (own / "assets").mkdir(parents=True)
    (own / "assets" / "our style.css").write_text("h1::after { content: ' DRAWN' }")
    (own / "custom.css").write_text("@import url('our style.css');")
    draw(edition("one-poll", commentary="A first thought."), tracker_in(tmp_path), folder)
    assert has_pdf(folder) and not (folder / "report.pdf").exists()
    (own / "custom.css").write_text("h1::after { content: ' LATER' }")
    finish_pdf(folder)
    made = (folder / "report.pdf").stat()
    finish_pdf(folder)
    text = poppler("pdftotext", folder / "report.pdf", "-")
    assert "A first thought." in text and "DRAWN" in text and "LATER" not in text
    assert (folder / "report.pdf").stat().st_ino == made.st_ino
    assert list(folder.parent.iterdir()) == [folder] and not (folder / "print.json").exists()


def long_record():
    """44 years of daily estimates, and 10,000 polls of which 2,000 are new."""
    chance, small = random.Random(1), edition("one-poll", commentary="A long note. " * 7000)
    dates = tuple(DATE - dt.timedelta(n) for n in range(16_000, 0, -1))
    curve = [round(50 + chance.gauss(0, 3), 2) for _ in dates]
    band = Band(mean=curve, lower=[x - 1 for x in curve], upper=[x + 1 for x in curve])
    polls = [
        small.headline.polls[0].model_copy(
            update={
                "id": str(n), "pollster": f"Firm {n % 20}", "start": day, "end": day,
                "shares": {"Red": chance.gauss(50, 4), "Blue": chance.gauss(50, 4)},
                "news": "new" if n > 8000 else "",
            }
        )
        for n, day in enumerate(sorted(chance.choices(dates, k=10_000)))
    ]  # fmt: skip
    trend = dict.fromkeys(("Red", "Blue"), band)
    return with_headline(
        small, dates=dates, trend=trend, polls=tuple(polls), averages={"average": band.mean}
    )


def test_a_huge_edition_without_pango_is_light_whole_and_names_the_package(tmp_path, monkeypatch):
    tracker, folder = tracker_in(tmp_path), tmp_path / EDITION
    monkeypatch.setattr("reporter.render.edition.can_make_pdf", lambda: False)
    (warning,) = render_edition(long_record(), tracker, folder)
    render_index(tracker, tmp_path, tmp_path, first_feed_id(tracker, tmp_path))
    assert "libpango-1.0-0" in warning
    assets = sum(file.stat().st_size for file in (folder / "assets").iterdir())
    assert max(file.stat().st_size for file in tmp_path.rglob("*.html")) + assets < 1_000_000
    tables = [file.read_text("utf-8") for file in tmp_path.glob("polls/*.html")]
    assert sum(table.count('scope="row"') for table in tables) == 10_000
    assert max(map(len, tables)) < 100_000
    post = load_post(folder)
    assert post.pdf is None and not has_pdf(folder)
    assert "report.pdf" not in (folder / "index.html").read_text("utf-8")
    assert len(post.email.encode()) < EMAIL_LIMIT and "left out of this email" in post.email
