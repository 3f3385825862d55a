"""A table's header and rows, and the columns that a label names."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

from reporter.polls.reading.numbers import is_number
from reporter.polls.text import clean, key, words
from reporter.polls.vocabulary import MISSING, says
from reporter.sources.grid import Cell, Grid

YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


@dataclass
class Sheet:
    """One table of a grid."""

    grid: Grid
    # Each column's labels, from the top.
    header: list[tuple[str, ...]]
    # The body's rows, padded to the header's width, and the number of each in the grid.
    rows: list[list[str]]
    numbers: list[int]
    # The lone cells above the header.
    titles: tuple[str, ...] = ()
    # How many fields a row should have and, by their numbers, how many the others came with.
    width: int = 0
    odd_widths: dict[int, int] = field(default_factory=dict)

    def label(self, column: int) -> str:
        return " / ".join(map(clean, self.header[column]))

    def own_label(self, column: int) -> str:
        """A column's label without the headings over it."""
        return clean(self.header[column][-1]) if self.header[column] else ""

    def columns(self, labels: Iterable[str]) -> set[int]:
        """Every column that any of these labels could mean."""
        return {column for label in labels for meaning in self.find(label) for column in meaning}

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]

    def sample(self, size: int = 4000) -> list[list[str]]:
        """Evenly spaced rows, enough to judge a column by."""
        return self.rows[:: len(self.rows) // size + 1]

    def filled(self, column: int) -> list[str]:
        """A sample of a column's cells that hold something."""
        return [row[column] for row in self._sampled_polls if not says(MISSING, row[column])]

    @cached_property
    def _sampled_polls(self) -> list[list[str]]:
        """Without events and notes, which have no figure, or only a date and a remark."""
        rows = (row for row in self.sample(1000) if any(map(is_number, reversed(row))))
        return [row for row in rows if len(set(row)) > 2 or len(self.header) == 2]

    def only(self, kept: Sequence[int]) -> "Sheet":
        """The table with just these rows, in this order."""
        rows, numbers = [self.rows[i] for i in kept], [self.numbers[i] for i in kept]
        return replace(self, rows=rows, numbers=numbers)

    def find(self, label: str) -> list[tuple[int, ...]]:
        """What `label` could mean. A header cell that spans columns means all of them."""
        if position := re.fullmatch(r"column (\d+)", label):
            return [(i,) for i in range(len(self.header)) if i + 1 == int(position[1])]
        if not key(label):
            return [
                (i,)
                for i, parts in enumerate(self.header)
                if not key("".join(parts)) and any(map(key, self.cells(i)))
            ]
        matches = [(i, _match(label, parts)) for i, parts in enumerate(self.header)]
        best = min((match[0] for _, match in matches if match), default=None)
        meanings: dict[int, list[int]] = {}
        for column, match in matches:
            if match and match[0] == best:
                named = id(match[1]) if isinstance(match[1], Cell) else column
                meanings.setdefault(named, []).append(column)
        return [tuple(columns) for columns in meanings.values()]


def _match(label: str, parts: tuple[str, ...]) -> tuple[int, str] | None:
    """How loosely a label fits a column's header, and the lowest header cell that it names."""
    if parts and clean(label).casefold() == clean(" ".join(parts)).casefold():
        return 0, parts[-1]
    wanted = key(label)
    for size in range(len(parts), 0, -1):
        for chosen in combinations(parts, size):
            if "".join(map(key, chosen)) == wanted:
                # The words alone do not tell "Lab" from "Lab ±" or "Lab+".
                return 1 + (_signs(label) != _signs("".join(chosen))), chosen[-1]
    # "2PP ABC" for ABC under "2PP vote"; "Date" for "Date / 2026"; "ABC" for "ABC (%)".
    for depth in reversed(range(len(parts))):
        plain = YEAR.sub("", re.sub(r"\([^()]*\)", "", parts[depth]))
        above = words(" ".join(parts[:depth]))
        # A second line may only add to a name, as a candidate's party does.
        for looseness, own in enumerate((words(plain), words(plain.partition("\n")[0])), 3):
            start = words(label)[: len(words(label)) - len(own)]
            if own and words(label)[len(start) :] == own and set(start) <= set(above):
                return looseness, parts[depth]
    return None


def _signs(text: str) -> set[str]:
    return set(text) & set("+±#")
