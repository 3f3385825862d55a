"""Votes between two sides, of which a table may give both or only one."""

import numpy as np

from reporter.config.sources import UNDECIDED
from reporter.polls.text import key, listing, quoted
from reporter.polls.vocabulary import says
from reporter.starter import hints
from reporter.starter.columns import Column, in_polls_with, labels_of, named_apart, with_meaning
from reporter.starter.doubts import Doubt, Meaning, Query, Replies
from reporter.starter.draft import Mapped, Proposal


def matchups(block: list[Column]) -> list[list[Column]]:
    """Where each row fills two of several answers, the pair that is polled most."""
    sides = with_meaning(block, Meaning.ANSWER)
    given = np.array([side.values > 0 for side in sides])
    if len(sides) < 3 or np.mean(given.sum(axis=0)[given.any(axis=0)] == 2) < 0.9:
        return []
    # How many polls give each pair of sides.
    together = np.triu(given.astype(int) @ given.T.astype(int), k=1)
    pair = [sides[i] for i in np.unravel_index(together.argmax(), together.shape)]
    own = [column for column in block if column in pair or column not in sides]
    return [in_polls_with(pair, own)]


def propose_contests(block: list[Column]) -> list[Proposal]:
    """The side that is polled most, against each of the others."""
    sides = with_meaning(block, Meaning.ANSWER)
    if len(sides) > 2:
        sides.sort(key=lambda side: -np.count_nonzero(side.values))
    if len({key(side.name) for side in sides}) == 1:
        return [_one_side(sides)]
    unsure = labels_of(with_meaning(block, Meaning.UNDECIDED))
    return [
        Proposal(
            "two-party",
            f"{sides[0].name} v {rival.name}",
            [sides[0].name, rival.name],
            {(side.name,): side.labels for side in (sides[0], rival)}
            | ({(UNDECIDED,): unsure} if unsure else {}),
            remark='scaled to 100; "choice" keeps the figures as printed',
        )
        for rival in named_apart(sides)[1:]
        if key(rival.name) != key(sides[0].name)
    ]


def _one_side(columns: list[Column]) -> Proposal:
    """One side's share of a two-party vote. Several columns of it are of several places."""
    whole = [column for column in columns if says(hints.NATIONWIDE, hints.spaced(column.header))]
    side = (whole or columns)[0]
    labels: Mapped = {(side.name,): side.labels}
    proposal = Proposal("two-party", "Two-party preferred", [side.name, "Opponent"], labels)
    if len(columns) > 1 and len(whole) != 1:
        finding = (
            f"{listing(labels_of(columns))} all give one side's share, and "
            f"{quoted(side.labels[0])} was taken."
        )
        remedy = "Under [sources.columns], map the one for all voters."
        options = {
            kept.labels[0]: Replies(
                {c.labels[0]: Meaning.IGNORED for c in columns if c is not kept}
            )
            for kept in columns
        }
        query = Query("Which column do you follow?", options)
        proposal.doubts.append(Doubt("one side", finding, remedy, (query,), tuple(side.labels)))
    return proposal


def lone_column(column: Column, replies: Replies) -> Proposal:
    proposal = _one_side([column])
    if not replies.model:
        label = column.labels[0]
        finding = (
            f"{quoted(label)} is the only column of shares, and was taken for one side of a "
            "two-party vote."
        )
        remedy = (
            'If it is, put the other side\'s name in place of "Opponent". If it is a rating, set '
            'model = "popularity", delete answers, and map it as tpp.approve.'
        )
        options = {
            "one side's share of a two-party vote": Replies(model="two-party"),
            Meaning.APPROVE.value: Replies({label: Meaning.APPROVE}),
        }
        query = Query(f"What is the column {quoted(label)}?", options)
        proposal.doubts.append(Doubt("lone column", finding, remedy, (query,), (label,)))
    return proposal
