"""Finds a number of the draft in the tables of the sources, by the row and the column that the draft names."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from uradori.checking.languages.words import SUBSTANCE, Part, Word, governor, quoted
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Candidate, Verdict, agrees, differs, is_loss
from uradori.checking.numbers.clauses import subject_before
from uradori.checking.numbers.context import objection
from uradori.checking.numbers.grid import Grid, Label
from uradori.checking.numbers.movement import CHANGE_CONCEPTS, movement_in
from uradori.checking.numbers.naming import Namer, Naming, required_words, undominated
from uradori.checking.numbers.sentence import Mention, keys_of, strength, terms_of
from uradori.checking.numbers.source import Source, dates_in
from uradori.checking.numbers.tense import tense_in
from uradori.checking.numbers.wording import is_negated
from uradori.checking.quantities.comparing import comparable
from uradori.checking.quantities.model import Quantity, When
from uradori.core.claims import Evidence, Reason
from uradori.documents.model import Span
from uradori.documents.places import evidence_at

_IMPLIED = 0.7
_MOST_CELLS = 50
_NARROWING = ("in", "from", "among", "of", "during", "over", "without", "の")


@dataclass(frozen=True, eq=False)
class Lookup:
    """One cell that a sentence names."""

    source: Source
    grid: Grid
    row: int
    column: int
    namings: tuple[Naming, Naming]

    @property
    def labels(self) -> list[Label]:
        return [*self.grid.row_labels(self.row, self.column), *self.grid.column_labels(self.column)]

    @property
    def firmness(self) -> float:
        return sum(max((weight for _, weight in naming.used), default=0.5) for naming in self.namings) / 2

    def candidates(self) -> list[Candidate]:
        grid, labels = self.grid, self.labels
        content = grid.content(self.row, self.column)
        own = terms_of((word, 0.8 if label.is_section else 1.0) for label in labels for word in label.sentence.words)
        caption = terms_of((word, 0.6) for word in grid.caption.words) if grid.caption else {}
        dates = _joined([date for label in labels for date in dates_in(label.sentence)])
        dates = _joined([*dates, *dates_in(grid.caption)]) if grid.caption and _lacks_year(dates) else dates
        return [
            Candidate(
                self.source,
                quantity,
                content.reading.text[slice(*quantity.outer)],
                content.reading.original(quantity.start, quantity.end),
                grid.row_span(self.row),
                caption | own | terms_of((word, 1.0) for word in content.words),
                dates,
                movement_in(caption | {term: weight * weight for term, weight in own.items()}, quantity.value < 0),
                tense_in(caption | own),
                " · ".join(label.text for label in labels),
            )
            for quantity in grid.quantities(self.row, self.column)
        ]


def in_tables(assertion: Assertion, grids: Sequence[tuple[Source, Grid]]) -> Verdict:
    verdicts = [_in_grid(assertion.with_labels(label_numbers(assertion, grid)), source, grid) for source, grid in grids]
    found = sorted(filter(None, verdicts), key=lambda verdict: verdict.fit, reverse=True)
    decided = [verdict for verdict in found if verdict.reason is not Reason.OTHER_CONTEXT]
    # Another table that is named as firmly may be another edition, or another thing by the same words.
    best = [verdict for verdict in decided if verdict.fit >= decided[0].fit - 0.03]
    agreeing = [verdict for verdict in best if verdict.reason is not Reason.DIFFERENT_VALUE]
    if agreeing and len(agreeing) < len(best):
        other = next(verdict for verdict in best if verdict not in agreeing).basis[0]
        note = f"Another table gives {other.text} under the same labels."
        return Verdict(Reason.OTHER_CONTEXT, note, (agreeing[0].basis[0], other), best[0].fit)
    return next(iter([*best, *found]), Verdict(Reason.NOT_FOUND))


def label_numbers(assertion: Assertion, grid: Grid) -> frozenset[int]:
    """The sentence's other amounts that only spell a label of this table, as in "aged 18-24"."""
    sentence = assertion.mention.sentence
    found = set()
    for at, quantity in sentence.numbers.items():
        if at == assertion.mention.at or quantity.form is not assertion.quantity.form:
            continue
        keys = set(keys_of(quantity))
        rows = sorted(grid.rows_with(keys))[:_MOST_CELLS]
        labels = [label for column in grid.columns for label in grid.column_labels(column)]
        labels += [label for row in rows for label in grid.row_labels(row, grid.columns[-1])]
        for label in labels:
            words = required_words(label)
            spelled = keys <= label.sentence.keys and all(
                strength(word, dict.fromkeys(sentence.keys, 1)) >= 0.75 for word in words
            )
            units = [other.unit for other in label.sentence.numbers.values()]
            if spelled and (
                len(words) > 1 or (quantity.unit in units and (quantity.unit or not sentence.mention_at(at).head))
            ):
                found.add(at)
    return frozenset(found)


