"""Decides on a number of the draft by the tables of the sources."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile
from typing import NamedTuple

from uradori.checking.grammar.sentence import keys_of, strength
from uradori.checking.grammar.weights import FAINT
from uradori.checking.languages.words import Part
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Candidate, Verdict, agrees, differs
from uradori.checking.numbers.context import objection
from uradori.checking.numbers.source import Source
from uradori.checking.numbers.tables.grid import Grid
from uradori.checking.numbers.tables.leftovers import left_over
from uradori.checking.numbers.tables.lookup import Lookup, label_numbers, lookups
from uradori.checking.quantities.comparing import comparable
from uradori.core.claims import Evidence, Reason
from uradori.documents.places import evidence_at

_AS_WELL_NAMED = 0.03


class _Cell(NamedTuple):
    lookup: Lookup
    candidate: Candidate
    objection: str


def in_tables(assertion: Assertion, grids: Sequence[tuple[Source, Grid]]) -> Verdict:
    verdicts = (_in_grid(assertion.with_labels(label_numbers(assertion, grid)), source, grid) for source, grid in grids)
    found = sorted(filter(None, verdicts), key=lambda verdict: verdict.fit, reverse=True)
    decided = [verdict for verdict in found if verdict.reason is not Reason.OTHER_CONTEXT and not verdict.basis[0].bar]
    # Another table that is named as firmly may be another edition, or another thing by the same words.
    best = [verdict for verdict in decided if verdict.fit >= decided[0].fit - _AS_WELL_NAMED]
    agreeing = next((verdict for verdict in best if verdict.verifies), None)
    differing = [verdict.basis[0] for verdict in best if not verdict.verifies]
    if agreeing and differing:
        if all(other.source is not agreeing.basis[0].source for other in differing):
            return agreeing.beside(differing[0])
        note = f"Another table gives {differing[0].text} under the same labels."
        return Verdict(Reason.OTHER_CONTEXT, note, (agreeing.basis[0], differing[0]), best[0].fit)
    return next(iter([*best, *found]), Verdict(Reason.NOT_FOUND))


def _in_grid(assertion: Assertion, source: Source, grid: Grid) -> Verdict | None:
    cells = [
        _Cell(
            lookup,
            candidate,
            objection(assertion, candidate)
            or left_over(assertion, lookup, candidate)
            or _restriction(assertion, lookup),
        )
        for lookup in lookups(assertion, source, grid)
        if (candidate := _value(assertion, lookup)) and not _shares_only_digits(assertion, candidate)
    ]
    standing = [cell for cell in cells if not cell.objection]
    reasons = [agrees(assertion, cell.candidate) for cell in standing]
    if standing and reasons[0] and all(reasons):
        labels = dict(_label_evidence(assertion, standing[0].lookup))
        return Verdict(reasons[0], "", (standing[0].candidate,), _fit(assertion, standing[0]), labels)
    if len(standing) == 1 and _accuses(assertion, standing[0]):
        candidate = standing[0].candidate
        note = f"The source gives {candidate.text}{_in_full(candidate)} for {candidate.label}."
        return Verdict(Reason.DIFFERENT_VALUE, note, (candidate,), _fit(assertion, standing[0]))
    for cell in cells:
        if agrees(assertion, cell.candidate):
            note = (
                cell.objection or f"The draft's words fit {len(standing)} cells, and not all of them have this value."
            )
            return Verdict(
                Reason.OTHER_CONTEXT, note, (cell.candidate,), 0 if cell.objection else _fit(assertion, cell)
            )
        if _agrees_but_for_scale(assertion, cell.candidate):
            return Verdict(
                Reason.OTHER_CONTEXT, "The digits match, but the table does not give this scale.", (cell.candidate,)
            )
    return None


def _value(assertion: Assertion, lookup: Lookup) -> Candidate | None:
    """Of a cell such as "12 (34%)" or "1.2 ± 0.3", the number that the draft's is to be held against."""
    written, mention = assertion.quantity, assertion.mention
    candidates = [candidate for candidate in lookup.candidates if comparable(written, candidate.quantity)]
    if written.unit is None and mention.head:
        candidates = [candidate for candidate in candidates if candidate.quantity.dimension != "share"]
    if not candidates or lookup.grid.is_prose_at(candidates[0].found.start):
        return None
    if len(candidates) > 1 and (written.margin or mention.has("deviation", 1) or mention.has("standard-error", 1)):
        return candidates[1]

    def likeness(candidate: Candidate) -> tuple[bool, bool]:
        return candidate.quantity.range_end == written.range_end, (candidate.quantity.unit is None) == (
            written.unit is None
        )

    return max(candidates, key=likeness)


