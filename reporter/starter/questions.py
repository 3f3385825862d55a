"""The series in a table: which question each run of columns answers."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass, replace

from reporter.config.sources import UNDECIDED
from reporter.polls import vocabulary
from reporter.polls.judging.screening import HIGHEST_TOTAL
from reporter.polls.text import key, listing
from reporter.polls.vocabulary import says
from reporter.starter import hints
from reporter.starter.arithmetic import (
    CLOSE,
    gap_from_100,
    join_alliances,
    may_be_seats,
    move_together,
    questions_among,
)
from reporter.starter.columns import (
    Column,
    labels_of,
    median_total,
    named_apart,
    totals,
    with_meaning,
)
from reporter.starter.contests import lone_column, matchups, propose_contests
from reporter.starter.doubts import Doubt, Meaning, Replies, what_are
from reporter.starter.draft import Mapped, Proposal
from reporter.starter.ratings import propose_rating
from reporter.starter.votes import LEAST_QUESTION, propose_vote

# Beside a pair, parties with less than this between them leave it a contest.
MOST_FOR_MINOR = 5
# A pair's total: from the first it was already scaled to 100, and under the second it is too little
# of any vote to be scaled unasked.
SCALED_PAIR, LEAST_PAIR = 99, 90
# A column that is left out from among a question's is sizeable from this share.
SIZEABLE = 10
# Under this share, a column with a label such as TPP is a party, and no side of a contest.
SMALLEST_SIDE = 35
# Under this, a choice's answers are too few of the whole to be trusted as one.
LEAST_CHOICE = 60
MOST_CHOICES = 8
# What each kind of series is called in the config.
NAMES = {"two-party": "tpp", "primary": "votes", "choice": "choice", "popularity": "approval"}


@dataclass(frozen=True)
class Context:
    # The file's name, and the headings over the table.
    topic: str
    # Whether a column says whom each row is about.
    about_people: bool
    # Whether no label of the dates, firms or samples is known, and so nor is the table's language.
    foreign: bool
    replies: Replies
    # Whether sizeable columns beside the question's were passed over, or add up no better.
    cut: bool = False


def propose_series(columns: list[Column], context: Context) -> dict[str, Proposal]:
    """The series among these columns, the headline first."""
    columns = _settle_ratings(columns, context)
    rating = propose_rating(columns)
    rest = with_meaning(columns, Meaning.ANSWER, Meaning.OTHERS, Meaning.UNDECIDED)
    blocks = _blocks(rest)
    found = propose_contests(blocks.pop("contest", []))
    if preferred := blocks.pop("preferred", []):
        found += _question(preferred, replace(context, topic="preferred leader"))
    cuts = [(block, matchups(block) or questions_among(block)) for block in blocks.values()]
    alone = sum(len(own) for _, own in cuts) == 1 and not found and not rating
    # The title of a table with several questions could be about any of them.
    context = replace(context, topic=context.topic if alone else "")
    for block, own in cuts:
        loose = sum(gap_from_100(totals(run)) > CLOSE for run in own)
        cut = loose > 1 or _passed_over(block, own)
        for run in own:
            # A few stray columns beside a question are no second question.
            if alone or median_total(run) >= LEAST_QUESTION:
                found += _question(run, replace(context, cut=cut), _vote_answers(found))
    if not found and not rating:
        found = _question(rest, context)
    order = list(NAMES)
    series: dict[str, Proposal] = {}
    for proposal in sorted(filter(None, [*found, rating]), key=lambda p: order.index(p.model)):
        count = sum(other.model == proposal.model for other in series.values())
        if count and proposal.heading:
            proposal.title += f": {proposal.heading}"
        series[f"{NAMES[proposal.model]}{count + 1 if count else ''}"] = proposal
    return series


def _passed_over(block: list[Column], runs: list[list[Column]]) -> bool:
    """Whether a sizeable column is left out before or among those that were kept."""
    kept = {column.index for run in runs for column in run}
    left = [
        c for c in with_meaning(block, Meaning.ANSWER) if c.index not in kept and c.level > SIZEABLE
    ]
    return any(column.index < max(kept, default=0) for column in left)


def _vote_answers(found: list[Proposal]) -> set[str]:
    return {key(answer) for p in found if len(p.answers) > 2 for answer in p.answers}


def _settle_ratings(columns: list[Column], context: Context) -> list[Column]:
    """Yes and no rate a person only where the table is about one, and the reverse."""
    answers = with_meaning(columns, Meaning.ANSWER)
    ratings = with_meaning(columns, Meaning.APPROVE, Meaning.DISAPPROVE)
    yes, no = ([c for c in answers if says(p, c.name)] for p in (hints.FOR, hints.AGAINST))
    changes: dict[Column, Meaning] = {}
    if not ratings and yes and no:
        if context.about_people or says(hints.RATING_TOPIC, context.topic):
            changes = {yes[0]: Meaning.APPROVE, no[0]: Meaning.DISAPPROVE}
    elif says(hints.REFERENDUM, context.topic) or (
        len(ratings) == 1 and (no or _completes(ratings[0], answers))
    ):
        changes = dict.fromkeys(ratings, Meaning.ANSWER)
    return [
        replace(c, meaning=changes[c]) if c in changes and not c.confirmed else c for c in columns
    ]


def _completes(column: Column, answers: list[Column]) -> bool:
    """Whether a lone word of approval is rather one of the answers, as in a party's name."""
    opposed = any(hints.negates(column.name, other.name) for other in answers)
    likely = len(answers) > 3 or opposed or (answers and says(hints.SURNAME, column.name))
    return bool(likely) and median_total(answers) + column.level <= HIGHEST_TOTAL


