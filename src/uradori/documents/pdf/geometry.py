"""A page's boxes, tables and hidden text, worked out from the original when they are first asked for."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rapidfuzz.distance import Levenshtein

from uradori.documents.model import Bar, Box, Document, Geometry, PageLayout, touching
from uradori.documents.pdf.drawing import drawing_of
from uradori.documents.pdf.engine import Sheet, opened, sheet_of
from uradori.documents.pdf.glyphs import glyphs_of
from uradori.documents.pdf.hidden import barred_spans, unseen
from uradori.documents.pdf.lines import ADDED
from uradori.documents.pdf.marks import markup_of, raised
from uradori.documents.pdf.paragraphs import indexed_text
from uradori.documents.pdf.shapes import Rect, around
from uradori.documents.pdf.tables import find_tables


def geometry_of(document: Document, original: Callable[[], bytes]) -> Geometry:
    """The geometry of a kept parse. `original` is not called until a page is asked for."""
    return PdfGeometry(document, original)


class PdfGeometry:
    """Holds nothing of PDFium's between calls, so it can be shared by threads and sent to another process."""

    def __init__(self, document: Document, original: bytes | Callable[[], bytes]) -> None:
        self._document = document
        self._original = original
        self._layouts: dict[int, PageLayout] = {}

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_original": self._data()}

    def layout(self, page: int) -> PageLayout:
        if page not in self._layouts:
            self._layouts[page] = self._worked_out(page) if self._has_glyphs(page) else PageLayout()
        return self._layouts[page]

    def boxes(self, start: int, end: int) -> tuple[Box, ...]:
        """One box for each line of a stretch, on the page as it is displayed."""
        first, last = self._document.page_at(start) or 1, self._document.page_at(max(start, end - 1)) or 1
        pages = filter(self._has_glyphs, range(first, last + 1))
        return tuple(box for page in pages for box in self._boxes_on(page, start, end))

    def _worked_out(self, page: int) -> PageLayout:
        text, (start, end) = self._document.text, self._document.pages[page - 1]
        with self._sheet(page) as (sheet, indices):
            glyphs, drawing = glyphs_of(sheet, text[start:end], start, indices), drawing_of(sheet)
            reasons = unseen(sheet, drawing, glyphs)
            seen = [glyph for glyph in glyphs if reasons.get(glyph.start) is not Bar.HIDDEN]
            lifted = raised(seen)
            markup = markup_of(sheet, seen, lifted)
        return PageLayout(find_tables(text, seen, lifted, drawing.rules), barred_spans(glyphs, reasons), markup)

    def _boxes_on(self, page: int, start: int, end: int) -> list[Box]:
        text, span = self._document.text, self._document.pages[page - 1]
        with self._sheet(page) as (sheet, indices):
            drawn = [at for at in range(max(start, span.start), min(end, span.end)) if not text[at].isspace()]
            rects = [sheet.box(index, sheet.rotation) for at in drawn if (index := indices[at - span.start]) != ADDED]
            left, top, _, _ = sheet.displayed_bounds
        return [Box(page, r.left - left, r.top - top, r.right - left, r.bottom - top) for r in _by_line(rects)]

    def _has_glyphs(self, page: int) -> bool:
        start, end = self._document.pages[page - 1]
        return start < end and all(barred.why is not Bar.OCR for barred in touching(self._document.barred, start, end))

    def _data(self) -> bytes:
        if callable(self._original):
            self._original = self._original()
        return self._original

    @contextmanager
    def _sheet(self, page: int) -> Iterator[tuple[Sheet, list[int]]]:
        """A page, and the index on it of each character of its kept text."""
        start, end = self._document.pages[page - 1]
        with opened(self._data(), self._document.name) as pdf, sheet_of(pdf, page - 1) as sheet:
            yield sheet, _aligned(self._document.text[start:end], *indexed_text(sheet))


def _aligned(kept: str, text: str, indices: list[int]) -> list[int]:
    """A parse kept by another release may differ from today's reading of the page."""
    kept, text = (version.replace("\xad", "-").replace("‐", "-") for version in (kept, text))
    if kept == text:
        return indices
    aligned = [ADDED] * len(kept)
    for block in Levenshtein.opcodes(kept, text):
        if block.tag == "equal":
            aligned[block.src_start : block.src_end] = indices[block.dest_start : block.dest_end]
    return aligned


def _by_line(rects: Sequence[Rect]) -> list[Rect]:
    lines: list[Rect] = []
    for rect in rects:
        if lines and _is_next_in_line(lines[-1], rect):
            lines[-1] = around((lines[-1], rect))
        else:
            lines.append(rect)
    return lines


def _is_next_in_line(line: Rect, rect: Rect) -> bool:
    size = max(rect.width, rect.height)
    in_a_file = line.width < 1.5 * size and line.shared_width(rect) > 0.5 * rect.width
    return line.meets(rect, size) and (line.is_level_with(rect) or in_a_file)
