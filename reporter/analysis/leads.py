"""Who is ahead, and how sure that is."""

from reporter.analysis.draws import draws_on, last_day, levels_on
from reporter.analysis.figures import chance, level
from reporter.analysis.standings import change_verdict
from reporter.backtest.shared_error import election_draws
from reporter.edition import Gap
from reporter.models import Fit
from reporter.polls.table import Polls

# A lead passes the same tests as a change.
LEADS = {"up": "clear", "probably-up": "probable"}


def order(fit: Fit, table: Polls) -> list[Gap]:
    """Each rival's lead over the next. A vote's allows for the error that all polls share."""
    question, day = fit.series.question, last_day(fit)
    polled, levels = draws_on(fit, day), levels_on(fit, day)
    draws = election_draws(fit, table, day) if question.electoral and polled else polled
    rivals = [answer for answer in question.rivals or question.answers if answer in polled]
    rivals.sort(key=lambda answer: (-levels[answer].mean, -polled[answer].mean()))

    def gap(ahead: str, behind: str) -> Gap:
        leads, shown = draws[ahead] - draws[behind], levels[ahead].mean - levels[behind].mean
        points = level(leads, shown)
        return Gap(
            ahead=ahead,
            behind=behind,
            points=points,
            chance=chance(leads > 0),
            verdict=LEADS.get(change_verdict(leads, points), "too-close"),
            in_polls=level(polled[ahead] - polled[behind], shown) if question.electoral else None,
        )

    gaps = []
    for place, ahead in enumerate(rivals[:-1]):
        below = [gap(ahead, behind) for behind in rivals[place + 1 :]]
        close = tuple(each.behind for each in below if each.verdict == "too-close")
        gaps.append(below[0].model_copy(update={"close": close}))
    return gaps
