"""English numbers: in words, with scale words, and as ordinals."""

import re
from dataclasses import replace
from decimal import Decimal

from uradori.checking.quantities.figures import figure, fraction, scaled_by, spanning
from uradori.checking.quantities.model import Form, Quantity
from uradori.checking.quantities.phrases import (
    Phrases,
    listed,
    past_space,
    phrase_set,
    word_after,
    word_before,
    word_file,
)
from uradori.checking.quantities.units import unit_named, unit_starting

_WORDS = word_file("en")


def word_set(name: str) -> frozenset[str]:
    return frozenset(listed(_WORDS[name]))


def _numbered(name: str, first: int, step: int) -> dict[str, int]:
    return {word: first + index * step for index, word in enumerate(listed(_WORDS[name]))}


def _scales(*names: str) -> dict[str, Decimal]:
    return {
        word: Decimal(int(Decimal(size)))
        for name in names
        for size, words in _WORDS[name].items()
        for word in listed(words)
    }


_CARDINALS = _numbered("below_twenty", 0, 1) | _numbered("zeros", 0, 0) | _numbered("tens", 20, 10)
ORDINALS = _numbered("ordinals_below_twenty", 1, 1) | _numbered("ordinal_tens", 20, 10)
_DENOMINATORS: dict[str, int] = {
    **{word + plural: value for word, value in ORDINALS.items() if value > 2 for plural in ("", "s")},
    **_WORDS["denominators"],
}
_MULTIPLES: dict[str, int] = _WORDS["multiples"]
_SCALE_WORDS = _scales("scales")
SCALES = Phrases(_SCALE_WORDS)
_SCALE_LETTERS = Phrases(_scales("scale_letters"), match_case=True)
MONEY_SCALE_LETTERS = Phrases(_scales("scale_letters", "money_scale_letters"), match_case=True)
OPENING_WORDS = frozenset({*_CARDINALS, *ORDINALS, *_MULTIPLES, "a", "an", "half"})

_BEFORE_PRONOUN, _AFTER_PRONOUN = word_set("before_pronoun_one"), phrase_set(_WORDS["after_pronoun_one"])
_BEFORE_ORDINAL, _NOT_ORDINALS = word_set("before_ordinal"), phrase_set(_WORDS["not_ordinals"])
_BEFORE_PERIOD, _BEFORE_FRACTION = word_set("before_period"), word_set("before_fraction")
_AFTER_FRACTION = word_set("after_fraction")

_NEXT_WORD = re.compile(r"\s{0,4}-?\s{0,4}([A-Za-z]{1,20})(?![A-Za-z])")
_JOINT = re.compile(r"\s{0,4}-?\s{0,4}")
_OF_A = re.compile(r"(?:\s+of)?[\s-]+an?(?=[\s-])", re.IGNORECASE)
_ORDINAL_ENDING = re.compile(r"(?:st|nd|rd|th|ST|ND|RD|TH|ˢᵗ|ⁿᵈ|ʳᵈ|ᵗʰ)(?![A-Za-z])")
_CENTURY = re.compile(r"[\s-]+century\b", re.IGNORECASE)


def _next(text: str, at: int) -> tuple[str, int]:
    word = _NEXT_WORD.match(text, at)
    return (word[1].lower(), word.end()) if word else ("", at)


def read_words(text: str, at: int) -> Quantity | None:
    """The number in words that starts at `at`, if the words state one."""
    word, end = _next(text, at)
    if word in _MULTIPLES:
        number: Quantity | None = replace(figure(at, end, _MULTIPLES[word]), unit=unit_named("×"))
    elif word == "half":
        number = _half(text, at, end)
    else:
        number = _fraction(text, at) or _ordinal(text, at) or _cardinal(text, at)
    return replace(number, in_words=True) if number else None


def _below_hundred(text: str, at: int) -> tuple[int, int] | None:
    word, end = _next(text, at)
    value = _CARDINALS.get(word)
    if value is None:
        return None
    following, further = _next(text, end)
    # "Twenty five-year plans" are twenty plans.
    is_split = text.startswith("-", further) and not text.startswith("-", end)
    if value >= 20 and 0 < _CARDINALS.get(following, 0) < 10 and not is_split:
        return value + _CARDINALS[following], further
    return value, end


def _past_and(text: str, at: int) -> int:
    word, end = _next(text, at)
    return end if word == "and" else at


