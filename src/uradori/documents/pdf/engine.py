"""The way into PDFium, which is not thread-safe: everything that touches it runs inside `opened`."""

import math
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from ctypes import c_double, create_string_buffer

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from uradori.core.errors import UnreadableError
from uradori.documents.pdf.shapes import Rect, turned

_LOCK = threading.RLock()
_CATALOG = re.compile(rb"(?<!\d)(\d{1,9}) (\d{1,5}) obj\s*<<(?:(?!endobj).){0,2000}?/Type\s*/Catalog", re.DOTALL)


@contextmanager
def opened(data: bytes, name: str) -> Iterator[pdfium.PdfDocument]:
    with _LOCK, closing(_load(data, name)) as pdf:
        yield pdf


def _load(data: bytes, name: str) -> pdfium.PdfDocument:
    if not data:
        raise UnreadableError(f"{name} is empty. Save or download it again.")
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError(f"{name} is encrypted. Save a copy without the password, and use that.") from error
    try:
        return pdfium.PdfDocument(data + _lost_trailer(data))
    except pdfium.PdfiumError as error:
        raise UnreadableError(f"{name} is damaged or cut short. Save or download it again.") from error


def _lost_trailer(data: bytes) -> bytes:
    """PDFium finds the objects of a file that was cut short, but has to be told which is the root."""
    catalog = _CATALOG.search(data)
    return b"\nendobj\ntrailer\n<< /Root %b %b R >>\n%%%%EOF\n" % catalog.groups() if catalog else b""


class Sheet:
    """One page, held so that most of its text is upright. Characters are known by their index."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.page = page
        self.rotation: int = page.get_rotation() // 90
        self._rect = raw.FS_RECTF()
        self._matrix = raw.FS_MATRIX()
        self._load_text()
        self.turn = self._usual_turn()
        if self.turn != self.rotation:
            # PDFium orders the pieces of a line from the left of the page as it is displayed.
            self.textpage.close()
            page.set_rotation(self.turn * 90)
            self._load_text()
        left, bottom, right, top = page.get_bbox()
        self.bounds = turned(left, bottom, right, top, self.turn)
        self.displayed_bounds = turned(left, bottom, right, top, self.rotation)

    def _load_text(self) -> None:
        self.textpage = self.page.get_textpage()
        self.handle = self.textpage.raw
        self.count: int = self.textpage.count_chars()

    def _usual_turn(self) -> int:
        turns = Counter(self.turn_of(index) for index in self.sample())
        return turns.most_common(1)[0][0] if turns else self.rotation

    def sample(self) -> list[int]:
        """A few drawn characters from all over the page."""
        spread = range(0, self.count, self.count // 12 | 1)
        return [index for index in spread if not self.is_inferred(index)]

    def rect(self, left: float, bottom: float, right: float, top: float) -> Rect:
        return turned(left, bottom, right, top, self.turn)

    def box(self, index: int, turn: int | None = None) -> Rect:
        """The room that a character takes in its line."""
        rect = self._rect
        raw.FPDFText_GetLooseCharBox(self.handle, index, rect)
        return turned(rect.left, rect.bottom, rect.right, rect.top, self.turn if turn is None else turn)

    def baseline(self, index: int) -> float:
        x, y = c_double(), c_double()
        raw.FPDFText_GetCharOrigin(self.handle, index, x, y)
        return self.rect(x.value, y.value, x.value, y.value).top

    def size(self, index: int) -> float:
        """The font's size as drawn, in points."""
        matrix = self._matrix
        raw.FPDFText_GetMatrix(self.handle, index, matrix)
        return abs(float(raw.FPDFText_GetFontSize(self.handle, index))) * math.hypot(matrix.c, matrix.d)

    def turn_of(self, index: int) -> int:
        matrix = self._matrix
        raw.FPDFText_GetMatrix(self.handle, index, matrix)
        return round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4

    def font(self, index: int) -> str:
        name = create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self.handle, index, name, len(name), None)
        return name.value.decode("latin-1")

    def is_inferred(self, index: int) -> bool:
        """Whether this is a space or a line break that PDFium added."""
        return bool(raw.FPDFText_IsGenerated(self.handle, index) == 1)

    def is_unmapped(self, index: int) -> bool:
        """Whether the font does not say which character this is, so that PDFium gives its bare code."""
        return bool(raw.FPDFText_HasUnicodeMapError(self.handle, index) == 1)


@contextmanager
def sheet_of(pdf: pdfium.PdfDocument, index: int) -> Iterator[Sheet]:
    with closing(pdf[index]) as page:
        yield Sheet(page)
