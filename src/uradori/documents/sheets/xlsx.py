"""XLSX. calamine gives the values; number formats and what is hidden are read from the XML."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from uradori.documents import limits
from uradori.documents.builder import Builder
from uradori.documents.model import Document
from uradori.documents.office import Package, attribute
from uradori.documents.scripts import lowered, raised
from uradori.documents.sheets.layout import Entry, write_sheet
from uradori.documents.sheets.values import text_of

_WORKBOOK = "xl/workbook.xml"
_BUILT_IN = {"2": "0.00", "4": "#,##0.00", "9": "0%", "10": "0.00%", "17": "mmm-yy", "39": "0.00", "40": "0.00"}
_TAG = re.compile(rb"""<(?:\w+:)?(c|row|col)(?=[\s>/])(?:\s+r=["']([A-Z]*)(\d+)["'])?([^>]*)>""")
_LAST_COLUMN = 16384


@dataclass(slots=True)
class _Survey:
    """What a sheet's XML tells before any value is loaded."""

    codes: dict[tuple[int, int], str] = field(default_factory=dict)  # number formats, by row and column
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    rows: set[int] = field(default_factory=set)  # those that hold a value
    columns: set[int] = field(default_factory=set)

    def area(self) -> int:
        return (max(self.rows) - min(self.rows) + 1) * (max(self.columns) - min(self.columns) + 1) if self.rows else 0


def read(data: bytes, name: str) -> Document:
    package, builder, cells = Package(data, name), Builder(), 0
    targets, codes, scripted = package.targets(_WORKBOOK), _codes(package), dict(_scripted_strings(package))
    paths = {
        each.get("name"): targets.get(attribute(each, "id"), "") for each in package.xml(_WORKBOOK).iter("{*}sheet")
    }
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for about in workbook.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible or about.typ != SheetTypeEnum.WorkSheet:
            continue
        xml = package.read(paths[about.name])
        cells += xml.count(b"</c>") + xml.count(b":c>")
        limits.check_cells(name, cells)
        survey = _survey(xml, codes)
        if survey.area() > limits.SHEET_AREA:  # calamine would allocate all of it
            reach = f"spans more than the limit of {limits.SHEET_AREA:,} cells on sheet {about.name}"
            raise limits.too_large(name, reach, "Delete the cells that lie far from the rest.")
        sheet = workbook.get_sheet_by_name(about.name)
        ranges = sheet.merged_cell_ranges or ()
        merged = {(top, left): (bottom - top + 1, right - left + 1) for (top, left), (bottom, right) in ranges}
        write_sheet(builder, about.name, list(_entries(sheet, survey, scripted)), merged)
    return replace(builder.document(), title=package.title())


def _entries(sheet: CalamineSheet, survey: _Survey, scripted: dict[str, str]) -> Iterator[Entry]:
    top, left = sheet.start or (0, 0)
    for row, values in enumerate(sheet.to_python(), top):
        if row in survey.hidden_rows or row not in survey.rows:
            continue
        for column, value in enumerate(values, left):
            if value == "" or column in survey.hidden_columns:
                continue
            if text := text_of(value, survey.codes.get((row, column), "")):
                yield Entry(row, column, scripted.get(text, text) if isinstance(value, str) else text)


def _codes(package: Package) -> list[str]:
    """The number format of each cell style."""
    styles = package.xml(package.related(_WORKBOOK, "styles"))
    custom = {each.get("numFmtId", ""): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")}
    return [(_BUILT_IN | custom).get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/*")]


def _scripted_strings(package: Package) -> Iterator[tuple[str, str]]:
    """Strings with raised or lowered parts: as calamine runs them together, and as they should read."""
    for path in package.targets(_WORKBOOK).values():
        if not path.endswith(".xml") or b"vertAlign" not in package.read(path):
            continue
        for string in package.xml(path).iter("{*}si", "{*}is"):
            runs = [
                (run.findtext("{*}t", ""), attribute(run.find("*/{*}vertAlign"))) for run in string.iterfind("{*}r")
            ]
            shown = ({"superscript": raised, "subscript": lowered}.get(kind, str)(text) for text, kind in runs)
            yield "".join(text for text, _ in runs).strip(), "".join(shown).strip()


def _survey(xml: bytes, codes: list[str]) -> _Survey:
    survey, row, column = _Survey(), -1, -1
    known: dict[bytes, dict[bytes, bytes]] = {}  # most cells have the same few sets of attributes
    for tag, letters, digits, rest in map(re.Match.groups, _TAG.finditer(xml)):
        if (attributes := known.get(rest)) is None:
            attributes = known[rest] = dict(re.findall(rb"""(\w+)=["']([^"']*)""", rest))
        if not digits and (place := re.fullmatch(rb"([A-Z]*)(\d+)", attributes.get(b"r", b""))):
            letters, digits = place.groups()
        if tag == b"c":
            row, column = (int(digits) - 1, _column(letters)) if digits else (row, column + 1)
            if not rest.endswith(b"/"):
                survey.rows.add(row)
                survey.columns.add(column)
                if (style := int(attributes.get(b"s", 0))) < len(codes) and codes[style]:
                    survey.codes[row, column] = codes[style]
        elif tag == b"row":
            row, column = int(digits) - 1 if digits else row + 1, -1
            survey.hidden_rows.update([row] if _is_hidden(attributes) else [])
        elif _is_hidden(attributes):
            survey.hidden_columns.update(range(int(attributes[b"min"]) - 1, min(int(attributes[b"max"]), _LAST_COLUMN)))
    return survey


def _is_hidden(attributes: dict[bytes, bytes]) -> bool:
    return attributes.get(b"hidden") in (b"1", b"true")


@cache
def _column(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters))) - 1
