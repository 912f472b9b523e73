import datetime

import pytest
from document_views import blocks, links, merges, read, rows, seen, texts

from uradori.documents import draft_from_text


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("It **rose** by *12*% and ***fell***.", "It rose by 12% and fell."),
        ("**「売上」**は増えた", "「売上」は増えた"),
        ("2*3*4 and snake_case_name", "2*3*4 and snake_case_name"),
        (r"\$5 &amp; 3&nbsp;%", "$5 & 3 %"),
        (">50% agreed.\n\n- >3 left.\n\n2023. Then", ">50% agreed. >3 left. 2023. Then"),
        ("## Top *10* ##", "Top 10"),
        ("> 1. Twelve\r\n>    ships", "Twelve ships"),
        ("[430](https://example.org/2023 'no 5') ships", "430 ships"),
        ("It rose by 12[1](https://example.org).", "It rose by 12[1]."),
        ("![chart *of* 99](a.png) and `x = 1`", "and x = 1"),
        ("10<sup>3</sup> m<sub>2</sub>, 1<br>2, 3<b>4</b>", "10³ m₂, 1 2, 3 4"),
        ("It was ~~340~~ 430 <!-- 99 -->", "It was 430"),
        ('It was <span style="display:none">340</span> 430', "It was 430"),
        ("<!--\n340\n\n341\n-->\n430", "430"),
        ("[//]: # (340)\n\n430", "430"),
        ("\ufeff# Title", "Title"),
    ],
)
def test_markup_is_typed_but_not_seen(typed, shown):
    document = draft_from_text(typed)
    assert (document.text, seen(document).lstrip("\ufeff")) == (typed, shown)


def test_blocks_have_their_roles():
    typed = "# A\n\n> one\n> two\n>\n> three\n> — Her\n\n- item\n\n```\nx = 1\n```\n\n[1]: https://example.org\n"
    assert blocks(read(typed, "a.md")) == [
        ("heading", "A"),
        ("quote", "one two"),
        ("quote", "three"),
        ("paragraph", "— Her"),
        ("item", "item"),
        ("code", "``` x = 1 ```"),
        ("reference", "[1]: https://example.org"),
    ]


def test_an_indented_paragraph_of_a_pasted_draft_is_no_code():
    assert blocks(draft_from_text("    Sales were 430.")) == [("paragraph", "Sales were 430.")]


def test_every_kind_of_link_keeps_its_target_as_written():
    typed = "[a](資料/a.pdf), [b][ref], <https://c.example> and https://d.example/x_(y).\n\n[ref]: <b file.csv>"
    assert links(read(typed, "a.md"))[:4] == [
        ("a", "資料/a.pdf"),
        ("b", "b file.csv"),
        ("https://c.example", "https://c.example"),
        ("https://d.example/x_(y)", "https://d.example/x_(y)"),
    ]


def test_a_footnote_knows_its_markers():
    document = read("Sales were 430[^s] and 12[^s], not 9[^gone].\n\n[^s]: The *annual* report.\n", "a.md")
    [note] = document.footnotes
    assert (note.label, seen(document, note), len(note.markers)) == ("s", "The annual report.", 2)
    assert seen(document, document.blocks[0]) == "Sales were 430 and 12, not 9[^gone]."


def test_a_table_has_its_title_unit_line_and_note():
    typed = "Table 1: Sales\n\n(in millions)\n\n| City | 2023 |\n|---|--:|\n| A \\| B | **430** |\n\nSource: us."
    document = read(typed, "a.md")
    assert rows(document) == [["City", "2023"], ["A | B", "430"]]
    assert texts(document, document.tables[0].captions) == ["Table 1: Sales", "(in millions)"]
    assert texts(document, document.tables[0].notes) == ["Source: us."]


def test_titles_below_tables_go_to_the_table_above():
    table = "| a | b |\n|---|---|\n| x | 1 |\n\n"
    document = read(f"{table}Table 1. Sales\n\n{table}Table 2. Costs\n", "a.md")
    assert [texts(document, each.captions) for each in document.tables] == [["Table 1. Sales"], ["Table 2. Costs"]]


def test_an_html_table_is_a_table():
    typed = "<table><tr><td rowspan=2>A</td><td>1</td></tr>\n<tr><td>2</td></tr></table>"
    document = read(typed, "a.md")
    assert (rows(document), merges(document)) == ([["A", "1"], ["", "2"]], {"A": (2, 1)})


def test_front_matter_describes_the_document_and_is_no_prose():
    document = read('---\ntitle: "Ports"\ndate: 2024-03-05\nauthor:\n  - A\n  - B\n---\nText.', "a.md")
    assert (document.title, document.date, document.authors) == ("Ports", datetime.date(2024, 3, 5), ("A", "B"))
    assert blocks(document) == [("paragraph", "Text.")]
