"""The phrases in `templates/wording/`, filled in with the locale's dates and numbers."""

import datetime as dt
import functools
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
from babel import Locale, dates, lists, numbers

from reporter.config.base import nearest
from reporter.edition import Level
from reporter.errors import ConfigError
from reporter.render.cache import CompiledTemplates

FALLBACK_LOCALE = "en_001"  # international English: day, month, year
FILTERS = (
    "number", "signed", "per_cent", "whole_per_cent", "count", "points", "chance",
    "date", "day", "short_day", "month", "listed", "name", "capital", "interval",
    "signed_interval", "signed_points", "stated_per_cent",
)  # fmt: skip
# A series' title may be a question, whose mark does for the colon or comma that would follow it.
AFTER_A_QUESTION = re.compile(r"(?<=\?)\s?[:,](?= )")
# Locales use two thin spaces that the typefaces lack.
_TYPESET = str.maketrans({"\u2009": " ", "\u202f": "\u00a0"})
_parse = functools.lru_cache(maxsize=64)(tomllib.loads)  # a run reads each file several times


def printable(text: str) -> str:
    """`text` without the control characters that XML forbids."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "", text)


def _read(file: Path) -> dict[str, str]:
    try:
        tables = _parse(file.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ConfigError(f"{file}: {error}. Mend it, and save it as UTF-8.") from None
    if loose := [key for key, table in tables.items() if not isinstance(table, dict)]:
        raise ConfigError(f"{file}: put {loose[0]} under its table's heading, such as [headline].")
    return {f"{name}.{key}": str(text) for name in tables for key, text in tables[name].items()}


def _files(folder: Path, language: str) -> list[Path]:
    """A language's wording in a templates folder: `LANGUAGE/*.toml`, then `LANGUAGE.toml`."""
    wording = folder / "wording"
    return [*sorted(wording.glob(f"{language}/[!.]*.toml")), *wording.glob(f"{language}.toml")]


def phrases(folder: Path, language: str) -> dict[str, tuple[str, Path]]:
    """Each phrase that a templates folder has in `language`, with its file, by key."""
    return {
        key: (text, file) for file in _files(folder, language) for key, text in _read(file).items()
    }


