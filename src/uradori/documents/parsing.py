"""Hands a file to its format's reader, and makes sure that whatever goes wrong is an `UnreadableError`."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from pkgutil import resolve_name

from uradori.core.claims import Obstacle, Origin
from uradori.core.errors import UnreadableError, UradoriError
from uradori.documents import limits
from uradori.documents.decoding import decode
from uradori.documents.exports import is_export
from uradori.documents.model import Document

PARSER = "1"  # changes whenever any format's text or positions do

# By name, so that only the format in hand is imported.
_READERS = {
    "pdf": "pdf:parse_pdf",
    "image": "ocr:parse_image",
    "docx": "docx:read",
    "xlsx": "sheets.xlsx:read",
    "xls": "sheets.xls:read",
    "zip": "bundles:read",
    "html": "html:read",
    "jats": "jats:read",
    "json": "records:read",
    "notebook": "notebooks:read",
    "csv": "delimited:read",
    "markdown": "markdown:read",
    "latex": "latex:read",
    "text": "plain:read",
    "bibtex": "plain:read_bibtex",
    "code": "plain:read_code",
}
_DRAFT_READERS = _READERS | {"latex": "latex:read_draft"}


def parse(data: bytes, name: str) -> Document:
    """A source. Raises `UnreadableError` if it gives no text."""
    return _parse(data, name, _READERS)


def parse_draft(data: bytes, name: str) -> Document:
    """Like `parse`, but LaTeX too stays as it was typed, so that positions index the draft as given."""
    return _parse(data, name, _DRAFT_READERS)


def draft_from_text(text: str) -> Document:
    """A pasted draft, read as Markdown. Its `.text` is `text`."""
    from uradori.documents.markdown import read_pasted

    digest = hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()
    origin = Origin.GENERATED if is_export(text) else Origin.SUPPLIED
    return replace(read_pasted(text), name="draft", sha256=digest, format="markdown", parser=PARSER, origin=origin)


def _parse(data: bytes, name: str, readers: dict[str, str]) -> Document:
    limits.check_size(name, len(data), limits.FILE_BYTES)
    try:
        document = _read(data, name, readers)
    except UradoriError:
        raise
    except RecursionError as error:
        raise limits.too_deep(name) from error
    except MemoryError as error:
        raise limits.too_large(name, "does not fit in memory") from error
    except BaseException as error:
        # A panic in a Rust library is no Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise UnreadableError(f"{name} is damaged ({type(error).__name__}). Download or save it again.") from error
    if not document.text.strip():
        raise UnreadableError(
            f"{name} shows no text. Open it, and save what it shows as PDF or text.", Obstacle.NO_TEXT
        )
    return replace(document, name=name, sha256=hashlib.sha256(data).hexdigest(), parser=PARSER)


def _read(data: bytes, name: str, readers: dict[str, str]) -> Document:
    from uradori.documents.detection import binary_format, text_format

    content: bytes | str = data
    if (format := binary_format(data, name)) is None:
        limits.check_size(name, len(data), limits.TEXT_BYTES)
        content = decode(data, name)
        if not content.strip():
            raise UnreadableError(f"{name} is empty. Download or save it again.", Obstacle.NO_TEXT)
        format = text_format(content, name)
    reader: Callable[[bytes | str, str], Document] = resolve_name(f"uradori.documents.{readers[format]}")
    document = reader(content, name)
    is_generated = is_export(content if isinstance(content, str) else document.text)
    return replace(document, format=format, origin=Origin.GENERATED if is_generated else document.origin)
