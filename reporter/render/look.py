"""A tracker's look: its templates over the shipped ones, its wording, logo and styles."""

import traceback
from pathlib import Path
from typing import Any

import jinja2

from reporter.config import Tracker
from reporter.errors import ConfigError
from reporter.paths import asset
from reporter.render import addresses, palette
from reporter.render.cache import CompiledTemplates
from reporter.render.fonts import FACES, web_fonts
from reporter.render.wording import Words

PLAIN_ASSETS = ("custom.css", "site.css", "readout.js", "site.js")
LOGO_TYPES = (".png", ".jpg", ".jpeg", ".svg")
LOGO_LIMIT = 150_000  # bytes, so that a page stays under a megabyte


def write(path: Path, content: str | bytes) -> None:
    """Write a new file, leaving alone any hard link to the old one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def _logo(tracker: Tracker) -> Path | None:
    if tracker.report.logo is None:
        return None
    logo, key = tracker.folder / tracker.report.logo, "reporter.toml: report.logo"
    if not logo.is_file():
        raise ConfigError(f"{key}: there is no file {logo}. Give a path from the tracker's folder.")
    if logo.suffix.lower() not in LOGO_TYPES or logo.stat().st_size > LOGO_LIMIT:
        raise ConfigError(f"{key}: save {logo.name} as a PNG, JPEG or SVG of at most 150 kB.")
    return logo


class Look:
    def __init__(self, tracker: Tracker) -> None:
        self.tracker = tracker
        self.folders = tracker.folder / "templates", asset("templates")
        self.words = Words(tracker.language, self.folders, tracker.report.names)
        self.logo, self.accent = _logo(tracker), palette.readable(tracker.report.accent)
        files = jinja2.FileSystemLoader(self.folders, encoding="utf-8-sig")
        # Under `default/`, an override can extend the template that it replaces.
        shipped = jinja2.PrefixLoader({"default": jinja2.FileSystemLoader(self.folders[1])})
        self.jinja = jinja2.Environment(
            loader=jinja2.ChoiceLoader([files, shipped]),
            autoescape=lambda name: not str(name).endswith((".css", ".txt")),
            undefined=jinja2.StrictUndefined,
            bytecode_cache=CompiledTemplates(self.words.tag),
            auto_reload=False,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        self.jinja.filters |= self.words.filters | {
            "in_dark": palette.in_dark,
            "anchor": addresses.anchor,
            "firm_page": addresses.firm_page,
            "series_page": addresses.series_page,
        }
        self.jinja.globals |= {
            "words": self.words,
            "tracker": tracker,
            "accent": self.accent,
            "logo": self.logo and f"assets/logo{self.logo.suffix.lower()}",
        }

    def _files(self, name: str) -> list[Path]:
        """The tracker's own copy of a file in `templates/`, if any, then the shipped one."""
        return [folder / name for folder in self.folders if (folder / name).is_file()]

    @property
    def chart_styles(self) -> list[Path]:
        """In the order in which they apply."""
        return self._files("chart.mplstyle")[::-1]

    def render(self, name: str, /, **values: Any) -> str:
        try:
            return self.jinja.get_template(name).render(values)
        except (jinja2.TemplateError, UnicodeDecodeError, TypeError, ValueError) as error:
            raise self.blame(error) from None

    def blame(self, error: Exception) -> Exception:
        """A ConfigError that points into the tracker's templates, if the fault lies there."""
        own = self.folders[0]
        frames = traceback.extract_tb(error.__traceback__)
        if places := [
            f"{f.filename}, line {f.lineno}" for f in frames if Path(f.filename).is_relative_to(own)
        ]:
            return ConfigError(f"{places[-1]}: {error}. Mend the template, or remove it.")
        if isinstance(error, UnicodeDecodeError):
            return ConfigError(f"A file in {own} is not UTF-8 text. Save it as UTF-8.")
        if own.is_dir() and isinstance(error, jinja2.TemplateError):
            return ConfigError(f"The templates in {own} do not fit the shipped ones: {error}.")
        return error

    def assets(self) -> dict[str, bytes]:
        """The files that pages refer to, by their path from the page."""
        styles = self.render("report.css", faces=FACES, palette=palette)
        files = web_fonts() | {"report.css": styles.encode()}
        files |= {name: self._files(name)[0].read_bytes() for name in PLAIN_ASSETS}
        own = (self.folders[0] / "assets").glob("[!.]*")
        files |= {file.name: file.read_bytes() for file in own if file.is_file()}
        if self.logo:
            files[f"logo{self.logo.suffix.lower()}"] = self.logo.read_bytes()
        return {f"assets/{name}": content for name, content in files.items()}


def look_files(tracker: Tracker) -> list[Path]:
    """The tracker's own files that change how editions look."""
    own = sorted(file for file in (tracker.folder / "templates").rglob("*") if file.is_file())
    logo = _logo(tracker)
    return [*own, logo] if logo else own


def check_look(tracker: Tracker) -> list[str]:
    """Warnings about the look. A missing logo, or a template that does not parse, is an error."""
    look = Look(tracker)
    look.words.check(look.folders[0])
    for file in look.folders[0].glob("*"):
        if file.suffix in (".html", ".txt") or file.name in ("report.css", "print.css"):
            try:
                look.jinja.get_template(file.name)
            except (jinja2.TemplateError, UnicodeDecodeError) as error:
                raise look.blame(error) from None
    return look.words.warnings
