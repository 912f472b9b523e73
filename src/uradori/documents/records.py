"""JSON and JSON Lines. Records become tables; any other value gets a row of its own, beside the path of its keys."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from uradori.core.errors import UnreadableError
from uradori.documents import limits
from uradori.documents.builder import Builder
from uradori.documents.grids import Grid
from uradori.documents.headers import Shape, shape_of
from uradori.documents.model import Document, Role, Span

Path = tuple[str, ...]

_STEP = " › "
_LONGEST_CELL = 200  # a longer string is prose
_LONGEST_LABEL = 60
_MOST_LABELS = 8
_MOST_COLUMNS = 500
_SPACE = re.compile(r"[\s\x1e,]*")
# What people add by hand, outside strings: comments, a comma before a closing bracket, a Markdown fence.
_NO_JSON = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|(?://|#|```)[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z)|,(?=\s*[\]}])')
_SURROGATE = re.compile("[\ud800-\udfff]")


def read(text: str, name: str) -> Document:
    limits.check_cells(name, text.count(","))
    values = list(_values(text, name))
    writer = _Writer(name)
    writer.write(values[0] if len(values) == 1 else values, (), [], 0)
    return writer.builder.document()


def _values(text: str, name: str) -> Iterator[Any]:
    # Numbers stay as they were typed: 0.10 is more precise than 0.1.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
    text, at, count = _NO_JSON.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text), 0, 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        try:
            value, at = decoder.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            rest = text[space.end() :].rstrip()
            if count and "\n" in space[0] and "\n" not in rest and rest[-1] not in "]}":
                return  # the last of many lines, still being written
            raise UnreadableError(
                f"{name} is not valid JSON at line {error.lineno}. Mend it or download it again."
            ) from error
        count += 1
        yield value


class _Writer:
    def __init__(self, name: str) -> None:
        self.name = name
        self.builder = Builder()

    def write(self, value: Any, path: Path, labels: list[Span], depth: int) -> None:
        """`labels` are the names in the objects around this one, such as a city's, which its numbers belong to."""
        if depth > limits.NESTING:
            raise limits.too_deep(self.name)
        if rows := _as_table(value):
            heading = (
                [self.builder.add_block(_cell(_STEP.join(path)), Role.HEADING, 2)] if "".join(path).strip() else []
            )
            self._write_rows(rows, Grid(captions=[*labels, *heading], header_end=1 if _is_headed(value) else None))
            return
        items = list(value.items()) if isinstance(value, dict) else [("", each) for each in _listed(value)]
        short = [(key, each) for key, each in items if _fits_cell(each) and _cell(each)]
        grid = Grid(header_end=0)
        self._write_rows([[_STEP.join(filter(None, (*path, key))), each] for key, each in short], grid)
        values = [cell for cell in grid.cells if cell.column == 1]
        names = [Span(*cell[:2]) for cell, (key, each) in zip(values, short, strict=True) if key and _is_label(each)]
        grid.captions = labels = [*labels, *names[:_MOST_LABELS]]
        for key, each in items:
            if isinstance(each, str) and not _fits_cell(each):
                self._write_prose(each, (*path, key))
            elif not _fits_cell(each):
                self.write(each, (*path, key) if key else path, labels, depth + 1)

    def _write_rows(self, rows: Sequence[Sequence[Any]], grid: Grid) -> None:
        with self.builder.table(grid):
            for row, values in enumerate(rows):
                for column, value in enumerate(values):
                    self.builder.add_cell(_cell(value), row, column)

    def _write_prose(self, text: str, path: Path) -> None:
        self.builder.add_block(_cell(_STEP.join(filter(None, path))), Role.HEADING, 2)
        with self.builder.block():
            for line in _cell(text).splitlines():
                self.builder.write(line)
                self.builder.break_line()


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _fits_cell(value: Any) -> bool:
    if isinstance(value, list):
        return all(not isinstance(each, list | dict) and _fits_cell(each) for each in value)
    return not isinstance(value, dict) and not (isinstance(value, str) and len(value) > _LONGEST_CELL)


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value.strip() if value.isascii() else _SURROGATE.sub("\ufffd", value).strip()
    if isinstance(value, list):
        return "; ".join(filter(None, map(_cell, value)))
    return "" if value is None else str(value).lower()


def _is_label(value: Any) -> bool:
    return isinstance(value, str) and len(value) <= _LONGEST_LABEL and shape_of(value) in (Shape.LABEL, Shape.PERIOD)


def _is_headed(value: Any) -> bool:
    """As against bare rows, whose first may or may not be a header."""
    return isinstance(value, dict) or isinstance(value[0], dict)


def _as_table(value: Any) -> list[list[Any]] | None:
    """A list of records or of rows, an object of records, or an object of columns."""
    members = list(value.values()) if isinstance(value, dict) else value
    if not isinstance(members, list) or not members:
        return None
    if all(isinstance(member, dict) for member in members):
        return _from_records(members, list(value) if isinstance(value, dict) else None)
    if isinstance(value, dict) and isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return _from_split(value)
    lists = [member for member in members if isinstance(member, list) and _fits_cell(member)]
    if len(lists) < len(members):
        return None
    if isinstance(value, list):
        return lists
    if len(lists) > 1 and len(set(map(len, lists))) == 1:
        return [list(value), *map(list, zip(*lists, strict=True))]
    return None


def _from_split(value: dict[str, Any]) -> list[list[Any]] | None:
    """As pandas writes with orient="split"."""
    rows = [value["columns"], *value["data"]]
    if value.keys() - {"columns", "data", "index"} or not all(
        isinstance(row, list) and _fits_cell(row) for row in rows
    ):
        return None
    index = value.get("index")
    if not isinstance(index, list) or len(index) != len(rows) - 1 or not _fits_cell(index):
        return rows
    return [[key, *row] for key, row in zip(["", *index], rows, strict=True)]


def _from_records(records: list[dict[str, Any]], keys: list[str] | None) -> list[list[Any]] | None:
    flat = [dict(_flattened(record, "")) for record in records]
    columns = list(dict.fromkeys(key for record in flat for key in record))
    if not 0 < len(columns) <= _MOST_COLUMNS:
        return None
    # An object's members are records only if most of their keys agree.
    is_dense = sum(map(len, flat)) * 3 >= len(flat) * len(columns) * (2 if keys else 1)
    if not is_dense or not all(_fits_cell(each) for record in flat for each in record.values()):
        return None
    rows: list[list[Any]] = [columns, *([record.get(column) for column in columns] for record in flat)]
    if keys is None:
        return rows
    return [[key, *row] for key, row in zip(["", *keys], rows, strict=True)] if len(keys) > 1 else None


def _flattened(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}{_STEP}")
        else:
            yield prefix + key, value
