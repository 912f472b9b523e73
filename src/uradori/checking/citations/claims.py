"""Each marker as a claim: that it names a document in hand."""

from uradori.checking.bars import bar_on
from uradori.checking.citations.identity import identity_of
from uradori.checking.citations.model import Marker
from uradori.checking.citations.ties import Shelf, Tie
from uradori.core.claims import Claim, Kind, Reason, Status
from uradori.documents.model import Span
from uradori.documents.places import evidence_at

_LONGEST_EXCERPT = 200


def citation_claim(text: str, marker: Marker, shelf: Shelf) -> Claim:
    ties = [_unless_barred(shelf.tie(work), bool(work.path)) for work in marker.works]
    failed = [tie for tie in ties if tie.reason is not Reason.EXACT]
    if marker.missing:
        failed.append(Tie(Reason.NO_SOURCE if marker.listless else Reason.NOT_FOUND, note=_no_entry(marker)))
    failed.sort(key=lambda tie: tie.reason.status is not Status.CONTRADICTED)
    documents = dict.fromkeys(document for tie in failed or ties for document in tie.documents)
    openings = [(document, identity_of(document).opening) for document in documents]
    shortened = [(document, Span(start, min(end, start + _LONGEST_EXCERPT))) for document, (start, end) in openings]
    return Claim(
        kind=Kind.CITATION,
        text=text[marker.start : marker.end],
        start=marker.start,
        end=marker.end,
        reason=failed[0].reason if failed else Reason.EXACT,
        evidence=tuple(evidence_at(document, span, span) for document, span in shortened),
        note=" ".join(dict.fromkeys(tie.note for tie in failed)),
    )


def _unless_barred(tie: Tie, by_name: bool) -> Tie:
    """A file's name is sure whatever the file holds. A title or a DOI is only as sure as the text that gave it."""
    if tie.reason is not Reason.EXACT:
        return tie
    bar = bar_on(tie.documents[0], *identity_of(tie.documents[0]).opening)
    if bar is Reason.IMPORTED or (bar is Reason.OCR and not by_name):
        how = "read by OCR" if bar is Reason.OCR else "imported"
        return Tie(bar, tie.documents, f"{tie.documents[0].name} seems to be this work, but it was {how}.")
    return tie


def _no_entry(marker: Marker) -> str:
    if marker.listless:
        return "This marker leads to no entry. Add a list of sources, or put the file's name in its place."
    return f"The reference list has no entry, or more than one, for {', '.join(marker.missing)}."
