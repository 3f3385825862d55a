"""What `ingest` remarks on: things that were read, but that a person may want to check."""

import re
from collections.abc import Iterator

from reporter.polls import vocabulary
from reporter.polls.reading.dating import strays
from reporter.polls.reading.layout import Layout
from reporter.polls.reading.numbers import further_figures, is_number
from reporter.polls.text import listing, quoted
from reporter.polls.vocabulary import says
from reporter.sources.grid import Cell, Grid
from reporter.store.polls import Record

# Anything but ASCII and the punctuation that all of Windows' code pages share.
ACCENT = re.compile(r"[^\x00-\x7f\xa0–—‘’“”•…±]")


def remainder_notes(layout: Layout) -> Iterator[str]:
    for name, by_leader in layout.series.items():
        for columns in by_leader.values():
            remainder = columns.question.remainder or ""
            own = columns.answers.get(remainder)
            if own is not None and (labels := layout.unmapped_labels(name)):
                yield f"{name}.{remainder} also takes in the unmapped {listing(labels)}."
            for label in (columns.labels[i] for i in own or ()):
                if says(vocabulary.UNDECIDED, label) and not says(vocabulary.UNDECIDED, remainder):
                    yield (
                        f"{name}.{remainder} is read from {quoted(label)}, which seems to hold "
                        f"undecided voters. If so, map it as {name}.undecided."
                    )


def stray_notes(records: list[Record]) -> Iterator[str]:
    dated = list({record.place: record for record in records if record.end}.values())
    for place in strays([record.end for record in dated if record.end]):
        record = dated[place]
        yield (
            f"{record.place}: {record.pollster}'s poll of {record.end} stands far out of its "
            "table's date order. Check its date."
        )


def unread_figure_notes(layouts: list[Layout]) -> Iterator[str]:
    """No figure in any of a question's columns is dropped unremarked."""
    cells: dict[str, None] = {}
    unmapped: dict[str, None] = {}
    for layout in layouts:
        rest = {i for own in layout.series.values() for each in own.values() for i in each.rest}
        for column in sorted(layout.shares | rest):
            (unmapped if column in rest else cells).update(
                dict.fromkeys(layout.table.cells(column))
            )
    if several := [cell for cell in cells | unmapped if further_figures(cell)]:
        yield f"Only the first figure is read in cells such as {listing(several, 3)}."
    # A mapped cell that cannot be read holds its poll, and a spanning one tells of an event.
    plain = (cell for cell in unmapped if not isinstance(cell, Cell))
    if unread := [cell for cell in plain if re.search(r"\d", cell) and not is_number(cell)]:
        yield f"In unmapped columns, {listing(unread, 3)} could not be read as shares."


def encoding_notes(grids: list[Grid]) -> Iterator[str]:
    """The same bytes are other letters in other code pages, and only a person can tell which."""
    cells = (cell for grid in grids if grid.encoding_assumed for row in grid.rows for cell in row)
    if accented := [cell for cell in dict.fromkeys(cells) if ACCENT.search(cell)]:
        yield (
            f"It is not in UTF-8, so it was read as Windows-1252, which gives "
            f"{listing(accented, 3)}. If those letters are wrong, save it as CSV UTF-8 or as xlsx."
        )


def sample_notes(layouts: list[Layout]) -> Iterator[str]:
    for layout in layouts:
        table = layout.table
        labelled = [i for i in range(len(table.header)) if says(vocabulary.SIZE, table.label(i))]
        unread = [table.label(i) for i in labelled if i not in layout.shares and table.filled(i)]
        if unread and "sample_size" not in layout.details:
            yield f"No samples are read. If {quoted(unread[0])} has them, map it as sample_size."
