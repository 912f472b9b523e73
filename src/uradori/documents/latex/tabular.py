"""The rows and cells of a `tabular`."""

import re
from collections.abc import Iterator

from uradori.documents.grids import Grid
from uradori.documents.latex.inline import Inline
from uradori.documents.latex.syntax import COMMENT
from uradori.documents.model import Cell, Span
from uradori.documents.parts import shown, trim

_DIVIDER = re.compile(rf"(\\\\\*?(?:\[[^\]]*\])?|\\tabularnewline)|\\(begin|end)\b|\\.|{COMMENT}|[&{{}}]", re.DOTALL)
_RULES = re.compile(
    rf"(?:\s|{COMMENT}|\\(?:hline|(?:top|mid|bottom)rule|addlinespace|end\w*(?:head|foot))(?:\[[^\]]*\])?"
    r"|\\(?:cline|cmidrule|rowcolor)(?:\[[^\]]*\])?(?:\([^)]*\))?\{[^}]*\})*+"
)
_COLUMNS = re.compile(r"\\multicolumn\s*\{?(\d{1,3})")
_ROWS = re.compile(r"\\multirow(?:\[\w\])?\s*\{?(\d{1,3})")


def read_tabular(reader: Inline, body: Span) -> Grid:
    """Scans each cell, and marks up the rules and dividers between them."""
    text, grid, row, column = reader.text, Grid(), 0, 0
    for (start, end), divider in _cells(text, body):
        if column == 0 and (rules := _RULES.match(text, start, end)):
            if row and grid.header_end is None and "\\midrule" in rules[0]:
                grid.header_end = row
            reader.scan(start, rules.end())
            start = rules.end()
            grid.lines[row] = Span(start, start)
        known = len(reader.parts.markup)
        reader.in_math = False
        reader.scan(start, end)
        rows, columns = (int(span[1]) if (span := each.search(text, start, end)) else 1 for each in (_ROWS, _COLUMNS))
        if shown(text, tuple(sorted(reader.parts.markup[known:])), start, end).strip():
            grid.cells.append(Cell(*trim(text, start, end), row, column, max(1, rows), max(1, columns)))
        grid.lines[row] = trim(text, grid.lines[row].start, end)
        reader.show(end, end + len(divider), " | " if divider == "&" else " ")
        row, column = (row, column + max(1, columns)) if divider == "&" else (row + 1, 0)
    grid.lines = {cell.row: grid.lines[cell.row] for cell in grid.cells}
    return grid


def _cells(text: str, body: Span) -> Iterator[tuple[Span, str]]:
    """Each cell, with the divider that ends it."""
    start, depth = body.start, 0
    for token in _DIVIDER.finditer(text, *body):
        depth += (token[0] == "{" or token[2] == "begin") - (token[0] == "}" or token[2] == "end")
        if depth == 0 and (token[1] or token[0] == "&"):
            yield Span(start, token.start()), token[0]
            start = token.end()
    yield Span(start, body.end), ""
