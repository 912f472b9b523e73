"""Word files, as they read with all tracked changes accepted."""

from dataclasses import replace

from uradori.documents.docx.body import Body
from uradori.documents.model import Document
from uradori.documents.office import Package

__all__ = ["read"]


def read(data: bytes, name: str) -> Document:
    package = Package(data, name)
    document = Body(package, name).document()
    heading = next((document.text[start:end] for start, end, _, level in document.blocks[:5] if level == 1), "")
    return replace(document, title=package.title() or " ".join(heading.split()))
