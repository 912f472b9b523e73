"""A sheet's cells as text, one table after another even where they stand side by side."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from uradori.documents.builder import Builder
from uradori.documents.grids import Grid
from uradori.documents.headers import VALUES, Shape, shape_of
from uradori.documents.model import Role

_SAMPLE = 2000  # cells


class Entry(NamedTuple):
    row: int
    column: int
    text: str
    rows: int = 1
    columns: int = 1


Merged = dict[tuple[int, int], tuple[int, int]]  # from a top left cell to the rows and columns that it covers


def write_sheet(builder: Builder, name: str, entries: list[Entry], merged: Merged) -> None:
    """`entries` are the cells that hold text, by row and then column."""
    if not entries:
        return
    title = builder.add_block(name, Role.HEADING, 1)
    for region in _regions(list(_with_merges(entries, merged)) if merged else entries):
        with builder.table(Grid(several=True, sheet=name, captions=[title])):
            left = min(entry.column for entry in region)
            for cells in _rows(region):
                is_prose = len(cells) == 1 and shape_of(cells[0].text) is Shape.LABEL
                for row, column, text, rows, columns in cells:
                    builder.add_cell(text, row, column, rows, columns, margin=column if is_prose else left)


def _rows(entries: list[Entry]) -> Iterator[list[Entry]]:
    return (list(row) for _, row in groupby(entries, lambda entry: entry.row))


def _with_merges(entries: list[Entry], merged: Merged) -> Iterator[Entry]:
    """A value left under a merged cell is not seen."""
    covered: dict[int, int] = {}  # by column, the first row below the merged cell
    for entry in entries:
        if covered.get(entry.column, 0) > entry.row:
            continue
        if size := merged.get((entry.row, entry.column)):
            covered.update(dict.fromkeys(range(entry.column, entry.column + size[1]), entry.row + size[0]))
        yield Entry(*entry[:3], *size) if size else entry


def _regions(entries: list[Entry]) -> Iterator[list[Entry]]:
    """Tables one above the other stay in one region; it is `grids` that parts them."""
    for side in _sides(entries):
        stacked: list[Entry] = []
        for band in _bands(side):
            first, *others = _sides(band)
            stacked += first
            if others:
                yield from (stacked, *others)
                stacked = []
        if stacked:
            yield stacked


def _bands(entries: list[Entry]) -> Iterator[list[Entry]]:
    band: list[Entry] = []
    end = entries[0].row
    for entry in entries:
        if entry.row > end:
            yield band
            band = []
        band.append(entry)
        end = max(end, entry.row + entry.rows)
    yield band


def _sides(entries: list[Entry]) -> Iterator[list[Entry]]:
    extents = {(entry.column, entry.column + entry.columns) for entry in entries}
    used = sorted({column for extent in extents for column in range(*extent)})
    for before, edge in pairwise(used):
        if edge > before + 1:
            left = [entry for entry in entries if entry.column < edge]
            right = [entry for entry in entries if entry.column >= edge]
            if _stands_alone(right[:_SAMPLE], left[:_SAMPLE], edge):
                yield left
                entries = right
    yield entries


def _stands_alone(right: list[Entry], left: list[Entry], edge: int) -> bool:
    """Whether what lies past an empty column is a table of its own, and not more columns of the same one."""
    rows = [row for row in _rows(right) if len(row) > 1]
    valued = {entry.row for entry in left if shape_of(entry.text) in VALUES}
    if len(rows) < 2 or not valued or not any(shape_of(entry.text) in VALUES for entry in right):
        return False
    labels = sum(row[0].column == edge and shape_of(row[0].text) in (Shape.LABEL, Shape.PERIOD) for row in rows[1:])
    is_headed = all(shape_of(entry.text) is not Shape.NUMBER for entry in rows[0])
    return labels * 2 > len(rows) - 1 or (is_headed and rows[0][0].row >= min(valued))
