"""The tables of an HTML page, with what a reader of the page would see in each cell."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeAlias

from lxml import etree

from reporter.sources import SourceError
from reporter.sources.grid import Cell, Grid, Spanning, check_size, lay_out

# A definition list's term, or a bold line over a table, serves as a minor heading.
MINOR = 7
LEVELS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6, "dt": MINOR}
# Such lines also introduce a legend or a chart, and then say nothing of the tables below.
ASIDE = re.compile(r"\b(key|legend|notes?|graph\w*|chart|source)\b", re.IGNORECASE)
BLOCKS = {"br", "div", "p", "li", "tr", "hr"}
HIDDEN_TAGS = {"style", "script", "sup", "s", "del", "template"}
HIDDEN_CLASSES = {
    "sortkey", "sr-only", "visually-hidden", "reference", "mw-editsection", "editsection",
    "hidden-content", "mw-collapsible-content", "NavContent", "navbar",
}  # fmt: skip
HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
# The classes of tables that only lay out a page.
FURNITURE = re.compile(r"infobox|navbox|sidebar|\btoc\b")

# How many characters the parser is fed at a time.
CHUNK = 2**18
# With more, a page of nothing but polls would take over 1 GB to ingest.
MAX_PAGE_ROWS = 250_000

Element: TypeAlias = etree._Element


@dataclass
class _Table:
    """A table, as far as it has been parsed."""

    headings: list[str]
    wanted: bool
    rows: list[list[Spanning]] = field(default_factory=list)


def read_page(text: str) -> list[Grid]:
    page = _Page(several_titles=len(re.findall(r"<h1\b", text, re.IGNORECASE)) > 1)
    for event, element in _events(text):
        if event == "end":
            page.close(element)
        elif element.tag == "table":
            page.open_table(element)
    if grids := page.grids():
        return grids
    raise SourceError(
        f"it is a web page with no table{f', titled {page.title!r}' if page.title else ''}, "
        "perhaps an error page. Check the address, or save the data again."
    )


def _events(text: str) -> Iterator[tuple[str, Element]]:
    # A whole page's tree takes forty times the page's size, so rows are dropped as they are read.
    tags = ("table", "tr", "caption", "li", "title", *LEVELS)
    parser = etree.HTMLPullParser(("start", "end"), tag=tags, encoding="utf-8", huge_tree=True)
    for start in range(0, len(text), CHUNK):
        parser.feed(text[start : start + CHUNK].encode())
        yield from parser.read_events()
    parser.close()
    yield from parser.read_events()


class _Page:
    """What is kept of a page while its elements go by."""

    def __init__(self, *, several_titles: bool) -> None:
        # A lone h1 is the page's title, whose year is an election's and not its polls'.
        self.levels = {tag: n for tag, n in LEVELS.items() if tag != "h1" or several_titles}
        self.title = ""
        self.above: dict[int, str] = {}
        self.tables: list[_Table] = []
        self.open: list[_Table] = []
        self.rows = self.cells = 0
        # The address in each footnote, and the cells that cite footnotes, which come after them.
        self.citations: dict[str, str] = {}
        self.citing: list[tuple[list[Spanning], int, list[str]]] = []

    def open_table(self, element: Element) -> None:
        before = next(element.itersiblings("*", preceding=True), None)
        if before is not None and before.tag == "p" and _is_bold(before):
            self._set_heading(MINOR, _line(before))
        wanted = not FURNITURE.search(element.get("class", ""))
        self.open.append(_Table(list(self.above.values()), wanted))
        self.tables.append(self.open[-1])

    def close(self, element: Element) -> None:
        if element.tag in self.levels:
            self._set_heading(self.levels[element.tag], _line(element))
        elif element.tag == "title":
            self.title = self.title or " ".join((element.text or "").split())[:100]
        elif element.tag == "li":
            if name := element.get("id"):
                self.citations[name] = _outside_link(element)
                if not self.open:
                    element.clear(keep_tail=True)
        elif element.tag == "table":
            self.open.pop()
        elif self.open and element.tag == "caption":
            self.open[-1].headings.append(_line(element))
        elif self.open and element.tag == "tr":
            if self.open[-1].wanted:
                self._add_row(self.open[-1].rows, element)
            element.clear(keep_tail=True)

    def _set_heading(self, level: int, text: str) -> None:
        if level < MINOR or not ASIDE.search(text):
            self.above = {k: v for k, v in self.above.items() if k < level} | {level: text}

    def _add_row(self, rows: list[list[Spanning]], element: Element) -> None:
        row: list[Spanning] = []
        for cell in element.iterchildren("td", "th"):
            text, notes = _cell(cell)
            if notes:
                self.citing.append((row, len(row), notes))
            spanning = text, _span(cell, "rowspan"), _span(cell, "colspan")
            row.append(spanning if isinstance(text, Cell) else _shared(spanning))
        rows.append(row)
        self.rows += 1
        self.cells += len(row)
        check_size(columns=len(row), cells=self.cells)
        if self.rows > MAX_PAGE_ROWS:
            raise SourceError(f"it is past the limit of {MAX_PAGE_ROWS:,} rows on a page. Use CSV.")

    def grids(self) -> list[Grid]:
        for row, place, notes in self.citing:
            if link := next(filter(None, map(self.citations.get, notes)), ""):
                text, height, width = row[place]
                row[place] = _linked(text, link), height, width
        grids, cells = [], 0
        for table in self.tables:
            if table.wanted:
                grids.append(Grid(lay_out(table.rows, cells), tuple(filter(None, table.headings))))
                cells += sum(map(len, grids[-1].rows))
        return grids


@lru_cache(maxsize=2**16)
def _shared(cell: Spanning) -> Spanning:
    """One copy of a cell that recurs, as most do."""
    return cell


def _is_bold(paragraph: Element) -> bool:
    bold = paragraph.xpath("b | strong")
    return bool(bold) and _line(bold[0]) == _line(paragraph)


def _span(cell: Element, attribute: str) -> int:
    """Browsers read the digits that a span starts with, so "2;" is 2."""
    value = cell.get(attribute)
    digits = value and re.match(r"\s*\+?0*([0-9]{1,9})", value)
    return max(int(digits[1]), 1) if digits else 1


def _cell(element: Element) -> tuple[str, list[str]]:
    """A cell's text, with its link or else the ids of the footnotes that it cites."""
    if not len(element):
        return (element.text or "").replace("\n", " ").strip(), []
    text = _visible_text(element).strip()
    if not text and element.tag == "th":  # a party shown by its logo
        names = element.xpath(".//img/@alt | .//a/@title")
        text = str(min(filter(None, names), key=len, default=""))
    if link := _outside_link(element):
        return _linked(text, link), []
    return text, [note for a in element.iter("a") if (note := a.get("href", "").partition("#")[2])]