def _blocks(columns: list[Column]) -> dict[str, list[Column]]:
    """The columns, parted by the questions that their labels or headings name."""
    blocks: dict[str, list[Column]] = defaultdict(list)
    among_parties = len(with_meaning(columns, Meaning.ANSWER)) > 2
    for column in columns:
        label = hints.spaced(column.header)
        a_party = (
            among_parties and says(vocabulary.ALSO_A_PARTY, label) and column.level < SMALLEST_SIDE
        )
        if says(hints.CONTEST, label) and not a_party:
            blocks["contest"].append(column)
        elif says(hints.PREFERRED, label):
            blocks["preferred"].append(column)
        else:
            blocks[f"under {key(column.heading)}"].append(column)
    headed = [name for name in blocks if name.startswith("under")]
    # Headings may only sort the parties of one question into camps.
    if not any(median_total(blocks[name]) >= LEAST_QUESTION for name in headed):
        camps = [column for name in headed for column in blocks.pop(name)]
        blocks["under"] = sorted(camps, key=lambda column: column.index)
    return blocks


def _question(
    run: list[Column], context: Context, parties: Set[str] = frozenset()
) -> list[Proposal]:
    """`parties` are those of a vote earlier in the table, which a second count must be between."""
    run = named_apart(join_alliances(run))
    answers = [column for column in with_meaning(run, Meaning.ANSWER) if column.values.any()]
    if len(answers) < 2:
        return [lone_column(answers[0], context.replies)] if answers else []
    largest = sorted(answers, key=lambda column: -column.level)
    pair = [column for column in answers if column in largest[:2]]
    others = [
        c for c in with_meaning(run, Meaning.OTHERS) if not says(vocabulary.UNDECIDED, c.name)
    ]
    two = not others and sum(column.level for column in largest[2:]) < MOST_FOR_MINOR
    if context.replies.model:
        model = context.replies.model
    elif _is_choice(answers, context.topic):
        model = "choice"
    elif two:
        model = "two-party" if _is_contest(pair, run, context.topic, parties) else "choice"
    else:
        model = "primary"
    if model == "two-party":
        proposals = propose_contests([*pair, *with_meaning(run, Meaning.UNDECIDED)])
    elif model == "choice":
        proposals = [_choice([c for c in answers if c.level or c in pair], run, context.topic)]
    else:
        proposals = [propose_vote(run, foreign=context.foreign)]
    if run[0].heading and len({column.heading for column in run}) == 1:
        proposals[0].heading = run[0].heading
    proposals[0].doubts += _not_a_vote(run, model, context)
    return proposals


