"""The ways in which a table might be read: a row for each poll, or a row for each answer."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import fmean, median

from reporter.polls.judging.screening import HIGHEST_TOTAL, LOWEST_TOTAL
from reporter.polls.reading.columns import mostly, scale, total, usual_total
from reporter.polls.reading.headers import GLANCE
from reporter.polls.reading.layout import Roles
from reporter.polls.reading.long_layout import widen
from reporter.polls.reading.numbers import figure, is_number
from reporter.polls.reading.sheets import Sheet
from reporter.polls.text import key, listing, quoted
from reporter.polls.vocabulary import says
from reporter.sources.grid import MAX_COLUMNS
from reporter.starter import hints
from reporter.starter.doubts import Doubt, Replies, which_column
from reporter.starter.profile import Profile, label_of
from reporter.starter.roles import find_roles, guess_firm, taken
from reporter.starter.subsets import Rows, Subset, choose_rows, polls_of
from reporter.starter.tables import share_columns

# The newest polls say which answers are worth following.
RECENT_POLLS = 60
# A column of figures is a rival for the shares if its polls come this close to adding up as well.
RIVAL_POINTS = 10
# In a long table a poll has several answers, and its figures differ, though some may be equal.
NAMES_PER_POLL, FIGURES_PER_POLL = 1.5, 1.2
# A share with its two bounds, twice over. Among more, one may lie midway by chance.
MOST_WITH_BOUNDS = 6


@dataclass
class View:
    """A table as the reader would see it under some roles: a row for each poll."""

    roles: Roles
    subset: Subset
    sheet: Sheet
    # The columns that could hold shares.
    shares: list[int]
    # The newest rows first.
    recent: Rows
    # The column of sample sizes.
    sample: int | None
    doubts: list[Doubt]


def views(profile: Profile, replies: Replies) -> Iterator[View]:
    """Every view that the table allows, the likeliest first."""
    roles = find_roles(profile, replies)
    if long := _long(profile, roles, replies):
        yield long
    roles, doubts = guess_firm(profile, roles, replies)
    shares = share_columns(profile, roles)
    subset = choose_rows(profile, roles, shares, replies)
    roles |= subset.roles
    sheet = subset.of(profile.sheet)
    recent = profile.newest_first(sheet, roles).rows[:RECENT_POLLS]
    shares = [i for i in shares if label_of(sheet, i) not in subset.where]
    shares = _from_first_question(replace(sheet, rows=recent), shares, roles)
    sample = next(iter(roles.get("sample_size", ())), None)
    yield View(roles, subset, sheet, shares, recent, sample, doubts + subset.doubts)


def _from_first_question(sheet: Sheet, shares: list[int], roles: Roles) -> list[int]:
    """Without the stray numbers, such as a firm's marks, that stand among a poll's details."""
    details = taken(roles)
    for _, together in groupby(shares, key=lambda column: sum(i < column for i in details)):
        block = list(together)
        labels = [hints.spaced(sheet.label(i)) for i in block]
        named = any(says(kind, x) for kind in (hints.APPROVE, hints.CONTEST) for x in labels)
        if named or (len(block) > 1 and usual_total(sheet, block) >= 50):
            return [i for i in shares if i >= block[0]]
    return shares


def _long(profile: Profile, roles: Roles, replies: Replies) -> View | None:
    """The view with a row for each answer, if the rows of a poll differ in a name and a figure."""
    polls = polls_of(profile.sheet.rows, roles)

    def variety(column: int) -> float:
        """How many different cells a poll usually has in a column."""
        return fmean(len({row[column] for row in rows}) for rows in polls)

    names = [i for i in profile.texts if i not in taken(roles) and variety(i) >= NAMES_PER_POLL]
    names = [i for i in names if len(profile.values(i)) < MAX_COLUMNS / 2]
    # A total is no answer in a wide table, but here it may be the share of everyone.
    overall = profile.labelled(hints.SHARE, profile.holding(is_number))
    figures = sorted({*share_columns(profile, roles), *overall})
    figures = [i for i in figures if variety(i) >= FIGURES_PER_POLL]
    # Rows that each hold a rating belong to leaders or groups, and not to answers.
    rated = profile.labelled(hints.APPROVE, figures) + profile.labelled(hints.DISAPPROVE, figures)
    if not names or not figures or rated:
        return None
    labelled = [i for pattern in hints.ANSWER for i in profile.labelled(pattern, names)]
    whole = [
        LOWEST_TOTAL <= total(row, figures) <= HIGHEST_TOTAL for row in profile.sheet.rows[:GLANCE]
    ]
    if not labelled and mostly(whole, bool, 0.4):
        return None  # the rows add up by themselves
    roles = roles | {"answer": [labelled[0] if labelled else max(names, key=variety)]}
    roles, doubts = guess_firm(profile, roles, replies)
    subset = choose_rows(profile, roles, figures[:1], replies)
    roles |= subset.roles
    sheet = profile.newest_first(subset.of(profile.sheet), roles)
    share, unsure = _share_column(profile, sheet, roles, figures, replies)
    details = sorted(taken(roles) - set(roles["answer"]))
    varying = [*roles.get("sample_size", ()), *roles.get("link", ())]
    wide = widen(sheet, details, roles["answer"], share, varying)
    shares = list(range(len(details), len(wide.header)))
    doubts += subset.doubts + unsure
    recent = wide.rows[:RECENT_POLLS]
    return View(roles | {"share": [share]}, subset, wide, shares, recent, None, doubts)


def _share_column(
    profile: Profile, sheet: Sheet, roles: Roles, figures: list[int], replies: Replies
) -> tuple[int, list[Doubt]]:
    """The column whose figures add up, and a doubt if others do about as well."""
    labels = {label_of(sheet, i): i for i in figures}
    if replies.roles.get("share") in labels:
        return labels[replies.roles["share"]], []
    if len(named := profile.labelled(hints.SHARE, figures) or figures) == 1:
        return named[0], []
    rows = sheet.rows[: 20 * RECENT_POLLS]
    columns = [i for i in figures if not _is_bound(rows, i, figures)] or figures
    polls = polls_of(rows, roles)

    def shortfall(column: int) -> float:
        factor = scale(sheet, [column])
        return median(abs(100 - factor * _added(own, roles["answer"], column)) for own in polls)

    gaps = {i: shortfall(i) for i in columns}
    rivals = [i for i in columns if gaps[i] <= min(gaps.values()) + RIVAL_POINTS]
    options = [label_of(sheet, i) for i in rivals]
    doubt = Doubt(
        "share",
        f"Each row names an answer, but any of {listing(options)} could hold its share, as where "
        f"they are regions or groups. {quoted(options[0])} was taken.",
        "Under [sources.columns], set share to the column for all voters.",
        (which_column("Which column holds the share to follow?", "share", options),),
        (options[0],),
    )
    return rivals[0], [doubt] if len(rivals) > 1 else []


def _added(rows: Rows, names: list[int], column: int) -> float:
    """One poll's figures added up, with an answer that it repeats counted once."""
    firsts = {tuple(key(row[i]) for i in names): figure(row[column]) for row in reversed(rows)}
    return sum(firsts.values())


def _is_bound(rows: Rows, column: int, figures: list[int]) -> bool:
    """Whether a column is one end of an interval, with another column midway along it."""

    def brackets(middle: int, far: int) -> bool:
        triples = [[figure(row[i]) for i in (column, middle, far)] for row in rows[:GLANCE]]
        places = [(b - a) / (c - a) for a, b, c in triples if a and c and a != c]
        return mostly(places, lambda place: 0.3 <= place <= 0.7, 0.9)

    others = [i for i in figures if i != column]
    return len(figures) <= MOST_WITH_BOUNDS and any(
        brackets(i, j) for i in others for j in others if i != j
    )
