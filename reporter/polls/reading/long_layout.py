"""Tables with a row for each answer, turned into a row for each poll."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from reporter.polls.judging.screening import HIGHEST_TOTAL, LOWEST_TOTAL
from reporter.polls.reading.numbers import figure
from reporter.polls.reading.sheets import Sheet
from reporter.polls.text import key, words
from reporter.sources.grid import Cell, check_size, same_cell

# Stand-ins for a figure. They are no numbers, so the poll is held and its reason quotes them.
MISSHAPEN = "a row with the wrong number of fields"
UNPAIRED = "several figures for one answer"


class Line(NamedTuple):
    number: int
    cells: list[str]
    # The answer's column in the wide table.
    answer: int
    share: str


def widen(
    table: Sheet,
    details: Sequence[int],
    names: Sequence[int],
    share: int,
    varying: Sequence[int] = (),
) -> Sheet:
    """A table of the `details` columns, then a column for each answer that `names` spell.

    The `varying` details, such as the sample size, may differ between the lines of one poll.
    """
    identity = [i for i in details if i not in varying]
    header = [table.header[i] for i in details]
    headings: dict[str, Cell] = {}
    places: dict[str, int] = {}
    polls: dict[object, list[Line]] = defaultdict(list)
    for number, cells in zip(table.numbers, table.rows, strict=True):
        *above, name = parts = [cells[i] for i in names]
        if not key(name) or same_cell(cells[share], name):
            continue
        answer = places.setdefault("/".join(map(key, parts)), len(header))
        if answer == len(header):
            header.append((*(headings.setdefault(key(part), Cell(part)) for part in above), name))
            check_size(columns=len(header))
        line = Line(
            number, cells, answer, MISSHAPEN if number in table.odd_widths else cells[share]
        )
        polls[tuple(words(cells[i]) for i in identity)].append(line)
    others = [i for i in range(len(table.header)) if i not in (*identity, *names, share)]
    questions = [own for lines in polls.values() for own in _questions(lines, others)]
    check_size(cells=len(questions) * len(header))
    rows = []
    for lines in questions:
        shares = {line.answer: line.share for line in lines}
        figures = [shares.get(i, "") for i in range(len(details), len(header))]
        own = (_commonest(lines, i) if i in varying else lines[0].cells[i] for i in details)
        rows.append([*own, *figures])
    numbers = [lines[0].number for lines in questions]
    return Sheet(table.grid, header, rows, numbers, table.titles, len(header))


def _commonest(lines: list[Line], column: int) -> str:
    cells = Counter(line.cells[column] for line in lines if line.cells[column].strip())
    return cells.most_common(1)[0][0] if cells else ""


def _questions(lines: list[Line], others: list[int]) -> list[list[Line]]:
    """One poll's lines, split so that no answer has two figures and no two scenarios mix."""
    if not (repeats := _repeats([lines])):
        return [lines]
    # Some columns, such as a round and a scenario's name, may tell them apart.
    splits = (_grouped(lines, lambda line, column=column: line.cells[column]) for column in others)
    whole = (parts for parts in splits if all(len(part) > 1 for part in parts))
    best = min(whole, key=lambda parts: (_repeats(parts), len(parts)), default=[lines])
    if _repeats(best) < repeats:
        return [question for part in best for question in _questions(part, others)]
    if blocks := _blocks(lines):
        return blocks
    answers = _grouped(lines, lambda line: line.answer)
    clashing = {own[0].answer for own in answers if len({line.share for line in own}) > 1}
    if len({len(own) for own in answers}) == 1:
        return [list(turn) for turn in zip(*answers, strict=True)]
    return [[line._replace(share=UNPAIRED) if line.answer in clashing else line for line in lines]]


def _repeats(parts: list[list[Line]]) -> int:
    """How many lines give an answer that their part already has."""
    return sum(len(part) - len({line.answer for line in part}) for part in parts)


def _blocks(lines: list[Line]) -> list[list[Line]]:
    """Scenarios that nothing names, if they follow one another and each adds to 100."""
    blocks: list[list[Line]] = []
    sums: list[float] = []
    for line in lines:
        share = figure(line.share)
        full = sums and abs(sums[-1] + share - 100) > abs(sums[-1] - 100)
        if not blocks or full or any(line.answer == other.answer for other in blocks[-1]):
            blocks.append([])
            sums.append(0)
        blocks[-1].append(line)
        sums[-1] += share
    return blocks if all(LOWEST_TOTAL <= each <= HIGHEST_TOTAL for each in sums) else []


def _grouped(lines: list[Line], feature: Callable[..., object]) -> list[list[Line]]:
    groups: dict[object, list[Line]] = defaultdict(list)
    for line in lines:
        groups[feature(line)].append(line)
    return list(groups.values())
