"""Whether a written quantity says what a source's says, says something else, or neither."""

from dataclasses import replace
from decimal import Decimal
from itertools import product

from uradori.checking.quantities.figures import as_amount, is_bare_year
from uradori.checking.quantities.model import Bound, Form, Quantity, Unit, When
from uradori.checking.quantities.units import GENERAL_COUNT, unit_named
from uradori.core.claims import Reason

__all__ = ["agreement", "as_amount", "as_share", "comparable", "conflict"]

# How far the truth may lie from a round or converted figure, as a share of it.
_ABOUT = Decimal("0.05")
_NEARLY = Decimal("0.1")
_FAIR_BOUND = Decimal("0.25")

_FLOORS = (Bound.OVER, Bound.AT_LEAST)
_CEILINGS = (Bound.UNDER, Bound.AT_MOST)
_PARTS = ("month", "day", "quarter")


def comparable(written: Quantity, source: Quantity) -> bool:
    """Whether they are of one form and dimension, so that they can agree or conflict at all."""
    written, source = _in_one_form(written, source)
    if written.form is not source.form or written.form is Form.LABEL:
        return False
    one, other = written.unit, source.unit
    return (
        one is None
        or other is None
        or one.dimension == other.dimension
        or _stands_for(one, other)
        or _stands_for(other, one)
    )


def agreement(written: Quantity, source: Quantity) -> Reason | None:
    """How a writer who saw `source` could truthfully have written `written`, if at all."""
    if not comparable(written, source):
        return None
    written, source = _in_one_form(written, source)
    if written.form is Form.TIME:
        # "3:30" is true of 3:30 p.m., but does not prove it.
        agrees = all(any(_is_same_time(one, other) for one in _readings(written)) for other in _readings(source))
        return Reason.EXACT if agrees else None
    ours, theirs = _readings(written), _readings(source)
    # Ambiguous in the same way on both sides, as when 01/02/2024 is copied, they are taken to mean the same.
    pairs = zip(ours, theirs, strict=True) if len(ours) == len(theirs) else product(ours, theirs)
    reasons = [_date_agreement(*pair) if written.when else _amount_agreement(*pair) for pair in pairs]
    return reasons[0] if all(reasons) else None


def conflict(written: Quantity, source: Quantity) -> bool:
    """Whether they cannot both be true of the same thing, however either is read."""
    if not comparable(written, source) or agreement(written, source):
        return False
    pairs = product(_readings(written), _readings(source))
    return all(_dates_conflict(*pair) if written.when else _amounts_conflict(*pair) for pair in pairs)


def as_share(quantity: Quantity) -> Quantity | None:
    """A fraction or a proportion from 0 to 1 as a percentage; a percentage as it is; otherwise None."""
    if quantity.unit:
        return quantity if quantity.unit.dimension == "share" else None
    if quantity.form is not Form.AMOUNT or quantity.scaled or quantity.other_value is not None:
        return None
    if not (0 <= quantity.value <= 1 and quantity.last_place < 1):
        return None
    return replace(quantity, value=quantity.value * 100, last_place=quantity.last_place * 100, unit=unit_named("%"))


def _in_one_form(written: Quantity, source: Quantity) -> tuple[Quantity, Quantity]:
    is_either = written.form is not source.form and (is_bare_year(written) or is_bare_year(source))
    if is_either and written.value == source.value:
        return as_amount(written), as_amount(source)
    return written, source


def _stands_for(loose: Unit, other: Unit) -> bool:
    return other.name in loose.may_be or (loose.dimension == GENERAL_COUNT and other.dimension.startswith("count:"))


def _readings(quantity: Quantity) -> list[Quantity]:
    if quantity.other_when:
        return [quantity, replace(quantity, when=quantity.other_when)]
    if quantity.other_value is None:
        return [quantity]
    size = abs(quantity.other_value / quantity.value) if quantity.value and quantity.form is Form.AMOUNT else 1
    return [quantity, replace(quantity, value=quantity.other_value, last_place=quantity.last_place * size)]


