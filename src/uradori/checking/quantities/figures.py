"""Making a quantity, and building it up as more of it is read."""

from dataclasses import replace
from decimal import Decimal

from uradori.checking.quantities.model import Form, Quantity, When

ONE = Decimal(1)
_FRACTION_PLACE = Decimal("0.01")


def figure(start: int, end: int, value: Decimal | int, last_place: Decimal = ONE, form: Form = Form.AMOUNT) -> Quantity:
    return Quantity(start, end, (start, end), Decimal(value), last_place, form)


def label(start: int, end: int, value: Decimal | int = 0) -> Quantity:
    return figure(start, end, value, form=Form.LABEL)


def date(start: int, end: int, when: When, other_when: When | None = None) -> Quantity:
    value = next((part for part in (when.year, when.day, when.month, when.quarter) if part is not None), 0)
    return Quantity(start, end, (start, end), Decimal(value), ONE, Form.DATE, when=when, other_when=other_when)


def time_of_day(start: int, end: int, hour: int, minutes: Decimal | int, afternoon: bool | None) -> Quantity:
    """`afternoon` is None where the text does not say which half of the day it means."""
    if afternoon is not None and hour <= 12:
        hour = hour % 12 + 12 * afternoon
    time = figure(start, end, hour * 60 + minutes, form=Form.TIME)
    if afternoon is None and 1 <= hour <= 12:
        return replace(time, other_value=(time.value + 720) % 1440)
    return time


def fraction(start: int, end: int, value: Decimal) -> Quantity:
    last_place = min(_FRACTION_PLACE, ONE.scaleb(value.adjusted() - 1))
    return Quantity(start, end, (start, end), value, last_place, fraction=True)


def spanning(quantity: Quantity, start: int, end: int) -> Quantity:
    return replace(quantity, start=start, end=end, outer=(start, end))


def scaled_by(quantity: Quantity, scale: Decimal) -> Quantity:
    return replace(
        quantity,
        value=quantity.value * scale,
        last_place=quantity.last_place * scale,
        other_value=None if quantity.other_value is None else quantity.other_value * scale,
        scaled=True,
        scale=quantity.scale * scale,
    )


def negated(quantity: Quantity) -> Quantity:
    other = quantity.other_value
    return replace(quantity, value=-quantity.value, other_value=None if other is None else -other)


def full_year(two_digits: int) -> int:
    return two_digits + (1900 if two_digits >= 50 else 2000)


def is_bare_year(quantity: Quantity) -> bool:
    """Four digits and nothing else, which could as well be a count."""
    when = quantity.when
    return (
        when is not None and quantity.end - quantity.start == 4 and when == When(when.year) and quantity.value >= 1000
    )


def as_amount(quantity: Quantity) -> Quantity:
    """A bare year read as a count, as in a column of amounts. Anything else is left as it is."""
    return replace(quantity, form=Form.AMOUNT, when=None) if is_bare_year(quantity) else quantity
