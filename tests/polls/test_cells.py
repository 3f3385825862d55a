import contextlib
import datetime as dt

import pytest
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st

from reporter.polls.reading.dates import read_date
from reporter.polls.reading.numbers import read_share, read_size
from reporter.polls.text import key

DAYS = st.dates(dt.date(1950, 1, 1), dt.date(2035, 1, 1))


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("29 Dec – 4 Jan 2025", "2024-12-29", "2025-01-04"),
        ("29 Dec 2024 – 4 Jan", "2024-12-29", "2025-01-04"),
        ("29 Dec 24 – 4 Jan 25", "2024-12-29", "2025-01-04"),
        ("30 Apr-12 May 2010", "2010-04-30", "2010-05-12"),
        ("28 Sept–2 Oct", "2026-09-28", "2026-10-02"),
        ("29 April–May 2", "2026-04-29", "2026-05-02"),
        ("March 3rd to 7th, 2024", "2024-03-03", "2024-03-07"),
        ("Dec. 30, 2023 - Jan. 2, 2024", "2023-12-30", "2024-01-02"),
        ("May 3–17", "2026-05-03", "2026-05-17"),
        ("May 3–4, 10–11", "2026-05-03", "2026-05-11"),
        ("3–4 May, 10–11 May", "2026-05-03", "2026-05-11"),
        ("21–22/28 Feb–1 Mar 2021", "2021-02-21", "2021-03-01"),
        ("5–6Oct 2021[a]", "2021-10-05", "2021-10-06"),
        ("c.\xa021 Aug 2020", "2020-08-21", "2020-08-21"),
        ("Monday, 4 May 2026", "2026-05-04", "2026-05-04"),
        ("1-May-25", "2025-05-01", "2025-05-01"),
        ("Late July", "2026-07-21", "2026-07-31"),
        ("February 2024", "2024-02-01", "2024-02-29"),
        ("Q4 2019", "2019-10-01", "2019-12-31"),
        ("2024-03-05T10:00:00Z", "2024-03-05", "2024-03-05"),
        ("2024-03-05/2024-03-09", "2024-03-05", "2024-03-09"),
        ("28.02.–03.03.2024", "2024-02-28", "2024-03-03"),
        ("12-15/03/2024", "2024-03-12", "2024-03-15"),
        ("2024.03.12–15", "2024-03-12", "2024-03-15"),
        ("20240312", "2024-03-12", "2024-03-12"),
    ],
)
def test_dates_as_people_write_them(text, start, end):
    assert tuple(map(str, read_date(text).dates(2026))) == (start, end)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("fr", "du 1er au 3 août 2024"),
        ("de", "1.–3. Aug. 2024"),
        ("es", "1 al 3 de agosto de 2024"),
        ("ru", "1–3 августа 2024 г."),
        ("lv", "2024. gada 1.–3. augusts"),
        ("lt", "2024 m. rugpjūčio 1–3 d."),
        ("hi", "1–3 अगस्त 2024"),
        ("en", "2024年8月1日〜8月3日"),
        ("en", "2024년 8월 1~3일"),
    ],
)
def test_dates_in_other_languages(language, text):
    assert read_date(text, language).dates() == (dt.date(2024, 8, 1), dt.date(2024, 8, 3))


@pytest.mark.parametrize("text", ["", "2024", "52.5", "48-52", "May", "2019 election", "Dec-20"])
def test_what_is_no_date(text):
    assert read_date(text) is None


@given(DAYS, st.integers(0, 90), st.sampled_from(["en", "fr", "de", "sv", "pl"]), st.data())
def test_any_written_range_reads_back(start, length, language, data):
    end = start + dt.timedelta(length)
    month = data.draw(st.sampled_from(["MMM", "MMMM"]))
    whole = f"d {month} y"
    shorter = [f"d {month}", "d"] if (start.year, start.month) == (end.year, end.month) else []
    first = data.draw(st.sampled_from([whole, f"d {month}", *shorter]))
    dash = data.draw(st.sampled_from(["-", "–", " – ", " − ", "\xa0—\xa0"]))
    text = format_date(start, first, language) + dash + format_date(end, whole, language)
    assert read_date(text, language).dates() == (start, end)


@given(DAYS, st.sampled_from("/.-"), st.sampled_from(["%Y", "%y"]))
def test_any_date_in_digits_reads_back(day, mark, year):
    forms = {"day-first": "%d %m Y", "month-first": "%m %d Y", "year-first": "Y %m %d"}
    for order, form in forms.items():
        text = day.strftime(form.replace(" ", mark).replace("Y", year))
        assert read_date(text, "en", order).dates() == (day, day)


@pytest.mark.parametrize(
    ("text", "share"),
    [
        ("38%", 38), ("38,5", 38.5), ("38,5\xa0%", 38.5), ("0,535", 0.535), ("38[a]", 38),
        ("38²", 38), ("38*", 38), ("38½", 38.5), ("36.6% 97 seats", 36.6), ("33.1\n137", 33.1),
        ("41 (+2)", 41), ("<1%", 0.5), ("0", 0), ("", None), ("–", None), ("—N/a", None),
        ("NA", None), ("Not Available", None), ("?", None), ("%38,5", 38.5), ("38 ± 2.1", 38),
    ],
)  # fmt: skip
def test_shares(text, share):
    assert read_share(text) == share


@pytest.mark.parametrize("text", ["3–5", "33.1 137", "#REF!", "inf", "<20", "4O"])
def test_what_is_no_share(text):
    with pytest.raises(ValueError, match=r"not a number|bound"):
        read_share(text)


@given(st.integers(0, 1000), st.sampled_from(".,"), st.sampled_from(["", "%", "\u202f%", "[12]"]))
def test_any_share_reads_back(tenths, mark, after):
    assert read_share(f"{tenths // 10}{mark}{tenths % 10}{after}") == tenths / 10


@given(st.integers(1, 2_000_000), st.sampled_from(["", ",", ".", " ", "\xa0", "’", ".  "]))
def test_any_sample_size_reads_back(size, mark):
    assert read_size(f"{size:,}".replace(",", mark)) == (size, "")


def test_sample_sizes_with_words():
    assert read_size("1,501 (LV)") == (1501, "LV")
    assert read_size("~1000") == read_size("1000.0") == (1000, "")
    assert read_size("0") == (None, "")


@given(st.text() | st.text("0123456789 ./-–,MayQT:'"))
def test_no_text_breaks_a_parser(text):
    span = read_date(text)
    assert span is None or span.last.month >= 0
    for parser in (read_share, read_size):
        with contextlib.suppress(ValueError):
            parser(text)


def test_spellings_of_one_name_share_a_key():
    assert key("Fox & Hen–Poll[3]") == key(" fox and hen-poll") == key("FOX&HENPOLL")
    assert key("Fox") != key("Fox (phone)")


def test_names_that_differ_only_in_their_vowel_signs_are_kept_apart():
    assert len({key(name) for name in ("नीला", "नाला", "नल", "ดี", "ดู")}) == 5
