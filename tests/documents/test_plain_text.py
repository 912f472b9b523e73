import textwrap

import pytest
from document_views import blocks, links, read, rows, texts

from uradori.documents import draft_from_text
from uradori.documents.model import Bar

PROSE = (
    "The harbour handled 430 ships in the first quarter, which the port office put down to calmer weather. "
    "Traffic from Kobe fell by 12 percent over the same months. Nobody at the office expects that to last, "
    "and the Board will publish a new forecast in April."
)
JAPANESE = (
    "港湾局によると、第一四半期の入港船舶数は前年同期を上回る四百三十隻となった。"
    "天候が安定していたことが主因とみられ、来年度も増加傾向が続く見通しである。"
)

both = pytest.mark.parametrize(
    "reader", [lambda text: read(text, "notes.txt"), draft_from_text], ids=["file", "pasted"]
)


@both
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("width", [40, 60, 72, 100])
def test_hard_wrapped_lines_are_one_paragraph(reader, newline, width):
    typed = newline.join(["Port news", *textwrap.wrap(PROSE, width), "", "Closed."])
    document = reader(typed)
    assert (document.text, texts(document, document.blocks)) == (typed, ["Port news", PROSE, "Closed."])


@both
def test_headings_menu_lines_and_paragraphs_on_their_own_lines_are_apart(reader):
    lines = ["Home", "Top 10", "25 March 2024", PROSE, "It rained.", "Osaka sold 430 units", "Kobe sold 340 units"]
    document = reader("\n".join(lines))
    assert texts(document, document.blocks) == lines


@both
def test_a_japanese_line_is_a_paragraph(reader):
    lines = ["概要", JAPANESE, "・大阪は430億円", "・神戸は340億円", "以上。"]
    document = reader("\n".join(lines))
    assert texts(document, document.blocks) == lines


@both
def test_japanese_wrapped_in_mid_word_is_one_paragraph(reader):
    assert len(reader("\n".join(textwrap.wrap(JAPANESE, 22))).blocks) == 1


@both
def test_a_sentence_broken_before_its_number_stays_whole(reader):
    assert len(reader("Sales fell by\n12 percent.").blocks) == 1


def test_lines_of_a_log_are_apart():
    assert len(read("train accuracy: 0.91\ntest accuracy: 0.85\n", "run.log").blocks) == 2


def test_headings_items_quotes_and_addresses_are_marked():
    document = read("## Ships\n- one\n- two\n> As said\n> before\nSee https://example.org/a.", "notes.txt")
    assert [role for role, _ in blocks(document)] == ["heading", "item", "item", "quote", "paragraph"]
    assert links(document) == [("https://example.org/a", "https://example.org/a")]


@both
@pytest.mark.parametrize(
    "table",
    [
        "City\tSales\nOsaka\t430\nKobe\t340",
        "City | Sales\nOsaka | 430\nKobe | 340",
        "+---+---+\n| City | Sales |\n+---+---+\n| Osaka | 430 |\n| Kobe | 340 |\n+---+---+",
        "City    Sales\nOsaka     430\nKobe      340",
    ],
)
def test_a_typed_table_is_a_table(reader, table):
    document = reader(f"It went well.\n{table}\nThat is all.")
    assert rows(document) == [["City", "Sales"], ["Osaka", "430"], ["Kobe", "340"]]


@pytest.mark.parametrize("typed", ["Home | News | Sport\nAbout | Jobs | Help", "1.\tMix 3 eggs\n2.\t20 minutes"])
def test_a_menu_or_a_list_is_no_table(typed):
    assert read(typed, "notes.txt").tables == ()


def test_a_script_is_typed_in_code():
    assert [bar.why for bar in read("accuracy = 0.91\n", "train.py").barred] == [Bar.TYPED_IN_CODE]


def test_a_bibliography_stays_as_typed():
    typed = "@book{one,\r\n title={Ports}}\r\n@misc{two, title={Ships}}"
    document = read(typed, "refs.bib")
    assert (document.format, document.text, len(document.blocks)) == ("bibtex", typed, 2)


def test_the_colour_codes_of_a_log_are_no_numbers():
    assert blocks(read("accuracy \x1b[32m0.91\x1b[0m after the first of many epochs\n", "run.log"))[0][1].startswith(
        "accuracy 0.91 after"
    )
