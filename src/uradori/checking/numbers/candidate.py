"""A value in a source that a number of the draft may be about, and what is then concluded."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from uradori.checking.bars import bar_on
from uradori.checking.grammar.movement import Movement
from uradori.checking.grammar.tense import Tense
from uradori.checking.grammar.weights import FIRM
from uradori.checking.languages.words import Word
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.source import Source, Surroundings
from uradori.checking.quantities.comparing import agreement, as_share, conflict
from uradori.checking.quantities.model import Bound, Quantity
from uradori.core.claims import Evidence, Reason, Status
from uradori.documents.model import Span
from uradori.documents.places import evidence_at


@dataclass(frozen=True, eq=False)
class Candidate:
    source: Source
    quantity: Quantity
    text: str
    found: Span
    around: Span  # its sentence or row
    terms: Mapping[str, float]  # what the source says it is about, and how firmly
    dates: tuple[Quantity, ...]
    movement: Movement
    tense: Tense
    label: str = ""
    period_is_open: bool = False
    conditions: tuple[Quantity, ...] = ()  # the other numbers that are said of it
    antecedent: tuple[Word, ...] = ()  # the name that its pronoun stands for

    @property
    def surroundings(self) -> Surroundings:
        return self.source.surroundings(self.around.start)

    @property
    def bar(self) -> Reason | None:
        return bar_on(self.source.document, *self.found)

    def evidence(self) -> Evidence:
        return evidence_at(self.source.document, self.found, self.around, self.label)


@dataclass(frozen=True, slots=True)
class Verdict:
    reason: Reason
    note: str = ""
    basis: tuple[Candidate, ...] = ()
    fit: float = 0.0  # how much of the draft's wording the basis accounts for
    # Numbers of the same sentence that only said which value is meant, by word, each with its place in the source.
    labels: Mapping[int, Evidence] = field(default_factory=dict)

    @property
    def verifies(self) -> bool:
        return self.reason.status is Status.VERIFIED

    def beside(self, rival: Candidate) -> "Verdict":
        """The same verdict, with a place that disagrees with its evidence."""
        note = f"{self.note} {rival.source.document.name} gives {rival.text} for what may be the same thing."
        return replace(self, note=note.strip(), basis=(*self.basis, rival))

    def unless_barred(self) -> "Verdict":
        """Evidence that is barred neither verifies nor contradicts. Hidden text is not even shown."""
        bar = next((candidate.bar for candidate in self.basis if candidate.bar), None)
        return self if bar is None else Verdict(bar, basis=() if bar is Reason.NOT_FOUND else self.basis)


def agrees(assertion: Assertion, candidate: Candidate) -> Reason | None:
    """Why the draft's number is the candidate's value, if it is. "Fell by 3" is -3."""
    written, given = assertion.quantity, candidate.quantity
    if written.value < 0 and given.value < 0:
        return agreement(written, given)
    if _signs_differ(assertion, candidate):
        return None
    for concept, bound in (("maximum", Bound.AT_MOST), ("minimum", Bound.AT_LEAST)):
        if given.bound is bound and written.bound is Bound.EXACT and assertion.mention.has(concept, FIRM):
            written = replace(written, bound=bound)  # "the maximum is 5" says "up to 5"
    if reason := agreement(_magnitude(written), _magnitude(given)):
        return reason
    shares = _as_shares(written, given)
    return Reason.CONVERTED if shares and agreement(*shares) else None


def differs(assertion: Assertion, candidate: Candidate) -> bool:
    if _signs_differ(assertion, candidate):
        # A sign that is only implied, or a bracket that may be one, is no ground to accuse.
        is_comparison = any(word.is_in("than_markers") for word in assertion.mention.words)  # B below A is A above B
        return (
            not is_comparison
            and candidate.quantity.other_value is None
            and (candidate.movement.is_change or not assertion.movement.is_change)
        )
    pair = _magnitude(assertion.quantity), _magnitude(candidate.quantity)
    return conflict(*pair) and conflict(*(_as_shares(*pair) or pair))


def _as_shares(written: Quantity, given: Quantity) -> tuple[Quantity, Quantity] | None:
    """0.912 beside 91.2%, or a third beside 33%, both in percent."""
    mine, theirs = as_share(written), as_share(given)
    return (mine, theirs) if mine and theirs and (written.unit is None) != (given.unit is None) else None


def _signs_differ(assertion: Assertion, candidate: Candidate) -> bool:
    written, given = assertion.quantity, candidate.quantity
    if written.when or not written.value or not given.value:
        return False
    if given.value < 0 < written.value and assertion.is_loss:
        return False
    if min(written.value, given.value) > 0 and assertion.movement.is_change != candidate.movement.is_change:
        return False  # a level against a change: that is for the context to object to
    return (written.value < 0 or assertion.movement.sign < 0) != (given.value < 0 or candidate.movement.sign < 0)


def _magnitude(quantity: Quantity) -> Quantity:
    if quantity.value >= 0 or quantity.when:
        return quantity
    return replace(quantity, value=-quantity.value, other_value=quantity.other_value and -quantity.other_value)
