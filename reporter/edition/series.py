"""What an edition says about one series."""

import datetime as dt
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, Literal

from reporter.edition.figures import Band, Chance, Curve, Fact, Level, Poll
from reporter.edition.methods import Methods
from reporter.edition.record import Misses
from reporter.edition.seats import Parliament
from reporter.questions import Question

ESTIMATE_COLUMNS = (
    "series", "answer", "date", "mean", "lower", "upper", "leader", "vote_lower", "vote_upper",
)  # fmt: skip


class Change(Fact):
    """The change from an earlier day to the series' `day`, from joint draws."""

    since: dt.date  # a day that was polled, which after a gap may be months ago
    before: float  # what is now estimated for that day
    points: Level  # its mean is exactly the standing's level less `before`
    chance_up: Chance


class Revised(Fact):
    """The last edition's figure, beside what is now estimated for the same day."""

    edition: dt.date
    day: dt.date
    printed: float
    now: float


class Standing(Fact):
    """Where one answer stands on the series' `day`."""

    level: Level  # with the polls' own interval
    # For a vote: the same mean with the range for an election held that day, which adds the error
    # that all polls share. Editions of format 1 have none.
    vote: Level | None = None
    # With a change: up or down (its interval is clear of zero), probably-up or probably-down
    # (a chance of 90% or more), or unclear. Without one: unpolled (no poll in the period),
    # new-leader (the earlier day is another leader's), or too-soon (no estimate for that day).
    verdict: Literal[
        "up", "down", "probably-up", "probably-down", "unclear",
        "unpolled", "new-leader", "too-soon",
    ]  # fmt: skip
    change: Change | None
    revised: Revised | None  # None without an earlier figure for this answer and leader
    result: float | None  # at the series' `last_election`
    swing: float | None  # exactly the level less `result`


class Gap(Fact):
    """How sure it is that one answer is ahead of the next."""

    ahead: str
    behind: str
    points: Level  # its mean is exactly the difference of the two levels, and may be 0
    chance: Chance
    verdict: Literal["clear", "probable", "too-close"]
    # Set where `points`, `chance` and `verdict` allow for the error that all polls share: the same
    # lead with the polls' own interval.
    in_polls: Level | None = None
    # Every rival further down that `ahead` is not even probably ahead of.
    close: tuple[str, ...] = ()


class Ended(Fact):
    """An answer that the firms have stopped listing. It has no standing."""

    answer: str
    day: dt.date  # of its last estimate
    level: Level
    news: bool  # the last edition, if there was one, did not yet say so


class Break(Fact):
    date: dt.date
    label: str
    polled: bool  # if not, the estimate is from before it and cannot show its effect


class Election(Fact):
    date: dt.date
    result: dict[str, float]  # may be empty, or lack answers


class ImpliedBy(Fact):
    """The two-party share that today's primary votes give with one election's flows."""

    election: dt.date
    flows: dict[str, float]
    level: Level
    trend: Curve  # the mean, on the primary series' dates


class FlowShift(Fact):
    """What a different flow from one party would do to the latest election's implied figure."""

    answer: str
    flow: float
    per_ten: float  # points gained for each ten points more of this party's preferences
    # The least and greatest of its flows on record, and the two-party share that each would give.
    lowest: float
    highest: float
    at_lowest: float
    at_highest: float


class Implied(Fact):
    side: str  # whose two-party share this is
    contest: str | None  # the series with the published figure, if the tracker names one
    by_election: tuple[ImpliedBy, ...]  # oldest first, at least one
    shifts: tuple[FlowShift, ...]  # largest first


class Term(Fact):
    """A leader's term by whole months in office."""

    leader: str
    start: dt.date
    end: dt.date | None  # the next term's start
    polls: int
    months: tuple[int, ...]  # empty for a term with no poll
    approve: tuple[float, ...]
    # Approval after as long in office as the current term has had; None without an estimate.
    same_month: Level | None


class HouseEffect(Fact):
    house: str  # a key; pages name it from the next three
    pollster: str
    method: str = ""  # where the model tells a firm's methods apart
    since: dt.date | None = None  # the change of method that it starts from
    polls: int
    last: dt.date  # the end of its latest poll
    effects: dict[str, Level]  # by answer: its mean lean over its polls, in points
    core: float | None = None  # its weight among the houses whose leans add to zero
    # Its lean over time, by answer, on a few days from its first poll to its last.
    dates: tuple[dt.date, ...] = ()
    path: dict[str, Band] = {}


