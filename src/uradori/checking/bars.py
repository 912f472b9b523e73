"""What keeps a passage from being evidence. Barred evidence neither verifies nor contradicts."""

from uradori.core.claims import Origin, Reason
from uradori.documents.model import Bar, Document

# Hidden text is not there at all, so what rests on it was not found and has no evidence to show.
_REASONS = {Bar.HIDDEN: Reason.NOT_FOUND, Bar.OCR: Reason.OCR, Bar.TYPED_IN_CODE: Reason.TYPED_IN_CODE}


def bar_on(document: Document, start: int, end: int) -> Reason | None:
    """Why a stretch cannot verify, if it cannot. `NOT_FOUND` means that it holds hidden text."""
    bars = {barred.why for barred in document.layout(start, end).barred}
    for bar, reason in _REASONS.items():
        if bar in bars:
            return reason
    return Reason.IMPORTED if document.origin is Origin.IMPORTED else None
