"""The `seats` and `blocs` tables of a series: how votes become seats, and who adds up with whom."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self, TypeAlias

from pydantic import AfterValidator, Field, model_validator

from reporter.config.base import Problem, Table, config_error, nearest

if TYPE_CHECKING:
    import numpy as np

    from reporter.config.series import Election, Series

Blocs: TypeAlias = dict[str, tuple[str, ...]]
SeatsWon: TypeAlias = dict[str, Annotated[int, Field(ge=0, strict=True)]]

# The divisor that defines the modified method, unless a country's law names another.
USUAL_FIRST_DIVISOR = 1.4
# A rule is far out if it gives this part of the seats to the wrong parties. Proportional districts
# stay under it, and single-member districts go well over.
MOST_MISPLACED = 0.10
# It is also far out if it wrongly lets in, or shuts out, a party with this part of the seats.
MOST_MISJUDGED = 0.02
# The count gives the remainder no seats, so it cannot be right where that won more than this part.
MOST_LEFT_OUT = 0.03
# A threshold this low is surely a proportion.
LEAST_THRESHOLD = 0.1


def _in_per_cent(threshold: float) -> float:
    if 0 < threshold <= LEAST_THRESHOLD:
        raise ValueError(f"a threshold is in per cent, so write {100 * threshold:g}")
    return threshold


Threshold = Annotated[float, Field(ge=0, lt=50), AfterValidator(_in_per_cent)]


class Seats(Table):
    """A national count. Without `total`, only the threshold is reported."""

    total: Annotated[int, Field(ge=1, le=10_000, strict=True)] | None = None
    method: Literal["sainte-lague", "modified-sainte-lague", "dhondt", "hare"] | None = None
    first_divisor: Annotated[float, Field(ge=1, lt=3)] | None = None
    # In per cent of all valid votes. `thresholds` names the alliances that face another.
    threshold: Threshold = 0
    thresholds: dict[str, Threshold] = {}
    exempt: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.total and not self.method:
            raise ValueError(
                'say how the seats are shared: add method = "sainte-lague", '
                '"modified-sainte-lague", "dhondt" or "hare"'
            )
        if not (self.total or self.threshold or any(self.thresholds.values())):
            raise ValueError("give the total of seats, a threshold, or both")
        if self.first_divisor and self.method != "modified-sainte-lague":
            raise Problem("first_divisor", message='it needs method = "modified-sainte-lague"')
        if both := set(self.exempt) & set(self.thresholds):
            raise Problem("exempt", message=f"{min(both)!r} also has its own threshold; keep one")
        return self

    @property
    def majority(self) -> int | None:
        """The fewest seats that are more than half."""
        return self.total and self.total // 2 + 1

    def threshold_of(self, party: str) -> float:
        return 0 if party in self.exempt else self.thresholds.get(party, self.threshold)

    def clears(self, shares: "np.ndarray", parties: Sequence[str]) -> "np.ndarray":
        """Whether each share, by (election, party), qualifies for seats."""
        return shares >= [self.threshold_of(party) for party in parties]

    def divide(self, votes: "np.ndarray", parties: Sequence[str]) -> "np.ndarray":
        """Seats by (election, party), from the votes that qualify."""
        from reporter.parliament import apportion

        assert self.total and self.method
        modified = self.method == "modified-sainte-lague"
        first_divisor = self.first_divisor or (USUAL_FIRST_DIVISOR if modified else 1)
        # A dead heat goes by name, so that the order of the answers changes nothing.
        names = sorted(parties)
        by_name = votes[:, [parties.index(name) for name in names]]
        seats = apportion(by_name, self.total, self.method, first_divisor)
        return seats[:, [names.index(party) for party in parties]]

    def count(self, shares: Mapping[str, float]) -> dict[str, int]:
        """Each party's seats at one election. Leave the remainder out, since it wins none."""
        import numpy as np

        parties, votes = list(shares), np.array([list(shares.values())], float)
        seats = self.divide(votes * self.clears(votes, parties), parties)
        return dict(zip(parties, seats[0].tolist(), strict=True))


