"""One date cell, as people write it: a day, a range, or several spells of fieldwork."""

import calendar
import datetime as dt
import re
from functools import cache, lru_cache
from typing import NamedTuple

from babel import Locale

from reporter.config.sources import DateOrder
from reporter.polls.text import clean, words

# Stands in for a missing year, since it has every day that any year has.
LEAP_YEAR = 2000
# Two digits stand for a year in the century that starts here.
PIVOT_YEAR = 1940
LONGEST_DATE = 80
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
ORDERS: dict[DateOrder, str] = {"day-first": "dmy", "month-first": "mdy", "year-first": "ymd"}
# The first and last day of each. None is the month's end.
PARTS_OF_MONTH: dict[str, tuple[int, int | None]] = {
    "early": (1, 10), "debut": (1, 10), "anfang": (1, 10),
    "mid": (11, 20), "mi": (11, 20), "mitte": (11, 20),
    "late": (21, None), "fin": (21, None), "ende": (21, None),
}  # fmt: skip
# Words that join the parts of a date, and say nothing themselves.
FILLERS = {
    "c", "ca", "circa", "to", "and", "of", "from", "until", "through", "st", "nd", "rd", "th",
    "du", "au", "et", "le", "er", "vom", "bis", "und", "de", "del", "al", "a", "y", "e", "dal",
    "till", "och", "tot", "en", "t", "m", "r", "o",
}  # fmt: skip
TIME = re.compile(r"(^|[T ]+)\d{1,2}:\d\d(:\d\d(\.\d+)?)? ?([ap]m)? ?(Z|UTC|[+-]\d\d:?\d\d)?", re.I)
NOTE = re.compile(r" ?\(([^()\d]*|\d)\)")
# As Chinese, Japanese and Korean write it.
NUMBERED_MONTH = re.compile(r"(?<!\d)(0?[1-9]|1[0-2]) ?[月월]")
# What comes before a two-digit year: 3-May-, 03MAY, May-03-, or May 3–7 and a comma.
SHORT_YEAR = re.compile(
    r"\b(\d\d?([-/. ]*)[^\W\d]{3,}\.?\2|[^\W\d]+([-/ ])\d\d?\3|[^\W\d]+\.? \d\d?(?:[-–]\d\d?)?, )"
    r"'?(\d\d)\b(?![ -]*\w{3}|[,–])"
)
# Day numbers from 1954 to 2064, perhaps with a time of day; seconds or milliseconds since 2001.
SERIAL = re.compile(
    r" *(?:(?P<days>[2-5]\d[,.\s]?\d{3})(?:[.,]\d+)?|(?P<seconds>1\d{9})(?:\d{3})?) *"
)
SERIAL_ZERO = dt.date(1899, 12, 30)
ISO = r"\d{4}-\d\d?-\d\d?"

# The numbers of a date in digits, or of each end of a range.
Numbers = list[list[str]]


class Day(NamedTuple):
    year: int | None
    month: int
    # None for a whole month.
    day: int | None


class Span(NamedTuple):
    first: Day
    last: Day

    @property
    def has_year(self) -> bool:
        return self.first.year is not None or self.last.year is not None

    def dates(self, year: int = LEAP_YEAR) -> tuple[dt.date, dt.date]:
        """The first and last day, ending in `year` if the cell names none. May raise ValueError."""
        first, last = self
        crosses = first.month > last.month
        if last.year is not None:
            year = last.year
        elif first.year is not None:
            year = first.year + crosses
        start = dt.date(
            year - crosses if first.year is None else first.year,
            first.month,
            1 if first.day is None else first.day,
        )
        days = calendar.monthrange(year, last.month)[1]
        return start, dt.date(year, last.month, days if last.day is None else last.day)


@cache
def month_names(language: str) -> dict[str, int]:
    """Every name and unambiguous short form of a month, in English and in `language`."""
    names: dict[str, int] = {}
    for locale in (Locale("en"), Locale.parse(language)):
        meanings: dict[str, set[int]] = {}
        for widths in locale.months.values():
            for number, name in (*widths["wide"].items(), *widths["abbreviated"].items()):
                word = max(words(name), key=len)
                for length in range(min(3, len(word)), len(word) + 1):
                    meanings.setdefault(word[:length], set()).add(number)
        names |= {word: min(found) for word, found in meanings.items() if len(found) == 1}
    return names


@cache
def _asides(language: str) -> set[str]:
    """The weekdays, and the words that a language writes into a date, such as its "year"."""
    texts = []
    for locale in (Locale("en"), Locale.parse(language)):
        days = locale.days["format"]
        texts += [*days["wide"].values(), *days["abbreviated"].values()]
        texts += re.findall("'(.+?)'", locale.date_formats["long"].pattern)
    return {word for text in texts for word in words(text)}


@lru_cache(maxsize=2**17)
def read_date(text: str, language: str = "en", order: DateOrder = "day-first") -> Span | None:
    """What a cell says, not yet checked against the calendar; None if it is no date."""
    found = _in_any_order(text, language)
    return _in_order(found, ORDERS[order]) if isinstance(found, list) else found


