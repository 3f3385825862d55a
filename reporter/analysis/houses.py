"""How each firm leans."""

import math

import pandas as pd

from reporter.analysis.averages import WINDOW
from reporter.analysis.draws import last_day
from reporter.analysis.figures import band, level, tenths
from reporter.edition import HouseEffect
from reporter.models import Fit

# Leans drift over most of a year, so a point every two months shows them whole.
PATH_STEP, MOST_PATH_POINTS = pd.Timedelta(days=60), 24


def house_effects(fit: Fit) -> list[HouseEffect]:
    every, found = fit.house_effect.transpose("house", "answer", "sample"), []
    for house, rows in fit.polls.groupby("house"):
        about, reported = fit.houses.loc[house], set(rows["answer"])
        # A firm has no lean on an answer that it has never reported.
        answers = {a: n for n, a in enumerate(every.indexes["answer"]) if a in reported}
        draws = every.values[every.indexes["house"].get_loc(house)]
        first, last = rows["day"].min(), rows["day"].max()
        points = min(math.ceil((last - first) / PATH_STEP) + 1, MOST_PATH_POINTS)
        dates = pd.date_range(first, last, periods=points).normalize()
        path = fit.house_path(house, dates).to_numpy()
        found.append(
            HouseEffect(
                house=house,
                pollster=about["pollster"],
                method=about["method"],
                since=None if pd.isna(about["since"]) else about["since"].date(),
                core=round(about["core"], 3),
                polls=rows["poll"].nunique(),
                last=rows["end"].max().date(),
                effects={answer: level(draws[n]) for answer, n in answers.items()},
                dates=dates.date.tolist(),
                path={answer: band(path[:, :, n]) for answer, n in answers.items()},
            )
        )
    return found


def recent_lean(fit: Fit, answer: str) -> float | None:
    """How far the firms behind the last 30 days' plain average usually lean, together."""
    polls = fit.polls[fit.polls["answer"] == answer]
    recent = polls[polls["day"] > pd.Timestamp(last_day(fit)) - pd.Timedelta(days=WINDOW)]
    if recent.empty:
        return None
    leans = fit.house_effect.sel(answer=answer).mean("sample").to_series()
    return tenths(leans[recent["house"]].mean())
