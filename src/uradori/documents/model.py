"""A source or a draft as text, with the structure that leads back to a page, a sheet or a cell.

Every `start` and `end` here indexes `Document.text`.
"""

import datetime
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Protocol, TypeVar

from uradori.core.claims import Origin
from uradori.core.works import Description, Retrieval


class Span(NamedTuple):
    start: int
    end: int


class Placed(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


P = TypeVar("P", bound=Placed)


def touching(items: Sequence[P], start: int, end: int) -> Sequence[P]:
    """Those of `items`, which are in order and do not overlap, that share a character with a stretch."""
    first = bisect_right(items, start, key=lambda item: item.end)
    return items[first : bisect_left(items, end, key=lambda item: item.start)]


class Role(StrEnum):
    PARAGRAPH = "paragraph"
    HEADING = "heading"
    ITEM = "item"
    QUOTE = "quote"
    CODE = "code"
    CAPTION = "caption"
    TABLE = "table"
    FOOTNOTE = "footnote"
    REFERENCE = "reference"  # one entry of a bibliography
    FURNITURE = "furniture"  # menus, running heads, page numbers, front matter


class Block(NamedTuple):
    """A stretch that no sentence crosses. Inside one, a line break is only a wrapped line."""

    start: int
    end: int
    role: Role
    level: int = 0  # of a heading, from 1


class Cell(NamedTuple):
    """A cell that holds text. `row` and `column` count from 0; a merged cell appears once, at its top left."""

    start: int
    end: int
    row: int
    column: int
    rows: int = 1
    columns: int = 1


@dataclass(frozen=True, slots=True)
class Table:
    start: int
    end: int
    cells: tuple[Cell, ...]  # by row, then column
    header_rows: int
    captions: tuple[Span, ...] = ()  # the title, the unit line and the sheet's name
    notes: tuple[Span, ...] = ()  # what stands below it
    sheet: str | None = None
    corner: tuple[int, int] = (0, 0)  # where row 0, column 0 lies in the sheet


class Link(NamedTuple):
    start: int
    end: int
    target: str  # an address or path as written; "cite:KEY" for a LaTeX citation


class Footnote(NamedTuple):
    """A note's body, and the markers that call it."""

    start: int
    end: int
    label: str
    markers: tuple[Span, ...] = ()


class Markup(NamedTuple):
    """Characters of the text that a reader sees as `shown`: `**` as nothing, `\\%` as `%`."""

    start: int
    end: int
    shown: str = ""


class Bar(StrEnum):
    """Why a stretch of text cannot verify."""

    HIDDEN = "hidden"
    OCR = "ocr"
    TYPED_IN_CODE = "typed-in-code"


class Barred(NamedTuple):
    start: int
    end: int
    why: Bar


class Box(NamedTuple):
    """A rectangle on a page, in points from its top left."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class PageLayout(NamedTuple):
    """What only a page's geometry tells."""

    tables: tuple[Table, ...] = ()
    barred: tuple[Barred, ...] = ()
    markup: tuple[Markup, ...] = ()  # raised characters, shown as superscripts


class Geometry(Protocol):
    """Works out a page's layout on demand: boxes cost several times what the text does."""

    def layout(self, page: int) -> PageLayout: ...

    def boxes(self, start: int, end: int) -> tuple[Box, ...]: ...


@dataclass(frozen=True, eq=False)
class Document:
    """Each tuple is in the order of the text. Blocks do not overlap, and cover all text but white space."""

    text: str = field(repr=False)
    name: str = ""
    sha256: str = ""
    format: str = "text"
    parser: str = field(default="", repr=False)
    origin: Origin = Origin.SUPPLIED
    title: str = field(default="", repr=False)
    authors: tuple[str, ...] = field(default=(), repr=False)
    date: datetime.date | None = field(default=None, repr=False)  # of publication, when its metadata says
    addresses: tuple[str, ...] = field(default=(), repr=False)  # its own URLs and DOI, when its metadata says
    described: Description = field(default=Description(), repr=False)  # by whoever led to it; no part of the parse
    retrieval: Retrieval | None = field(default=None, repr=False)  # no part of the parse
    code: str = field(default="", repr=False)  # that printed or wrote it; no part of the parse
    pages: tuple[Span, ...] = field(default=(), repr=False)
    blocks: tuple[Block, ...] = field(default=(), repr=False)
    tables: tuple[Table, ...] = field(default=(), repr=False)  # a PDF's come from `layout`
    links: tuple[Link, ...] = field(default=(), repr=False)
    footnotes: tuple[Footnote, ...] = field(default=(), repr=False)
    markup: tuple[Markup, ...] = field(default=(), repr=False)
    barred: tuple[Barred, ...] = field(default=(), repr=False)
    geometry: Geometry | None = field(default=None, repr=False)

    @property
    def filename(self) -> str:
        """The name that it was parsed under. A download's `name` is its address."""
        return self.retrieval.filename if self.retrieval else self.name

    @property
    def abstract_only(self) -> bool:
        return self.retrieval is not None and self.retrieval.abstract_only

    def page_at(self, position: int) -> int | None:
        """The page that holds `position`, from 1."""
        return max(1, bisect_right(self.pages, position, key=lambda page: page.start)) if self.pages else None

    def layout(self, start: int, end: int) -> PageLayout:
        """The tables, barred text and markup that touch a stretch, those that need geometry included."""
        tables = list(touching(self.tables, start, end))
        barred = list(touching(self.barred, start, end))
        markup = list(touching(self.markup, start, end))
        if self.geometry is not None:
            for page in range(self.page_at(start) or 1, (self.page_at(max(start, end - 1)) or 1) + 1):
                found = self.geometry.layout(page)
                # Tables side by side on a page interleave in the text, so these are not searched by bisection.
                tables += [table for table in found.tables if table.start < end and start < table.end]
                barred += touching(found.barred, start, end)
                markup += touching(found.markup, start, end)
        return PageLayout(tuple(tables), tuple(sorted(barred)), tuple(sorted(markup)))
