"""Which of a source's tables and rows are the polls that were asked for."""

from collections.abc import Iterable, Sequence

from reporter.config.base import nearest
from reporter.config.sources import Source
from reporter.polls.reading.columns import holds_shares
from reporter.polls.reading.dates import month_names
from reporter.polls.reading.sheets import Sheet
from reporter.polls.text import key, listing, quoted, words
from reporter.polls.vocabulary import ELECTORATE, NATIONAL, PERIOD_WORDS, PLACE, SCOPE, says
from reporter.sources import SourceError


class Absent(SourceError):
    """A source lacks a column or a section that the config names."""


def no_column(label: str, tables: Sequence[Sheet]) -> SourceError:
    labels = [table.label(i) for table in tables for i in range(len(table.header))]
    return Absent(
        f"it has no column {label!r}.{nearest(label, labels)} It has {listing(labels)}. "
        "Mend the source, or its labels in reporter.toml."
    )


def topic(headings: Sequence[str], language: str) -> tuple[str, ...]:
    """Headings less their words that only say when. One topic is one run of polls."""
    months = month_names(language)
    left = (
        [w for w in words(h) if not says(PERIOD_WORDS, w) and w not in months] for h in headings
    )
    return tuple(" ".join(rest) for rest in left if rest)


def in_sections(tables: list[Sheet], sections: Sequence[str], language: str) -> list[Sheet]:
    """The tables under any of these headings: a section's own, or else its subsections'."""
    chosen: set[int] = set()
    for section in sections:
        under = [table for table in tables if _depth(table, section)]
        if not under:
            headings = [heading for table in tables for heading in table.grid.headings]
            raise Absent(
                f"it has no table of polls under {section!r}.{nearest(section, headings)} "
                f"It has them under {listing(headings) or 'no heading'}. Mend section."
            )
        own = [t for t in under if not topic(t.grid.headings[_depth(t, section) :], language)]
        chosen |= set(map(id, own or under))
    return [table for table in tables if id(table) in chosen]


def _depth(table: Sheet, section: str) -> int:
    """How far down a table's headings `section` ends, as "Outer / Inner" may; 0 if absent."""
    keys = list(map(key, table.grid.headings))
    ends = range(1, len(keys) + 1)
    return next((j for j in ends if key(section) in {"".join(keys[i:j]) for i in range(j)}), 0)


def choose_tables(
    tables: list[Sheet], source: Source, language: str, notes: list[str]
) -> list[Sheet]:
    """The tables to read. Pages put their main polls first and look-alikes after."""
    columns = source.columns
    answers = columns.share or columns.answer_labels()
    needed = [*columns.date, *columns.start, *columns.end, *columns.month, *columns.pollster]

    def found(table: Sheet, labels: Sequence[str]) -> int:
        return sum(bool(table.find(label)) for label in labels)

    alike = [t for t in tables if found(t, answers) and (found(t, needed) or len(tables) == 1)]
    if not alike:
        closest = max(tables, key=lambda t: (found(t, [*needed, *answers]), len(t.rows)))
        raise no_column(next(x for x in [*needed, *answers] if not closest.find(x)), [closest])
    if source.section:
        chosen = in_sections(alike, source.section, language)
    else:
        runs: dict[tuple[str, ...], list[Sheet]] = {}
        for table in alike:
            runs.setdefault(topic(table.grid.headings, language), []).append(table)
        full = (
            own for own in runs.values() if any(found(t, answers) * 2 > len(answers) for t in own)
        )
        chosen = next(full, next(iter(runs.values())))
    read = set(map(id, chosen))
    grids = {id(table.grid) for table in chosen}
    for table in tables:
        if id(table.grid) in grids and id(table) not in read and len(table.rows) > 1:
            raise SourceError(
                f"its header changes above {table.grid.place(table.numbers[0])} to one without "
                "the mapped columns. Give that part a whole header, or a file of its own."
            )
    # With section set, only a table left out of the chosen sections is news.
    passed = [
        " / ".join(table.grid.headings)
        for table in tables
        if id(table) not in read and table.rows and table.grid.headings and found(table, answers)
        if not source.section or any(_depth(table, section) for section in source.section)
    ]
    if passed:
        where = listing([" / ".join(table.grid.headings) for table in chosen], 4)
        notes.append(
            f"Read the tables under {where}, and not those under {listing(passed, 4)}. "
            "Set section, or add a source for them, if that is wrong."
        )
    return chosen


