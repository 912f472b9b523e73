"""The figures that a derived number is worked out from, where the draft gives them beside it."""

from collections.abc import Mapping, Sequence

from uradori.checking.grammar.focus import is_negated
from uradori.checking.grammar.movement import CHANGE_CONCEPTS
from uradori.checking.grammar.sentence import strength
from uradori.checking.grammar.weights import FAINT, FIRM, LOOSE, OWN
from uradori.checking.languages.words import Part
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Verdict
from uradori.checking.numbers.derived import Operand, derive, is_base, names_base, says_derived
from uradori.checking.numbers.source import Source
from uradori.checking.numbers.tables.grid import Grid
from uradori.checking.numbers.tables.operands import operands_in
from uradori.checking.quantities.model import Form
from uradori.core.claims import Reason, Status

Verdicts = Mapping[Assertion, Verdict]

# A change of one of these kinds is not the plain one between the two figures.
_NOT_PLAIN = ("yearly", "monthly", "mean", "real", "annualised", "adjusted", "constant-currency")


def derived_verdict(
    assertion: Assertion, sentence: Verdicts, previous: Verdicts, grids: Sequence[tuple[Source, Grid]]
) -> Verdict | None:
    """`sentence` and `previous` hold the verdicts on the numbers of its own sentence and of the one before."""
    if is_negated(assertion.mention, {}):
        return None
    beside = _figures(assertion, sentence)
    for figures in (beside, _figures(assertion, previous) | beside):
        if len(figures) >= 2:
            return _from_figures(assertion, figures, may_accuse=figures is beside)
    in_tables = (
        derive(assertion, operands) for source, grid in grids for operands in operands_in(assertion, source, grid)
    )
    return next(filter(None, in_tables), None)


def _figures(assertion: Assertion, verdicts: Verdicts) -> dict[Assertion, Verdict]:
    """The amounts that are not themselves worked out, verified or not: leaving one out would be a search."""

    def is_worked_out(other: Assertion) -> bool:
        is_found = verdicts[other].reason.status is Status.VERIFIED and verdicts[other].reason is not Reason.DERIVED
        return says_derived(other) and (other.movement.is_change or not is_found)

    amounts = (other for other in verdicts if other is not assertion and other.quantity.form is Form.AMOUNT)
    return {other: verdicts[other] for other in amounts if not is_worked_out(other)}


def _from_figures(assertion: Assertion, figures: Verdicts, may_accuse: bool) -> Verdict | None:
    if any(verdict.reason.status is not Status.VERIFIED for verdict in figures.values()) or not _is_of_the_same(
        assertion, figures
    ):
        return None
    operands = [Operand(verdict.basis[0], _is_compared_with(assertion, other)) for other, verdict in figures.items()]
    # Only "from A to B" leaves no doubt that the change is the one between these two.
    is_between = sorted(other.movement.end for other in figures) == ["from", "to"] and assertion.movement.is_change
    is_plain = not any(assertion.mention.has(concept, LOOSE) for concept in _NOT_PLAIN)
    return derive(assertion, operands, may_accuse and is_between and is_plain)


def _is_of_the_same(assertion: Assertion, figures: Verdicts) -> bool:
    """What the derived number is said of must be what its operands are said of."""
    mention = assertion.mention
    anywhere = {
        term: 1.0 for other, verdict in figures.items() for term in (*other.mention.terms, *verdict.basis[0].terms)
    }
    attached = {term: 1.0 for other in figures for term, weight in other.mention.terms.items() if weight >= FAINT}
    for _, word in mention.attached(FIRM):
        is_measure = word.part is Part.NOUN and (word.concept or word in mention.head)
        if word.concept in (*CHANGE_CONCEPTS, "total", "share"):
            continue
        if (is_measure and not strength(word, attached)) or (word.part is Part.NAME and not strength(word, anywhere)):
            return False
    return True


def _is_compared_with(derived: Assertion, operand: Assertion) -> bool:
    if operand.movement.end == "from" or is_base(operand.mention, operand.mention.at):
        return True
    if derived.quantity.dimension == "multiple" and operand.mention.sentence is derived.mention.sentence:
        return operand.mention.at > derived.mention.at and not operand.mention.words[operand.mention.at].is_japanese
    is_elsewhere = operand.mention.sentence is not derived.mention.sentence
    return is_elsewhere and names_base(
        derived.mention, {term: 1.0 for term, weight in operand.mention.terms.items() if weight >= OWN}
    )
