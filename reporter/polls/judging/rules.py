"""The `[polls]` table at work: names, exclusions, acceptances, splits and populations."""

import datetime as dt
import difflib
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from reporter.config import Tracker
from reporter.config.sources import Rule, named
from reporter.polls.judging.firms import Firms, commonest_spellings, former_names
from reporter.polls.judging.identity import population_key
from reporter.polls.text import key, quoted
from reporter.store.polls import Record, Stored

# A firm with no more polls than this may be another one misspelt, if the names are this alike by
# difflib's ratio. Only so many names of each sort are compared.
RARE, SLIP, MOST_COMPARED = 2, 0.88, 50

R = TypeVar("R", bound=Rule)


class Rules:
    def __init__(self, tracker: Tracker, rows: Sequence[Stored]) -> None:
        self.config = tracker.polls
        self.firm = _firms(tracker, (row.record for row in rows))
        self.former = former_names(rows)
        self.methods = commonest_spellings(row.record.method for row in rows)
        self.populations = [population_key(name) for name in self.config.populations]
        # Where a source's remainder is a list of minor candidates, its size tells who was offered.
        self.pooled = {
            (source_name, name)
            for source_name, source in named(tracker.sources).items()
            for name, series in tracker.series.items()
            if len(source.columns.series.get(name, {}).get(series.question.remainder or "", ())) > 2
        }
        self._names: dict[tuple[str, str], bool] = {}

    def names(self, pollster: str, spelling: str) -> bool:
        """Whether a rule's `pollster` covers rows with this spelling.

        A rule for `Firm` covers `Firm/Client`, but one for `Firm/Client` covers only that.
        """
        if (pollster, spelling) not in self._names:
            spellings = (spelling, *self.former.get(key(spelling), ()))
            forms = {form for each in spellings for form in self.firm.forms(each)}
            self._names[pollster, spelling] = not forms.isdisjoint(self.firm.forms(pollster)[:1])
        return self._names[pollster, spelling]

    def house_since(self, record: Record) -> dt.date | None:
        """The firm's last change of method before this poll."""
        if not self.config.split:
            return None
        splits = [s.date for s in self.config.split if self.names(s.pollster, record.pollster)]
        return max((day for day in splits if day <= record.midpoint), default=None)

    def preference(self, record: Record) -> int:
        """Lower for a population that is preferred."""
        name = population_key(record.population)
        return self.populations.index(name) if name in self.populations else len(self.populations)

    def picks(self, rule: Rule, row: Stored) -> bool:
        record = row.record
        if not rule.date:
            return self.names(rule.pollster, record.pollster)
        # A rule for one poll follows it under any new name.
        spellings = (record.pollster, *row.former)
        return in_fieldwork(rule.date, record.start, record.end) and any(
            self.names(rule.pollster, spelling) for spelling in spellings
        )

    def first(self, rules: Iterable[R], rows: Sequence[Stored]) -> R | None:
        """The first rule that picks any of a poll's rows."""
        for rule in rules:
            for row in rows:
                if self.picks(rule, row):
                    return rule
        return None


def for_series(rules: Iterable[R], name: str) -> list[R]:
    return [rule for rule in rules if not rule.series or name in rule.series]


def in_fieldwork(day: dt.date, start: dt.date | None, end: dt.date | None) -> bool:
    days = [each for each in (start, end) if each]
    return bool(days) and min(days) <= day <= max(days)


def lookalikes(tracker: Tracker, records: Sequence[Record]) -> list[str]:
    """Notes on rare firms whose names are a slip away from a common one's."""
    firm = _firms(tracker, records)
    counts = Counter(firm(record.pollster) for record in records)
    common = [name for name, count in counts.most_common(MOST_COMPARED) if count > RARE]
    rare = [name for name, count in counts.items() if count <= RARE][:MOST_COMPARED]
    return [
        f"{quoted(name)} counts as a firm of its own. If it is {quoted(like)}, add it to "
        "[polls.aliases]."
        for name in rare
        for like in difflib.get_close_matches(name, common, n=1, cutoff=SLIP)
    ]


def _firms(tracker: Tracker, records: Iterable[Record]) -> Firms:
    core = [name for series in tracker.series.values() for name in series.core]
    return Firms((record.pollster for record in records), tracker.polls.aliases, core)
