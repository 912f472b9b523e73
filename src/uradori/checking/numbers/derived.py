"""Numbers that the draft works out from others: a difference, a sum, a ratio, a share or a rate of growth.

The draft's words choose the formula and the operands. No pair of numbers is ever searched for because it fits.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from uradori.checking.grammar.clauses import is_verb
from uradori.checking.grammar.movement import CHANGE_CONCEPTS, DIRECTIONS
from uradori.checking.grammar.sentence import Mention, strength
from uradori.checking.grammar.weights import FIRM, NEAR
from uradori.checking.languages import listed
from uradori.checking.languages.words import BREAKS, NOMINAL, Part, governor
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Candidate, Verdict
from uradori.checking.quantities.comparing import agreement, conflict
from uradori.checking.quantities.model import Bound, Form, Quantity, Unit
from uradori.core.claims import Reason

_MOST_SHOWN = 8
_EXACTLY = Decimal("1e-12")


@dataclass(frozen=True, slots=True)
class Operand:
    candidate: Candidate
    is_base: bool = False  # what the other is compared with: after "from" or "than"

    @property
    def quantity(self) -> Quantity:
        return self.candidate.quantity

    @property
    def value(self) -> Decimal:
        return self.quantity.value * (self.candidate.movement.sign if self.quantity.value > 0 else 1)

    @property
    def slack(self) -> Decimal:
        """How far the true value may be from the one that the source prints."""
        is_count = self.quantity.last_place == 1 and self.quantity.unit is None and self.quantity.bound is Bound.EXACT
        return Decimal(0) if is_count else self.quantity.last_place / 2

    def __str__(self) -> str:
        return _plain(self.value)


@dataclass(frozen=True, slots=True)
class _Result:
    value: Decimal
    slack: Decimal  # how far the rounding of the operands can move it
    unit: Unit | None
    formula: str


def says_derived(assertion: Assertion) -> bool:
    written = assertion.quantity
    if written.form is not Form.AMOUNT or written.range_end:
        return False
    return _says_change(assertion) or says_total(assertion) or says_share(assertion) or written.dimension == "multiple"


def says_total(assertion: Assertion) -> bool:
    return assertion.mention.has("total", FIRM) and not assertion.movement.is_change


def says_share(assertion: Assertion) -> bool:
    mention = assertion.mention
    if assertion.movement.is_change or not (assertion.quantity.dimension == "share" or assertion.quantity.fraction):
        return False
    is_bracketed = mention.at > 0 and mention.words[mention.at - 1].part is Part.OPEN
    return is_bracketed or any(
        word.concept == "share" or word.is_in("share_words") for _, word in mention.attached(NEAR)
    )


def is_base(mention: Mention, at: int) -> bool:
    """Whether a word is what something is compared with: "than Kobe", "twice Kobe's", 神戸より, 神戸の2倍."""
    words, numbers = mention.words, mention.sentence.numbers
    if any(word.is_japanese for word in words[at : at + 2]):
        is_multiplied = at + 2 in numbers and numbers[at + 2].dimension == "multiple"
        is_marked = any(word.is_in("base_markers") for word in words[at + 1 : at + 2])
        return is_multiplied or is_marked or governor(words, at) in listed("base_markers")
    for before in range(at - 1, max(-1, at - 6), -1):
        word = words[before]
        if word.is_in("base_markers") or (before in numbers and numbers[before].dimension == "multiple"):
            return True
        if word.part in BREAKS or word.part is Part.NUMBER or is_verb(word) or word.text == "to":
            break
    return False


def names_base(mention: Mention, terms: Mapping[str, float]) -> bool:
    """Whether what a number is compared with is among `terms`."""
    named = (
        at
        for at, word in enumerate(mention.words)
        if word.part in {*NOMINAL, Part.NUMBER} and strength(word, terms) >= FIRM
    )
    return any(at != mention.at and is_base(mention, at) for at in named)


def derive(assertion: Assertion, operands: Sequence[Operand], may_accuse: bool = False) -> Verdict | None:
    """The draft's number against what its words say to do with `operands`."""
    if not _can_be_worked_with(operands) or (result := _result(assertion, operands)) is None:
        return None
    written = replace(assertion.quantity, value=abs(assertion.quantity.value))
    worked_out = Quantity(0, 0, (0, 0), abs(result.value), _EXACTLY, unit=result.unit)
    goes_down = assertion.quantity.value < 0 or assertion.movement.sign < 0
    is_wrong_way = (goes_down or assertion.movement.direction in DIRECTIONS) and goes_down != (result.value < 0)
    shown = f"{result.formula} = {_rounded(result.value, written)}"
    basis = tuple(operand.candidate for operand in operands[:_MOST_SHOWN])
    if agreement(written, worked_out) and not is_wrong_way:
        return Verdict(Reason.DERIVED, shown, basis, 1.0)
    is_far = conflict(written, worked_out) and abs(worked_out.value - written.value) > result.slack + written.last_place
    if may_accuse and (is_far or is_wrong_way) and written.unit in (result.unit, None):
        return Verdict(Reason.INCONSISTENT, f"The draft's own figures give {shown}.", basis, 1.0)
    return None


