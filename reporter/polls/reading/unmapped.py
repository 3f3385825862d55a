"""The columns that belong to a series' question, though no answer maps them.

Without them, small parties would pass for undecided voters, or undecided voters for small parties.
A column belongs if the rows add up better with it.
"""

from collections.abc import Collection, Iterator
from difflib import SequenceMatcher

from reporter.config.sources import UNDECIDED
from reporter.polls import vocabulary
from reporter.polls.judging.screening import HIGHEST_TOTAL, LOWEST_TOTAL
from reporter.polls.reading.columns import (
    MOST,
    holds_shares,
    is_no_answer,
    is_undecided,
    mostly,
    scale,
    total,
)
from reporter.polls.reading.mapping import Answers, group
from reporter.polls.reading.numbers import figure, is_number
from reporter.polls.reading.sheets import Sheet
from reporter.polls.text import words
from reporter.polls.vocabulary import says
from reporter.sources.grid import reaches

# Two labels that are this alike differ by a slip of a letter or two.
ALIKE = 0.8
# The part of its rows that a column may take past 100 and still belong. It is larger for the
# undecided, since firms differ in whether their shares leave them out.
PARTY_MISFITS, UNDECIDED_MISFITS = 0.1, 0.3


def unmapped_answers(
    table: Sheet, answers: Answers, details: Collection[int], elsewhere: Collection[int]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The columns of parties, then those of the undecided. Other series have `elsewhere`."""
    own = [i for columns in answers.values() for i in columns]
    counted = [i for answer, columns in answers.items() if answer != UNDECIDED for i in columns]
    totals = _Totals(table, counted, scale(table, own))
    groups = {group(table, i) for i in own}
    # Where one heading covers all the mapped columns, the question ends with it.
    own_heading = groups.pop() if len(groups) == 1 else ""
    parties: list[int] = []
    undecided: list[int] = []

    def free(column: int) -> bool:
        heading = group(table, column)
        return not (
            any(column in taken for taken in (own, details, elsewhere, parties, undecided))
            or (own_heading and heading != own_heading)
            or says(vocabulary.NO_ANSWER, heading)
            or is_no_answer(table, column)
        )

    inside = [[i] for i in range(min(own), max(own))]
    beside = range(max(own) + 1, len(table.header)), range(min(own) - 1, -1, -1)
    # A column may stand apart, yet share the first word of the others' labels.
    stems = {words(table.label(i))[:1] for i in own}
    alike = [[i] for i in range(len(table.header)) if {words(table.label(i))[:1]} == stems]
    for run in (*inside, *beside, *alike):
        # Whether nothing, and whether no other question, has come between.
        adjacent = same_question = True
        for column in run:
            if column in parties or column in undecided:
                continue
            if not free(column):
                adjacent = False
                same_question &= column not in elsewhere
            elif is_undecided(table, column):
                if same_question:
                    undecided.append(column)
            elif totals.take(column) if adjacent else totals.take_newcomer(column):
                parties.append(column)
            else:
                adjacent = False
                same_question &= not holds_shares(table, column)
    # Some files print the undecided beside shares that already leave them out.
    return tuple(parties), tuple(
        i for i in undecided if totals.fit(totals.grown(i), UNDECIDED_MISFITS)
    )


def misspellings(
    table: Sheet, answers: Answers, unmapped: Collection[int]
) -> Iterator[tuple[int, str]]:
    """The unmapped columns that are spelt nearly as an answer's, and filled only in its place."""
    for answer, own in answers.items():
        for mapped, column in ((i, j) for i in own for j in unmapped):
            one, other = (set(words(table.own_label(i))) for i in (mapped, column))
            # "List A" and "List B" are two parties, so only the words that differ are compared.
            one, other = one - other, other - one
            spelling = SequenceMatcher(None, "".join(sorted(one)), "".join(sorted(other)))
            if one and other and min(map(len, one | other)) > 2 and spelling.ratio() >= ALIKE:
                cells = zip(table.cells(mapped), table.cells(column), strict=True)
                if not any(is_number(a) and is_number(b) for a, b in cells):
                    yield column, answer


class _Totals:
    """What a sample of rows add to, as columns join the question."""

    def __init__(self, table: Sheet, columns: list[int], factor: int) -> None:
        self.table, self.columns, self.factor = table, list(columns), factor
        self.rows = [row for row in table.sample() if total(row, columns)]
        self.sums = [total(row, columns) * factor for row in self.rows]

    def grown(self, column: int) -> dict[int, float]:
        """The new total of each row that has a figure in this column."""
        totals = {}
        for i, row in enumerate(self.rows):
            if is_number(cell := row[column]):
                counted = reaches(cell, row, self.columns)
                totals[i] = round(self.sums[i] + (0 if counted else figure(cell) * self.factor), 6)
        return totals

    def fit(self, grown: dict[int, float], misfits: float = PARTY_MISFITS) -> bool:
        """Whether these totals are closer to 100, and seldom past it."""
        closer = sum(abs(100 - self.sums[i]) - abs(100 - new) for i, new in grown.items())
        over = sum(new > max(self.sums[i], HIGHEST_TOTAL) for i, new in grown.items())
        return closer > -1e-6 and over <= misfits * len(grown)

    def take(self, column: int) -> bool:
        """Add a column if it fits. An empty one does, and one of words does not."""
        grown = self.grown(column)
        if not self.fit(grown) or (not grown and self.table.filled(column)):
            return False
        self.columns.append(column)
        for i, new in grown.items():
            self.sums[i] = new
        return True

    def take_newcomer(self, column: int) -> bool:
        """Add a column that stands apart, if some rows fill it and those add up only with it."""
        grown = self.grown(column)

        def completed(i: int) -> bool:
            return LOWEST_TOTAL <= grown[i] <= HIGHEST_TOTAL

        needed = any(self.sums[i] < LOWEST_TOTAL for i in grown) and len(grown) < len(self.rows)
        return needed and mostly(list(grown), completed, MOST) and self.take(column)
