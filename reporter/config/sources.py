"""The `[[sources]]` tables and the `[polls]` table: where polls come from, and which count."""

import datetime as dt
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal, Self
from urllib.parse import unquote, urlsplit

from babel import localedata
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from reporter.config.base import Key, Problem, Table, nearest
from reporter.config.series import Series

# The answer under which any series may map its undecided voters.
UNDECIDED = "undecided"


def _listed(value: Any) -> Any:
    values = value if isinstance(value, list | tuple) else [value]
    return [str(item) if type(item) is int else item for item in values]


def _web_address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("must start with https:// or http://; give a file as path")
    if parts.username or parts.password:
        raise ValueError("must not hold a user name or password")
    return url


# One text or a list of them.
Labels = Annotated[tuple[str, ...], BeforeValidator(_listed), Field(min_length=1)]
WebAddress = Annotated[str, AfterValidator(_web_address)]
Labelled = dict[str, Labels]
DateOrder = Literal["day-first", "month-first", "year-first"]


class Columns(Table):
    """Which column holds what. Any other key is a series: `series.answer = "label"`."""

    date: Labels = ()
    start: Labels = ()
    end: Labels = ()
    # What the dates leave out, where it has columns of its own. A start may have its own again.
    year: Labels = ()
    month: Labels = ()
    start_year: Labels = ()
    start_month: Labels = ()
    pollster: Labels = ()
    sample_size: Labels = ()
    method: Labels = ()
    population: Labels = ()
    leader: Labels = ()
    link: Labels = ()
    # The long layout: the columns that name a row's answer, and the one with its figure.
    answer: Labels = ()
    share: Labels = ()
    series: dict[str, Labelled] = {}
    # By series and leader, from `series.leader.answer = "label"`.
    people: dict[str, dict[str, Labelled]] = {}

    @classmethod
    def known_keys(cls) -> list[str]:
        return [key for key in super().known_keys() if key not in ("series", "people")]

    @model_validator(mode="before")
    @classmethod
    def _gather_series(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        tables = {name: value for name, value in values.items() if isinstance(value, dict)}
        people = {
            name: {k: v for k, v in table.items() if isinstance(v, dict)}
            for name, table in tables.items()
        }
        return {k: v for k, v in values.items() if k not in tables} | {
            "series": {
                name: {k: v for k, v in table.items() if k not in people[name]}
                for name, table in tables.items()
            },
            "people": people,
        }

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.date or self.start or self.end or self.month):
            raise ValueError('name the column of dates: date = "label", or start and end')
        if not self.answer_labels():
            raise ValueError('map at least one answer, as in SERIES.ANSWER = "label"')
        if bool(self.answer) != bool(self.share):
            raise ValueError("a long layout needs both answer and share")
        return self

    def details(self) -> dict[str, tuple[str, ...]]:
        """The labels of the mapped columns that describe a poll, as against its answers."""
        return {name: labels for name, labels in self if labels and isinstance(labels, tuple)}

    def labels(self) -> list[str]:
        return [*(x for labels in self.details().values() for x in labels), *self.answer_labels()]

    def answer_labels(self) -> list[str]:
        return [
            label
            for name in self.series
            for labelled in self.mappings(name).values()
            for labels in labelled.values()
            for label in labels
        ]

    def mappings(self, series: str) -> dict[str, Labelled]:
        """A series' labels for each leader who is mapped by name, and under "" for anyone."""
        mappings = {"": self.series[series]} | self.people.get(series, {})
        return {leader: labelled for leader, labelled in mappings.items() if labelled}


