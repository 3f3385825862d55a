"""From one poll's printed figures to the shares that are modelled, or to why they cannot be."""

from collections import deque
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

from reporter.config.sources import UNDECIDED
from reporter.questions import Question
from reporter.reasons import Reason
from reporter.store.polls import Figures

# Rounding can take a poll's parties this far from 100.
LOWEST_TOTAL, HIGHEST_TOTAL = 97, 103
# With a party blank, a wider gap than this may be that party.
MOST_UNDECIDED_BESIDE_A_BLANK = 8
# A slip among the don't-knows, which are not modelled, must be large to cast doubt on the rest.
HIGHEST_TOTAL_WITH_UNDECIDED = 105
# An answer that has been polling this well does not truly score 0.
NEVER_ZERO = 3
# More undecided voters than rounding could account for.
MANY_UNDECIDED = 5
# A smaller figure for one of two sides, or in a rating, is a proportion or a slip.
LEAST_SCALED, LEAST_AS_PRINTED = 2, 1
# How many polls show the level that an answer has been polling at.
RECENT_POLLS = 5

Shares = dict[str, float]


class Screened(NamedTuple):
    # Empty where nothing can be made of the figures.
    shares: Shares
    # Why the poll is held. With shares, a person may overrule it.
    cause: Reason | None = None


@dataclass
class History:
    """What a series' earlier used polls showed, by which the next one's blanks are understood."""

    recent: deque[Shares] = field(default_factory=lambda: deque(maxlen=RECENT_POLLS))
    # Each firm's last poll.
    last_printed: dict[str, Figures] = field(default_factory=dict)

    def add(self, firm: str, figures: Figures, shares: Shares) -> None:
        self.recent.append(shares)
        self.last_printed[firm] = figures

    def level(self, answer: str) -> float:
        return median([shares[answer] for shares in self.recent if answer in shares] or [0])


def screen(question: Question, figures: Figures, firm: str, history: History) -> Screened:
    given = {a: share for a in question.answers if (share := figures.get(a)) is not None}
    if question.remainder:
        return _with_remainder(question, figures, given, firm, history)
    if question.scaled:
        return _sides(question, figures, given)
    return _as_printed(question, figures, given, history)


def _scaled(shares: Shares) -> Shares:
    total = sum(shares.values())
    return {answer: 100 * share / total for answer, share in shares.items()}


def no_figure(answer: str) -> Reason:
    return Reason("no_figure", f"it gives no figure for {answer}", name=answer)


def _bad_total(subject: str, total: float, more: str = "") -> Reason:
    return Reason("total", f"{subject} to {total:g}{more}", number=round(total, 6))


def _too_small(given: Shares, least: float, where: str) -> Reason | None:
    if (share := min(given.values())) >= least:
        return None
    return Reason("share", f"a share of {share:g} is not credible {where}", number=share)


def _false_zero(given: Shares, history: History) -> Reason | None:
    for answer, share in given.items():
        if share == 0 and history.level(answer) >= NEVER_ZERO:
            text = f"it gives {answer} 0, which probably stands for no figure"
            return Reason("zero", text, name=answer)
    return None


def _sides(question: Question, figures: Figures, given: Shares) -> Screened:
    """Every side needs a figure, but one that the source does not map is what the rest leave."""
    undecided = figures.get(UNDECIDED) or 0
    if absent := [answer for answer in question.answers if answer not in given]:
        blank = [answer for answer in absent if answer in figures]
        if blank or len(absent) > 1:
            return Screened({}, no_figure((blank or absent)[0]))
        left = 100 - undecided - sum(given.values())
        given = {answer: given.get(answer, left) for answer in question.answers}
    if min(given.values()) <= 0:
        side = min(given, key=given.__getitem__)
        return Screened({}, Reason("zero", f"it gives {side} no votes at all", name=side))
    total = sum(given.values())
    # Each side may have been rounded up by as much as a point.
    if total > 100 + len(given) or total + undecided < 100 - question.most_undecided:
        sides = "two sides" if question.two_sided else "shares"
        unexplained = total < 100 and UNDECIDED not in figures
        remedy = "; if the rest are undecided, map their column as undecided" if unexplained else ""
        return Screened(_scaled(given), _bad_total(f"its {sides} add", total, remedy))
    return Screened(_scaled(given), _too_small(given, LEAST_SCALED, "in a contest"))


