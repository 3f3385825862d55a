"""What has arrived without the config's knowing: a party, or an excluded firm's new name."""

import json
from itertools import product

import numpy as np
import pandas as pd

from reporter.analysis.doubts.case import Case
from reporter.config.sources import Exclusion, PollRules
from reporter.edition import Poll
from reporter.edition.doubt import Doubt
from reporter.polls.judging.firms import resembles
from reporter.polls.judging.rules import for_series, in_fieldwork
from reporter.polls.table import Polls
from reporter.polls.text import key, quoted

# Above the threshold of most parliaments, which few minor parties reach.
REAL_PARTY = 6.0
# A first edition's config is fresh, and may leave a lesser party out on purpose.
REAL_IN_A_FIRST_EDITION = 10.0
# A column's size is its median in this many polls, so that no single row decides.
POLLS = 3
# The stages of a column's growth, in order.
SMALL, REAL, TOP_TWO = range(3)


def grown_columns(case: Case, table: Polls) -> list[Doubt]:
    """Each is doubted when it first becomes a real party, and when it first makes the top two."""
    question = case.report.question
    rows = table[table["poll"].isin(case.rows["poll"]) & (table["status"] == "used")]
    rows = rows.sort_values("end", kind="stable")
    inside = rows.dropna(subset="unmapped").drop_duplicates("poll").set_index("poll")["unmapped"]
    fresh = inside[inside.index.isin(case.new)]
    labels = {label for own in fresh for label, share in own.items() if share >= REAL_PARTY}
    if not labels:
        return []
    named = rows[rows["answer"].isin(question.rivals)].sort_values("share", ascending=False)
    second = named.groupby("poll").head(2).groupby("poll")["share"].min()
    doubts = []
    for label in sorted(labels):
        shares = inside.map(lambda own, label=label: own.get(label)).dropna().astype(float)
        size, ahead = _typical(shares), _typical(shares - second[shares.index]) > 0
        real = size >= REAL_PARTY  # False for the first poll, which has no typical size
        rank = np.select([real & ahead, real], [TOP_TWO, REAL], SMALL)
        new = shares.index.isin(case.new)
        if case.published:
            grown = rank[new].max() > max(rank[~new], default=SMALL)
        else:
            at_first = shares[shares.index.isin(rows["poll"].unique()[:POLLS])]
            risen = size[new].max() >= REAL_IN_A_FIRST_EDITION and (at_first < REAL_PARTY).all()
            grown = risen or rank[new].max() == TOP_TWO
        if grown:
            doubts.append(_new_party(case, label, shares[new], size[new].max()))
    return doubts


def _typical(values: pd.Series) -> pd.Series:
    return values.rolling(POLLS, min_periods=POLLS - 1).quantile(0.5, interpolation="lower")


def _new_party(case: Case, label: str, shares: pd.Series, size: float) -> Doubt:
    name, remainder = case.report.name, case.report.question.remainder
    message = (
        f"The column {quoted(label)} has reached {size:.0f}%, but no answer of {name} maps it, so "
        f"it is counted in {remainder} and the report leaves it out. Add it to "
        f"series.{name}.answers, before {remainder}, and map it under [sources.columns]. To leave "
        f"it in {remainder}, approve the draft."
    )
    return case.doubt("new-party", shares.index.tolist(), message)


def returning_firms(case: Case, table: Polls, rules: PollRules) -> list[Doubt]:
    """Firms that are new to the series, and named much like one that is excluded."""
    by_firm: dict[str, list[Poll]] = {}
    for poll in case.report.used:
        by_firm.setdefault(poll.pollster, []).append(poll)
    doubts = []
    for rule, firm in product(for_series(rules.exclude, case.report.name), by_firm):
        if resembles(rule.pollster, firm) and _newcomer(case, rule, firm, table):
            polls = by_firm[firm]
            if rule.date:
                polls = [poll for poll in polls if in_fieldwork(rule.date, poll.start, poll.end)]
            if polls:
                doubts.append(_returning(case, rule, polls))
    return doubts


def _newcomer(case: Case, rule: Exclusion, firm: str, table: Polls) -> bool:
    own = table[(table["pollster"] == firm) & (table["status"] == "used")]
    if own["poll"].isin(case.new).all():
        return True
    # With no edition to go by, a firm is new if it began only after the excluded one had stopped.
    excluded = table[table["pollster"].map(key) == key(rule.pollster)]
    return not case.published and excluded["end"].max() < own["end"].min()


def _returning(case: Case, rule: Exclusion, polls: list[Poll]) -> Doubt:
    firm = polls[0].pollster
    alias = " = ".join(json.dumps(name, ensure_ascii=False) for name in (firm, rule.pollster))
    message = (
        f"{case.report.name} now uses polls by {quoted(firm)}, which may be another spelling of "
        f"{quoted(rule.pollster)}, whom [polls] excludes. If it is the same firm, add "
        f"{alias} to [polls.aliases]. If not, approve the draft."
    )
    return case.doubt("excluded-firm", [poll.id for poll in polls], message)
