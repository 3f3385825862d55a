"""What a page's script needs to say what is under the pointer: estimates, and the dots' polls.

Days are given as steps and figures in tenths, which halves the bytes.
"""

from math import ceil
from typing import Any

import numpy as np

from reporter.edition import Poll
from reporter.render.charts import thin
from reporter.render.charts.canvas import Frame
from reporter.render.charts.draw import drawn_dots
from reporter.render.charts.plot import DETAILS, Line, Plot, printed
from reporter.render.wording import Words

PIXELS_PER_DATE = 1.5
MOST_NAMED = 30_000  # dots on one line. More than that would never fit a page's weight.
SAME = -1  # in place of a printed figure that is the one drawn
PHRASES = ("nearest", "explore", "as_printed", "rescaled", "worked_out", "more_polls")


def _tenths(values: np.ndarray) -> list[int | None]:
    # Python's rounding, which is that of the printed figures. NumPy's differs at a half.
    return [round(round(value, 1) * 10) if value == value else None for value in values.tolist()]


def _steps(positions: Any) -> list[int]:
    return np.diff(np.rint(positions), prepend=0).astype(int).tolist()


def _dates(lines: list[Line], most: int) -> np.ndarray:
    """About `most` of the positions that have an estimate, with the end of every line."""
    known = [line.x[np.isfinite(line.y)] for line in lines]
    every = np.unique(np.concatenate([np.empty(0), *known]))
    ends = [end for x in known for end in (*x[:1], *x[-1:])]
    return np.union1d(every[:: max(1, ceil(len(every) / most))], ends)


def _estimates(plot: Plot, line: Line, dates: np.ndarray) -> list[list[int | None]]:
    """The line and its band on `dates`, as they are drawn: with nothing across a gap or break."""
    curves = (line.y, *(line.band or ()))
    found = np.full((len(curves), len(dates)), np.nan)
    for part in thin.unbroken(line, [position for position, _ in plot.breaks]):
        within = (dates >= line.x[part[0]]) & (dates <= line.x[part[-1]])
        found[:, within] = [np.interp(dates[within], line.x[part], c[part]) for c in curves]
    return [_tenths(curve) for curve in found]


def _listed(plot: Plot, frame: Frame, line: Line) -> list[int]:
    """Which dots are named: all, even those hidden under others, unless the page is too heavy."""
    if not line.dots.polls:
        return []
    if plot.detail == min(DETAILS) or len(line.dots.x) > MOST_NAMED:
        return drawn_dots(frame, plot, line).tolist()
    return list(range(len(line.dots.x)))


def _figures(drawn: float, own: float | None) -> tuple[float, float | None]:
    """A dot's figure in tenths, and its firm's own figure if that differs as it would be shown."""
    if own is None or abs(own - drawn) >= 0.05:
        return round(round(drawn, 1) * 10), own
    tenths = round(own * 10, 1)
    return int(tenths) if tenths == int(tenths) else tenths, SAME


def readout(plot: Plot, frame: Frame, words: Words) -> dict[str, Any]:
    shown = {n: line for n, line in enumerate(plot.lines) if line.weight != "context"}
    most = int(frame.width / PIXELS_PER_DATE * plot.detail)
    dates = _dates([line for line in shown.values() if line.weight != "dots"], most)
    listed = {number: _listed(plot, frame, line) for number, line in shown.items()}
    # One poll gives a dot on each of several lines, and is described once.
    polls: dict[str, tuple[float, Poll]] = {
        line.dots.polls[n].id: (line.dots.x[n], line.dots.polls[n])
        for number, line in shown.items()
        for n in listed[number]
    }
    ordered = sorted(polls.values(), key=lambda dated: dated[0])
    place = {poll.id: number for number, (_, poll) in enumerate(ordered)}
    firms = {name: n for n, name in enumerate(dict.fromkeys(p.pollster for _, p in ordered))}

    lines = []
    for number, line in shown.items():
        kept, dots = listed[number], line.dots
        figures = [_figures(float(dots.y[n]), printed(dots.polls[n], dots.answer)) for n in kept]
        own = [figure for _, figure in figures]
        lines.append({
            "number": number,
            "label": plot.name(line),
            "values": [] if line.weight == "dots" else _estimates(plot, line, dates),
            "polls": _steps([place[dots.polls[n].id] for n in kept]),
            "shares": [share for share, _ in figures],
            "printed": own if any(figure != SAME for figure in own) else [],
        })  # fmt: skip
    return {
        "dates": _steps(dates),
        "lines": lines,
        "firms": list(firms),
        "polls": {
            "days": _steps([day for day, _ in ordered]),
            "lengths": [(p.end - p.start).days if p.start and p.end else 0 for _, p in ordered],
            "firms": [firms[poll.pollster] for _, poll in ordered],
        },
        "unit": "signed" if plot.signed else "percent" if plot.per_cent else "number",
        "counts": plot.x_label if plot.x_axis == "count" else None,
        "words": {key: words(f"page.{key}") for key in PHRASES},
    }
