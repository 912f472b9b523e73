"""Writes the text of a format that is not kept as typed, and notes where everything lands."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from uradori.documents.grids import Grid
from uradori.documents.lines import lines_of, paragraphs, wrap_width
from uradori.documents.model import Block, Cell, Document, Footnote, Markup, Role, Span
from uradori.documents.moving import moved
from uradori.documents.parts import Parts

_SPACES = re.compile(r"[ \t\r\n\f\v]+")
_MOST_EMPTY_CELLS = 30  # that are shown side by side


class Builder:
    """White space is written only once text follows it, so no stretch ends in any."""

    def __init__(self) -> None:
        self.parts = Parts()
        self.position = 0
        self.script: Callable[[str], str] | None = None  # raises or lowers what is written
        self._pieces: list[str] = []
        self._gap = self._indent = ""
        self._roles = [(Role.PARAGRAPH, 0)]
        self._blocks: list[Block] = []
        self._block_start = 0
        self._grid: Grid | None = None
        self._row = self._column = -1

    @property
    def role(self) -> Role:
        return self._roles[-1][0]

    @property
    def in_table(self) -> bool:
        return self._grid is not None

    def write(self, text: str | None) -> None:
        """Runs of white space become one space."""
        if not text:
            return
        text = _SPACES.sub(" ", self.script(text) if self.script else text)
        if text[0] == " ":
            self._gap = self._gap or " "
        if text.strip():
            self.write_verbatim(text.strip(" "))
        if text[-1] == " " or not text.strip():
            self._gap = self._gap or " "

    def write_verbatim(self, text: str) -> None:
        piece = (self._gap if self.position else self._gap.lstrip()) + text
        self._pieces.append(piece)
        self.position += len(piece)
        self._gap = ""

    def write_marker(self, label: str) -> Span:
        """A footnote's marker, which is no part of the sentence."""
        marker = f"[^{label}]"
        self.write_verbatim(marker)
        self.parts.markup.append(Markup(self.position - len(marker), self.position))
        return Span(self.position - len(marker), self.position)

    def break_line(self) -> None:
        if self.in_table:
            self.write(" ")
        elif "\n" in self._gap:
            self.end_block()
        else:
            self._gap = "\n"

    def end_block(self) -> None:
        if self.in_table:
            self.write(" ")
            return
        if self.position > self._block_start:
            self._blocks.append(Block(self._block_start, self.position, *self._roles[-1]))
        self._block_start, self._gap = self.position, "\n\n"

    @contextmanager
    def block(self, role: Role | None = None, level: int = 0) -> Iterator[None]:
        """Without a role, it has that of the block around it. Inside a table it is only set off by spaces."""
        self.end_block()
        self._roles.append(self._roles[-1] if role is None else (role, level))
        yield
        self.end_block()
        self._roles.pop()

    @contextmanager
    def footnote(self, label: str, markers: tuple[Span, ...]) -> Iterator[None]:
        with self.block(Role.FOOTNOTE):
            self.write_marker(label)
            self.write(" ")
            start = self.position
            yield
            self.parts.footnotes.append(Footnote(start, self.position, label, markers))

    def add_block(self, text: str, role: Role, level: int = 0) -> Span:
        with self.block(role, level):
            start = self.position
            self.write(text)
        return self.since(start)

    def tail(self) -> str:
        """The last few characters written."""
        return "".join(self._pieces[-8:])[-20:]

    def since(self, start: int) -> Span:
        """What has been written from `start` on, without the white space and cell borders before it."""
        at, index = self.position, len(self._pieces)
        while at > start:
            index -= 1
            at -= len(self._pieces[index])
        first = self._pieces[index] if index < len(self._pieces) else ""
        return Span(at + len(first) - len(first.lstrip(" \n|" if self.in_table else None)), self.position)

    @contextmanager
    def table(self, grid: Grid) -> Iterator[None]:
        self.end_block()
        self._grid, self._row = grid, -1
        yield
        self._grid, self._block_start, self._gap = None, self.position, "\n\n"
        self.parts.grids.append(grid)

    def add_cell(self, text: str, row: int, column: int, rows: int = 1, columns: int = 1, margin: int = 0) -> None:
        start = self.begin_cell(row, column, margin)
        self.write(text)
        self.end_cell(start, row, column, rows, columns)

    def begin_cell(self, row: int, column: int, margin: int = 0) -> int:
        """Returns where the cell's text will start. A cell that stays empty leaves nothing behind."""
        if row == self._row:
            self._gap = " |" * min(column - self._column, _MOST_EMPTY_CELLS) + " "
        else:
            self._indent = "| " * min(column - margin, _MOST_EMPTY_CELLS)
            self._gap = ("\n\n" if self._row < 0 else "\n") + self._indent
        return self.position + len(self._gap if self.position else self._gap.lstrip())

    def end_cell(self, start: int, row: int, column: int, rows: int = 1, columns: int = 1) -> None:
        if self._grid is None or self.position <= start:
            return
        self._grid.cells.append(Cell(start, self.position, row, column, rows, columns))
        if row == self._row:
            self._grid.lines[row] = Span(self._grid.lines[row].start, self.position)
        else:
            self._grid.lines[row] = Span(start - len(self._indent), self.position)
        self._row, self._column = row, column

    def include(self, document: Document) -> Span:
        """Another document's text and structure."""
        self.end_block()
        self.write_verbatim(document.text)
        start = self.position - len(document.text)
        self.parts.add(moved(document, document.text, lambda first, last: Span(start + first, start + last)))
        self._block_start, self._gap = self.position, "\n\n"
        return Span(start, self.position)

    def document(self) -> Document:
        self.end_block()
        text = "".join(self._pieces)
        self.parts.blocks += [divided for block in self._blocks for divided in _divided(text, block)]
        return self.parts.document(text)


def _divided(text: str, block: Block) -> Iterator[Block]:
    """A paragraph, divided at those of its line breaks that end one."""
    written = text[block.start : block.end]
    if block.role is not Role.PARAGRAPH or "\n" not in written.strip():
        yield block
        return
    for start, end in paragraphs(written, lines_of(written), wrap_width(written.split("\n"))):
        yield Block(block.start + start, block.start + end, block.role)
