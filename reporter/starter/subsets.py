"""Columns that part a table's rows into different things: rounds, places and questions."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import mean, mode

from reporter.polls import vocabulary
from reporter.polls.reading.columns import mostly, scale
from reporter.polls.reading.layout import Roles
from reporter.polls.reading.numbers import figure
from reporter.polls.reading.selection import marks_national, rows_with
from reporter.polls.reading.sheets import Sheet
from reporter.polls.text import clean, key, listing, quoted
from reporter.polls.vocabulary import says
from reporter.starter import hints
from reporter.starter.doubts import Doubt, Query, Replies
from reporter.starter.profile import Profile, label_of
from reporter.starter.roles import spare_texts, taken

Rows = list[list[str]]

# A column parts the polls if this many of them have rows with several of its values.
SPLIT_POLLS = 0.2
# It also does if polls with different values differ this many times as much as polls with the
# same one, and by more than this many points.
SPLIT_RATIO, SPLIT_POINTS = 2.5, 5
FEWEST_STEPS = 3
# One electorate is the subject of a table if it has this many times the rows of any other.
DOMINANT = 5
MOST_OPTIONS = 20
# How many rows are enough to see how a table groups them, and how many to see how figures move.
MOST_ROWS, RECENT_ROWS = 20_000, 300
# Stands in `Replies.where` for every value of a column.
EVERY = "*"


@dataclass
class Subset:
    """The rows to read, and the roles that the columns which part them take on."""

    where: dict[str, str] = field(default_factory=dict)
    roles: Roles = field(default_factory=dict)
    # The electorate or round that was chosen, for the report's titles.
    subject: str = ""
    doubts: list[Doubt] = field(default_factory=list)

    def of(self, sheet: Sheet) -> Sheet:
        for label, value in self.where.items():
            sheet = rows_with(sheet, sheet.find(label)[0][0], [value])
        return sheet


def polls_of(rows: Rows, roles: Roles) -> list[Rows]:
    """The rows, a list for each poll. One poll's answers may have samples of their own."""
    varying = ("answer", "share", "sample_size")
    details = [column for role, own in roles.items() if role not in varying for column in own]
    polls: dict[tuple[str, ...], Rows] = defaultdict(list)
    for row in rows[:MOST_ROWS]:
        polls[tuple(row[column] for column in details)].append(row)
    return list(polls.values())


def choose_rows(profile: Profile, roles: Roles, shares: list[int], replies: Replies) -> Subset:
    """Go through the columns that have no role, and keep one part of the rows where they must."""
    subset, sheet = Subset(), profile.sheet
    free = [i for i in range(len(profile.cells)) if i not in taken(roles) | set(profile.dated)]
    rounds = [i for i in profile.labelled(hints.ROUND, free) if 0 < len(profile.values(i)) <= 3]
    races = [i for i in profile.labelled(hints.RACE, free) if i in profile.texts]
    for column in dict.fromkeys([*rounds, *spare_texts(profile, roles), *races]):
        label, kept = label_of(sheet, column), subset.of(sheet)
        values = Counter(clean(row[column]) for row in kept.rows if len(set(row)) > 2)
        if len(set(map(key, values))) < 2 or replies.where.get(label) == EVERY:
            continue
        known = roles | subset.roles
        if label in replies.where:
            subset.where[label] = subset.subject = replies.where[label]
        elif says(vocabulary.SCOPE, label) and marks_national(label, values):
            continue  # the reader keeps to the national rows
        elif first := _first_round(label, values):
            subset.where[label] = first
        elif says(vocabulary.ELECTORATE, label) or says(hints.RACE, label):
            _keep_one(subset, label, values, sure=_dominant(values))
        elif "answer" in roles and _names_questions(kept.rows, known, label, column):
            subset.roles["answer"] = [column, *known["answer"]]
        elif says(hints.SCENARIO, label) or not (
            _splits_polls(kept.rows, known, column)
            or _sets_figures(profile, kept, known, shares, column)
        ):
            continue
        elif says(hints.PERSON, label) and profile.labelled(hints.APPROVE, shares):
            subset.roles["leader"] = [column]
        elif whole := [value for value in values if value and says(vocabulary.NATIONAL, value)]:
            subset.where[label] = whole[0]
        else:
            _keep_one(subset, label, values, sure=False)
    return subset


def _first_round(label: str, values: Counter[str]) -> str:
    rounds = [v for v in values if says(hints.ROUND, v) or says(hints.ROUND, label)]
    firsts = [value for value in rounds if says(hints.FIRST, value)]
    return firsts[0] if len(firsts) == 1 else ""


def _dominant(values: Counter[str]) -> bool:
    (_, most), (_, next_most) = values.most_common(2)
    return most >= DOMINANT * next_most


def _names_questions(rows: Rows, roles: Roles, label: str, column: int) -> bool:
    """Whether a column says which of a poll's questions each row answers."""
    return says(hints.QUESTION, label) and mostly(
        polls_of(rows, roles), lambda poll: len({row[column] for row in poll}) > 1, SPLIT_POLLS
    )


def _keep_one(subset: Subset, label: str, values: Counter[str], *, sure: bool) -> None:
    names = [value for value, _ in values.most_common(MOST_OPTIONS)]
    subset.where[label] = subset.subject = names[0]
    if sure:
        return
    options = {f"only {quoted(name)}": Replies(where={label: name}) for name in names}
    options["all of them: they are polls of one question"] = Replies(where={label: EVERY})
    options["all of them: they are people, each with a rating"] = Replies(roles={"leader": label})
    finding = (
        f"The rows with {listing(names, 6)} under {quoted(label)} seem to be of different "
        f"questions or electorates, so only {quoted(names[0])} is read."
    )
    remedy = "Under [[sources]], set where to the one that you follow."
    query = Query(f"Which rows of {quoted(label)} do you follow?", options)
    subset.doubts.append(Doubt(f"where {label}", finding, remedy, (query,), (label,)))


def _splits_polls(rows: Rows, roles: Roles, column: int) -> bool:
    """Whether many polls give one answer several times, under different values in a column."""

    def is_split(poll: Rows) -> bool:
        answers = [tuple(row[i] for i in roles.get("answer", ())) for row in poll]
        values = [key(row[column]) for row in poll]
        return len(set(zip(answers, values, strict=True))) > len(set(answers))

    return mostly(polls_of(rows, roles), is_split, SPLIT_POLLS)


def _sets_figures(
    profile: Profile, sheet: Sheet, roles: Roles, shares: list[int], column: int
) -> bool:
    """Whether a column's value tells more of a poll's figures than the poll's date does."""
    firms = {(row[i], row[column]) for row in sheet.rows for i in roles.get("pollster", ())}
    if not shares or 1 < len(dict(firms)) == len(firms):
        return False  # each firm has one value, so this is a house effect
    if "answer" in roles:
        names = roles["answer"][-1]
        sheet = rows_with(sheet, names, [mode(sheet.cells(names))])
    rows = profile.newest_first(sheet, roles).rows[:RECENT_ROWS]
    largest = max(shares, key=lambda i: sum(figure(row[i]) for row in rows))
    figures = [(key(row[column]), share) for row in rows if (share := figure(row[largest]))]
    runs = defaultdict(list)
    for value, share in figures:
        runs[value].append(share)
    within = [abs(a - b) for own in runs.values() for a, b in pairwise(own)]
    across = [abs(a - b) for (one, a), (other, b) in pairwise(figures) if one != other]
    if min(len(across), len(within)) < FEWEST_STEPS:
        return False
    return mean(across) > max(SPLIT_RATIO * mean(within), SPLIT_POINTS / scale(sheet, [largest]))
