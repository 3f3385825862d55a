"""Which columns describe a poll: its firm, its sample and so on."""

from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from statistics import median

from reporter.polls import vocabulary
from reporter.polls.judging.identity import population_key
from reporter.polls.reading.columns import MOST, mostly
from reporter.polls.reading.dates import month_names
from reporter.polls.reading.layout import Roles
from reporter.polls.reading.numbers import read_size
from reporter.polls.text import key, listing, quoted
from reporter.polls.vocabulary import says
from reporter.starter import hints
from reporter.starter.dates import date_roles, year_columns
from reporter.starter.doubts import Doubt, Replies, is_it_so, which_column
from reporter.starter.profile import Profile, label_of

# The usual sample of a column that is labelled as one, and of a column known only by its cells.
LABELLED_SAMPLES = range(100, 200_000)
UNLABELLED_SAMPLES = range(400, 10_000)
LONGEST_FIRM_NAME = 40
# Fewer numbers than this may keep rising by chance.
ENOUGH_STEPS = 6


def find_roles(profile: Profile, replies: Replies) -> Roles:
    """The roles that labels and cells bear out. It is empty for a table with no dates."""
    roles = date_roles(profile)
    if not roles:
        return {}
    links = profile.holding(lambda cell: cell.startswith("http"))
    texts = [i for i in profile.texts if i not in links]
    people = profile.holding(lambda cell: population_key(cell) in vocabulary.POPULATIONS)
    finders: dict[str, Callable[[], list[int]]] = {
        "pollster": lambda: [i for p in hints.POLLSTER for i in profile.labelled(p, texts)],
        "sample_size": lambda: _samples(profile, taken(roles)),
        "method": lambda: profile.labelled(hints.METHOD, texts),
        "population": lambda: profile.labelled(vocabulary.POPULATION, texts) or people,
        "leader": lambda: [
            i for i in profile.labelled(hints.LEADER, texts) if _holds_names(profile, i)
        ],
        "link": lambda: profile.labelled(hints.LINK, links),
    }
    for role, find in finders.items():
        if role in replies.roles:
            label = replies.roles[role]
            found = sorted(profile.sheet.columns([label])) if label else []
        else:
            found = [i for i in find() if i not in taken(roles)]
        if found:
            roles[role] = found[:1]
    return roles


def taken(roles: Roles) -> set[int]:
    return {column for columns in roles.values() for column in columns}


def spare_texts(profile: Profile, roles: Roles) -> list[int]:
    """The columns of short text that have no role, and might yet matter."""
    return [
        i
        for i in profile.texts
        if i not in taken(roles) and not says(hints.ASIDE, profile.sheet.label(i))
        if median(map(len, profile.cells[i])) <= LONGEST_FIRM_NAME
    ]


def guess_firm(profile: Profile, roles: Roles, replies: Replies) -> tuple[Roles, list[Doubt]]:
    """Where no label names the firm, the column that could."""
    if "pollster" in roles or "pollster" in replies.roles:
        return roles, []

    def is_name(cell: str) -> bool:
        return any(map(str.isalpha, cell)) and key(cell) not in month_names(profile.language)

    known = (vocabulary.SCOPE, vocabulary.SAMPLE, hints.ROUND, hints.SCENARIO, hints.QUESTION)
    columns = [
        i
        for i in spare_texts(profile, roles)
        if not any(says(kind, profile.sheet.label(i)) for kind in (*known, *hints.ANSWER))
        if 2 * len(profile.cells[i]) >= max(map(len, profile.cells))
        if mostly(profile.cells[i], is_name)
    ]
    # Firms' names vary and repeat. Titles do not vary, and notes do not repeat.
    varied = [i for i in columns if len(profile.values(i)) > 1]
    names = [i for i in varied if len(profile.values(i)) <= max(0.8 * len(profile.cells[i]), 10)]
    if not names:
        return roles, _empty_firms(profile)
    labels = [label_of(profile.sheet, i) for i in names]
    doubt = Doubt(
        "pollster",
        f"Any of {listing(labels)} could name the polling firm, and {quoted(labels[0])} was taken.",
        "If that is wrong, change pollster under [sources.columns].",
        (which_column("Which column names the polling firm?", "pollster", labels, "none"),),
        (labels[0],),
    )
    return roles | {"pollster": names[:1]}, [doubt] if len(names) > 1 else []


def _empty_firms(profile: Profile) -> list[Doubt]:
    """A table that was made with a column of firms probably mixes several."""
    empty = [i for i, cells in enumerate(profile.cells) if not cells]
    labels = [profile.sheet.label(i) for i in profile.labelled(hints.POLLSTER[0], empty)]
    finding = f"The column {listing(labels)} is empty, so all the polls were put down to one firm."
    remedy = (
        "If several firms made them, fill that column in and start again. If one did, put its "
        "name in pollster, under [[sources]]."
    )
    query = is_it_so("Did one firm make all these polls?")
    return [Doubt("no firm", finding, remedy, (query,))] if labels else []


def _holds_names(profile: Profile, column: int) -> bool:
    """Whether a column holds people's names, as against who was asked, such as "Aged 18+"."""
    return mostly(profile.cells[column], lambda cell: len(cell.split()) <= 4 and " 1" not in cell)


def sizes(cells: list[str]) -> list[float]:
    """The sample sizes that can be read among some cells."""
    found = []
    for cell in cells:
        with suppress(ValueError):
            found.append(read_size(cell)[0])
    return [size for size in found if size]


def counts_rows(numbers: list[float]) -> bool:
    """Whether numbers go up or down one at a time, as those of rows, weeks and waves do."""
    steps = [after - before for before, after in pairwise(numbers) if after != before]
    return len(steps) >= ENOUGH_STEPS and max(steps.count(1), steps.count(-1)) >= 0.9 * len(steps)


def _is_serial(numbers: list[float]) -> bool:
    """Whether numbers only rise or only fall, as a list's do even where it has gaps."""
    rises = [after > before for before, after in pairwise(numbers) if after != before]
    return counts_rows(numbers) or (len(rises) >= ENOUGH_STEPS and len(set(rises)) == 1)


def _samples(profile: Profile, used: set[int]) -> list[int]:
    """The columns of believable samples, the likeliest first."""
    usual = {}
    for column, cells in enumerate(profile.cells):
        found = [] if column in used or column in profile.dated else sizes(cells)
        large = mostly(found, lambda size: size >= LABELLED_SAMPLES.start, MOST)
        if large and not _is_serial(found) and 2 * len(found) >= len(cells):
            usual[column] = round(median(found))
    believable = [i for i, size in usual.items() if size in LABELLED_SAMPLES]
    labelled = [
        i for p in (vocabulary.SIZE, vocabulary.SAMPLE) for i in profile.labelled(p, believable)
    ]
    unlabelled = [
        i
        for i, size in usual.items()
        if size in UNLABELLED_SAMPLES and i not in year_columns(profile)
        if not says(vocabulary.NO_ANSWER, profile.sheet.label(i))
    ]
    # With three decimals, a column of shares would pass for thousands.
    return labelled or (unlabelled if len(unlabelled) == 1 else [])