def _restriction(assertion: Assertion, lookup: Lookup) -> str:
    """A column for "mass among males" is not that of mass."""
    for label in lookup.grid.column_labels(lookup.column):
        after = dropwhile(lambda word: word.text.lower() != "among", label.sentence.words)
        limits = [word for word in after if word.part in (Part.NAME, Part.NOUN, Part.NUMBER)]
        if limits and not strength(limits[-1], assertion.said):
            return f"The column is for a part only: “{label.text}”."
    return ""


def _shares_only_digits(assertion: Assertion, candidate: Candidate) -> bool:
    """A 1 in the draft and a row labelled 1 are chance, unless a word or a year is shared too."""
    words = [cue.word for cue in assertion.cues if cue.word.part not in (Part.NUMBER, Part.LIGHT)]
    terms = dict(candidate.surroundings.terms) | dict(candidate.terms) | candidate.source.name_keys
    is_dated = any(date.when and date.when.year for date in candidate.dates)
    return bool(words) and not is_dated and not any(strength(word, terms) for word in words)


def _accuses(assertion: Assertion, cell: _Cell) -> bool:
    given = cell.candidate.quantity
    if assertion.quantity.dimension == "share":
        # A share is not contradicted by a count, nor a part by the total that it is a share of.
        is_whole = given.value == 100 and any(label.ends_in_total for label in cell.lookup.labels)
        if is_whole or (given.unit is None and abs(given.value) > 100):
            return False
    return (
        cell.lookup.names_column
        and differs(assertion, cell.candidate)
        and not _agrees_but_for_scale(assertion, cell.candidate)
    )


def _agrees_but_for_scale(assertion: Assertion, candidate: Candidate) -> bool:
    """A bare 430 may well be the draft's 430 million, or its 0.43 kg."""
    written, given = assertion.quantity, candidate.quantity
    if given.scaled or given.unit is not None or not (written.scaled or written.unit):
        return False
    powers = (3, 4, 6, 8, 9, 12) if written.scaled else (-3, 3)
    shifted = (replace(given, value=given.value.scaleb(by), last_place=given.last_place.scaleb(by)) for by in powers)
    return any(agrees(assertion, replace(candidate, quantity=quantity)) for quantity in shifted)


def _fit(assertion: Assertion, cell: _Cell) -> float:
    """How firmly the cell is named; between equals, how much else of the draft its caption and file account for."""
    lookup, candidate = cell.lookup, cell.candidate
    around = dict(candidate.surroundings.terms) | lookup.source.name_keys
    cues = [cue for cue in assertion.cues if cue.word.part is not Part.LIGHT]
    held = sum(cue.weight * max(strength(cue.word, candidate.terms), strength(cue.word, around) / 2) for cue in cues)
    header = (word for label in lookup.grid.column_labels(lookup.column) for word in label.words)
    has_whole_header = all(strength(word, assertion.mention.terms) for word in header)
    return (
        0.1 * has_whole_header + 0.4 * min(1.0, lookup.firmness) + 0.5 * held / (sum(cue.weight for cue in cues) or 1)
    )


def _in_full(candidate: Candidate) -> str:
    """What a cell means, where its scale stands elsewhere."""
    quantity = candidate.quantity
    if not quantity.scaled or not candidate.text.rstrip(")")[-1:].isdigit():
        return ""
    return f" (that is, {quantity.value.normalize():,f}{f' {quantity.unit.name}' if quantity.unit else ''})"


def _label_evidence(assertion: Assertion, lookup: Lookup) -> Iterator[tuple[int, Evidence]]:
    """The sentence's other numbers that are the cell's labels."""
    mention = assertion.mention
    keys = {key for label in lookup.named_labels for key in label.sentence.keys}
    for at, written in mention.sentence.numbers.items():
        if mention.weights[at] < FAINT or not keys.issuperset(keys_of(written)):
            continue
        label = next(label for label in lookup.named_labels if label.sentence.keys.intersection(keys_of(written)))
        alike = (
            given
            for given in label.sentence.numbers.values()
            if (given.form, given.bound) == (written.form, written.bound)
        )
        if any(given.unit in (None, written.unit) for given in alike):
            yield at, evidence_at(lookup.source.document, label.span, label.span, label.text)