def _can_be_worked_with(operands: Sequence[Operand]) -> bool:
    quantities = [operand.quantity for operand in operands]
    are_plain = all(
        q.form is Form.AMOUNT and q.bound in (Bound.EXACT, Bound.ABOUT) and q.other_value is None for q in quantities
    )
    return len(operands) >= 2 and are_plain and len({quantity.unit for quantity in quantities} - {None}) <= 1


def _result(assertion: Assertion, operands: Sequence[Operand]) -> _Result | None:
    written = assertion.quantity
    unit = next((operand.quantity.unit for operand in operands if operand.quantity.unit), None)
    slack = sum((operand.slack for operand in operands), Decimal(0))
    are_shares = unit is not None and unit.dimension == "share"
    is_relative = written.dimension in ("share", "multiple") or written.fraction
    if says_total(assertion) and (are_shares or not is_relative):
        terms = " + ".join(map(str, operands)) if len(operands) <= _MOST_SHOWN else f"the sum of {len(operands)} cells"
        return _Result(sum((operand.value for operand in operands), Decimal(0)), slack, unit, terms)
    if len(operands) != 2:
        return None
    ordered = _ordered(*operands)
    smaller, larger = sorted(operands, key=lambda operand: operand.value)
    if says_share(assertion):
        part, whole = ordered or (smaller, larger)
        return (
            _quotient(part.value, whole, f"{part}", written, slack)
            if not are_shares and 0 <= part.value <= whole.value
            else None
        )
    if ordered is None and (is_relative or assertion.movement.direction):
        return None
    new, base = ordered or (larger, smaller)
    if written.dimension == "multiple":
        return _quotient(new.value, base, f"{new}", written, slack)
    if not _says_change(assertion):
        return None
    if is_relative:
        return _quotient(new.value - base.value, base, f"({new} − {base})", written, slack)
    if are_shares and unit and written.unit and written.dimension == "share-difference":
        scale = unit.factor / written.unit.factor
        return _Result((new.value - base.value) * scale, slack * scale, written.unit, f"{new} − {base}")
    return _Result(
        new.value - base.value, slack, written.unit if are_shares and not written.unit else unit, f"{new} − {base}"
    )


def _quotient(value: Decimal, base: Operand, shown: str, written: Quantity, slack: Decimal) -> _Result | None:
    if base.value <= 0 or (written.dimension == "share" and written.unit and written.unit.name != "%"):
        return None
    scale, quotient = 100 if written.dimension == "share" else 1, value / base.value
    return _Result(
        scale * quotient, scale * slack * (2 + abs(quotient)) / base.value, written.unit, f"{shown} ÷ {base}"
    )


def _ordered(first: Operand, second: Operand) -> tuple[Operand, Operand] | None:
    """The figure, then what it is compared with: by the draft's words, else by time."""
    if first.is_base != second.is_base:
        return (second, first) if first.is_base else (first, second)
    one, other = _time(first.candidate), _time(second.candidate)
    if not one or not other or one == other:
        return None
    return (second, first) if one < other else (first, second)


def _time(candidate: Candidate) -> tuple[int, ...]:
    when = candidate.dates[0].when if len(candidate.dates) == 1 else None
    return (when.year or 0, when.quarter or 0, when.month or 0, when.day or 0) if when else ()


def _says_change(assertion: Assertion) -> bool:
    is_called_one = any(
        assertion.mention.has(concept, FIRM) for concept in CHANGE_CONCEPTS if concept not in DIRECTIONS
    )
    return not assertion.movement.end and (assertion.movement.is_change or is_called_one)


def _plain(value: Decimal) -> str:
    return f"{value.normalize():,f}"


def _rounded(value: Decimal, written: Quantity) -> str:
    """With a digit more than the draft gives."""
    places = min(12, max(0, 1 - written.last_place.adjusted()))
    return _plain(Decimal(f"{value:.{places}f}")) + ("%" if written.dimension == "share" else "")
