import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from made_pdfs import as_read, by_hand, drawn, parsed, picture_of, words, write
from reportlab.lib.utils import ImageReader

from uradori.documents.model import Bar, Span
from uradori.documents.pdf import geometry_of, parse_pdf


def boxes(document, text):
    start = document.text.index(text)
    return document.geometry.boxes(start, start + len(text))


def barred(document):
    return [(bar.why, words(document, bar)) for bar in document.layout(0, len(document.text)).barred]


def test_a_stretch_has_a_box_for_each_line_measured_from_the_top_left():
    first, second = boxes(parsed("Cover", "Revenue in the harbour was\nhigher than ever."), "was\nhigher")
    assert (first.page, second.page) == (2, 2)
    assert second.left == pytest.approx(72, abs=1)
    assert first.top < 842 - 700 < first.bottom < second.bottom


def test_boxes_follow_the_page_as_it_is_displayed():
    def page(canvas):
        canvas.setPageRotation(90)
        write(canvas, "Revenue", 100, 200)

    [box] = boxes(parsed(page), "Revenue")
    assert box.left < 200 < box.right
    assert box.top == pytest.approx(100, abs=1)


def test_a_kept_parse_opens_its_original_only_when_asked_and_only_once():
    data, calls = drawn("Revenue was 430."), []
    fresh = parse_pdf(data, "a.pdf")
    kept = replace(fresh, geometry=geometry_of(replace(fresh, geometry=None), lambda: calls.append(1) or data))
    assert not calls
    assert boxes(kept, "430") == boxes(fresh, "430") != boxes(kept, "was")
    assert calls == [1]


def test_positions_index_the_kept_text_even_if_another_release_read_it_differently():
    data = drawn("Revenue was 430.")
    fresh = parse_pdf(data, "a.pdf")
    older = replace(fresh, text="Revenue   was  430.", pages=(Span(0, 19),), geometry=None)
    assert boxes(replace(older, geometry=geometry_of(older, lambda: data)), "430") == boxes(fresh, "430")


def test_a_document_can_be_sent_to_another_process():
    data = drawn("Revenue was 430.")
    fresh = parse_pdf(data, "a.pdf")
    for document in (fresh, replace(fresh, geometry=geometry_of(fresh, lambda: data))):
        assert boxes(pickle.loads(pickle.dumps(document)), "430") == boxes(fresh, "430")


def test_threads_may_read_at_once():
    files = [drawn(*[f"Report {number}."] * 5) for number in range(16)]
    with ThreadPoolExecutor(8) as pool:
        texts = list(pool.map(lambda data: as_read(parse_pdf(data, "a.pdf"), page=5), files))
    assert texts == [f"Report {number}." for number in range(16)]


SEEN = "BT /F1 10 Tf 72 700 Td (Revenue was 430.) Tj ET "
FIGURE = "BT /F1 10 Tf 72 600 Td (Profit was 99.) Tj ET"
PATCH = "60 590 200 25 re f"
RESOURCES = "/ExtGState << /Clear << /ca 0 >> /Tint << /ca 0.3 >> >> /Properties << /Layer 5 0 R >>"


def page_with(content):
    layers = "/OCProperties << /OCGs [5 0 R] /D << /OFF [5 0 R] >> >>"
    data = by_hand(SEEN + content, catalog=layers, resources=RESOURCES, extra="<< /Type /OCG /Name (Draft) >>")
    return parse_pdf(data, "a.pdf")


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(f"3 Tr {FIGURE}", id="invisible"),
        pytest.param(f"7 Tr {FIGURE}", id="a clip only"),
        pytest.param(f"1 g {FIGURE}", id="white on white"),
        pytest.param(f"0.99 g {FIGURE}", id="nearly white"),
        pytest.param(f"0 0 0.5 rg {PATCH} {FIGURE}", id="blue on blue"),
        pytest.param(f"/Clear gs {FIGURE}", id="transparent"),
        pytest.param(f"1 0 0 1 900 0 cm {FIGURE}", id="off the page"),
        pytest.param(FIGURE.replace("10 Tf", "0.8 Tf"), id="tiny"),
        pytest.param(f"0.1 0 0 0.1 0 0 cm {FIGURE}", id="scaled down"),
        pytest.param(f"{FIGURE} 1 g {PATCH}", id="whited out"),
        pytest.param(f"{FIGURE} {PATCH}", id="blacked out"),
        pytest.param(f"0 0 50 50 re W n {FIGURE}", id="clipped away"),
        pytest.param(f"/OC /Layer BDC {FIGURE} EMC", id="on a layer that is off"),
    ],
)
def test_text_that_a_reader_cannot_see_is_barred(content):
    document = page_with(content)
    assert barred(document) == [(Bar.HIDDEN, "Profit was 99.")]
    assert as_read(document) == "Revenue was 430."


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(f"0 0 0.5 rg {PATCH} 1 g {FIGURE}", id="white on blue"),
        pytest.param(f"0.7 g {FIGURE}", id="grey"),
        pytest.param(f"{FIGURE} /Tint gs 1 1 0 rg {PATCH}", id="highlighted"),
        pytest.param(f"{FIGURE} 60 590 200 25 re S", id="framed"),
        pytest.param(f"1 g 1 Tr {FIGURE}", id="outlined"),
    ],
)
def test_text_that_shows_is_not_barred(content):
    assert barred(page_with(content)) == []


def test_a_figure_that_was_covered_and_typed_over_is_barred_and_the_new_one_is_not():
    document = page_with(f"{FIGURE} 1 g 118 595 14 15 re f 0 g BT /F1 10 Tf 119 600 Td (45) Tj ET")
    [(why, text)] = barred(document)
    assert (why, text.strip(".")) == (Bar.HIDDEN, "99")


def test_text_outside_the_crop_box_is_barred():
    def page(canvas):
        canvas.setCropBox((0, 650, 595, 842))
        write(canvas, "Revenue was 430.")
        write(canvas, "Proof 7", y=100)

    assert barred(parsed(page)) == [(Bar.HIDDEN, "Proof 7")]


@pytest.mark.parametrize("layer", ["invisible", "underneath"])
def test_a_scans_own_text_layer_is_barred_as_ocr(layer):
    def page(canvas):
        if layer == "underneath":
            write(canvas, "Revenue was 430.")
        canvas.drawImage(ImageReader(picture_of("Revenue was 430.")), 0, 0, 595, 842)
        if layer == "invisible":
            canvas.drawString(72, 700, "Revenue was 430.", mode=3)

    assert barred(parsed(page)) == [(Bar.OCR, "Revenue was 430.")]


def test_text_printed_over_a_background_picture_is_not_barred():
    def page(canvas):
        canvas.drawImage(ImageReader(picture_of(".")), 0, 0, 595, 842)
        write(canvas, "Revenue was 430.")

    assert barred(parsed(page)) == []
