"""A document as a reference list describes it."""

from dataclasses import replace

from uradori.core.works import Description, Name
from uradori.documents.model import Document


def description_of(document: Document) -> Description:
    """What was said of it where it was found, filled up with what it says of itself."""
    said = document.described
    return replace(
        said,
        title=said.title or document.title,
        authors=said.authors or tuple(map(Name, document.authors)),
        date=said.date or (document.date.isoformat() if document.date else ""),
    )
