"""A vote among many: who is followed by name, and what the remainder holds."""

from dataclasses import replace
from itertools import pairwise

from reporter.config.sources import UNDECIDED
from reporter.polls import vocabulary
from reporter.polls.judging.screening import LOWEST_TOTAL
from reporter.polls.text import listing, quoted
from reporter.polls.vocabulary import says
from reporter.starter.arithmetic import adds_to_100, senior_partner
from reporter.starter.columns import Column, in_polls_with, labels_of, median_total, with_meaning
from reporter.starter.doubts import Doubt, Meaning, Query, Replies, column_doubt
from reporter.starter.draft import Mapped, Proposal

# A party needs this much in recent polls to be followed on its own.
SMALLEST_PARTY = 2
MOST_PARTIES = 10
# The undecided are seldom fewer than this.
FEWEST_UNDECIDED = 4
# Columns that usually add to this much can be a whole question.
LEAST_QUESTION = 75
# A wider gap than this, with no column to explain it, may well be undecided voters.
MOST_UNNAMED = 7


def propose_vote(run: list[Column], *, foreign: bool) -> Proposal:
    """`foreign` says that the table is in a language whose labels are not known."""
    run, doubts = _join_partners(run)
    parties = sorted(with_meaning(run, Meaning.ANSWER), key=lambda party: -party.level)
    named = [party for party in parties if party.level >= SMALLEST_PARTY][:MOST_PARTIES]
    named = named if len(named) > 1 else parties[:2]
    labels: Mapped = {(party.name,): party.labels for party in named}
    others, undecided = with_meaning(run, Meaning.OTHERS), with_meaning(run, Meaning.UNDECIDED)
    mixed = any(says(vocabulary.UNDECIDED, column.header) for column in others)
    unexplained = not others and not undecided and median_total(run) < 100 - MOST_UNNAMED
    remainder = "Others or undecided" if mixed or unexplained else "Others"
    if others:
        rest = [column for column in run if column not in (*named, *undecided)]
        # The reader adds small parties that stand beside the rest, and watches that they stay
        # small. It must be told of those that other columns part from them.
        together = run[-1].index - run[0].index < len(run)
        labels[remainder,] = labels_of(others if together else rest)
    # Some files print the undecided beside shares that already leave them out.
    decided = [column for column in run if column not in undecided]
    if undecided and median_total(in_polls_with(undecided, decided)) < LOWEST_TOTAL:
        labels[UNDECIDED,] = labels_of(undecided)
    doubts += _not_parties(run, named, foreign) + _initials(run)
    answers = [*(party.name for party in named), remainder]
    remark = "" if others or doubts else _no_others(run, named)
    return Proposal("primary", "Voting intention", answers, labels, remark=remark, doubts=doubts)


def _no_others(run: list[Column], named: list[Column]) -> str:
    """Arithmetic cannot tell a last, small party from the others under a word that is unknown."""
    last = with_meaning(run, Meaning.ANSWER)[-1]
    if last.confirmed or last not in named or not adds_to_100(run, 1):
        return ""
    return (
        f"they add to 100 with no others; if {quoted(last.labels[0])} means the others, take it "
        "out of answers and map its column to the last answer"
    )


def _join_partners(run: list[Column]) -> tuple[list[Column], list[Doubt]]:
    """Add a party to the partner inside which some polls count it."""
    run, doubts = [replace(column) for column in run], []
    for column in with_meaning(run, Meaning.ANSWER):
        if column.confirmed or not (senior := senior_partner(column, run)):
            continue
        label, own = column.labels[0], senior.labels[0]
        finding = (
            f"Where {quoted(label)} has no figure, {quoted(own)} is higher by about as much, so "
            "the two were added up."
        )
        remedy = "If they are not partners, make each an answer of its own."
        options = {
            "yes: add them up": Replies(),
            "no: keep them apart": Replies({label: Meaning.ANSWER}),
        }
        query = Query(f"Do some polls count {quoted(label)} inside {quoted(own)}?", options)
        doubts.append(Doubt(f"partner {label}", finding, remedy, (query,), (label,)))
        senior.absorb(column)
        senior.name = f"{senior.name}/{column.name}"
        run = [other for other in run if other is not column]
    return run, doubts


def _initials(run: list[Column]) -> list[Doubt]:
    """Initials that usually mean "don't know", where a party would stand: before the others."""
    doubts = []
    for column, after in pairwise(run[3:]):
        unsure = column.meaning is Meaning.UNDECIDED and after.meaning is Meaning.OTHERS
        if unsure and not column.confirmed and says(vocabulary.ALSO_A_PARTY, column.name):
            label = column.labels[0]
            finding = f"{quoted(label)} was taken for the undecided, but stands among the parties."
            remedy = "If it is a party, add it to answers and map it under its own name."
            doubts.append(column_doubt(f"initials {label}", finding, remedy, [label]))
    return doubts


def _not_parties(run: list[Column], named: list[Column], foreign: bool) -> list[Doubt]:
    """Columns that stand where the others or the undecided would, under words that are unknown."""
    ends = with_meaning(run, Meaning.OTHERS)
    if ends:
        # A party that was added after the others is blank in the polls from before it.
        after = run[run.index(ends[-1]) + 1 :]
        suspects = [
            c for c in after if c.values[ends[-1].values > 0].all() and c.level >= FEWEST_UNDECIDED
        ]
        if len(with_meaning(after, Meaning.ANSWER)) > 2:
            return []  # so many are parties, and the others merely come early
        why = "after the others, in every poll"
    elif foreign:
        # The last may be the undecided, and the one before it the others.
        answers = with_meaning(run, Meaning.ANSWER)
        suspects = answers[2:][-2 if answers == run else -1 :]
        why = "last, in a table whose language is not known"
    else:
        suspects = _odd_one_out(with_meaning(run, Meaning.ANSWER)) if adds_to_100(run, 1) else []
        why = "last, unlike the answers before it, and with what they leave of 100"
    labels = labels_of([column for column in suspects if column in named and not column.confirmed])
    finding = (
        f"The figures under {listing(labels)} were taken for a party's or a candidate's. They "
        f"stand {why}, so they may be the others, the undecided or blank votes."
    )
    remedy = (
        "If so, take the name out of answers, and under [sources.columns] map the column to the "
        'last answer or to undecided. For two sides alone, set model = "two-party".'
    )
    return [column_doubt("not a party", finding, remedy, labels)] if labels else []


def _odd_one_out(answers: list[Column]) -> list[Column]:
    """The last answer, if it is small and breaks the others' spelling or their order of size."""
    *rest, last = answers

    def spelling(column: Column) -> tuple[bool, bool, bool]:
        return column.name.isupper(), " " in column.name, "/" in column.name

    if len(rest) < 2 or 2 * last.level >= max(column.level for column in rest):
        return []
    shapes = set(map(spelling, rest))
    unlike = spelling(last) not in shapes and (len(shapes) == 1 or "/" in last.name)
    by_size = len(rest) > 3 and all(a.level >= b.level for a, b in pairwise(rest))
    return [last] if unlike or (by_size and last.level > rest[-1].level + 1) else []