def _in_grid(assertion: Assertion, source: Source, grid: Grid) -> Verdict | None:
    cells = [
        (lookup, candidate) for lookup in _lookups(assertion, source, grid) if (candidate := _value(assertion, lookup))
    ]
    if not cells:
        return None
    doubts = [
        objection(assertion, candidate) or unaccounted(assertion, lookup, candidate) for lookup, candidate in cells
    ]
    standing = [cell for cell, doubt in zip(cells, doubts, strict=True) if not doubt]
    reasons = [agrees(assertion, candidate) for _, candidate in standing]
    if standing and reasons[0] and all(reasons):
        lookup, candidate = standing[0]
        return Verdict(
            reasons[0], "", (candidate,), _fit(assertion, lookup, candidate), dict(_label_evidence(assertion, lookup))
        )
    if (
        len(standing) == 1
        and _is_named(standing[0][0].namings[1], grid.column_labels(standing[0][0].column))
        and differs(assertion, standing[0][1])
        and not _only_unit_unknown(assertion, standing[0][1])
        and _is_same_sort(assertion, standing[0][0], standing[0][1])
    ):
        lookup, candidate = standing[0]
        note = f"The source gives {candidate.text}{_unit_note(candidate)} for {candidate.label}."
        return Verdict(Reason.DIFFERENT_VALUE, note, (candidate,), _fit(assertion, lookup, candidate))
    for (lookup, candidate), doubt in zip(cells, doubts, strict=True):
        if agrees(assertion, candidate):
            note = doubt or f"The draft's words fit {len(standing)} cells, and not all of them have this value."
            return Verdict(Reason.OTHER_CONTEXT, note, (candidate,), 0 if doubt else _fit(assertion, lookup, candidate))
        if _only_unit_unknown(assertion, candidate):
            return Verdict(
                Reason.OTHER_CONTEXT, "The digits match, but the table does not give this unit or scale.", (candidate,)
            )
    return None


def _lookups(assertion: Assertion, source: Source, grid: Grid) -> Iterator[Lookup]:
    mention = assertion.mention
    subject = subject_before(mention.words, mention.at)
    has_subject = any(grid.rows_with(set(mention.words[at].keys)) or mention.weights[at] >= 0.4 for at in subject)

    def firmness(word: Word, weight: float, at: int) -> float:
        if word in mention.head:
            return 1.15
        # "Ito scored for Kobe" is about Ito.
        if at in subject:
            return 1.0 if weight >= 0.4 else weight
        return weight * (0.75 if has_subject and word.part is Part.NAME else 1) if at >= 0 else max(weight, 0.5)

    weighted = [(cue.word, firmness(*cue)) for cue in assertion.cues]
    weighted += [(word, 1.15) for word in mention.unit_words]
    terms = terms_of(weighted) | {
        word.keys[0]: weight
        for at, word in mention.attached(0.3)
        if word.part is Part.NEGATION and (weight := mention.weights[at])
    }
    # "Fell 12%" names a column "Change (%)" or "Growth", and "a loss" a row "Profit".
    implied = [
        *(CHANGE_CONCEPTS if assertion.movement.is_change else ()),
        *(("profit", "surplus") if is_loss(assertion) else ()),
    ]
    implied += ["share"] if assertion.quantity.unit and assertion.quantity.unit.dimension == "share" else []
    implied += (
        ["population"] if any(word.keys[0] in ("peopl", "人") for word in [*mention.head, *mention.unit_words]) else []
    )
    terms = {f"={concept}": _IMPLIED for concept in implied if concept != "down"} | terms
    namer = Namer(grid, mention.sentence, terms)
    columns = {
        column: naming
        for column, naming in namer.columns().items()
        if _is_named(naming, grid.column_labels(column)) and _holds(grid, column, assertion.quantity)
    }
    # A total, or columns that differ only in their period, need no naming if they all say the same.
    columns = columns or {
        column: naming
        for column, naming in namer.columns().items()
        if _goes_without_saying(grid.column_labels(column)) and _holds(grid, column, assertion.quantity)
    }
    found = 0
    for column in undominated(columns):
        rows = namer.without(columns[column]).rows(column) or namer.rows(column)
        for row in undominated(rows):
            if (rows[row].used or columns[column].used) and (found := found + 1) <= _MOST_CELLS:
                yield Lookup(source, grid, row, column, (rows[row], columns[column]))


def _is_named(naming: Naming, labels: Sequence[Label]) -> bool:
    return naming.is_generic or any(required_words(label) or len(labels) == 1 for label in naming.labels)


