"""Each party's seats, its chance of clearing the threshold, and what hangs on that."""

import numpy as np
import pandas as pd

from reporter.analysis.count import Count, LastElection
from reporter.analysis.figures import chance, tenths
from reporter.config.seats import Blocs, Seats
from reporter.edition.seats import Near, Odds, PartySeats, Stake


def party_seats(
    party: str,
    votes: pd.DataFrame,
    rule: Seats,
    count: Count | None,
    last: LastElection,
    blocs: Blocs,
) -> PartySeats:
    """`votes` are draws of an election, and `blocs` those whose stake in the party is of note."""
    threshold, share = rule.threshold_of(party), votes[party].to_numpy()
    clears = Odds(chance=chance(share >= threshold)) if threshold else None
    cleared = None
    if party in last.result:
        cleared = last.result[party] >= threshold or bool(last.seats.get(party))
    near = clears and _is_near(clears, cleared, share.mean() / threshold)
    return PartySeats(
        name=party,
        threshold=threshold,
        clears=clears,
        cleared=cleared,
        near=_near(party, votes, rule, count, blocs) if near else None,
        seats=count.range([party]) if count else None,
        last=last.seats_of([party]),
    )


def _is_near(clears: Odds, cleared: bool | None, part_of_threshold: float) -> bool:
    """Whether readers will ask: its fate is open, it would lose its seats, or it is half way."""
    if clears.verdict == "clearly-not":
        return bool(cleared) or part_of_threshold >= 0.5
    return clears.verdict != "clear"


def _near(party: str, votes: pd.DataFrame, rule: Seats, count: Count | None, blocs: Blocs) -> Near:
    cases = _in_and_out(votes, party, rule)
    # Half of the votes that qualify win half of the seats.
    qualified = (case.where(rule.clears(case.to_numpy(), list(case.columns))) for case in cases)
    needed = [tenths(shares.sum(axis=1).mean() / 2) for shares in qualified]
    stakes = []
    if count:
        seats = [count.apportion(case) for case in cases]
        means = _in_and_out(pd.DataFrame([count.means]), party, rule)
        central = [count.at_centre(case.iloc[0].to_dict()) for case in means]
        for name, members in blocs.items():
            chances = [Odds(chance=chance(count.wins(each, members))) for each in seats]
            won = [sum(each.get(member, 0) for member in members) for each in central]
            stakes.append(Stake(bloc=name, seats=won, majority=chances))
    # Where it changes nobody's chance, its allies have most to lose.
    stake = max(stakes, key=lambda each: (each.size, party in blocs[each.bloc]), default=None)
    return Near(needed=needed, stake=stake)


def _in_and_out(votes: pd.DataFrame, party: str, rule: Seats) -> list[pd.DataFrame]:
    """Every draw with the party lifted to its threshold if need be, and then kept under it.

    Keeping only the draws in which it clears would leave too few for a party that seldom does.
    """
    threshold = rule.threshold_of(party)
    lifted = np.maximum(votes[party], threshold)
    cleared = votes.mul((100 - lifted) / (100 - votes[party]), axis=0)
    cleared[party], failed = lifted, votes.copy()
    failed[party] = np.minimum(votes[party].astype(float), np.nextafter(threshold, 0))
    return [cleared, failed]
