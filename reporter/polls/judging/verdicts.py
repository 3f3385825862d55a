"""Which stored rows count: a verdict for each poll, series and leader, by the tracker's rules."""

import datetime as dt
from collections import defaultdict, deque
from collections.abc import Sequence

from reporter.config import Series, Tracker
from reporter.polls.judging.choosing import choose
from reporter.polls.judging.flows import by_flows
from reporter.polls.judging.identity import FEW_FIGURES, LOOK_BACK, distance, group_polls
from reporter.polls.judging.leaders import Rated, whom
from reporter.polls.judging.rules import Rules, for_series
from reporter.polls.judging.screening import History, screen
from reporter.polls.judging.verdict import Verdict
from reporter.polls.text import key
from reporter.reasons import Reason
from reporter.store.polls import Record, Stored

WITHDRAWN = Reason("withdrawn", "its source no longer lists it")
RESULT = Reason("result", "its date and figures are an election's, so it is no poll")
NOBODY = Rated("")
# A result may be dated when the count ends, and rounded to one decimal.
COUNTING_DAYS, ROUNDING = 3, 0.1
# A sample that is a multiple of this is a firm's target, and recurs.
ROUND_SAMPLE = 50
# A poll whose days were all covered before still has some respondents of its own.
LEAST_NEW_DAYS = 0.5


def judge(tracker: Tracker, sources: Sequence[list[Stored]]) -> list[Verdict]:
    """Verdicts by series, oldest first. No poll's verdict depends on a later poll's figures."""
    rules = Rules(tracker, [row for rows in sources for row in rows])
    polls = group_polls(sources, rules.firm)
    polls.sort(key=lambda poll: _order(poll[0].record, rules))
    found: dict[str, list[Verdict]] = {}
    for name, series in sorted(tracker.series.items(), key=lambda item: bool(item[1].primaries)):
        own = _SeriesJudge(name, series, rules)
        if series.primaries:
            found[name] = list(by_flows(name, tracker, found[series.primaries]))
            for verdict in found[name]:
                own.exclude([verdict], [verdict.row])
        else:
            found[name] = [verdict for poll in polls for verdict in own.verdicts(poll)]
        _discount_overlaps(found[name], series)
    return [verdict for name in tracker.series for verdict in found[name]]


def _order(record: Record, rules: Rules) -> tuple[object, ...]:
    return (
        record.end or dt.date.max,
        rules.firm(record.pollster),
        record.start or dt.date.max,
        -(record.sample_size or 0),
    )


class _SeriesJudge:
    """Judges one series' polls, oldest first."""

    def __init__(self, name: str, series: Series, rules: Rules) -> None:
        self.name, self.series, self.question, self.rules = name, series, series.question, rules
        self.exclusions = for_series(rules.config.exclude, name)
        self.acceptances = for_series(rules.config.accept, name)
        self.results = {
            election.date + dt.timedelta(days): series.result_of(election)
            for election in series.elections
            for days in range(COUNTING_DAYS + 1)
        }
        self.history = History()
        self.released: dict[tuple[str, str], deque[Record]] = defaultdict(
            lambda: deque(maxlen=LOOK_BACK)
        )

    def verdicts(self, poll: list[Stored]) -> list[Verdict]:
        accepted = self.rules.first(self.acceptances, poll) is not None
        verdicts = [
            verdict
            for row in poll
            if self.name in row.record.figures and (verdict := self._screen(row, accepted))
        ]
        self.exclude(verdicts, poll)
        if len(poll) > 1:
            by_person = defaultdict(list)
            for verdict in verdicts:
                by_person[_person(verdict, self.series)].append(verdict)
            verdicts = [
                verdict
                for own in by_person.values()
                for verdict in choose(own, poll, self.question, self.rules)
            ]
        for verdict in verdicts:
            if verdict.status == "used":
                earlier = self.released[verdict.pollster, _person(verdict, self.series)]
                _check_release(verdict, earlier)
            if verdict.status == "used":
                self.history.add(verdict.pollster, verdict.printed, verdict.shares)
        return verdicts

    def exclude(self, verdicts: list[Verdict], poll: list[Stored]) -> None:
        if exclusion := self.rules.first(self.exclusions, poll):
            for verdict in verdicts:
                if verdict.status != "withdrawn":
                    verdict.set_aside("excluded", Reason("author", exclusion.reason))

    def _screen(self, row: Stored, accepted: bool) -> Verdict | None:
        record, rules, name = row.record, self.rules, self.name
        rated: Rated | None = NOBODY
        if self.question.rates:
            printed = record.leaders.get(name, "")
            rated = whom(self.series, printed, record.midpoint, rules.firm.aliases)
        if rated is None:
            return None
        firm, figures = rules.firm(record.pollster), record.figures[name]
        shares, doubt = screen(self.question, figures, firm, self.history)
        verdict = Verdict(
            name, row, record, row.tag, firm, rules.house_since(record),
            rules.methods[key(record.method)], rated.leader, figures, shares, rated.status,
            rated.cause, accepted=accepted,
        )  # fmt: skip
        fault = record.faults.get("") or record.faults.get(name) or (None if shares else doubt)
        if row.withdrawn:
            verdict.set_aside("withdrawn", WITHDRAWN)
        elif (cause := record.doubt or fault or doubt) and (fault or not accepted):
            verdict.set_aside("held", cause)
        elif record.end in self.results and not accepted:
            _check_result(verdict, self.results[record.end])
        return verdict


