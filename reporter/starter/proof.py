"""The proof of a proposal: read the polls as a run would, and see whether they behave as polls."""

import datetime as dt
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from statistics import median

import numpy as np

from reporter.config import Tracker
from reporter.config.base import validate
from reporter.polls.judging.verdict import Verdict
from reporter.polls.judging.verdicts import judge_source
from reporter.polls.reading.reader import Reading, read_polls
from reporter.sources import SourceError
from reporter.sources.grid import Grid
from reporter.starter.config_text import config_text
from reporter.starter.doubts import Doubt, Query, Replies, is_it_so, what_are
from reporter.starter.draft import Draft
from reporter.starter.ratings import whom_rated
from reporter.store.polls import Record, Stored

# A longer history makes a slow fit and a cramped chart, though these many polls are always kept.
YEARS_OF_VOTES, FEWEST_POLLS = 4, 60
# Real files have a few bad rows. With more held than this, the reading is at fault.
MOST_HELD = 0.25
# How figures move is judged by the newest polls, if there are enough steps between them.
RECENT_POLLS, ENOUGH_STEPS = 200, 5
# From one poll to the next, sampling alone moves a large share by a point or two. An average
# wavers by less than the first of these, and a mixture of questions by more than the second.
LEAST_SCATTER, MOST_SCATTER = 0.35, 9
# In polls of 2,000, a large share that is rounded moves by two points or more in one step of three,
# so it is no chance if it never does in this many.
STILL_STEPS = 15


@dataclass
class Proof:
    draft: Draft
    tracker: Tracker
    notes: list[str] = field(default_factory=list)
    # Each series' verdicts, from its start on.
    verdicts: dict[str, list[Verdict]] = field(default_factory=dict)

    def having(self, name: str, status: str) -> list[Verdict]:
        return [verdict for verdict in self.verdicts.get(name, ()) if verdict.status == status]

    @property
    def score(self) -> tuple[int, int, int]:
        """Lower for a better reading."""
        doubts = self.draft.doubts
        used = sum(len(self.having(name, "used")) for name in self.verdicts)
        return sum(doubt.fatal for doubt in doubts), len(doubts), -used


@dataclass(frozen=True)
class Trial:
    """What a proposal is tried on."""

    grids: list[Grid]
    folder: Path
    today: dt.date

    def tracker(self, draft: Draft) -> Tracker:
        return validate(Tracker, tomllib.loads(config_text(draft)) | {"folder": self.folder})

    def read(self, draft: Draft) -> Reading:
        tracker = self.tracker(draft)
        return read_polls(self.grids, tracker.sources[0], tracker, self.today)


def prove(draft: Draft, trial: Trial, polls: int) -> Proof:
    """Try a draft on a table of about this many polls, and add what that shows to the draft."""
    try:
        draft, reading = _dated(draft, trial)
        if "leader" in draft.details:
            draft = _with_leaders(draft, reading.records)
            reading = trial.read(draft)
    except SourceError as error:
        doubt = Doubt(
            "unread", f"The polls cannot be read with this config: {error}", "", fatal=True
        )
        return Proof(replace(draft, doubts=[*draft.doubts, doubt]), trial.tracker(draft))
    start = _start(reading.records)
    series = {n: replace(p, start=start) if p.answers else p for n, p in draft.series.items()}
    draft = replace(draft, series=series)
    proof = Proof(draft, trial.tracker(draft), reading.notes, {name: [] for name in series})
    for verdict in judge_source(proof.tracker, [Stored(record, "") for record in reading.records]):
        proof.verdicts[verdict.series].append(verdict)
    _drop_unpolled(proof, trial)
    found = [*_rows_doubts(proof, len(reading.records), polls)]
    found = found or [d for name in proof.draft.series for d in _figure_doubts(proof, name)]
    proof.draft = replace(proof.draft, doubts=[*draft.doubts, *found])
    return proof


def _dated(draft: Draft, trial: Trial) -> tuple[Draft, Reading]:
    """A first reading, with a guess and a doubt if it needs the order of dates or their year."""

    def attempt(**settings: object) -> Reading:
        # Under one term that covers all dates, the reading shows who was really rated.
        series = {
            name: replace(p, terms={"?": dt.date.min}) if _rates_rows(draft, name) else p
            for name, p in draft.series.items()
        }
        return trial.read(replace(draft, series=series, source=draft.source | settings))

    try:
        reading = attempt()
        if any(record.end for record in reading.records) or not reading.records:
            return draft, reading
        failure = SourceError(f"no row has a usable date, as at {reading.records[0].place}.")
    except SourceError as error:
        failure = error
    year = trial.today.year
    for setting, values, lack in (
        ("date_order", ("day-first", "month-first"), "could have the day or the month first"),
        ("year", (year, year - 1, year - 2), "have no year"),
    ):
        if setting in draft.source:
            continue
        readings = {}
        for value in values:
            with suppress(SourceError):
                readings[value] = attempt(**{setting: value})
        faults = {v: sum("" in r.faults for r in own.records) for v, own in readings.items()}
        if readings and min(faults.values()) < len(next(iter(readings.values())).records):
            best = min(faults, key=faults.__getitem__)
            options = {str(value): Replies(settings={setting: value}) for value in readings}
            finding = f"The dates {lack}, and {best} was taken."
            remedy = f"If that is wrong, change {setting} under [[sources]]."
            doubt = Doubt(
                setting, finding, remedy, (Query(f"The dates {lack}. Which is it?", options),)
            )
            source, doubts = draft.source | {setting: best}, [*draft.doubts, doubt]
            return replace(draft, source=source, doubts=doubts), readings[best]
    raise failure