class SeriesReport(Fact):
    """One series. Unless its state is `estimated`, it has no standings."""

    name: str
    model: str  # as the config names it; ask `question` what it means
    question: Question
    title: str  # may be empty
    answers: tuple[str, ...]
    # unpolled-leader: the current leader has no poll yet; earlier terms keep their trend.
    # too-few-polls: nothing was fitted; `day` and `methods` are None, and `dates` is empty.
    state: Literal["estimated", "unpolled-leader", "too-few-polls"]
    config: dict[str, Any]  # its table in reporter.toml, for the record
    polls: tuple[Poll, ...]  # of every status, oldest first
    breaks: tuple[Break, ...]
    elections: tuple[Election, ...]  # oldest first; some may come before `dates`
    misses: Misses | None
    terms: tuple[Term, ...]  # of a fitted popularity series; the last is the current one

    day: dt.date | None  # the newest fieldwork, where the estimates end
    # By answer, without those never polled or since ended, and then by the question's derived
    # figures. The levels but net add to exactly 100, and net is exactly approve less disapprove.
    standings: dict[str, Standing]
    # Neighbours from the largest down, without a remainder. For a rating, approve against
    # disapprove.
    order: tuple[Gap, ...]
    implied: Implied | None

    dates: tuple[dt.date, ...]  # popularity's are not daily; break its lines at each term's start
    trend: dict[str, Band]  # by answer, as `reporter fit` prints it
    # The main answer's moving averages, on `dates`.
    averages: dict[Literal["average", "exponential", "henderson", "lowess"], Curve]
    houses: tuple[HouseEffect, ...]
    methods: Methods | None

    derived_trend: dict[str, Band] = {}  # by the question's derived figures, on `dates`
    # For a choice: each answer's share among those who answered. They add to exactly 100.
    decided: dict[str, Level] = {}
    parliament: Parliament | None = None  # of a series with `seats` or `blocs`
    ended: tuple[Ended, ...] = ()
    # The mean lean, on the main answer, of the polls in the last 30 days' plain average.
    recent_lean: float | None = None
    contest: str | None = None  # the two-party series that its preference flows lead to
    primaries: str | None = None  # the series whose polls and flows made this one's polls

    # Leaders side by side: an ordinary report for each, under the same name, with `person` set and
    # no terms. The series itself then has only their polls, its breaks, a state and a day.
    people: tuple["SeriesReport", ...] = ()
    person: str = ""

    @property
    def parts(self) -> tuple["SeriesReport", ...]:
        """The reports that hold its estimates: each leader's, or else its own."""
        return self.people or (self,)

    def part(self, person: str) -> "SeriesReport | None":
        """One of `parts`: a leader's by name, or with no name its own."""
        return next((part for part in self.parts if part.person == person), None)

    @property
    def used(self) -> list[Poll]:
        return [poll for poll in self.polls if poll.status == "used"]

    @property
    def new_polls(self) -> list[Poll]:
        """Used polls that are new or corrected, newest first."""
        return [poll for poll in reversed(self.used) if poll.news]

    @property
    def set_aside(self) -> list[Poll]:
        """Held, excluded and withdrawn polls, newest first."""
        return [poll for poll in reversed(self.polls) if poll.status != "used"]

    @property
    def main_answer(self) -> str:
        """The answer that the report follows: the largest of a field, or else the first."""
        if self.order and self.question.competing and not self.question.two_sided:
            return self.order[0].ahead
        return next((a for a in self.answers if a in self.standings), self.answers[0])

    @property
    def firms(self) -> int:
        return len({poll.pollster for poll in self.used})

    @property
    def leader(self) -> str | None:
        return self.terms[-1].leader if self.terms else self.person or None

    @property
    def re_elected(self) -> bool:
        return any(term.leader == self.leader for term in self.terms[:-1])

    @property
    def last_election(self) -> Election | None:
        """The latest result from before the estimate, which swings are measured from."""
        earlier = (e for e in reversed(self.elections) if self.day and e.date < self.day)
        return next((election for election in earlier if election.result), None)

    @property
    def unpolled_election(self) -> Election | None:
        """An election that has been held since the newest poll."""
        return next((e for e in reversed(self.elections) if self.day and e.date >= self.day), None)

    @property
    def unpolled_break(self) -> Break | None:
        return next((each for each in reversed(self.breaks) if not each.polled), None)

    def leader_on(self, day: dt.date) -> str:
        """Whom it rates on a day, or nobody."""
        return next((t.leader for t in reversed(self.terms) if t.start <= day), self.person)

    def estimate_rows(self) -> Iterator[dict[str, Any]]:
        """A row for each answer and date of the trend that has an estimate."""
        leaders = [self.leader_on(date) for date in self.dates]
        for answer, band in self.trend.items():
            curves = (band.mean, band.lower, band.upper, leaders, band.vote_lower, band.vote_upper)
            for date, mean, *rest in zip_longest(self.dates, *curves):
                if mean is not None:
                    values = (self.name, answer, date, mean, *rest)
                    yield dict(zip(ESTIMATE_COLUMNS, values, strict=True))