def _is_same_time(written: Quantity, source: Quantity) -> bool:
    return written.value in (source.value, int(source.value))


def _in_unit_of(written: Quantity, source: Quantity) -> Quantity:
    """`source` itself where nothing needs converting."""
    ours, theirs = written.unit, source.unit
    if ours is None or theirs is None or ours.dimension != theirs.dimension:
        return source
    if (ours.factor, ours.offset) == (theirs.factor, theirs.offset):
        return source
    value = (source.value * theirs.factor + theirs.offset - ours.offset) / ours.factor
    # Factors such as 5/9 are cut off, and that must not show in the result.
    value = round(value, 18) if ours.offset != theirs.offset and abs(value) < 10**9 else Decimal(f"{value:.20e}")
    return replace(source, value=value, last_place=source.last_place * theirs.factor / ours.factor, unit=ours)


def _round_place(quantity: Quantity) -> Decimal:
    """The place of the last digit that is not a trailing zero: 100 for 1,200."""
    if quantity.fraction:
        return abs(quantity.value) / 5
    if quantity.last_place < 1 or not quantity.value:
        return quantity.last_place
    return max(quantity.last_place, Decimal(1).scaleb(int(quantity.value.normalize().as_tuple().exponent)))


def _amount_agreement(written: Quantity, source: Quantity) -> Reason | None:
    converted = _in_unit_of(written, source)
    is_converted = converted is not source
    if not _is_true_of(written, converted):
        return None
    if is_converted:
        # "1 year" is no fair way to write 8 months.
        is_fair = written.bound is not Bound.EXACT and written.bound is not Bound.ABOUT
        is_close = abs(converted.value - written.value) <= abs(written.value) * _ABOUT
        return (
            Reason.CONVERTED
            if is_fair or is_close or (written.unit and written.unit.dimension == "temperature")
            else None
        )
    return Reason.EXACT if written.value == source.value else Reason.ROUNDED


def _is_true_of(written: Quantity, source: Quantity) -> bool:
    if written.bound in _FLOORS:
        return source.bound not in (*_CEILINGS, Bound.NEARLY) and _is_fair_bound(
            written, source, source.value - written.value
        )
    if written.bound in _CEILINGS:
        return source.bound not in _FLOORS and _is_fair_bound(written, source, written.value - source.value)
    if source.bound in _FLOORS or source.bound in _CEILINGS:
        return False
    if written.value == source.value:
        return written.bound is Bound.ABOUT or (written.bound is Bound.NEARLY) == (source.bound is Bound.NEARLY)
    if written.form is not Form.AMOUNT or written.value * source.value <= 0 or (written.fraction and source.fraction):
        return False
    if source.bound is not Bound.EXACT and _round_place(source) > _round_place(written) and not source.fraction:
        return False
    return _rounds_to(source.value, written)


def _rounds_to(source: Decimal, written: Quantity) -> bool:
    # Inclusive at both ends: writers round halves up, down and to even.
    reach = written.last_place / 2
    if written.bound is not Bound.EXACT:
        share = _NEARLY if written.bound is Bound.NEARLY else _ABOUT
        reach = max(reach, min(_round_place(written) / 2, abs(written.value) * share))
    if written.bound is Bound.NEARLY and abs(source) > abs(written.value):
        return False
    return abs(source - written.value) <= reach


def _is_fair_bound(written: Quantity, source: Quantity, beyond: Decimal) -> bool:
    """`beyond` is how far the source lies on the true side of the written bound."""
    if beyond == 0:
        inclusive = written.bound in (Bound.AT_LEAST, Bound.AT_MOST)
        return source.bound not in (Bound.EXACT, Bound.ABOUT) or (inclusive and source.bound is Bound.EXACT)
    if beyond < 0 or written.form is not Form.AMOUNT:
        return False
    if written.unit and written.unit.dimension == "probability":
        return 0 <= source.value <= 1
    if source.bound is Bound.ABOUT and beyond < _round_place(source) / 2:
        return False
    return beyond < max(written.last_place, min(_round_place(written), abs(written.value) * _FAIR_BOUND))