def _below_thousand(text: str, at: int) -> tuple[int, int] | None:
    word, end = _next(text, at)
    is_article = word == "a" and (_next(text, end)[0] in _SCALE_WORDS or _next(text, end)[0] == "dozen")
    head = (1, end) if is_article else _below_hundred(text, at)
    if head is None:
        return None
    word, end = _next(text, head[1])
    if word != "hundred":
        return head
    rest = _below_hundred(text, _past_and(text, end))
    if rest is None or _begins_another(text, rest[1], Decimal(100), exactly=True):
        return head[0] * 100, end
    return head[0] * 100 + rest[0], rest[1]


def _begins_another(text: str, at: int, scale: Decimal, exactly: bool = False) -> bool:
    """Whether the words up to `at` belong to the next number, as in "two hundred and three hundred"."""
    word = _next(text, at)[0]
    size = _SCALE_WORDS.get(word, 0)
    return (size == scale if exactly else size >= scale) or (word in _DENOMINATORS and word.endswith("s"))


def _cardinal(text: str, at: int) -> Quantity | None:
    head = _below_thousand(text, at)
    if head is None:
        return None
    number = with_scale(text, _with_decimals(text, figure(at, head[1], head[0])))
    scale = number.scale
    while scale > 1 and (rest := _below_thousand(text, _past_and(text, number.end))):
        if _begins_another(text, rest[1], scale):
            break
        part = with_scale(text, figure(number.end, rest[1], rest[0]))
        number = replace(spanning(number, at, part.end), value=number.value + part.value, last_place=part.last_place)
        scale = part.scale
    if number.last_place == 1000:
        # "Two thousand" is as exact as 2,000.
        number = replace(number, last_place=Decimal(1))
    return None if number.value == 1 and _is_pronoun(text, number) else number


def _with_decimals(text: str, whole: Quantity) -> Quantity:
    word, end = _next(text, whole.end)
    decimals = ""
    while word == "point" and _CARDINALS.get((digit := _next(text, end))[0], 10) < 10 and len(decimals) < 12:
        decimals, end = decimals + str(_CARDINALS[digit[0]]), digit[1]
    if not decimals:
        return whole
    return figure(whole.start, end, Decimal(f"{whole.value}.{decimals}"), Decimal(f"1e-{len(decimals)}"))


def _is_pronoun(text: str, one: Quantity) -> bool:
    joint = _JOINT.match(text, one.end)
    after = joint.end() if joint else one.end
    if _AFTER_PRONOUN.starting(text, after) or text[max(0, one.start - 3) : one.start].lower() in ("no-", "on-", "by "):
        return not (word_before(text, one.start) == "by" and _next(text, one.end)[0] not in ("", "of", "another"))
    return word_before(text, one.start) in _BEFORE_PRONOUN and not unit_starting(text, after)


def _simple_fraction(text: str, at: int) -> tuple[Decimal, str, int] | None:
    """The value of "two-thirds" or "a half", its second word, and where it ends."""
    word, end = _next(text, at)
    numerator = (1, end) if word in ("a", "an") else _below_hundred(text, at)
    if numerator is None:
        return None
    word, end = _next(text, numerator[1])
    denominator = _DENOMINATORS.get(word)
    if (tens := _CARDINALS.get(word, 0)) >= 20:  # three twenty-firsts
        word, end = _next(text, end)
        units = ORDINALS.get(word.removesuffix("s"), 10)
        denominator = tens + units if units < 10 and not word.startswith("second") else None
    if denominator is None or word.endswith("s") != (numerator[0] > 1):
        return None
    return Decimal(numerator[0]) / denominator, word, end


def _fraction(text: str, at: int) -> Quantity | None:
    found = _simple_fraction(text, at)
    if found is None or (found[0] >= 1 and found[1] in ("quarters", "halves")):
        return None
    value, denominator, end = found
    number = _of_a_whole(text, fraction(at, end, value))
    if number.end > end or "-" in text[at:end]:
        return number
    before, after = word_before(text, at), word_after(text, end)
    if denominator.startswith("quarter") and before in _BEFORE_PERIOD:
        return None
    if denominator.startswith("quarter") or text[at] in "aA":
        # "A third time" is an ordinal, and "$5 a quarter" a rate.
        is_part = (
            after == "of" or before in _BEFORE_FRACTION or (not before and (not after or after in _AFTER_FRACTION))
        )
        return number if is_part and not text.startswith("-", end) else None
    return number