def _is_choice(answers: list[Column], topic: str) -> bool:
    """Whether the answers or the topic say that this is no election."""
    names = [column.name for column in answers]
    opposed = 2 <= len(names) <= 3 and (
        (any(says(hints.FOR, n) for n in names) and any(says(hints.AGAINST, n) for n in names))
        or any(says(hints.OPINION, name) for name in names)
        or hints.negates(names[0], names[-1])
        or hints.negates(names[0], names[1])
    )
    return opposed or says(hints.PREFERRED, topic) or says(hints.REFERENDUM, topic)


def _is_contest(pair: list[Column], run: list[Column], topic: str, parties: Set[str]) -> bool:
    """Whether two answers are the sides of a vote.

    Scaling a preferred leader to 100 would mislead, while a vote is true as printed. So a pair that
    leaves people out needs some sign of an election.
    """
    if parties and parties.isdisjoint(key(side.name) for side in pair):
        return False
    ballots = any(says(hints.BALLOT, c.name) for c in with_meaning(run, Meaning.UNDECIDED))
    if ballots or says(hints.CONTEST, topic) or median_total(pair) >= SCALED_PAIR:
        return True
    rivals = len(with_meaning(run, Meaning.ANSWER, Meaning.OTHERS)) > 2
    election = parties or rivals or says(vocabulary.ELECTION_WORD, topic)
    return bool(election) and median_total(pair) >= LEAST_PAIR


def _choice(answers: list[Column], run: list[Column], topic: str) -> Proposal:
    largest = sorted(answers, key=lambda column: -column.level)[:MOST_CHOICES]
    answers = [column for column in answers if column in largest]
    names = [column.name for column in answers]
    title = f"{', '.join(names[:-1])} or {names[-1]}"
    labels: Mapped = {(column.name,): column.labels for column in answers}
    if unsure := labels_of(with_meaning(run, Meaning.UNDECIDED)):
        labels[UNDECIDED,] = unsure
    title = "Preferred leader" if says(hints.PREFERRED, topic) else title
    remark = 'as printed; for a vote, "two-party" or "primary" sets the undecided aside'
    return Proposal("choice", title, names, labels, remark=remark)


def _not_a_vote(run: list[Column], model: str, context: Context) -> list[Doubt]:
    """Signs that the columns are not the competing answers that they were taken for."""
    answers = [column for column in with_meaning(run, Meaning.ANSWER) if column.level]
    labels, added = labels_of(answers), median_total(run)
    unasked = [column for column in answers if not column.confirmed]
    if not unasked or context.replies.model:
        return []
    decided = median_total(with_meaning(run, Meaning.ANSWER, Meaning.OTHERS))
    least = LEAST_CHOICE if _is_choice(answers, context.topic) else LEAST_QUESTION
    if decided > HIGHEST_TOTAL or added < least:
        why = f"usually add to {min(added, decided) if decided > 100 else added:.0f}, not 100"
    elif move_together(answers):
        why = "rise and fall together, as one answer's regions or groups would"
    elif context.cut and gap_from_100(totals(run)) > CLOSE:
        why = f"add to {added:.0f}, and stand beside others that may belong with them"
    elif model == "primary" and may_be_seats(run, titled_seats=says(hints.SEATS, context.topic)):
        why = f"are whole numbers that keep adding to {added:.0f}, as seats would"
    elif model != "choice" and hints.graded([column.name for column in answers]):
        why = "are labelled like the degrees of a rating"
    elif model != "choice" and says(hints.RATING_TOPIC, context.topic):
        why = "stand under a title that speaks of ratings"
    else:
        return []
    finding = f"{listing(labels, 12)} were taken for the answers to one question, but they {why}."
    remedy = "Check the series' model and answers, and their columns under [sources.columns]."
    return [Doubt("answers", finding, remedy, what_are(labels_of(unasked)), tuple(labels))]
