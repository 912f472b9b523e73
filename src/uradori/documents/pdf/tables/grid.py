"""A table as it was found on the page, and its cells as stretches of the text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from uradori.documents.model import Cell, Span
from uradori.documents.pdf.shapes import Rect, around
from uradori.documents.pdf.tables.phrases import Phrase, lines_of


class Entry(NamedTuple):
    """What stands in one cell."""

    phrases: Sequence[Phrase]
    row: int
    column: int
    rows: int = 1
    columns: int = 1


@dataclass(frozen=True, eq=False)
class Grid:
    entries: Sequence[Entry]
    header_rows: int
    titles: Sequence[Phrase] = ()  # inside its frame, above the header
    notes: Sequence[Phrase] = ()  # inside its frame, below the last row

    @property
    def phrases(self) -> list[Phrase]:
        return [*self.titles, *(phrase for entry in self.entries for phrase in entry.phrases), *self.notes]

    @property
    def box(self) -> Rect:
        return around(phrase.box for phrase in self.phrases)


def cells_of(grid: Grid, text: str) -> tuple[Cell, ...]:
    """An entry whose lines are apart in the text gives a cell for each, in the order that they are read."""
    cells = [Cell(*span, *entry[1:]) for entry in grid.entries for span in _stretches(entry.phrases, text)]
    return tuple(sorted(cells, key=lambda cell: (cell.row, cell.column)))


def _stretches(phrases: Sequence[Phrase], text: str) -> Iterator[Span]:
    first, *rest = (phrase for line in lines_of(phrases) for phrase in line.phrases)
    start, end = first.start, first.end
    for phrase in rest:
        if phrase.start < end or text[end : phrase.start].strip():
            yield Span(start, end)
            start = phrase.start
        end = phrase.end
    yield Span(start, end)
