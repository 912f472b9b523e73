"""Numbers that the draft works out from others: a difference, a sum, a ratio, a share or a rate of growth.

The draft's words choose the formula and the operands. No pair of numbers is ever searched for because it fits.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from uradori.checking.languages.words import Part
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Candidate, Verdict
from uradori.checking.numbers.movement import CHANGE_CONCEPTS
from uradori.checking.quantities.comparing import agreement, conflict
from uradori.checking.quantities.model import Bound, Form, Quantity, Unit
from uradori.core.claims import Reason

_SHARE_WORDS = ("of", "out", "account", "repres", "share", "占", "うち", "中")


@dataclass(frozen=True, slots=True)
class Operand:
    candidate: Candidate
    is_base: bool = False  # what the other is compared with: after "from" or "than", or the earlier

    @property
    def quantity(self) -> Quantity:
        return self.candidate.quantity

    @property
    def value(self) -> Decimal:
        return self.quantity.value * self.candidate.movement.sign if self.quantity.value > 0 else self.quantity.value


@dataclass(frozen=True, slots=True)
class _Result:
    value: Decimal
    slack: Decimal  # how far the rounding of the operands can move it
    unit: Unit | None
    formula: str


def says_total(assertion: Assertion) -> bool:
    return assertion.mention.terms.get("=total", 0) >= 0.7


def says_share(assertion: Assertion) -> bool:
    mention = assertion.mention
    if _dimension(assertion.quantity) != "share" and not assertion.quantity.fraction:
        return False
    bracketed = mention.at > 0 and mention.words[mention.at - 1].part is Part.OPEN
    return not assertion.movement.is_change and (
        bracketed or any(word.concept == "share" or word.keys[0] in _SHARE_WORDS for _, word in mention.attached(0.6))
    )


def says_derived(assertion: Assertion) -> bool:
    if assertion.quantity.form is not Form.AMOUNT or assertion.quantity.range_end:
        return False
    return (
        _says_change(assertion)
        or says_total(assertion)
        or says_share(assertion)
        or _dimension(assertion.quantity) == "multiple"
    )


def derive(assertion: Assertion, operands: Sequence[Operand], may_accuse: bool) -> Verdict | None:
    """The draft's number against what its words say to do with `operands`."""
    kinds = {(o.quantity.unit, o.quantity.form) for o in operands if o.quantity.unit} | {
        (None, o.quantity.form) for o in operands if o.quantity.form is not Form.AMOUNT
    }
    unsure = any(
        o.quantity.bound not in (Bound.EXACT, Bound.ABOUT) or o.quantity.other_value is not None for o in operands
    )
    if len(operands) < 2 or len(kinds) > 1 or unsure or any(o.quantity.form is not Form.AMOUNT for o in operands):
        return None
    written = assertion.quantity
    basis = tuple(operand.candidate for operand in operands)
    for result in _results(assertion, operands):
        signed = assertion.movement.sign * abs(written.value) if written.value > 0 else written.value
        directed = bool(assertion.movement.direction) or written.value < 0
        exact = replace(
            written,
            value=abs(result.value),
            last_place=Decimal("1e-12"),
            unit=result.unit,
            bound=Bound.EXACT,
            other_value=None,
            fraction=False,
        )
        magnitude = replace(written, value=abs(written.value))
        wrong_way = directed and _says_change(assertion) and (signed < 0) != (result.value < 0)
        shown = f"{result.formula} = {_shown(result.value, written)}"
        if agreement(magnitude, exact) and not wrong_way:
            return Verdict(Reason.DERIVED, shown, basis[:8], 1.0)
        is_far = (
            conflict(magnitude, exact) and abs(abs(result.value) - magnitude.value) > result.slack + written.last_place
        )
        if may_accuse and (is_far or wrong_way) and written.unit in (result.unit, None):
            return Verdict(Reason.INCONSISTENT, f"The draft's own figures give {shown}.", basis[:8], 1.0)
    return None


