"""Each quotation as a claim, decided against the sources that bear on it."""

from collections.abc import Iterator
from dataclasses import replace

from uradori.checking.draft import Draft, Scope
from uradori.checking.quotes.fairness import Flaw
from uradori.checking.quotes.finding import Quotation, Use
from uradori.checking.quotes.matching import Match
from uradori.checking.quotes.search import Search
from uradori.checking.sentences import sentences
from uradori.core.claims import Claim, Evidence, Kind, Reason, Status
from uradori.core.progress import Progress, silent
from uradori.documents.model import Span, touching
from uradori.documents.places import evidence_at

_CONTEXT = 300  # characters of the sentence around a passage, on each side
_NOT_FOUND = {
    Reason.NOT_FOUND: "No passage like this is in {}.",
    Reason.NO_SOURCE: "There is no source to check this against.",
    Reason.SOURCE_UNAVAILABLE: "A source that may hold this is not in hand.",
}


def check_quotes(draft: Draft, progress: Progress = silent) -> Iterator[Claim]:
    for done, quotation in enumerate(draft.quotations):
        progress("Checking quotes", done, len(draft.quotations))
        if claim := _claim(draft, quotation):
            yield claim


def _claim(draft: Draft, quotation: Quotation) -> Claim | None:
    start, end = quotation.start, quotation.end
    scope = draft.scope(start, end)
    match = _best_match(quotation, scope)
    if quotation.use is Use.TERM and (match is None or match.flaw):
        return None
    claim = Claim(Kind.QUOTE, draft.document.text[start:end], start, end, Reason.EXACT)
    if match is None:
        reason = Reason.NOT_FOUND if scope.cited and scope.complete else scope.when_empty
        where = scope.cited[0].name if len(scope.cited) == 1 and scope.cited[0].name else "the sources"
        return replace(claim, reason=reason, note=_NOT_FOUND[reason].format(where))
    claim = replace(claim, evidence=(_evidence(match),))
    if match.flaw is None:
        return claim
    return replace(claim, reason=_as_far_as_is_sure(match.flaw.reason, quotation, scope), note=match.flaw.note)


def _best_match(quotation: Quotation, scope: Scope) -> Match | None:
    cited = Search.of(quotation.words, quotation.around, scope.cited)
    found = cited.repeated()
    if quotation.use is Use.TERM or (found and found.flaw is None):
        return found
    elsewhere = replace(cited, documents=scope.others).repeated()
    if elsewhere and elsewhere.flaw is None:
        note = f"Found in {elsewhere.document.name}, which is not the source that is cited."
        return replace(elsewhere, flaw=Flaw(Reason.OTHER_SOURCE, note))
    return found or cited.altered()


def _as_far_as_is_sure(reason: Reason, quotation: Quotation, scope: Scope) -> Reason:
    """No accusation of what may be a name, or may stand as quoted in a cited source that is not in hand."""
    if reason.status is not Status.CONTRADICTED:
        return reason
    if not scope.complete:
        return scope.when_empty
    return reason if quotation.use is Use.QUOTATION else Reason.NOT_FOUND


def _evidence(match: Match) -> Evidence:
    document, (start, end) = match.document, match.span
    blocks = touching(document.blocks, start, end)
    first = max(blocks[0].start if blocks else start, start - _CONTEXT)
    last = min(blocks[-1].end if blocks else end, end + _CONTEXT)
    around = touching(list(sentences(document.text, first, last)), start, end) or [match.span]
    return evidence_at(document, match.span, Span(around[0].start, around[-1].end))