def _goes_without_saying(labels: Sequence[Label]) -> bool:
    dated = [label for label in labels if dates_in(label.sentence)]
    if any(word.concept == "total" for label in labels[-1:] for word in label.words[-1:]):
        return True
    return bool(dated) and all(word.part is Part.NUMBER for label in labels for word in required_words(label))


def _is_same_sort(assertion: Assertion, lookup: Lookup, candidate: Candidate) -> bool:
    """A share is not contradicted by a count, nor a part by the total that it is a share of."""
    if assertion.quantity.unit is None or assertion.quantity.unit.dimension != "share":
        return True
    is_whole = (
        any(label.sentence.words and label.sentence.words[-1].concept == "total" for label in lookup.labels)
        and candidate.quantity.value == 100
    )
    return not is_whole and (candidate.quantity.unit is not None or abs(candidate.quantity.value) <= 100)


def _holds(grid: Grid, column: int, written: Quantity) -> bool:
    """Whether a column has values of the draft's kind. Its labels are no values, unless they are what is asked."""
    if column in grid.label_columns and not written.when:
        return column != grid.columns[0] and any(grid.quantities(row, column) for row in grid.rows[:_MOST_CELLS])
    values = (quantity for row in grid.rows[:_MOST_CELLS] for quantity in grid.quantities(row, column))
    return any(comparable(written, quantity) for quantity in values) or len(grid.rows) > _MOST_CELLS


def _value(assertion: Assertion, lookup: Lookup) -> Candidate | None:
    """Of a cell such as "12 (34%)" or "1.2 ± 0.3", the number that the draft's is to be held against."""
    written = assertion.quantity
    candidates = [candidate for candidate in lookup.candidates() if comparable(written, candidate.quantity)]
    if written.unit is None and assertion.mention.head:
        candidates = [c for c in candidates if not c.quantity.unit or c.quantity.unit.dimension != "share"]
    if not candidates or lookup.grid.is_prose_at(candidates[0].found.start):
        return None
    is_spread = written.margin or any(
        assertion.mention.terms.get(f"={c}", 0) > 0.95 for c in ("deviation", "standard-error")
    )
    if is_spread and len(candidates) > 1:
        return candidates[1]
    return max(
        candidates,
        key=lambda c: (c.quantity.range_end == written.range_end, (c.quantity.unit is None) == (written.unit is None)),
    )


def unaccounted(assertion: Assertion, lookup: Lookup, candidate: Candidate, worked_out: bool = False) -> str:
    """Words by which the draft speaks of something narrower than the cell, or of something else."""
    mention, words = assertion.mention, assertion.mention.words
    if is_negated(mention, candidate.terms) and not any(
        word.part is Part.NEGATION for label in lookup.labels for word in label.words
    ):
        return "The draft denies what the table says."
    headers = terms_of(
        (w, 1.0)
        for column in lookup.grid.label_columns
        for label in lookup.grid.column_labels(column)
        for w in label.words
    )
    known = headers | dict.fromkeys([*candidate.surroundings.terms, *candidate.terms, *lookup.source.name_keys], 1.0)
    labelled = terms_of((word, 1.0) for naming in lookup.namings for label in naming.labels for word in label.words)
    lacking = [
        (at, word) for at, word in mention.attached(0.6) if word.part in SUBSTANCE and strength(word, known) < 0.6
    ]
    arithmetic = (*CHANGE_CONCEPTS, "total", "share", *(("loss", "deficit") if candidate.quantity.value < 0 else ()))
    lacking = [
        (at, word)
        for at, word in lacking
        if word.concept not in arithmetic
        or (
            word.concept in CHANGE_CONCEPTS
            and not worked_out
            and not assertion.movement.end
            and not candidate.movement.speaks_of_change
        )
    ]
    has_measure = any(
        word.part in (Part.NOUN, Part.VERB) and strength(word, candidate.terms) >= 0.5
        for _, word in mention.attached(0.5)
    )
    has_measure = has_measure or any(strength(word, labelled) for word in mention.unit_words)
    has_name = any(word.part is Part.NAME and strength(word, labelled) for _, word in mention.attached(0.4))
    for at, word in lacking:
        beside = [
            words[other] for other in (at - 1, at + 1) if 0 <= other < len(words) and words[other].part in SUBSTANCE
        ]
        qualifies = any(
            strength(other, candidate.terms) >= 0.5 and (other.part is Part.NAME) == (word.part is Part.NAME)
            for other in beside
        )
        if word.part is Part.NAME:
            is_other_row = bool(lookup.grid.rows_with(set(word.keys))) and (
                not has_name or mention.weights[at] > lookup.firmness + 0.1
            )
            is_stranger = not strength(word, lookup.source.keys) and (
                not has_name or at in subject_before(words, mention.at) or _narrows(mention, at, labelled)
            )
            if qualifies or is_other_row or is_stranger:
                return f"The table does not say it of {quoted([word])}."
        elif word.part is Part.NOUN and not (at and _is_kind_of(words[at - 1], word, lookup)):
            narrows = _narrows(mention, at, labelled)
            if (
                qualifies
                or narrows
                or not has_measure
                or (
                    word in mention.head
                    and not any(strength(w, known) for w in mention.head)
                    and lookup.firmness < 0.85
                )
            ):
                return f"The table's labels say nothing of {quoted([word])}."
    return ""


