"""Refusing a source whose config cannot be right, where reading on would give wrong figures."""

from reporter.config import Tracker
from reporter.config.sources import Source
from reporter.polls import vocabulary
from reporter.polls.reading.columns import holds_shares, mostly
from reporter.polls.reading.layout import Layout
from reporter.polls.reading.numbers import is_number
from reporter.polls.reading.selection import no_column
from reporter.polls.reading.sheets import Sheet
from reporter.polls.text import key, listing, quoted
from reporter.polls.vocabulary import says
from reporter.sources import SourceError
from reporter.store.polls import Record


def check_answers(tables: list[Sheet], source: Source, tracker: Tracker) -> list[str]:
    """Refuse tables that lack an answer's column, unless nothing can be lost by that."""
    labels = [table.label(i) for table in tables for i in range(len(table.header))]
    mapped = source.columns.answer_labels()
    absent = [label for label in mapped if not any(table.find(label) for table in tables)]
    # The remainder takes in whatever columns are left, so it need not find each of its own.
    for name, labelled in source.columns.series.items():
        own = labelled.get(tracker.series[name].question.remainder or "", ())
        if not set(own) <= set(absent) or any(says(vocabulary.OTHERS, x) for x in labels):
            absent = [label for label in absent if label not in own]
    if absent and not all(_may_lack_a_party(table, source) for table in tables):
        raise no_column(absent[0], tables)
    return [f"None of its polls lists {listing(absent)}."] if absent else []


def _may_lack_a_party(table: Sheet, source: Source) -> bool:
    """Whether its columns come and go, and none that most polls fill could be the missing one."""
    mapped = table.columns(source.columns.labels())
    return table.grid.sparse and not any(
        holds_shares(table, i) and mostly(table.cells(i), is_number, 0.5)
        for i in range(len(table.header))
        if i not in mapped and not says(vocabulary.OTHERS, table.label(i))
    )


def check_whole(records: list[Record], tracker: Tracker) -> None:
    """Refuse a source whose faults are not those of single rows."""
    if len(records) > 2 and not any(record.end for record in records):
        first = records[0]
        raise SourceError(
            f"no row has a usable date. At {first.place}, {first.faults['']}. For month names in "
            "another language, set language under [[sources]]. For dates that are split over "
            "columns, map the day as date, and month and year beside it."
        )
    for name, series in tracker.series.items():
        leaders = {key(r.leaders[name]): r.leaders[name] for r in records if name in r.leaders}
        if len(leaders) > 1 and not (series.terms or series.question.leaders):
            raise SourceError(
                f"it rates several leaders ({listing(list(leaders.values()), 6)}). Give "
                f"series.{name} its leaders, to rate them side by side, or its terms, for one "
                "office over time."
            )
        if series.question.leaders and not leaders and any(name in r.figures for r in records):
            raise SourceError(
                f'it does not say whom it rates. Map a column of names as leader = "label", or '
                f'their columns, as in {name}."{series.question.leaders[0]}".approve = "label".'
            )


def check_remainder(
    layouts: list[Layout], source: Source, name: str, tracker: Tracker
) -> list[str]:
    """Refuse a last answer that seems to be a party, if other columns would be added to it."""
    remainder = tracker.series[name].question.remainder or ""
    labels = source.columns.series[name].get(remainder, ())
    kinds = (vocabulary.OTHERS, vocabulary.REMAINDER, vocabulary.UNDECIDED)
    if len(labels) != 1 or any(says(kind, x) for kind in kinds for x in (remainder, *labels)):
        return []
    cause = f"{name}.{remainder} is the last answer, and so the remainder"
    remedy = 'If it is a party, add "Others" after it in answers.'
    if taken_in := [label for layout in layouts for label in layout.unmapped_labels(name)]:
        raise SourceError(
            f"{cause}, which would take in {listing(taken_in, 6)}. {remedy} If not, list those "
            "columns with its own under [sources.columns]."
        )
    return [f"{cause}. {remedy}"]


def check_forgotten(tables: list[Sheet], name: str, tracker: Tracker) -> list[str]:
    """Refuse a party that no source maps, if its column is here and would go to the remainder."""
    mapped = {a for source in tracker.sources for a in source.columns.series.get(name, ())}
    forgotten = [answer for answer in tracker.series[name].question.named if answer not in mapped]
    for answer in forgotten:
        for table in tables:
            for column, *_ in table.find(answer):
                raise SourceError(
                    f"{answer} is an answer of {name}, but no source maps it. Under "
                    f"[sources.columns] add {name}.{quoted(answer)} = {quoted(table.label(column))}"
                )
    return [f"No source maps {name}.{answer}, so it has no polls." for answer in forgotten]
