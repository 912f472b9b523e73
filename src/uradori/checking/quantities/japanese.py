"""Japanese numbers: kanji numerals, 万 and 億, 割, fractions and ordinals."""

import re
from dataclasses import replace
from decimal import Decimal

from uradori.checking.quantities.digits import read_digits
from uradori.checking.quantities.figures import ONE, figure, fraction, scaled_by, spanning
from uradori.checking.quantities.model import Bound, Form, Quantity
from uradori.checking.quantities.phrases import listed, phrase_set, word_file
from uradori.checking.quantities.units import quotient, unit_named, unit_starting

_WORDS = word_file("ja")

_DIGITS = "〇一二三四五六七八九"
_TO_ARABIC = str.maketrans(_DIGITS + "零", "01234567890")
_PLACES = {"十": Decimal(10), "百": Decimal(100), "千": Decimal(1000)}
_MYRIADS = {"万": Decimal(10**4), "億": Decimal(10**8), "兆": Decimal(10**12)}
NUMERALS = _DIGITS + "零" + "".join(_PLACES) + "".join(_MYRIADS)
SCALES = {
    place + myriad: _PLACES.get(place, ONE) * _MYRIADS.get(myriad, ONE)
    for place in ("", *_PLACES)
    for myriad in ("", *_MYRIADS)
    if place or myriad
}

_DECIMALS = rf"[・点.]([{_DIGITS}零]{{1,8}})(?![十百千])"
_KANJI_DIGITS = re.compile(rf"((?!零[十百千])[{_DIGITS}零]{{1,16}})(?:{_DECIMALS})?")
_KANJI_DECIMALS = re.compile(_DECIMALS)
# A newspaper's 3・5% is a decimal, but 1・2位 is a list.
_DOTTED_DECIMAL = re.compile(r"(0|[0-9]{1,3}(?=・[0-9]{1,3}(?:%|倍|ポイント|パーセント)))・([0-9]{1,3})(?![0-9・])")
_AND = re.compile("と|また|又")
_PLACE = re.compile(r" ?([十百千])(?![葉代歳貨科])")
_MYRIAD = re.compile(r"( ?)(余り?|あまり)?([万億兆])(?![博全能候])")
_TENTHS = re.compile(rf"割(?![合り])(?:(半)(?!ば)|([0-9{_DIGITS}])分(?!の)(?:([0-9{_DIGITS}])厘)?)?")
_HALF = re.compile(r"半(?:数|分|年(?!度))")
_AND_A_HALF = re.compile(r"半(?![ばの期数分導島額減])|半(?=の)")
_UNIT_LINE = re.compile(r"(?:単位\s?:?\s?|[(〔\[])\Z")

_IDIOMS = phrase_set(_WORDS["idioms"])
_BEFORE_WORD_ONE = phrase_set(_WORDS["before_word_one"])
_BEFORE_PLACE_NAME = tuple(listed(_WORDS["before_place_name"]))
_VAGUE = tuple(listed(_WORDS["vague_prefixes"]))
_ORDINAL_COUNTERS = frozenset(listed(_WORDS["ordinal_counters"]))
_MINUTES = ("十分間", "十分後", "十分前", "十分以", "十分ほど", "十分程度", "二分間", "二分後")


def is_kanji(character: str) -> bool:
    return "\u4e00" <= character <= "\u9fff"


def _coefficient(text: str, at: int, decimal_mark: str | None) -> Quantity | None:
    digits = _DOTTED_DECIMAL.match(text, at) or _KANJI_DIGITS.match(text, at)
    if digits is None:
        return read_digits(text, at, decimal_mark) if "0" <= text[at : at + 1] <= "9" else None
    decimals = digits[2] or ""
    value = Decimal(f"{digits[1]}.{decimals}".translate(_TO_ARABIC))
    return replace(figure(at, digits.end(), value, ONE.scaleb(-len(decimals))), in_words=not digits[1].isascii())


