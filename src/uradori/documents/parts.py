"""What a format finds in a text, and how that is put in order as a `Document`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from uradori.documents.captions import with_surroundings
from uradori.documents.grids import Grid, tables_in
from uradori.documents.headers import Read
from uradori.documents.model import Barred, Block, Document, Footnote, Link, Markup, Role, Span, Table, touching

Stretch = TypeVar("Stretch", Span, Block, Link, Footnote, Markup, Barred)


@dataclass(slots=True)
class Parts:
    """In any order. Where two blocks, bars or pieces of markup overlap, the one that begins first wins."""

    blocks: list[Block] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)  # those whose header is already known
    links: list[Link] = field(default_factory=list)
    footnotes: list[Footnote] = field(default_factory=list)
    markup: list[Markup] = field(default_factory=list)
    barred: list[Barred] = field(default_factory=list)

    def add(self, document: Document) -> None:
        self.blocks += document.blocks
        self.tables += document.tables
        self.links += document.links
        self.footnotes += document.footnotes
        self.markup += document.markup
        self.barred += document.barred

    def document(self, text: str) -> Document:
        markup = tuple(_keeping_digits_apart(text, _without_overlaps(self.markup)))
        read = partial(shown, text, markup)
        settled, among_prose, blocks = list(self.tables), list[Table](), list(self.blocks)
        for grid in self.grids:
            grid.captions, grid.notes = list(_trimmed(text, grid.captions)), list(_trimmed(text, grid.notes))
            found = list(tables_in(grid, read))
            (settled if grid.several else among_prose).extend(found)
            blocks += _row_blocks(grid, found)
        covering = tuple(_covering(text, _without_overlaps(_trimmed(text, blocks)), read))
        tables = [*settled, *with_surroundings(among_prose, covering, read)]
        return Document(
            text,
            blocks=covering,
            tables=tuple(sorted(tables, key=lambda table: table.start)),
            links=tuple(sorted(set(_trimmed(text, self.links)))),
            footnotes=tuple(sorted(_trimmed(text, self.footnotes))),
            markup=markup,
            barred=tuple(_without_overlaps(self.barred)),
        )


def shown(text: str, markup: tuple[Markup, ...], start: int, end: int) -> str:
    """A stretch of `text` with its markup applied."""
    if not markup:
        return text[start:end]
    pieces = []
    for change in touching(markup, start, end):
        pieces += [text[start : change.start], change.shown]
        start = change.end
    return "".join([*pieces, text[start:end]]).strip()


def trim(text: str, start: int, end: int) -> Span:
    """A stretch without the white space around it. It is empty if there is nothing else."""
    stretch = text[start:end]
    start += len(stretch) - len(stretch.lstrip())
    return Span(start, start + len(stretch.strip()))


def _trimmed(text: str, items: Iterable[Stretch]) -> Iterator[Stretch]:
    for item in items:
        start, end = trim(text, item.start, item.end)
        if start < end:
            yield item if end - start == item.end - item.start else item._replace(start=start, end=end)


def _without_overlaps(items: Iterable[Stretch]) -> list[Stretch]:
    kept: list[Stretch] = []
    at = 0
    for item in sorted(items, key=lambda item: (item.start, -item.end)):
        if item.end > max(at, item.start):
            kept.append(item if item.start >= at else item._replace(start=at))
            at = item.end
    return kept


def _keeping_digits_apart(text: str, markup: list[Markup]) -> Iterator[Markup]:
    """Markup that vanished from between two numbers would make a third: `1<br>2` is not 12."""
    before, at = "", -1
    for index, change in enumerate(markup):
        if change.start != at:
            before = text[change.start - 1 : change.start]
        is_touching = index + 1 < len(markup) and markup[index + 1].start == change.end
        after = markup[index + 1].shown[:1] if is_touching else text[change.end : change.end + 1]
        if not change.shown and before.isdecimal() and after.isdecimal():
            change = change._replace(shown=" ")
        before, at = change.shown[-1:] or before, change.end
        yield change


def _covering(text: str, blocks: Iterable[Block], read: Read) -> Iterator[Block]:
    """The blocks, and one more for any text between them: a paragraph if it has words, else furniture."""
    at = 0
    for block in [*blocks, Block(len(text), len(text), Role.PARAGRAPH)]:
        if text[at : block.start].strip():
            start, end = trim(text, at, block.start)
            yield Block(start, end, Role.PARAGRAPH if any(map(str.isalnum, read(start, end))) else Role.FURNITURE)
        if block.start < block.end:
            yield block
        at = block.end


def _row_blocks(grid: Grid, tables: list[Table]) -> Iterator[Block]:
    captions = sorted({span for table in tables for span in table.captions})
    ahead = iter(tables)
    table = next(ahead, None)
    for start, end in grid.lines.values():
        while table and table.end <= start:
            table = next(ahead, None)
        if table and table.start <= start:
            yield Block(start, end, Role.TABLE)
        else:
            yield Block(start, end, Role.CAPTION if touching(captions, start, end) else Role.PARAGRAPH)
