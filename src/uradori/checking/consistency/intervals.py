"""An estimate against its own confidence interval."""

import re
from collections.abc import Iterator, Sequence

from uradori.checking.consistency.model import Inconsistency
from uradori.checking.quantities.figures import as_amount
from uradori.checking.quantities.model import Bound, Form, Quantity

_NAME = r"(?:CI|CrI|C\.I\.|(?i:confidence|credible|uncertainty)\s(?i:interval)(?:\s?[(\[]CI[)\]])?|信頼区間|信用区間)"
_NAMED = re.compile(rf"\s?{_NAME}\s?[:=,、]?\s?(?:of\s|from\s|は)?[(\[]?\s?")
_BETWEEN_ENDS = re.compile(r"\s?(?:[-–—−~,;、]|to|から)\s?")
_AFTER_INTERVAL = re.compile(r"\s?(?:[)\];,、。]|\.?\Z)")
_AFTER_ESTIMATE = re.compile(r"\s?[(\[,;、]\s?")
# The estimate must be named as one: in "12% vs 15% (95% CI 1-5)" the interval is of something unwritten.
_LINK = r"(?:\s?[(\[][A-Za-z]{2,4}[)\]])?\s?(?:[=:,はが]|of|was|is)?\s?\Z"
_CONTRAST = re.compile(
    rf"(?:(?<![A-Za-z])(?:a?(?:OR|HR|RR)|IRR|S?MD|[βbBdgr])"
    rf"|\b(?i:ratio|difference|coefficient|relative risk)|比|差){_LINK}"
)
_LEVEL = re.compile(
    r"(?:\b(?:AUC|ICC|M)|\b(?i:risk|mean|estimate|prevalence|incidence|sensitivity|specificity|efficacy|accuracy|rate)"
    rf"|率|平均|感度|特異度){_LINK}"
)
_COMPARISON = re.compile(r"\b(?:vs|versus|compared|than|against|from)\b|対し|比べ|比較", re.IGNORECASE)


def estimates_outside(text: str, quantities: Sequence[Quantity]) -> Iterator[Inconsistency]:
    for index in range(len(quantities) - 2):
        level, low, high = map(as_amount, quantities[index : index + 3])
        if not _is_interval(text, level, low, high):
            continue
        interval = text[low.start : high.end]
        if low.value > high.value:
            # Writers do put the smaller fall first, as in "-2.1 to -5.3".
            if high.value >= 0:
                yield Inconsistency(index + 1, f"The interval {interval} begins above its own upper end.")
                continue
            low, high = high, low
        estimate = quantities[index - 1] if index else None
        if estimate and _is_estimate(text, estimate, level, high) and _lies_outside(estimate, low, high):
            yield Inconsistency(
                index - 1, f"{text[estimate.start : estimate.end]} lies outside its own interval, {interval}."
            )


def _is_plain(quantity: Quantity) -> bool:
    return quantity.form is Form.AMOUNT and quantity.bound is Bound.EXACT and quantity.other_value is None


def _is_interval(text: str, level: Quantity, low: Quantity, high: Quantity) -> bool:
    if not (level.unit and level.unit.name == "%" and _NAMED.fullmatch(text, level.end, low.start)):
        return False
    is_whole = _BETWEEN_ENDS.fullmatch(text, low.end, high.start) and _AFTER_INTERVAL.match(text, high.end)
    return (
        bool(is_whole)
        and _is_plain(low)
        and _is_plain(high)
        and low.unit in (None, high.unit)
        and low.scale == high.scale
    )


def _is_estimate(text: str, estimate: Quantity, level: Quantity, end: Quantity) -> bool:
    if not (_is_plain(estimate) and _AFTER_ESTIMATE.fullmatch(text, estimate.end, level.start)):
        return False
    lead = text[max(0, estimate.start - 30) : estimate.start]
    is_named = bool(_CONTRAST.search(lead) or (_LEVEL.search(lead) and not _COMPARISON.search(text, 0, estimate.start)))
    return is_named and end.unit in (None, estimate.unit) and estimate.scale == end.scale


def _lies_outside(estimate: Quantity, low: Quantity, high: Quantity) -> bool:
    # A fall may be written without its sign, and a percentage beside an interval of proportions.
    sizes = [estimate.value, abs(estimate.value) if high.value > 0 else -abs(estimate.value)]
    if estimate.unit and estimate.unit.name == "%" and high.unit is None:
        sizes.append(estimate.value / 100)
    slack = max(estimate.last_place, low.last_place, high.last_place) / 2
    return not any(low.value - slack <= size <= high.value + slack for size in sizes)
