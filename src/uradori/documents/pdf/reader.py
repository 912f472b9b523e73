"""A PDF's bytes as a Document."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import pairwise

import pypdfium2 as pdfium

from uradori.core import workers
from uradori.core.claims import Obstacle
from uradori.core.errors import UnreadableError
from uradori.documents import ocr
from uradori.documents.model import Bar, Barred, Document, Span
from uradori.documents.pdf.engine import opened, sheet_of
from uradori.documents.pdf.geometry import PdfGeometry
from uradori.documents.pdf.hyphens import settle_hyphens
from uradori.documents.pdf.identity import addresses_of, authors_of, title_of
from uradori.documents.pdf.paragraphs import BETWEEN, Paragraph, read_page
from uradori.documents.pdf.roles import across_pages, blocks_of, body_size

MOST_PAGES = 10_000
_PAGES_A_WORKER = 75


def parse_pdf(data: bytes, name: str) -> Document:
    """Every page's text. A page that gave none has an empty span in `pages`."""
    with opened(data, name) as pdf:
        if len(pdf) > MOST_PAGES:
            message = f"{name} has {len(pdf):,} pages, and the limit is {MOST_PAGES:,}. Split it."
            raise UnreadableError(message, Obstacle.TOO_LARGE)
        metadata = {key: _stated(pdf, key) for key in ("Title", "Author", "Subject")}
        pages = _shared_out(data, name, len(pdf)) or [_paragraphs(pdf, index) for index in range(len(pdf))]
        pictures = [index for index, page in enumerate(pages) if not page and _shows_something(pdf, index)]
    if not any(pages):
        _require_ocr(name, len(pictures))
    recognised = pictures[: ocr.MOST_PAGES] if ocr.available() else []
    for index in recognised:
        pages[index] = _recognised(data, name, index)
    if not any(pages):
        raise ocr.nothing_legible(name)
    document = _assembled(pages, recognised)
    document = replace(
        document,
        name=name,
        title=title_of(metadata, pages[0], body_size(pages)),
        authors=authors_of(metadata, pages[0]),
        addresses=addresses_of(metadata, pages[0]),
    )
    return replace(document, geometry=PdfGeometry(document, data))


def _shared_out(data: bytes, name: str, pages: int) -> list[list[Paragraph]]:
    """Nothing for a file that is quicker read here."""
    shares = 1 if workers.is_remote() else min(workers.count(), pages // _PAGES_A_WORKER)
    if shares < 2:
        return []
    cuts = [pages * share // shares for share in range(shares + 1)]
    return [
        page for some in workers.spread(_pages, [(data, name, range(*cut)) for cut in pairwise(cuts)]) for page in some
    ]


def _pages(data: bytes, name: str, indices: range) -> list[list[Paragraph]]:
    with opened(data, name) as pdf:
        return [_paragraphs(pdf, index) for index in indices]


def _stated(pdf: pdfium.PdfDocument, key: str) -> str:
    try:
        return str(pdf.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""


def _paragraphs(pdf: pdfium.PdfDocument, index: int) -> list[Paragraph]:
    try:
        with sheet_of(pdf, index) as sheet:
            return read_page(sheet)
    except pdfium.PdfiumError:  # one damaged page does not cost the others
        return []


def _shows_something(pdf: pdfium.PdfDocument, index: int) -> bool:
    try:
        with closing(pdf[index]) as page:
            return bool(pdfium.raw.FPDFPage_CountObjects(page))
    except pdfium.PdfiumError:
        return False


def _require_ocr(name: str, pictures: int) -> None:
    if not pictures:
        raise UnreadableError(f"{name} has only blank or damaged pages. Save or download it again.", Obstacle.NO_TEXT)
    ocr.require(name, pictures)


def _recognised(data: bytes, name: str, index: int) -> list[Paragraph]:
    with opened(data, name) as pdf, closing(pdf[index]) as page:
        scale = ocr.LONGEST_SIDE / max(page.get_size())
        with closing(page.render(scale=scale)) as bitmap:
            picture = bitmap.to_pil().copy()
    return [Paragraph(text) for text in ocr.paragraphs_in(picture)]


def _assembled(pages: Sequence[Sequence[Paragraph]], recognised: Sequence[int]) -> Document:
    texts = [BETWEEN.join(paragraph.text for paragraph in page) for page in pages]
    spans: list[Span] = []
    for page_text in texts:
        start = spans[-1].end + len(BETWEEN) if spans else 0
        spans.append(Span(start, start + len(page_text)))
    text = settle_hyphens(BETWEEN.join(texts))
    blocks, skipped = across_pages(text, list(blocks_of(pages, spans)), spans)
    return Document(
        text,
        format="pdf",
        pages=tuple(spans),
        blocks=tuple(blocks),
        markup=tuple(skipped),
        barred=tuple(Barred(*spans[index], Bar.OCR) for index in recognised if texts[index]),
    )
