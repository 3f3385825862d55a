import numpy as np

from tests.seats.inputs import RULE, counted, election


def by_name(items):
    return {each.name: each for each in items}


def test_the_remainder_and_a_party_under_the_threshold_win_nothing():
    found = counted((40, 35, 10, 2, 13))
    assert {p.name: p.seats.seats for p in found.parties} == {
        "Red": 47, "Blue": 42, "Green": 12, "Gold": 0,
    }  # fmt: skip
    left, right = found.blocs
    assert (right.level.mean, right.seats.seats) == (37, 42)
    assert (left.majority.verdict, right.majority.verdict) == ("clear", "clearly-not")
    assert right.vote.lower < right.level.lower < right.level.upper < right.vote.upper


def test_a_party_on_the_threshold_has_even_odds_and_the_majority_hangs_on_it():
    found = counted((37, 44, 9, 5, 5))
    gold, green = by_name(found.parties)["Gold"], by_name(found.parties)["Green"]
    assert 45 <= gold.clears.chance <= 55
    assert (gold.seats.lower, green.near) == (0, None)
    stake = gold.near.stake
    assert stake.size > 30
    assert stake.seats == {"Right": (52, 49), "Left": (49, 52)}[stake.bloc]
    assert np.allclose(gold.near.needed, [47.5, 45], atol=0.3)


def test_a_party_far_under_the_threshold_is_mentioned_only_if_it_would_lose_its_seats():
    shares = (44, 40, 10, 1.5, 4.5)
    assert not by_name(counted(shares).parties)["Gold"].near
    gold = by_name(counted(shares, elections=election((40, 40, 10, 6, 4))).parties)["Gold"]
    assert gold.near and gold.cleared and gold.last == 6


def test_the_chances_of_rival_blocs_and_of_neither_add_up():
    found = counted((46, 45, 6, 1, 2), blocs={"Left": ["Red"], "Right": ["Blue"]})
    chances = [*(bloc.majority.chance for bloc in found.blocs), found.no_majority.chance]
    assert abs(sum(chances) - 100) <= 1 and min(chances) > 5


def test_half_of_the_seats_is_no_majority():
    assert counted((40, 35, 10, 10, 5), seats=RULE | {"total": 100}).majority == 51


def test_the_chance_over_time_follows_the_trend_and_ends_on_the_present_one():
    left = counted((38, 38, 10, 10, 4), earlier=(48, 28, 10, 10, 4)).blocs[0]
    assert left.chances[0] == 99 and left.chances[-1] == left.majority.chance
    assert 45 <= left.majority.chance <= 55
    assert left.trend.mean == (58, 48)


def test_a_threshold_works_without_a_total_and_blocs_without_seats():
    rows = list(counted((40, 40, 11, 5, 4), seats={"threshold": 5}, blocs={}).rows("votes"))
    assert [row["seats"] for row in rows] == [None] * 4 and 45 <= rows[3]["chance"] <= 55
    found = counted((40, 40, 11, 5, 4), seats=None)
    assert not found.parties
    assert [(bloc.level.mean, bloc.majority) for bloc in found.blocs] == [(51, None), (45, None)]


def test_an_exempt_party_takes_its_seats():
    gold = by_name(counted((45, 40, 10, 2, 3), seats=RULE | {"exempt": ["Gold"]}).parties)["Gold"]
    assert (gold.seats.seats, gold.clears, gold.near) == (2, None, None)


def test_without_blocs_the_smallest_majorities_are_listed():
    found = counted((44, 26, 18, 11, 1), blocs={})
    assert not found.named and found.no_majority is None
    assert [bloc.name for bloc in found.blocs] == [
        "Red + Blue", "Red + Green", "Red + Gold", "Blue + Green + Gold",
    ]  # fmt: skip


def test_a_party_that_has_left_counts_only_in_its_blocs_past():
    right = counted((45, 40, 10, np.nan, 5), earlier=(45, 34, 10, 6, 5)).blocs[1]
    assert (right.parties, right.trend.mean) == (("Blue",), (40, 40))


def test_a_rule_that_missed_last_time_gives_wider_ranges():
    def red(seats):
        shares = (45, 36, 9, 4, 6)
        found = counted(shares, elections=election(shares, seats))
        return found.misplaced, found.parties[0].seats

    (none, exact), (some, bent) = red((51, 40, 10)), red((53, 38, 10))
    assert (none, some) == (0, 2) and exact.seats == bent.seats
    assert bent.upper - bent.lower > exact.upper - exact.lower


def test_where_districts_favour_a_party_unchanged_votes_win_unchanged_seats():
    shares, real = (45, 36, 9, 4, 6), (57, 38, 6)
    found = counted(shares, elections=election(shares, real))
    assert (found.misplaced, found.weighted) == (6, True)
    assert tuple(party.seats.seats for party in found.parties[:3]) == real
    assert all(party.seats.lower <= party.last <= party.seats.upper for party in found.parties)
    exact = counted(shares, elections=election(shares, (51, 40, 10))).parties[0].seats
    weighted = found.parties[0].seats
    assert weighted.upper - weighted.lower > 1.3 * (exact.upper - exact.lower)


def test_seats_won_under_the_threshold_are_kept_while_the_vote_holds_up():
    last = election((45, 36, 9, 4, 6), (49, 40, 10, 2))
    found = counted((45, 36, 9, 4, 6), elections=last)
    assert [party.seats.seats for party in found.parties] == [49, 40, 10, 2]
    assert (found.local, found.misplaced, found.weighted) == (("Gold",), 0, False)
    assert found.parties[-1].near.stake.seats == (38 + 5, 40 + 2)

    collapsed = counted((45, 36, 9, 0.5, 9.5), elections=last)
    assert [party.seats.seats for party in collapsed.parties] == [51, 40, 10, 0]
