"""Which leader's term a day falls in."""

import datetime as dt
from collections.abc import Iterable

import numpy as np
import pandas as pd

from reporter.config.series import Term
from reporter.models import Fit, day_number, terms_of


def fitted_terms(fit: Fit) -> tuple[Term, ...]:
    """A rating's terms: the tracker's, or else those of the leaders that polls name."""
    return terms_of(fit.series, fit.polls) if fit.series.question.rates else ()


def handovers(fit: Fit) -> list[dt.date]:
    """The days on which one term gave way to the next."""
    return [term.start for term in fitted_terms(fit)[1:]]


def term_numbers(handovers: Iterable[dt.date], days: Iterable[pd.Timestamp]) -> np.ndarray:
    """The term that each day falls in, counted from zero."""
    return day_number(list(handovers)).searchsorted(day_number(days), "right")


def new_leader_since(fit: Fit, day: dt.date, until: dt.date = dt.date.max) -> bool:
    return any(day < start <= until for start in handovers(fit))
