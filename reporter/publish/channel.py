"""The interface that every channel implements."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, ClassVar, Generic, TypeVar

from reporter.config.base import Table
from reporter.config.tracker import Tracker
from reporter.errors import ReporterError
from reporter.render.post import Post
from reporter.store.outbox import State

TIMEOUT = 60.0  # seconds that a service may stay silent


class NotSent(ReporterError):
    """This delivery did not finish. The next run tries it again."""

    state: State = "pending"


class Unavailable(NotSent):
    """The service or its credentials are at fault, so the channel's other deliveries wait too."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait  # the seconds for which a rate limit asks


class Refused(NotSent):
    """The service will never take this delivery as it is."""

    state = "failed"


class Uncertain(NotSent):
    """It may have gone out, and there is no way to find out."""

    state = "unknown"


@dataclass
class Job:
    """One delivery, as its channel sees it."""

    target: str
    progress: dict[str, Any]  # all that was saved for this edition and target, by any revision
    record: Callable[..., None]  # commits columns of its row in the outbox
    load_post: Callable[[], Post] | None = None  # Only an edition has a post.

    @property
    def post(self) -> Post:
        assert self.load_post
        return self.load_post()

    def save(self, **values: Any) -> None:
        """Store JSON values durably, before the step that a later run may have to look for."""
        self.progress.update(values)
        self.record(progress=self.progress)

    def point_of_no_return(self) -> None:
        """Call just before a step that can be neither repeated nor looked up.

        If the process dies from here on, the delivery stays unknown.
        """
        self.progress["begun"] = True
        self.record(
            progress=self.progress,
            state="unknown",
            detail="reporter stopped before it could record the service's answer.",
        )


def fingerprint(tracker: Tracker, *parts: object) -> str:
    """A name for something of this tracker's that is the same on every run and machine."""
    identity = [tracker.title, tracker.url, *tracker.series, *parts]
    return hashlib.sha256("\n".join(map(str, identity)).encode()).hexdigest()[:24]


# An edition that readers can see: its ISO date and its revision.
Shown = tuple[str, int]


def shown_by(latest_json: str | bytes) -> Shown:
    """The edition that a copy of the site's latest.json names."""
    values = json.loads(latest_json)
    return date.fromisoformat(values["date"]).isoformat(), int(values["revision"])


S = TypeVar("S", bound=Table)


class Channel(ABC, Generic[S]):
    """One `[[publish]]` table."""

    Settings: ClassVar[type[Table]]
    links_to_page: ClassVar[bool] = False  # it needs the tracker's url, and waits for the page
    shares_targets: ClassVar[bool] = False  # two tables may name the same target
    # How long an edition is still worth sending once a later one exists.
    shelf_life: ClassVar[timedelta] = timedelta.max

    def __init__(self, kind: str, settings: S, tracker: Tracker) -> None:
        self.kind = kind
        self.settings = settings
        self.tracker = tracker

    @property
    def label(self) -> str:
        return f"{self.kind} {' '.join(self.targets())}"

    def carries(self, event: str) -> bool:
        """Whether it takes editions ("edition"), the site folder ("site") or a kind of notice."""
        return event == "edition"

    @abstractmethod
    def targets(self) -> Collection[str]:
        """Its destinations, by lasting names that hold no secret."""

    @abstractmethod
    def send(self, job: Job) -> str:
        """Make the target show this revision, once, and return the post's address or "".

        An earlier call, for this revision or an earlier one, may have died at any step.
        """

    @abstractmethod
    def check(self) -> str:
        """Try the credentials without posting, and say what was found."""

    def latest_shown(self) -> Shown | None:
        """This tracker's newest edition there, if the service can tell."""
        return None

    def close(self) -> None:
        """Let go of any connection."""
