"""The report's sections, in the order that a reader meets them."""

from collections.abc import Sequence
from dataclasses import dataclass

from reporter.render.story import (
    averages,
    findings,
    houses,
    influence,
    moved,
    polls,
    record,
    seats,
    sections,
    summaries,
    titles,
)
from reporter.render.story.blocks import Figure, Section
from reporter.render.story.context import Context


def figures(sections: Sequence[Section]) -> list[Figure]:
    return [block for section in sections for block in section.blocks if isinstance(block, Figure)]


@dataclass(frozen=True)
class Story:
    title: str
    summary: str
    digests: Sequence[str]  # the other series, a sentence each
    dateline: str
    correction: str
    sections: Sequence[Section]
    warning: str  # the summary's warnings in brief, for posts that have no room for it

    @property
    def figures(self) -> list[Figure]:
        return figures(self.sections)


def _dateline(context: Context) -> str:
    """The counts and age of the headline's polls, which other questions must not flatter."""
    edition, series = context.edition, context.edition.headline
    newest = max((poll.end for poll in series.used if poll.end), default=None)
    return context.words(
        "page.dateline",
        edition=edition,
        **findings.counts(series),
        several=len(edition.series) > 1,
        newest=newest,
        age=newest and (edition.date - newest).days,
        # A poll's only date may be the middle of its fieldwork, or its release.
        ended=any(poll.start != poll.end for poll in series.used if poll.end == newest),
    )


def tell(context: Context) -> Story:
    edition = context.edition
    opening, detail = sections.headline(context)
    # A series with no poll is a question that nobody had yet asked.
    asked = [series for series in list(edition.series.values())[1:] if series.used]
    every = [
        opening,
        *seats.sections(context, edition.headline),
        moved.moved(context),
        influence.influence(context),
        detail,
        *(
            section
            for series in asked
            for section in (sections.further(context, series), *seats.sections(context, series))
        ),
        polls.polls(context),
        averages.averages(context),
        houses.houses(context),
        record.brief(context),
    ]
    return _story(context, [section for section in every if section])


def tell_opening(context: Context) -> Story:
    """The story as far as the end of its first section, which is all that the front page shows."""
    return _story(context, sections.headline(context)[:1])


def _story(context: Context, told: Sequence[Section]) -> Story:
    edition = context.edition
    revised = edition.revision > 1 or edition.correction
    return Story(
        titles.title(context),
        summaries.summary(context),
        summaries.digests(context),
        _dateline(context),
        context.words("page.correction", edition=edition) if revised else "",
        told,
        " ".join(summaries.warnings(context, brief=True)),
    )
