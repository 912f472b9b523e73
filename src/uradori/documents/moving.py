"""A document's structure, carried over to another text."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from uradori.documents.model import Barred, Block, Cell, Document, Footnote, Link, Markup, Span, Table
from uradori.documents.parts import trim

Move = Callable[[int, int], Span]
Item = TypeVar("Item", Span, Block, Cell, Link, Footnote, Markup, Barred)


def moved(document: Document, text: str, move: Move) -> Document:
    """Whatever `move` leaves empty is dropped."""
    footnotes = [note._replace(markers=_each(note.markers, move)) for note in document.footnotes]
    tables = [_table(table, move) for table in document.tables]
    return replace(
        document,
        text=text,
        blocks=_each(document.blocks, move),
        tables=tuple(table for table in tables if table.cells),
        links=_each(document.links, move),
        footnotes=_each(footnotes, move),
        markup=_each(document.markup, move),
        barred=_each(document.barred, move),
    )


def applied(document: Document, changes: Sequence[Markup]) -> Document:
    """The document with `changes`, which are in order and do not overlap, made to its text."""
    pieces, landed, at, length = [], [], 0, 0
    for start, end, shown in changes:
        pieces += [document.text[at:start], shown]
        length += start - at + len(shown)
        landed.append(Span(length - len(shown), length))
        at = end
    text = "".join([*pieces, document.text[at:]])
    starts = [change.start for change in changes]

    def move(start: int, end: int) -> Span:
        if (index := bisect_right(starts, start) - 1) >= 0:
            past = start - changes[index].end
            start = landed[index].start if past < 0 else landed[index].end + past
        if (index := bisect_left(starts, end) - 1) >= 0:
            end = landed[index].end + max(0, end - changes[index].end)
        return trim(text, start, end)

    return moved(document, text, move)


def _each(items: Iterable[Item], move: Move) -> tuple[Item, ...]:
    spans = ((item, move(item.start, item.end)) for item in items)
    return tuple(item._replace(start=start, end=end) for item, (start, end) in spans if start < end)


def _table(table: Table, move: Move) -> Table:
    start, end = move(table.start, table.end)
    cells, captions, notes = _each(table.cells, move), _each(table.captions, move), _each(table.notes, move)
    return replace(table, start=start, end=end, cells=cells, captions=captions, notes=notes)
