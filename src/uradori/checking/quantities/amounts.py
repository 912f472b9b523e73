"""What stands around a figure: its currency, sign, brackets, scale and unit."""

import re
from dataclasses import replace

from uradori.checking.quantities import english, japanese
from uradori.checking.quantities.digits import with_fraction, with_power
from uradori.checking.quantities.english_units import metres_or_millions, pounds_of
from uradori.checking.quantities.figures import negated, spanning
from uradori.checking.quantities.model import Form, Quantity, Unit
from uradori.checking.quantities.phrases import before_space, is_letter, past_space, word_before
from uradori.checking.quantities.units import currency_ending, is_money, unit_named, unit_starting

_DASHES = "-−–‒"
_UNIT_JOINT = re.compile(r"\s{0,4}-\s{0,4}(?=[A-Za-z]{2}|[mgL]\b)|\s{0,4}")
_MARGIN = re.compile(r"(?:±|\+/?[-−]|plus or minus|プラスマイナス)\s?\Z")
_SIGN_WORD = re.compile(r"(?:(?P<minus>[△▲▼▽−]|マイナス|氷点下|(?<![A-Za-z])(?i:minus|negative))\s?|\+|プラス)\Z")
_P_VALUE = re.compile(r"(?<![A-Za-z])[pP](?:s|[ -]?values?|値)?\s?(?:[=<>≤≥≦≧]=?|of|was|is|は)\s?\Z")
_FIGURE_NEXT = re.compile(r"\s?[0-9]")
_AGE_GROUP = re.compile(r"[1-9]0s")
_SIGN_ENDINGS = frozenset("△▲▼▽−ス下sSeE+±-")
_BEFORE_NEGATIVE = english.word_set("before_negative")
_BEFORE_ACCOUNTING = english.word_set("before_accounting_figure")


def from_digits(text: str, digits: Quantity, floor: int, decimal_mark: str | None) -> Quantity:
    """The whole amount around some digits. Nothing before `floor` is taken: it belongs to the previous quantity."""
    if ordinal := english.as_ordinal(text, digits):
        return ordinal
    number = with_power(text, with_fraction(text, digits))
    if number is digits and not text[number.end : number.end + 2].isascii():
        number = japanese.read_numeral(text, digits.start, decimal_mark, digits) or digits
        number = japanese.with_parts(text, number, decimal_mark)
    return completed(text, number, floor)


def completed(text: str, number: Quantity, floor: int) -> Quantity:
    if number.form is not Form.AMOUNT:
        return number
    unsigned = number.start
    number = _with_sign(text, number, floor)
    is_signed = number.start < unsigned
    currency = _currency_before(text, number, floor)
    if currency:
        number = _priced(text, number, *currency)
        number = number if is_signed else _with_sign(text, number, floor)
    if not (number.in_words or number.scaled):
        number = english.with_scale(text, number, priced=currency is not None)
    number = _with_unit(text, number)
    if (
        number.unit is None
        and 0 <= number.value <= 1
        and _P_VALUE.search(text, max(0, number.start - 16), number.start)
    ):
        number = replace(number, unit=unit_named("p"))
    number = japanese.completed(text, number)
    return number if is_signed or number.in_words else _in_brackets(text, number, floor)


def _with_sign(text: str, number: Quantity, floor: int) -> Quantity:
    start = number.start
    last = before_space(text, start) - 1
    if last < floor or not (text[last] in _SIGN_ENDINGS or text[last] in _DASHES):
        return number
    reach = max(floor, start - 16)
    if _MARGIN.search(text, reach, start):
        return replace(number, margin=True)
    if text[start - 1] in _DASHES:
        return _with_dash(text, number, floor)
    sign = _SIGN_WORD.search(text, reach, start)
    if sign is None:
        return number
    word = sign[0].strip().lower()
    is_arithmetic = floor > 0 and before_space(text, sign.start()) <= floor and word in ("minus", "−", "+")
    before = word_before(text, sign.start())
    if is_arithmetic or (word == "negative" and before and before not in _BEFORE_NEGATIVE):
        return number
    return spanning(negated(number) if sign["minus"] else number, sign.start(), number.end)


