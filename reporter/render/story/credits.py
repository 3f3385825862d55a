"""The short credit under a chart, which may be shared without its page."""

import re
from collections.abc import Iterable

from reporter.edition import Credit, Edition, SeriesReport
from reporter.render.wording import Words

LONGEST_NAME = 30  # characters


def _short_name(credit: Credit) -> str:
    """A source's own name if its credit uses it, or else its site's, or else a short credit."""
    if credit.source in credit.text and len(credit.source) <= LONGEST_NAME:
        return credit.source
    host = re.match(r"(?i)https?://(?:www\.)?([\w.-]+)", credit.url)
    site, first = host[1] if host else "", re.split(r"\W", credit.text)[0]
    if not site:
        return credit.text if len(credit.text) <= LONGEST_NAME else ""
    return first if [first.lower()] == site.split(".")[-2:-1] else site


def source_line(words: Words, edition: Edition, shown: Iterable[SeriesReport]) -> str:
    """Credits the sources of the polls that those series use, and the author."""
    sources = {poll.source for series in shown for poll in series.used}
    names = (_short_name(credit) for credit in edition.credits if credit.source in sources)
    unique = list(dict.fromkeys(filter(None, names)))
    return words("page.source", sources=unique, author=edition.author)
