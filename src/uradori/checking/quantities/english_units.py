"""What the English words around a figure say about its unit: "5m people", "weighs 5 pounds"."""

import re
from dataclasses import replace
from decimal import Decimal

from uradori.checking.quantities.english import word_set
from uradori.checking.quantities.figures import scaled_by
from uradori.checking.quantities.model import Quantity, Unit
from uradori.checking.quantities.phrases import past_space, word_after
from uradori.checking.quantities.units import unit_named

_AFTER_METRES = word_set("after_metres")
_PLURALS, _NOT_PLURALS = word_set("plurals_without_s"), word_set("not_plurals")
_MONEY_CUES, _WEIGHT_CUES = word_set("money_cues"), word_set("weight_cues")
_CUE_REACH = 80


def counts_something(text: str, at: int) -> bool:
    """Whether a plural noun follows."""
    word = word_after(text, at)
    if not word or text[past_space(text, at)].isupper():
        return False
    return word in _PLURALS or (
        word.endswith("s") and not word.endswith(("ss", "us", "is")) and word not in _NOT_PLURALS
    )


def metres_or_millions(text: str, number: Quantity) -> Quantity:
    """Settles "5m" by the next word, and keeps both meanings where that says nothing."""
    following = word_after(text, number.end + text.startswith("-", number.end))
    if following in _AFTER_METRES or not text[max(0, number.start - 1) : number.end + 1].isascii():
        return number
    million = Decimal(10**6)
    if counts_something(text, number.end) or following in ("yen", "euro"):
        return scaled_by(replace(number, unit=None), million)
    return replace(number, unit=unit_named("m?"), other_value=number.value * million)


def pounds_of(text: str, number: Quantity) -> Unit:
    """Money or weight where the words around show which, and otherwise the ambiguous pound."""
    nearby = set(re.findall("[a-z]+", text[max(0, number.start - _CUE_REACH) : number.end + _CUE_REACH].lower()))
    money, weight = bool(nearby & _MONEY_CUES), bool(nearby & _WEIGHT_CUES)
    if word_after(text, number.end) == "of" and not weight:
        return unit_named("pound")
    return unit_named("pound" if money == weight else "GBP" if money else "lb")
