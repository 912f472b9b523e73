import pytest
from made_pdfs import by_hand, drawn
from reportlab.lib.pdfencrypt import StandardEncryption

from uradori.core.claims import Obstacle
from uradori.core.errors import UnreadableError
from uradori.documents import ocr
from uradori.documents.pdf import parse_pdf
from uradori.documents.pdf.reader import MOST_PAGES


def refusal(data):
    with pytest.raises(UnreadableError) as caught:
        parse_pdf(data, "report.pdf")
    return caught.value.reason, str(caught.value)


def test_an_empty_file_is_called_empty():
    assert refusal(b"") == (Obstacle.UNREADABLE, "report.pdf is empty. Save or download it again.")


def test_a_file_cut_short_before_its_pages_is_called_damaged():
    assert refusal(drawn("Revenue was 430.")[:200])[1].startswith("report.pdf is damaged or cut short.")


def test_a_file_cut_short_gives_the_pages_that_are_left():
    data = drawn("Revenue was 430.", "Profit was 99.")
    document = parse_pdf(data[: data.rindex(b">>\nstream")], "report.pdf")
    assert [document.text[slice(*page)] for page in document.pages] == ["Revenue was 430.", ""]


def test_a_file_that_needs_a_password_says_so():
    assert refusal(drawn("Revenue was 430.", encrypt="secret"))[1].startswith("report.pdf is encrypted.")


def test_a_file_that_opens_without_a_password_is_read():
    data = drawn("Revenue was 430.", encrypt=StandardEncryption("", "owner", canCopy=0))
    assert parse_pdf(data, "report.pdf").text == "Revenue was 430."


def test_blank_pages_are_not_blamed_on_the_lack_of_ocr():
    reason, message = refusal(drawn("", ""))
    assert (reason, "blank" in message) == (Obstacle.NO_TEXT, True)


def test_glyph_numbers_are_not_taken_for_text(monkeypatch):
    monkeypatch.setattr(ocr, "available", lambda: False)
    font = (
        "/Subtype /Type0 /BaseFont /Sans /Encoding /Identity-H /DescendantFonts [<< /Type /Font /Subtype /CIDFontType2"
        " /BaseFont /Sans /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> >>]"
    )
    glyphs = "".join(f"{ord(letter) - 29:04x}" for letter in "Revenue in the harbour was higher than ever")
    assert refusal(by_hand(f"BT /F2 10 Tf 72 700 Td <{glyphs}> Tj ET", font))[0] is Obstacle.NO_TEXT


def test_too_many_pages_are_refused():
    count = MOST_PAGES + 1
    data = by_hand("").replace(b"[3 0 R] /Count 1", b"[%b] /Count %d" % (b"3 0 R " * count, count))
    assert refusal(data) == (Obstacle.TOO_LARGE, "report.pdf has 10,001 pages, and the limit is 10,000. Split it.")
