import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_pdfs import facts, parsed, printed, words, write

from uradori.documents.pdf import parse_pdf

STYLE = """<style>
body { font: 10pt serif } table { border-collapse: collapse; margin: 8pt 0 }
td, th { padding: 1pt 7pt } td + td { text-align: right }
.grid td, .grid th, .walls, .walls th { border: 1px solid } .walls td { border-inline: 1px solid }
.floors td, .floors th, .booktabs th { border-bottom: 1px solid } .booktabs { border-block: 2px solid }
.zebra tr:nth-child(even) { background: #def } .left td + td, .left th { text-align: left }
.top td { vertical-align: top } .bottom td { vertical-align: bottom }
.sideways { transform: rotate(-90deg) translateX(-400pt); transform-origin: 0 0 }
</style>"""
PROSE = "<p>" + "The board found that demand rose by 12 percent in 2021, while costs fell to 3.4 million. " * 4 + "</p>"
RULINGS = ["bare", "grid", "walls", "floors", "booktabs", "zebra", "left"]


def table(rows, style=""):
    cells = [[c if c.startswith("<th") else f"<td>{c}" for c in row.strip().split("|")] for row in rows.split("\n")]
    return f'<table class="{style}">{"".join("<tr>" + "".join(row) for row in cells)}</table>'


TRADE = """<th rowspan=2>Country|<th colspan=3>Exports|<th colspan=2>Imports
    <th>Goods|<th>Services|<th>Total|<th>Oil|<th>Other goods
    Austria|1 204|310|1 514|88|1 002
    Bosnia and Herzegovina|96||96|12|140
    Czechia|1 987|2 012|3 999|70|1 650"""
INCOME = """|<th colspan=4>Year Ended December 31,
    |<th colspan=2>2023|<th colspan=2>2022
    Revenues:
    Products|$|298,085|$|316,199
    Selling, general and<br>administrative expenses||24,932||25,094
    Other income, net||(565)||(334)"""
CASES = "<th>Year|<th>Cases|<th>Deaths\n2018|1999|12\n2019|2004|15\n2020|2311|9"
DOSES = "<th>Strain|<th>10|<th>20\nWild type|0.91|0.72\nMutant A|0.95|0.90\nMutant B|0.99|0.97"
TRIAL = """<th>Characteristic|<th>Placebo<br>(N = 250)|<th>Drug 10 mg<br>(N = 248)|<th>P value
    Age, years|54.2 ± 10.1|55.0 ± 9.8|0.41
    Male|130 (52.0)|125 (50.4)|
    Blinded|Yes|Yes|
    Events|12/250|30/248|&lt;0.001"""
GROUPS = """<th>Region|<th>City|<th>Stores
    <th rowspan=3>West|Osaka|43
    Kobe|34
    Kyoto|21
    <th rowspan=2>East|Tokyo|88
    Chiba|17"""
PAGES = {
    **{ruling: PROSE + table(TRADE, ruling) + PROSE for ruling in RULINGS},
    **{at: "Results were as follows (in thousands):" + table(INCOME, at) + PROSE for at in ("top", "middle", "bottom")},
    "trial": PROSE + "<b>Table 1. Baseline</b>" + table(TRIAL, "booktabs") + "Note: Fisher test." + PROSE,
    "captions below": "".join(
        f"{table(rows, 'booktabs')}<p>Table {n}: Counts.</p>" for n, rows in ((1, CASES), (2, DOSES))
    ),
    "columns": f'<div style="columns:2">{PROSE}{table(CASES)}{PROSE * 4}</div>',
    "abreast": f'<div style="display:flex;gap:30pt">{table(CASES, "booktabs")}{table(DOSES, "booktabs")}</div>',
    "folded": table("<th>State|<th>Rate|<th>State|<th>Rate\nAlabama|4.1|Montana|3.3\nAlaska|5.2|Nevada|6.0"),
    **{
        f"restarted {s}": table(
            "|2022|2023\nTokyo|10.5|11.2\nOsaka|8.1|8.4\n|2020|2021\nTokyo|9.5|9.9\nOsaka|7.1|7.7", s
        )
        for s in ("bare", "grid")
    },
    "groups": table(GROUPS),
    "sideways": f'<div class="sideways">{table(TRADE, "grid")}</div>',
    "prose": PROSE
    + "<ol><li>Count the 12 ships.<li>Weigh 40 crates.<li>Report in 2024.</ol>"
    + f'<div style="border:1px solid;columns:2">{PROSE * 3}</div>',
}


@pytest.fixture(scope="module")
def document():
    return parse_pdf(printed(*(STYLE + page for page in PAGES.values())), "tables.pdf")


def tables_on(document, name):
    return document.geometry.layout(list(PAGES).index(name) + 1).tables


def facts_on(document, name):
    return [facts(document, table) for table in tables_on(document, name)]


@pytest.mark.parametrize("name", [*RULINGS, "sideways"])
def test_every_figure_is_under_its_stacked_headers_however_the_table_is_ruled(document, name):
    columns = ["Exports Goods", "Exports Services", "Exports Total", "Imports Oil", "Imports Other goods"]
    rows = [row.strip().split("|") for row in TRADE.split("\n")[2:]]
    expected = {
        (row[0], column): value for row in rows for column, value in zip(columns, row[1:], strict=True) if value
    }
    assert facts_on(document, name) == [expected]


