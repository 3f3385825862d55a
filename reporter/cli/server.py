"""The web server behind `reporter preview`."""

import errno
import re
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from reporter.errors import ReporterError
from reporter.render.pdf import PDF, finish_pdf

USUAL_PORT = 8000


class Draft(NamedTuple):
    date: str
    pages: Path


def open_server(
    site: Path,
    find_drafts: Callable[[], Mapping[int, Draft]],
    draw_top: Callable[[Draft], Path],
    note_read: Callable[[int], None],
    port: int | None,
) -> ThreadingHTTPServer:
    """Serve `site`, and under /preview-N/ the whole site as it will be with draft N in it.

    /draft-N/ leads to that draft's own page there, and `note_read` is told when that is served.
    """
    drawing = threading.Lock()

    def find_in_preview(draft: Draft, parts: list[str]) -> Path:
        published = site.joinpath(*parts)
        match parts:
            case [draft.date, folder, *rest] if folder.startswith("revision-"):
                # The revision that the draft replaces has not yet moved to a folder of that name.
                return published if published.exists() else site.joinpath(draft.date, *rest)
            case [draft.date, *rest]:
                if rest == [PDF]:
                    with drawing:
                        finish_pdf(draft.pages)
                file = draft.pages.joinpath(*rest)
            case _:
                with drawing:
                    file = draw_top(draft).joinpath(*parts)
        return file if file.exists() else published

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *args: Any) -> None:
            # They are found for each request, so that a reload shows one that has just been made.
            self.drafts = find_drafts()
            super().__init__(*args, directory=str(site))

        def handle(self) -> None:
            with suppress(ConnectionError):  # The browser has moved on.
                super().handle()

        def translate_path(self, path: str) -> str:
            file = Path(super().translate_path(path))  # This keeps it inside the site.
            name, *rest = file.relative_to(site).parts or ("",)
            for number, draft in self.drafts.items():
                if name == f"preview-{number}":
                    if rest in ([draft.date], [draft.date, "index.html"]):
                        note_read(number)
                    return str(find_in_preview(draft, rest))
            return str(file)

        def send_head(self) -> BinaryIO | None:
            # A page elsewhere can reach loopback under a name of its own, and drafts are private.
            if self.headers.get("Host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
                self.send_error(HTTPStatus.FORBIDDEN)
            elif location := _redirect(self.path, self.drafts, site.is_dir()):
                self.send_response(HTTPStatus.FOUND)
                self.send_header("Location", location)
                self.end_headers()
            else:
                try:
                    return super().send_head()
                except ReporterError as error:  # A template of the user's may fail.
                    self.send_error(HTTPStatus.INTERNAL_SERVER_ERROR, explain=str(error))
            return None

        def end_headers(self) -> None:
            self.send_header("Cache-Control", "no-store")
            super().end_headers()

        def log_message(self, format: str, *args: Any) -> None:
            """Stay quiet."""

    try:
        return ThreadingHTTPServer(("127.0.0.1", USUAL_PORT if port is None else port), Handler)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return open_server(site, find_drafts, draw_top, note_read, 0)
        raise ReporterError(f"Cannot use port {port}: {error.strerror}. Try another.") from None


def _redirect(path: str, drafts: Mapping[int, Draft], has_site: bool) -> str | None:
    """Where an address leads, if elsewhere. That of a replaced draft leads to the newest one."""
    if path in ("/", "/index.html") and not has_site:
        path = "/draft-0/" if drafts else path
    if not (found := re.fullmatch(r"/(draft|preview)-(\d{1,18})(?:/(.*))?", path)):
        return None
    if not drafts:  # It has been published or discarded.
        return "/"
    number = int(found[2]) if int(found[2]) in drafts else max(drafts)
    inside = found[3] or ""
    if found[1] == "draft":
        return f"/preview-{number}/{drafts[number].date}/{inside}"
    return f"/preview-{number}/{inside}" if number != int(found[2]) else None
