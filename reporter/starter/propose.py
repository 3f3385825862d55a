"""`init --from`: try each reading that a table allows, and write the one that the data bear out."""

import datetime as dt
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import unquote, urlsplit

from reporter.config.base import validate
from reporter.config.sources import Source
from reporter.errors import ConfigError
from reporter.polls.memory import collector_paused
from reporter.polls.reading.sheets import Sheet
from reporter.polls.text import clean, key
from reporter.polls.vocabulary import says
from reporter.sources import SourceError
from reporter.sources.document import fetch
from reporter.sources.formats import read_grids
from reporter.starter import check_free, hints, new_config
from reporter.starter.columns import answer_columns, labels_of
from reporter.starter.config_text import config_text
from reporter.starter.doubts import Doubt, Query, Replies
from reporter.starter.draft import Draft
from reporter.starter.leftovers import leftover_doubts, unused_columns
from reporter.starter.profile import Profile, label_of
from reporter.starter.proof import Proof, Trial, prove
from reporter.starter.questions import Context, propose_series
from reporter.starter.subsets import polls_of
from reporter.starter.summary import summary
from reporter.starter.tables import main_table, not_understood
from reporter.starter.views import View, views

# Reports print the firm, so one that the table does not name is not guessed.
UNNAMED = "Unnamed pollster"


class Person(Protocol):
    """Whoever is at the terminal."""

    def show(self, sheet: Sheet, doubt: Doubt) -> None: ...

    def choose(self, query: Query) -> Replies | None:
        """What the chosen option tells, or None to leave the doubt unsettled."""

    def name_firm(self, guess: str) -> str: ...


@dataclass(frozen=True)
class Outcome:
    # What was understood, a line at a time.
    summary: list[str]
    doubts: list[str]


@dataclass(frozen=True)
class Provenance:
    """What is known of the polls before their table is read."""

    title: str
    contact: str
    source: dict[str, Any]
    # The file's name and headings, as hints. An address may be private, so it is never written.
    topic: str


def init_from(
    location: str, folder: Path, *, today: dt.date, contact: str = "", person: Person | None = None
) -> Outcome:
    """Write a tracker for the polls at a path or address. Doubts left open go into its config."""
    check_free(folder)
    place = locate(location, folder)
    try:
        document = fetch(place, folder.resolve(), contact)
        assert document  # only a conditional request can come back empty
        trial = Trial(read_grids(document.content, document.charset), folder, today)
        profile, section = main_table(trial.grids)
        provenance = _provenance(place, document.origin.title, profile, section, contact)
        proof = _settle(provenance, profile, trial, person)
    except SourceError as error:
        raise SourceError(f"{place.name}: {error}") from None
    if person and "pollster" in proof.draft.source:
        proof.draft.source["pollster"] = person.name_firm(UNNAMED)
    config = new_config(folder)
    config.write_text(config_text(proof.draft), encoding="utf-8")
    return Outcome(list(summary(proof)), [doubt.text for doubt in proof.draft.doubts])


def locate(location: str, folder: Path) -> Source:
    """A source that has its place, and stand-ins for the columns that are not yet known."""
    unknown = {"pollster": "a", "columns": {"date": "a", "a": {"a": "a"}}}
    if not re.match("https?://", location):
        path = Path(location).expanduser().resolve()
        if path.is_relative_to(folder.resolve()):
            path = path.relative_to(folder.resolve())
        return validate(Source, {"path": path.as_posix()} | unknown)
    try:
        return validate(Source, {"url": location} | unknown)
    except ConfigError:
        raise ConfigError("--from takes a plain address, with no user name or password.") from None


def _provenance(
    place: Source, article: str, profile: Profile, section: str, contact: str
) -> Provenance:
    source: dict[str, Any] = {"path": place.path} if place.path else {"url": place.url}
    if section:
        source["section"] = section
    if profile.language != "en":
        source["language"] = profile.language
    stem = Path(unquote(urlsplit(place.url).path) if place.url else place.name).stem
    title = clean(article or (stem if place.path else place.name)) or "Polls"
    headings = (*profile.sheet.grid.headings[-2:], *profile.sheet.titles)
    return Provenance(title, contact, source, " / ".join([article or stem, *headings]))


def _settle(provenance: Provenance, profile: Profile, trial: Trial, person: Person | None) -> Proof:
    """The best reading, after asking about each doubt that an answer could settle."""
    replies = Replies()
    asked: set[str] = set()
    settled: set[str] = set()
    while True:
        proof = _best(provenance, profile, trial, replies, settled)
        doubt = next((d for d in proof.draft.doubts if d.queries and d.topic not in asked), None)
        if not person or not doubt:
            return proof
        asked.add(doubt.topic)
        person.show(profile.sheet, doubt)
        for query in doubt.queries:
            if (answer := person.choose(query)) is None:
                break
            replies |= answer
        else:
            if not doubt.fatal:
                settled.add(doubt.topic)


@collector_paused()
def _best(
    provenance: Provenance, profile: Profile, trial: Trial, replies: Replies, settled: set[str]
) -> Proof:
    proofs = []
    for view in views(profile, replies):
        draft = _draft(provenance, profile, view, replies)
        if not draft.series:
            continue
        polls = len(polls_of(view.subset.of(profile.sheet).rows, view.roles))
        try:
            proof = prove(draft, trial, polls)
        except ConfigError:
            continue  # its labels make no valid tracker, as when two are alike
        proof.draft.doubts = [d for d in proof.draft.doubts if d.topic not in settled]
        proofs.append(proof)
        if not proof.draft.doubts:
            break
    if not proofs:
        raise not_understood(profile)
    return min(proofs, key=lambda proof: proof.score)


def _draft(provenance: Provenance, profile: Profile, view: View, replies: Replies) -> Draft:
    columns = answer_columns(view, replies)
    details = {role: [label_of(profile.sheet, i) for i in own] for role, own in view.roles.items()}
    # A subject may as well be that of a referendum.
    about_people = any(key(label) != "subject" for label in details.get("leader", ()))
    labels = (label for own in details.values() for label in own)
    foreign = not any(says(kind, label) for label in labels for kind in hints.DETAILS)
    series = propose_series(columns, Context(provenance.topic, about_people, foreign, replies))
    if view.subset.subject:
        for proposal in series.values():
            proposal.title += f": {view.subset.subject}"
    if all(proposal.answers for proposal in series.values()):
        details.pop("leader", None)
    source = provenance.source | dict(replies.settings)
    if view.subset.where:
        source["where"] = view.subset.where
    if "pollster" not in details:
        source["pollster"] = UNNAMED
    proposals = list(series.values())
    doubts = [*view.doubts, *(doubt for proposal in proposals for doubt in proposal.doubts)]
    doubts = doubts or leftover_doubts(columns, proposals, long="answer" in details)
    unused = labels_of(unused_columns(columns, proposals))
    return Draft(provenance.title, provenance.contact, series, source, details, doubts, unused)
