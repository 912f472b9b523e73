"""Each marker as a claim: that it names a document in hand, or a registered work in good standing."""

from dataclasses import replace

from uradori.checking.bars import bar_on
from uradori.checking.citations.identity import identity_of
from uradori.checking.citations.model import Marker, Work
from uradori.checking.citations.registered import compare
from uradori.checking.citations.ties import Shelf, Tie
from uradori.core.claims import Claim, Kind, Reason, Status
from uradori.documents.model import Span
from uradori.documents.places import evidence_at

_LONGEST_EXCERPT = 200


def citation_claim(text: str, marker: Marker, shelf: Shelf) -> Claim:
    ties = [_standing(work, shelf) for work in marker.works]
    failed = [tie for tie in ties if tie.reason.status is not Status.VERIFIED]
    if marker.missing:
        failed.append(Tie(Reason.NO_SOURCE if marker.listless else Reason.NOT_FOUND, note=_no_entry(marker)))
    failed.sort(key=lambda tie: tie.reason.status is not Status.CONTRADICTED)
    documents = dict.fromkeys(document for tie in failed or ties for document in tie.documents)
    openings = [(document, identity_of(document).opening) for document in documents]
    shortened = [(document, Span(start, min(end, start + _LONGEST_EXCERPT))) for document, (start, end) in openings]
    recorded = [each for work in marker.works if work in shelf.lookups for each in shelf.lookups[work].evidence]
    is_in_hand = all(tie.reason is Reason.EXACT for tie in ties)
    return Claim(
        kind=Kind.CITATION,
        text=text[marker.start : marker.end],
        start=marker.start,
        end=marker.end,
        reason=failed[0].reason if failed else Reason.EXACT if is_in_hand else Reason.REGISTERED,
        evidence=(*(evidence_at(document, span, span) for document, span in shortened), *recorded),
        note=" ".join(dict.fromkeys(tie.note for tie in failed or ties if tie.note)),
    )


def _standing(work: Work, shelf: Shelf) -> Tie:
    """What a registry says against a reference counts, even with the work in hand."""
    tie, lookup = _unless_barred(shelf.tie(work), bool(work.path)), shelf.lookups.get(work)
    if lookup is None or (tie.reason.status is Status.CONTRADICTED and not lookup.registration):
        return tie
    if lookup.no_such_doi:
        return Tie(Reason.NO_SUCH_DOI, note=f"doi.org has no DOI {work.doi}.")
    if lookup.registration is None:
        return replace(tie, note=f"{tie.note} {lookup.unasked}".strip())
    reason, note = compare(work, lookup.registration)
    if reason is not Reason.DIFFERENT_WORK and lookup.registration.retraction:
        return Tie(Reason.RETRACTED, tie.documents, lookup.registration.retraction)
    if reason is not Reason.REGISTERED:
        return Tie(reason, tie.documents, note)
    if tie.reason in (Reason.EXACT, Reason.DIFFERENT_WORK, Reason.OTHER_SOURCE):
        return replace(tie, note=f"{tie.note} {lookup.registration.caution}".strip())
    return Tie(Reason.REGISTERED, note=f"{lookup.registration.caution} Its text was not read.".strip())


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
