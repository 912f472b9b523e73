"""From a grid of cells to tables: where each begins, and which rows are its title, its header and its notes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, groupby, pairwise
from operator import attrgetter

from uradori.documents.headers import VALUES, Read, Row, Shape, count_header_rows, holds_values, shape_of, shapes_in
from uradori.documents.model import Cell, Span, Table
from uradori.documents.words import pattern

_MOST_CAPTIONS = 6
_SAMPLE_ROWS = 30

# From all six fields. Twice as fast as calling the class, which tells in a table of a million cells.
new_cell: Callable[[tuple[int, ...]], Cell] = partial(tuple.__new__, Cell)


@dataclass(slots=True)
class Grid:
    """Cells as a format gives them, before it is known what each row is."""

    cells: list[Cell] = field(default_factory=list)  # by row, then column; none is empty
    lines: dict[int, Span] = field(default_factory=dict)  # each row's stretch of the text
    header_end: int | None = None  # the first row after the header, where the format says
    several: bool = False  # whether it may hold more than one table, as a sheet or a CSV file may
    sheet: str | None = None
    captions: list[Span] = field(default_factory=list)
    notes: list[Span] = field(default_factory=list)


def tables_in(grid: Grid, read: Read) -> Iterator[Table]:
    """Rows that belong to no table, such as a sheet's lines of prose, are left out."""
    rows: list[Row] = [tuple(row) for _, row in groupby(grid.cells, attrgetter("row"))]
    if not rows:
        return
    for part in _parts(rows, read) if grid.several else [rows]:
        if table := _table(part, grid, read):
            yield table


def _is_lone(row: Row, read: Read) -> bool:
    """Whether a row is a line of words: a title, a unit line, a section's name or a note."""
    if len(row) == 1:
        return shape_of(read(row[0].start, row[0].end)) is not Shape.NUMBER
    if len(row) > 3:
        return False
    first, last = read(row[0].start, row[0].end), read(row[-1].start, row[-1].end)
    ends_with_unit = row[-1].column > row[-2].column + 1 and pattern("unit_line").match(last)
    return bool(ends_with_unit or (len(row) == 2 and _names_a_line(first) and shape_of(last) is Shape.LABEL))


def _names_a_line(text: str) -> bool:
    is_note = pattern("note").match(text) and text.endswith((":", "：", ")", "）", "※"))
    return bool(is_note or pattern("table_title", r"[-.:\d]*").fullmatch(text))


def _is_apart(above: Row, below: Row) -> bool:
    return below[0].row > above[0].row + 1 and all(cell.row + cell.rows < below[0].row for cell in above)


def _parts(rows: list[Row], read: Read) -> Iterator[list[Row]]:
    """The rows of each table, with the lines above and below it."""
    wide = [index for index, row in enumerate(rows) if len(row) > 1]
    is_double_spaced = len(rows) > 4 and all(_is_apart(above, below) for above, below in pairwise(rows))
    start = first = 0
    for count, (previous, index) in enumerate(pairwise(wide)):
        is_apart = _is_apart(rows[index - 1], rows[index]) and not is_double_spaced
        if count > first and (is_apart or index > previous + 1) and _begins_table(rows, previous, index, read):
            cut = _end_of_notes(rows, previous + 1, index, read)
            yield rows[start:cut]
            start, first = cut, count + 1
    yield rows[start:]


def _begins_table(rows: list[Row], previous: int, index: int, read: Read) -> bool:
    row, last = rows[index], rows[previous]
    shapes = list(shapes_in(row, read).values())
    if index + 1 == len(rows) or len(shapes) < 2 or Shape.NUMBER in shapes:
        return False
    if Shape.MEASURE in shapes or Shape.PERIOD in shapes:
        return _heads_numbers(row, last, rows[index + 1], read)
    if holds_values(last, read):
        return True
    is_titled = index > previous + 1 and _is_apart(last, rows[previous + 1])
    return is_titled or (row[0].column, row[-1].column) != (last[0].column, last[-1].column)


def _heads_numbers(row: Row, above: Row, below: Row, read: Read) -> bool:
    """Whether years or doses in a row are headers, and not values like those of the rows around it."""
    shapes, before, after = (shapes_in(each, read) for each in (row, above, below))
    heads = [at for at, shape in shapes.items() if shape is not before.get(at) and after.get(at) is Shape.NUMBER]
    years = [int(text) for text in (read(cell.start, cell.end) for cell in row[1:]) if text.isdecimal()]
    return len(heads) >= 2 and all(abs(later - year) in (1, 2, 5, 10) for year, later in pairwise(years))