def _rates_rows(draft: Draft, name: str) -> bool:
    """Whether a series rates whomever each row names."""
    proposal = draft.series[name]
    return "leader" in draft.details and not proposal.answers and not proposal.leaders


def _with_leaders(draft: Draft, records: list[Record]) -> Draft:
    for name in [name for name in draft.series if _rates_rows(draft, name)]:
        terms, leaders = whom_rated(name, records)
        series = draft.series | {name: replace(draft.series[name], terms=terms, leaders=leaders)}
        draft = replace(draft, series=series)
    return draft


def _start(records: list[Record]) -> dt.date | None:
    """Where a vote's series should start, or None to use every poll."""
    ends = sorted(record.end for record in records if record.end and not record.faults)
    if not ends or ends[-1].year - ends[0].year <= YEARS_OF_VOTES:
        return None
    return min(dt.date(ends[-1].year - YEARS_OF_VOTES, 1, 1), ends[-min(len(ends), FEWEST_POLLS)])


def _drop_unpolled(proof: Proof, trial: Trial) -> None:
    """A series that nobody has polled since its start is not worth following."""
    polled = {name: p for name, p in proof.draft.series.items() if proof.verdicts[name]}
    if polled:
        proof.draft = replace(proof.draft, series=polled)
        proof.tracker = trial.tracker(proof.draft)


def _rows_doubts(proof: Proof, read: int, polls: int) -> Iterator[Doubt]:
    if 2 * read < polls or not read:
        finding = (
            f"Only {read:,} of about {polls:,} polls were read. {' '.join(proof.notes)}".strip()
        )
        remedy = "Check that the file holds polls, and each column under [sources.columns]."
        yield Doubt("unread", finding, remedy, fatal=True)
    if not read:
        return
    for name, proposal in proof.draft.series.items():
        used, held = proof.having(name, "used"), proof.having(name, "held")
        if used and len(held) <= max(MOST_HELD * (len(used) + len(held)), 1):
            continue
        reasons = Counter(verdict.reason for verdict in held)
        finding = (
            f"Of the polls of {name}, {len(used):,} are used and {len(held):,} held "
            f"({'; '.join(reason for reason, _ in reasons.most_common(2))})."
        )
        remedy = "`reporter ingest` names each held row. Mend those, or [sources.columns]."
        fatal = len(held) >= len(used)
        queries = (
            what_are(proposal.all_labels) if fatal else (is_it_so("Go on without the held polls?"),)
        )
        yield Doubt(f"held {name}", finding, remedy, queries, fatal=fatal)


def _figure_doubts(proof: Proof, name: str) -> Iterator[Doubt]:
    used = proof.having(name, "used")
    answer = max(used[-1].shares, key=used[-1].shares.__getitem__)
    recent = [verdict for verdict in used if answer in verdict.shares][-RECENT_POLLS:]
    if _is_average(recent, answer):
        finding = (
            f"The figures of {name} barely move from one date to the next, as an average's do and "
            "polls' do not. Modelled as polls they would seem far too certain."
        )
        remedy = "If they are an average, start again from the polls behind it."
        yield Doubt(
            f"smooth {name}", finding, remedy, (is_it_so("Is each row a poll of its own?"),)
        )
    elif (jump := _usual_change(recent, answer, by_firm=False, order=1)) > MOST_SCATTER:
        finding = (
            f"{answer} usually moves {jump:.0f} points from one poll to the next, which is too "
            "much for one question."
        )
        remedy = "If the rows mix places or questions, keep one with where, under [[sources]]."
        yield Doubt(
            f"scatter {name}", finding, remedy, (is_it_so("Are these all polls of one question?"),)
        )


def _usual_change(verdicts: list[Verdict], answer: str, *, by_firm: bool, order: int) -> float:
    """The median step from poll to poll, or with order 2 the median change in that step."""
    runs: dict[tuple[str, str], list[float]] = defaultdict(list)
    for verdict in verdicts:
        runs[verdict.leader, verdict.pollster if by_firm else ""].append(verdict.shares[answer])
    steps = np.concatenate([np.diff(run, order) for run in runs.values()])
    return float(np.median(abs(steps))) if len(steps) >= ENOUGH_STEPS else np.nan


def _is_average(verdicts: list[Verdict], answer: str) -> bool:
    """Whether figures with no samples are too smooth to have any sampling error."""
    if any(verdict.reference.sample_size for verdict in verdicts):
        return False
    printed = [verdict.printed.get(answer) or 0 for verdict in verdicts]
    days = sorted({verdict.reference.end for verdict in verdicts if verdict.reference.end})
    daily = len(days) > 1 and median((b - a).days for a, b in pairwise(days)) <= 1
    fine = 2 * sum(share % 0.5 > 0 for share in printed) > len(printed)
    # No firm prints a share to a thousandth of a point.
    unrounded = 4 * sum(share != round(share, 2) for share in printed) > len(printed)
    smooth = _usual_change(verdicts, answer, by_firm=True, order=2) <= LEAST_SCATTER
    # Whole numbers often repeat by chance, so it takes a long run under one name to tell.
    alone = len({verdict.pollster for verdict in verdicts}) == 1
    still = len(printed) > STILL_STEPS and abs(np.diff(printed)).max() <= 1
    return (daily and unrounded) or ((fine or daily) and smooth) or (alone and still)
