"""Whom a poll rates, as the config spells the name."""

import datetime as dt
import difflib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from reporter.config import Series
from reporter.config.sources import people_of
from reporter.polls.judging.identity import term_on
from reporter.polls.text import key, quoted, same_person
from reporter.reasons import Reason

# How alike two names must be, by difflib's ratio, for one to be a slip for the other.
SLIP = 0.85


class Rated(NamedTuple):
    leader: str
    status: str = "used"
    cause: Reason | None = None


def whom(series: Series, printed: str, day: dt.date, aliases: Mapping[str, str]) -> Rated | None:
    """None for someone whom a series of leaders side by side does not follow."""
    name = aliases.get(key(printed), printed)
    if series.leaders:
        return _side_by_side(series.leaders, name)
    if not series.terms or day == dt.date.min:
        return Rated(printed)
    term = term_on(series, day)
    if not name and not term:
        return Rated("", "excluded", Reason("early", "it precedes the first term"))
    own = _matches(tuple(people_of(series)), name)
    if term and (not name or term.leader in own):
        return Rated(term.leader)
    if not own:
        text = f"it rates {quoted(printed)}, who has no term; add one or an alias"
        return Rated(printed, "held", Reason("no_term", text, name=printed))
    text = f"it rates {own[0]} outside that leader's term"
    return Rated(own[0], "excluded", Reason("outside_term", text, name=own[0]))


@lru_cache(maxsize=2**12)
def _side_by_side(leaders: tuple[str, ...], name: str) -> Rated | None:
    own = _matches(leaders, name) if name else leaders
    if len(own) == 1:
        return Rated(own[0])
    if not name:
        text = "it does not say whom it rates; map the column of names as leader"
        return Rated("", "held", Reason("no_leader", text))
    # A listed leader's poll must not vanish for a slip in the name.
    if alike := own or difflib.get_close_matches(name, leaders, n=1, cutoff=SLIP):
        text = f"it rates {quoted(name)}, who may be {' or '.join(alike)}; add an alias"
        return Rated(name, "held", Reason("no_leader", text))
    return None


@lru_cache(maxsize=2**12)
def _matches(leaders: tuple[str, ...], name: str) -> Sequence[str]:
    exact = [leader for leader in leaders if key(leader) == key(name)]
    return exact or [leader for leader in leaders if same_person(leader, name)]
