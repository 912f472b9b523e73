"""Tables typed into text, with pipes, tabs or runs of spaces between the cells."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from uradori.documents.grids import Grid
from uradori.documents.headers import Shape, shape_of
from uradori.documents.lines import LIST_MARKER
from uradori.documents.model import Cell, Span
from uradori.documents.parts import trim

_RULE = re.compile(r"[\s|+:]*[-=─]{2}[-=─\s|+:]*|\s*\|[-\s|:]*-[-\s|:]*")
_PIPE = re.compile(r"(?<!\\)[|｜]")
_TAB = re.compile(r"\t")
_SPACED_CELL = re.compile(r"\S+(?: \S+)*")
_GAP = re.compile(r"\S(?:\s\s+|\u3000)\S|^\s{4,}\S+$")
_LONGEST_CELL = 80


def typed_tables(text: str, lines: Sequence[Span]) -> Iterator[Grid | list[Span]]:
    """Neighbouring lines, divided into tables and the runs of other lines between them."""
    others: list[Span] = []
    for separator, group in groupby(zip(_separators(text, lines), lines, strict=True), lambda pair: pair[0]):
        run = [line for _, line in group]
        if separator and (grid := _grid(text, run, separator)):
            if others:
                yield others
            yield grid
            others = []
        else:
            others += run
    if others:
        yield others


def piped_cells(text: str, line: Span) -> list[Span]:
    """Empty cells included. The pipes at either end are optional."""
    cells = _split(text, line, _PIPE)
    first, last = cells[0], cells[-1]
    return cells[first.start == first.end : len(cells) - (last.start == last.end)]


def grid_of(rows: Sequence[tuple[Span, Sequence[Span]]]) -> Grid:
    """From each row's line and cells."""
    grid = Grid()
    for row, (line, cells) in enumerate(rows):
        grid.lines[row] = line
        grid.cells += [Cell(start, end, row, column) for column, (start, end) in enumerate(cells) if start < end]
    return grid


def _separators(text: str, lines: Sequence[Span]) -> Iterator[str]:
    separator = ""
    for start, end in lines:
        line = text[start:end]
        if _RULE.fullmatch(line):
            pass  # part of whatever it underlines
        elif "\t" in line.strip() or (line.startswith("\t") and separator == "\t"):
            separator = "\t"
        elif _PIPE.search(line):
            separator = "|"
        else:
            separator = " " if _GAP.search(line) else ""
        yield separator


def _grid(text: str, lines: list[Span], separator: str) -> Grid | None:
    filled = [line for line in lines if not _RULE.fullmatch(text, *line)]
    if len(filled) < 2:
        return None
    if separator == " ":
        rows = _spaced_rows(text, filled)
    else:
        rows = [piped_cells(text, line) if separator == "|" else _split(text, line, _TAB) for line in filled]
    is_ruled = separator == "|" and len(filled) < len(lines)
    if not rows or not (is_ruled or _is_tabular(text, rows)):
        return None
    return grid_of([(trim(text, *line), cells) for line, cells in zip(filled, rows, strict=True)])


def _split(text: str, line: Span, separator: re.Pattern[str]) -> list[Span]:
    cuts = [found.start() for found in separator.finditer(text, *line)]
    return [trim(text, start + 1, end) for start, end in zip([line.start - 1, *cuts], [*cuts, line.end], strict=True)]


def _spaced_rows(text: str, lines: list[Span]) -> list[list[Span]]:
    """Spaces cannot show an empty cell, so every row must be full. Only the corner may be missing."""
    header, *body = [[Span(*cell.span()) for cell in _SPACED_CELL.finditer(text, *line)] for line in lines]
    width = len(body[0])
    if any(len(row) != width for row in body) or width - len(header) not in (0, 1):
        return []
    if len(header) < width and not text[lines[0].start].isspace():
        return []
    return [[Span(0, 0)] * (width - len(header)) + header, *body]


def _is_tabular(text: str, rows: list[list[Span]]) -> bool:
    """As against a menu, a numbered list or justified prose."""
    sample = [[text[start:end] for start, end in row] for row in rows[:30]]
    if sum(len(row) == len(sample[-1]) for row in sample) * 2 <= len(sample):
        return False
    if all(len(row) == 2 and LIST_MARKER.fullmatch(row[0] + " ") for row in sample):
        return False
    values = [cell for row in sample[1:] for cell in row[1:] if shape_of(cell) not in (Shape.LABEL, Shape.BLANK)]
    lengths = sorted(len(cell) for row in sample for cell in row)
    return len(values) * 2 >= len(sample) - 1 and lengths[len(lengths) // 2] <= _LONGEST_CELL
