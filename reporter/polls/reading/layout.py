"""Where one table keeps what the config asks for."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from reporter.config import Series, Tracker
from reporter.config.sources import Source, people_of
from reporter.polls import vocabulary
from reporter.polls.reading.figures import SeriesColumns, find_columns
from reporter.polls.reading.mapping import Answers, map_answers
from reporter.polls.reading.numbers import is_number
from reporter.polls.reading.selection import no_column, only_column
from reporter.polls.reading.sheets import Sheet
from reporter.polls.vocabulary import MISSING, says

DATE_ROLES = ("date", "start", "end", "month")

# The columns that have each role, such as date or pollster. A row uses the first that it fills.
Roles = dict[str, list[int]]


@dataclass
class Layout:
    """A table, with the columns that the config's labels name in it."""

    table: Sheet
    details: Roles
    # Every column that an answer's label could mean.
    shares: set[int]
    # Where each series is kept: by leader, or under "" where the columns name none.
    series: dict[str, dict[str, SeriesColumns]] = field(default_factory=dict)

    @cached_property
    def fractional_samples(self) -> bool:
        """Whether the samples are weighted, as a size such as 614.05 shows."""
        cells = set(self.cells("sample_size"))
        return any(re.fullmatch(r"\d{3,}\.\d?[1-9]", cell) for cell in cells)

    def cells(self, role: str) -> list[str]:
        """Each row's cell for a role, such as pollster, or "" where it is missing."""
        found = [""] * len(self.table.rows)
        for column in self.details.get(role, ()):
            pairs = zip(found, self.table.cells(column), strict=True)
            found = [earlier if earlier or says(MISSING, cell) else cell for earlier, cell in pairs]
        return found

    def unmapped_labels(self, series: str) -> list[str]:
        """The labels of the columns that have figures for a series' question, but no answer."""
        return [
            columns.labels[i]
            for columns in self.series.get(series, {}).values()
            for i in columns.rest
            if any(map(is_number, self.table.cells(i)))
        ]


def find_details(table: Sheet, source: Source) -> Roles:
    found = {
        role: [i for label in labels if (i := only_column(table, label)) is not None]
        for role, labels in source.columns.details().items()
    }
    for roles in (DATE_ROLES, ("pollster",)):
        labels = [label for role in roles for label in getattr(source.columns, role)]
        if labels and not any(found.get(role) for role in roles):
            raise no_column(labels[0], [table])
    # Left unmapped, one poll's populations would pass for several polls.
    mapped = table.columns(source.columns.labels())
    unmapped = (i for i in range(len(table.header)) if i not in mapped)
    return {
        "population": [i for i in unmapped if says(vocabulary.POPULATION, table.label(i))]
    } | found


def find_layout(table: Sheet, source: Source, tracker: Tracker, headed: Collection[str]) -> Layout:
    """`headed` are the series whose columns this source heads with the name of whom they rate."""
    layout = Layout(
        table, find_details(table, source), table.columns(source.columns.answer_labels())
    )
    answers = {
        (name, leader): mapped
        for name in source.series
        for leader, mapped in _by_leader(table, source, name, tracker.series[name], headed).items()
    }
    details = {i for own in layout.details.values() for i in own}
    for (name, leader), mapped in answers.items():
        if (leader and not source.optional) or any(mapped.values()):
            others = [other for which, other in answers.items() if which != (name, leader)]
            found = find_columns(table, tracker.series[name], mapped, others, details)
            layout.series.setdefault(name, {})[leader] = found
    return layout


def _by_leader(
    table: Sheet, source: Source, name: str, series: Series, headed: Collection[str]
) -> dict[str, Answers]:
    mappings = source.columns.mappings(name)
    bare = mappings.pop("", None)
    found = {leader: map_answers(table, labelled) for leader, labelled in mappings.items()}
    if bare:
        for leader in people_of(series) if name in headed else [""]:
            if leader not in found:
                found[leader] = map_answers(table, bare, leader)
    return found
