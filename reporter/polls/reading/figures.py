"""One series' figures, from one row of a table."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from reporter.config import Series
from reporter.config.sources import UNDECIDED
from reporter.polls import vocabulary
from reporter.polls.judging.screening import HIGHEST_TOTAL, LOWEST_TOTAL
from reporter.polls.reading.columns import scale, seats_shared_out
from reporter.polls.reading.mapping import Answers, no_answer_column
from reporter.polls.reading.numbers import further_figures, is_number, per_cent
from reporter.polls.reading.sheets import Sheet
from reporter.polls.reading.unmapped import misspellings, unmapped_answers
from reporter.polls.text import quoted
from reporter.polls.vocabulary import says
from reporter.questions import Question
from reporter.sources import SourceError
from reporter.sources.grid import Cell, distinct, reaches, spans
from reporter.store.polls import Figures


class ImpossibleShare(ValueError):
    def __init__(self, share: float) -> None:
        super().__init__(f"a share of {share:g} is impossible")
        self.share = share


@dataclass
class SeriesColumns:
    """Where a table keeps one series."""

    series: Series
    answers: Answers
    # 100 where the table holds proportions.
    factor: int
    # Every column's own label.
    labels: list[str]
    # The columns of this question that no answer maps, apart from the undecided.
    rest: tuple[int, ...] = ()
    # The columns of those who face one of its answers in the tracker's other contests.
    rivals: tuple[int, ...] = ()
    # Unmapped columns that seem to be a mapped one under a misspelt label, each with its answer.
    misspelt: tuple[tuple[int, str], ...] = ()

    @cached_property
    def question(self) -> Question:
        return self.series.question

    @cached_property
    def columns(self) -> tuple[int, ...]:
        return tuple(i for answer, own in self.answers.items() if answer != UNDECIDED for i in own)

    @cached_property
    def others(self) -> tuple[int, ...]:
        """The columns that are headed as others, mapped or not."""
        left = (*self.answers.get(self.question.remainder or "", ()), *self.rest)
        return tuple(i for i in left if says(vocabulary.OTHERS, self.labels[i]))

    @cached_property
    def unmapped(self) -> tuple[int, ...]:
        """The columns of parties or candidates that no answer maps."""
        return tuple(i for i in self.rest if i not in self.others)

    def unmapped_shares(self, row: list[str]) -> dict[str, float]:
        # A figure that spans columns is not that of any one of them.
        own = (i for i in self.unmapped if is_number(row[i]) and not spans(row, i))
        return {self.labels[i]: share for i in own if (share := _share(row[i], self.factor))}


def find_columns(
    table: Sheet, series: Series, answers: Answers, others: list[Answers], details: Collection[int]
) -> SeriesColumns:
    """`others` are the table's other series, and `details` its dates, firms and so on."""
    question, own = series.question, _columns(answers)
    labels = [table.own_label(i) for i in range(len(table.header))]
    found = SeriesColumns(series, answers, scale(table, own), labels)
    if not question.competing:
        found.answers = {UNDECIDED: no_answer_column(table, own)} | answers
        return found
    if question.remainder and (seats := seats_shared_out(table, own)):
        raise SourceError(
            f"its figures from {table.grid.place(table.numbers[0])} add to {seats}, so they are "
            "seats and no shares of the vote. Choose a table of vote shares, with section."
        )
    if question.two_sided and len(answers.keys() - {UNDECIDED}) == 1:
        return found  # one side says nothing of what the columns beside it are
    elsewhere = {i for other in others for i in _columns(other)} - own
    found.rest, undecided = unmapped_answers(table, answers, details, elsewhere)
    if question.remainder:
        found.answers = {UNDECIDED: undecided} | answers
        found.misspelt = tuple(misspellings(table, answers, found.unmapped))
    else:
        rivals = {i for other in others if _columns(other) & own for i in _columns(other)} - own
        found.rivals = tuple(i for i in rivals if not says(vocabulary.UNDECIDED, labels[i]))
    return found


def _columns(answers: Answers) -> set[int]:
    return {column for columns in answers.values() for column in columns}