class Words:
    """Call it with a phrase's key and values for plain text, which pages then escape."""

    def __init__(self, language: str, folders: Sequence[Path], names: Mapping[str, str]) -> None:
        """`folders` each hold a `wording` folder, and the shipped one is last."""
        self.locale = Locale.parse(language)
        if not any(_files(folder, self.locale.language) for folder in folders):
            self.locale = Locale.parse(FALLBACK_LOCALE)
        self.tag = str(self.locale).replace("_", "-")
        self._names = names
        self._phrases: dict[str, tuple[str, Path]] = {}
        for code in dict.fromkeys(("en", self.locale.language)):
            for folder in reversed(folders):
                self._phrases |= phrases(folder, code)
        self.warnings = self._drop_unknown(folders[-1]) + self._untranslated(folders)
        # Babel is slow, and a page of polls formats the same few numbers and dates many times.
        for name in ("number", "skeleton", "span"):
            setattr(self, name, functools.cache(getattr(self, name)))
        self.filters = {name: getattr(self, name) for name in FILTERS}
        self._jinja = jinja2.Environment(
            loader=jinja2.FunctionLoader(self._source),
            bytecode_cache=CompiledTemplates(self.tag),
            cache_size=-1,
            auto_reload=False,
            undefined=jinja2.StrictUndefined,
        )
        self._jinja.filters |= self.filters

    def _source(self, key: str) -> tuple[str, str, None]:
        text, file = self._phrases[key]
        return text, str(file), None

    def _drop_unknown(self, shipped: Path) -> list[str]:
        """Refuse a misspelt key, but only warn of one that an earlier release printed."""
        known = phrases(shipped, "en")
        retired = tomllib.loads((shipped / "wording" / "retired.toml").read_text(encoding="utf-8"))
        unused: dict[Path, list[str]] = {}
        for key in [key for key in self._phrases if key not in known]:
            file = self._phrases.pop(key)[1]
            table, _, name = key.partition(".")
            if name not in retired.get(table, ()):
                raise ConfigError(f"{file}: there is no phrase {key}.{nearest(key, known)}")
            unused.setdefault(file, []).append(key)
        return [
            f"{file}: the report no longer prints {', '.join(keys)}, so your wording of "
            f"{'these' if len(keys) > 1 else 'it'} is ignored. The phrases now in use are in "
            f"{shipped / 'wording'}."
            for file, keys in unused.items()
        ]

    def _untranslated(self, folders: Sequence[Path]) -> list[str]:
        """A tracker's own translation falls behind when a release adds phrases."""
        language = self.locale.language
        translated = {key for folder in folders for key in phrases(folder, language)}
        if not (missing := [key for key in self._phrases if key not in translated]):
            return []
        tables = {key: key.partition(".")[0] for key in self._phrases}
        begun = {tables[key] for key in tables.keys() & translated}
        gaps = dict.fromkeys(k if tables[k] in begun else f"all of [{tables[k]}]" for k in missing)
        return [
            f"The wording in {folders[0] / 'wording'} lacks {len(missing)} of the phrases in "
            f"{language}, so they are printed in English. Translate them from "
            f"{folders[-1] / 'wording' / 'en'}: {', '.join(gaps)}."
        ]

    def __call__(self, key: str, /, **values: Any) -> str:
        text, file = self._phrases[key]
        if "{" in text:
            try:
                text = self._jinja.get_template(key).render(values)
            except (jinja2.TemplateError, TypeError, ValueError) as error:
                given = ", ".join(values) or "no values"
                raise ConfigError(
                    f"{file}: {key}: {error}. This phrase is given {given}."
                ) from None
        text = re.sub("[ \t\r\n]+", " ", printable(text)).strip()
        return AFTER_A_QUESTION.sub("", text) if "?" in text else text

    def __contains__(self, key: str) -> bool:
        return key in self._phrases

    def first(self, *keys: str) -> str:
        """The first of these keys that has a phrase. The last is the general one, and must."""
        return next(key for key in keys if key in self._phrases)

    def check(self, folder: Path) -> None:
        """Raise a ConfigError if a phrase from `folder` does not parse."""
        for key, (text, file) in self._phrases.items():
            try:
                if file.is_relative_to(folder):
                    self._jinja.from_string(text)
            except jinja2.TemplateSyntaxError as error:
                raise ConfigError(f"{file}: {key}: {error}. Mend the phrase.") from None

    def number(self, value: float, digits: int = 1) -> str:
        pattern = "#,##0." + "0" * digits if digits else "#,##0"
        rounded = round(value, digits) + 0.0  # which turns a negative zero into zero
        return self._typeset(numbers.format_decimal(rounded, pattern, self.locale))

    def figure(self, value: float, decimals: int = 0) -> str:
        """A number as it was given, with at least `decimals` and at most three."""
        pattern = "#,##0." + ("0" * decimals).ljust(3, "#")
        return self._typeset(numbers.format_decimal(value, pattern, self.locale))

    @staticmethod
    def _typeset(number: str) -> str:
        return number.translate(_TYPESET).replace("-", "−")

    def signed(self, value: float, digits: int = 1) -> str:
        return ("+" if round(value, digits) > 0 else "") + self.number(value, digits)

    def count(self, value: float) -> str:
        return self.number(value, 0)

    def per_cent(self, value: float, digits: int = 1) -> str:
        sign = self.locale.percent_formats[None]
        return f"{sign.prefix[0]}{self.number(value, digits)}{sign.suffix[0]}".translate(_TYPESET)

    def whole_per_cent(self, value: float) -> str:
        return self.per_cent(value, 0)

    def stated_per_cent(self, value: float) -> str:
        """A share with only the decimals that it was given, such as a threshold."""
        return self.per_cent(value, next((d for d in (0, 1) if round(value, d) == value), 2))

    def points(self, value: float, digits: int = 1) -> str:
        """The size of a gap or change, without its sign."""
        size = round(abs(value), digits)
        return self("units.points", size=size, number=self.number(size, digits))

    def signed_points(self, value: float) -> str:
        return self("units.points", size=round(abs(value), 1), number=self.signed(value))

    def chance(self, per_cent: int) -> str:
        """A probability. An edition's run from 1 to 99, and each end stands for all beyond it."""
        ends = {1: "units.nearly_impossible", 99: "units.nearly_certain"}
        return self(ends[per_cent]) if per_cent in ends else self.whole_per_cent(per_cent)

    def interval(self, level: Level) -> str:
        return self("units.range", low=self.number(level.lower), high=self.number(level.upper))

    def signed_interval(self, level: Level) -> str:
        return self.signed_range(level.lower, level.upper)

    def signed_range(self, low: float, high: float) -> str:
        return self("units.range", low=self.signed(low), high=self.signed(high))

    def date(self, day: dt.date) -> str:
        return self._with_ordinal(day, dates.format_date(day, "long", self.locale))

    def day(self, day: dt.date) -> str:
        return self._with_ordinal(day, self.skeleton(day, "MMMMd"))

    def short_day(self, day: dt.date) -> str:
        return self._with_ordinal(day, self.skeleton(day, "MMMd")).replace(" ", "\u00a0")

    def month(self, day: dt.date) -> str:
        return self.skeleton(day, "yMMMM")

    def skeleton(self, day: dt.date, fields: str) -> str:
        return dates.format_skeleton(fields, day, locale=self.locale).translate(_TYPESET)

    def span(self, start: dt.date, end: dt.date, fields: str = "yMMMd") -> str:
        if start == end:
            return self.skeleton(end, fields)
        return dates.format_interval(start, end, fields, locale=self.locale).translate(_TYPESET)

    def _with_ordinal(self, day: dt.date, text: str) -> str:
        """Some languages write the first of the month as an ordinal, which Babel does not."""
        if day.day == 1 and text.startswith("1 "):
            text = self("units.first_of_month") + text[1:]
        return text.translate(_TYPESET)

    def listed(self, items: Iterable[str]) -> str:
        return lists.format_list(list(items), locale=self.locale)

    def name(self, answer: str) -> str:
        """An answer as it is called inside a sentence."""
        return self._names.get(answer, answer)

    @staticmethod
    def capital(text: str) -> str:
        return text[:1].upper() + text[1:]
