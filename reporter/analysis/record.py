"""How far the polls, and this model, missed at past elections."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable

import numpy as np

from reporter.analysis.figures import rounded, tenths
from reporter.backtest.elections import on_eve
from reporter.backtest.final_polls import final_misses, final_polls
from reporter.config import Series
from reporter.config.series import Election
from reporter.edition import Level
from reporter.edition.record import FirmMiss, Miss, Misses
from reporter.polls.table import Polls

# The mean of this many polls in whole numbers has lost most of their rounding.
ENOUGH_FOR_TENTHS = 4


def last_result(series: Series, day: dt.date) -> Election | None:
    """The latest election before `day` whose result the tracker gives."""
    given = [election for election in series.elections if election.result and election.date < day]
    return max(given, key=lambda election: election.date, default=None)


def record(name: str, series: Series, table: Polls) -> Misses | None:
    """The final polls' misses at each election, and what the model would have said on its eve."""
    if not series.question.electoral:
        return None
    elections = sorted(series.elections, key=lambda each: each.date)
    finals = [final_polls(name, table, election) for election in elections]
    missed = [final_misses(series, *pair) for pair in zip(finals, elections, strict=True)]
    known = Counter(answer for misses in missed for answer in misses)
    if not known:
        return None
    # The report speaks of the answer with the longest record.
    answer = max(series.answers, key=lambda each: known[each])
    found = [
        _miss(series, election, answer, final, _on_eve(name, series, table, election))
        for election, final, misses in zip(elections, finals, missed, strict=True)
        if answer in misses
    ]
    digits = min(miss.digits for miss in found)
    typical = tenths(np.mean([abs(miss.points) for miss in found]))
    return Misses(answer=answer, elections=found, typical=typical, digits=digits)


def _miss(
    series: Series, election: Election, answer: str, final: Polls, eve: dict[str, Level]
) -> Miss:
    digits = _known_digits(final, election)
    if election.miss is not None:
        digits = min(_digits([election.miss]), digits if len(final) else 1)
    misses, result = final_misses(series, final, election), series.result_of(election)
    # The config's `miss` is of the first answer, and comes from no stored poll.
    given = election.miss is not None and answer == series.answers[0]
    compared = final[final["answer"].isin(misses.keys() & result.keys())]
    return Miss(
        election=election.date,
        points=rounded(misses[answer], digits),
        polls=None if given else int((final["answer"] == answer).sum()),
        digits=digits,
        by_answer={each: rounded(points, digits) for each, points in misses.items()},
        result={each: tenths(result[each]) for each in series.question.named if each in result},
        firms=[_firm_miss(rows, election, result) for _, rows in compared.groupby("pollster")],
        eve=eve,
    )


def _firm_miss(rows: Polls, election: Election, result: dict[str, float]) -> FirmMiss:
    digits = _known_digits(rows, election)
    return FirmMiss(
        pollster=rows["pollster"].iloc[0],
        end=rows["end"].max().date(),
        points={r.answer: rounded(r.share - result[r.answer], digits) for r in rows.itertuples()},
        digits=digits,
    )


def _on_eve(name: str, series: Series, table: Polls, election: Election) -> dict[str, Level]:
    """The model's estimates on the eve, each with its range for an election."""
    if not series.result_of(election):
        return {}
    return {
        row.answer: Level(
            mean=tenths(row.estimate), lower=tenths(row.vote_lower), upper=tenths(row.vote_upper)
        )
        for row in on_eve(name, series, table, election).itertuples()
        if row.answer in series.question.named
    }


def _known_digits(final: Polls, election: Election) -> int:
    """Whether the mean of these polls less the result is known to a tenth, or only to a point."""
    many = final["poll"].nunique() >= ENOUGH_FOR_TENTHS
    return min(_digits(election.result.values()), 1 if many else _digits(final["printed"].dropna()))


def _digits(figures: Iterable[float]) -> int:
    """Zero if all are whole numbers, and otherwise one."""
    return 0 if all(round(figure, 6) % 1 == 0 for figure in figures) else 1
