"""What `init` is unsure of, and what a person may tell it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from reporter.polls.text import quoted


class Meaning(StrEnum):
    """What a column holds, in the words in which a person is asked."""

    ANSWER = "a party, a candidate or another answer"
    OTHERS = "all the other parties or candidates"
    UNDECIDED = "the undecided, or blank votes"
    APPROVE = "approval, or a degree of it"
    DISAPPROVE = "disapproval, or a degree of it"
    NEUTRAL = "neither approval nor disapproval"
    IGNORED = "something else, to be left out"


@dataclass(frozen=True)
class Replies:
    """What a person has said. It overrides every guess."""

    # By column label.
    meanings: Mapping[str, Meaning] = field(default_factory=dict)
    # The label of the column that has each role, such as pollster; "" for none.
    roles: Mapping[str, str] = field(default_factory=dict)
    where: Mapping[str, str] = field(default_factory=dict)
    # Other keys of the source.
    settings: Mapping[str, Any] = field(default_factory=dict)
    model: str = ""

    def __or__(self, later: "Replies") -> "Replies":
        return Replies(
            {**self.meanings, **later.meanings},
            {**self.roles, **later.roles},
            {**self.where, **later.where},
            {**self.settings, **later.settings},
            later.model or self.model,
        )


@dataclass(frozen=True)
class Query:
    """A question for the person at the terminal, with what each of its options would tell."""

    prompt: str
    options: Mapping[str, Replies]


@dataclass(frozen=True)
class Doubt:
    """Something that the data cannot settle."""

    # Names the doubt from one proposal to the next, so that nobody is asked twice.
    topic: str
    finding: str
    # The edit of the config that settles it.
    remedy: str
    queries: tuple[Query, ...] = ()
    # The labels whose lines are marked in the config.
    labels: tuple[str, ...] = ()
    # Whether the reading fails, so that only a better reading can settle it.
    fatal: bool = False

    @property
    def text(self) -> str:
        return f"{self.finding} {self.remedy}".strip()


def what_are(labels: Iterable[str]) -> tuple[Query, ...]:
    return tuple(
        Query(
            f"What is the column {quoted(label)}?",
            {meaning.value: Replies({label: meaning}) for meaning in Meaning},
        )
        for label in labels
    )


def column_doubt(topic: str, finding: str, remedy: str, labels: list[str]) -> Doubt:
    """A doubt that is settled by saying what each of these columns holds."""
    return Doubt(topic, finding, remedy, what_are(labels), tuple(labels))


def which_column(prompt: str, role: str, labels: Iterable[str], none: str = "") -> Query:
    options = {label: Replies(roles={role: label}) for label in labels}
    return Query(prompt, options | ({none: Replies(roles={role: ""})} if none else {}))


def is_it_so(prompt: str) -> Query:
    """A query whose one option accepts the proposal as it stands."""
    return Query(prompt, {"yes": Replies()})
