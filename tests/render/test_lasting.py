"""The pages that keep their address."""

import datetime as dt
import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.edition.record import FirmMiss, Miss, Misses
from reporter.polls.text import key
from reporter.reasons import Reason
from reporter.render.addresses import firm_page, series_page
from reporter.render.charts.plot import days
from reporter.render.feed import first_feed_id
from reporter.render.index import render_index
from reporter.render.lasting.lean import Leans
from reporter.render.lasting.polls import PollTable
from reporter.render.lasting.series import periods
from tests.editions import DATE, FIRMS, edition, with_headline
from tests.render.sites import broken_links, draw, page, publish, text, with_polls
from tests.render.support import EDITION, context_of, tracker_in

SAFE = r"(pollsters|series)/[A-Za-z0-9_][\w-]{0,79}/index\.html"


@pytest.mark.parametrize(
    ("name", "slug"),
    [("Roy Morgan", "roy-morgan"), ("Fox & Hedgehog", "fox-and-hedgehog"), ("Élabe", "elabe"),
     ("한국갤럽", "x--d5be40448b"), ("CON", "con--1143da2bc5")],
)  # fmt: skip
def test_a_firms_address_never_changes(name, slug):
    assert firm_page(name) == f"pollsters/{slug}/index.html"


@given(st.text(), st.text())
def test_any_two_names_have_safe_addresses_of_their_own(one, other):
    assert all(re.fullmatch(SAFE, f(one), re.ASCII) for f in (firm_page, series_page))
    assert (series_page(one) == series_page(other)) == (one == other)
    if key(one) != key(other):
        assert firm_page(one) != firm_page(other)


def test_the_front_page_has_every_series_with_its_figures_and_age(site):
    front, latest = page(site / "index.html"), edition("outlier")
    glances = front.xpath("//section[p[contains(@class, 'age')]]")
    assert len(glances) == len(latest.series)
    for glance, series in zip(glances, latest.series.values(), strict=True):
        assert glance.xpath("h2/a/@href") == [f"series/{series.name}/index.html"]
        assert f"{series.standings[series.main_answer].level.mean:.1f}%" in text(glance)
        assert f"{(DATE - series.day).days} days before this edition" in text(glance)


def test_a_series_has_its_own_embed_and_data(site):
    folder, whole = site / "series" / "votes", pd.read_csv(site / EDITION / "estimates.csv")
    own = pd.read_csv(folder / "estimates.csv")
    assert own["mean"].tolist() == whole[whole["series"] == "votes"]["mean"].tolist()
    assert set(pd.read_csv(folder / "polls.csv")["series"]) == {"votes"}
    assert "Orange" in text(page(folder / "embed.html").find(".//svg"))
    assert "federal/series/votes/embed.html" in page(folder / "index.html").findtext(".//code")


def test_a_period_is_offered_only_where_it_differs_from_the_whole_record():
    series = edition().series["tpp"]
    assert list(periods(series)) == ["whole", "3-months"]
    years = tuple(DATE - dt.timedelta(n) for n in range(3000, 0, -1))
    offered = periods(series.model_copy(update={"dates": years}))
    assert list(offered) == ["whole", "5-years", "1-year", "since-election", "3-months"]
    assert offered["since-election"].since == series.last_election.date


def test_the_table_has_one_row_for_each_poll_with_its_figures_as_printed():
    def change(number, poll):
        held = {"status": "held", "cause": Reason("total", "it adds to 140", number=140)}
        return {0: {"printed": {"Red": 48.0, "Blue": None}}, 1: held}.get(number, {})

    changed = with_polls(edition(), change)
    rows = {row.poll.id: row for row in PollTable(context_of(changed)).rows}
    assert set(rows) == {poll.id for series in changed.series.values() for poll in series.polls}
    rescaled, held = (rows[poll.id] for poll in changed.headline.polls[:2])
    assert rescaled.figures[0] == ([48.0, None], True, ["48", "–"]) and rescaled.status == "used"
    assert held.status == "partly" and "140" in held.reason
    assert [figures.used for figures in held.figures.values()] == [False, True, True]


def test_a_firms_page_has_its_own_polls_lean_and_scatter(site):
    series, firm = edition("outlier").headline, "Acme Research"
    folder = site / "pollsters" / "acme-research"
    document, own = page(folder / "index.html"), [p for p in series.used if p.pollster == firm]
    assert {text(a) for a in document.xpath("//*[@id='polls']//tbody//th/a")} == {firm}
    (house,) = (house for house in series.houses if house.pollster == firm)
    (scatter,) = (each for each in series.methods.scatter if each.pollster == firm)
    section = text(document.get_element_by_id("series-1"))
    assert f"+{house.effects['Red'].mean:.1f}" in section
    assert f"scatter by {scatter.observed:.1f} point" in section
    data = pd.read_csv(folder / "downloads" / "firm-1.csv")
    polls, distances = (
        rows for _, rows in data[data["kind"] == "poll"].groupby("panel", sort=False)
    )
    assert sorted(polls["value"]) == pytest.approx(sorted(p.shares["Red"] for p in own), abs=1e-3)
    assert distances["value"].mean() == pytest.approx(house.effects["Red"].mean, abs=1)


