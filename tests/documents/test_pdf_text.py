import pytest
from made_pdfs import JAPANESE, as_read, by_hand, drawn, parsed, words, write

from uradori.documents.model import Role
from uradori.documents.pdf import parse_pdf

LEFT = [
    "The harbour handled more ships than in",
    "any year since the new quay was opened,",
    "and most of them carried grain or timber",
    "for the mills that stand along the river.",
]
RIGHT = [
    "Passenger traffic fell by 12 percent as the",
    "ferry to the islands was laid up for repairs",
    "through the whole of the summer season",
    "and no other boat could be found for it.",
]


def roles(document):
    return [(block.role, words(document, block)) for block in document.blocks]


def test_every_page_is_read_and_a_page_without_text_has_an_empty_span():
    document = parsed("Annual report", "", "Revenue was 430.")
    assert [words(document, page) for page in document.pages] == ["Annual report", "", "Revenue was 430."]
    assert document.page_at(document.text.index("430")) == 3


def test_a_wrapped_paragraph_is_one_block_with_plain_line_breaks():
    document = parsed("\n".join([*LEFT, "", *RIGHT]))
    assert [document.text[block.start : block.end] for block in document.blocks] == ["\n".join(LEFT), "\n".join(RIGHT)]


def left_first(canvas):
    write(canvas, "\n".join(LEFT))
    write(canvas, "\n".join(RIGHT), x=310)


def right_first(canvas):
    write(canvas, "\n".join(RIGHT), x=310)
    write(canvas, "\n".join(LEFT))


def line_by_line(canvas):
    for number, (left, right) in enumerate(zip(LEFT, RIGHT, strict=True)):
        write(canvas, left, y=700 - 12 * number)
        write(canvas, right, x=310, y=700 - 12 * number)


@pytest.mark.parametrize("page", [left_first, right_first, line_by_line])
def test_two_columns_read_in_order_however_they_were_drawn(page):
    assert as_read(parsed(page)) == " ".join(LEFT + RIGHT)


@pytest.mark.parametrize("angle", [90, 180, 270])
@pytest.mark.parametrize("rotation", [0, 90])
def test_turned_text_reads_as_upright_text_does(angle, rotation):
    def page(canvas):
        canvas.translate(300, 300)
        canvas.rotate(angle)
        canvas.setPageRotation(rotation)
        write(canvas, "\n".join(LEFT), 0, 0)

    assert parsed(page).text == "\n".join(LEFT)


def test_vertical_japanese_reads_as_running_sentences_from_the_right():
    def page(canvas):
        canvas.setFont(JAPANESE, 10)
        for x, column in ((285, "比べ五十九万人減少した。"), (300, "総人口は一億二千万人で、前年に")):
            for number, character in enumerate(column):
                canvas.drawString(x, 700 - 10 * number, character)

    assert parsed(page).text == "総人口は一億二千万人で、前年に比べ五十九万人減少した。"


@pytest.mark.parametrize(
    ("end", "start", "read"),
    [
        ("impor-", "tant", "important"),
        ("1-", "5 mg", "1-5 mg"),
        ("COVID-", "19", "COVID-19"),
        ("non-", "European", "non-European"),
        ("long-", "term", "long-term"),
        ("state-of-the-", "art", "state-of-the-art"),
    ],
)
def test_a_word_divided_at_a_line_end_reads_whole_and_a_real_dash_stays(end, start, read):
    document = parsed(f"In the long-term study the one thing was {end}\n{start} and nothing else was of note.")
    assert f"was {read} and" in as_read(document)


def test_a_full_width_number_that_wraps_stays_one_number():
    assert (
        "１２，４３５万人"
        in parsed("令和五年の我が国の総人口は全体で１２，４\n３５万人となり、前年より減少した。").text
    )


def test_letter_spacing_does_not_split_a_number():
    def page(canvas):
        for number, character in enumerate("12,435yen"):
            canvas.drawString(72 + 9 * number - (3 if number > 2 else 0), 700, character)

    assert "12,435" in parsed(page).text


def test_separate_single_digits_are_not_joined():
    assert parsed("Scores of 1 2 3 4 5 were given.").text == "Scores of 1 2 3 4 5 were given."


def test_the_cells_of_a_row_drawn_as_one_spaced_string_are_not_one_number():
    assert as_read(parse_pdf(by_hand("BT /F1 10 Tf 30 Tc 72 700 Td (47) Tj ET"), "a.pdf")) == "4 7"


def signed(code, name):
    """A sentence with a minus sign in a font that does not say what its one glyph is."""
    font = (
        f"/Subtype /Type3 /BaseFont /{name} /FontBBox [0 0 700 700] /FontMatrix [.001 0 0 .001 0 0] /Widths [700]"
        f" /FirstChar {code} /LastChar {code} /Encoding << /Differences [{code} /g7] >> /CharProcs << /g7 5 0 R >>"
    )
    glyph = "700 0 50 250 650 320 d1 50 250 600 70 re f"
    content = f"BT /F1 10 Tf 72 700 Td (The change was ) Tj /F2 10 Tf <{code:02x}> Tj /F1 10 Tf (4.2 points.) Tj ET"
    data = by_hand(content, font, extra=f"<< /Length {len(glyph)} >>\nstream\n{glyph}\nendstream")
    return as_read(parse_pdf(data, "a.pdf"))


