"""A proposed tracker, written out as a commented `reporter.toml`."""

from collections.abc import Collection
from typing import Any

import tomlkit
from tomlkit.items import Item, Table

from reporter.questions import KINDS
from reporter.starter.draft import Draft, Mapped, Proposal

HEADING = "Proposed from the data. Check it with `reporter ingest` and `reporter polls`."
LONGEST_LIST = 80  # characters on one line
SEATS_HINT = 'seats = { total = 100, method = "dhondt", threshold = 5 }  # see docs/seats.md'
HINTS = (
    'credit = "Whom each report should thank for these figures"',
    'where = { "A column" = "a value" }  # keeps only such rows',
    'date_order = "day-first"  # or "month-first", where the dates could be either',
)


def config_text(draft: Draft) -> str:
    config = tomlkit.document()
    config.add(tomlkit.comment(HEADING))
    config["title"] = draft.title
    if draft.contact:
        config["contact"] = draft.contact
    config.add(tomlkit.comment('author = "Your name"'))
    config.add(tomlkit.comment('language = "en_GB"'))
    if draft.doubts:
        config.add(tomlkit.nl())
        config.add(
            tomlkit.comment("Nothing is published until you settle each doubt and delete it.")
        )
        config["unsettled"] = _lines([doubt.text for doubt in draft.doubts])
    config["series"] = tomlkit.table(is_super_table=True)
    for name, proposal in draft.series.items():
        config["series"][name] = _series(proposal)
    config.add(tomlkit.nl())
    config["sources"] = tomlkit.aot()
    config["sources"].append(_source(draft))
    if answers := next(iter(draft.series.values())).answers:
        colours = tomlkit.dumps({"colours": _inline({answers[0]: "#d1342b"})}).strip()
        config.add(tomlkit.nl()).add(tomlkit.comment("[report]")).add(tomlkit.comment(colours))
    return tomlkit.dumps(config)


def _series(proposal: Proposal) -> Table:
    table = tomlkit.table()
    table["model"] = _remarked(proposal.model, proposal.remark)
    table["title"] = proposal.title
    question = KINDS[proposal.model].describe(tuple(proposal.answers))
    if not question.rates:
        remark = "the last is the remainder" if question.remainder else ""
        table["answers"] = _remarked(proposal.answers, remark)
        if question.remainder:
            table.add(tomlkit.comment(SEATS_HINT))
    elif proposal.leaders:
        table["leaders"] = _remarked(proposal.leaders, "rated side by side")
    elif proposal.terms:
        table.add(
            tomlkit.comment("Each term starts here with its first poll. Put in the true dates.")
        )
        terms = [_inline({"leader": who, "start": day}) for who, day in proposal.terms.items()]
        table["terms"] = _lines(terms)
    else:
        table.add(
            tomlkit.comment("Unless all the polls rate one leader, say who held office from when:")
        )
        table.add(tomlkit.comment('terms = [{ leader = "A name", start = 2020-01-31 }]'))
    if proposal.start:
        table["start"] = _remarked(proposal.start, "delete this to use the older polls too")
    return table


def _source(draft: Draft) -> Table:
    doubted = {label for doubt in draft.doubts for label in doubt.labels}
    table = tomlkit.table()
    for name, value in draft.source.items():
        if name == "where":
            table[name] = _remarked(_inline(value), _mark(value, doubted))
        elif name == "pollster":
            table[name] = _remarked(value, "no column names the firm: put its name here")
        else:
            table[name] = value
    for hint in HINTS:
        if hint.partition(" ")[0] not in draft.source:
            table.add(tomlkit.comment(hint))
    columns = tomlkit.table()
    columns.comment("a list of answers' columns is added up")
    mapped: Mapped = {(role,): labels for role, labels in draft.details.items()}
    for name, proposal in draft.series.items():
        mapped |= {(name, *keys): labels for keys, labels in proposal.labels.items()}
    for keys, labels in mapped.items():
        value = _remarked(labels[0] if len(labels) == 1 else labels, _mark(labels, doubted))
        columns.append(tomlkit.key(keys) if len(keys) > 1 else keys[0], value)
    table["columns"] = columns
    return table


def _mark(labels: Collection[str], doubted: set[str]) -> str:
    return "" if doubted.isdisjoint(labels) else "unsure: see unsettled, above"


def _remarked(value: Any, remark: str) -> Item:
    long = isinstance(value, list) and len(str(value)) > LONGEST_LIST
    item: Item = _lines(value) if long else tomlkit.item(value)
    if remark:
        item.comment(remark)
        item.trivia.comment_ws = "  "
    return item


def _inline(values: dict[str, Any]) -> Item:
    table = tomlkit.inline_table()
    table.update(values)
    return table


def _lines(values: list[Any]) -> Item:
    array = tomlkit.array()
    array.extend(values)
    return array.multiline(True)
