"""An edition's title: the headline's finding, no stronger than its verdicts."""

from reporter.edition import Gap, SeriesReport
from reporter.render.story import contests, rescaling, seats_news
from reporter.render.story.changes import clear_change
from reporter.render.story.context import Context, is_field, ranked

MOST_NAMED = 3
CONTENDERS = 6  # of a field. A move further down is no headline.


def _news(context: Context, series: SeriesReport, answer: str) -> float | None:
    return None if context.dated(series) else clear_change(series.standings[answer])


def _level_with(gap: Gap) -> list[str]:
    """The answer that is ahead in a gap, and all that are too close to it to call."""
    return [gap.ahead, *(gap.close or [gap.behind])] if gap.verdict == "too-close" else []


def _race(context: Context, series: SeriesReport) -> str:
    words, gap = context.words, series.order[0]
    level, second = (series.standings[answer].level.mean for answer in (gap.ahead, gap.behind))
    ahead, facts = gap.ahead, {"level": level, "change": _news(context, series, gap.ahead)}
    # To name one runner-up would settle a place that the fit does not.
    if len(firsts := _level_with(gap)) > 2:
        return words("title.open_first", ahead=ahead, firsts=firsts, **facts)
    seconds = _level_with(series.order[1]) if len(series.order) > 1 else []
    if seconds and gap.verdict == "clear":
        return words("title.open_second", ahead=ahead, seconds=seconds, **facts)
    return words(f"title.{gap.verdict}", ahead=ahead, behind=gap.behind, second=second, **facts)


def _level(context: Context, series: SeriesReport) -> str:
    answer = series.main_answer
    facts = {"level": series.standings[answer].level.mean, "change": _news(context, series, answer)}
    if series.question.rates and answer == "approve":
        return context.words("title.approval", leader=series.leader, **facts)
    subject = context.subject(series, answer) if series.question.rates else answer
    return context.words("title.level", answer=subject, **facts)


def _people(context: Context, series: SeriesReport) -> str:
    """Whoever has moved most, if anyone clearly has, and otherwise the first few ratings."""
    rated = [person for person in series.people if person.standings]
    mover = max(rated, key=lambda person: abs(_news(context, person, person.main_answer) or 0))
    if len(rated) == 1 or _news(context, mover, mover.main_answer):
        return _level(context, mover)
    levels = [(each.person, each.standings[each.main_answer].level.mean) for each in rated]
    subject = context.measure(series, mover.main_answer)
    return context.words("title.people", subject=subject, levels=levels[:MOST_NAMED])


def _qualified(context: Context, series: SeriesReport, finding: str) -> str:
    """A title travels alone, so its figures must not pass for those of another question."""
    words, question = context.words, series.question
    if question.two_sided and contests.by_preferences(context, series):
        return words("title.two_party", finding=finding)
    every = context.edition.series.values()
    if question.two_sided and any(is_field(s) and s.question.electoral for s in every):
        finding = words("title.head_to_head", finding=finding)
    if rescaling.much_rescaled(series):
        finding = words("title.decided", finding=finding)
    # Without the error that all polls share, a lead says nothing of how a vote would go.
    if not question.electoral and not context.dated(series):
        finding = words("title.in_polls", finding=finding)
    return finding


def finding(context: Context, series: SeriesReport) -> str:
    """A series in a few words, fit for a title."""
    words = context.words
    if series.state != "estimated":
        who = {"leader": series.leader, "again": series.re_elected}
        return words(f"title.{series.state}", series=context.title(series), **who)
    if series.people:
        text = _people(context, series)
    elif series.order and series.question.competing:
        text = _qualified(context, series, _race(context, series))
    else:
        text = _level(context, series)
    if context.dated(series):
        text = words("title.dated", finding=text, day=series.day)
    return words.capital(text)


def _main_news(context: Context) -> str:
    """Any news of seats, or else the headline's finding, with a quiet month's clearest move."""
    if about_seats := seats_news.title(context):
        return about_seats
    headline = context.edition.headline
    text = finding(context, headline)
    first = (ranked(headline) or [headline.main_answer])[0]
    if first not in headline.standings or context.dated(headline):
        return text
    moves = [
        (change, answer, series)
        for series in context.edition.series.values()
        if is_field(series) and (series.question.electoral or series is headline)
        for answer in ranked(series)[:CONTENDERS]
        if (change := _news(context, series, answer))
    ]
    if not moves or _news(context, headline, first):
        return text
    change, answer, series = max(moves, key=lambda move: abs(move[0]))
    return context.words(
        "title.with_move",
        finding=text,
        answer=answer,
        change=change,
        level=series.standings[answer].level.mean,
        other=series is not headline,
        series=context.title(series),
        preferences=series.implied is not None,
    )


def title(context: Context) -> str:
    """The news, under the series' title where the answers alone do not say what was asked."""
    series, news = context.edition.headline, _main_news(context)
    choice = series.question.competing and not series.question.electoral
    says_more = series.title and not all(answer in series.title for answer in series.answers)
    if series.state == "estimated" and ((choice and says_more) or context.has_twin(series)):
        return context.words("title.question", finding=news, series=context.title(series))
    return news