def _below_myriad(text: str, at: int, decimal_mark: str | None, head: Quantity | None = None) -> Quantity | None:
    """三百二十, 5千 or 2,435."""
    total, last_place, end, ceiling, scale = Decimal(0), ONE, at, Decimal("Infinity"), ONE
    is_read = head and not text.startswith("・", head.end)
    first = part = head if is_read else _coefficient(text, at, decimal_mark)
    while (place := _PLACE.match(text, part.end if part else end)) and _PLACES[place[1]] < ceiling:
        ceiling = _PLACES[place[1]]
        total += ceiling * (part.value if part else 1)
        # 5千 is rounded to thousands, while 五千 is only how 5,000 is spelt.
        last_place = part.last_place * ceiling if part and not part.in_words else ONE
        scale, end = max(scale, ceiling), place.end()
        part = _coefficient(text, end, decimal_mark)
    if end == at:
        return first
    if part and part.value < ceiling:
        total, last_place, end = total + part.value, part.last_place, part.end
    elif decimals := _KANJI_DECIMALS.match(text, end):
        last_place, end = ONE.scaleb(-len(decimals[1])), decimals.end()
        total += int(decimals[1].translate(_TO_ARABIC)) * last_place
    in_words = first is None or first.in_words
    number = replace(figure(at, end, total, last_place), in_words=in_words)
    if first and first.other_value is not None:
        number = replace(number, other_value=first.other_value * scale)
    return number if in_words else replace(number, scaled=True, scale=scale)


def read_numeral(text: str, at: int, decimal_mark: str | None, head: Quantity | None = None) -> Quantity | None:
    """A number in digits, kanji or both, such as 1億2,435万. `head` is its first digits, if they are already read."""
    number, ceiling = None, Decimal("Infinity")
    group = _below_myriad(text, at, decimal_mark, head)
    while group and (myriad := _MYRIAD.match(text, group.end)):
        size = _MYRIADS[myriad[3]]
        if number and size > ceiling:  # 1万5000億
            return spanning(scaled_by(_plus(number, group, ONE, group.end), size), at, myriad.end())
        if group.value * size >= ceiling:
            return number
        if number is None:
            other = None if group.other_value is None else group.other_value * size
            bound = Bound.OVER if myriad[2] else Bound.EXACT
            number = replace(
                group, value=Decimal(0), other_value=other, scaled=True, scale=group.scale * size, bound=bound
            )
        number = _plus(number, group, size, myriad.end())
        ceiling = size
        # A PDF that put a space before 億 put one after it too.
        spaced = bool(myriad[1]) and text.startswith(" ", myriad.end())
        group = _below_myriad(text, myriad.end() + spaced, decimal_mark)
    if number and group and group.value < ceiling:
        return _plus(number, group, ONE, group.end)
    return number or group


def _plus(number: Quantity, group: Quantity, size: Decimal, end: int) -> Quantity:
    total = number.value + group.value * size
    return replace(spanning(number, number.start, end), value=total, last_place=group.last_place * size)


def with_parts(text: str, number: Quantity, decimal_mark: str | None) -> Quantity:
    """3割5分 as a percentage; 3分の1 and 2と4分の1 as fractions; ダース."""
    if number.value <= 20 and (tenths := _TENTHS.match(text, number.end)):
        value, last_place = number.value * 10, number.last_place * 10
        for digit, place in (("5" if tenths[1] else tenths[2], ONE), (tenths[3], Decimal("0.1"))):
            if digit:
                value, last_place = value + int(digit.translate(_TO_ARABIC)) * place, place
        share = figure(number.start, tenths.end(), value, last_place)
        return replace(share, unit=unit_named("%"), in_words=number.in_words)
    if text.startswith("ダース", number.end):
        return figure(number.start, number.end + 3, number.value * 12)
    joint = _AND.match(text, number.end)
    if joint and (denominator := read_numeral(text, joint.end(), decimal_mark)):
        part = _fraction(text, denominator, decimal_mark)
        if part and part.value < 1 and number.value < 1000 and number.last_place == 1:
            return replace(fraction(number.start, part.end, number.value + part.value), in_words=number.in_words)
    return _fraction(text, number, decimal_mark) or number


def _fraction(text: str, denominator: Quantity, decimal_mark: str | None) -> Quantity | None:
    if not (denominator.value and text.startswith("分の", denominator.end)):
        return None
    numerator = read_numeral(text, denominator.end + 2, decimal_mark)
    if numerator is None:
        return None
    unit = unit_starting(text, numerator.end)
    if unit and unit[0].dimension.startswith("count"):  # 30分の1回
        return None
    part = fraction(denominator.start, numerator.end, numerator.value / denominator.value)
    return replace(part, in_words=denominator.in_words)


