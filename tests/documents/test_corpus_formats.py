import datetime

import pytest
from document_views import seen, texts

from uradori.documents import parse
from uradori.documents.places import cell_at, place_of

pytestmark = pytest.mark.corpus


@pytest.fixture
def read(corpus):
    return lambda path: parse((corpus / "documents" / path).read_bytes(), path)


@pytest.mark.parametrize(
    ("path", "fact"),
    [
        ("ja/euc-jp.html", "これが正しく検出されていますか？"),
        ("ja/ordinance.html", "この規程は、昭和43年10月10日から施行する。"),
        ("ja/shift-jis.html", "米機Ｂ29の編隊は、"),
        ("papers/elife-56337.nxml", "was determined using the windowBed function"),
        ("papers/pone.0234687.nxml", "may not be captured by microbes [65]."),
        ("web/blog.html", "standalone Wasm files can't depend on JS"),
        ("web/news.html", "predict the choices of four of the five participants."),
    ],
)
def test_a_sentence_from_deep_inside_is_read(read, path, fact):
    assert fact in read(path).text


@pytest.mark.parametrize(
    ("path", "row", "value", "header", "place"),
    [
        ("ja/コード一覧.xlsx", "ZWE | ジンバブエ共和国", "ジンバブエ共和国", "Value値（=名称）", "コード一覧!F299"),
        ("ja/日付時刻.docx", "D2 | 晩夏 | D4 | 晩冬", "晩冬", "季節", "table 6, row 9"),
        ("office/several-tables.xlsx", "4 | 8 | 12\n\nSheet3", "12", "col-3", "Sheet2!I9"),
        ("office/table-with-title.xlsx", "2023 | 160", "160", "Freshwater Ducks", "Duck Observations!C9"),
        ("office/tables.docx", "Cell 4.0 | | Cell 4.2 |", "Cell 4.2", "Header 0.2", "table 5, row 5"),
        ("papers/elife-56337.nxml", "Chr13.1 | Chr13 qB3 | 1.2", "1.2", "Size (Mb)", "table 1, row 5"),
        ("papers/pone.0234687.nxml", "0.115 | 0.145", "0.115", "Corn silage", "table 4, row 24"),
        ("tables/penguins.csv", "Chinstrap,Dream,50.2,18.7,198,3775", "3775", "body_mass_g", "line 345"),
        ("web/wikipedia-tables.html", "Zanox | 2022", "2022", "Year", "table 1, row 72"),
    ],
)
def test_a_cell_from_deep_inside_has_its_header_and_its_place(read, path, row, value, header, place):
    document = read(path)
    position = document.text.index(row) + row.index(value)
    table, cell = cell_at(document, position)
    above = [each for each in table.cells if each.row < table.header_rows and each.column == cell.column]
    assert (seen(document, cell), texts(document, above), place_of(document, position)) == (value, [header], place)


def test_hidden_paragraphs_are_left_out(read):
    document = read("web/hidden-text.html")
    assert document.text.endswith("dolor sit amet.\n\nSecondary header\n\nThird header")


def test_a_page_and_an_article_say_when_they_were_published(read):
    assert read("web/news.html").date == datetime.date(2017, 7, 27)
    assert read("papers/pone.0234687.nxml").date == datetime.date(2020, 6, 18)


def test_a_saved_page_keeps_its_footnotes(read):
    document = read("web/wikipedia-tables.html")
    assert any("Distribute Animated Japanese Movie" in note for note in texts(document, document.footnotes))
