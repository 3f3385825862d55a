"""An edition in a few sentences, for the top of its page and for feeds, previews and posts."""

import datetime as dt

from reporter.edition import SeriesReport
from reporter.render.story import changes, contests, findings, rescaling, seats_news
from reporter.render.story.blocks import joined
from reporter.render.story.context import Context

MOST_FIGURES = 5
MOST_DIGESTS = 2


def movers(context: Context, series: SeriesReport) -> list[str]:
    """A phrase for each of several leaders whose ratings have clearly changed."""
    found = []
    for person in series.people:
        # Approval is the plainest figure, and the net rating may show a move that it does not.
        figures = dict.fromkeys((person.main_answer, "net", *person.answers))
        moves = (
            (figure, points)
            for figure in figures
            if figure in person.standings
            and (points := changes.clear_change(person.standings[figure]))
        )
        if (move := next(moves, None)) and not context.edition.stale(person):
            subject, when = context.subject(person, move[0]), changes.measured_from(context, person)
            found.append(context.words("people.move", subject=subject, points=move[1], when=when))
    return found


def _people(context: Context, series: SeriesReport, *, dated: bool) -> str:
    words, rated = context.words, [person for person in series.people if person.standings]
    # An old rating must not stand undated among fresh ones.
    fresh = [person for person in rated if not context.edition.stale(person)] or rated
    text = words(
        "digest.people",
        series=context.title(series),
        subject=context.measure(series, rated[0].main_answer),
        levels=[(p.person, p.standings[p.main_answer].level.mean) for p in fresh][:MOST_FIGURES],
        day=series.day if dated else None,
    )
    moves = movers(context, series)
    return f"{text} {words('people.moves', moves=moves)}" if moves else text


def digest(context: Context, series: SeriesReport, day_given: dt.date | None = None) -> str:
    """A series' figures in a sentence. Old ones are dated, unless the reader has just been told."""
    if series.state != "estimated":
        return findings.no_estimate(context, series)
    stale = context.edition.stale(series) and series.day != day_given
    if series.people:
        return _people(context, series, dated=stale)
    rates = series.question.rates
    answers = [a for a in findings.shown_answers(series) if not rates or a in series.answers]
    return context.words(
        "digest.ratings" if rates else "digest.votes",
        series=context.title(series),
        leader=None if context.has_twin(series) else series.leader,
        figures=[(context.label(series, a), series.standings[a].level.mean) for a in answers],
        day=series.day if stale else None,
        decided=rescaling.among_decided(series),
    )


def digests(context: Context) -> list[str]:
    """The first few of the other series, and any with seats or whose leaders have clearly moved."""
    headline, *rest = context.edition.series.values()
    others = [
        series
        for series in rest
        if series.state == "estimated"
        # Another measure of the headline's contest is news only if it disagrees.
        and not (series.primaries and set(series.answers) == set(headline.answers))
    ]
    day_given = headline.day if headline.state == "estimated" else None
    return [
        joined(digest(context, series, day_given), seats_news.summary(context, series))
        for place, series in enumerate(others)
        if place < MOST_DIGESTS or movers(context, series) or series.parliament
    ]


def warnings(context: Context, *, brief: bool = False) -> list[str]:
    """What must go wherever the title goes. `brief` is for posts with little room."""
    found = contests.disagreements(context, brief)
    if hinge := context.edition.influence.hinge:
        subject = context.subject(context.headline, context.headline.main_answer)
        key = "post.hinge" if brief else "digest.hinge"
        found.insert(0, context.words(key, hinge=hinge, subject=subject))
    return found


def _headline(context: Context, series: SeriesReport) -> str:
    if series.state != "estimated":
        return findings.no_estimate(context, series)
    if series.people:
        return _people(context, series, dated=True)
    answer, question = series.main_answer, series.question
    no_answer = series.standings.get("no_answer") if question.competing else None
    return context.words(
        "digest.summary",
        series="" if question.rates and not context.has_twin(series) else context.title(series),
        subject=context.subject(series, answer),
        standing=series.standings[answer],
        day=series.day,
        when=changes.measured_from(context, series),
        decided=rescaling.among_decided(series),
        no_answer=no_answer and no_answer.level.mean,
        event=series.unpolled_break,
    )


def summary(context: Context) -> str:
    series = context.edition.headline
    return joined(
        _headline(context, series), seats_news.summary(context, series), *warnings(context)
    )