def test_a_lean_is_cut_at_a_change_of_method_and_flat_where_only_its_mean_was_kept():
    change, firm = dt.date(2026, 2, 1), "Beacon"
    split = with_polls(edition(), lambda _, p: {"house_since": change if p.end >= change else None})
    (house,) = (house for house in split.headline.houses if house.pollster == firm)
    before = house.model_copy(update={"dates": (), "path": {}})
    split = with_headline(split, houses=(before, before.model_copy(update={"since": change})))
    figure = Leans(context_of(split), split.headline).section(firm).blocks[0]
    earlier, later, _ = figure.plots[1].lines
    assert earlier.x.max() < later.x.min() and figure.plots[1].breaks == [(days([change])[0], "")]
    assert {*earlier.y, *later.y} == {house.effects["Red"].mean}
    assert "drawn flat" in figure.note and "change of method" in figure.note


def test_firms_names_link_to_their_pages(site):
    links = page(site / EDITION / "index.html").xpath("//tbody/tr/th/a")
    found = {text(link): link.get("href") for link in links}
    assert {firm: found[firm] for firm in FIRMS} == {f: f"../{firm_page(f)}" for f in FIRMS}


def test_a_firm_known_only_by_an_election_has_a_page_of_its_misses(tmp_path):
    final = FirmMiss(pollster="Elder", end=dt.date(2022, 5, 19), points={"Red": 2.4}, digits=1)
    miss = Miss(election=dt.date(2022, 5, 21), points=1.5, polls=2, firms=(final,))
    misses = Misses(answer="Red", elections=(miss,), typical=1.5)
    site = publish(tracker_in(tmp_path), with_headline(edition("one-poll"), misses=misses))
    row = page(site / firm_page("Elder")).find(".//*[@id='elections']//tbody/tr")
    assert [text(cell) for cell in row] == ["21 May 2022 poll of 19 May", "+2.4"]
    assert broken_links(site) == []


def test_a_firm_or_series_that_has_gone_leaves_a_notice(site):
    for address in ("pollsters/bygone-polls", "pollsters/misspelt", "series/earlier"):
        document = page(site / address / "index.html")
        assert "renamed or dropped" in text(document)
        assert "../../2026-05-01/index.html" in document.xpath("//@href")


def test_a_draft_is_shown_as_if_published_and_the_site_is_left_alone(site, tmp_path):
    draft = with_polls(
        edition("one-poll", date=dt.date(2026, 7, 1)), lambda *_: {"pollster": "Neu"}
    )
    tracker, before = tracker_in(tmp_path), sorted(site.rglob("*"))
    draw(draft, tracker, tmp_path / "draft")
    render_index(tracker, site, tmp_path / "top", first_feed_id(tracker, site), tmp_path / "draft")
    assert "by Neu" in text(page(tmp_path / "top" / firm_page("Neu")))
    assert json.loads((tmp_path / "top" / "latest.json").read_bytes())["date"] == "2026-07-01"
    assert sorted(site.rglob("*")) == before


@pytest.mark.parametrize(
    ("case", "language"),
    [("choice", "fr"), ("leaders", "en"), ("ended", "en"), ("no-headline", "fr")],
)
def test_every_kind_of_question_has_its_pages(tmp_path, case, language):
    latest = edition(case)
    site = publish(tracker_in(tmp_path, language=language), latest)
    assert broken_links(site) == []
    headings = page(site / "polls" / "index.html").find(".//thead").text_content()
    for series in latest.series.values():
        shown = text(page(site / series_page(series.name)))
        for part in series.parts:
            assert part.person in headings or not part.polls
            for standing in (part.standings[a] for a in part.question.named if a in part.standings):
                assert f"{standing.level.mean:.1f}" in shown.replace(",", ".")


def test_a_polls_figures_have_one_precision_and_the_table_ends_on_the_newest(site):
    document = page(site / "polls" / "index.html")
    assert text(document.find_class("standfirst")[0]).endswith("to 28 May 2026.")
    pairs = [[text(cell) for cell in row[3:5]] for row in document.xpath("//tbody/tr")]
    assert {("." in red, "." in blue) for red, blue in pairs} == {(True, True), (False, False)}
    primaries = [[text(cell) for cell in row[5:10]] for row in document.xpath("//tbody/tr")]
    assert all(len({"." in cell for cell in cells}) == 1 for cells in primaries)


def test_a_tracker_that_copied_the_released_templates_still_has_a_whole_site(tmp_path):
    shutil.copytree(Path(__file__).with_name("released_templates"), tmp_path / "templates")
    site = publish(tracker_in(tmp_path), edition("one-poll"))
    assert broken_links(site) == []
    assert page(site / "index.html").xpath("//figure//svg")
    styles = page(site / "series" / "tpp" / "index.html").xpath("//link[@rel='stylesheet']/@href")
    assert {"../../assets/report.css", "../../assets/site.css"} <= set(styles)