@pytest.mark.parametrize("code", [1, 2, 50])
def test_a_sign_without_unicode_stays_visible_before_its_number(code):
    assert signed(code, "AdvP4C4E74") == "The change was \ufffd4.2 points."


def test_the_minus_of_a_tex_font_is_a_minus():
    assert signed(0, "CMSY10") == "The change was −4.2 points."


def test_raised_digits_read_as_superscripts():
    def page(canvas):
        text = canvas.beginText(72, 700)
        for at, piece in enumerate(["Some 10", "3", " cells per m", "2", " died in 2019", "14", " at 10", "-5", " M."]):
            text.setFont("Helvetica", 7 if at % 2 else 10)
            text.setRise(4 if at % 2 else 0)
            text.textOut(piece)
        canvas.drawText(text)

    assert as_read(parsed(page)) == "Some 10³ cells per m² died in 2019¹⁴ at 10⁻⁵ M."


def numbered(number, lines):
    def page(canvas):
        write(canvas, "Harbour Review 2024", y=800)
        write(canvas, lines)
        write(canvas, str(number), x=290, y=40)

    return page


def test_headings_captions_references_and_furniture_are_told_apart():
    document = parsed(
        numbered(1, "2.1 Traffic\n\nShips came and went.\n\nFigure 1: Ships by month."),
        numbered(2, "References\n\nHarbour Board. 2020. Yearbook."),
    )
    assert roles(document) == [
        (Role.FURNITURE, "Harbour Review 2024"),
        (Role.HEADING, "2.1 Traffic"),
        (Role.PARAGRAPH, "Ships came and went."),
        (Role.CAPTION, "Figure 1: Ships by month."),
        (Role.FURNITURE, "1"),
        (Role.FURNITURE, "Harbour Review 2024"),
        (Role.HEADING, "References"),
        (Role.REFERENCE, "Harbour Board. 2020. Yearbook."),
        (Role.FURNITURE, "2"),
    ]


def test_a_sentence_runs_on_to_the_next_page_past_the_page_number():
    document = parsed(numbered(1, "\n".join(RIGHT[:2])), numbered(2, "\n".join(RIGHT[2:])))
    assert " ".join(RIGHT) in as_read(document)
    assert [block.role for block in document.blocks].count(Role.PARAGRAPH) == 1


def test_rows_of_figures_are_not_run_together_as_a_sentence():
    assert [text for _, text in roles(parsed("Osaka 430 12 7\nKobe 340 15 9"))] == ["Osaka 430 12 7", "Kobe 340 15 9"]


def paper(title, author):
    def page(canvas):
        canvas.setTitle(title)
        canvas.setAuthor(author)
        canvas.setFont("Helvetica", 18)
        canvas.drawString(72, 760, "Traffic in a Small Harbour")
        write(
            canvas,
            "Harbour Board\n\nhttps://doi.org/10.1234/own.5\n\nSee also doi:10.1234/other.6 on this.\n\n"
            + "\n".join(LEFT),
        )

    return parse_pdf(drawn(page), "paper.pdf")


def test_a_paper_gives_its_own_title_author_and_doi_but_no_date():
    document = paper("Traffic in a Small Harbour", "Harbour Board")
    assert (document.title, document.authors, document.date) == ("Traffic in a Small Harbour", ("Harbour Board",), None)
    assert document.addresses == ("https://doi.org/10.1234/own.5",)


def test_metadata_that_the_page_does_not_bear_out_is_ignored():
    document = paper("Microsoft Word - draft7.doc", "admin")
    assert (document.title, document.authors) == ("Traffic in a Small Harbour", ())


def test_an_old_tex_bitmap_font_is_neither_garbage_nor_tiny():
    names = " ".join(f"/g{code}" for code in range(33, 127))
    font = (
        f"/Subtype /Type3 /FontBBox [0 0 42 58] /FontMatrix [1 0 0 1 0 0] /FirstChar 33 /LastChar 126"
        f" /Widths [{'42 ' * 94}] /Encoding << /Differences [33 {names}] >>"
        f" /CharProcs << {names.replace(' ', ' 5 0 R ')} 5 0 R >>"
    )
    glyph = "42 0 2 0 40 58 d1 2 0 38 58 re f"
    content = "BT /F2 0.12 Tf 72 700 Td [(Revenue)-28000(rose)-28000(by)-28000(3)] TJ (.) Tj (5) Tj ET"
    data = by_hand(content, font, extra=f"<< /Length {len(glyph)} >>\nstream\n{glyph}\nendstream")
    assert as_read(parse_pdf(data, "a.pdf")) == "Revenue rose by 3.5"
