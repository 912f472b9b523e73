"""From what the prose, the tables and the arithmetic say, to one claim for each number."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from uradori.checking.consistency import inconsistencies
from uradori.checking.draft import Draft
from uradori.checking.grammar.weights import NEAR
from uradori.checking.numbers.assertion import Assertion, assertions
from uradori.checking.numbers.candidate import Verdict
from uradori.checking.numbers.derived import says_derived
from uradori.checking.numbers.operands import Verdicts, derived_verdict
from uradori.checking.numbers.prose import in_prose
from uradori.checking.numbers.retrieval import reach
from uradori.checking.numbers.source import source_of
from uradori.checking.numbers.tables.cells import in_tables
from uradori.checking.quantities.comparing import agreement
from uradori.core.claims import Claim, Evidence, Kind, Reason, Status
from uradori.core.progress import Progress, silent
from uradori.documents.model import Document, touching

_CLEARLY_BETTER = 0.15
_NOTES = {
    Reason.NOT_FOUND: "No source gives this value, or another for the same thing.",
    Reason.NO_SOURCE: "There is no source to check it against.",
    Reason.SOURCE_UNAVAILABLE: "Its source is not in hand, or could not be read.",
    Reason.OTHER_SOURCE: "It is in another source than the one that the draft cites.",
    Reason.OCR: "This is what OCR read, which can mistake a digit or a point. Compare it with the page.",
    Reason.TYPED_IN_CODE: "It was typed into code, not computed.",
    Reason.IMPORTED: "Its source came with an imported record.",
}


def check_numbers(
    draft: Draft, quotes: Sequence[Claim], progress: Progress = silent, share: tuple[int, int] = (0, 1)
) -> list[Claim]:
    verified_quotes = sorted((each for each in quotes if each.status is Status.VERIFIED), key=lambda each: each.start)
    groups = _share_of([group for group in assertions(draft) if group], *share)
    claims: list[Claim] = []
    verdicts: Verdicts = {}
    for done, group in enumerate(groups):
        progress("Checking numbers", done, len(groups))
        quoted = {assertion: quote for assertion in group if (quote := _quote_around(assertion, verified_quotes))}
        previous = {other: verdicts[other] for other in verdicts if other.mention.sentence in group[0].earlier[:1]}
        verdicts = _verdicts([assertion for assertion in group if assertion not in quoted], previous)
        labels = dict(_label_evidence(verdicts))
        for assertion in group:
            start, end = assertion.span
            if assertion in quoted:
                reason, evidence, note = Reason.EXACT, quoted[assertion].evidence, "It is part of a verified quote."
            else:
                reason, evidence, note = _outcome(verdicts[assertion], labels.get(assertion.mention.at))
            claims.append(Claim(Kind.NUMBER, draft.document.text[start:end], start, end, reason, evidence, note))
    return claims


def _share_of(groups: list[list[Assertion]], which: int, shares: int) -> list[list[Assertion]]:
    """Cut only before a sentence that does not lean on the one before it."""
    starts = [
        at for at in range(len(groups)) if not at or groups[at - 1][0].mention.sentence not in groups[at][0].earlier[:1]
    ]
    first, end = (
        next((at for at in starts if at >= len(groups) * n / shares), len(groups)) for n in (which, which + 1)
    )
    return groups[first:end]


def _outcome(verdict: Verdict, as_label: Evidence | None) -> tuple[Reason, tuple[Evidence, ...], str]:
    if as_label is not None and not verdict.verifies and verdict.reason is not Reason.INCONSISTENT:
        return Reason.EXACT, (as_label,), "It says which verified figure is meant."
    evidence = tuple(candidate.evidence() for candidate in verdict.basis)
    return verdict.reason, evidence, verdict.note or _NOTES.get(verdict.reason, "")


def _quote_around(assertion: Assertion, quotes: Sequence[Claim]) -> Claim | None:
    """A verified quote that is a number's whole sentence. In a shorter one, the draft's words say what it is about."""
    words = [word for word in assertion.mention.words if any(map(str.isalnum, word.text))]
    start, end = assertion.mention.sentence.reading.original(words[0].start, words[-1].end) if words else assertion.span
    return next(
        (quote for quote in touching(quotes, *assertion.span) if quote.start <= start <= end <= quote.end), None
    )


def _verdicts(sentence: Sequence[Assertion], previous: Verdicts) -> Verdicts:
    found = {assertion: _by_sources(assertion) for assertion in sentence}
    found |= dict(_half_ranges(found)) | dict(_dates_of_other_figures(found))
    return found | dict(_derived(found, previous)) | dict(_inconsistent(found))


def _by_sources(assertion: Assertion) -> Verdict:
    scope = assertion.scope
    verdict = _against(assertion, scope.cited)
    if verdict.reason.status is Status.UNVERIFIED and verdict.reason is not Reason.OCR:
        elsewhere = _against(assertion, scope.others)
        if elsewhere.verifies:
            return Verdict(Reason.OTHER_SOURCE, basis=elsewhere.basis)
    if not scope.cited or (not scope.complete and verdict.reason is Reason.NOT_FOUND):
        return Verdict(scope.when_empty)
    if not scope.complete and verdict.reason is Reason.DIFFERENT_VALUE:
        note = f"{verdict.note} Another source that is cited for it could not be read."
        return Verdict(Reason.SOURCE_UNAVAILABLE, note, verdict.basis)
    return verdict


def _against(assertion: Assertion, documents: Sequence[Document]) -> Verdict:
    """What the prose and the tables say, as one verdict."""
    sources = [source_of(document) for document in documents]
    passages, grids = reach(assertion, sources)
    prose, tables = in_prose(assertion, passages, sources).unless_barred(), in_tables(assertion, grids).unless_barred()
    ranked = sorted([tables, prose], key=lambda verdict: verdict.fit, reverse=True)
    agreeing = next((verdict for verdict in ranked if verdict.verifies), None)
    differing = next((verdict for verdict in ranked if verdict.reason is Reason.DIFFERENT_VALUE), None)
    if agreeing and differing and differing.fit > agreeing.fit + _CLEARLY_BETTER:
        note = f"The source also gives {differing.basis[0].text}, which fits the draft's words better."
        return Verdict(Reason.OTHER_CONTEXT, note, (agreeing.basis[0], differing.basis[0]))
    if agreeing:
        return agreeing.beside(differing.basis[0]) if differing else agreeing
    # A cell with the draft's value, even one that is not named for sure, is reason not to accuse.
    if differing is prose and tables.basis and tables.fit > prose.fit - _CLEARLY_BETTER:
        return tables
    return differing or next((verdict for verdict in ranked if verdict.basis), prose)


def _half_ranges(verdicts: Verdicts) -> Iterator[tuple[Assertion, Verdict]]:
    """A range is right only as a whole."""
    for low, high in pairwise(verdicts):
        if (low.quantity.range_end, high.quantity.range_end) == (1, 2) and not low.quantity.when:
            for end, other in ((low, high), (high, low)):
                if verdicts[end].verifies and verdicts[other].reason is Reason.DIFFERENT_VALUE:
                    note = "This end is the source's, but the other is not."
                    yield end, Verdict(Reason.OTHER_CONTEXT, note, verdicts[end].basis)


def _dates_of_other_figures(verdicts: Verdicts) -> Iterator[tuple[Assertion, Verdict]]:
    """A source that gives another figure for another year has not misdated this one."""
    amounts = [verdict for assertion, verdict in verdicts.items() if not assertion.quantity.when]
    if amounts and all(verdict.reason is Reason.NOT_FOUND for verdict in amounts):
        for assertion, verdict in verdicts.items():
            if assertion.quantity.when and verdict.reason is Reason.DIFFERENT_VALUE:
                yield assertion, Verdict(Reason.NOT_FOUND)


def _derived(verdicts: Verdicts, previous: Verdicts) -> Iterator[tuple[Assertion, Verdict]]:
    for assertion, verdict in verdicts.items():
        if not verdict.verifies and says_derived(assertion):
            grids = reach(assertion, [source_of(document) for document in assertion.scope.cited]).grids
            derived = derived_verdict(assertion, verdicts, previous, grids)
            if derived and (derived.verifies or verdict.reason.status is Status.UNVERIFIED):
                yield assertion, derived.unless_barred()


def _inconsistent(verdicts: Verdicts) -> Iterator[tuple[Assertion, Verdict]]:
    """What cannot be so by the sentence's own arithmetic, even if a source says it too."""
    sentence = list(verdicts)
    text = sentence[0].mention.sentence.reading.text if sentence else ""
    for found in inconsistencies(text, [assertion.quantity for assertion in sentence]):
        if verdicts[sentence[found.index]].reason is not Reason.DIFFERENT_VALUE:
            yield sentence[found.index], Verdict(Reason.INCONSISTENT, found.note)


def _label_evidence(verdicts: Verdicts) -> Iterator[tuple[int, Evidence]]:
    """The 2023 of "revenue in 2023 was 430" stands with the 430."""
    for assertion, verdict in verdicts.items():
        if assertion.quantity.when or not verdict.verifies:
            continue
        mention = assertion.mention
        dates = {at: date for at, date in mention.sentence.numbers.items() if date in mention.dates(NEAR)}
        for candidate in verdict.basis if verdict.reason is Reason.DERIVED else verdict.basis[:1]:
            given = candidate.dates or candidate.surroundings.dates
            yield from (
                (at, candidate.evidence()) for at in dates if any(agreement(dates[at], other) for other in given)
            )
        yield from verdict.labels.items()
