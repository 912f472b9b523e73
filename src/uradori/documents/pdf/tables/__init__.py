"""Finds a page's tables. A figure under the wrong header would verify a wrong claim, so doubt means no table."""

from collections.abc import Sequence
from dataclasses import replace

from uradori.documents.model import Table, touching
from uradori.documents.pdf.glyphs import Glyph
from uradori.documents.pdf.shapes import Rect
from uradori.documents.pdf.tables.aligned import aligned_grids
from uradori.documents.pdf.tables.captions import captions_and_notes
from uradori.documents.pdf.tables.grid import cells_of
from uradori.documents.pdf.tables.phrases import phrases_of
from uradori.documents.pdf.tables.ruled import ruled_grids
from uradori.documents.pdf.tables.rules import rules_of


def find_tables(text: str, glyphs: Sequence[Glyph], lifted: set[int], strokes: Sequence[Rect]) -> tuple[Table, ...]:
    """`glyphs` are those that a reader sees, and `lifted` the starts of the raised ones."""
    rules = rules_of(strokes)
    phrases = phrases_of(glyphs, lifted, rules)
    grids = list(ruled_grids(phrases, rules))
    taken = {phrase for grid in grids for phrase in grid.phrases}
    grids += aligned_grids([phrase for phrase in phrases if phrase not in taken], rules, [grid.box for grid in grids])
    inside = {word.start for grid in grids for phrase in grid.phrases for word in phrase.words}
    outside = [phrase for phrase in phrases if phrase.start not in inside]
    tables: list[Table] = []
    for grid in sorted(grids, key=lambda grid: grid.box.top):
        cells = cells_of(grid, text)
        captions, notes = captions_and_notes(grid, outside, [other.box for other in grids if other is not grid])
        outside = [phrase for phrase in outside if not touching(captions, phrase.start, phrase.end)]
        start, end = min(cell.start for cell in cells), max(cell.end for cell in cells)
        table = Table(start, end, cells, grid.header_rows, captions, notes)
        if tables and _continues(table, tables[-1], text):
            table = replace(table, captions=tables[-1].captions)
        tables.append(table)
    return tuple(sorted(tables, key=lambda table: table.start))


def _continues(table: Table, above: Table, text: str) -> bool:
    """A table too wide for its page goes on below, with the same rows and no title or unit line of its own."""
    return (
        not table.captions
        and not text[above.end : table.start].strip()
        and _labels(table, text) == _labels(above, text)
    )


def _labels(table: Table, text: str) -> list[str]:
    return [text[cell.start : cell.end] for cell in table.cells if cell.column == 0 and cell.row >= table.header_rows]
