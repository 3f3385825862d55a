"""The pages in Chromium, served from a sub-path on loopback and opened from disk."""

import datetime as dt
import functools
import http.server
import shutil
import threading

import pytest

from tests.editions import edition
from tests.render.support import EDITION

sync_api = pytest.importorskip("playwright.sync_api")
axe = pytest.importorskip("axe_playwright_python.sync_playwright")

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = (
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
)  # fmt: skip
PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True}
SMALL_PHONE = {"viewport": {"width": 360, "height": 640}}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
REPORT = f"{EDITION}/index.html"
SERIES, POLLS, FIRM = "series/votes/index.html", "polls/index.html", "pollsters/beacon/index.html"
at_each_width = pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")


@pytest.fixture(scope="module")
def new_tab():
    """Open a tab on a kind of device. A tab costs far less than a window, so tests share those."""
    windows = {}

    def new_tab(device):
        kind = repr(sorted(device.items()))
        if kind not in windows:
            windows[kind] = browser.new_context(**device)
            windows[kind].new_page()  # which keeps the window open
        return windows[kind].new_page()

    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield new_tab
        browser.close()


@pytest.fixture
def visit(new_tab):
    """Open an address, and fail the test if its script raises."""
    pages, errors = [], []

    def visit(address, **device):
        page = new_tab(device)
        pages.append(page)
        page.on("pageerror", errors.append)
        page.goto(address if isinstance(address, str) else address.as_uri())
        return page

    yield visit
    for page in pages:
        page.close()
    assert not errors