@pytest.mark.parametrize("name", ["top", "middle", "bottom"])
def test_a_statement_keeps_wrapped_labels_sections_currency_signs_and_its_unit(document, name):
    [found] = tables_on(document, name)
    figures = facts(document, found)
    assert figures["Selling, general and administrative expenses", "Year Ended December 31, 2022"] == "25,094"
    assert figures["Products", "Year Ended December 31, 2023"] == "$ 298,085"
    assert figures["Other income, net", "Year Ended December 31, 2023"] == "(565)"
    assert [words(document, cell) for cell in found.cells if cell.row == found.header_rows] == ["Revenues:"]
    assert "(in thousands)" in words(document, found.captions[0])


def test_a_papers_table_keeps_compound_cells_its_caption_and_its_note(document):
    [found] = tables_on(document, "trial")
    figures = facts(document, found)
    assert figures["Male", "Drug 10 mg (N = 248)"] == "125 (50.4)"
    assert figures["Age, years", "Placebo (N = 250)"] == "54.2 ± 10.1"
    assert figures["Events", "P value"] == "<0.001"
    assert [words(document, span) for span in (*found.captions, *found.notes)] == [
        "Table 1. Baseline",
        "Note: Fisher test.",
    ]


def test_a_caption_between_two_tables_goes_to_one_of_them(document):
    captions = [[words(document, span) for span in found.captions] for found in tables_on(document, "captions below")]
    assert captions == [["Table 1: Counts."], ["Table 2: Counts."]]


def test_the_prose_of_the_other_column_stays_out_of_a_table(document):
    [figures] = facts_on(document, "columns")
    assert (len(figures), figures["2019", "Cases"]) == (6, "2004")


def test_tables_side_by_side_keep_their_own_labels(document):
    cases, doses = facts_on(document, "abreast")
    assert (len(cases), cases["2020", "Deaths"], doses["Mutant A", "20"]) == (6, "9", "0.90")


def test_a_list_folded_in_two_gives_each_figure_its_own_label(document):
    left, right = facts_on(document, "folded")
    assert (left["Alaska", "Rate"], right["Nevada", "Rate"], len(left)) == ("5.2", "6.0", 2)


@pytest.mark.parametrize("name", ["restarted bare", "restarted grid"])
def test_figures_below_a_second_header_are_not_under_the_first(document, name):
    later, earlier = facts_on(document, name)
    assert (later["Tokyo", "2022"], earlier["Tokyo", "2020"]) == ("10.5", "9.5")


def test_a_label_centred_on_several_rows_spans_them(document):
    [found] = tables_on(document, "groups")
    spans = {words(document, cell): (cell.row, cell.rows) for cell in found.cells if cell.column == 0}
    assert spans == {"Region": (0, 1), "West": (1, 3), "East": (4, 2)}


def test_prose_lists_and_frames_are_not_tables(document):
    assert tables_on(document, "prose") == ()


def columns_at(places, rows):
    def page(canvas):
        for number, row in enumerate(rows):
            for x, text in zip(places, row.split("|"), strict=False):
                write(canvas, text, x, 700 - 16 * number)

    document = parsed(page)
    return document, document.geometry.layout(1).tables


def test_a_japanese_statement_keeps_its_unit_line_signs_and_spread_labels():
    rows = ["||（単位：百万円）", "|前年度|当年度", "売　上　高|5,120|6,004", "営業利益|△ 12|※1 340"]
    document, [found] = columns_at([72, 200, 280], rows)
    figures = {(row.replace(" ", ""), column): value for (row, column), value in facts(document, found).items()}
    assert figures == {
        ("売上高", "前年度"): "5,120",
        ("売上高", "当年度"): "6,004",
        ("営業利益", "前年度"): "△ 12",
        ("営業利益", "当年度"): "※1 340",
    }
    assert [words(document, span) for span in found.captions] == ["（単位：百万円）"]


def test_dot_leaders_are_not_part_of_a_label():
    document, [found] = columns_at(
        [72, 200, 260], ["|Men|Women", f"Osaka{'.' * 34}|430|410", f"Kobe{'.' * 36}|340|360"]
    )
    assert facts(document, found)["Kobe", "Men"] == "340"


def test_the_ticks_of_a_chart_are_not_a_table():
    assert columns_at([72, 130], ["|Ships", "Total|300", "count|200", "here|100", "|0"])[1] == ()


PIECES = [
    "12",
    "3.5",
    "2020",
    "(4)",
    "$",
    "-",
    "Total",
    "net sales",
    "売",
    "Table 1:",
    "%",
    "and so on for the rest of",
]
SPOTS = st.tuples(st.integers(0, 7), st.integers(0, 14))


@given(
    st.dictionaries(SPOTS, st.sampled_from(PIECES), min_size=8, max_size=60),
    st.lists(st.tuples(SPOTS, SPOTS), max_size=6),
)
def test_whatever_a_page_holds_no_text_is_in_two_cells(pieces, frames):
    def page(canvas):
        for (x, y), text in sorted(pieces.items(), key=lambda item: item[0][::-1]):
            write(canvas, text, 72 + 40 * x, 700 - 7 * y)
        for (x, y), (width, height) in frames:
            canvas.rect(68 + 40 * x, 696 - 14 * y, 40 * width, 14 * height)

    cells = [cell for found in parsed(page).geometry.layout(1).tables for cell in found.cells]
    positions = [position for cell in cells for position in range(cell.start, cell.end)]
    assert len(positions) == len(set(positions))
    assert all(cell.rows > 0 and cell.columns > 0 and cell.row >= 0 and cell.column >= 0 for cell in cells)


def test_a_wide_table_that_goes_on_below_keeps_its_unit_line():
    rows = ["(in thousands)", "|2020|2021", "Osaka|43|41", "Kobe|34|36", "", "|2022|2023", "Osaka|45|47", "Kobe|38|39"]
    document, found = columns_at([72, 200, 260], rows)
    assert [[words(document, span) for span in table.captions] for table in found] == [["(in thousands)"]] * 2
