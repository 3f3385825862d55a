"""Two sides that add to 100: one walk, which is one side's share."""

import numpy as np

from reporter.models.engines.model import Model
from reporter.models.links import ARCSINE
from reporter.models.walks.walk import make_walk


class Sides(Model):
    points_per_step = 100  # its `step` is a proportion
    link = ARCSINE

    def side(self) -> str:
        """The side that walks, chosen so that the order in the config changes nothing."""
        return min(self.series.answers)

    def build(self) -> None:
        self.answers, side = list(self.series.answers), self.side()
        self.signs = np.array([1 if answer == side else -1 for answer in self.answers], np.float32)
        share = self.design.shares[:, self.answers.index(side)]
        y, respondent = self.link.forward(share), self.link.variance(share)
        self.walks = [make_walk(side, self.design, self.settings, self.events(y), y, respondent)]
        self.slopes = self.signs[:, None] * self.link.slope(share.mean())

    def shares(self, levels: np.ndarray, day: np.ndarray) -> np.ndarray:
        return 50 + (self.link.back(levels) - 50) * self.signs[:, None, None]