@pytest.fixture(scope="module")
def served(site):
    """The site's address, under a sub-path."""

    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    handler = functools.partial(Quiet, directory=site.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/site/"
        server.shutdown()


def follow(page, name, within="body"):
    page.locator(within).get_by_role("link", name=name).first.click()
    page.wait_for_load_state()


def column(page, number):
    return page.locator(f".polls tbody tr > :nth-child({number})").all_text_contents()


def dots_on_screen(plot, line=0):
    """Where the dots of a line are painted, read from the drawing and not from the read-out."""
    return plot.locator(f'svg:visible [data-line="{line}"][stroke-opacity]').evaluate(
        """(path) => {
            let [x, y] = [-0.1, 0];
            const steps = path.getAttribute("d").matchAll(/m(-?[0-9.]+) ?(-?[0-9.]+)h/g);
            return [...steps].map((step) => {
                [x, y] = [x + 0.1 + Number(step[1]), y + Number(step[2])];
                const place = new DOMPoint(x, y).matrixTransform(path.getScreenCTM());
                return [place.x, place.y];
            });
        }"""
    )


def headline_chart(page):
    plot = page.locator("#headline .plot").first
    plot.scroll_into_view_if_needed()
    return plot, plot.locator(".readout")


@at_each_width
@pytest.mark.parametrize("scripts", [True, False], ids=["script", "no-script"])
def test_a_reader_lists_one_firms_polls(visit, served, device, scripts):
    page = visit(served, **device | ({} if scripts else {"java_script_enabled": False}))
    follow(page, "Read the full report")
    follow(page, "Beacon", "#polls")
    assert page.url == served + FIRM
    own = [poll for poll in edition("outlier").headline.polls if poll.pollster == "Beacon"]
    assert len(column(page, 1)) == len(own)
    assert all(name.startswith("Beacon") for name in column(page, 1))


@at_each_width
def test_a_reader_filters_sorts_and_shares_the_polls(visit, site, device):
    page = visit(site / FIRM, **device)
    follow(page, "Sort and filter")
    own = [p.shares["Red"] for p in edition("outlier").headline.polls if p.pollster == "Beacon"]
    sync_api.expect(page.locator("output")).to_have_text(f"Polls found: {len(own)}")
    page.get_by_label("Sort by").select_option("0.1 up")
    page.wait_for_url("**sort=0.1+up*")
    assert [float(cell) for cell in column(page, 4)] == sorted(own)
    shared = visit(page.url, **device)
    shared.locator("output").get_by_text("found").wait_for()
    assert column(shared, 4) == column(page, 4)
    page.get_by_label("Ended from").fill("2030-01-01")
    sync_api.expect(page.locator(".polls tbody tr")).to_have_count(0)


def test_the_scripts_rows_are_the_pages_own(visit, site):
    page = visit(site / POLLS)
    rows = """rows => rows.map(row => [...row.cells].map(cell =>
        [cell.textContent, cell.className, cell.dataset.label, cell.dataset.group,
         cell.querySelector("a")?.href]))"""
    printed = page.locator("tbody tr").evaluate_all(rows)
    for order in ("ascending", "descending"):
        page.get_by_role("button", name="Fieldwork").click()
        page.locator(f"th[aria-sort={order}]").wait_for()
    assert page.locator("tbody tr").evaluate_all(rows) == printed


@at_each_width
def test_a_reader_takes_a_chart(visit, served, device):
    page = visit(served + REPORT, **device)
    for name, start in (("PNG", b"\x89PNG"), ("SVG", b"<svg"), ("Data", b"panel,line")):
        with page.expect_download() as download:
            page.locator("#headline").get_by_role("link", name=name).first.click()
        assert download.value.suggested_filename.startswith(EDITION)
        assert download.value.path().read_bytes().startswith(start)


@at_each_width
def test_a_reader_finds_a_section_and_links_to_it(visit, served, device):
    page = visit(served + REPORT, **device)
    follow(page, "New polls", ".contents")
    sync_api.expect(page.locator("#polls h2")).to_be_in_viewport()
    assert page.locator("h2:not(:has(a.self)), h3:not(:has(a.self))").count() == 0
    page.locator("#houses h2 a").click()
    assert page.url.endswith("#houses")
    sync_api.expect(visit(page.url, **device).locator("#houses h2")).to_be_in_viewport()


@at_each_width
def test_a_reader_chooses_a_period_and_answers_without_a_script(visit, served, device):
    page = visit(served, java_script_enabled=False, **device)
    follow(page, "Voting intention", ".cards h2")
    follow(page, "3 months")
    chart = page.locator(".chosen svg:visible")
    assert "2025" not in chart.text_content()
    page.get_by_label("Blue", exact=True).uncheck()
    named = chart.locator("text:visible").all_text_contents()
    assert [any(text.startswith(party) for text in named) for party in ("Red", "Blue")] == [1, 0]


@at_each_width
def test_a_reader_follows_a_correction_back_and_out_again(visit, served, device):
    page = visit(served, **device)
    page.locator("#archive li", has_text="revised").get_by_role("link").click()
    follow(page, "revision 1")
    assert "replaced" in page.locator(".superseded").inner_text()
    follow(page, "Misspelt")
    assert "renamed or dropped" in page.locator("main").inner_text()


def test_the_polls_age_is_counted_to_the_readers_own_date(visit, site):
    page = visit("about:blank", timezone_id="UTC")  # a window of its own, whose clock this sets
    page.clock.set_fixed_time(dt.datetime(2026, 9, 5, 12, tzinfo=dt.UTC))
    page.goto((site / "index.html").as_uri())
    assert page.locator("#headline .age.stale").inner_text().endswith("28 May 2026, 100 days ago")


@at_each_width
def test_a_touch_three_pixels_off_names_the_poll_of_that_dot(visit, site, device):
    page = visit(site / REPORT, **device)
    plot, readout = headline_chart(page)
    polls = sorted(edition("outlier").headline.used, key=lambda poll: poll.day)
    touch = page.touchscreen.tap if device is PHONE else page.mouse.move
    for poll, (x, y) in zip(polls, dots_on_screen(plot), strict=True):
        touch(x - 3, y)
        named = readout.locator(".poll").all_inner_texts()
        figure = f"Red {poll.shares['Red']:g}%"
        assert any(row.startswith(poll.pollster) and row.endswith(figure) for row in named)


def test_the_keyboard_reads_the_published_figures_and_takes_large_steps(visit, site):
    page = visit(site / REPORT)
    plot, readout = headline_chart(page)
    assert readout.is_hidden() and page.locator("#headline .hint").first.is_visible()
    plot.press("End")
    level = edition("outlier").headline.standings["Red"].level
    red = f"Red {level.mean:.1f}% ({level.lower:.1f}–{level.upper:.1f})"
    assert readout.inner_text().splitlines()[:2] == ["28 May 2026", red]
    plot.press("ArrowLeft")
    assert readout.inner_text().startswith("27 May 2026")
    plot.press("PageUp")
    assert 14 < 27 - int(readout.inner_text().split()[0]) < 27
    plot.press("Escape")
    assert readout.is_hidden()


@pytest.mark.parametrize("edge", ["start", "end"])
def test_a_tap_gives_printed_and_rescaled_figures_as_text_on_screen(visit, hostile_site, edge):
    page = visit(hostile_site / REPORT, **PHONE)
    plot, readout = headline_chart(page)
    plot.evaluate(f"plot => plot.scrollIntoView({{block: '{edge}'}})")
    page.touchscreen.tap(*dots_on_screen(plot)[-1])
    assert "mai 2026" in readout.inner_text() and "<script>" in readout.inner_text()
    assert "48 % publié" in " ".join(readout.inner_text().split())
    assert "après remise à l’échelle" in readout.inner_text()
    sync_api.expect(readout).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    "name", ["index.html", "embed.html", REPORT, f"{EDITION}/methods.html", SERIES, POLLS, FIRM]
)
def test_nothing_is_out_of_sight_or_too_small_to_read(visit, site, name):
    page = visit(site / name)
    for device in (DESKTOP, PHONE, SMALL_PHONE):
        page.set_viewport_size(device["viewport"])
        assert page.evaluate("document.documentElement.scrollWidth") == device["viewport"]["width"]
        cut = page.locator(".scroll").evaluate_all(
            "all => all.filter(t => t.scrollWidth > t.clientWidth).map(t => t.ariaLabel)"
        )
        assert cut == []
    sizes = page.evaluate(
        """[...document.querySelectorAll("svg text")].filter((text) => text.checkVisibility())
        .map((text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a)"""
    )
    assert all(size >= 12 for size in sizes) and (sizes or name == POLLS)


