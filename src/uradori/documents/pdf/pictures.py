"""A page as a reader sees it."""

import io
from typing import NamedTuple

from uradori.core.errors import UnreadableError
from uradori.documents.pdf.engine import opened

_LONGER_SIDE = 1600  # pixels


class Face(NamedTuple):
    pages: int
    width: float  # in points, as displayed
    height: float
    lines: list[tuple[str, float, float, float, float]]  # words, left, top, right and bottom


def picture_of(data: bytes, name: str, number: int) -> bytes:
    with opened(data, name) as pdf:
        page = pdf[_index(number, len(pdf), name)]
        page.render(scale=_LONGER_SIDE / max(page.get_size())).to_pil().save(
            png := io.BytesIO(), "PNG", compress_level=1
        )
    return png.getvalue()


def face_of(data: bytes, name: str, number: int) -> Face:
    with opened(data, name) as pdf:
        page = pdf[_index(number, len(pdf), name)]
        text, (left, _, _, top) = page.get_textpage(), page.get_bbox()
        rects = [] if page.get_rotation() else [text.get_rect(at) for at in range(min(text.count_rects(), 5000))]
        lines = [(text.get_text_bounded(*r), r[0] - left, top - r[3], r[2] - left, top - r[1]) for r in rects]
        width, height = page.get_size()
        return Face(len(pdf), width, height, lines)


def _index(number: int, pages: int, name: str) -> int:
    if not 0 < number <= pages:
        raise UnreadableError(f"{name} has {pages} page(s).")
    return number - 1
