"""The new polls beside what the model expected, and those that were newly set aside."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable

from reporter.edition import UNUSUAL, Poll, SeriesReport
from reporter.render.addresses import POLLS_PAGE, web_link
from reporter.render.story import trends
from reporter.render.story.blocks import Block, Section, paragraph
from reporter.render.story.cells import MOST_COLUMNS, Cell, Column, Link, TableBlock
from reporter.render.story.context import Context, followed
from reporter.render.story.reasons import reason
from reporter.render.story.rescaling import rescaled_from

MOST_NEW, MOST_SET_ASIDE = 60, 20
# These set aside a row, but not its poll, which is used through another row.
ROUTINE = ("population", "scenario")


def _newest_first(polls: Iterable[Poll]) -> list[Poll]:
    # A held poll may have no date, and then it needs attention most.
    return sorted(polls, key=lambda poll: poll.end or dt.date.max, reverse=True)


def _poll_cell(context: Context, poll: Poll) -> Cell:
    words, start, end = context.words, poll.start or poll.end, poll.end or poll.start
    fields = "MMMd" if start and start.year == context.edition.date.year else "yMMMd"
    detail = words(
        "polls.detail",
        fieldwork=words.span(min(start, end), max(start, end), fields) if start and end else "",
        sample=poll.sample_size,
        corrected=poll.news == "corrected" and poll.status == "used",
    )
    return Cell(poll.pollster, detail, web_link(poll.link), firm=poll.pollster)


def _figure_cell(context: Context, poll: Poll | None, answer: str) -> Cell:
    share = poll.shares.get(answer) if poll else None
    if poll is None or share is None:
        return Cell("–")
    words, distance = context.words, poll.distance(answer)
    unusual = abs(poll.z.get(answer, 0)) >= UNUSUAL
    text = words.number(share) + ("" if rescaled_from(poll, answer) is None else "†")
    detail = "" if distance is None else words.signed(distance) + ("*" if unusual else "")
    return Cell(text, detail, strong=unusual)


def _answers(series: SeriesReport) -> list[str]:
    """Those that say something of their own, and that a new poll gives."""
    polled = {answer for poll in series.new_polls for answer in poll.shares}
    answers = dict.fromkeys([*followed(series), *series.answers])
    return [answer for answer in answers if answer in polled and answer in series.question.named]


def _new_table(context: Context, group: list[SeriesReport], *, explain: bool) -> TableBlock:
    """One row for each poll, across the series that it feeds."""
    words = context.words
    polls = _newest_first({p.id: p for s in reversed(group) for p in s.new_polls}.values())
    columns = [Column(words("polls.poll"), "text")]
    rows = [[_poll_cell(context, poll)] for poll in polls[:MOST_NEW]]
    for series in group:
        own = {poll.id: poll for poll in series.new_polls}
        heading = series.person or (
            context.title(series) if len(context.edition.series) > 1 else ""
        )
        for answer in _answers(series):
            columns.append(Column(context.label(series, answer), group=heading))
            for poll, row in zip(polls, rows, strict=False):
                row.append(_figure_cell(context, own.get(poll.id), answer))
    note = words(
        "polls.note",
        explain=explain,
        unusual=any(cell.strong for row in rows for cell in row),
        no_samples=not any(poll.sample_size for poll in polls),
        adjusted=any(cell.text.endswith("†") for row in rows for cell in row[1:]),
        more=len(polls) - len(rows),
    )
    return TableBlock(
        words("polls.table"), columns, rows, note, Link(words("polls.all"), POLLS_PAGE)
    )


def _groups(every: Iterable[SeriesReport]) -> list[list[SeriesReport]]:
    """Series with new polls, as many to a table as its width allows."""
    groups: list[list[SeriesReport]] = []
    for series in (series for series in every if series.new_polls):
        if groups and sum(len(_answers(s)) for s in (*groups[-1], series)) <= MOST_COLUMNS:
            groups[-1].append(series)
        else:
            groups.append([series])
    return groups


def _is_news(context: Context, poll: Poll) -> bool:
    """A first edition accounts for the last year's polls, and a later one for what has changed."""
    edition = context.edition
    if poll.cause and poll.cause.code in ROUTINE:
        return False
    if edition.previous:
        return bool(poll.news)
    return not poll.end or poll.end > edition.date - trends.YEAR


def _set_aside(context: Context) -> tuple[str, list[TableBlock]]:
    words = context.words
    polls: dict[tuple[str, str, str], Poll] = {}
    affected: dict[tuple[str, str, str], dict[str, None]] = {}
    for series in context.edition.series.values():
        for poll in (poll for poll in series.set_aside if _is_news(context, poll)):
            key = poll.id, poll.status, reason(words, poll)
            polls[key] = poll
            affected.setdefault(key, {})[context.title(series)] = None
    if not polls:
        return "", []
    keys = sorted(polls, key=lambda key: polls[key].end or dt.date.max, reverse=True)
    several = len(context.edition.series) > 1
    rows = [
        [
            _poll_cell(context, polls[key]),
            Cell(words(f"aside.{polls[key].status}")),
            Cell(key[2], words.listed(affected[key]) if several else ""),
        ]
        for key in keys[:MOST_SET_ASIDE]
    ]
    counts = Counter(status for _, status in {key[:2] for key in keys})
    each = [words(f"aside.{status}_count", count=count) for status, count in sorted(counts.items())]
    columns = [Column(words(key), "text") for key in ("polls.poll", "aside.status", "aside.reason")]
    note = words("aside.more", more=len(keys) - len(rows)) if len(keys) > len(rows) else ""
    table = TableBlock(
        words("aside.table"), columns, rows, note, Link(words("polls.all"), POLLS_PAGE)
    )
    return words("aside.text", each=each, first=not context.edition.previous), [table]


def polls(context: Context) -> Section:
    edition, words = context.edition, context.words
    every = [part for series in edition.series.values() for part in series.parts]
    news = [poll for series in every for poll in series.new_polls]
    corrected = {poll.id for poll in news if poll.news == "corrected"}
    new = {poll.id: poll.pollster for poll in news if poll.id not in corrected}
    text = words(
        "polls.text" if edition.previous else "polls.first_text",
        new=len(new),
        firms=len(set(new.values())),
        corrected=len(corrected),
        previous=edition.previous,
    )
    aside, left_out = _set_aside(context)
    blocks: list[Block] = [paragraph(text, aside)]
    # A figure that was worked out from primary votes would pass for the firm's own.
    asked = [series for series in every if not series.primaries or series is edition.headline]
    for number, group in enumerate(_groups(asked)):
        blocks += _new_table(context, group, explain=number == 0).in_parts()
    return Section("polls", words("polls.title"), blocks + left_out)
