"""From what the prose, the tables and the arithmetic say, to one claim for each number."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from uradori.checking.bars import bar_on
from uradori.checking.consistency import inconsistencies
from uradori.checking.draft import Draft
from uradori.checking.numbers.assertion import Assertion, assertions
from uradori.checking.numbers.candidate import Verdict
from uradori.checking.numbers.cells import in_tables
from uradori.checking.numbers.derived import says_derived
from uradori.checking.numbers.operands import derived_verdict
from uradori.checking.numbers.prose import in_prose
from uradori.checking.numbers.retrieval import reach
from uradori.checking.numbers.source import source_of
from uradori.checking.quantities.comparing import agreement
from uradori.core.claims import Claim, Evidence, Kind, Reason, Status
from uradori.core.progress import Progress, silent
from uradori.documents.model import Document, touching

_CLEARLY_BETTER = 0.15
_NOTES = {
    Reason.NOT_FOUND: "No source gives this value, or another for the same thing.",
    Reason.NO_SOURCE: "There is no source to check it against.",
    Reason.SOURCE_UNAVAILABLE: "Its source could not be read.",
    Reason.OTHER_SOURCE: "It is in another source than the one that the draft cites.",
    Reason.OCR: "This is what OCR read, which can mistake a digit or a point. Compare it with the page.",
    Reason.TYPED_IN_CODE: "It was typed into code, not computed.",
    Reason.IMPORTED: "Its source came with an imported record.",
}


def check_numbers(draft: Draft, quotes: Sequence[Claim], progress: Progress = silent) -> list[Claim]:
    verified_quotes = sorted(
        (quote for quote in quotes if quote.status is Status.VERIFIED), key=lambda quote: quote.start
    )
    groups = list(assertions(draft))
    claims: list[Claim] = []
    previous: dict[Assertion, Verdict] = {}
    for done, group in enumerate(groups):
        progress("Checking numbers", done, len(groups))
        quoted = {assertion: quote for assertion in group if (quote := _quote_around(assertion, verified_quotes))}
        verdicts = {assertion: _verdict(assertion) for assertion in group if assertion not in quoted}
        previous = {
            other: verdict
            for other, verdict in previous.items()
            if group and other.mention.sentence in group[0].earlier[:1]
        }
        verdicts |= _derived(verdicts, previous)
        verdicts |= _inconsistent(group, verdicts)
        labels = dict(_label_evidence(verdicts))
        for assertion in group:
            start, end = assertion.span
            claim = Claim(Kind.NUMBER, draft.document.text[start:end], start, end, Reason.EXACT)
            if assertion in quoted:
                claims.append(
                    replace(claim, evidence=quoted[assertion].evidence, note="It is part of a verified quote.")
                )
            elif verdicts[assertion].reason.status is not Status.VERIFIED and assertion.mention.at in labels:
                claims.append(
                    replace(
                        claim, evidence=(labels[assertion.mention.at],), note="It says which verified figure is meant."
                    )
                )
            else:
                verdict = verdicts[assertion]
                evidence = tuple(candidate.evidence() for candidate in verdict.basis)
                claims.append(
                    replace(
                        claim,
                        reason=verdict.reason,
                        evidence=evidence,
                        note=verdict.note or _NOTES.get(verdict.reason, ""),
                    )
                )
        previous = verdicts
    return claims


def _quote_around(assertion: Assertion, quotes: Sequence[Claim]) -> Claim | None:
    """A verified quote that is a number's whole sentence. In a shorter one, the draft's words say what it is about."""
    reading = assertion.mention.sentence.reading
    words = [word for word in assertion.mention.words if word.text[0].isalnum()] or assertion.mention.words
    start, end = reading.original(words[0].start, words[-1].end)
    return next(
        (quote for quote in touching(quotes, *assertion.span) if quote.start <= start and end <= quote.end), None
    )


def _verdict(assertion: Assertion) -> Verdict:
    scope = assertion.scope
    verdict = _against(assertion, scope.cited)
    if verdict.reason.status is Status.UNVERIFIED and verdict.reason is not Reason.OCR:
        elsewhere = _against(assertion, scope.others)
        if elsewhere.reason.status is Status.VERIFIED:
            return Verdict(Reason.OTHER_SOURCE, basis=elsewhere.basis)
    if not scope.cited or (not scope.complete and verdict.reason is Reason.NOT_FOUND):
        return Verdict(scope.when_empty)
    if not scope.complete and verdict.reason is Reason.DIFFERENT_VALUE:
        return Verdict(
            Reason.SOURCE_UNAVAILABLE,
            f"{verdict.note} Another source that is cited for it could not be read.",
            verdict.basis,
        )
    return verdict


def _against(assertion: Assertion, documents: Sequence[Document]) -> Verdict:
    """The sources' verdicts as one. Each speaks for itself: one that disagrees does not undo another's support."""
    sources = [source_of(document) for document in documents]
    passages, grids = reach(assertion, sources)
    prose = _unless_barred(in_prose(assertion, passages, sources))
    tables = _unless_barred(in_tables(assertion, grids))
    ranked = sorted([tables, prose], key=lambda verdict: verdict.fit, reverse=True)
    agreeing = next((verdict for verdict in ranked if verdict.reason.status is Status.VERIFIED), None)
    differing = next((verdict for verdict in ranked if verdict.reason.status is Status.CONTRADICTED), None)
    if agreeing and differing and differing.fit > agreeing.fit + _CLEARLY_BETTER:
        note = f"The source also gives {differing.basis[0].text}, which fits the draft's words better."
        return Verdict(Reason.OTHER_CONTEXT, note, agreeing.basis + differing.basis)
    if differing is prose and tables.fit > prose.fit - _CLEARLY_BETTER and tables.basis:
        return tables
    return agreeing or differing or next((verdict for verdict in ranked if verdict.basis), prose)


def _unless_barred(verdict: Verdict) -> Verdict:
    bars = [bar for candidate in verdict.basis if (bar := bar_on(candidate.source.document, *candidate.found))]
    if not bars:
        return verdict
    return Verdict(bars[0], basis=() if bars[0] is Reason.NOT_FOUND else verdict.basis)


def _derived(verdicts: Mapping[Assertion, Verdict], previous: Mapping[Assertion, Verdict]) -> dict[Assertion, Verdict]:
    found = {}
    for assertion, verdict in verdicts.items():
        if verdict.reason.status is not Status.VERIFIED and says_derived(assertion):
            sources = [source_of(document) for document in assertion.scope.cited]
            derived = derived_verdict(assertion, verdicts, previous, reach(assertion, sources).grids)
            if derived and (derived.reason is Reason.DERIVED or verdict.reason.status is Status.UNVERIFIED):
                found[assertion] = _unless_barred(derived)
    return found


def _inconsistent(group: Sequence[Assertion], verdicts: Mapping[Assertion, Verdict]) -> dict[Assertion, Verdict]:
    """What cannot be so by the sentence's own arithmetic, even if a source says it too."""
    if not group:
        return {}
    sentence = group[0].mention.sentence
    found = inconsistencies(sentence.reading.text, [assertion.quantity for assertion in group])
    return {
        group[each.index]: Verdict(Reason.INCONSISTENT, each.note)
        for each in found
        if group[each.index] in verdicts and verdicts[group[each.index]].reason is not Reason.DIFFERENT_VALUE
    }


def _label_evidence(verdicts: Mapping[Assertion, Verdict]) -> Iterator[tuple[int, Evidence]]:
    """The 2023 of "revenue in 2023 was 430" stands or falls with the 430."""
    amounts = {assertion: verdict for assertion, verdict in verdicts.items() if not assertion.quantity.when}
    for assertion, verdict in amounts.items():
        if verdict.reason.status is not Status.VERIFIED:
            continue
        yield from ((at, evidence()) for at, evidence in verdict.labels.items())
        numbers = assertion.mention.sentence.numbers
        for at, date in numbers.items():
            if date in assertion.mention.dates(0.6) and at not in verdict.labels:
                for candidate in verdict.basis:
                    given = candidate.dates or candidate.surroundings.dates
                    if any(agreement(date, other) for other in given):
                        yield at, candidate.evidence()
