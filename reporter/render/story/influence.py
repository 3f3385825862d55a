"""What the headline would be without one poll or one firm."""

import datetime as dt
from dataclasses import replace

from reporter.edition import Without, WithoutFirm, WithoutPoll
from reporter.render.charts.plot import Line, Plot, Point, days
from reporter.render.palette import INK
from reporter.render.story import rescaling, trends
from reporter.render.story.blocks import Block, Figure, Section, Text, paragraph
from reporter.render.story.context import Context

CHARTED = dt.timedelta(days=273)  # nine months, in which one poll's effect can still be seen
LATEST = dt.timedelta(days=14)  # for an older outlier, later polls have shown what it was


def _result(context: Context, without: Without, key: str) -> str:
    series = context.headline
    if without.shift is None:
        return context.words("without.too_few")
    return context.words(
        key,
        subject=context.subject(series, without.answer),
        level=without.levels[without.answer],
        shift=without.shift,
        now=series.standings[without.answer].level.mean,
    )


def _figure(context: Context, without: Without, name: str, alt: str) -> list[Figure]:
    words, series, answer = context.words, context.headline, without.answer
    if without.trend is None or not without.levels:
        return []
    since = max(series.dates[-1] - CHARTED, trends.recent(series))
    kind, points = "firm", []
    if isinstance(without, WithoutPoll):
        day = without.start + (without.end - without.start) // 2
        since, kind = min(since, day), "poll"
        points.append(Point(days([day])[0], without.share, INK, "ring", without.pollster))
    everything = trends.trend_line(context, series, answer, since)
    x, y = trends.values(series, without.trend, since)
    y[-1] = without.levels[answer].mean
    label = words(f"without.{kind}_label", pollster=without.pollster)
    other = Line(label, INK, x, y, value=words.per_cent(y[-1]), weight="thin", dash=4)
    plot = Plot(
        [replace(everything, label=words("without.all")), other],
        breaks=trends.breaks(series, since),
        points=points,
        rule=50 if series.question.two_sided else None,
        readout=True,
    )
    title = words(f"without.{kind}_chart", pollster=without.pollster, shift=without.shift)
    subtitle, source = trends.subtitle(context, series, [plot], answer), context.source(series)
    return [Figure(f"without-{name}", title, subtitle, alt, [plot], height=270, source=source)]


def _poll(context: Context, poll: WithoutPoll, key: str, name: str) -> list[Block]:
    words, series = context.words, context.headline
    listed = next((each for each in series.used if each.id == poll.id), None)
    this_year = poll.end.year == context.edition.date.year
    opening = words(
        f"without.{key}",
        poll=poll,
        # Other questions' polls may have surprised more.
        series=context.title(series) if len(context.edition.series) > 1 else "",
        day=series.day,
        fieldwork=words.span(poll.start, poll.end, "MMMMd" if this_year else "yMMMMd"),
        subject=context.subject(series, poll.answer),
        printed=listed and rescaling.rescaled_from(listed, poll.answer),
    )
    sentences = [opening, _result(context, poll, "without.poll_result")]
    alt = " ".join(sentences)
    if poll.implied and key != "ordinary" and not series.primaries:
        sentences.append(words("without.implied", implied=poll.implied))
    # Leaving out a high poll usually lowers the estimate, and a reader will ask if it does not.
    if (poll.shift or 0) * poll.z > 0 and key != "ordinary":
        sentences.append(words("without.contrary"))
    elif (
        poll.verdict == "unusual"
        and poll.shift is not None
        and poll.end > series.dates[-1] - LATEST
    ):
        sentences.append(words("without.kept"))
    return [paragraph(*sentences), *_figure(context, poll, name, alt)]


def _firm(context: Context, firm: WithoutFirm) -> list[Block]:
    subject = context.subject(context.headline, firm.answer)
    opening = context.words("without.firm", firm=firm, subject=subject)
    text = f"{opening} {_result(context, firm, 'without.firm_result')}"
    return [Text(text), *_figure(context, firm, "firm", text)]


def influence(context: Context) -> Section | None:
    found, blocks = context.edition.influence, []
    for number, poll in enumerate(found.named, 1):
        blocks += _poll(context, poll, "named", f"named-{number}")
    if found.poll and found.poll.id not in {poll.id for poll in found.named}:
        blocks += _poll(context, found.poll, found.poll.verdict, "poll")
    title = context.words("without.title" if blocks else "without.firm_title")
    if found.firm:
        blocks += _firm(context, found.firm)
    return Section("without", title, blocks) if blocks else None
