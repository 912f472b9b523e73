"""A whole check: a draft and the documents in hand go in, claims come out."""

from collections.abc import Sequence

from uradori.checking.citations.bibtex import is_bibtex
from uradori.checking.citations.claims import citation_claim
from uradori.checking.draft import Draft
from uradori.checking.numbers import check_numbers
from uradori.checking.quotes.claims import check_quotes
from uradori.checking.sentences import sentences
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
    originals = [each for each in documents if each.origin is not Origin.GENERATED and not is_copy(each, draft)]
    sources = [each for each in originals if not is_bibtex(each)]
    in_hand = [each.text for each in originals if each not in sources]
    read = Draft(draft, sources, unavailable, [*bibliographies, *in_hand])
    quotes = list(check_quotes(read, progress))
    citations = [citation_claim(draft.text, marker, read.shelf) for marker in read.markers]
    numbers = check_numbers(read, quotes, progress)
    return tuple(sorted([*quotes, *citations, *numbers], key=lambda claim: (claim.start, -claim.end)))


def is_copy(document: Document, draft: Document) -> bool:
    """Whether a source is the draft itself. A lone sentence that is word for word a source's was taken from it."""
    # Saved again, a text may have gained a last line break or other line ends.
    is_as_long = abs(len(document.text) - len(draft.text)) <= len(draft.text) // 4 + 4
    is_same = is_as_long and document.text.lstrip("\ufeff").split() == draft.text.lstrip("\ufeff").split()
    return is_same and (len(draft.blocks) > 1 or len(list(sentences(draft.text))) > 1)
