"""Finding every quantity in a sentence or a table's cell."""

import re

from uradori.checking.quantities import amounts, english, english_dates, japanese, japanese_dates, labels
from uradori.checking.quantities.bounds import with_bounds
from uradori.checking.quantities.digits import VULGAR_FRACTIONS, read_digits, read_vulgar_fraction
from uradori.checking.quantities.figures import label
from uradori.checking.quantities.model import Form, Quantity
from uradori.checking.quantities.ranges import with_ranges

_OPENING = re.compile(
    rf"""(?P<address>{labels.ADDRESS})
    | (?P<word>[A-Za-zÀ-ÖØ-öø-ɏ]+)
    | (?P<digits>(?:(?<![A-Za-z0-9.)%\u3041-\u30ff])\.)?[0-9]+)
    | (?P<kanji>[{japanese.NUMERALS}]+)
    | (?P<period>{japanese_dates.OPENERS}|第(?=\ ?[1-4一二三四]\ ?・?四半期))
    | (?P<half>半)
    | (?P<vulgar>[{VULGAR_FRACTIONS}])
    """,
    re.VERBOSE,
)
_OPENING_WORDS = english.OPENING_WORDS | english_dates.OPENING_WORDS | {*map(str.lower, japanese_dates.ERA_INITIALS)}


def read_quantities(text: str, decimal_mark: str | None = ".") -> list[Quantity]:
    """The quantities of `text`, in order and never overlapping. `decimal_mark` is None where it is unknown."""
    found: list[Quantity] = []
    floor = 0
    for opening in _OPENING.finditer(text):
        if opening.start() < floor or (opening.lastgroup == "word" and opening[0].lower() not in _OPENING_WORDS):
            continue
        found += _read(text, opening, found, decimal_mark)
        floor = found[-1].end if found else 0
    return with_bounds(text, with_ranges(text, found)) if found else found


def _read(text: str, opening: re.Match[str], earlier: list[Quantity], decimal_mark: str | None) -> list[Quantity]:
    at, floor = opening.start(), earlier[-1].end if earlier else 0
    quantity: Quantity | None
    match opening.lastgroup:
        case "digits":
            return _from_digits(text, at, earlier, decimal_mark)
        case "word":
            return english_dates.read_dates(text, at) or _from_word(text, opening, floor)
        case "kanji":
            quantity = _from_kanji(text, at, earlier, decimal_mark)
        case "period":
            quantity = japanese_dates.read_date(text, at)
        case "half":
            quantity = japanese.read_half(text, at)
        case "vulgar":
            quantity = amounts.completed(text, read_vulgar_fraction(text, at), floor)
        case _:
            quantity = label(at, opening.end()) if any(map(str.isdigit, opening[0])) else None
    return [quantity] if quantity else []


def _from_digits(text: str, at: int, earlier: list[Quantity], decimal_mark: str | None) -> list[Quantity]:
    if dates := english_dates.read_dates(text, at):
        return dates
    is_japanese = not text[at : at + 10].isascii()
    if known := (japanese_dates.read_date(text, at) if is_japanese else None) or labels.marker_at(text, at):
        return [known]
    digits = read_digits(text, at, decimal_mark)
    amount = amounts.from_digits(text, digits, earlier[-1].end if earlier else 0, decimal_mark)
    if japanese.is_vague(text, digits):
        return []
    return [labels.as_label(text, digits, amount, earlier) or english_dates.as_year(text, amount) or amount]


def _from_word(text: str, word: re.Match[str], floor: int) -> list[Quantity]:
    at = word.start()
    if word[0] in japanese_dates.ERA_INITIALS:
        date = japanese_dates.read_date(text, at)
        return [date] if date else []
    number = english.read_words(text, at)
    if number is None:
        return []
    amount = amounts.completed(text, number, floor)
    return [labels.as_proper_name(text, amount) or amount]


def _from_kanji(text: str, at: int, earlier: list[Quantity], decimal_mark: str | None) -> Quantity | None:
    if japanese.is_idiom(text, at):
        return None
    number = japanese.read_numeral(text, at, decimal_mark)
    if number is None or japanese.is_vague(text, number):
        return None
    if date := japanese_dates.read_date(text, at):
        return date
    number = japanese.with_parts(text, number, decimal_mark)
    amount = amounts.completed(text, number, earlier[-1].end if earlier else 0)
    if not japanese.states_a_number(text, amount):
        return None
    return (labels.as_article(text, amount, earlier) if amount.form is Form.ORDINAL else None) or amount
