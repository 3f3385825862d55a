"""A reason, found in the numbers, to keep an edition a draft."""

from typing import Literal

from reporter.edition.figures import Fact

DoubtKind = Literal[
    "diagnostics", "wild-poll", "few-firms", "after-gap", "huge-move", "exchanged-columns",
    "new-party", "excluded-firm", "election-result",
]  # fmt: skip


class Doubt(Fact):
    kind: DoubtKind
    series: str
    leader: str = ""  # only among leaders side by side
    polls: tuple[str, ...] = ()  # the ids of the polls that it doubts
    message: str  # for whoever runs the tracker, with the remedy; never for a page
