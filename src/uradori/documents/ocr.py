"""Reads pictures of text, with the `ocr` extra. What it reads is shown as evidence, and verifies nothing."""

import io
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from uradori.core.claims import Obstacle
from uradori.core.errors import UnreadableError
from uradori.documents.model import Bar, Barred, Block, Document, Role, Span

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_PAGES = 100  # of one file: each takes seconds
LONGEST_SIDE = 2000  # pixels; the recogniser shrinks anything larger


class _Line(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float


def available() -> bool:
    return all(find_spec(module) for module in ("rapidocr", "onnxruntime"))


def require(name: str, pages: int) -> None:
    """Refuses a file that is all pictures, unless they can be read."""
    if not available():
        raise UnreadableError(f"{name} has no text layer. Install the ocr extra to read it.", Obstacle.NO_TEXT)
    if pages > MOST_PAGES:
        message = f"{name} has {pages:,} scanned pages, and OCR reads up to {MOST_PAGES}. Split it."
        raise UnreadableError(message, Obstacle.TOO_LARGE)


def nothing_legible(name: str) -> UnreadableError:
    return UnreadableError(f"{name} has no text that OCR can read. Try a sharper scan.", Obstacle.NO_TEXT)


def parse_image(data: bytes, name: str) -> Document:
    """A PNG, JPEG or TIFF file. Each frame of a TIFF is a page."""
    require(name, 1)
    text = ""
    pages: list[Span] = []
    blocks: list[Block] = []
    for paragraphs in _read_frames(data, name):
        start = len(text)
        for paragraph in paragraphs:
            blocks.append(Block(len(text), len(text) + len(paragraph), Role.PARAGRAPH))
            text += paragraph + "\n\n"
        pages.append(Span(start, len(text)))
    if not text:
        raise nothing_legible(name)
    barred = (Barred(0, len(text), Bar.OCR),)
    return Document(text, name, format="image", pages=tuple(pages), blocks=tuple(blocks), barred=barred)


def _read_frames(data: bytes, name: str) -> list[list[str]]:
    from PIL import Image, ImageOps, ImageSequence

    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "TIFF")) as image:
            require(name, getattr(image, "n_frames", 1))
            return [paragraphs_in(ImageOps.exif_transpose(frame)) for frame in ImageSequence.Iterator(image)]
    except Image.DecompressionBombError as error:
        raise UnreadableError(f"{name} has too many pixels. Save it smaller.", Obstacle.TOO_LARGE) from error
    except (OSError, SyntaxError) as error:
        raise UnreadableError(f"{name} is damaged or cut short. Save or download it again.") from error


def paragraphs_in(picture: "Image") -> list[str]:
    from PIL import Image

    paper = Image.new("RGBA", picture.size, "white")
    paper.alpha_composite(picture.convert("RGBA"))
    found = _recogniser()(paper.convert("RGB"))
    if not getattr(found, "txts", None):
        return []
    lines = [
        _Line(text.strip(), *corners.min(axis=0), *corners.max(axis=0))
        for text, corners in zip(found.txts, found.boxes, strict=True)
        if text.strip()
    ]
    return _paragraphs(lines)


@cache
def _recogniser() -> Any:
    import onnxruntime
    import rapidocr

    onnxruntime.disable_telemetry_events()
    # A model that is not named by its path would be downloaded.
    shipped = Path(rapidocr.__file__).parent / "models"
    models = {
        f"{step}.model_path": str(max(shipped.glob(f"*_{step.lower()}_*.onnx"))) for step in ("Det", "Cls", "Rec")
    }
    return rapidocr.RapidOCR(params={"Global.log_level": "critical", **models})


def _paragraphs(lines: Sequence[_Line]) -> list[str]:
    """Lines come from the top down, whatever column they are in."""
    groups: list[list[_Line]] = []
    for line in lines:
        group = next((group for group in reversed(groups) if _continues(group[-1], line)), None)
        if group is None:
            groups.append([line])
        else:
            group.append(line)
    return ["\n".join(line.text for line in group) for group in groups]


def _is_figure(line: _Line) -> bool:
    return sum(map(str.isdigit, line.text)) > sum(map(str.isalpha, line.text))


def _continues(last: _Line, line: _Line) -> bool:
    height = line.bottom - line.top
    if abs(line.top - last.top) < height / 2:  # the cells of a row, but not two columns of prose
        return line.left > last.left and line.right - line.left < 8 * height and _is_figure(line)
    wrapped = last.right - last.left > 8 * height and last.left < line.right and line.left < last.right
    return wrapped and 0 < line.top - last.top < 1.7 * height
