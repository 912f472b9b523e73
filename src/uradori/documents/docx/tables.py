"""Word's tables, with their merged cells."""

from collections.abc import Iterator
from dataclasses import dataclass

from uradori.documents.builder import Builder
from uradori.documents.grids import Grid
from uradori.documents.office import attribute
from uradori.documents.trees import Element, Visit, tag_of


@dataclass(slots=True)
class _Slot:
    cell: Element
    row: int
    column: int
    columns: int
    rows: int = 1


def write_table(builder: Builder, table: Element) -> Visit:
    rows = [row for row in _within(table, "tr") if row.find("{*}trPr/{*}del") is None]
    slots = _slots(rows)
    if builder.in_table or len(rows) < 2 or len(slots) <= len(rows) or table.find(".//{*}tbl") is not None:
        # It frames text or other tables.
        yield from (slot.cell for slot in slots)
        return
    repeated = [row.find("{*}trPr/{*}tblHeader") for row in rows]
    headers = sum(mark is not None and attribute(mark) not in ("0", "false") for mark in repeated)
    with builder.table(Grid(header_end=headers if headers > 1 else None)):
        for slot in slots:
            start = builder.begin_cell(slot.row, slot.column)
            yield slot.cell
            builder.end_cell(start, slot.row, slot.column, slot.rows, slot.columns)


def _slots(rows: list[Element]) -> list[_Slot]:
    slots: list[_Slot] = []
    above: dict[int, _Slot] = {}
    for index, row in enumerate(rows):
        column = int(attribute(row.find("{*}trPr/{*}gridBefore")) or 0)
        for cell in _within(row, "tc"):
            columns = max(1, int(attribute(cell.find("{*}tcPr/{*}gridSpan")) or 1))
            if _continues(cell, "vMerge") and column in above:
                above[column].rows = index - above[column].row + 1
            elif _continues(cell, "hMerge") and slots and slots[-1].row == index:
                slots[-1].columns += columns
            else:
                above[column] = _Slot(cell, index, column, columns)
                slots.append(above[column])
            column += columns
    return slots


def _continues(cell: Element, merge: str) -> bool:
    mark = cell.find(f"{{*}}tcPr/{{*}}{merge}")
    return mark is not None and attribute(mark) != "restart"


def _within(parent: Element, tag: str) -> Iterator[Element]:
    for child in parent:
        if tag_of(child) == tag:
            yield child
        elif tag_of(child) in ("sdt", "sdtContent", "customXml"):
            yield from _within(child, tag)
