"""What every section needs: the edition, its wording, its colours and the names of things."""

from collections.abc import Mapping

from reporter.edition import Edition, Level, SeriesReport
from reporter.render import palette
from reporter.render.story.credits import source_line
from reporter.render.story.rescaling import remainder_may_be_undecided
from reporter.render.wording import Words


def is_field(series: SeriesReport) -> bool:
    """Whether its answers compete and can each move alone, unlike the two sides of a contest."""
    return series.question.competing and not series.question.two_sided


def ranked(series: SeriesReport) -> list[str]:
    """The estimated answers that can lead, from the largest down."""
    if series.question.competing and series.order:
        return [series.order[0].ahead, *(gap.behind for gap in series.order)]
    return [answer for answer in series.question.rivals if answer in series.standings]


def followed(series: SeriesReport) -> list[str]:
    """The answers that have a line on the chart: a field's by size, then any that have left it."""
    answers = (*ranked(series), *series.question.rivals) if is_field(series) else series.answers
    return [answer for answer in dict.fromkeys(answers) if answer in series.trend]


class Context:
    def __init__(self, edition: Edition, words: Words, chosen: Mapping[str, str]) -> None:
        self.edition, self.words = edition, words
        # Of leaders side by side, the first is the one whom the headline's analysis follows.
        self.headline = edition.headline.parts[0]
        questions = [series.question for series in edition.series.values()]
        rests = filter(None, ["no_answer", *(question.remainder for question in questions)])
        names = [answer for question in questions for answer in question.answers]
        names += [leader for question in questions for leader in question.leaders]
        self.colours = palette.assign(names, dict.fromkeys(rests, palette.REMAINDER) | dict(chosen))

    def id(self, series: SeriesReport, part: str) -> str:
        """A name for an anchor or a file. Series' own names may hold any character."""
        name = f"{part}-{list(self.edition.series).index(series.name) + 1}"
        leaders = self.edition.series[series.name].question.leaders
        return f"{name}-{leaders.index(series.person) + 1}" if series.person else name

    def title(self, series: SeriesReport) -> str:
        """A series' title, with the name of one of its leaders where it is that leader's part."""
        whole = self.edition.series[series.name]
        title = whole.title or self._default_title(whole)
        untitled = [self._default_title(s) for s in self.edition.series.values() if not s.title]
        if not whole.title and untitled.count(title) > 1:
            title = f"{title} ({series.name})"
        return f"{title} ({series.person})" if series.person else title

    def _default_title(self, series: SeriesReport) -> str:
        question = series.question
        kind = "leaders" if question.leaders else question.kind
        key = self.words.first(f"series.{kind}", "series.other")
        title = self.words(key, answers=series.answers)
        return self.words("series.derived", title=title) if series.primaries else title

    def has_twin(self, series: SeriesReport) -> bool:
        """Whether another series asks the same, as in another region. Only titles tell them apart.

        A region may have a party or two of its own. A contest that is worked out from primary
        votes is no twin of the one that was polled.
        """

        def asks(each: SeriesReport) -> tuple[object, ...]:
            return each.question.kind, {part.leader for part in each.parts}, bool(each.primaries)

        def alike(other: SeriesReport) -> bool:
            shared = {*other.answers} & {*series.answers} - {series.question.remainder}
            return asks(other) == asks(series) and len(shared) >= min(2, len(series.answers))

        return any(alike(each) for each in self.edition.series.values() if each.name != series.name)

    def label(self, series: SeriesReport, answer: str) -> str:
        """An answer as it heads a row, a column or a line."""
        question, key = series.question, f"ratings.{answer}"
        if (question.rates or answer in question.derived) and key in self.words:
            return self.words(key)
        if answer == question.remainder and remainder_may_be_undecided(series):
            return self.words("votes.remainder", answer=answer)
        return answer

    def subject(self, series: SeriesReport, answer: str) -> str:
        """An answer as a sentence speaks of it."""
        return self._in_sentence(series, answer, series.leader)

    def measure(self, series: SeriesReport, answer: str) -> str:
        """Like `subject`, for figures that may span several leaders."""
        return self._in_sentence(series, answer, series.person or None)

    def _in_sentence(self, series: SeriesReport, answer: str, leader: str | None) -> str:
        if not series.question.rates:
            return self.words.name(answer)
        key = self.words.first(f"subjects.{answer}", "subjects.other")
        return self.words(key, leader=leader, answer=answer)

    def figure(self, series: SeriesReport, answer: str, level: Level) -> tuple[str, str]:
        """An answer's level and its interval as they are printed. A net rating has a sign."""
        if answer == "net" and answer in series.question.derived:
            return self.words.signed(level.mean), self.words.signed_interval(level)
        return self.words.per_cent(level.mean), self.words.interval(level)

    def dated(self, series: SeriesReport) -> bool:
        """An old estimate, or one from before a break or an election, is not the edition's news."""
        return bool(self.edition.stale(series) or series.unpolled_break or series.unpolled_election)

    def colour(self, answer: str) -> str:
        return self.colours.get(answer, palette.MUTED)

    def source(self, *shown: SeriesReport) -> str:
        return source_line(self.words, self.edition, shown)