def _person(verdict: Verdict, series: Series) -> str:
    """Leaders side by side are judged apart, as if each had a series."""
    return verdict.leader if series.leaders else ""


def _check_result(verdict: Verdict, result: dict[str, float]) -> None:
    """Notice an election's result, under whatever name it is listed."""
    gaps = [abs(share - result[a]) for a, share in verdict.shares.items() if a in result]
    # The last share of a whole takes up the rounding of all the others.
    if len(gaps) > 1 and max(gaps[:-1]) <= ROUNDING:
        verdict.set_aside("excluded", RESULT)


def _check_release(verdict: Verdict, earlier: deque[Record]) -> None:
    """Notice a poll that was released again under another date."""
    record = verdict.row.record
    # Round sizes and unchanged figures are what honest trackers give week after week.
    if not record.sample_size or record.sample_size % ROUND_SAMPLE == 0 or verdict.accepted:
        return
    for other in earlier:
        if other.sample_size != record.sample_size or distance(record, other) != 0:
            continue
        assert record.start and other.end
        gap = (record.start - other.end).days
        # A lone date may be that of a release, within the week after the fieldwork.
        lone = record.start == record.end and sum(map(len, record.figures.values())) > FEW_FIGURES
        if gap <= 0 or (lone and gap < 7):
            text = f"it repeats the sample and figures of the poll that ended {other.end}"
            verdict.set_aside("excluded", Reason("repeat", text, day=other.end))
            return
    earlier.append(record)


def _discount_overlaps(verdicts: list[Verdict], series: Series) -> None:
    """A rolling poll is new only for the days that the firm's earlier polls did not cover."""
    covered: dict[tuple[object, ...], set[int]] = defaultdict(set)
    for verdict in verdicts:
        start, end = verdict.reference.start, verdict.reference.end
        if verdict.status == "used" and start and end:
            days = range(start.toordinal(), end.toordinal() + 1)
            person = _person(verdict, series)
            seen = covered[verdict.pollster, verdict.house_since, verdict.method, person]
            before = len(seen)
            seen.update(days)
            verdict.fresh = max(len(seen) - before, LEAST_NEW_DAYS) / len(days)


def start_of(tracker: Tracker, name: str) -> dt.date:
    """A series made from primary votes starts with them, unless it has a start of its own."""
    series = tracker.series[name]
    return series.start or tracker.series[series.primaries or name].start or dt.date.min


def judge_source(tracker: Tracker, rows: list[Stored]) -> list[Verdict]:
    """The verdicts on one source's rows, from each series' start on."""
    starts = {name: start_of(tracker, name) for name in tracker.series}
    verdicts = judge(tracker, [rows])
    return [v for v in verdicts if (v.reference.end or dt.date.max) >= starts[v.series]]
