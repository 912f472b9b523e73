"""PDFs made for tests: drawn with reportlab, or printed from HTML by Chromium."""

import io
import shutil

import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

from uradori.checking.reading import read_stretch
from uradori.documents.pdf import parse_pdf

JAPANESE = "HeiseiMin-W3"
pdfmetrics.registerFont(UnicodeCIDFont(JAPANESE))


def drawn(*pages, **options):
    """Each page is a function that draws on a canvas, or the lines to write on it."""
    file = io.BytesIO()
    canvas = Canvas(file, invariant=True, **options)
    for page in pages:
        canvas.setFont("Helvetica", 10)
        if callable(page):
            page(canvas)
        else:
            write(canvas, page)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def write(canvas, lines, x=72, y=700, pitch=12):
    for number, line in enumerate(lines.split("\n")):
        if line:
            canvas.setFont("Helvetica" if line.isascii() else JAPANESE, 10)
            canvas.drawString(x, y - number * pitch, line)


def printed(*pages):
    """Each page is HTML."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is not installed.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        tab = browser.new_page()
        tab.set_content("<!doctype html>" + "".join(f'<div style="break-after:page">{page}</div>' for page in pages))
        data = tab.pdf(print_background=True, margin=dict.fromkeys(("top", "left", "right", "bottom"), "2cm"))
        browser.close()
    return data


def by_hand(content, font="/Subtype /Type1 /BaseFont /Helvetica", catalog="", resources="", extra=""):
    """One page from its content stream. /F1 is Helvetica, /F2 is `font`, and `extra` is object 5."""
    fonts = f"/F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> /F2 << /Type /Font {font} >>"
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R "
        f"/Resources << /Font << {fonts} >> {resources} >> >>",
        f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        extra or "null",
    ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.5\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n".encode("latin-1")


def picture_of(lines):
    import pypdfium2

    pdf = pypdfium2.PdfDocument(drawn(lambda canvas: write(canvas, lines, 20, 70, 14), pagesize=(300, 100)))
    picture = pdf[0].render(scale=3).to_pil().copy()
    pdf.close()
    return picture


def parsed(*pages, **options):
    return parse_pdf(drawn(*pages, **options), "report.pdf")


def as_read(document, page=None):
    """What a reader sees, on one line."""
    start, end = document.pages[page - 1] if page else (0, len(document.text))
    return " ".join(read_stretch(document, start, end).text.split())


def words(document, span):
    return " ".join(document.text[span.start : span.end].split())


def facts(document, table):
    """Each body cell's text, by its row's label and its column's headers."""
    heads = [cell for cell in table.cells if cell.row < table.header_rows]
    found = {}
    for cell in table.cells:
        if cell.row >= table.header_rows and cell.column:
            label = [c for c in table.cells if c.column == 0 and c.row <= cell.row < c.row + c.rows]
            over = [head for head in heads if head.column <= cell.column < head.column + head.columns]
            key = tuple(" ".join(words(document, part) for part in parts) for parts in (label, over))
            found[key] = words(document, cell)
    return found