def _half(text: str, at: int, end: int) -> Quantity | None:
    before = word_before(text, at)
    if before in _BEFORE_PERIOD - {"for"} or text[at - 1 : at] == "-":
        return None
    number = _of_a_whole(text, fraction(at, end, Decimal("0.5")))
    if number.end > end:
        return number
    after = word_after(text, end)
    is_part = after in _AFTER_FRACTION or after in ("the", "its", "their") or before in _BEFORE_FRACTION
    return number if is_part and before not in ("a", "at") and not text.startswith("-", end) else None


def _of_a_whole(text: str, part: Quantity) -> Quantity:
    """Half a million, a quarter of a mile."""
    article = _OF_A.match(text, part.end)
    reaching = spanning(part, part.start, article.end()) if article else part
    scaled = with_scale(text, reaching)
    if scaled.end > reaching.end:
        return scaled
    unit = unit_starting(text, past_space(text, reaching.end)) if article else None
    return replace(spanning(part, part.start, unit[1]), unit=unit[0]) if unit else part


def _ordinal(text: str, at: int) -> Quantity | None:
    word, end = _next(text, at)
    value = ORDINALS.get(word)
    if _CARDINALS.get(word, 0) >= 20:
        following, end = _next(text, end)
        # "A twenty-second clip" is read as an ordinal too; nothing in the words tells them apart.
        value = _CARDINALS[word] + ORDINALS[following] if ORDINALS.get(following, 10) < 10 else None
    if value is None or _NOT_ORDINALS.starting(text, at):
        return None
    before = word_before(text, at)
    if text.startswith(",", end) and before in ("", "and"):
        return None
    if value <= 2 and not text.startswith("-", end):
        modifies = word_after(text, end)
        if before not in _BEFORE_ORDINAL or (before == "a" and modifies in ("", "or", "to", "later")):
            return None
        if before in ("to", "and", "or") and modifies not in ("", "place", "in", "among"):
            return None
    return _with_century(text, figure(at, end, value, form=Form.ORDINAL))


def as_ordinal(text: str, number: Quantity) -> Quantity | None:
    """21st, 19th century."""
    ending = _ORDINAL_ENDING.match(text, number.end)
    return _with_century(text, figure(number.start, ending.end(), number.value, form=Form.ORDINAL)) if ending else None


def _with_century(text: str, ordinal: Quantity) -> Quantity:
    century = _CENTURY.match(text, ordinal.end)
    return replace(spanning(ordinal, ordinal.start, century.end()), unit=unit_named("century")) if century else ordinal


def with_scale(text: str, number: Quantity, priced: bool = False) -> Quantity:
    """The number with "and a half", "dozen", "million" or "bn". `priced` says that a currency stands before it."""
    number = _and_a_fraction(text, number)
    word, end = _next(text, number.end)
    if word in ("dozen", "dozens"):
        return figure(number.start, end, number.value * 12)
    joint = _JOINT.match(text, number.end)
    assert joint
    if priced:
        letter = MONEY_SCALE_LETTERS.starting(text, past_space(text, number.end))
    else:
        letter = _SCALE_LETTERS.starting(text, number.end + text.startswith(" k", number.end))
    scale = SCALES.starting(text, joint.end())
    if scale is None:
        is_scale = letter is not None and not (letter[1] > number.end + 1 and text.startswith(("-", "&"), letter[1]))
        return spanning(scaled_by(number, letter[0]), number.start, letter[1]) if letter and is_scale else number
    number = spanning(scaled_by(number, scale[0]), number.start, scale[1])
    larger = SCALES.starting(text, past_space(text, number.end))
    if larger and larger[0] > scale[0]:  # lakh crore, thousand million
        return spanning(scaled_by(number, larger[0]), number.start, larger[1])
    return _and_a_fraction(text, number)


def _and_a_fraction(text: str, whole: Quantity) -> Quantity:
    """Two and a half; a million and a half."""
    at = _past_and(text, whole.end)
    found = _simple_fraction(text, at) if at > whole.end and not whole.fraction else None
    if found is None or found[0] >= 1 or whole.value >= 1000 * whole.scale:
        return whole
    following = word_after(text, found[2])
    # "Two and a third of the rest" and "two and a third man" hold no mixed number.
    is_part = found[1] in ("half", "quarter") or found[1].endswith("s") or not following
    if not is_part or (following == "of" and found[1] != "half") or (whole.scaled and following in _SCALE_WORDS):
        return whole
    mixed = fraction(whole.start, found[2], whole.value / whole.scale + found[0])
    return scaled_by(mixed, whole.scale) if whole.scaled else mixed
