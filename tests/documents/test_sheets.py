import datetime
import io

import openpyxl
import pytest
import xlwt
from document_views import merges, rows, texts
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from uradori.core.claims import Obstacle
from uradori.core.errors import UnreadableError
from uradori.documents import parse
from uradori.documents.places import place_of


def saved(book, name="book.xlsx"):
    book.save(stream := io.BytesIO())
    return parse(stream.getvalue(), name)


def book_of(table, top=1, left=1, book=None):
    book = book or openpyxl.Workbook()
    for row, values in enumerate(table, top):
        for column, value in enumerate(values, left):
            book.active.cell(row, column, value)
    return book


def as_xlsx(value, code):
    book = book_of([["key", "value"], ["x", value]])
    book.active["B2"].number_format = code
    return saved(book)


def as_xls(value, code):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet")
    for row, column, text in [(0, 0, "key"), (0, 1, "value"), (1, 0, "x")]:
        sheet.write(row, column, text)
    sheet.write(1, 1, value, xlwt.easyxf(num_format_str=code))
    return saved(book, "book.xls")


@pytest.mark.parametrize("write", [as_xlsx, as_xls])
@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.123, "0.0%", "12.3%"),
        (0.07, "0%", "7%"),
        (0.12345, "0.00%", "12.345%"),
        (12.3, '0.0"%"', "12.3%"),
        (0.1 + 0.2, "General", "0.3"),
        (430.0, "General", "430"),
        (1e-7, "0.00E+00", "0.0000001"),
        (4.0, "0.00", "4.00"),
        (-12, '#,##0;"△"#,##0', "-12"),
        (1430, '_("$"* #,##0_);_("$"* \\(#,##0\\)', "$1430"),
        (430, "#,##0 [$€-407]", "430 €"),
        (430_000, '#,##0,"千円"', "430千円"),
        (123, "00000", "00123"),
        (datetime.date(2024, 3, 5), "d/m/yy", "2024-03-05"),
        (datetime.date(2024, 3, 1), "mmm-yy", "2024-03"),
        (datetime.datetime(2024, 3, 5, 9, 30), "yyyy-mm-dd hh:mm", "2024-03-05 09:30:00"),
    ],
)
def test_a_value_is_in_the_unit_that_the_sheet_shows(write, value, code, shown):
    assert rows(write(value, code))[1] == ["x", shown]


def test_a_table_has_its_titles_stacked_header_notes_and_true_cells():
    lines = [
        ["売上高"],
        [None, None, "(単位：百万円)"],
        ["都市", "年度"],
        [None, 2022, 2023],
        ["大阪", 410, 430],
        [],
        ["注：速報"],
    ]
    book = book_of(lines, top=3, left=2)
    book.active.title = "実績"
    book.active.merge_cells("B5:B6")
    book.active.merge_cells("C5:D5")
    document = saved(book)
    [table] = document.tables
    assert texts(document, table.captions) == ["実績", "売上高", "(単位：百万円)"]
    assert (table.header_rows, merges(document)) == (2, {"都市": (2, 1), "年度": (1, 2)})
    assert texts(document, table.notes) == ["注：速報"]
    assert place_of(document, document.text.index("430")) == "実績!D7"


def test_tables_side_by_side_are_apart():
    book = book_of([["city", "sales"], ["Osaka", 430], ["Kobe", 340]])
    document = saved(book_of([["team", "staff"], ["Red", 12], ["Blue", 15]], left=4, book=book))
    assert rows(document, 1) == [["team", "staff"], ["Red", "12"], ["Blue", "15"]]
    assert place_of(document, document.text.index("15")) == "Sheet!E3"


def test_an_empty_column_inside_a_table_does_not_divide_it():
    lines = [["city", "a", None, "b", "c"], ["Osaka", 1, None, 2, 3], ["Kobe", 4, None, 5, 6]]
    assert len(saved(book_of(lines)).tables) == 1


def test_hidden_sheets_rows_and_columns_are_left_out():
    book = book_of([["city", "old", "sales"], ["Osaka", 991, 430], ["Nara", 992, 993], ["Kobe", 994, 340]])
    book.active.row_dimensions[3].hidden = book.active.column_dimensions["B"].hidden = True
    book.create_sheet("Scratch").append([995])
    book["Scratch"].sheet_state = "hidden"
    document = saved(book)
    assert "99" not in document.text
    assert place_of(document, document.text.index("340")) == "Sheet!C4"


def test_a_raised_note_number_does_not_join_the_value():
    marked = CellRichText("430", TextBlock(InlineFont(vertAlign="superscript"), "1"))
    assert rows(saved(book_of([["city", "sales"], ["Osaka", marked]])))[1] == ["Osaka", "430¹"]


def test_a_cell_far_from_the_rest_is_refused_before_the_sheet_is_loaded():
    book = book_of([["city", "sales"]])
    book.active["XFD1048576"] = 1
    with pytest.raises(UnreadableError, match="far from the rest") as refusal:
        saved(book)
    assert refusal.value.reason is Obstacle.TOO_LARGE
