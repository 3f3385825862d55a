"""The top level of `reporter.toml`, and reading it."""

import datetime as dt
import re
import tomllib
import zoneinfo
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

import babel
import tzlocal
from pydantic import AfterValidator, model_validator

from reporter.config.base import (
    AT_THE_TOP,
    FILE,
    Key,
    Problem,
    Table,
    config_error,
    nearest,
    validate,
)
from reporter.config.contests import check_contests
from reporter.config.report import Report
from reporter.config.schedule import Schedule
from reporter.config.series import Series
from reporter.config.sources import PollRules, Source, check_sources
from reporter.errors import ConfigError

LARGEST_FILE = 1_000_000  # bytes

# Top-level keys that no table has. Typed at the end of the file, they land in its last table.
TOP_ONLY = ("author", "contact", "timezone", "require_approval", "unsettled")

# What the commonest complaints of the TOML parser mean.
TOML_REMEDIES = {
    "Invalid value": "Put text in straight quotes, write true and false in lower case, "
    "and write dates like 2025-05-03",
    "Cannot overwrite": "This key is given twice; keep one",
    "Cannot declare": "Move these keys into the table of that name above",
    "Cannot mutate": "This is already given above, on one line or in [ ]; add to it there",
    "Unescaped": "Write a path with / or in 'single quotes'",
    "Invalid hex": "Write a path with / or in 'single quotes'",
    "Illegal character": "Close the quotes",
    "Expected '='": 'Write key = value, and put a key with spaces or accents in "quotes"',
    "Expected newline": "Put text in quotes, write dates like 2025-05-03 and decimals with a point",
    "Unclosed": "Look for a missing comma or bracket here or just above",
}


def _line_of_text(text: str) -> str:
    return " ".join(text.split())


def _url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"[\s?#]", url):
        raise ValueError(
            'give the address where site/ is served, such as "https://example.org/polls"'
        )
    if "@" in parts.netloc:
        raise ValueError("every reader sees this address; take the user name and password out")
    return url.removesuffix("/index.html").rstrip("/")


def _language(name: str) -> str:
    try:
        return str(babel.Locale.parse(name.replace("-", "_")))
    except (ValueError, babel.UnknownLocaleError):
        raise ValueError(
            f'{name!r} is not a language code. Give one like "en" or "fr_CA"'
        ) from None


def _timezone(name: str) -> str:
    try:
        zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        zones = sorted(zoneinfo.available_timezones())
        city = f"/{name.rpartition('/')[2].replace(' ', '_')}".casefold()
        hint = nearest(next((z for z in zones if z.casefold().endswith(city)), name), zones)
        raise ValueError(f'{name!r} is not a time zone. Give "UTC" or "Area/City".{hint}') from None
    return name


Line = Annotated[str, AfterValidator(_line_of_text)]


class Tracker(Table):
    """A folder with a `reporter.toml`. The first series is the headline."""

    folder: Path
    title: Line
    author: Line = ""
    contact: Line = ""
    url: Annotated[str, AfterValidator(_url)] | None = None
    language: Annotated[str, AfterValidator(_language)] = "en"
    timezone: Annotated[str, AfterValidator(_timezone)] | None = None
    require_approval: bool = False
    # What `init` was unsure of. Nothing is published while any is listed.
    unsettled: tuple[Line, ...] = ()
    series: dict[str, Series]
    sources: tuple[Source, ...]
    polls: PollRules = PollRules()
    report: Report = Report()
    schedule: Schedule = Schedule()
    # Each channel checks its own table, so that a new channel needs no change here.
    publish: tuple[dict[str, Any], ...] = ()

    @classmethod
    def known_keys(cls) -> list[str]:
        return [key for key in super().known_keys() if key != "folder"]

    @property
    def site(self) -> Path:
        """The folder that readers are served."""
        return self.folder / "site"

    @property
    def headline(self) -> str:
        return next(iter(self.series))

    def require_series(self, name: str) -> str:
        if name not in self.series:
            hint = nearest(name, self.series) or f" There are: {', '.join(self.series)}."
            raise ConfigError(f"The tracker has no series {name!r}.{hint}")
        return name

    def require_started(self, name: str, day: dt.date | None) -> None:
        if day and (start := self.series[name].start) and day < start:
            raise ConfigError(
                f"The series {name} starts on {start}, so it has nothing to report on {day}. "
                f"Give a later date, or move series.{name}.start."
            )

    @property
    def zone(self) -> dt.tzinfo:
        if self.timezone:
            return zoneinfo.ZoneInfo(self.timezone)
        try:
            return tzlocal.get_localzone()
        except (LookupError, ValueError):
            raise ConfigError(
                f"This machine's time zone has no name. Set timezone at the top of {FILE}."
            ) from None

    @model_validator(mode="after")
    def _cross_check(self) -> Self:
        if not self.title:
            raise Problem("title", message="is empty. Give the tracker a name")
        if not self.series:
            raise Problem("series", message="is empty. Add a [series.NAME] table")
        for name in self.series:
            self._check_name(name)
            if self.series[name].without and name != self.headline:
                message = f"only the headline is shown without a poll. Move it to {self.headline}"
                raise Problem("series", name, "without", message=message)
        check_contests(self.series)
        check_sources(self.sources, self.series, self.polls)
        return self

    def _check_name(self, name: str) -> None:
        """A series' name goes into file names and addresses, and some disks ignore case."""
        if not re.fullmatch(r"[^\W_][\w-]{0,39}", name):
            rule = "name a series with up to 40 letters, digits, - and _. Its title can be any text"
            raise Problem("series", name, message=rule)
        twin = next(other for other in self.series if other.casefold() == name.casefold())
        if twin != name:
            raise Problem("series", name, message=f"differs from {twin!r} only in case. Rename one")


def load_tracker(folder: Path | str = ".") -> Tracker:
    folder = Path(folder).resolve()
    values = _read(folder / FILE)
    if "folder" in values:
        raise config_error(("folder",), "no such key. A tracker is the folder it is in", folder)
    if stray := _stray_key(values):
        raise config_error(stray, AT_THE_TOP, folder)
    return validate(Tracker, values | {"folder": folder}, folder=folder)


def _read(file: Path) -> dict[str, Any]:
    if not file.is_file():
        raise ConfigError(
            f"There is no {FILE} in {file.parent}. Go to a tracker's folder, or make one with "
            "`reporter init NAME` or `reporter init --from FILE_OR_URL`."
        )
    if file.stat().st_size > LARGEST_FILE:
        raise ConfigError(f"{FILE} is over 1 MB. Keep polls in a file of their own, as a source.")
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise ConfigError(f"{FILE} is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        fault, _, place = str(error).removesuffix(")").rpartition(" (at ")
        remedies = (text for start, text in TOML_REMEDIES.items() if fault.startswith(start))
        remedy = next(remedies, "Check the quotes and brackets there")
        raise ConfigError(f"{FILE}, {place}: {fault}. {remedy}.") from None


def _stray_key(values: Any, key: Key = ()) -> Key | None:
    """The first top-level key that stands inside a table."""
    if isinstance(values, dict | list):
        for part, value in values.items() if isinstance(values, dict) else enumerate(values):
            if key and part in TOP_ONLY and not isinstance(value, dict):
                return (*key, part)
            # The keys of a row filter are a source's own labels.
            if part != "where" and (stray := _stray_key(value, (*key, part))):
                return stray
    return None
