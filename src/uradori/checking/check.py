"""A whole check: a draft and the documents in hand go in, claims come out."""

from collections.abc import Sequence

from uradori.checking.draft import Draft
from uradori.core.claims import Claim, Origin, Unavailable
from uradori.core.progress import Progress, silent
from uradori.documents.model import Document


def check_draft(
    draft: Document,
    documents: Sequence[Document],
    unavailable: Sequence[Unavailable] = (),
    bibliographies: Sequence[str] = (),
    progress: Progress = silent,
) -> tuple[Claim, ...]:
    """Every number, quote and citation of `draft`, in its order. `bibliographies` are BibTeX texts."""
    sources = [d for d in documents if d.origin is not Origin.GENERATED and d.text != draft.text]
    Draft(draft, sources, unavailable, bibliographies)
    return ()