def check_seats(series: "Series") -> None:
    """Refuse names that are not the series' parties."""
    question, rule = series.question, series.seats
    if rule and not (question.electoral and question.remainder):
        raise Problem("seats", message='seats need every party\'s vote: model = "primary"')
    if series.blocs and not question.remainder:
        raise Problem("blocs", message='blocs add up the parties of a model = "primary" series')
    for bloc, parties in series.blocs.items():
        if bloc in series.answers:
            raise Problem("blocs", bloc, message="an answer has this name; give the bloc another")
        if not parties or len(set(parties)) < len(parties):
            raise Problem("blocs", bloc, message='list each of its parties once, as in ["A", "B"]')
        _check_parties(series, parties, "blocs", bloc)
    if rule:
        _check_parties(series, rule.exempt, "seats", "exempt")
        _check_parties(series, rule.thresholds, "seats", "thresholds")
    for number, election in enumerate(series.elections):
        key = ("elections", number, "seats")
        _check_parties(series, election.seats.keys() - {question.remainder}, *key)
        lacking = [p for p in question.named if election.seats.get(p) and p not in election.result]
        if rule and rule.total and lacking:
            message = "won seats, so give its share of the vote in this election's result"
            raise Problem(*key, message=f"{lacking[0]!r} {message}")


def check_recounts(every_series: Mapping[str, "Series"], folder: Path | None = None) -> None:
    """Refuse a rule that real seats contradict.

    Counting needs NumPy, so this is left out of reading the config, which every command does.
    """
    for name, series in every_series.items():
        for number, election in enumerate(series.elections):
            if fault := _why_contradicted(series, election):
                raise config_error(("series", name, "elections", number, "seats"), fault, folder)


def _check_parties(series: "Series", names: Iterable[str], *key: str | int) -> None:
    parties = series.question.named
    for name in sorted(set(names) - set(parties)):
        if name == series.question.remainder:
            message = (
                f"{name!r} is the remainder, which wins no seats and joins no bloc. "
                "Give the party that you mean its own answer"
            )
        else:
            hint = nearest(name, parties) or f" They are {', '.join(parties)}."
            message = f"{name!r} is not among the series' parties.{hint}"
        raise Problem(*key, message=message)


def recount(series: "Series", election: "Election") -> dict[str, int]:
    """The seats that the series' rule makes of an election's result."""
    assert series.seats
    named = series.question.named
    return series.seats.count({p: share for p, share in election.result.items() if p in named})


def misplaced(counted: Mapping[str, int], real: Mapping[str, int]) -> int:
    """How many seats a count gives to the wrong party, or fails to give."""
    gaps = [counted.get(party, 0) - real.get(party, 0) for party in {*counted, *real}]
    return max(sum(gap for gap in gaps if gap > 0), -sum(gap for gap in gaps if gap < 0))


def _why_contradicted(series: "Series", election: "Election") -> str | None:
    """Why the rule cannot be the one that gave this election's seats, if it cannot."""
    total, real = series.seats and series.seats.total, election.seats
    if not (total and real):
        return None
    of_remainder = real.get(series.question.remainder or "", 0)
    unlisted = max(total - sum(real.values()), 0)
    # Unlisted seats are the remainder's too, but a great many more likely mean a wrong total.
    return (
        _why_incomplete(election, of_remainder, total)
        or _why_far_out(series, election, total)
        or _why_incomplete(election, of_remainder + unlisted, total)
    )


def _why_incomplete(election: "Election", left_out: int, total: int) -> str | None:
    if left_out <= max(MOST_LEFT_OUT * total, 1):
        return None
    return (
        f"on {election.date}, {left_out} of {total} seats went to parties that are not among the "
        "answers, and the count would hand those seats to the rest. Give those parties answers of "
        "their own, or one between them, and list in exempt any that wins seats below the "
        "threshold. If they no longer stand, or the law has changed, delete this election's seats"
    )


def _why_far_out(series: "Series", election: "Election", total: int) -> str | None:
    counted, real = recount(series, election), election.seats
    pairs = {party: (seats, real.get(party, 0)) for party, seats in counted.items()}
    misjudged = [
        party
        for party, pair in pairs.items()
        if min(pair) == 0 and max(pair) > max(MOST_MISJUDGED * total, 1)
    ]
    wrong = misplaced(counted, real)
    if not misjudged and wrong <= max(MOST_MISPLACED * total, 1):
        return None
    worst = max(misjudged or pairs, key=lambda p: abs(pairs[p][0] - pairs[p][1]), default=None)
    example = f": {worst} gets {pairs[worst][0]}, and won {pairs[worst][1]}" if worst else ""
    listed = sum(real.values())
    if listed != total:
        example += f". The seats listed add up to {listed}"
    return (
        f"the seats rule is far out. On the result of {election.date} it misplaces {wrong} of "
        f"{total} seats{example}. Check total, method, threshold and exempt. If the law has "
        "changed since, delete this election's seats. If seats are won in small districts, a "
        "national count does not suit: delete the series' seats table"
    )
