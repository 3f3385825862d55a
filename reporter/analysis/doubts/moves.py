"""A move since the last edition that is too large, or rests on too little, to go out unseen."""

import math
from dataclasses import dataclass

from reporter.analysis.doubts.case import (
    ENOUGH_FIRMS,
    SAME_TIME,
    Case,
    against,
    already_published,
    levels,
    poll_names,
)
from reporter.analysis.draws import MONTH
from reporter.edition.doubt import Doubt
from reporter.models import Fit
from reporter.polls.table import Polls

# In points. Shares that leave the undecided in, such as ratings, move more than votes do.
LARGE_IN_A_VOTE, LARGE_AS_PRINTED = 4.0, 6.0
HUGE = 12.0
# A huge move as the next fit sees it, once smoothing has spread some of it over earlier days.
CARRIED_ON = 9.0
# A narrower lead was never news, so nor is its loss.
REAL_LEAD = 2.0
# Polls that lie within this many standard deviations of expectation need nobody to confirm them.
SURPRISING = 3.0

Levels = dict[str, float]


@dataclass(frozen=True)
class Move:
    answer: str
    before: float
    now: float
    # Who has taken the lead in it, from whom, and by how many points.
    reversal: tuple[str, str, float] | None

    @property
    def points(self) -> float:
        return self.now - self.before


def doubtful_move(case: Case) -> list[Doubt]:
    """At most one doubt, for the largest such move, since answers move together."""
    if not case.new or case.disrupted:
        return []
    now = case.latest_levels
    large = LARGE_IN_A_VOTE if case.report.question.scaled else LARGE_AS_PRINTED
    # A first edition's fit has already leant towards the new polls, so this first test is loose.
    if not _moves(case, case.published_levels, now, large / 2):
        return []
    earlier = case.without(case.new)
    if not earlier or not case.since:  # every poll has changed, as when columns are mapped anew
        moves = _moves(case, case.published_levels, now, HUGE)
        return [_huge(case, move, case.new) for move in moves[:1] if abs(move.points) >= HUGE]
    # Measured so, a move that comes of an exclusion, a mended poll or a setting is no move.
    moves = _moves(case, levels(earlier, case.since), now, large)
    moves = [move for move in moves if not _foreseeable(case, earlier, move, large)]
    if not moves:
        return []
    near = against(earlier, case.rows[case.rows["day"] >= case.since - SAME_TIME])
    doubts = (_judge(case, move, near[near["answer"] == move.answer], large) for move in moves)
    return [doubt for doubt in doubts if doubt][:1]


def _foreseeable(case: Case, earlier: Fit, move: Move, large: float) -> bool:
    """Whether it only carries on a move that was published, or follows an election result."""
    assert case.since
    month_before = levels(earlier, case.since - MONTH).get(move.answer, move.before)
    begun = (move.before - month_before) * math.copysign(1, move.points)
    needed = CARRIED_ON if abs(move.points) >= HUGE else max(large, abs(move.points)) / 2
    if begun >= needed and not case.follows_gap(case.fit.dates[-1]):
        return True
    return any(
        abs(move.now - result[move.answer]) < abs(move.points) / 2
        for result in case.new_results
        if move.answer in result
    )


def _moves(case: Case, before: Levels, now: Levels, least: float) -> list[Move]:
    """The moves of `least` points or more, and any that reverses the lead, largest first."""
    question = case.report.question
    shift = {a: abs(now[a] - before[a]) for a in question.answers if a in before and a in now}
    reversals = {}
    if rivals := [answer for answer in question.rivals if answer in shift]:
        old, new = max(rivals, key=before.__getitem__), max(rivals, key=now.__getitem__)
        if before[old] - before[new] >= min(REAL_LEAD, least / 2):
            mover = max((a for a in (old, new) if a in question.named), key=shift.__getitem__)
            reversals[mover] = (new, old, now[new] - now[old])
    return [
        Move(answer, before[answer], now[answer], reversals.get(answer))
        for answer in sorted(shift, key=lambda answer: -shift[answer])
        if answer in reversals
        or (answer in question.named and shift[answer] >= least)
        or (answer == question.remainder and shift[answer] >= HUGE)
    ]


def _judge(case: Case, move: Move, polls: Polls, large: float) -> Doubt | None:
    """`polls` are the answer's rows from just before the news on, set against the earlier fit."""
    reach = polls["off"] * (1 if move.points > 0 else -1)
    farthest = reach[polls["new"]].groupby(polls["pollster"]).max().nlargest(ENOUGH_FIRMS - 1)
    # By chance some poll goes half as far as a modest move, but not as the polls that cause it.
    agreeing = polls[reach >= max(abs(move.points), farthest.mean()) / 2]
    new = agreeing[agreeing["new"]]
    if new.empty or already_published(agreeing):
        return None
    huge = abs(move.points) >= HUGE
    if case.vouched_for(agreeing):
        return _huge(case, move, new["poll"].tolist()) if huge else None
    culprits = new[new["off"].abs() >= new["off"].abs().max() / 2]
    if case.follows_gap(new["day"].min()):
        return _thin(case, move, culprits, after_gap=True)
    # One poll that tips a close race is published, with a caution in the summary.
    narrow = move.reversal and move.reversal[2] < REAL_LEAD and abs(move.points) < large
    surprising = huge or (new["off"].abs() >= SURPRISING * new["sd"]).any()
    if surprising and not (narrow and len(culprits) == 1):
        return _thin(case, move, culprits, after_gap=False)
    return None


def _described(case: Case, move: Move) -> str:
    since = f" on {case.since:%Y-%m-%d}" if case.since else ""
    text = f"{case.label(move.answer)} has gone from {move.before:.1f}{since} to {move.now:.1f}"
    if move.reversal:
        text += f", which puts {move.reversal[0]} ahead of {move.reversal[1]}"
    return text


def _huge(case: Case, move: Move, polls: frozenset[str] | list[str]) -> Doubt:
    check = case.leader_hint or "Check that the source's columns and question are the same. "
    message = (
        f"{_described(case, move)}. A move of {abs(move.points):.0f} points needs a person's eye, "
        f"however many firms show it. {check}If an event explains it, add that to "
        f"series.{case.report.name}.breaks, or approve the draft."
    )
    return case.doubt("huge-move", sorted(polls), message)


def _thin(case: Case, move: Move, polls: Polls, *, after_gap: bool) -> Doubt:
    gap = ", after a long time with no poll" if after_gap else ""
    leader = case.leader_hint if abs(move.points) >= HUGE else ""
    message = (
        f"{_described(case, move)}. That rests only on {poll_names(polls)}{gap}. {leader}Check "
        "the figures at their source, then correct them, exclude them, or approve the draft."
    )
    return case.doubt("after-gap" if after_gap else "few-firms", polls["poll"].tolist(), message)
