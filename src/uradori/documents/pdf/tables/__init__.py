"""Finds a page's tables. A figure under the wrong header would verify a wrong claim, so doubt means no table."""

from collections.abc import Sequence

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
    tables = []
    for grid in sorted(grids, key=lambda grid: grid.box.top):
        cells = cells_of(grid, text)
        captions, notes = captions_and_notes(grid, outside, [other.box for other in grids if other is not grid])
        outside = [phrase for phrase in outside if not touching(captions, phrase.start, phrase.end)]
        start, end = min(cell.start for cell in cells), max(cell.end for cell in cells)
        tables.append(Table(start, end, cells, grid.header_rows, captions, notes))
    return tuple(sorted(tables, key=lambda table: table.start))
