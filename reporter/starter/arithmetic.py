"""Which columns answer one question, told by how they add up and so in any language."""

from collections import defaultdict
from itertools import combinations

import numpy as np

from reporter.polls.judging.screening import HIGHEST_TOTAL
from reporter.polls.reading.columns import ENOUGH_FOR_SEATS, MOST
from reporter.polls.text import words
from reporter.starter.columns import Column, Values, median_total, totals, with_meaning
from reporter.starter.doubts import Meaning

# A run of columns whose polls miss 100 by this much is no better than no question at all.
WORST_GAP = 20
# Sums and differences of rounded figures are this exact.
ROUNDING = 0.51
# Fewer polls than this may bear out a sum by chance.
ENOUGH_POLLS = 5
# A run that misses 100 by no more than this adds up.
CLOSE = 4
# A party that was added to a table after its others polls less than this.
LARGE_NEWCOMER = 15
# A bloc is sought among the sums of up to so many of the largest parties.
LARGEST_BLOC, MOST_MEMBERS = 5, 14
# A total that is usually further from 100 than this is not so by rounding alone.
USUAL_ROUNDING = 1.5
# A junior partner polls at least this much. When it is left out, its senior gains this part of its
# share, and by this many standard errors.
SMALLEST_PARTNER, PART_GAINED, STANDARD_ERRORS = 2, 0.6, 2.5
# Five rounded shares add to exactly 100 in three polls out of five, and so in ten polls running
# less than once in a hundred.
ENOUGH_AT_100 = 10


def gap_from_100(added: Values) -> float:
    """How far from 100 polls usually add up. The undecided explain too little, never too much."""
    added = added[added > 0]
    if not len(added):
        return WORST_GAP
    gaps = abs(added - 100) + np.maximum(added - HIGHEST_TOTAL, 0)
    # The median resists bad rows, and a little of the mean breaks its ties.
    return float(0.8 * np.median(gaps) + 0.2 * np.minimum(gaps, WORST_GAP).mean())


def questions_among(columns: list[Column]) -> list[list[Column]]:
    """The runs of columns that each add to about 100, without those worked out from the rest."""
    if median_total(columns) > HIGHEST_TOTAL:
        columns = _one_remainder(_one_measure(columns))
        columns = [c for c in columns if c.confirmed or not _is_lead(c, columns)]
        columns = [c for c in columns if c.confirmed or not _is_bloc(c, columns)]
    runs = _runs(columns) if median_total(columns) > HIGHEST_TOTAL else [columns]
    return [_without_strays(run) for run in runs if run]


def _one_measure(columns: list[Column]) -> list[Column]:
    """Where each answer has several columns, such as "Red" and "Red seats", those that add up."""
    # By an answer's name, its columns, each under the word that it adds before or after the name.
    names: dict[tuple[str, ...], dict[str, Column]] = defaultdict(dict)
    for column in columns:
        own = words(column.header)
        for name, affix in ((own, ""), (own[:-1], f"_{own[-1:]}"), (own[1:], f"{own[:1]}_")):
            names[name].setdefault(affix, column)
    measures: dict[str, list[Column]] = defaultdict(list)
    for name, variants in names.items():
        if name and len(variants) > 1:
            for affix, column in variants.items():
                measures[affix].append(column)
    # Answers that share a word, as "vote Red" and "vote Blue" do, are no measures of one answer.
    families = [own for own in measures.values() if len(own) > 1 and _apart(own, columns)]
    if len(families) < 2:
        return columns
    loose = [column for column in columns if not any(column in own for own in families)]
    options = [[c for c in columns if c in own or c in loose or c.confirmed] for own in families]
    return min(options, key=lambda own: round(gap_from_100(totals(own))))


def _one_remainder(columns: list[Column]) -> list[Column]:
    """Where working copies of the others' column stand beside it, the one that adds up."""
    others = [column for column in with_meaning(columns, Meaning.OTHERS) if not column.confirmed]
    options = [[c for c in columns if c is kept or c not in others] for kept in others]
    best = min(options, key=lambda own: gap_from_100(totals(own)), default=columns)
    return best if adds_to_100(best, 1) and not adds_to_100(columns, CLOSE) else columns


