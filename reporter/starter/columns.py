"""A view's columns of figures, each with a name, a meaning and its recent values."""

import re
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from reporter.polls import vocabulary
from reporter.polls.reading.columns import MOST, is_party, is_undecided, scale
from reporter.polls.reading.headers import GLANCE
from reporter.polls.reading.mapping import group
from reporter.polls.reading.numbers import figure, is_number, per_cent
from reporter.polls.reading.sheets import Sheet
from reporter.polls.text import clean, key
from reporter.polls.vocabulary import says
from reporter.sources.grid import same_cell
from reporter.starter import hints
from reporter.starter.doubts import Meaning, Replies
from reporter.starter.profile import label_of
from reporter.starter.roles import counts_rows, sizes
from reporter.starter.views import View

# An answer that is in half of this many of the newest polls is being asked, however new it is.
NEWEST_POLLS = 6
# The margin of error at 50% and 95% confidence is this over the root of the sample, in points.
MARGIN_AT_ONE = 98
# Printed margins are rounded, and some allow for weighting, so they may be out by this part.
MARGIN_TOLERANCE = 0.12
# A small party's share could pass for a margin in fewer polls, or in samples that differ by less.
FEWEST_MARGINS, VARIED_SAMPLES = 4, 300

Values = NDArray[np.float64]


@dataclass(eq=False)
class Column:
    """One answer's figures: a column, or those that stand under one name."""

    index: int
    name: str
    labels: list[str]
    # Its whole header, and the heading that it shares with its fellows, if any.
    header: str
    heading: str
    meaning: Meaning
    # In per cent, in the recent polls, newest first. A blank is 0.
    values: Values
    # Whether a person has said what it holds, and whether it is marked with a per cent sign.
    confirmed: bool
    in_per_cent: bool

    @property
    def level(self) -> float:
        """Its recent share, or 0 if few polls ask about it."""
        given = self.values > 0
        asked = given.mean() >= 1 / 3 or given[:NEWEST_POLLS].mean() >= 1 / 2
        return float(self.values[given].mean()) if asked else 0

    def absorb(self, other: "Column") -> None:
        """Add another column to this one."""
        self.labels = list(dict.fromkeys(self.labels + other.labels))
        self.values = self.values + other.values


def totals(columns: list[Column]) -> Values:
    """What some columns add to, in each poll that gives any of them."""
    added = np.atleast_1d(sum(column.values for column in columns))
    return np.asarray(added[added > 0])


def median_total(columns: list[Column]) -> float:
    added = totals(columns)
    return float(np.median(added)) if len(added) else 0


def in_polls_with(given: list[Column], columns: list[Column]) -> list[Column]:
    """The columns, with only the polls that fill every one of `given`."""
    kept = np.all([column.values > 0 for column in given], axis=0)
    return [replace(column, values=column.values * kept) for column in columns]


def with_meaning(columns: list[Column], *meanings: Meaning) -> list[Column]:
    return [column for column in columns if column.meaning in meanings]


def labels_of(columns: list[Column]) -> list[str]:
    return [label for column in columns for label in column.labels]


def named_apart(run: list[Column]) -> list[Column]:
    """The columns, with those that would share a name called by their whole labels."""
    names = [key(column.name) for column in run]
    return [replace(c, name=c.labels[0]) if names.count(key(c.name)) > 1 else c for c in run]


def answer_columns(view: View, replies: Replies) -> list[Column]:
    sheet, now = view.sheet, replace(view.sheet, rows=view.recent)
    factor = scale(now, view.shares)
    columns: dict[str, Column] = {}
    for index in view.shares:
        parts = sheet.header[index]
        heading = clean(parts[0]) if group(sheet, index) else ""
        meaning = _meaning(now, index)
        # Columns under one party's name are that party.
        nested = heading and len(parts) > 2 and meaning is Meaning.ANSWER
        label = label_of(sheet, index, 2 if nested else None)
        values = np.array([_figure(row, index, factor) for row in view.recent])
        if _is_row_number(view, index) or _is_margin(view, values):
            meaning = Meaning.IGNORED
        column = Column(
            index=index,
            name=answer_name(parts[1] if heading else parts[0]),
            labels=[label],
            header=sheet.label(index),
            heading=heading,
            meaning=replies.meanings.get(label, meaning),
            values=values,
            confirmed=label in replies.meanings,
            in_per_cent=any("%" in cell for cell in (*parts, *now.cells(index))),
        )
        if columns.setdefault(label, column) is not column:
            columns[label].absorb(column)
    return [column for column in columns.values() if column.meaning is not Meaning.IGNORED]


def _figure(row: list[str], index: int, factor: int) -> float:
    text = row[index]
    if not is_number(text) or (index and same_cell(text, row[index - 1])):
        return 0
    return per_cent(text, factor) or 0


def _meaning(sheet: Sheet, index: int) -> Meaning:
    label = sheet.header[index][-1]
    # "Good" is no party where "Bad" follows it.
    beside = [parts[-1] for parts in sheet.header[index + 1 : index + 3] if parts]
    if is_party(sheet, index) and not any(says(hints.DISAPPROVE, other) for other in beside):
        return Meaning.ANSWER
    if is_undecided(sheet, index) and not says(vocabulary.OTHERS, label):
        return Meaning.UNDECIDED
    if says(vocabulary.OTHERS, label):
        return Meaning.OTHERS
    for side, meaning in ((hints.DISAPPROVE, Meaning.DISAPPROVE), (hints.APPROVE, Meaning.APPROVE)):
        if says(side, label):
            return meaning
    return Meaning.ANSWER


def _is_row_number(view: View, index: int) -> bool:
    numbers = [figure(row[index]) for row in view.sheet.rows[:GLANCE]]
    return counts_rows(numbers) and len(set(numbers)) > 0.9 * len(numbers)


def _is_margin(view: View, values: Values) -> bool:
    """Whether a column, whatever its label, follows the margin of error of each poll's sample."""
    if view.sample is None:
        return False
    pairs = [
        (value, size)
        for value, row in zip(values, view.recent, strict=True)
        for size in sizes([row[view.sample]])
        if value
    ]
    if len(pairs) < FEWEST_MARGINS:
        return False
    given, samples = np.transpose(pairs)
    if not np.ptp(given) or np.ptp(samples) < VARIED_SAMPLES:
        return False
    margins = MARGIN_AT_ONE / np.sqrt(samples)
    return bool(np.mean(abs(given / margins - 1) < MARGIN_TOLERANCE) >= MOST)


def answer_name(label: str) -> str:
    """What a report should call the answer under a label."""
    plain = re.sub(r"\(?%\)?|\.\d$", "", clean(label))
    # What follows a 2pp that is run together with a name says where it was measured.
    plain = re.sub(r"(?i)(?<=[a-z])(2pp|2cp).*", "", plain)
    parts = re.split(r"(?i)(?:two[-_ ]party|[_\s])+", plain)
    name = " ".join(p for p in parts if p and not says(hints.NOT_A_NAME, p)) or clean(label)
    if not name.islower():
        return name
    short = len(name) <= 3 and not says(hints.FOR, name) and not says(hints.AGAINST, name)
    return name.upper() if short else name.title()
