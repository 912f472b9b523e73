import pytest
from document_views import merges, read, rows, texts

from uradori.documents import parse
from uradori.documents.places import place_of

CLEAN = [["city", "revenue"], ["Osaka", "430"], ["Kobe", "340"]]


@pytest.mark.parametrize(
    "typed",
    [
        "city,revenue\nOsaka,430\nKobe,340\n",
        "city;revenue\r\nOsaka;430\r\nKobe;340",
        "city\trevenue\rOsaka\t430\rKobe\t340\r",
        "city|revenue\nOsaka|430\nKobe|340\n",
        "sep=:\ncity:revenue\nOsaka:430\nKobe:340\n",
        '"city","revenue"\n"Osaka","430"\n"Kobe", "340"\n',
        "city, revenue\nOsaka, 430\nKobe, 340\n",
        "\n\ncity,revenue\n\nOsaka,430\n,\nKobe,340\n\n",
        "city,revenue\r\r\nOsaka,430\r\r\nKobe,340\r\r\n",
        ",city,revenue,,\n,Osaka,430\n,Kobe,340,\n",
        "Sales, by city; 2023\n\ncity,revenue\nOsaka,430\nKobe,340\n",
        "Sales by city,\ncity,revenue\nOsaka,430\nKobe,340\nSource: our books,\n",
        "Exported:,2024-01-05\n\ncity,revenue\nOsaka,430\nKobe,340\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(typed):
    document = read(typed, "sales.csv")
    assert (document.text, rows(document), document.tables[0].header_rows) == (typed, CLEAN, 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp"])
def test_a_short_japanese_table_reads_in_each_encoding(encoding):
    assert parse("都市,売上\n大阪,430\n".encode(encoding), "売上.csv").text == "都市,売上\n大阪,430\n"


@pytest.mark.parametrize("value", ["−3.2", "€430", "△12", "10⁻³", "≥65"])
def test_a_sign_in_a_short_utf8_file_survives(value):
    assert rows(read(f"a,b\nx,{value}\n", "t.csv"))[1] == ["x", value]


@pytest.mark.parametrize("typed", ["co\u00adoperate", "café", "£5", "± 2 µm", 'Read with encoding="cp1252": −3.2 °C'])
def test_valid_utf8_is_read_as_that_whatever_it_holds(typed):
    assert parse(typed.encode(), "note.md").text == typed


def test_windows_1252_is_read():
    typed = "café,price\nZürich,“12 €”\n"
    assert parse(typed.encode("cp1252"), "t.csv").text == typed


def test_a_cell_excludes_its_quoting_and_may_hold_separators_and_lines():
    document = read('name,revenue\n"Osaka, ""north""\nside","1,430"\n', "t.csv")
    assert rows(document)[1] == ['Osaka, "north" side', "1,430"]
    assert place_of(document, document.text.index("1,430")) == "line 3"


def test_a_quotation_mark_left_open_swallows_no_rows():
    assert rows(read('item,size\n"pipe,12\nrod,14\n', "t.csv"))[2] == ["rod", "14"]


@pytest.mark.parametrize(
    ("typed", "last"),
    [
        ("city;share\nOsaka;1,5\nKobe;2,5\n", ["Kobe", "2,5"]),
        ("share\n1,5\n2,5\n", ["2,5"]),
        ("city,revenue\nOsaka,430\nKobe,1,340\n", ["Kobe", "1,340"]),
    ],
)
def test_a_comma_inside_a_number_does_not_divide_it(typed, last):
    assert rows(read(typed, "t.csv"))[-1] == last


@pytest.mark.parametrize(
    ("typed", "count"),
    [
        ("City,2022,2023\nOsaka,2010,1999\nKobe,340,350", 1),
        ("City,2023\nOsaka,430\nKobe,340", 1),
        ("item,2023 ($ millions)\nRevenue,430\nNet income,(12)\n", 1),
        ("item,2022 (%),2023 (%)\nMargin,4.3,5.1\nGrowth,2,3", 1),
        ("item,2023 est. ($000)\nRevenue,430\nCosts,340", 1),
        ("item,31 Dec 2023\nCash,430\nDebt,340", 1),
        ("項目,2023年度実績\n売上,430\n利益,12", 1),
        ("Total,2010 (45%)\nMen,1200 (27%)\nWomen,810 (18%)", 0),
        ("Weight,2000 kg\nDoors,5\nSeats,4", 0),
        ("区分,令和4年度,令和5年度\n売上,430,△12", 1),
        ("Dose,10 mg,20 mg\nRats,1.2,3.4\nMice,2.2,4.1", 1),
        ("Team,1,2,3,Total\nHome,20,31,18,69\nAway,22,25,30,77", 1),
        ("city,sales,costs\nOsaka,n/a,-\nKobe,340,120", 1),
        (",Sales,,Costs,\nCity,2022,2023,2022,2023\nOsaka,4,5,6,7", 2),
        ("City,Area,Output\n,(km²),(t)\nOsaka,225,43", 2),
        ("city,sales,share\n,$,-\nOsaka,430,12.5", 2),
        ("city,sales,costs\nNara,pending,pending\nKobe,340,120", 1),
        ("Population,1200\nMayor,Sato\nArea,225", 0),
        ("Founded,1998\nEmployees,430\nOffices,12", 0),
        ("Osaka,430,12\nKobe,340,9", 0),
    ],
)
def test_the_header_is_told_from_the_data(typed, count):
    assert read(typed, "t.csv").tables[0].header_rows == count


def test_an_upper_header_stands_over_the_columns_up_to_the_next():
    document = read(",Sales,,Costs,\nCity,2022,2023,2022,2023\nOsaka,4,5,6,7", "t.csv")
    assert merges(document) == {"Sales": (1, 2), "Costs": (1, 2)}


def test_each_of_two_tables_has_its_own_title_and_notes():
    typed = "Sales\n,(単位：百万円)\ncity,amount\nOsaka,430\nNote: draft\n\nStaff\nteam,people\nRed,12\n"
    document = read(typed, "t.csv")
    assert [texts(document, table.captions) for table in document.tables] == [["Sales", "(単位：百万円)"], ["Staff"]]
    assert [texts(document, table.notes) for table in document.tables] == [["Note: draft"], []]


def test_a_section_name_and_empty_rows_do_not_end_a_table():
    [table] = read("city,a,b\nWest\nOsaka,1,2\n\nEast\nTokyo,2010,1999\nChiba,3,4\n", "t.csv").tables
    assert table.header_rows == 1
