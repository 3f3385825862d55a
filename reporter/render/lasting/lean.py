"""One firm in one series: its polls against the trend, its lean over time and its scatter."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reporter.edition import HouseEffect, Poll, SeriesReport
from reporter.render.charts.plot import Dots, Line, Plot, days, span
from reporter.render.story import trends
from reporter.render.story.blocks import PANEL_HEIGHT, Block, Figure, Section, Text
from reporter.render.story.cells import Cell, Column, TableBlock
from reporter.render.story.context import Context
from reporter.render.story.houses import house_name, lean_cell

CHARTED = 3  # polls, below which a chart says no more than the table of them
PADDING = 21  # days of the trend that are shown on each side of a firm's polls
MOST_DATES = 280  # of the trend on a panel, which is about as many pixels wide


class FirmPolls(NamedTuple):
    """A firm's polls and house effects in one series, or for one of its leaders."""

    report: SeriesReport
    polls: list[Poll]  # those used, by the middle of their fieldwork
    houses: list[HouseEffect]


class Leans:
    """One series, with what all its firms' pages share worked out once."""

    def __init__(self, context: Context, series: SeriesReport) -> None:
        self.context, self.series = context, series
        self.source = context.source(series)
        self._records: dict[str, list[FirmPolls]] = {}
        self._trends: dict[tuple[str, str], Line] = {}
        for report in (part for part in series.parts if part.dates):
            own: dict[str, FirmPolls] = {}
            for poll in sorted(report.used, key=lambda poll: poll.day or dt.date.min):
                own.setdefault(poll.pollster, FirmPolls(report, [], [])).polls.append(poll)
            for house in report.houses:
                if house.pollster in own:
                    own[house.pollster].houses.append(house)
            for firm, record in own.items():
                self._records.setdefault(firm, []).append(record)
            for answer in self._charted(report):
                line = trends.estimate_line(context, report, answer, report.dates[0])
                self._trends[report.person, answer] = line

    @staticmethod
    def _charted(report: SeriesReport) -> list[str]:
        answers = [answer for answer in report.question.named if answer in report.trend]
        return answers[:1] if report.question.rates else answers

    def _name(self, report: SeriesReport, answer: str) -> str:
        label = self.context.label(report, answer)
        return f"{report.person}, {label}" if report.person else label

    def _panels(self, record: FirmPolls, answer: str) -> list[Plot]:
        """Its polls against the trend, and beside them their distances from it with its lean."""
        words, report = self.context.words, record.report
        trend = self._trends[report.person, answer]
        polls = [poll for poll in record.polls if poll.shares.get(answer) is not None]
        if len(polls) < CHARTED or trend.band is None:
            return []
        x, y = days(poll.day for poll in polls if poll.day), [p.shares[answer] for p in polls]
        near = np.flatnonzero((trend.x >= x[0] - PADDING) & (trend.x <= x[-1] + PADDING))
        near = np.union1d(near[:: len(near) // MOST_DATES + 1], near[-1:])
        dots = Dots(x, np.array(y), polls=polls, answer=answer, bold=True)
        band = trend.band[0][near], trend.band[1][near]
        name, colour = self._name(report, answer), trend.colour
        model = Line("", colour, trend.x[near], trend.y[near], band, dots, weight="thin", name=name)
        cuts = trends.cuts(report, report.dates[0])
        against = Plot([model], words("firm.against", name=name), cuts, readout=True)

        distances = dots.y - np.interp(x, trend.x, trend.y)
        known = np.flatnonzero(np.isfinite(distances))
        apart = Dots(x[known], distances[known], polls=[polls[n] for n in known])
        lines = [
            self._lean(house, answer, polls, colour)
            for house in record.houses
            if answer in house.effects
        ]
        # An empty line along the trend's dates gives the two panels one axis.
        blank = np.full(len(model.x), np.nan)
        lines.append(Line("", colour, model.x, blank, dots=apart, weight="dots", name=name))
        changes = [(day, "") for day in days({h.since for h in record.houses if h.since})]
        title = words("firm.lean", name=name)
        lean = Plot(lines, title, changes, rule=0, per_cent=False, signed=True, readout=True)
        return [against, lean] if len(known) else []

    def _lean(self, house: HouseEffect, answer: str, polls: Sequence[Poll], colour: str) -> Line:
        if path := house.path.get(answer):
            x = days(house.dates)
            mean, lower, upper = (np.array(c, float) for c in (path.mean, path.lower, path.upper))
        else:
            # An edition of format 1 has only the mean over the house's polls.
            own = days(
                poll.day
                for poll in polls
                if poll.day
                and poll.house_since == house.since
                and house.method in ("", poll.method)
            )
            x, level = np.unique(own), house.effects[answer]
            mean, lower, upper = (
                np.full(len(x), v) for v in (level.mean, level.lower, level.upper)
            )
        return Line("", colour, x, mean, (lower, upper), name=house_name(self.context, house))

    def _figure(self, firm: str, records: Sequence[FirmPolls]) -> list[Figure]:
        context, words = self.context, self.context.words
        plots = [
            plot
            for record in records
            for answer in self._charted(record.report)
            for plot in self._panels(record, answer)
        ]
        if not plots:
            return []
        title = words("firm.chart", firm=firm)
        subtitle = words("firm.chart_subtitle", series=context.title(self.series))
        note = words(
            "firm.chart_note",
            cut=any(span(p)[0] < day <= span(p)[1] for p in plots for day, _ in p.breaks),
            flat=not all(house.path for record in records for house in record.houses),
            derived=bool(self.series.primaries),
            rescaled=any(poll.printed for record in records for poll in record.polls),
        )
        name, alt = context.id(self.series, "firm"), f"{title}. {subtitle}."
        return [Figure(name, title, subtitle, alt, plots, note, True, PANEL_HEIGHT, self.source)]

    def _table(self, records: Sequence[FirmPolls]) -> list[TableBlock]:
        context, words, series = self.context, self.context.words, self.series
        houses = [(record.report, house) for record in records for house in record.houses]
        answers = [a for a in series.question.named if any(a in h.effects for _, h in houses)]
        rows = [
            [
                Cell(house_name(context, house), report.person),
                Cell(words.count(house.polls)),
                *(lean_cell(context, house.effects.get(answer)) for answer in answers),
            ]
            for report, house in houses
        ]
        columns = [Column(words("firm.firm"), "text"), Column(words("firm.polls"))]
        columns += [Column(context.label(series, answer)) for answer in answers]
        return [TableBlock(words("firm.table"), columns, rows, words("firm.table_note"))]

    def _scatter(self, firm: str, report: SeriesReport) -> list[Text]:
        scatters = report.methods.scatter if report.methods else ()
        name = self._name(report, report.answers[0])
        return [
            Text(self.context.words("firm.scatter", scatter=scatter, name=name))
            for scatter in scatters
            if scatter.pollster == firm
        ]

    def section(self, firm: str) -> Section | None:
        if not (records := self._records.get(firm)):
            return None
        context, blocks = self.context, list[Block]()
        blocks += self._figure(firm, records)
        compared = [record for record in records if len(record.report.houses) > 1 and record.houses]
        blocks += self._table(compared) if compared else [Text(context.words("firm.alone"))]
        blocks += [text for record in records for text in self._scatter(firm, record.report)]
        series = self.series
        return Section(context.id(series, "series"), context.title(series), blocks, series.name)
