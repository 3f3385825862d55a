"""Each firm's one name, however its sources spell it."""

import datetime as dt
import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from reporter.polls.text import key, words
from reporter.store.polls import Stored

# A model of seats is built on the firm's ordinary polling, so it is no firm of its own.
MRP = re.compile(r"\W+MRP(?: (?:poll|model))?\W*$|\s*[(\[]MRP[)\]]", re.IGNORECASE)


class Firms:
    """Called with any spelling, it gives the firm's name."""

    def __init__(
        self, printed: Iterable[str], aliases: Mapping[str, str], chosen: Iterable[str]
    ) -> None:
        """`chosen` are names that the config gives to firms, which stand as they are written."""
        self.aliases = {key(alias): name for alias, name in aliases.items()}
        self.chosen = {key(name): name for name in (*aliases.values(), *chosen)}
        self.spellings = commonest_spellings(printed) | self.chosen
        self.names: dict[str, str] = {}

    def __call__(self, spelling: str) -> str:
        """`Firm (MRP)` and `Firm/Client` are Firm, wherever that also appears alone."""
        if spelling not in self.names:
            forms = self.forms(spelling)
            known = [self.spellings[form] for form in forms if form in self.spellings]
            self.names[spelling] = known[-1] if known else spelling
        return self.names[spelling]

    def forms(self, spelling: str) -> list[str]:
        """The keys of a name as printed, then without "MRP", then without each client."""
        parts = MRP.sub("", spelling).split("/")
        forms = []
        for name in (spelling, *("/".join(parts[:n]) for n in range(len(parts), 0, -1))):
            if form := key(self.aliases.get(key(name), name)):
                forms.append(form)
            if form in self.chosen:
                break
        return forms


def commonest_spellings(texts: Iterable[str]) -> dict[str, str]:
    """The commonest spelling of each name; of equals, the one in ordinary case."""
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for text, count in Counter(texts).items():
        counts[key(text)][text] = count
    return {
        name: min(
            seen, key=lambda text: (-seen[text], text.islower(), text.isupper(), len(text), text)
        )
        for name, seen in counts.items()
    }


def former_names(rows: Sequence[Stored]) -> dict[str, set[str]]:
    """By the key of a printed name, the spellings that its source has replaced with it.

    A row that was merely credited to the wrong firm is no rename: that firm has older polls.
    """
    renamed: dict[tuple[str, str], dt.date] = {}
    for row in rows:
        for old in row.former:
            pair = (old, key(row.record.pollster))
            renamed[pair] = min(row.record.end or dt.date.max, renamed.get(pair, dt.date.max))
    if not renamed:
        return {}
    first: dict[str, dt.date] = {}
    for row in rows:
        if row.record.end and not row.former and not row.withdrawn:
            name = key(row.record.pollster)
            first[name] = min(row.record.end, first.get(name, dt.date.max))
    found = defaultdict(set)
    for (old, new), oldest in renamed.items():
        if first.get(new, dt.date.max) >= oldest:
            found[new].add(old)
    return found


def resembles(one: str, other: str) -> bool:
    """Whether two names may be one firm's: by a slip, by added words, or as its initials."""
    shorter, longer = sorted((one, other), key=lambda name: len(key(name)))
    few, many = words(shorter), words(longer)
    # A word that both have, such as "Research", would make any two names look alike.
    ours, theirs = ("".join(w for w in a if w not in b) for a, b in ((few, many), (many, few)))
    return bool(few) and (
        set(few) <= set(many)
        or (len(few[0]) > 3 and few[0] == many[0])
        or (len(key(shorter)) > 3 and key(longer).startswith(key(shorter)))
        or (len(many) > 1 and key(shorter) == "".join(word[0] for word in many))
        # One wrong letter in a name of four leaves three quarters of it.
        or difflib.SequenceMatcher(None, ours, theirs).ratio() >= 0.75
    )