def _is_kind_of(name: Word, noun: Word, lookup: Lookup) -> bool:
    """The noun after a row's name only says what kind of thing that is: "Gentoo penguins"."""
    return (
        name.end < noun.start
        and name.text[0].isupper()
        and not name.concept
        and any(name.keys == keys for keys, _ in lookup.namings[0].used)
    )


def _narrows(mention: Mention, at: int, labelled: Mapping[str, float]) -> bool:
    """Whether a word's phrase hangs on the number, on a label or on the whole sentence: "sales of toys", "In Kobe,"."""
    words = mention.words
    if governor(words, at) not in _NARROWING or mention.weights[at] < 0.75:
        return False
    if not words[at].text.isascii():
        return True
    before = max(other for other in range(at) if words[other].part is Part.PREPOSITION) - 1
    return (
        before < 0 or before == mention.at or words[before] in mention.head or strength(words[before], labelled) >= 0.5
    )


def _fit(assertion: Assertion, lookup: Lookup, candidate: Candidate) -> float:
    """How firmly the cell is named; between equals, how much else of the draft its caption accounts for."""
    cues = [cue for cue in assertion.cues if cue.word.part is not Part.LIGHT]
    held = sum(
        cue.weight
        * max(
            strength(cue.word, candidate.terms),
            0.5 * strength(cue.word, candidate.surroundings.terms),
            0.5 * strength(cue.word, lookup.source.name_keys),
        )
        for cue in cues
    )
    said = [
        strength(word, assertion.mention.terms) > 0
        for label in lookup.grid.column_labels(lookup.column)
        for word in label.words
    ]
    return 0.1 * all(said) + 0.4 * min(1.0, lookup.firmness) + 0.5 * held / (sum(cue.weight for cue in cues) or 1)


def _only_unit_unknown(assertion: Assertion, candidate: Candidate) -> bool:
    """A bare 430 may well be the draft's 430 million, and 0.43 its 43%."""
    written, given = assertion.quantity, candidate.quantity
    if given.scaled or given.unit is not None or not (written.scaled or written.unit):
        return False
    scales = (
        [3, 4, 6, 8, 9, 12]
        if written.scaled
        else [2]
        if written.unit and written.unit.dimension == "share"
        else [-3, 3]
    )
    shifted = (replace(given, value=given.value.scaleb(by), last_place=given.last_place.scaleb(by)) for by in scales)
    return any(agrees(assertion, replace(candidate, quantity=quantity)) for quantity in shifted)


def _unit_note(candidate: Candidate) -> str:
    quantity = candidate.quantity
    if not quantity.scaled or not candidate.text[-1:].isdigit():
        return ""
    return f" (that is, {quantity.value.normalize():,f}{f' {quantity.unit.name}' if quantity.unit else ''})"


def _label_evidence(assertion: Assertion, lookup: Lookup) -> Iterator[tuple[int, Callable[[], Evidence]]]:
    labels = [label for naming in lookup.namings for label in naming.labels]
    keys = {key for label in labels for key in label.sentence.keys}
    for at, quantity in assertion.mention.sentence.numbers.items():
        if at != assertion.mention.at and assertion.mention.weights[at] >= 0.3 and set(keys_of(quantity)) <= keys:
            label = next(label for label in labels if label.sentence.keys & set(keys_of(quantity)))
            if any(
                other.form is quantity.form
                and other.bound is quantity.bound
                and (other.unit == quantity.unit or not other.unit)
                for other in label.sentence.numbers.values()
            ):
                yield at, partial(evidence_at, lookup.source.document, label.span, Span(*label.span), label.text)


def _lacks_year(dates: Sequence[Quantity]) -> bool:
    return not any(date.when and date.when.year for date in dates)


def _joined(dates: Sequence[Quantity]) -> tuple[Quantity, ...]:
    """A year over a month or a quarter is one date."""
    years = [date.when for date in dates if date.when and date.when.year]
    parts = [date for date in dates if date.when and not date.when.year]
    if len(years) != 1 or len(parts) != 1 or parts[0].when is None:
        return tuple(dates)
    when = When(
        years[0].year, parts[0].when.month or years[0].month, parts[0].when.day, parts[0].when.quarter, years[0].fiscal
    )
    return (replace(parts[0], when=when),)