def only_column(table: Sheet, label: str) -> int | None:
    """The one column that a label names in this table, if any."""
    meanings = table.find(label)
    if len(meanings) > 1:
        raise ambiguous(table, label, meanings)
    return meanings[0][0] if meanings else None


def ambiguous(table: Sheet, label: str, meanings: Sequence[tuple[int, ...]]) -> SourceError:
    options = " or ".join(f"{quoted(table.label(i))} (column {i + 1})" for i, *_ in meanings[:6])
    return SourceError(
        f"the label {label!r} could mean {options}. In reporter.toml give one of those in full, "
        f'or its place, as "column {meanings[0][0] + 1}".'
    )


def filter_rows(tables: list[Sheet], source: Source, notes: list[str]) -> list[Sheet]:
    """Apply `where`, and keep to national polls where a column marks others."""
    for label, values in source.where.items():
        columns = [only_column(table, label) for table in tables]
        if None in columns:
            raise no_column(label, [tables[columns.index(None)]])
        pairs = [(t, c) for t, c in zip(tables, columns, strict=True) if c is not None]
        seen = [cell for table, column in pairs for cell in table.cells(column)]
        if seen and set(map(key, values)).isdisjoint(map(key, seen)):
            raise SourceError(
                f"no row has {listing(values)} under {label!r}; they have {listing(seen, 12)}. "
                "Mend where."
            )
        tables = [rows_with(table, column, values) for table, column in pairs]
    return [_national(table, source, notes) for table in tables]


def rows_with(table: Sheet, column: int, values: Iterable[str]) -> Sheet:
    wanted = set(map(key, values))
    return _keep(table, [key(cell) in wanted for cell in table.cells(column)])


def marks_national(label: str, cells: Iterable[str]) -> bool:
    """Whether a column marks some rows as the whole country's, as a blank under "State" does."""
    return any(says(NATIONAL, cell) and (key(cell) or says(PLACE, label)) for cell in cells)


def _national(table: Sheet, source: Source, notes: list[str]) -> Sheet:
    spoken_for = table.columns([*source.where, *source.columns.labels()])
    answers = table.columns(source.columns.answer_labels())
    for column, parts in enumerate(table.header):
        if column in spoken_for or not parts or not says(SCOPE, parts[-1]):
            continue
        if not answers.isdisjoint((column - 1, column + 1)) and holds_shares(table, column):
            continue  # a party of that name
        cells, label = table.cells(column), quoted(parts[-1])
        national = [says(NATIONAL, cell) for cell in cells]
        marked = marks_national(parts[-1], cells)
        places = {key(cell): cell for cell in table.filled(column)}
        if marked and not all(national):
            left = [cell for ok, cell in zip(national, cells, strict=True) if not ok]
            notes.append(
                f"Left out {len(left):,} rows with {listing(left, 4)} under {label}. "
                "Set where to choose."
            )
            table = _keep(table, national)
        elif not marked and len(places) > 1:
            mixed = f"{listing(list(places.values()), 6)} under {label}"
            if says(ELECTORATE, parts[-1]):
                raise SourceError(
                    f"its rows are of different electorates: {mixed}. Under [[sources]] keep one, "
                    f"or list all that belong together: where = {{ {label} = "
                    f"[{quoted(min(places.values()))}] }}"
                )
            if key(parts[-1]) != "area":  # firms word one area in many ways
                notes.append(f"Rows with {mixed} are read as one electorate. Set where to choose.")
    return table


def _keep(table: Sheet, wanted: list[bool]) -> Sheet:
    # A row of one cell, such as a year, belongs to no part of the table.
    kept = [i for i, row in enumerate(table.rows) if wanted[i] or len(set(row) - {""}) == 1]
    return table.only(kept)
