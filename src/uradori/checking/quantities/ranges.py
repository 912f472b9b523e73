"""Two neighbouring quantities as the ends of a range, which share what is written only once."""

import re
from dataclasses import replace

from uradori.checking.quantities.figures import as_amount, date, is_bare_year, scaled_by
from uradori.checking.quantities.model import Form, Quantity, When
from uradori.checking.quantities.phrases import word_before

_JOINT = re.compile(
    r"\s*(?:(?P<dash>--?|[–—−‒~∼ー])|-?\s*(?P<word>to|through|and|or|から|ないし)\s*-?|(?P<margin>±|\+/?[-−]))\s*",
    re.IGNORECASE,
)
_BETWEEN = re.compile(r"between(?:\s+(?:about|around|roughly|approximately|the ages of|ages))?\s*\Z", re.IGNORECASE)
_LONGEST_JOINT = 12


def with_ranges(text: str, quantities: list[Quantity]) -> list[Quantity]:
    joined = quantities[:1]
    for last in quantities[1:]:
        first = joined[-1]
        is_near = last.start - first.end <= _LONGEST_JOINT and not first.range_end and not last.range_end
        joint = _JOINT.fullmatch(text, first.end, last.start) if is_near else None
        ends = _ends(text, first, last, joint) if joint else None
        joined[-1:] = ends or (first, last)
    return joined


def _ends(text: str, first: Quantity, last: Quantity, joint: re.Match[str]) -> tuple[Quantity, Quantity] | None:
    word = (joint["word"] or "").lower()
    if word == "and" and not _BETWEEN.search(text, max(0, first.start - 30), first.start):
        return None
    is_tight = not word
    first, last = _alike(text, first, last, is_tight or word in ("and", "から"))
    if first.form is not last.form or first.form is Form.LABEL:
        return None
    ends = _shared(text, first, last, is_tight) if first.form is Form.AMOUNT else (first, last)
    if ends is None or joint["margin"] or word == "or":
        return ends
    return replace(ends[0], range_end=1), replace(ends[1], range_end=2)


def _alike(text: str, first: Quantity, last: Quantity, is_tight: bool) -> tuple[Quantity, Quantity]:
    """Reads a bare end in the form of the other: 500-1000, 2010-15, 3-5 March, 800-700 BC, 3-5位."""
    if first.form is Form.AMOUNT and is_bare_year(last) and (is_tight or first.value >= 100):
        is_count = first.value < last.value and (first.unit is None or text[first.end - 1].isdigit())
        return first, as_amount(last) if is_count else last
    if first.when and last.form is Form.AMOUNT:
        if (
            is_bare_year(first)
            and first.value < last.value
            and not last.scaled
            and (is_tight or word_before(text, first.start) != "in")
        ):
            return as_amount(first), last
        return first, (_date_after(text, first.when, last) if is_tight else None) or last
    if last.when and (is_bare_year(first) or _is_bare(first)):
        return _date_before(text, first, last) or first, last
    if last.form is Form.ORDINAL and last.unit and _is_bare(first):
        return replace(first, form=Form.ORDINAL, unit=last.unit), last
    if first.when and last.when and first.when.month and last.when.month:
        return _in_the_same_year(first, last)
    return first, last


def _is_bare(quantity: Quantity) -> bool:
    return quantity.form is Form.AMOUNT and not (quantity.unit or quantity.scaled) and quantity.last_place == 1


def _date_after(text: str, start: When, last: Quantity) -> Quantity | None:
    typed = text[last.start : last.end]
    number = typed.rstrip("年日")
    if not (number.isdigit() and len(number) <= 2) or text.startswith(("間", "後", "前"), last.end):
        return None
    if start.day and start.day < last.value <= 31 and not typed.endswith("年"):
        return date(last.start, last.end, replace(start, day=int(number)))
    if start.year and not start.month and len(number) == 2 and not typed.endswith("日"):
        year = start.year + (int(number) - start.year) % 100
        return date(last.start, last.end, replace(start, year=year)) if 0 < year - start.year <= 80 else None
    return None


def _date_before(text: str, first: Quantity, last: Quantity) -> Quantity | None:
    when, number = last.when, int(first.value)
    assert when
    if not text[last.start].isdigit():
        return None
    if when.year is not None and when.year < 0:
        return date(first.start, first.end, When(-number))
    if first.when:
        return date(first.start, first.end, When(number, fiscal=True)) if when.fiscal else None
    leading = re.match("[0-9]+", text[last.start : last.end])
    assert leading
    for part in ("day", "month", "year"):
        if getattr(when, part) == int(leading[0]) and 0 < number < int(leading[0]) and (part != "year" or number > 99):
            return date(first.start, first.end, replace(when, **{part: number}))  # type: ignore[arg-type]
    return None


def _in_the_same_year(first: Quantity, last: Quantity) -> tuple[Quantity, Quantity]:
    """March 3 to April 5, 2020; 2020年3月から5月."""
    start, end = first.when, last.when
    assert start and end
    if (start.month or 0, start.day or 0) > (end.month or 0, end.day or 0):
        return first, last
    year = start.year or end.year
    if start.year is None and year:
        first = date(first.start, first.end, replace(start, year=year))
    if end.year is None and year and not start.fiscal:
        last = date(last.start, last.end, replace(end, year=year))
    return first, last


def _shared(text: str, first: Quantity, last: Quantity, is_tight: bool) -> tuple[Quantity, Quantity] | None:
    # A currency's sign stands before the figure, so "$3" is still open to a scale after it.
    is_open = first.unit is None or text[first.end - 1].isdigit()
    if first.unit and last.unit:
        if first.unit.dimension != last.unit.dimension:
            return None
    elif first.unit:
        if not (is_tight or last.scaled) or not (is_open or first.scaled) or text[first.start].isdigit():
            return None
        last = replace(last, unit=first.unit)
    elif last.unit:
        # "Gave 5 to $10" and "rose 300 to 5%" are no ranges.
        has_sign = not last.in_words and not text[last.start].isdigit() and text[last.start] not in "-−+.△▲"
        if has_sign or (not is_tight and last.unit.name == "%" and first.value > 100 and first.value > last.value):
            return None
        first = replace(first, unit=last.unit)
        if text[last.start : last.end].endswith("割"):
            first = replace(first, value=first.value * 10, last_place=first.last_place * 10)
    # 500 to 2 million does not begin at 500 million.
    if is_open and last.scaled and not first.scaled and abs(first.value) * last.scale < abs(last.value) * 10:
        first = scaled_by(first, last.scale)
    return first, last
