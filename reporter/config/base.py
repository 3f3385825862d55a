"""What every table of `reporter.toml` shares: strict keys, and errors that name the key."""

import bisect
import difflib
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from reporter.errors import ConfigError

FILE = "reporter.toml"

AT_THE_TOP = "belongs at the top of the file, above the first [table]"

Key = tuple[str | int, ...]

# pydantic speaks of Python's types; a user writes TOML. Keyed by the start of the error's type.
REMEDIES = {
    "missing": "is missing. Add it",
    "string_type": 'must be text in quotes, such as "text"',
    "bool": "must be true or false, without quotes",
    "int": "must be a whole number",
    "float": "must be a number",
    "date": "must be a date written year first, such as 2025-05-03",
    "tuple_type": "must be a list, as in [1, 2]; a list of tables takes [[double brackets]]",
    "list_type": "must be a list, as in [1, 2]; a list of tables takes [[double brackets]]",
    "dict_type": "must be a table: a [heading] in single brackets, or { key = value }",
    "model_type": "must be a table: a [heading] in single brackets, or { key = value }",
}


class Problem(ValueError):
    """A fault that a validator finds at a key below its own."""

    def __init__(self, *key: str | int, message: str) -> None:
        super().__init__(message)
        self.key = key


class Table(BaseModel):
    """A table of `reporter.toml`. Unknown keys are refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @classmethod
    def known_keys(cls) -> list[str]:
        """The keys that a user may write in this table."""
        return [field.alias or name for name, field in cls.model_fields.items()]

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        if isinstance(values, dict) and cls.model_config["extra"] == "forbid":
            known = cls.known_keys()
            for key in values:
                if key not in known and key not in cls.model_fields:
                    hint = nearest(key, known) or f" The keys here are {', '.join(known)}."
                    if key in ("title", "url", "language"):
                        hint += f" The tracker's own {key} {AT_THE_TOP}."
                    raise Problem(key, message=f"no such key.{hint}")
        return values


T = TypeVar("T", bound=Table)


def nearest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the choice most like a mistyped `word`, or nothing."""
    folded = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(word.casefold(), folded, n=1)
    return f" Did you mean {folded[close[0]]!r}?" if close else ""


def validate(
    kind: type[T], values: dict[str, Any], within: str = "", folder: Path | None = None
) -> T:
    """Check `values`, which stand under the dotted key `within`, or raise a ConfigError."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first.get("ctx", {}).get("error")
        outer = [int(part) if part.isdigit() else part for part in within.split(".") if part]
        key = (*outer, *_written(first, values), *(cause.key if isinstance(cause, Problem) else ()))
        raise config_error(
            key, str(cause) if cause and _ours(first) else _remedy(first), folder
        ) from None


def config_error(key: Key, message: str, folder: Path | None = None) -> ConfigError:
    """An error that names the key and, given the tracker's folder, its line."""
    line = _line(folder / FILE, key) if folder and (folder / FILE).is_file() else None
    # People count the tables of a list from one.
    name = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in key)
    place = f"{FILE}, line {line}" if line else FILE
    sentence = message if message.endswith((".", "?")) else f"{message}."
    return ConfigError(": ".join(filter(None, (place, name.removeprefix("."), sentence))))


def _ours(error: ErrorDetails) -> bool:
    return error["type"] == "value_error"


def _remedy(error: ErrorDetails) -> str:
    """What to do about it. The value itself is never shown: it may be a misplaced secret."""
    if error["type"] == "literal_error":
        expected = error["ctx"]["expected"]
        choices = re.findall(r"'([^']*)'", expected)
        return f"must be {expected}.{nearest(str(error['input']), choices)}"
    for kind, remedy in REMEDIES.items():
        if error["type"].startswith(kind):
            return remedy
    return error["msg"].replace("Input should", "must").replace("Tuple should", "the list must")


def _written(error: ErrorDetails, values: Any) -> Key:
    """Where the error is, without the names that pydantic adds for the members of a union."""
    key = error["loc"]
    if error["type"] == "missing":
        return key
    return key[: _depth(values, key)]


def _depth(values: Any, key: Key) -> int:
    """How many parts of `key` lead somewhere in `values`."""
    for depth, part in enumerate(key):
        try:
            if isinstance(values, str):
                return depth
            values = values[part]
        except (LookupError, TypeError):
            return depth
    return len(key)


def _line(file: Path, key: Key) -> int | None:
    """The line that starts the statement giving `key`, or the table that should hold it."""
    lines = file.read_text(encoding="utf-8-sig").split("\n")

    # tomllib keeps no positions, so find the shortest head of the file that holds the key.
    def depth_by(count: int) -> int:
        for end in range(count, len(lines) + 1):
            try:
                return _depth(tomllib.loads("\n".join(lines[:end])), key)
            except tomllib.TOMLDecodeError:
                continue  # The cut is inside a value of several lines.
        return 0

    return bisect.bisect_left(range(len(lines) + 1), depth_by(len(lines)), key=depth_by) or None
