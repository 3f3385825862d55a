"""Telling what a source is from its content, since names and media types often lie."""

import re
from dataclasses import replace

from reporter.sources import SourceError
from reporter.sources.delimited import read_delimited
from reporter.sources.grid import Grid
from reporter.sources.records import read_json

JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[{\[\]])')
# The fields of a CSV file may hold markup too: some bold text, or a table inside quotes.
PAGE = re.compile(r'\s*<(?!(?:[abiu]|em|span|strong)\b)[a-z!?]|[^"]{0,5000}?<table\b', re.I)
# What spreadsheets and browsers take a text to be when it is not UTF-8 and has no label.
ASSUMED = "windows-1252"
UNSUPPORTED = {
    b"%PDF": "a PDF. Save the table as CSV or xlsx",
    b"\x1f\x8b": "compressed with gzip. Unpack it",
    b"From: <Saved by": 'a web archive. Save the page as "HTML only"',
}


def read_grids(content: bytes, charset: str = "") -> list[Grid]:
    """`charset` is the encoding that the source's server declared."""
    # The readers are imported here since their libraries are slow to import, and a run with
    # nothing new needs none of them.
    if content.startswith(b"PK\x03\x04"):
        from reporter.sources.workbook import read_workbook

        return read_workbook(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        from reporter.sources.old_workbook import read_old_workbook

        return read_old_workbook(content)
    for start, kind in UNSUPPORTED.items():
        if content.startswith(start):
            raise SourceError(f"it is {kind}.")
    text, assumed = _decode(content, charset) if content else ("", False)
    return [replace(grid, encoding_assumed=assumed) for grid in _read_text(text)]


def _read_text(text: str) -> list[Grid]:
    if not text.strip():
        raise SourceError("it is empty. Save or export it again.")
    if JSON.match(text):
        return read_json(text)
    if PAGE.match(text):
        from reporter.sources.webpage import read_page

        return read_page(text)
    return read_delimited(text)


def _decode(content: bytes, charset: str) -> tuple[str, bool]:
    """The text, and whether its encoding had to be assumed."""
    from bs4.dammit import EncodingDetector, UnicodeDammit

    # Valid UTF-8 is never anything else, and a browser that saves a page may keep its old label.
    declared = EncodingDetector.find_declared_encoding(content, is_html=True)
    encodings = [name for name in ("utf-8", charset, declared, ASSUMED) if name]
    decoded = UnicodeDammit(content, user_encodings=encodings)
    text = decoded.unicode_markup or ""
    if "\0" in text or decoded.contains_replacement_characters:
        raise SourceError("it is not text in UTF-8. Save the table as CSV UTF-8 or as xlsx.")
    return text, decoded.original_encoding == ASSUMED and ASSUMED not in (charset, declared)