def _end_of_notes(rows: list[Row], start: int, end: int, read: Read) -> int:
    """Of the lines between two tables, where the first one's notes give way to the second one's title."""
    is_spaced = any(_is_apart(rows[index - 1], rows[index]) for index in range(start, end + 1))
    for index in range(start, end):
        text = read(rows[index][0].start, rows[index][0].end)
        is_attached = is_spaced and not _is_apart(rows[index - 1], rows[index])
        if pattern("table_title").match(text) or not (is_attached or pattern("note").match(text)):
            return index
    return end


def _table(rows: list[Row], grid: Grid, read: Read) -> Table | None:
    first, last = _body(rows, read)
    body = rows[first:last]
    if not body:
        return None
    top, left = body[0][0].row, min(row[0].column for row in body)
    if grid.header_end is not None and top < grid.header_end <= body[-1][0].row:
        headers = sum(row[0].row < grid.header_end for row in body)
    else:
        headers = 0 if grid.header_end == 0 else count_header_rows(body, read)
    for index in range(headers - 1):
        body[index] = _spread(body[index], body[index + 1 : headers], left)
    cells = tuple(chain.from_iterable(body))
    if top or left:
        cells = tuple(
            new_cell((start, end, row - top, at - left, rows, wide)) for start, end, row, at, rows, wide in cells
        )
    return Table(
        start=grid.lines[top].start,
        end=grid.lines[body[-1][0].row].end,
        cells=cells,
        header_rows=body[headers - 1][0].row - top + 1 if headers else 0,
        captions=(*grid.captions, *map(_span, rows[max(0, first - _MOST_CAPTIONS) : first])),
        notes=(*map(_span, rows[last:]), *grid.notes),
        sheet=grid.sheet,
        corner=(top, left),
    )


def _body(rows: list[Row], read: Read) -> tuple[int, int]:
    """Where the rows between the titles and the notes begin and end."""
    if all(len(row) == 1 for row in rows):
        values = [index for index, row in enumerate(rows) if shape_of(read(row[0].start, row[0].end)) in VALUES]
        return (max(0, values[0] - 1), values[-1] + 1) if len(values) * 2 >= len(rows) else (0, 0)
    first, last = 0, len(rows)
    while first < last - 1 and _is_title(rows[first : first + _SAMPLE_ROWS], read):
        first += 1
    while last > first + 1 and _is_note(rows[last - 1], rows[last - 2], rows[first][0].column, read):
        last -= 1
    return first, last


def _is_note(row: Row, above: Row, left: int, read: Read) -> bool:
    if not _is_lone(row, read) or _is_under_merged(above, row):
        return False
    is_value = row[0].column > left and len(above) > 1 and not _is_apart(above, row)
    return not is_value or bool(pattern("note").match(read(row[0].start, row[0].end)))


def _is_under_merged(above: Row, row: Row) -> bool:
    return any(cell.row + cell.rows > row[0].row for cell in above)


def _is_title(rows: Sequence[Row], read: Read) -> bool:
    """Whether the first of `rows` stands above the table."""
    row, below = rows[0], rows[1]
    left = min(other[0].column for other in rows[1:])
    if _is_lone(row, read):
        if pattern("unit_line").match(read(row[-1].start, row[-1].end)) or _is_apart(row, below):
            return True
        heads_columns = row[0].column > left and (row[0].columns > 1 or (len(below) > 1 and holds_values(below, read)))
        return not heads_columns and not _is_under_merged(row, below)
    return _is_preamble(rows, left, read)


def _is_preamble(rows: Sequence[Row], left: int, read: Read) -> bool:
    """Whether the first of `rows` is like "Last updated, 2024-06-28", with the real header further down."""
    row = rows[0]
    if row[0].column > left or row[-1].column + row[-1].columns > left + len(row) or len(row) > 3:
        return False
    is_key = read(row[0].start, row[0].end).endswith((":", "："))
    for above, header, below in zip(rows[:_MOST_CAPTIONS], rows[1:], rows[2:], strict=False):
        if len(header) >= len(row) and _is_header(header, below, read) and not holds_values(row[:1], read):
            is_much_wider = len(header) > len(row) + 1 and header[0].column == left
            if is_much_wider or is_key or _is_apart(above, header):
                return True
        if len(header) > len(row):
            break
    return False


def _is_header(row: Row, below: Row, read: Read) -> bool:
    return not holds_values(row, read) and holds_values(below, read)


def _spread(row: Row, below: Sequence[Row], left: int) -> Row:
    """An upper header that is typed once, and not merged, stands over the columns up to the next one."""
    if any(cell.columns > 1 for cell in row):
        return row
    named = {at for other in below for cell in other for at in range(cell.column, cell.column + cell.columns)}
    spread = []
    for cell, limit in zip(row, [*(cell.column for cell in row[1:]), max(named) + 1], strict=True):
        end = cell.column + 1
        while left < cell.column and cell.column in named and end < limit and end in named:
            end += 1
        spread.append(cell._replace(columns=end - cell.column))
    return spread


def _span(row: Row) -> Span:
    return Span(row[0].start, row[-1].end)