def _apart(family: list[Column], columns: list[Column]) -> bool:
    """Whether other columns stand between a family's, as when seats stand beside each share."""
    places = [columns.index(column) for column in family]
    return max(places) - min(places) >= len(family)


def _runs_past_others(run: list[Column]) -> bool:
    """A question ends with its others, though a small party may have been added after them."""
    ends = [run.index(column) for column in with_meaning(run, Meaning.OTHERS)]
    after = with_meaning(run[ends[-1] :], Meaning.ANSWER) if ends else []
    return any(column.level > LARGE_NEWCOMER for column in after)


def _runs(columns: list[Column]) -> list[list[Column]]:
    """The best way to cut the columns into questions, passing over some, by dynamic programming."""
    sums = np.cumsum([np.zeros_like(columns[0].values), *(c.values for c in columns)], axis=0)
    # For the first so many columns: the most that they can be worth, and the runs that give it.
    best: list[tuple[float, list[list[Column]]]] = [(0, [])]
    for end in range(1, len(columns) + 1):
        options = [best[-1]]
        for start in range(end - 1):
            added = np.round(sums[end] - sums[start], 6)
            if np.median(added[added > 0] if added.any() else 0) > HIGHEST_TOTAL + WORST_GAP:
                continue
            # Of two runs that add up equally well, the longer explains more.
            worth = WORST_GAP - gap_from_100(added) + 0.01 * (end - start)
            if _runs_past_others(columns[start:end]):
                worth -= CLOSE
            if worth > 1:
                options.append((best[start][0] + worth, [*best[start][1], columns[start:end]]))
        best.append(max(options, key=lambda option: option[0]))
    return best[-1][1]


def _without_strays(run: list[Column]) -> list[Column]:
    """Leave out the columns that spoil the total of the polls that fill them."""
    while len(run) > 2:
        added = np.sum([column.values for column in run], axis=0)
        strays = [c for c in with_meaning(run, Meaning.ANSWER, Meaning.OTHERS) if _spoils(c, run)]
        if not strays:
            break
        stray = min(strays, key=lambda column: gap_from_100(added - column.values))
        run = [column for column in run if column is not stray]
    return run


def _spoils(column: Column, run: list[Column]) -> bool:
    """Whether the polls that fill a column add up without it, and not with it."""
    given = column.values > 0
    if column.confirmed or not given.any():
        return False
    decided = [other for other in run if other.meaning is not Meaning.UNDECIDED]
    added = np.sum([other.values for other in decided], axis=0)[given]
    if given.mean() > MOST:
        # A margin of error beside the answers is small enough to pass for one of them.
        beside = column in (run[0], run[-1]) and column.meaning is Meaning.ANSWER
        over, left = np.median(added) - 100, gap_from_100(added - column.values[given])
        return bool(
            beside and given.sum() >= ENOUGH_POLLS and over > USUAL_ROUNDING and left < over / 3
        )
    regular = [other for other in decided if (other.values > 0).mean() > MOST]
    without = np.sum([np.zeros_like(column.values), *(c.values for c in regular)], axis=0)[given]
    return bool(
        np.median(added) > HIGHEST_TOTAL and np.median(abs(without - 100)) <= USUAL_ROUNDING
    )


def _matches(column: Column, values: Values) -> Values:
    """For each row of `values`, whether it gives the column's figures."""
    given = column.values > 0
    if given.sum() < ENOUGH_POLLS or np.ptp(column.values[given]) == 0:
        return np.zeros(len(values))
    close = abs(values[:, given] - column.values[given]) <= ROUNDING
    return np.asarray(close.mean(axis=1) >= MOST)


def _is_lead(column: Column, columns: list[Column]) -> bool:
    """Whether a column is the gap between the two largest of those before it."""
    before = [other.values for other in columns[: columns.index(column)]]
    if len(before) < 2:
        return False
    second, first = np.sort(before, axis=0)[-2:]
    return bool(_matches(column, np.array([first - second])).any())


