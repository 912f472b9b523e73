"""Words that make a figure a bound or an approximation: "more than", "or so", 約, 以上."""

import re
from dataclasses import replace

from uradori.checking.quantities.figures import as_amount
from uradori.checking.quantities.model import Bound, Form, Quantity
from uradori.checking.quantities.phrases import Phrases, before_space, listed, word_after, word_file


def _bounds(side: str) -> Phrases[Bound]:
    lists = [entry for language in ("en", "ja") for entry in word_file(language)[side].items()]
    return Phrases({phrase: Bound(bound) for bound, phrases in lists for phrase in listed(phrases)})


_BEFORE, _AFTER = _bounds("bounds_before"), _bounds("bounds_after")
_JOINT = re.compile(r"\s{0,4}-?")
# What is counted may come between: "100 people or more", 5法人以上.
_COUNTED = re.compile(r"\s[a-z]{2,20}\s(?=or )|[\u30a1-\u30fc\u4e00-\u9fff]{1,5}?(?=以上|以下|未満|以内|程度|前後)")
_PLUS = re.compile(r"\+(?!\s?[0-9/-])|[ -]plus\b(?!\s(?:or|an?|the|[0-9$]))")
# In "12 cats and over 30 dogs" the words belong to the next figure.
_LEADS_ON = re.compile(r"\s+(?:than|to|the|an?|half|from|by|[$€£¥]?[0-9])(?![a-z])")
_APPROXIMATE = (Bound.ABOUT, Bound.NEARLY)


def with_bounds(text: str, quantities: list[Quantity]) -> list[Quantity]:
    bounded: list[Quantity] = []
    for index, quantity in enumerate(quantities):
        if quantity.form is not Form.LABEL:
            floor = bounded[-1].outer[1] if bounded else 0
            ceiling = quantities[index + 1].start if index + 1 < len(quantities) else len(text)
            quantity = _bounded(text, quantity, floor, ceiling)
        if quantity.range_end == 2 and Bound.ABOUT in (quantity.bound, bounded[-1].bound):
            bounded[-1], quantity = _approximate(bounded[-1]), _approximate(quantity)
        bounded.append(quantity)
    return bounded


def _approximate(quantity: Quantity) -> Quantity:
    return replace(quantity, bound=Bound.ABOUT) if quantity.bound is Bound.EXACT else quantity


def _bounded(text: str, quantity: Quantity, floor: int, ceiling: int) -> Quantity:
    before = None if quantity.range_end == 2 else _bound_before(text, quantity, floor)
    after = _bound_after(text, quantity, ceiling)
    found = after if after and not (before and after[0] is Bound.ABOUT) else before
    if found is None:
        return quantity
    if quantity.form is not Form.AMOUNT and found[0] is not Bound.ABOUT:
        # "More than 2000" counts something, but "5% over 2019" compares with a year.
        is_count = before and text[before[1] : quantity.start].lower().strip() not in (
            "over",
            "above",
            "below",
            "under",
            "up to",
            "within",
        )
        quantity = as_amount(quantity) if is_count else quantity
        if quantity.form is not Form.AMOUNT and not (after and quantity.form is Form.ORDINAL):
            return quantity
    outer = before[1] if before else quantity.start, after[1] if after else quantity.end
    return replace(quantity, bound=found[0], outer=outer)


def _bound_before(text: str, quantity: Quantity, floor: int) -> tuple[Bound, int] | None:
    found = _BEFORE.ending(text, before_space(text, quantity.start))
    if found is None or found[0] is Bound.EXACT or found[1] < floor or text.startswith("->", max(0, found[1] - 1)):
        return None
    is_period = word_after(text, quantity.end) == "period"
    return None if is_period and found[0] not in _APPROXIMATE else found


def _bound_after(text: str, quantity: Quantity, ceiling: int) -> tuple[Bound, int] | None:
    plus = _PLUS.match(text, quantity.end)
    if plus and plus.end() <= ceiling:
        return Bound.AT_LEAST, plus.end()
    joint = _JOINT.match(text, quantity.end)
    assert joint
    found = _AFTER.starting(text, joint.end())
    if found is None and quantity.unit is None and (counted := _COUNTED.match(text, quantity.end)):
        found = _AFTER.starting(text, counted.end())
        # The noun stays outside the quantity: it says what is counted.
        return (found[0], quantity.end) if found and not _leads_on(text, found[1], ceiling) else None
    if found is None or found[0] is Bound.EXACT or _leads_on(text, found[1], ceiling):
        return None
    return found


def _leads_on(text: str, at: int, ceiling: int) -> bool:
    if at > ceiling:
        return True
    return text[at - 1].isascii() and (at + 1 == ceiling < len(text) or _LEADS_ON.match(text, at) is not None)