@lru_cache(maxsize=2**17)
def _in_any_order(text: str, language: str) -> Span | Numbers | None:
    """A date that reads only one way, or else the numbers that only an order can make sense of."""
    plain = NOTE.sub("", TIME.sub("", clean(text)))
    if len(plain) > LONGEST_DATE or not re.search(r"\d|\w \w|\w-\w", plain):
        return None
    plain = NUMBERED_MONTH.sub(lambda found: f" {MONTHS[int(found[1]) - 1]} ", plain)
    plain = re.sub(r"(?<=\d) ?[年년日일]", " ", plain)
    plain = re.sub(r"^((?:19|20)\d\d)(\d\d)(\d\d)$", r"\1-\2-\3", plain)
    plain = re.sub(r"(\d/\d\d?)[- ](\d{4})\b", r"\1/\2", plain)  # 27/8-2025
    if month_names(language).keys().isdisjoint(letter_runs(plain)):
        return _in_digits(plain)
    return _in_words(plain, language)


def letter_runs(text: str) -> list[str]:
    """The words of a text that could name a month, even where they touch a number."""
    return re.findall(r"[^\d ]+", " ".join(words(text)))


def from_serial(text: str) -> str:
    """A spreadsheet's day number or a Unix time as an ISO date, and any other text as it is."""
    if not (found := SERIAL.fullmatch(text)):
        return text
    if found["days"]:
        return str(SERIAL_ZERO + dt.timedelta(int(re.sub(r"\D", "", found["days"]))))
    return str(dt.datetime.fromtimestamp(int(found["seconds"]), dt.UTC).date())


def full_year(digits: str) -> int:
    return int(digits) if len(digits) > 2 else PIVOT_YEAR + (int(digits) - PIVOT_YEAR) % 100


def _in_words(text: str, language: str) -> Span | None:
    text = SHORT_YEAR.sub(lambda found: f"{found[1]}{full_year(found[4])}", text)
    text = re.sub(r"['’](\d\d)\b", lambda found: f" {full_year(found[1])}", text)
    if re.fullmatch(r"[^\W\d]+-\d\d", text):  # a day or a year: only its column can tell
        return None
    days: list[int | None] = []
    months: list[int] = []
    years: list[tuple[int, int]] = []  # each with the number of months before it
    for word in re.findall(r"\d+|[^\d ]+", " ".join(words(text))):
        if word.isdecimal() and len(word) == 4:
            years.append((int(word), len(months)))
        elif word.isdecimal() and len(word) <= 2:
            days.append(int(word))
        elif word in month_names(language):
            months.append(month_names(language)[word])
        elif word in PARTS_OF_MONTH:
            days += PARTS_OF_MONTH[word]
        elif word not in FILLERS and word not in _asides(language):
            return None
    if not months or not (days or years):
        return None
    first_year = last_year = None
    if len(years) > 1:
        first_year, last_year = years[0][0], years[-1][0]
    elif years and years[0][1] < len(months):
        first_year = years[0][0]
    elif years:
        last_year = years[0][0]
    days = days or [None]
    return Span(Day(first_year, months[0], days[0]), Day(last_year, months[-1], days[-1]))


def _in_digits(text: str) -> Span | Numbers | None:
    if quarter := re.fullmatch(r"(?:(\d{4})[- ]?)?[QKT]([1-4])(?:[- /](\d{4}))?", text):
        year, last_month = int(quarter[1] or quarter[3] or 0) or None, 3 * int(quarter[2])
        return Span(Day(year, last_month - 2, None), Day(year, last_month, None)) if year else None
    if month := re.fullmatch(r"(\d{4})[-/](\d\d?)|(\d\d?)[-/.](\d{4})", text):
        whole = Day(int(month[1] or month[4]), int(month[2] or month[3]), None)
        return Span(whole, whole) if whole.month <= 12 else None
    if both := re.fullmatch(f"({ISO}) ?[-/] ?({ISO})", text):
        sides = list(both.groups())
    else:
        # A bare hyphen joins two dates only where something else joins their parts.
        hyphen = "|-" if re.search("[./]", text) else ""
        sides = re.split(f"–| - | to | au | bis {hyphen}", text.removeprefix("du "))
    if len(sides) > 2 or not all(re.fullmatch(r" ?\d+([./-] ?\d+){0,2}\.? ?", s) for s in sides):
        return None
    numbers = [re.findall(r"\d+", side) for side in sides]
    if len(sides) == 1 and len(numbers[0]) == 2 and not re.search(r"/|\.$", text):
        return None  # a decimal number or a score
    if max(map(len, numbers)) < 2:
        return None
    return _in_order(numbers, "ymd") if len(numbers[0][0]) == 4 else numbers


def _in_order(numbers: Numbers, order: str) -> Span | None:
    first, last = (_parts(side, order) for side in (numbers[0], numbers[-1]))
    if order == "mdy" and len(first) == len(last) == 2 and len(numbers[-1][-1]) == 4:
        last = {"d": numbers[-1][0], "y": numbers[-1][1]}  # 1/16-19/2021
    if any(len(part.get(unit, "")) > 2 for part in (first, last) for unit in "dm") or any(
        len(part.get("y", "00")) not in (2, 4) for part in (first, last)
    ):
        return None
    return Span(_day(first, last), _day(last, first))


def _parts(numbers: list[str], order: str) -> dict[str, str]:
    units = {1: "d", 2: order.replace("y", ""), 3: order}[len(numbers)]
    return dict(zip(units, numbers, strict=True))


def _day(parts: dict[str, str], other: dict[str, str]) -> Day:
    year = full_year(parts["y"]) if "y" in parts else None
    return Day(year, int(parts.get("m") or other["m"]), int(parts["d"]))