def _linked(text: str, link: str) -> Cell:
    cell = Cell(text)
    cell.link = link
    return cell


def _outside_link(element: Element) -> str:
    for anchor in element.iter("a"):
        href = anchor.get("href", "")
        if href.startswith(("http://", "https://")) and not re.search(r"//[^/]*/(wiki|w)/", href):
            return str(href)
    return ""


def _line(element: Element) -> str:
    return " ".join(_visible_text(element).split())


def _visible_text(element: Element) -> str:
    """The text on show, with a line end wherever the page breaks the line."""
    parts = []
    walk = etree.iterwalk(element, events=("start", "end", "comment", "pi"))
    for event, node in walk:
        if node.tag in BLOCKS:
            parts.append("\n")
        if event != "start":
            parts.append("" if node is element else (node.tail or "").replace("\n", " "))
        elif node is not element and _is_hidden(node):
            walk.skip_subtree()
        else:
            parts.append((node.text or "").replace("\n", " "))
    return "".join(parts)


def _is_hidden(element: Element) -> bool:
    return (
        element.tag in HIDDEN_TAGS
        or element.tag == "table"  # a grid of its own
        or element.get("hidden") is not None
        or not HIDDEN_CLASSES.isdisjoint(element.get("class", "").split())
        or bool(HIDDEN_STYLE.search(element.get("style", "")))
    )
