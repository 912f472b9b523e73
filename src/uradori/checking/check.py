"""A whole check: a draft and the documents in hand go in, claims come out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from uradori.checking.citations.bibtex import is_bibtex
from uradori.checking.citations.claims import citation_claim
from uradori.checking.citations.model import Work
from uradori.checking.citations.registered import Lookup
from uradori.checking.draft import Draft
from uradori.checking.numbers import check_numbers
from uradori.checking.quotes.claims import check_quotes
from uradori.checking.sentences import sentences
from uradori.core.claims import Claim, Origin, Reason, Unavailable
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
    return claims_of(read_draft(draft, documents, unavailable, bibliographies), progress)


def read_draft(
    draft: Document,
    documents: Sequence[Document],
    unavailable: Sequence[Unavailable] = (),
    bibliographies: Sequence[str] = (),
    lookups: Mapping[Work, Lookup] | None = None,
) -> Draft:
    def originals(some: Sequence[Document]) -> tuple[Document, ...]:
        return tuple(each for each in some if each.origin is not Origin.GENERATED and not is_copy(each, draft))

    given = originals(documents)
    sources = [each for each in given if not is_bibtex(each)]
    in_hand = [each.text for each in given if each not in sources]
    found = {work: replace(each, documents=originals(each.documents)) for work, each in (lookups or {}).items()}
    return Draft(draft, sources, unavailable, [*bibliographies, *in_hand], found)


def claims_of(read: Draft, progress: Progress = silent, share: tuple[int, int] = (0, 1)) -> tuple[Claim, ...]:
    """Of several shares, the first has the quotes and the citations."""
    quotes = list(check_quotes(read, progress))
    looked_up = [entry for entry in read.uncited if entry.works[0] in read.shelf.lookups]
    citations = [citation_claim(read.document.text, marker, read.shelf) for marker in (*read.markers, *looked_up)]
    stated = [*quotes * (not share[0]), *check_numbers(read, quotes, progress, share)]
    if any(each.abstract_only for each in read.shelf.documents):
        stated = [_unless_only_an_abstract(claim, read) for claim in stated]
    return tuple(sorted([*stated, *citations * (not share[0])], key=lambda claim: (claim.start, -claim.end)))


def _unless_only_an_abstract(claim: Claim, read: Draft) -> Claim:
    """What an abstract lacks, or words otherwise, may stand in the full text."""
    if claim.reason is Reason.NOT_FOUND:
        is_open = any(each.abstract_only for each in read.scope(claim.start, claim.end).cited)
    else:
        is_open = claim.reason is Reason.DIFFERENT_WORDING and any(each.abstract_only for each in claim.evidence)
    note = "Only the abstract was read, which does not have this. Give the full text with --source URL=FILE."
    return replace(claim, reason=Reason.SOURCE_UNAVAILABLE, note=note) if is_open else claim


def is_copy(document: Document, draft: Document) -> bool:
    """Whether a source is the draft itself. A lone sentence that is word for word a source's was taken from it."""
    # Saved again, a text may have gained a last line break or other line ends.
    is_as_long = abs(len(document.text) - len(draft.text)) <= len(draft.text) // 4 + 4
    is_same = is_as_long and document.text.lstrip("\ufeff").split() == draft.text.lstrip("\ufeff").split()
    return is_same and (len(draft.blocks) > 1 or len(list(sentences(draft.text))) > 1)
