"""A count out of a total against the percentage given for it."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from uradori.checking.consistency.model import Inconsistency
from uradori.checking.quantities.figures import as_amount, figure
from uradori.checking.quantities.model import Bound, Form, Quantity

_NOUN = r"(?:\s[a-z-]{2,20}){0,2}"
_OF = r"\s(?:out\s)?of\s(?:the\s|all\s)?"
_OPENS, _CLOSES = r"\s?[(\[]\s?", r"\s?[)\],;]"
_AMONG = r"(?:中|のうち|の内)の?、?"


def _wording(*parts: str) -> tuple[re.Pattern[str], ...]:
    return tuple(map(re.compile, parts))


# The order of the part (n), the total (N) and the percentage, then what follows each of the three.
_WORDINGS = (
    ("nN%", _wording(rf"{_NOUN}{_OF}|\s?/\s?", rf"{_NOUN}{_OPENS}|{_NOUN},\sor\s", rf"{_CLOSES}|\.?\Z")),
    ("n%N", _wording(_OPENS, rf"\s?[)\]]{_OF}", "")),
    ("%nN", _wording(rf"{_OPENS}(?:n\s?=\s?)?", rf"{_OF}|\s?/\s?", rf"{_NOUN}{_CLOSES}")),
    ("Nn%", _wording(_AMONG, _OPENS, _CLOSES)),
    ("%Nn", _wording(_OPENS, _AMONG, _CLOSES)),
)
_IN_BRACKETS = _wording(r"\s?/\s?", r"\s?[,;]\s?", r"\s?[)\]]")
_SLASHED = re.compile(r"([0-9]+)/([0-9]+)")
# "rose by 5% (12/40)" is a change, and "on 3/4 (15%)" a day.
_NO_SHARE = re.compile(r"\b(?:by|up|down|on|since|until|rose|fell|grew|dropped|[di][en]creased|page)\s\Z|[+±]\Z", re.I)
_OTHER_BASE = re.compile(
    r"weight|adjust|kaplan|actuarial|missing|evaluable|excluding|加重|調整|除く|除い", re.IGNORECASE
)


def wrong_shares(text: str, quantities: Sequence[Quantity]) -> Iterator[Inconsistency]:
    if not any(map(_is_percentage, quantities)) or _OTHER_BASE.search(text):
        return
    figures = [(index, part) for index, quantity in enumerate(quantities) for part in _parts(text, as_amount(quantity))]
    suspects: dict[int, str] = {}
    cleared: set[int] = set()
    for at in range(len(figures) - 2):
        indexes, three = zip(*figures[at : at + 3], strict=True)
        order = _order(text, three)
        if order is None or _is_something_else(text, three):
            continue
        part, total, percentage = (three[order.index(role)] for role in "nN%")
        if not (_is_count(part) and _is_count(total) and _is_percentage(percentage) and part.value <= total.value > 0):
            continue
        share, index = part.value / total.value * 100, indexes[order.index("%")]
        # "Of 200 patients, 50 of 100 women (25%)" may be a share of the total that the sentence began with.
        wholes = [whole for _, whole in figures[:at] if _is_count(whole) and whole.value > total.value]
        if any(_is_share(percentage, part, whole) for whole in [total, *wholes[:1]]):
            cleared.update(indexes)
        elif not _is_figure_of_speech(part, total, percentage):
            places = max(1, -percentage.last_place.adjusted())
            suspects[index] = f"{part.value:,} of {total.value:,} is {share:.{places}f}%."
    yield from (Inconsistency(index, note) for index, note in suspects.items() if index not in cleared)


def _parts(text: str, quantity: Quantity) -> list[Quantity]:
    """3/4 was read as one fraction, but here it is a count and a total."""
    slashed = _SLASHED.fullmatch(text, quantity.start, quantity.end) if quantity.fraction else None
    if slashed is None:
        return [quantity]
    return [figure(*slashed.span(group), int(slashed[group])) for group in (1, 2)]


def _order(text: str, three: Sequence[Quantity]) -> str | None:
    first, second, third = three
    wordings = [*_WORDINGS, ("nN%", _IN_BRACKETS)] if text.endswith(("(", "["), 0, first.start) else _WORDINGS
    for order, (after_first, after_second, after_third) in wordings:
        if (
            _is_percentage(three[order.index("%")])
            and after_first.fullmatch(text, first.end, second.start)
            and after_second.fullmatch(text, second.end, third.start)
            and after_third.match(text, third.end)
        ):
            return order
    return None


def _is_share(percentage: Quantity, part: Quantity, whole: Quantity) -> bool:
    # A whole last place, because some writers cut off where others round.
    return abs(part.value / whole.value * 100 - percentage.value) < percentage.last_place


def _is_something_else(text: str, three: Sequence[Quantity]) -> bool:
    first, second, _ = three
    is_count_of_total = not _is_percentage(first) and "/" not in text[first.end : second.start]
    return not is_count_of_total and bool(_NO_SHARE.search(text, max(0, first.start - 12), first.start))


def _is_count(quantity: Quantity) -> bool:
    is_whole = quantity.form is Form.AMOUNT and quantity.last_place == 1 and quantity.value >= 0
    counted = quantity.unit is None or quantity.unit.dimension.startswith("count")
    is_plain = quantity.bound is Bound.EXACT and quantity.other_value is None and not quantity.range_end
    return is_whole and counted and is_plain


def _is_percentage(quantity: Quantity) -> bool:
    is_plain = quantity.bound is Bound.EXACT and quantity.other_value is None and not quantity.range_end
    return quantity.unit is not None and quantity.unit.name == "%" and is_plain and quantity.value >= 0


def _is_figure_of_speech(part: Quantity, total: Quantity, percentage: Quantity) -> bool:
    """In "nine out of ten (87%)" it is the counts that are rounded."""
    is_round = total.value <= 10 or total.value in (20, 100, 1000)
    return is_round and abs(percentage.value * total.value / 100 - part.value) <= Decimal("0.5")
