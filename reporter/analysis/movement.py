"""Why the headline moved since the last edition: refits that change one thing at a time."""

import datetime as dt

import pandas as pd

from reporter.analysis.draws import last_day, levels_on
from reporter.analysis.figures import tenths
from reporter.analysis.listing import since_start
from reporter.analysis.previous import Previous
from reporter.config import Series
from reporter.edition import Movement, SeriesReport
from reporter.errors import TooFewPolls
from reporter.models import fit_series
from reporter.polls.table import Polls

# Rounding and the fast fit can leave a refit this far from what the same inputs printed.
SAME = 0.2
FIGURES = ["poll", "answer", "share", "start", "end", "sample_size", "method"]
# The keys of a series that change no estimate. Those of `from` reach it through its polls.
UNREAD = {"title", "contest", "seats", "blocs", "without"}


def movement(
    report: SeriesReport, series: Series, table: Polls, cutoff: dt.date, previous: Previous | None
) -> dict[str, Movement]:
    """Split each answer's change. `table` holds the series' rows, whatever their date."""
    revised = {a: s.revised for a, s in report.standings.items() if a in report.answers}
    if previous is None or not any(revised.values()):
        return {}
    settings = previous.series
    old = since_start(previous.polls, settings)
    current = since_start(table[table["status"] == "used"], settings)
    changed = _changed_keys(settings, series)
    if _split_anew(old, current):
        changed.append("polls.split")
        current = _with_old_houses(current, old)
    kept = current[current["poll"].isin(old["poll"])]
    corrected = _count_corrected(old, kept)
    removed = old["poll"].nunique() - kept["poll"].nunique()
    added = current["poll"].nunique() - kept["poll"].nunique()

    def refit(polls: Polls, as_of: dt.date) -> dict[str, float]:
        """The latest levels, or none where the fit cannot be made or trusted."""
        try:
            fit = fit_series(report.name, settings, polls, as_of, refit=True)
        except TooFewPolls:
            return {}
        if not fit.diagnostics.passed:
            return {}
        return {answer: level.mean for answer, level in levels_on(fit, last_day(fit)).items()}

    printed = {answer: last.printed for answer, last in revised.items() if last}
    now = {answer: standing.level.mean for answer, standing in report.standings.items()}
    again = refit(old, previous.date)
    if all(tenths(abs(again.get(a, share) - share)) <= SAME for a, share in printed.items()):
        again = {answer: printed[answer] for answer in again if answer in printed}

    # A step that changes nothing needs no fit, and the last that changes something ends at today's.
    with_corrections = again
    if corrected or removed:
        with_corrections = refit(kept, previous.date) if added or changed else now
    with_new = with_corrections
    if added:
        with_new = refit(current, cutoff) if changed else now
    with_settings = now if changed else with_new

    found = {}
    for answer in printed:
        steps = [step.get(answer) for step in (again, with_corrections, with_new, with_settings)]
        if None not in steps:
            corrections, new_polls, by_settings = map(tenths, pd.Series(steps).diff()[1:])
            found[answer] = Movement(
                printed=printed[answer],
                corrections=corrections,
                new_polls=new_polls,
                settings=by_settings,
                recalculation=tenths(
                    now[answer] - printed[answer] - corrections - new_polls - by_settings
                ),
                now=now[answer],
                polls_corrected=corrected,
                polls_removed=removed,
                polls_added=added,
                settings_changed=changed,
            )
    return found


def _count_corrected(old: Polls, kept: Polls) -> int:
    both = pd.concat([old[old["poll"].isin(kept["poll"])][FIGURES], kept[FIGURES]])
    return both.round({"share": 6}).drop_duplicates(keep=False)["poll"].nunique()


def _changed_keys(old: Series, new: Series) -> list[str]:
    """The settings that differ, leaving out those that no fit reads."""
    unread = UNREAD if old.anchor or new.anchor else {*UNREAD, "elections"}
    before, after = (
        series.model_dump(exclude=unread, by_alias=True)
        | {"breaks": {each.date for each in series.breaks}}
        for series in (old, new)
    )
    return [key for key in after if before[key] != after[key]]


def _split_anew(old: Polls, current: Polls) -> bool:
    """Whether a change of method has since been declared, moved or dropped."""
    both = old.merge(current, on=["poll", "answer", "pollster", "start", "end"])
    return bool((both["house_x"] != both["house_y"]).any())


def _with_old_houses(polls: Polls, old: Polls) -> Polls:
    """The polls as they would be had no firm been split at a change of method since."""
    by_poll = old.drop_duplicates("poll").set_index("poll")
    by_firm = old.sort_values("end").drop_duplicates("pollster", keep="last").set_index("pollster")
    known = polls["poll"].isin(by_poll.index)

    def as_before(column: str) -> pd.Series:
        latest = by_firm[column].reindex(polls["pollster"]).set_axis(polls.index)
        return by_poll[column].reindex(polls["poll"]).set_axis(polls.index).where(known, latest)

    houses = as_before("house").fillna(polls["pollster"])
    return polls.assign(house=houses, house_since=as_before("house_since"))
