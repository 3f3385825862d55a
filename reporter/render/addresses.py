"""The addresses of the pages that outlast an edition, from the top of the site.

Each depends on one name alone, so no other firm or series can ever move it.
"""

import hashlib
import re
from functools import lru_cache

from reporter.edition import Edition
from reporter.polls.text import words

POLLS_PAGE = "polls/index.html"
FIRMS_PAGE = "pollsters/index.html"
LONGEST_SLUG = 60
# Windows cannot make a folder with one of these names.
DEVICES = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d")


def _slug(wanted: str, identity: str) -> str:
    """`wanted` if it is safe as a folder and in a link, or else its safe part and a digest."""
    parts = re.findall(r"\w+", wanted, re.ASCII)
    plain = "-".join(parts) == wanted and not DEVICES.fullmatch(wanted)
    if plain and 0 < len(wanted) <= LONGEST_SLUG:
        return wanted
    digest = hashlib.sha256(identity.encode()).hexdigest()[:10]
    # No safe name has two hyphens in a row, so this cannot be another's slug.
    return f"{'-'.join(parts)[:LONGEST_SLUG] or 'x'}--{digest}"


def series_page(name: str) -> str:
    return f"series/{_slug(name, name)}/index.html"


@lru_cache(maxsize=4096)
def firm_page(pollster: str) -> str:
    """Names that differ only in case, accents or punctuation are one firm's, as in the polls."""
    plain = "-".join(words(pollster))
    return f"pollsters/{_slug(plain, plain or pollster)}/index.html"


def firms_by_page(edition: Edition) -> dict[str, str]:
    """Every firm that an edition names. Some are known only by their polls before an election."""
    every = edition.series.values()
    elections = (miss for series in every if series.misses for miss in series.misses.elections)
    names = {poll.pollster for series in every for poll in series.polls}
    names |= {firm.pollster for election in elections for firm in election.firms}
    return {firm_page(name): name for name in sorted(names) if name}


def lasting_pages(edition: Edition) -> dict[str, str]:
    """The addresses that an edition may link to, each with the name of its series or firm."""
    series = {series_page(name): each.title or name for name, each in edition.series.items()}
    return series | firms_by_page(edition)


def anchor(heading: str) -> str:
    """The part of an address that names a heading."""
    return "-".join(words(heading))[:LONGEST_SLUG] or "part"


def web_link(address: str) -> str:
    """`address` if it is an http(s) one, and otherwise nothing."""
    return address if re.fullmatch(r"(?i)https?://[^\s\x00-\x1f<>\"]+", address) else ""


def to_top(address: str) -> str:
    """The way from a page back to the top of the site."""
    return "../" * address.count("/")
