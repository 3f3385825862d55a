"""Wording, colours and a tracker's own templates."""

import datetime as dt
import io
import uuid

import pytest
from fontTools import subset
from fontTools.ttLib import TTFont
from hypothesis import given
from hypothesis import strategies as st

from reporter.config.base import validate
from reporter.config.report import Report
from reporter.errors import ConfigError
from reporter.paths import asset
from reporter.render import palette
from reporter.render.commentary import commentary
from reporter.render.fonts import FACES, WEB_CHARACTERS, web_fonts
from reporter.render.index import render_index
from reporter.render.look import Look, check_look
from reporter.render.story.context import Context
from reporter.render.story.report import tell
from reporter.render.wording import phrases
from tests.editions import edition
from tests.render.support import tracker_in, words_in

FEED_ID = uuid.NAMESPACE_URL.urn


def override(folder, name, text):
    file = folder / "templates" / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8-sig")


def title_in(tracker):
    return tell(Context(edition(), Look(tracker).words, {})).title


def test_french_has_every_phrase_and_all_of_them_parse():
    def keys(code):
        return phrases(asset("templates"), code).keys()

    assert keys("fr") == keys("en")
    for language in ("en", "fr"):
        words_in(language).check(asset("templates"))


def test_numbers_never_print_a_signed_zero_or_a_certainty():
    words = words_in("en_AU")
    assert [words.signed(value) for value in (-0.04, 0.04, -1.25, 2)] == [
        "0.0",
        "0.0",
        "−1.2",
        "+2.0",
    ]
    assert [words.chance(value) for value in (1, 50, 99)] == ["1% or less", "50%", "99% or more"]


def test_a_language_without_wording_is_english_throughout():
    words = words_in("sv")
    assert (words.tag, words.date(dt.date(2026, 5, 1))) == ("en-001", "1 May 2026")


def test_a_tracker_replaces_one_phrase_and_keeps_the_rest(tmp_path):
    override(tmp_path, "wording/en.toml", '[title]\nclear = "{{ ahead }} leads {{ behind|name }}"')
    tracker = tracker_in(tmp_path, report={"names": {"Blue": "the Blues"}})
    assert title_in(tracker) == "Red leads the Blues in two-party terms"


def test_a_tracker_adds_a_language(tmp_path):
    override(tmp_path, "wording/de.toml", '[title]\nclear = "{{ ahead }}: {{ level|per_cent }}"')
    level = str(edition().headline.standings["Red"].level.mean).replace(".", ",")
    assert title_in(tracker_in(tmp_path, language="de")) == f"Red: {level}\xa0% in two-party terms"


def test_a_template_can_extend_the_one_it_replaces(tmp_path):
    own = '{% extends "default/base.html" %}{% block footer %}<p>Ours</p>{% endblock %}'
    override(tmp_path, "base.html", own)
    render_index(tracker_in(tmp_path), tmp_path, tmp_path, FEED_ID)
    page = (tmp_path / "index.html").read_text("utf-8")
    assert "<p>Ours</p>" in page
    assert "No edition has been published yet." in page


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("index.html", "<p>\n{% if %}", r"index\.html, line 2"),
        ("wording/en.toml", '[title]\ncleer = "x"', r"no phrase title\.cleer.*title\.clear"),
        ("wording/en.toml", '[title]\nclear = "{{ x"', r"en\.toml: title\.clear"),
        ("wording/en.toml", "[title\n", r"en\.toml: .*line 1"),
        ("wording/en.toml", 'clear = "x"', "under its table's heading"),
    ],
)
def test_a_broken_override_is_named_before_any_fit(tmp_path, name, text, message):
    override(tmp_path, name, text)
    with pytest.raises(ConfigError, match=message):
        check_look(tracker_in(tmp_path))


def test_an_unknown_value_is_named_with_its_place(tmp_path):
    override(tmp_path, "index.html", "\n\n{{ nonesuch }}")
    with pytest.raises(ConfigError, match=r"index\.html, line 3: 'nonesuch'"):
        render_index(tracker_in(tmp_path), tmp_path, tmp_path, FEED_ID)
    override(tmp_path, "wording/en.toml", '[title]\nclear = "{{ winner }}"')
    with pytest.raises(ConfigError, match=r"title\.clear: 'winner'.*given .*ahead"):
        title_in(tracker_in(tmp_path))


def test_a_truncated_compiled_template_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setenv("REPORTER_CACHE_DIR", str(tmp_path / "cache"))
    whole = Look(tracker_in(tmp_path)).render("superseded.html")
    (file,) = (tmp_path / "cache").glob("templates/*")
    for size in (0, 20, file.stat().st_size - 5):
        file.write_bytes(file.read_bytes()[:size])
        assert Look(tracker_in(tmp_path)).render("superseded.html") == whole


def test_the_shipped_web_fonts_have_every_letter_that_they_should():
    wanted = set(subset.parse_unicodes(WEB_CHARACTERS))
    for face in FACES:
        shipped = TTFont(io.BytesIO(web_fonts()[f"{face.name}.woff2"]))
        assert set(shipped.getBestCmap()) >= wanted & set(TTFont(face.source).getBestCmap())


def test_a_missing_logo_or_a_bad_colour_names_its_key(tmp_path):
    with pytest.raises(ConfigError, match=r"report\.logo: there is no file"):
        check_look(tracker_in(tmp_path, report={"logo": "logo.png"}))
    with pytest.raises(ConfigError, match=r"colours\.Red.*hex"):
        validate(Report, {"colours": {"Red": "red;}"}}, "report")


@given(st.binary(min_size=3, max_size=3))
def test_any_colour_is_made_readable_on_both_papers(channels):
    colour = "#" + channels.hex()
    assert palette.contrast(palette.readable(colour), palette.PAPER) >= 4.5
    if colour not in palette.DARK:
        assert palette.contrast(palette.in_dark(colour), palette.DARK[palette.PAPER]) >= 4.5


def test_answers_keep_chosen_colours_and_get_distinct_ones_otherwise():
    colours = palette.assign(["A", "B", "C", "A"], {"B": palette.DEFAULTS[0]})
    assert colours["B"] == palette.DEFAULTS[0]
    assert len({colours[answer] for answer in "ABC"}) == 3


def test_commentary_loads_nothing_and_runs_nothing():
    html = commentary("## Note\n<b>x</b> ![map](https://example.org/m.png) [a](javascript:x)")
    assert html == (
        "<h3>Note</h3>\n<p>&lt;b&gt;x&lt;/b&gt; "
        '<a href="https://example.org/m.png">map</a> [a](javascript:x)</p>\n'
    )


def test_no_answer_is_given_a_colour_that_would_pass_for_a_chosen_one():
    colours = palette.assign("ABCDEFGHI", {"A": "#d1342b", "B": "#1c5aa6"})
    blue, red, indigo = "#1f62a8", "#d0452f", "#414f9c"
    assert {blue, red, indigo} <= set(palette.DEFAULTS)
    assert not {blue, red, indigo} & set(colours.values())