def read_half(text: str, at: int) -> Quantity | None:
    """半数, 半分, 半年 and 過半数."""
    half = _HALF.match(text, at)
    if half is None or text[at - 1 : at] in ("上", "下", "前", "後", "四"):
        return None
    number = replace(fraction(at, half.end(), Decimal("0.5")), in_words=True)
    if text[at - 1 : at] == "過":
        return replace(spanning(number, at - 1, half.end()), bound=Bound.OVER)
    return replace(number, unit=unit_named("year")) if half[0] == "半年" else number


def is_idiom(text: str, at: int) -> bool:
    """Whether the numerals at `at` are part of an ordinary word: 一部, 統一, 十分な, 第三者."""
    if text[at] == "一" and _BEFORE_WORD_ONE.ending(text, at):
        return True
    if text.endswith(_BEFORE_PLACE_NAME, 0, at) and text.startswith("条", at + 1):
        return True
    if text[at - 1 : at] == "第":
        return _IDIOMS.starting(text, at - 1) is not None
    if text.startswith(("の一つ", "の一人"), max(0, at - 1)):
        return True
    idiom = _IDIOMS.starting(text, at)
    if idiom is None or text.startswith(_MINUTES, at):
        return False
    # 十分の一 and 一時間 go on past the idiom.
    unit = unit_starting(text, idiom[1] - 1)
    is_fraction = text.startswith("分の", idiom[1] - 1) and text[idiom[1] + 1 : idiom[1] + 2] in tuple(NUMERALS)
    return not (is_fraction or (unit and unit[1] > idiom[1]))


def is_vague(text: str, number: Quantity) -> bool:
    """数十, 何百, 十数人 and 数100 name no number."""
    start, end = number.start, number.end
    if number.in_words and text.startswith("数", end) and text[end - 1] in "十百千":
        return True
    if not text.endswith(_VAGUE, 0, start):
        return False
    if number.in_words:
        return text[start] in _PLACES
    return text[start:end] in ("10", "100", "1000") and not is_kanji(text[max(0, start - 2) : start - 1])


def states_a_number(text: str, number: Quantity) -> bool:
    """Kanji numerals count only with a counter or as a real compound, and not as a table's unit line."""
    numerals = text[number.start : number.end]
    if numerals[0] in _PLACES and _UNIT_LINE.search(text, max(0, number.start - 5), number.start):
        return numerals.startswith(("十", "百", "千")) and any(digit in numerals for digit in _DIGITS)
    if number.unit or number.fraction or number.form is Form.ORDINAL or number.value < 0:
        return True
    is_positional = all(character in _DIGITS for character in numerals)
    if is_positional:
        return len(numerals) >= 3 or (len(numerals) == 2 and "〇" in numerals)
    # 十三湖 and 五十川 are names.
    return len(numerals) >= 3 or (len(numerals) == 2 and (number.scaled or not is_kanji(text[number.end :][:1])))


def completed(text: str, number: Quantity) -> Quantity:
    """What stands around a number and its counter: 第3, 3回目, 3位, 1時間半, 時速60キロ."""
    start, end, unit = number.start, number.end, number.unit
    if text[start - 1 : start] == "第":
        return replace(spanning(number, start - 1, end), form=Form.ORDINAL)
    if unit is None:
        return number
    if text.startswith("目", end) and not text.startswith(("目標", "目的", "目指", "目安"), end):
        return replace(spanning(number, start, end + 1), form=Form.ORDINAL)
    is_century = text.endswith("世紀", 0, end) and not text.startswith(("間", "以上", "にわた"), end)
    if unit.name in _ORDINAL_COUNTERS or is_century:
        return replace(number, form=Form.ORDINAL)
    if unit.dimension in ("time", "multiple") and _AND_A_HALF.match(text, end):
        return replace(spanning(number, start, end + 1), value=number.value + Decimal("0.5"), last_place=Decimal("0.1"))
    lead = text[max(0, start - 3) : start].removesuffix("約").removesuffix("は")[-2:]
    if lead in _WORDS["speeds"] and (unit.dimension == "length" or unit.name == "キロ"):
        length = unit_named("km") if unit.may_be else unit
        return replace(number, unit=quotient(length, unit_named(_WORDS["speeds"][lead])))
    if unit.name == "degree" and lead in ("摂氏", "華氏"):
        return replace(number, unit=unit_named("°C" if lead == "摂氏" else "°F"))
    return number
