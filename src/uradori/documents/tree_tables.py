"""The `table` element of HTML and JATS."""

import re
from collections.abc import Callable, Iterator

from uradori.documents.builder import Builder
from uradori.documents.grids import Grid
from uradori.documents.spanning import Columns, spans
from uradori.documents.trees import Element, Visit, tag_of, text_of

_SECTIONS = {"thead": 0, "tfoot": 2}
_BEFORE_VALUE = re.compile(r"[$€£¥]")
_AFTER_VALUE = re.compile(r"\)%?|%\)?")
_TAGS = {"entry": "td", "row": "tr"}  # JATS may use the OASIS table model


def rows_of(table: Element, is_shown: Callable[[Element], bool] = lambda element: True) -> list[list[Element]]:
    """The cells of each row, with the header first and the footer last."""
    rows = sorted(_within(table, ("tr",), is_shown), key=lambda row: _SECTIONS.get(_section(row), 1))
    return [list(_within(row, ("td", "th"), is_shown)) for row in rows]


def write_table(builder: Builder, rows: list[list[Element]], grid: Grid) -> Visit:
    grid.header_end = _header_end(rows)
    columns = Columns()
    with builder.table(grid):
        for row, cells in enumerate(rows):
            for group in _values(cells):
                sizes = [spans(cell.get("rowspan"), cell.get("colspan"), len(rows) - row) for cell in group]
                size = sizes[0][0], sum(width for _, width in sizes)
                column = columns.take(row, *size)
                start = builder.begin_cell(row, column)
                yield from group
                builder.end_cell(start, row, column, *size)


def _within(parent: Element, tags: tuple[str, ...], is_shown: Callable[[Element], bool]) -> Iterator[Element]:
    for child in parent:
        tag = _TAGS.get(tag_of(child), tag_of(child))
        if tag in tags and is_shown(child):
            yield child
        elif tag not in ("", "table", "caption", "tr") and len(child) and is_shown(child):
            yield from _within(child, tags, is_shown)


def _section(row: Element) -> str:
    parent = row.getparent()
    return "" if parent is None else tag_of(parent)


def _header_end(rows: list[list[Element]]) -> int | None:
    """None where the markup does not say."""
    for index, cells in enumerate(rows):
        in_head = bool(cells) and next(cells[0].iterancestors("{*}thead"), None) is not None
        if not in_head and any(tag_of(cell) != "th" and text_of(cell) for cell in cells):
            has_keys = all(tag_of(row[0]) == "th" for row in rows[index:] if len(row) == 2)
            is_key_value = has_keys and max(map(len, rows)) == 2 and all(len(row) < 2 for row in rows[:index])
            while index > 1 and len(rows[index - 1]) == 1 and rows[index - 1][0].get("colspan"):
                index -= 1  # the name of the first section
            return 0 if is_key_value else index or None
    return None


def _values(cells: list[Element]) -> list[list[Element]]:
    """Accounts set `$`, `)` and `%` in cells of their own, to line the digits up. They rejoin their number."""
    groups: list[list[Element]] = []
    before = ""
    for cell in cells:
        text = text_of(cell)
        is_pair = _BEFORE_VALUE.fullmatch(before) and re.match(r"[(\d]", text)
        if is_pair or (_AFTER_VALUE.fullmatch(text) and re.fullmatch(r"[-($\d,. ]*\d\)?", before)):
            groups[-1].append(cell)
        else:
            groups.append([cell])
        before = text
    return groups