def _results(assertion: Assertion, operands: Sequence[Operand]) -> Iterator[_Result]:
    written = assertion.quantity
    unit = next((operand.quantity.unit for operand in operands if operand.quantity.unit), None)
    slack = sum((operand.quantity.last_place / 2 for operand in operands if _is_rounded(operand.quantity)), Decimal(0))
    wanted, given = _dimension(written), unit.dimension if unit else ""
    like_operands = not wanted or wanted == given or (not given and not wanted.startswith(("share", "multiple")))
    if says_total(assertion) and like_operands and not assertion.movement.is_change:
        terms = (
            " + ".join(_plain(operand.value) for operand in operands)
            if len(operands) <= 6
            else f"the sum of {len(operands)} cells"
        )
        yield _Result(sum((operand.value for operand in operands), Decimal(0)), slack, unit, terms)
        return
    if len(operands) != 2:
        return
    ordered = _ordered(operands)
    if says_share(assertion) and given != "share":
        part, whole = ordered or sorted(operands, key=lambda operand: operand.value)
        if 0 <= part.value <= whole.value != 0:
            scale = 100 if wanted == "share" else 1
            share = scale * part.value / whole.value
            yield _Result(
                share, scale * slack / whole.value, written.unit, f"{_plain(part.value)} ÷ {_plain(whole.value)}"
            )
        return
    if ordered is None and assertion.movement.direction:
        return
    new, base = ordered or sorted(operands, key=lambda operand: operand.value, reverse=True)
    difference = f"{_plain(new.value)} − {_plain(base.value)}"
    if wanted == "multiple" and base.value > 0 and ordered:
        yield _Result(
            new.value / base.value,
            slack * (1 + new.value / base.value) / base.value,
            written.unit,
            f"{_plain(new.value)} ÷ {_plain(base.value)}",
        )
    elif not _says_change(assertion):
        return
    elif wanted == "share-difference" and given == "share" and written.unit and unit:
        yield _Result(
            (new.value - base.value) * unit.factor / written.unit.factor,
            slack * unit.factor / written.unit.factor,
            written.unit,
            difference,
        )
    elif wanted == "share" and base.value > 0 and ordered:
        growth = 100 * (new.value - base.value) / base.value
        yield _Result(
            growth,
            100 * slack * (1 + abs(new.value) / base.value) / base.value,
            written.unit,
            f"({difference}) ÷ {_plain(base.value)}",
        )
    elif like_operands and wanted != "share":
        yield _Result(new.value - base.value, slack, written.unit if given == "share" else unit, difference)


def _ordered(operands: Sequence[Operand]) -> tuple[Operand, Operand] | None:
    """The figure, then what it is compared with."""
    first, second = operands
    if first.is_base != second.is_base:
        return (second, first) if first.is_base else (first, second)
    times = [_time(operand.candidate) for operand in operands]
    if None in times or times[0] == times[1]:
        return None
    return (second, first) if (times[0] or ()) < (times[1] or ()) else (first, second)


def _time(candidate: Candidate) -> tuple[int, ...] | None:
    when = candidate.dates[0].when if len(candidate.dates) == 1 else None
    return (when.year or 0, when.quarter or 0, when.month or 0, when.day or 0) if when else None


def _says_change(assertion: Assertion) -> bool:
    mention = assertion.mention
    if assertion.movement.end:
        return False
    return assertion.movement.is_change or any(
        mention.terms.get(f"={concept}", 0) >= 0.8 for concept in CHANGE_CONCEPTS[2:]
    )


def _is_rounded(quantity: Quantity) -> bool:
    return quantity.last_place != 1 or quantity.unit is not None or quantity.bound is Bound.ABOUT


def _dimension(quantity: Quantity) -> str:
    return quantity.unit.dimension if quantity.unit else ""


def _plain(value: Decimal) -> str:
    return f"{value.normalize():,f}"


def _shown(value: Decimal, written: Quantity) -> str:
    """With a digit more than the draft gives."""
    places = max(0, 1 - written.last_place.adjusted())
    return _plain(round(value, min(places, 12))) + ("%" if _dimension(written) == "share" else "")