def test_the_report_is_whole_without_javascript(visit, site):
    with_script, without = visit(site / REPORT), visit(site / REPORT, java_script_enabled=False)
    with_script.locator(".hint").evaluate_all("hints => hints.forEach(hint => hint.remove())")
    assert without.locator("main").inner_text() == with_script.locator("main").inner_text()
    assert without.locator("svg:visible").count() == without.locator(".plot").count() > 6


def test_from_a_sub_path_the_site_asks_only_for_its_own_files(visit, served):
    page, requests = visit("about:blank"), []
    page.on("request", lambda request: requests.append(request))
    for name in ("", REPORT, SERIES, POLLS):
        page.goto(served + name)
        page.evaluate("document.fonts.ready")
    fetched = {request.url: request.response().status for request in requests}
    assert all(url.startswith(served) and status in (200, 304) for url, status in fetched.items())
    assert f"{served}{EDITION}/assets/report-serif-700.woff2" in fetched
    assert f"{served}polls/rows.js" not in fetched


@pytest.mark.parametrize(
    ("which", "name", "device"),
    [
        ("site", REPORT, {}),
        ("site", REPORT, {"color_scheme": "dark", **PHONE}),
        ("site", "index.html", {"color_scheme": "dark"}),
        ("site", "embed.html", PHONE),
        ("site", SERIES, {"color_scheme": "dark", **PHONE}),
        ("site", POLLS, PHONE),
        ("site", FIRM, {}),
        ("site", "pollsters/index.html", PHONE),
        ("hostile_site", REPORT, {"color_scheme": "dark"}),
        ("hostile_site", POLLS, {"color_scheme": "dark"}),
        ("hostile_site", f"{EDITION}/methods.html", PHONE),
    ],
)
def test_axe_finds_no_violation(visit, request, which, name, device):
    results = axe.Axe().run(visit(request.getfixturevalue(which) / name, **device))
    assert results.violations_count == 0, results.generate_report()