def _is_bloc(column: Column, columns: list[Column]) -> bool:
    """Whether a column is the sum of a few others."""
    smaller = [c for c in columns if 0 < c.level < column.level and c is not column]
    members = sorted(smaller, key=lambda other: -other.level)[:MOST_MEMBERS]
    values = np.array([member.values for member in members])
    for size in range(2, min(LARGEST_BLOC, len(members)) + 1):
        picks = np.array(list(combinations(range(len(members)), size)))
        if _matches(column, values[picks].sum(axis=1)).any():
            return True
    return False


def join_alliances(run: list[Column]) -> list[Column]:
    """A joint column, "A+B", stands in for A and B in the rows that do not give them apart."""
    for joint in list(run):
        members = [
            column
            for column in run
            if set(words(column.name)) < set(words(joint.name))
            if not (column.values * joint.values).any()
        ]
        if len(members) > 1:
            for member in members:
                joint.absorb(member)
            run = [column for column in run if column not in members]
    return run


def senior_partner(column: Column, run: list[Column]) -> Column | None:
    """The party that takes in this one's votes whenever a poll leaves this one out."""
    polled = np.sum([other.values for other in run], axis=0) > 0
    absent = column.values[polled] == 0
    parties = [other for other in with_meaning(run, Meaning.ANSWER) if other is not column]
    # A party that arrives or leaves once is a change of field, and no habit of the firms.
    if np.count_nonzero(np.diff(absent)) < 2 or len(absent) < ENOUGH_POLLS or not parties:
        return None
    # Each share is regressed on the absence, and on time so that a trend is not mistaken for it.
    design = np.column_stack([absent, np.ones(len(absent)), np.arange(len(absent))])
    shares = np.array([party.values[polled] for party in parties]).T
    # The parties' total comes last. It has only the others' noise, far less than a large party's.
    shares = np.column_stack([shares, shares.sum(axis=1)])
    solver = np.linalg.pinv(design)
    effects = solver @ shares
    errors = (shares - design @ effects).std(axis=0, ddof=3) * np.linalg.norm(solver[0])
    gains, level = effects[0], column.values[column.values > 0].mean()
    senior = int(gains[:-1].argmax())
    # If the parties together do not make up for it, it went among the others.
    stays = gains[[senior, -1]].min() >= PART_GAINED * level
    clear = (gains > STANDARD_ERRORS * errors)[[senior, -1]].any()
    found = level >= SMALLEST_PARTNER and stays and clear and shares[:, senior].all()
    return parties[senior] if found else None


def move_together(answers: list[Column]) -> bool:
    """Whether columns rise and fall as one, even past 100, as one party's regions would."""
    values = np.array([column.values for column in answers])
    values = values[:, values.all(axis=0)]
    if values.shape[1] <= ENOUGH_POLLS or values.sum(axis=0).max() <= 101:
        return False
    steps = np.diff(values)
    # Rivals' steps cancel out. Even unrelated columns' steps only add their variances.
    return bool(steps.sum(axis=0).var() > 1.5 * steps.var(axis=1).sum())


def may_be_seats(run: list[Column], *, titled_seats: bool) -> bool:
    """Whether whole numbers always add to the size of one house, as rounded shares would not."""
    added = totals(run)
    if len(set(added)) != 1 or any(c.in_per_cent or (c.values % 1).any() for c in run):
        return False
    if titled_seats:
        return True
    if len(run) < ENOUGH_FOR_SEATS:
        return False
    if added[0] == 100:
        # A firm that makes its shares add to 100 does so through the others or the undecided.
        return len(added) >= ENOUGH_AT_100 and with_meaning(run, Meaning.ANSWER) == run
    return len(added) >= ENOUGH_POLLS and 99 <= added[0] <= HIGHEST_TOTAL


def adds_to_100(columns: list[Column], within: float) -> bool:
    added = totals(columns)
    return bool(len(added) and np.mean(abs(added - 100) <= within) >= MOST)
