"""The report as a tagged PDF.

An edition's folder is drawn with the page to be printed, and the PDF then takes that page's place.
It is made from the folder alone, so it matches the other files however much later it is made.
"""

import contextlib
import importlib
import io
import json
import mimetypes
import os
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote

from reporter.errors import ReporterError

PDF = "report.pdf"
TO_PRINT = "print.json"  # the page and its print styles, until the PDF is made
BASE = "https://edition.invalid/"
NO_PANGO = (
    "The PDF was not made, because the Pango library is missing. Install it: on Debian or Ubuntu, "
    "`apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0`; on macOS, "
    "`brew install pango`."
)


def can_make_pdf() -> bool:
    """Whether WeasyPrint finds the system libraries that it needs."""
    try:
        # WeasyPrint prints its own advice on standard output, which is kept for tables.
        with contextlib.redirect_stdout(io.StringIO()):
            importlib.import_module("weasyprint")
    except OSError:
        return False
    return True


def order_pdf(folder: Path, page: str, styles: str) -> None:
    """Leave in `folder` what `finish_pdf` will print."""
    (folder / TO_PRINT).write_text(json.dumps({"page": page, "styles": styles}), "utf-8")


def has_pdf(folder: Path) -> bool:
    """Whether an edition's folder has its PDF, made or still to be made."""
    return (folder / TO_PRINT).is_file() or (folder / PDF).is_file()


def finish_pdf(folder: Path) -> None:
    """Make the folder's PDF if that is still to be done. Two processes may do so at once."""
    from reporter.render.fonts import FACES

    try:
        order = json.loads((folder / TO_PRINT).read_bytes())
    except FileNotFoundError:
        return
    if not can_make_pdf():
        raise ReporterError(NO_PANGO)
    assets = {file.name: file.read_bytes() for file in (folder / "assets").iterdir()}
    # The whole typefaces have more alphabets than those cut down for the web.
    assets |= {f"{face.name}.ttf": face.source.read_bytes() for face in FACES}
    pdf = _to_pdf(order["page"], assets | {"print.css": order["styles"].encode()})
    # It is written outside the folder, which therefore never holds part of a PDF.
    with TemporaryDirectory(prefix=f"{folder.name}-", dir=folder.parent) as aside:
        with Path(aside, PDF).open("wb") as file:
            file.write(pdf)
            file.flush()
            os.fsync(file.fileno())
        Path(aside, PDF).replace(folder / PDF)
    (folder / TO_PRINT).unlink(missing_ok=True)


def _to_pdf(page: str, assets: Mapping[str, bytes]) -> bytes:
    """`page` as a PDF. Nothing is fetched but `assets`, by their names in that folder."""
    import weasyprint
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    class OwnFiles(URLFetcher):
        def fetch(self, url: str, headers: Any = None) -> URLFetcherResponse:
            name = unquote(url.removeprefix(f"{BASE}assets/"))
            if name not in assets:
                return super().fetch(url, headers)  # which refuses all but data: addresses
            kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
            return URLFetcherResponse(url, assets[name], {"Content-Type": kind})

    fetcher = OwnFiles(allowed_protocols={"data"})
    document = weasyprint.HTML(string=page, base_url=BASE, url_fetcher=fetcher)
    return document.write_pdf(font_config=FontConfiguration(), pdf_variant="pdf/ua-1")
