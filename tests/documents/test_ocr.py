import io
import sys

import pytest
from made_pdfs import drawn, picture_of, words
from reportlab.lib.utils import ImageReader

from uradori.core.claims import Obstacle
from uradori.core.errors import UnreadableError
from uradori.documents import ocr
from uradori.documents.model import Bar
from uradori.documents.pdf import parse_pdf

needs_the_extra = pytest.mark.skipif(not ocr.available(), reason="The ocr extra is not installed.")
FACT = "Revenue in Osaka was 430."


@pytest.fixture
def without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)


def scanned(canvas):
    canvas.drawImage(ImageReader(picture_of(FACT)), 0, 600, 595, 198)


def saved(kind, first=FACT, *more):
    file = io.BytesIO()
    frames = {"save_all": True, "append_images": [picture_of(lines) for lines in more]} if more else {}
    picture_of(first).save(file, kind, **frames)
    return file.getvalue()


def refusal(parse, data, name):
    with pytest.raises(UnreadableError) as caught:
        parse(data, name)
    return caught.value.reason, str(caught.value)


def test_without_the_extra_a_scan_and_a_picture_say_how_to_read_them(without_the_extra):
    advice = "has no text layer. Install the ocr extra to read it."
    assert refusal(parse_pdf, drawn(scanned), "scan.pdf") == (Obstacle.NO_TEXT, f"scan.pdf {advice}")
    assert refusal(ocr.parse_image, saved("PNG"), "scan.png") == (Obstacle.NO_TEXT, f"scan.png {advice}")


def test_without_the_extra_a_scanned_page_among_others_is_left_empty(without_the_extra):
    document = parse_pdf(drawn("Cover", scanned), "mixed.pdf")
    assert [words(document, page) for page in document.pages] == ["Cover", ""]


@needs_the_extra
def test_a_scanned_page_is_read_in_silence_and_only_it_is_barred(capfd):
    document = parse_pdf(drawn("Cover", scanned), "mixed.pdf")
    [barred] = document.layout(0, len(document.text)).barred
    assert (barred.why, words(document, barred), document.page_at(barred.start)) == (Bar.OCR, FACT, 2)
    assert capfd.readouterr() == ("", "")


@needs_the_extra
@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_a_picture_is_read_and_all_of_it_is_barred(kind):
    document = ocr.parse_image(saved(kind), "scan")
    assert [(barred.why, words(document, barred)) for barred in document.barred] == [(Bar.OCR, FACT)]


@needs_the_extra
@pytest.mark.slow
def test_each_frame_of_a_tiff_is_a_page():
    document = ocr.parse_image(saved("TIFF", "Annual report", FACT), "scan.tif")
    assert [words(document, page) for page in document.pages] == ["Annual report", FACT]


@needs_the_extra
def test_a_picture_without_words_and_a_damaged_one_are_told_apart():
    assert refusal(ocr.parse_image, saved("PNG", ""), "blank.png")[0] is Obstacle.NO_TEXT
    assert refusal(ocr.parse_image, saved("PNG")[:300], "cut.png")[0] is Obstacle.UNREADABLE


@needs_the_extra
def test_a_scan_past_the_page_limit_is_refused():
    pages = [lambda canvas: canvas.circle(99, 99, 9)] * (ocr.MOST_PAGES + 1)
    assert refusal(parse_pdf, drawn(*pages), "book.pdf") == (
        Obstacle.TOO_LARGE,
        "book.pdf has 101 scanned pages, and OCR reads up to 100. Split it.",
    )
