"""Shares and sample sizes as people write them."""

import re
from functools import lru_cache

from reporter.polls.text import clean, quoted
from reporter.polls.vocabulary import MISSING, POPULATIONS, says

SHARE = re.compile(
    r"(?P<under>< ?)?%?(?P<number>[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d{1,2})?)"
    # A change, a note, a margin or a count of seats may follow.
    r" ?(?:%|pc|per ?cent)?(?: ?\([^()]*\)|(?<=%) ?\d+ seats?| ?± ?[\d.,]+%?)?",
    re.IGNORECASE,
)
FIGURE = re.compile(r"([-+–±] ?)?(\d+(?:[.,]\d+)?(?:e[-+]?\d\d?)?)", re.IGNORECASE)
SEATS_THEN_SHARE = re.compile(r"\d+ ?\([\d.,]+ ?%\)")
SIZE = re.compile(
    # Initials for the method may come first, as in "T • 1.003".
    r"(?:[a-z]{1,3} ?• ?)?(?:n ?= ?|c\.? ?|ca\.? ?|approx\.? ?|about |[–≈>] ?)?"
    r"(?:(?P<grouped>\d{1,3}(?:(?:[,.'’] ?| )\d{3})+)(?:[.,]0{1,2})?"
    r"|(?P<plain>-?\d+(?:[.,]\d+)?(?:e\+?\d{1,2})?))"
    r"\+?(?: ?\(?(?P<who>[^\W\d][^\d()]*)\)?)?(?: ?\(\d/\d\))?",
    re.IGNORECASE,
)


@lru_cache(maxsize=2**16)
def read_share(text: str) -> float | None:
    """The figure in a cell, or None where it gives none. Raises ValueError for anything else."""
    # Later lines hold seats or a breakdown.
    first = text.strip().partition("\n")[0].replace("½", ".5")
    if says(MISSING, text) or says(MISSING, first):
        return None
    found = SHARE.fullmatch(re.sub("^–", "-", clean(first)))
    if not found:
        raise ValueError(f"{quoted(text)} is not a number")
    if SEATS_THEN_SHARE.fullmatch(found[0]):
        raise ValueError(f"either figure in {quoted(text)} could be the share")
    share = float(found["number"].replace(",", "."))
    if found["under"] and share > 1:
        raise ValueError(f"{quoted(text)} is a bound and no share")
    return share / 2 if found["under"] else share


@lru_cache(maxsize=2**16)
def is_number(text: str) -> bool:
    try:
        return read_share(text) is not None
    except ValueError:
        return False


@lru_cache(maxsize=2**16)
def figure(text: str) -> float:
    """The figure in a cell, or 0 where it has none that can be read."""
    return (read_share(text) or 0) if is_number(text) else 0


@lru_cache(maxsize=2**16)
def per_cent(text: str, factor: int) -> float | None:
    """A cell's share, times `factor` unless it has a per cent sign. May raise ValueError."""
    share = read_share(text)
    return share and round(share * (1 if "%" in text else factor), 6)


def further_figures(text: str) -> list[float]:
    """The figures that follow a cell's share, with 0 for each that is signed, as a change is."""
    found = FIGURE.findall(clean(text)) if len(text) > 2 and is_number(text) else []
    return [0 if sign else float(digits.replace(",", ".")) for sign, digits in found[1:]]


@lru_cache(maxsize=2**16)
def read_size(text: str, *, fractional: bool = False) -> tuple[float | None, str]:
    """A sample size, and any words after it, such as LV. Raises ValueError if it is unreadable.

    `fractional` says that its column holds weighted sizes, among which 614.048 is no large number.
    """
    if fractional and re.fullmatch(r"\d{2,}\.\d{3}", text):
        return float(text), ""
    if any(says(sizeless, text) for sizeless in (MISSING, *POPULATIONS.values())):
        return None, ""
    found = SIZE.fullmatch(clean(text))
    if not found:
        raise ValueError(f"{quoted(text)} is not a sample size")
    digits = re.sub(r"\D", "", found["grouped"] or "") or found["plain"].replace(",", ".")
    # Scrapers write 0 where there is none.
    return float(digits) or None, (found["who"] or "").strip()
