"""A document cut into what can be quoted: sentences, and the rows of tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from uradori.checking.sentences import sentences
from uradori.documents.model import Bar, Barred, Block, Document, Placed, Role, Span, Table, touching
from uradori.research.languages import words

_LONGEST = 700  # characters; text without stops is cut, so that it can still be quoted
_PARAGRAPH = 12  # sentences; a longer block is not about one thing
_UNQUOTED = (Role.FURNITURE, Role.REFERENCE, Role.HEADING)
_UNNAMED_SHEET = re.compile(r"(?:Sheet|シート) ?\d*")
_PIECE = re.compile(rf"\S.{{0,{_LONGEST}}}(?:$|(?=\s)|(?<=[、，]))|\S{{1,{_LONGEST}}}", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Passage:
    document: Document
    start: int
    end: int
    is_row: bool = False
    head: tuple[Span, ...] = ()  # a row means nothing without these: its table's caption and header rows

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]


@dataclass(frozen=True, slots=True)
class Paragraph:
    """Passages that lend each other context. Rows do not: each is a paragraph of its own."""

    passages: tuple[Passage, ...]
    headings: tuple[Span, ...]


def paragraphs(document: Document, seen: Sequence[Barred] = (), tables: Sequence[Table] = ()) -> Iterator[Paragraph]:
    """`seen` and `tables` are what the layout of a PDF's pages has shown so far."""
    hidden = sorted(bar for bar in (*document.barred, *seen) if bar.why is Bar.HIDDEN)
    rows = [row for table in (*document.tables, *tables) for row in _rows(document, table)]
    rows.sort(key=lambda row: row.start)
    unquoted = _merged([*hidden, *rows, *(line for row in rows for line in row.head)])
    headings: list[Block] = []
    for block in document.blocks:
        if block.role is Role.HEADING and not touching(hidden, block.start, block.end):
            headings = [*(heading for heading in headings if heading.level < block.level), block]
        if block.role in _UNQUOTED or (headings and _opens_bibliography(document, headings[-1])):
            continue
        above = tuple(Span(heading.start, heading.end) for heading in headings)
        for row in touching(rows, block.start, block.end):
            if block.start <= row.start and not touching(hidden, row.start, row.end):
                yield Paragraph((row,), above)
        prose = [
            Passage(document, *piece.span())
            for stretch in _outside(Span(block.start, block.end), unquoted)
            for sentence in sentences(document.text, *stretch)
            for piece in _PIECE.finditer(document.text, *sentence)
            if any(map(str.isalnum, piece[0]))
        ]
        for first in range(0, len(prose), _PARAGRAPH):
            yield Paragraph(tuple(prose[first : first + _PARAGRAPH]), above)


def _opens_bibliography(document: Document, heading: Block) -> bool:
    """A PDF's references have a role of their own, and an appendix may follow them with no heading."""
    title = "".join(filter(str.isalpha, document.text[heading.start : heading.end])).lower()
    return not document.pages and title in words("en", "bibliography_headings") + words("ja", "bibliography_headings")


def _rows(document: Document, table: Table) -> Iterator[Passage]:
    lines = {}
    for number, row in groupby(table.cells, key=lambda cell: cell.row):
        cells = list(row)
        lines[number] = Span(min(cell.start for cell in cells), max(cell.end for cell in cells))
    header_rows = table.header_rows if max(lines, default=0) >= table.header_rows else 0
    # A PDF's header rows interleave when their cells wrap.
    captions = [span for span in table.captions if not _UNNAMED_SHEET.fullmatch(document.text, *span)]
    head = tuple(_merged([*captions, *(line for number, line in lines.items() if number < header_rows)]))
    return (Passage(document, *line, True, head) for number, line in lines.items() if number >= header_rows)


def _merged(placed: Sequence[Placed]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted({Span(each.start, each.end) for each in placed}):
        if merged and span.start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return merged


def _outside(stretch: Span, holes: Sequence[Span]) -> Iterator[Span]:
    start = stretch.start
    for hole in touching(holes, *stretch):
        if start < hole.start:
            yield Span(start, hole.start)
        start = hole.end
    if start < stretch.end:
        yield Span(start, stretch.end)