def _with_dash(text: str, number: Quantity, floor: int) -> Quantity:
    """A dash is a minus sign unless it joins the figure to a word or to another figure."""
    dash = number.start - 1
    before = text[dash - 1 : dash]
    joins = is_letter(before) or before.isdigit() or (before != "" and before in f"{_DASHES})%'.")
    if number.in_words or (floor > 0 and dash == floor) or (joins and not currency_ending(text, dash)):
        return number
    signed = spanning(negated(number), dash, number.end)
    follows_figure = floor > 0 and before_space(text, dash) == floor and text[floor - 1].isdigit()
    if follows_figure and text[dash] != "−" and number.last_place == 1:  # "5 -10" may be a carelessly typed range
        return replace(signed, other_value=number.value)
    return signed


def _currency_before(text: str, number: Quantity, floor: int) -> tuple[Unit, int] | None:
    at = before_space(text, number.start)
    if text[at - 1 : at] == "(" and text.startswith(")", number.end):
        at = before_space(text, at - 1)
    found = currency_ending(text, at)
    return found if found and found[1] >= floor else None


def _priced(text: str, number: Quantity, currency: Unit, start: int) -> Quantity:
    if "(" in text[start : number.start]:  # $(1,234)
        return replace(spanning(negated(number), start, number.end + 1), unit=currency)
    return replace(spanning(number, start, number.end), unit=currency)


def _with_unit(text: str, number: Quantity) -> Quantity:
    joint = _UNIT_JOINT.match(text, number.end)
    assert joint
    found = unit_starting(text, joint.end())
    if found is None:
        return number
    unit, end = found
    typed = text[joint.end() : end]
    if number.unit:
        # "$5 million dollars" says the currency twice, and "$5 CAD" says which dollar.
        if not (is_money(number.unit) and is_money(unit)) or unit.factor != 1 or _FIGURE_NEXT.match(text, end):
            return number
        return replace(spanning(number, number.start, end), unit=unit if number.unit.name == "USD" else number.unit)
    if _belongs_to_next(text, typed, unit, joint) or (number.in_words and len(typed) == 1 and is_letter(typed)):
        return number
    if _AGE_GROUP.fullmatch(text, number.start, end):
        unit = unit_named("代")
    measured = replace(spanning(number, number.start, end), unit=unit)
    if typed == "m" and not joint[0]:
        settled = metres_or_millions(text, measured)
        return settled if settled.unit else _with_unit(text, settled)
    return replace(measured, unit=pounds_of(text, measured)) if unit.name == "pound" else measured


def _belongs_to_next(text: str, typed: str, unit: Unit, joint: re.Match[str]) -> bool:
    """The $ of "5 $10 bills", the x of "3 x 4", and the "second" of "12 second-half points"."""
    end = joint.end() + len(typed)
    if unit.name == "s" and text.startswith(("-half", "-quarter", "-place", " half", " quarter", " - half"), end):
        return True
    is_sign = (is_money(unit) and currency_ending(text, end) is not None) or typed in ("x", "X", "×")
    if is_sign and (text[end : end + 1].isdigit() or (joint[0] != "" and _FIGURE_NEXT.match(text, end))):
        return True
    # A capital alone after a space is more often an initial or a grade.
    is_initial = joint[0] != "" and text.startswith(".", end) and end + 1 < len(text)
    return typed in ("C", "F", "J", "X") and (is_initial or text[end : end + 1].isdigit())


def _in_brackets(text: str, number: Quantity, floor: int) -> Quantity:
    """Accountants' brackets. An aside such as "Osaka (12%)" is only positive."""
    start, end = number.start - 1, number.end + 1
    if start < floor or text[start] != "(" or not text.startswith(")", number.end) or number.other_value is not None:
        return number
    if number.form is not Form.AMOUNT or not (number.unit is None or is_money(number.unit) or number.unit.name == "%"):
        return number
    opens_cell = before_space(text, start) == 0
    if opens_cell and is_money(number.unit) and past_space(text, end) == len(text):
        return spanning(negated(number), start, end)
    whole = spanning(number, start, end)
    if number.unit is None:
        whole = _with_unit(text, english.with_scale(text, whole)) if not text[end : end + 1].isalpha() else whole
    is_cell = opens_cell and past_space(text, whole.end) == len(text)
    in_row = number.unit is None and text[before_space(text, start) - 1].isdigit() and "," in text[start:end]
    if is_cell or in_row or whole.scale > number.scale or word_before(text, start) in _BEFORE_ACCOUNTING:
        return replace(whole, other_value=-whole.value) if whole.value else whole
    return number
