"""How many rows at the top of a table are its header."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import cache
from itertools import pairwise

from uradori.documents.model import Cell
from uradori.documents.words import pattern

Row = Sequence[Cell]
Read = Callable[[int, int], str]  # a stretch of the text, as a reader sees it

_MOST_HEADER_ROWS = 5
_SAMPLE_ROWS = 30
_LEAD = r"[-−–+±△▲<>≤≥~≈(\[$€£¥￥＄\s]*\.?\d"
_BARE = re.compile(rf"{_LEAD}(?:[\W\d_⁰¹²³⁴-⁹ᵃ-ᶻ]|(?<=\d)[eE](?=[-+]?\d))*")
_BAND = re.compile(r"\d+ ?(?:[-–~〜～] ?\d*|\+)|[<>≤≥] ?\d+")
_MEASURE = re.compile(rf"(?:[A-Z]{{2,3}}[ $])?{_LEAD}[\d\W]*[^\W\d]{{1,8}}[\d\W]*[^\W\d\x00-\x7f]{{0,3}}")


class Shape(Enum):
    BLANK = auto()  # a dash, "n/a"
    LABEL = auto()
    PERIOD = auto()  # 2023, FY2023 ($m), 令和5年度予算
    MEASURE = auto()  # 10 mg, 18–24: a value, or the header of a column of values
    NUMBER = auto()


VALUES = (Shape.NUMBER, Shape.MEASURE)


def shape_of(text: str) -> Shape:
    if _period().fullmatch(text):
        return Shape.PERIOD
    if _BARE.fullmatch(text):
        return Shape.MEASURE if _BAND.fullmatch(text) else Shape.NUMBER
    if _MEASURE.fullmatch(text):
        return Shape.MEASURE
    is_blank = pattern("missing").fullmatch(text) or not re.search(r"[\w%％#$€£¥]", text)
    return Shape.BLANK if is_blank else Shape.LABEL


@cache
def _period() -> re.Pattern[str]:
    return pattern("period", rf"(?:,? ?{pattern('period_note').pattern}){{0,3}}")


def shapes_in(row: Row, read: Read) -> dict[int, Shape]:
    """By column, without the blanks."""
    shapes = {cell.column: shape_of(read(cell.start, cell.end)) for cell in row}
    return {column: shape for column, shape in shapes.items() if shape is not Shape.BLANK}


def holds_values(row: Row, read: Read) -> bool:
    return any(shape in VALUES for shape in shapes_in(row, read).values())


def count_header_rows(rows: Sequence[Row], read: Read) -> int:
    """How many of `rows`, none of which is empty, are the header. A table of keys and values has none."""
    rows = rows[:_SAMPLE_ROWS]
    if len(rows) < 2 or not _opens_with_header(rows, read):
        return 0
    count = 1
    while count < min(len(rows) - 1, _MOST_HEADER_ROWS) and _continues_header(rows, count, read):
        count += 1
    return count


def _usual_shapes(rows: Sequence[Row], read: Read) -> dict[int, Shape]:
    counts = Counter(item for row in rows for item in shapes_in(row, read).items())
    return {column: shape for (column, shape), _ in reversed(counts.most_common())}


def _opens_with_header(rows: Sequence[Row], read: Read) -> bool:
    top, below = shapes_in(rows[0], read), _usual_shapes(rows[1:], read)
    columns = sorted({cell.column for row in rows for cell in row})
    if rows[0][0].column > columns[0]:
        return True  # an empty corner
    if len(columns) == 2 and len(rows[0]) == 2:
        return _heads_two_columns(rows, top, below, read)
    if not any(shape in VALUES for shape in top.values()):
        periods = [column for column, shape in top.items() if shape is Shape.PERIOD]
        is_dated = all(shapes_in(row, read).get(at, Shape.PERIOD) is Shape.PERIOD for row in rows for at in periods)
        return not (periods and is_dated and top.items() <= below.items())
    contrasts = Counter((shape, below.get(column)) for column, shape in top.items())
    return (
        any(contrasts[Shape.LABEL, shape] for shape in (*VALUES, Shape.PERIOD))
        or contrasts[Shape.MEASURE, Shape.NUMBER] + contrasts[Shape.PERIOD, Shape.NUMBER] >= max(2, len(top) / 2)
        or _counts_columns(rows, read)
    )


def _heads_two_columns(rows: Sequence[Row], top: dict[int, Shape], below: dict[int, Shape], read: Read) -> bool:
    key, value = rows[0]
    name = read(key.start, key.end)
    if name.endswith((":", "：")) or top.get(key.column) in (Shape.NUMBER, Shape.PERIOD):
        return False
    if top.get(value.column) is Shape.PERIOD:
        return below.get(value.column) in VALUES and not pattern("dated_key").search(name)
    if top.get(value.column) in VALUES:
        return False
    values = [shapes_in(row, read).get(value.column) for row in rows[1:]]
    labels, others = values.count(Shape.LABEL), len(values) - values.count(Shape.LABEL) - values.count(None)
    return not 0 < others < labels or below.get(key.column) is not Shape.LABEL


def _counts_columns(rows: Sequence[Row], read: Read) -> bool:
    """Whether the first row is like `Quarter, 1, 2, 3`, or like `k, 1, 5, 10` above decimals."""
    first, second = ([read(cell.start, cell.end) for cell in row] for row in rows[:2])
    if first[0].isdecimal() or len(first) < 4 or not all(text.isdecimal() and len(text) < 9 for text in first[1:]):
        return False
    steps = {int(after) - int(before) for before, after in pairwise(first[1:])}
    return (steps == {1} and int(first[1]) <= 1) or (min(steps) > 0 and all("." in text for text in second[1:]))


def _continues_header(rows: Sequence[Row], index: int, read: Read) -> bool:
    row, above = rows[index], rows[index - 1]
    left = min(other[0].column for other in rows)
    if any(cell.row + cell.rows > row[0].row for cell in above):
        return True
    shapes = {column: shape for column, shape in shapes_in(row, read).items() if column > left}
    if not shapes or Shape.NUMBER in shapes.values():
        return False
    below = _usual_shapes(rows[index + 1 :], read)
    if not any(below.get(column) in VALUES and below[column] is not shape for column, shape in shapes.items()):
        return False
    named = {cell.column for cell in above}
    if row[0].column > left or len(shapes.keys() - named) > 0:
        return True  # it has no label of its own, or it divides the columns above
    # A row of units, as against a first row of data with "pending" for its values.
    units = sum(read(cell.start, cell.end).startswith(("(", "（", "[")) for cell in row)
    return above[0].column > left or units * 2 >= len(shapes)
