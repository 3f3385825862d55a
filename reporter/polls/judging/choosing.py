"""Which one of a poll's rows a series uses: by source, population and scenario."""

from reporter.polls.judging.identity import field_of
from reporter.polls.judging.rules import Rules
from reporter.polls.judging.verdict import Verdict
from reporter.polls.text import key
from reporter.questions import Question
from reporter.reasons import Reason
from reporter.store.polls import Stored

CONFLICT = Reason("conflict", "another row gives the same poll with other figures")
SCENARIO = Reason("scenario", "the same poll is used with a field that better matches the answers")
# Answers that add to this many points fewer than in another row were offered among more rivals.
WIDER_FIELD = 10


def choose(
    verdicts: list[Verdict], poll: list[Stored], question: Question, rules: Rules
) -> list[Verdict]:
    """The row to use, then those of the others that are worth listing, with their reasons."""
    sources = list(dict.fromkeys(row.source for row in poll))
    best, *others = sorted(
        verdicts,
        key=lambda v: (
            v.status != "used",
            sources.index(v.row.source),
            rules.preference(v.row.record),
            _mismatch(v, question, rules),
        ),
    )
    shown = [best]
    for other in others:
        if other.row.source != best.row.source:
            # Another source's copy of the poll is news only where something is wrong with it.
            if other.status == "held":
                shown.append(other)
        elif _set_aside(other, best, question, rules):
            shown.append(other)
    _number(shown, poll)
    latest = poll[0]
    if best.row.source != latest.source and not (
        latest.record.faults.get("") or latest.record.doubt
    ):
        best.reference = latest.record
    return shown


def _set_aside(other: Verdict, best: Verdict, question: Question, rules: Rules) -> bool:
    """Give a row its reason for yielding to the best of its source. False if it only repeats it."""
    population = best.row.record.population
    if best.status == "used" and _other_scenario(best, other, question, rules):
        if other.status in ("used", "held"):
            other.set_aside("excluded", SCENARIO)
    elif other.status != "used":
        pass  # it has a reason already
    elif key(other.row.record.population) != key(population):
        text = f"the same poll is used for {population or 'another population'}"
        other.set_aside("excluded", Reason("population", text))
    elif other.shares == best.shares:
        return False
    elif not other.accepted:
        other.set_aside("held", CONFLICT)
    return True


def _mismatch(verdict: Verdict, question: Question, rules: Rules) -> tuple[object, ...]:
    """Least for the scenario that offers the most answers, the earliest listed, and least else.

    Who is offered comes before any figure, so that a firm's choice is the same from poll to poll.
    """
    absent = [answer not in verdict.shares for answer in question.answers]
    return sum(absent), absent, _unlisted(verdict, question, rules), -round(_total(verdict), -1)


def _unlisted(verdict: Verdict, question: Question, rules: Rules) -> float:
    """What a row gives to candidates whom it names and the series does not."""
    if (verdict.row.source, verdict.series) in rules.pooled:
        return round(verdict.shares.get(question.remainder or "", 0), 1)
    return sum(verdict.row.record.unmapped.get(verdict.series, {}).values())


def _total(verdict: Verdict) -> float:
    return sum(verdict.printed.get(answer) or 0 for answer in verdict.shares)


def _other_scenario(best: Verdict, other: Verdict, question: Question, rules: Rules) -> bool:
    """Whether a row offered other rivals. One that cannot be read may have offered any."""
    ours, theirs = best.row.record, other.row.record
    if not question.competing or theirs.faults.get(other.series) or theirs.doubt:
        return False
    if field_of(ours, best.series) != field_of(theirs, best.series):
        return True
    if (best.row.source, best.series) in rules.pooled:
        return _unlisted(best, question, rules) != _unlisted(other, question, rules)
    return not question.remainder and _total(best) - _total(other) >= WIDER_FIELD


def _number(shown: list[Verdict], poll: list[Stored]) -> None:
    """The chosen row takes the id of the poll's first row, which so outlasts any later choice."""
    first = min(poll, key=lambda row: row.id)
    for other in shown[1:]:
        if other.row is first:
            other.poll = f"{first.tag}-2"
    shown[0].poll = first.tag
