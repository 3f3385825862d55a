"""What the rest of the package needs of a model."""

import zlib
from abc import ABC, abstractmethod
from typing import Literal

import numpy as np

from reporter.config import Series
from reporter.models.inputs.design import make_design
from reporter.models.inputs.selection import day_number, input_hash
from reporter.models.links import ARCSINE
from reporter.models.settings import Settings
from reporter.models.walks.outlying_houses import allow_for_outlying_houses
from reporter.models.walks.walk import Events, Walk
from reporter.polls.table import Polls

# A series' `step` is a logit unless it has two sides. At 50% a logit is this many points.
POINTS_PER_LOGIT = 25
FIRST_POLLS = 5  # whose mean centres the prior from which a walk starts


class Model(ABC):
    """Turns shares into independent latent walks, and levels of those walks back into shares."""

    defaults = Settings()
    points_per_step = POINTS_PER_LOGIT
    walks: list[Walk]
    answers: list[str]  # those that some poll gives
    slopes: np.ndarray  # points of each answer for a unit of each walk, at the average shares

    def __init__(self, name: str, series: Series, rows: Polls) -> None:
        self.series, self.rows = series, rows
        self.settings = self.choose_settings().with_step(
            series.step and self.points_per_step * series.step
        )
        self.design = make_design(series, self.settings, rows)
        self.break_days = tuple(sorted({int(day_number(b.date)) for b in series.breaks}))
        # Each series has random numbers of its own, which a refit shares with the full fit.
        identity = [name, *sorted(series.answers), *sorted(rows["leader"].unique())]
        self._stream = zlib.crc32("\n".join(identity).encode())
        self.build()
        if self.settings.screen_outliers:
            self.walks = [allow_for_outlying_houses(walk, self.design) for walk in self.walks]
        self.days = self.grid()

    @property
    def input_hash(self) -> str:
        return input_hash(self.series, self.rows)

    @property
    def program(self) -> Literal["stan", "pymc"]:
        """The program that NUTS samples."""
        return "stan"

    def choose_settings(self) -> Settings:
        return self.defaults

    @abstractmethod
    def build(self) -> None:
        """Set `walks`, `answers` and `slopes`."""

    @abstractmethod
    def shares(self, levels: np.ndarray, day: np.ndarray) -> np.ndarray:
        """Per cent by (answer, day, sample), from levels by (walk, day, sample)."""

    def groups(self) -> list[list[Walk]]:
        """The walks in order, in groups that share each house's noise and each period's step."""
        return [self.walks]

    def grid(self) -> np.ndarray:
        """The days that get an estimate: each one up to the end of the newest fieldwork."""
        first = min(walk.events.origin for walk in self.walks)
        return np.arange(first, day_number(self.rows["end"].max()) + 1)

    def respondent(self, walk: int, level: np.ndarray) -> np.ndarray:
        """The variance of one respondent, in a poll that reads a walk at these levels."""
        return ARCSINE.variance(level)

    def leaders(self, day: np.ndarray) -> np.ndarray | None:
        """Who is rated on each of these days, if anyone is."""
        return None

    def rng(self, purpose: str, walk: int = 0) -> np.random.Generator:
        keys = [self.series.seed, self._stream, zlib.crc32(purpose.encode()), walk]
        return np.random.Generator(np.random.SFC64(keys))

    def events(self, y: np.ndarray, shocks: dict[int, float] | None = None) -> Events:
        """Those of a walk that starts near its first readings and may jump at each break."""
        prior = float(y[~np.isnan(y)][:FIRST_POLLS].mean()), self.settings.start_sd
        elections = tuple(day_number([each.date for each in self.series.elections]).tolist())
        return Events(int(self.design.day[0]), prior, {}, self.break_days, elections, shocks or {})