def _amounts_conflict(written: Quantity, source: Quantity) -> bool:
    converted = _in_unit_of(written, source)
    for one, other in ((written, converted), (converted, written)):
        if one.bound in _FLOORS and other.bound in _CEILINGS:
            return other.value <= one.value
    above = converted.value - written.value
    for side, sign in ((_FLOORS, -1), (_CEILINGS, 1)):
        if written.bound in side and source.bound in side:
            return above * sign > 0  # "more than 70" says what "more than 60" does not
    # A bound is open at one end, and nothing at that end can conflict with it.
    if above >= 0 and (written.bound in _FLOORS or source.bound in _CEILINGS):
        return False
    if above <= 0 and (written.bound in _CEILINGS or source.bound in _FLOORS):
        return False
    if written.form is Form.TIME and Bound.ABOUT in (written.bound, source.bound):
        return abs(above) > 30
    if written.form is not Form.AMOUNT or (written.fraction and source.fraction and written.bound is source.bound):
        return above != 0
    if written.value * converted.value < 0:
        return True
    # A source's plain 400 is taken at its word, though a draft's may be a round figure.
    ours = _in_unit_of(source, written).value
    is_loose = source.bound is not Bound.EXACT or source.fraction
    fits_source = _may_stand_for(source, ours) if is_loose else abs(ours - source.value) <= source.last_place / 2
    return not (fits_source or _may_stand_for(written, converted.value))


def _may_stand_for(quantity: Quantity, value: Decimal) -> bool:
    """Whether the quantity could be a loose way of writing `value`: too loose to verify, but not false."""
    distance, place, size = abs(value - quantity.value), _round_place(quantity), abs(quantity.value)
    if distance <= quantity.last_place / 2:
        return True
    if quantity.bound in (Bound.ABOUT, Bound.NEARLY):
        return distance <= place / 2 or (distance < place and distance <= size * _NEARLY)
    if quantity.bound is not Bound.EXACT:
        return False
    # Accounts cut figures off where others would round them.
    is_cut_off = quantity.scaled and abs(value) > size and distance < quantity.last_place and distance <= size * _ABOUT
    is_round = (
        quantity.fraction or place >= 100 * quantity.last_place or (quantity.scaled and place > quantity.last_place)
    )
    return is_cut_off or (is_round and distance <= min(place / 2, size * _NEARLY))


def _whens(written: Quantity, source: Quantity) -> tuple[When, When]:
    assert written.when and source.when
    return written.when, source.when


def _date_agreement(written: Quantity, source: Quantity) -> Reason | None:
    ours, theirs = _whens(written, source)
    if any(getattr(ours, part) not in (None, getattr(theirs, part)) for part in _PARTS):
        return None
    if ours.year is None:
        return Reason.EXACT
    if theirs.year is None or ours.fiscal != theirs.fiscal:
        return None
    if (ours.year, ours.years) == (theirs.year, theirs.years):
        return Reason.EXACT
    lies_within = ours.year <= theirs.year and theirs.year + theirs.years <= ours.year + ours.years
    return Reason.ROUNDED if ours.years >= 10 and lies_within else None


def _dates_conflict(written: Quantity, source: Quantity) -> bool:
    ours, theirs = _whens(written, source)
    if ours.fiscal != theirs.fiscal:
        return False
    if ours.year is not None and theirs.year is not None:
        leeway = 5 if Bound.ABOUT in (written.bound, source.bound) else 0
        if ours.year + ours.years + leeway <= theirs.year or theirs.year + theirs.years + leeway <= ours.year:
            return True
        if ours.years == theirs.years == 2 and ours.year != theirs.year:
            return True
    parts = [(getattr(ours, part), getattr(theirs, part)) for part in _PARTS]
    return any(None not in pair and pair[0] != pair[1] for pair in parts)
