"""CSV and TSV. The text stays as it was typed, so an excerpt is the row itself."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice

from uradori.documents import limits
from uradori.documents.collector import collector_paused
from uradori.documents.grids import Grid, new_cell
from uradori.documents.headers import Shape, shape_of
from uradori.documents.model import Block, Document, Markup, Role, Span
from uradori.documents.parts import Parts, trim

_SEPARATORS = "\t;|,"  # in a tie the first wins: commas are the likeliest to be part of a value
_DECLARED = re.compile(r'"?sep=([^\r\n])"?[^\w\r\n]*(?:\r\n|\r|\n)', re.IGNORECASE)
_LINE = re.compile(r"([^\r\n]*)(?:\r*\n|\r|\Z)")
_NUMBER = re.compile(r"[-+$€£¥]?\d{1,3}(?:,\d{3})+(?:\.\d+)?|[-+]?\d+(?:,\d+)?")
_THOUSANDS = re.compile(r"(?<![^,])[-+$€£¥]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?(?![^,])")
_SAMPLE_ROWS = 200

Record = tuple[Span, list[tuple[int, int]]]  # a row's stretch, and each field's


@collector_paused()
def read(text: str, name: str) -> Document:
    parts = Parts()
    if declared := _DECLARED.match(text):
        parts.blocks.append(Block(*declared.span(), Role.FURNITURE))
    start = declared.end() if declared else 0
    separator = declared[1] if declared else _separator(text)
    limits.check_cells(name, text.count(separator) + text.count("\n"))
    grid = Grid(several=True)
    width = 0
    for row, (line, fields) in enumerate(_records(text, separator, start)):
        if separator == "," and 1 < width < len(fields):
            fields = _with_thousands_joined(text, line, fields, width)
        cells = [new_cell((start, end, row, column, 1, 1)) for column, (start, end) in enumerate(fields) if start < end]
        width = max(width, len(fields)) if cells else 0
        if cells:
            grid.cells += cells
            grid.lines[row] = line
    parts.grids.append(grid)
    if '""' in text:
        parts.markup += [Markup(*quote.span(), '"') for quote in _doubled_quotes(text, grid)]
    return parts.document(text)


def is_delimited(text: str) -> bool:
    """Whether a text that its name does not explain is a table throughout."""
    if _DECLARED.match(text):
        return True
    records = [fields for _, fields in islice(_records(text, _separator(text), 0), _SAMPLE_ROWS) if len(fields) > 1]
    lines = sum(bool(line.strip()) for line in text[:100_000].splitlines()[:_SAMPLE_ROWS])
    if len(records) < max(2, lines - 3) or len({len(fields) for fields in records}) > 1:
        return False
    shapes = [[shape_of(text[start:end]) for start, end in fields] for fields in records]
    header = text[records[0][0][0] : records[0][-1][1]]
    is_prose = ", " in header or "|" in header or re.search(r"\d,\d{3}(?!\d)", header)
    return not is_prose and Shape.NUMBER not in shapes[0] and all(Shape.NUMBER in row for row in shapes[1:4])


def _separator(text: str) -> str:
    sample = text[:200_000]
    header, *rest = sample.strip().splitlines()[:_SAMPLE_ROWS] or [""]
    if rest and "," not in header and all(_NUMBER.fullmatch(line) for line in rest if line):
        return "\t"  # one column, of numbers such as 1,5 or 1,200
    return max(_SEPARATORS, key=lambda separator: _fit(sample, separator))


def _fit(sample: str, separator: str) -> int:
    """How many rows a separator divides, those of the usual width counted twice."""
    widths = Counter(len(fields) for _, fields in islice(_records(sample, separator, 0), _SAMPLE_ROWS))
    del widths[1]
    return widths.total() + max(widths.values(), default=0)


@cache
def _field(separator: str) -> re.Pattern[str]:
    """A quotation mark that is never closed is part of its field, and swallows no rows."""
    mark = re.escape(separator)
    return re.compile(rf'(?: *=?"((?:[^"]++|"")*+)" *|([^{mark}\r\n]*))(?:({mark})|\r*\n|\r|\Z)')


def _records(text: str, separator: str, at: int) -> Iterator[Record]:
    while at < len(text) and (line := _LINE.match(text, at)):
        if '"' in line[1]:
            record, at = _quoted_record(text, separator, at)
            yield record
            continue
        fields = []
        for value in line[1].split(separator):
            end = at + len(value)
            fields.append((at, end) if value == value.strip() else trim(text, at, end))
            at = end + 1
        yield Span(*line.span(1)), fields
        at = line.end()


def _quoted_record(text: str, separator: str, start: int) -> tuple[Record, int]:
    fields: list[tuple[int, int]] = []
    for field in _field(separator).finditer(text, start):
        fields.append(trim(text, *field.span(2 if field[1] is None else 1)))
        if not field[3]:
            break
    return (Span(start, field.start() + len(field[0].rstrip("\r\n"))), fields), field.end()


def _with_thousands_joined(text: str, line: Span, fields: list[tuple[int, int]], width: int) -> list[tuple[int, int]]:
    """`Osaka,1,430` under two headers holds 1,430, if that is the one way to make the row fit."""
    numbers = list(_THOUSANDS.finditer(text[line.start : line.end]))
    if len(fields) - sum(number[0].count(",") for number in numbers) != width or '"' in text[line.start : line.end]:
        return fields
    spans = [(line.start + number.start(), line.start + number.end()) for number in numbers]
    return sorted([*spans, *(field for field in fields if not any(start <= field[0] < end for start, end in spans))])


def _doubled_quotes(text: str, grid: Grid) -> Iterator[re.Match[str]]:
    doubled = re.compile('""')
    return (quote for cell in grid.cells for quote in doubled.finditer(text, cell.start, cell.end))
