"""Where each cell of a row falls when cells above it reach down."""

_MOST_COLUMNS = 1000  # as in HTML
_MOST_ROWS = 65534


class Columns:
    """Hands out the columns of one table, row by row and from left to right."""

    def __init__(self) -> None:
        self._free_from: dict[int, int] = {}  # by column, the first row that no cell above covers
        self._row = self._next = 0

    def take(self, row: int, rows: int, columns: int) -> int:
        column = self._next if row == self._row else 0
        while self._free_from.get(column, 0) > row:
            column += 1
        if rows > 1:
            self._free_from.update(dict.fromkeys(range(column, column + columns), row + rows))
        self._row, self._next = row, column + columns
        return column


def spans(rowspan: str | None, colspan: str | None, rows_left: int = _MOST_ROWS) -> tuple[int, int]:
    """The rows and columns that a cell covers, from its attributes. A rowspan of 0 reaches the last row."""
    return min(_count(rowspan) or rows_left, rows_left), min(_count(colspan) or 1, _MOST_COLUMNS)


def _count(attribute: str | None) -> int:
    digits = (attribute or "").strip(" ;\"'")
    return int(digits) if digits.isdecimal() and len(digits) < 9 else 1
