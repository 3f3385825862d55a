"""Refits on what was known at the time, scored against next month's polls or an election."""

from reporter.backtest.origins import backtest
from reporter.backtest.scores import score

__all__ = ["backtest", "score"]
