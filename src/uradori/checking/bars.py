"""What keeps a passage from being evidence. Barred evidence neither verifies nor contradicts."""

from uradori.core.claims import Origin, Reason
from uradori.documents.model import Bar, Document


def bar_on(document: Document, start: int, end: int) -> Reason | None:
    """Why a stretch cannot verify, if it cannot.

    Hidden text is not there at all: a stretch that begins or ends in it is `NOT_FOUND`, with no evidence to show.
    Hidden text in the middle bars nothing, because a `Reading` leaves it out.
    """
    barred = document.layout(start, end).barred
    if any(bar.why is Bar.HIDDEN and (bar.start <= start or end <= bar.end) for bar in barred):
        return Reason.NOT_FOUND
    if any(bar.why is Bar.OCR for bar in barred):
        return Reason.OCR
    if any(bar.why is Bar.TYPED_IN_CODE for bar in barred):
        return Reason.TYPED_IN_CODE
    return Reason.IMPORTED if document.origin is Origin.IMPORTED else None
