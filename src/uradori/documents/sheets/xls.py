"""XLS, through xlrd: calamine does not give a cell's number format."""

import io
from collections.abc import Iterator
from typing import Any

import xlrd

from uradori.core.errors import UnreadableError
from uradori.documents import limits
from uradori.documents.builder import Builder
from uradori.documents.model import Document
from uradori.documents.scripts import lowered, raised
from uradori.documents.sheets.layout import Entry, write_sheet
from uradori.documents.sheets.values import text_of

_SCRIPTS = {1: raised, 2: lowered}


def read(data: bytes, name: str) -> Document:
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    except xlrd.XLRDError as error:
        if "encrypted" not in str(error):
            raise
        raise UnreadableError(
            f"{name} is encrypted. Open it with its password, and save a copy without one."
        ) from error
    sheets = [sheet for sheet in book.sheets() if sheet.visibility == 0]
    limits.check_cells(name, sum(sheet.row_len(row) for sheet in sheets for row in range(sheet.nrows)))
    builder = Builder()
    for sheet in sheets:
        merged = {(top, left): (bottom - top, right - left) for top, bottom, left, right in sheet.merged_cells}
        write_sheet(builder, sheet.name, list(_entries(book, sheet)), merged)
    return builder.document()


def _entries(book: Any, sheet: Any) -> Iterator[Entry]:
    hidden_rows = {row for row, about in sheet.rowinfo_map.items() if about.hidden}
    hidden_columns = {column for column, about in sheet.colinfo_map.items() if about.hidden}
    for row in range(sheet.nrows):
        for column, cell in enumerate([] if row in hidden_rows else sheet.row(row)):
            if cell.value == "" or cell.ctype == xlrd.XL_CELL_ERROR or column in hidden_columns:
                continue
            format = book.format_map.get(book.xf_list[cell.xf_index].format_key)
            value = _value(book, cell, sheet.rich_text_runlist_map.get((row, column)))
            if text := text_of(value, (format and format.format_str) or ""):
                yield Entry(row, column, text)


def _value(book: Any, cell: Any, runs: list[tuple[int, int]] | None) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE and cell.value >= 0:
        moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
        return moment if cell.value >= 1 else moment.time()
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    if not runs:
        return cell.value
    text: str = cell.value[: runs[0][0]]
    for (start, font), (end, _) in zip(runs, [*runs[1:], (len(cell.value), 0)], strict=True):
        text += _SCRIPTS.get(book.font_list[font].escapement, str)(cell.value[start:end])
    return text