def _with_remainder(
    question: Question, figures: Figures, given: Shares, firm: str, history: History
) -> Screened:
    remainder = question.remainder or ""
    named = {answer: share for answer, share in given.items() if answer != remainder}
    if not any(named.values()):
        return Screened({}, Reason("no_figures", "it gives no figure for any of the parties"))
    undecided, counted = figures.get(UNDECIDED) or 0, sum(named.values())
    if remainder in given:
        # A party that has left the series since the source was read is now among the rest.
        gone = figures.keys() - question.answers - {UNDECIDED}
        rest = given[remainder] + sum(figures[answer] or 0 for answer in gone)
    else:
        # Undecided voters who do not fit beside the parties were already left out of their shares.
        beside = undecided if counted + undecided <= HIGHEST_TOTAL else 0
        rest = max(100 - counted - beside, 0)
    total = counted + rest
    shares = _scaled(named | {remainder: rest})
    unexplained = 100 - total - undecided
    if total > HIGHEST_TOTAL + 1e-6 or unexplained > question.most_undecided:
        return Screened(shares, _bad_total("its shares add", total))
    blank = [a for a, share in figures.items() if share is None and a in question.named]
    if blank and unexplained > MOST_UNDECIDED_BESIDE_A_BLANK:
        return Screened(
            shares, _bad_total("its shares add", total, f", with no figure for {blank[0]}")
        )
    # Half of the parties and most of the vote are missing, so this is a fragment of a poll.
    if remainder not in given and len(blank) >= len(named) and rest > 50:
        return Screened(shares, no_figure(blank[0]))
    if max(named.values()) <= 1:
        text = "its shares look like proportions among per cents"
        return Screened(shares, Reason("proportions", text))
    if remainder not in given and _hides_undecided(question, figures, rest, firm, history):
        text = (
            f"it gives no figure for {remainder} or the undecided, so the {rest:g} points left "
            "cannot be split between them; add either figure"
        )
        return Screened(shares, Reason("undecided", text, name=remainder, number=round(rest, 6)))
    # Where the rest add up, the remainder truly is 0.
    short = unexplained > 100 - LOWEST_TOTAL
    return Screened(shares, _false_zero(given if short else named, history))


def _hides_undecided(
    question: Question, figures: Figures, rest: float, firm: str, history: History
) -> bool:
    """Whether what a poll leaves over holds undecided voters, as the firm's last poll's did."""
    last = history.last_printed.get(firm)
    if not last or UNDECIDED in figures:
        return False
    decided = sum(share or 0 for answer, share in last.items() if answer != UNDECIDED)
    if last.get(question.remainder or "") is None:
        undecided = min(last.get(UNDECIDED) or 0, 100 - decided)
    else:
        undecided = 100 - decided
    if undecided < MANY_UNDECIDED:
        return False
    usual = sum(history.level(a) for a in question.answers if figures.get(a) is None)
    return rest > usual + undecided / 2


def _as_printed(question: Question, figures: Figures, given: Shares, history: History) -> Screened:
    """Answers that compete need two figures. Any other question needs its first."""
    if question.competing and len(given) < 2:
        return Screened({}, no_figure(next(a for a in question.answers if a not in given)))
    if not question.competing and question.answers[0] not in given:
        return Screened({}, Reason("no_figures", f"it gives no figure for {question.answers[0]}"))
    total = sum(given.values())
    everyone = total + (figures.get(UNDECIDED) or 0)
    # A forced choice leaves nobody out, so rounding alone can take it past 100.
    highest = 100 + 0.5 * (len(given) if question.competing else 1)
    shares = _scaled(given) if total > (100 if question.competing else highest) else given
    if total > highest or everyone < 100 - question.most_undecided:
        subject = " and ".join(given) if len(given) == 2 else "its shares"
        return Screened(shares, _bad_total(f"{subject} add", total))
    if everyone > HIGHEST_TOTAL_WITH_UNDECIDED:
        return Screened(shares, _bad_total("with those who gave no answer it adds", everyone))
    if question.competing and len(question.answers) > 2:
        return Screened(shares, _false_zero(given, history))
    where = "as a rating" if question.rates else "in a contest"
    return Screened(shares, _too_small(given, LEAST_AS_PRINTED, where))
