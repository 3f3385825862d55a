"""The columns of figures that no proposed series uses, and when there are too many of them."""

from reporter.polls.judging.screening import HIGHEST_TOTAL
from reporter.polls.text import listing, words
from reporter.starter.arithmetic import WORST_GAP
from reporter.starter.columns import Column, labels_of, median_total, with_meaning
from reporter.starter.doubts import Doubt, Meaning, column_doubt
from reporter.starter.draft import Proposal
from reporter.starter.votes import SMALLEST_PARTY

# A smaller column may be a minor party, which the remainder takes in.
LARGE_SHARE = 5


def unused_columns(columns: list[Column], series: list[Proposal]) -> list[Column]:
    mapped = {label for proposal in series for label in proposal.all_labels}
    asked = [c for c in columns if c.level and c.meaning is not Meaning.UNDECIDED]
    return [column for column in asked if mapped.isdisjoint(column.labels)]


def leftover_doubts(columns: list[Column], series: list[Proposal], *, long: bool) -> list[Doubt]:
    """`long` says that the table has a row for each answer."""
    unused = unused_columns(columns, series)
    used = [column for column in columns if column.level and column not in unused]
    answers = [column for column in with_meaning(unused, Meaning.ANSWER) if not column.confirmed]

    # With more large columns left out than read, the reading may be a fluke. One that is named
    # after an answer gives its seats, say, or a bound on it.
    large = [
        column
        for column in answers
        if column.level >= LARGE_SHARE
        and not any(set(words(other.name)) <= set(words(column.name)) for other in used)
    ]
    if any(proposal.answers for proposal in series) and len(large) >= max(len(used), 1):
        labels = labels_of(large)
        finding = f"The figures under {listing(labels, 12)} fit no question, and were left out."
        remedy = "If they are the answers that you follow, mend the series and [sources.columns]."
        return [column_doubt("unexplained", finding, remedy, labels)]

    # Every line of a long table is an answer, so none can go unremarked to make a total fit. A
    # total that is far out holds another question, or sums of this one's answers.
    total = median_total(with_meaning(columns, Meaning.ANSWER, Meaning.OTHERS))
    labels = labels_of([column for column in answers if column.level >= SMALLEST_PARTY])
    if long and len(series) == 1 and labels and HIGHEST_TOTAL < total < 100 + WORST_GAP:
        finding = f"The answers add to {total:.0f}, so {listing(labels, 12)} had to be left out."
        remedy = "If another answer already holds them, that is right. If not, check the source."
        return [column_doubt("dropped", finding, remedy, labels)]
    return []