class Source(Table):
    """A file, a web address or a Wikipedia article, and how to read it."""

    path: str | None = None
    url: WebAddress | None = None
    wikipedia: str | None = None
    wiki: WebAddress = "https://en.wikipedia.org"
    label: str = Field("", alias="name")
    columns: Columns
    pollster: str = ""
    section: Labels = ()
    where: dict[str, Labels] = {}
    language: str | None = None
    date_order: DateOrder | None = None
    year: Annotated[int, Field(ge=1930, le=2200)] | None = None
    # Whether old polls drop out of it and still count. By default only a remote source's do.
    rolling: bool | None = None
    # Whether it may lack its columns or section, until it first gives polls.
    optional: bool = False
    credit: str = ""
    credit_url: WebAddress | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sum(map(bool, (self.path, self.url, self.wikipedia))) != 1:
            raise ValueError("give a source exactly one of path, url and wikipedia")
        if self.language and not localedata.exists(self.language):
            raise Problem("language", message='is not a language code. Give one like "de"')
        if bool(self.pollster) == bool(self.columns.pollster):
            raise Problem(
                "columns",
                message='name the column of firms here, as pollster = "label", or else, where one '
                'firm made every poll, put pollster = "its name" under [[sources]]',
            )
        return self

    @property
    def location(self) -> str:
        return self.path or self.url or self.wikipedia or ""

    @property
    def name(self) -> str:
        """What reports call it: never a folder, or an address' path, which may be a secret."""
        if self.label or self.wikipedia:
            return self.label or self.location
        if self.path:
            return self.path.replace("\\", "/").rpartition("/")[2]
        return self.host

    @property
    def host(self) -> str:
        """Where it is fetched from, or "" for a file."""
        return (urlsplit(self.url or self.wiki).hostname or "") if self.remote else ""

    @property
    def on_wikimedia(self) -> bool:
        """Whether its host restricts requests that name no contact."""
        return bool(self.wikipedia) or self.host.endswith((".wikipedia.org", ".wikimedia.org"))

    def revealed_by(self, text: str) -> bool:
        """Whether a text repeats enough of its address' path or query to give away a secret."""
        address = urlsplit(self.url or self.wiki)
        private = f"{address.path}?{address.query}"
        parts = re.split("[/?&=]", f"{private}/{unquote(private)}")
        # Shorter parts are common words, and a quotation may be cut before a long one's end.
        return any(part[:12] in text for part in parts if len(part) >= 6)

    @property
    def remote(self) -> bool:
        return not self.path

    @property
    def rolls(self) -> bool:
        return self.remote if self.rolling is None else self.rolling

    @property
    def series(self) -> tuple[str, ...]:
        return tuple(self.columns.series)


def named(sources: Iterable[Source]) -> dict[str, Source]:
    """The sources in order, each under a name of its own."""
    names: dict[str, Source] = {}
    for source in sources:
        name, count = source.name, 1
        while name in names:
            count += 1
            name = f"{source.name} ({count})"
        names[name] = source
    return names


class Rule(Table):
    """Picks a firm's poll by any day of its fieldwork, or with no date all of its polls."""

    pollster: str
    date: dt.date | None = None
    series: Labels = ()
    reason: str = ""


class Exclusion(Rule):
    reason: Annotated[str, Field(min_length=1)]


class Split(Table):
    """A firm's change of method: from this date it has a house effect of its own."""

    pollster: str
    date: dt.date


class PollRules(Table):
    aliases: dict[str, str] = {}
    populations: Labels = ("lv", "rv", "v", "a")
    exclude: tuple[Exclusion, ...] = ()
    accept: tuple[Rule, ...] = ()
    split: tuple[Split, ...] = ()


def people_of(series: Series) -> list[str]:
    """Whom a series rates, side by side or one after another."""
    return [*series.leaders, *(term.leader for term in series.terms)]


def check_sources(
    sources: Sequence[Source], series: Mapping[str, Series], rules: PollRules
) -> None:
    """Refuse columns and rules that do not fit the tracker's series."""
    for number, source in enumerate(sources):
        for name in source.series:
            place = ("sources", number, "columns", name)
            _check_known(place, name, "series", series)
            _check_mappings(place, source.columns.mappings(name), series[name])
    for name in series:
        if not series[name].primaries and not any(name in source.series for source in sources):
            example = f'{name}.{series[name].answers[0]} = "label"'
            message = f"no source gives it. Under [sources.columns] add, for example, {example}"
            raise Problem("series", name, message=message)
    for kind, listed in (("exclude", rules.exclude), ("accept", rules.accept)):
        for number, rule in enumerate(listed):
            for name in rule.series:
                _check_known(("polls", kind, number, "series"), name, "series", series)


def _check_mappings(place: Key, mappings: dict[str, Labelled], series: Series) -> None:
    question = series.question
    if series.primaries:
        raise Problem(*place, message=f"comes from {series.primaries}. Drop its columns, or `from`")
    people = people_of(series)
    # A remainder or a disapproval says nothing alone.
    needed = question.rivals or question.answers[:1]
    for leader, labelled in (mappings or {"": {}}).items():
        own = (*place, leader) if leader else place
        if leader and not people:
            message = "only a series with leaders or terms has columns for each leader"
            raise Problem(*own, message=f'{message}. Write SERIES.ANSWER = "label"')
        if leader:
            _check_known(own, leader, "leader", dict.fromkeys(people))
        for answer in labelled:
            _check_known((*own, answer), answer, "answer", (*question.answers, UNDECIDED))
        if labelled.keys().isdisjoint(needed):
            raise Problem(*own, message=f"map {needed[0]} too")
    labels = [x.casefold() for own in mappings.values() for listed in own.values() for x in listed]
    if len(set(labels)) < len(labels):
        raise Problem(*place, message="names one column twice. Give each answer its own")


def _check_known(place: Key, name: str, kind: str, known: Collection[str]) -> None:
    if name not in known:
        hint = nearest(name, known) or f" Use one of {', '.join(known)}."
        raise Problem(*place, message=f"there is no {kind} {name!r}.{hint}")