def read_figures(columns: SeriesColumns, row: list[str]) -> Figures:
    """Each mapped answer in per cent; {} if all are blank. Raises ValueError for a bad cell."""
    remainder = columns.question.remainder
    cells = {answer: [row[i] for i in own] for answer, own in columns.answers.items()}
    shared = _take_shared(cells) if Cell in map(type, row) else []
    figures = {answer: _sum(own, columns.factor) for answer, own in cells.items()}
    if figures.get(UNDECIDED) is None:
        figures.pop(UNDECIDED, None)
    if shared and not remainder:
        raise ValueError("one figure spans two answers")
    if None in figures.values():
        if not shared and all(v is None for answer, v in figures.items() if answer != UNDECIDED):
            return {}
        if any(is_number(row[i]) for i in columns.rivals):
            return {}  # the row is of another contest
        for column, answer in columns.misspelt:
            if is_number(row[column]):
                raise ValueError(
                    f"{quoted(columns.labels[column])} may be {answer} misspelt; mend it, or list "
                    "both labels under [sources.columns]"
                )
    if remainder:
        _fill_remainder(columns, remainder, row, figures, shared)
        _check_nothing_dropped(columns, row, figures)
    return figures


def _take_shared(cells: dict[str, list[str]]) -> list[str]:
    """Take out the figures that span two answers, and so belong to neither."""
    owners: dict[int, set[str]] = {}
    for answer, own in cells.items():
        for cell in own:
            if isinstance(cell, Cell):
                owners.setdefault(id(cell), set()).add(answer)
    shared = [c for own in cells.values() for c in own if len(owners.get(id(c), ())) > 1]
    for answer, own in cells.items():
        cells[answer] = [cell for cell in own if len(owners.get(id(cell), ())) < 2]
    return [cell for cell in distinct(shared) if is_number(cell)]


def _share(cell: str, factor: int) -> float | None:
    if isinstance(cell, Cell) and not cell.link and not any(map(str.isdigit, cell)):
        return None  # words across a block of cells, such as "Not yet founded"
    return per_cent(cell, factor)


def _sum(cells: list[str], factor: int) -> float | None:
    """The figures added up, with a spanning one counted once; None if there is none."""
    found = None
    for cell in distinct(cells) if len(cells) > 1 else cells:
        if (share := _share(cell, factor)) is not None:
            if not 0 <= share <= 100:
                raise ImpossibleShare(share)
            found = share if found is None else round(found + share, 6)
    return found


def _fill_remainder(
    columns: SeriesColumns, remainder: str, row: list[str], figures: Figures, shared: list[str]
) -> None:
    """Give the remainder everything else that the row prints, if it prints it all."""
    small = [row[i] for i in columns.rest if is_number(row[i])]
    small = [cell for cell in small if not reaches(cell, row, columns.columns)]
    rest = _sum([*small, *shared], columns.factor) or 0
    # With its column of others blank, a row's small parties are only part of the rest.
    if columns.others and not any(is_number(row[i]) for i in columns.others):
        figures.pop(remainder, None)
    elif any(is_number(row[i]) for i in columns.answers.get(remainder, ())):
        figures[remainder] = round((figures[remainder] or 0) + rest, 6)
    elif columns.others:
        printed = sum(share or 0 for answer, share in figures.items() if answer != UNDECIDED)
        if printed + rest < LOWEST_TOTAL:  # the gap is undecided voters, and no party
            figures[remainder] = rest


def _check_nothing_dropped(columns: SeriesColumns, row: list[str], figures: Figures) -> None:
    """A second figure is usually a change or seats, but not if the row needs it to reach 100."""
    total = sum(filter(None, figures.values()))
    if total < 99 and figures.get(columns.question.remainder or "") is not None:
        cells = distinct(row[i] for i in (*columns.columns, *columns.rest))
        further = {cell: sum(further_figures(cell)) for cell in cells}
        whole = total + sum(further[cell] for cell in cells)
        if LOWEST_TOTAL <= whole <= HIGHEST_TOTAL and abs(whole - 100) < 100 - total:
            cell = max(further, key=further.__getitem__)
            raise ValueError(f"{quoted(cell)} seems to hold two shares; write their sum")
