"""Numbers in Arabic digits: separators, the decimal mark, fractions and powers of ten."""

import re
import unicodedata
from dataclasses import replace
from decimal import Decimal

from uradori.checking.quantities.figures import ONE, figure, fraction, scaled_by, spanning
from uradori.checking.quantities.model import Quantity

VULGAR_FRACTIONS = "¼-¾⅐-⅞"

# Repeats are bounded so that a list such as 1,2,3,… is not read again from each of its members.
_PUNCTUATED = re.compile(r"[0-9]*(?:[.,·][0-9]+){0,8}")
_DIGITS = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_MARKED_GROUPS = re.compile(r"([1-9][0-9]{0,2}(?:['\u2009\u202f\xa0][0-9]{3}){1,7})(?![0-9])(?:[.,·]([0-9]+))?")
_SPACED_GROUPS = re.compile(r"([1-9][0-9]{0,2}(?: [0-9]{3}){1,7})(?![0-9])(?:[.,·]([0-9]{1,2})(?![0-9]))?")
_COMMA_GROUPS = re.compile(r"([1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})(?:[.·]([0-9]+))?")
_POINT_GROUPS = re.compile(r"([1-9][0-9]{0,2}(?:\.[0-9]{3})+)(?:,([0-9]+))?")
_EITHER_MARK = re.compile(r"([1-9][0-9]{0,2})([.,])([0-9]{3})")
_ONE_MARK = re.compile(r"([0-9]*)([.,·])([0-9]+)")
_SYMBOL_AFTER = re.compile(r"\s?[%‰€°]")
_FIGURE_AFTER = re.compile(r"[.,]?[0-9]| [-−(]?[0-9]|[/:][0-9]")

_VULGAR = re.compile(rf" ?([{VULGAR_FRACTIONS}])")
_SLASHED = re.compile(r"[/⁄]([1-9][0-9]{0,5})(?![0-9/]|[.,][0-9])(?:(?:st|nd|rd|th)s?\b)?")
_MIXED = re.compile(r"(?: {1,2}|-)([1-9])[/⁄]([2-9]|16)(?![0-9/])")
_EXPONENT = r"[-−–+]?[0-9]{1,3}(?![0-9])"
_TYPED_POWER = rf"(?:\^|\*\*)(?:({_EXPONENT})|[({{]({_EXPONENT})[)}}])|の({_EXPONENT})乗"
_POWER = rf"{_TYPED_POWER}|([⁻⁺]?[⁰¹²³⁴-⁹]{{1,3}})"
# A PDF often loses the raising, and gives 3×10-4.
_TIMES_TEN = re.compile(rf"[eE]({_EXPONENT})(?![A-Za-z])|\s?[x×*·]\s?10(?:{_POWER}|([-−–][0-9]{{1,2}})(?![0-9]))")
_OF_TEN = re.compile(_POWER)
_OF_ANY_BASE = re.compile(_TYPED_POWER)


def read_digits(text: str, at: int, decimal_mark: str | None) -> Quantity:
    """The figure that starts at a digit, or at the point of ".05"."""
    groups = _MARKED_GROUPS.match(text, at) or _spaced_groups(text, at, decimal_mark)
    if groups:
        return _figure(at, groups.end(), groups[1], groups[2])
    run = _PUNCTUATED.match(text, at)
    assert run
    typed, end = run[0], run.end()
    if typed.isdigit():
        return figure(at, end, Decimal(typed))
    if either := _EITHER_MARK.fullmatch(typed):
        whole, mark, rest = either.groups()
        decimal, grouped = _figure(at, end, whole, rest), _figure(at, end, whole + rest, None)
        if decimal_mark is None:
            likely, other = (decimal, grouped) if mark == "." else (grouped, decimal)
            return replace(likely, other_value=other.value)
        return decimal if mark == decimal_mark else grouped
    if groups := _COMMA_GROUPS.fullmatch(typed) or _POINT_GROUPS.fullmatch(typed):
        return _figure(at, end, groups[1], groups[2])
    one = _ONE_MARK.fullmatch(typed)
    if one and (one[2] != "," or decimal_mark != "." or one[1] == "0" or _SYMBOL_AFTER.match(text, end)):
        return _figure(at, end, one[1], one[3])
    # A list without spaces, such as 2,56: only its first member.
    first = _DIGITS.match(text, at) or _ONE_MARK.match(text, at)
    assert first
    whole, _, decimals = first[0].partition(".")
    return _figure(at, first.end(), whole, decimals)


def _figure(start: int, end: int, whole: str, decimals: str | None) -> Quantity:
    digits = "".join(filter(str.isdigit, whole)) or "0"
    if not decimals:
        return figure(start, end, Decimal(digits))
    return figure(start, end, Decimal(f"{digits}.{decimals}"), Decimal(f"1e-{len(decimals)}"))


def _spaced_groups(text: str, at: int, decimal_mark: str | None) -> re.Match[str] | None:
    """Groups set off by plain spaces, unless they may be a row of separate figures."""
    groups = _SPACED_GROUPS.match(text, at)
    if not groups or " 0" in groups[1]:
        return groups
    before = text[max(0, at - 2) : at]
    if before[:1].isdigit() or before.endswith(("-", "–", "/", ":")) or _FIGURE_AFTER.match(text, groups.end()):
        return groups if before.endswith("-") and not before[:-1].strip() else None
    short_head = groups[1].index(" ") < 3
    alone = len(groups[0]) + 2 >= len(text)
    priced = before.rstrip().endswith(("$", "€", "£", "¥")) or _SYMBOL_AFTER.match(text, groups.end())
    return groups if short_head or alone or priced or decimal_mark == "," else None


def read_vulgar_fraction(text: str, at: int) -> Quantity:
    return fraction(at, at + 1, _quotient(text[at]))


def _quotient(vulgar: str) -> Decimal:
    numerator, denominator = unicodedata.normalize("NFKC", vulgar).split("⁄")
    return Decimal(numerator) / Decimal(denominator)


def with_fraction(text: str, whole: Quantity) -> Quantity:
    """1½, 1 1/2 and 3/4. A pair such as 45/120 or 120/80 stays two figures."""
    if whole.last_place != 1:
        return whole
    if vulgar := _VULGAR.match(text, whole.end):
        return fraction(whole.start, vulgar.end(), whole.value + _quotient(vulgar[1]))
    mixed = _MIXED.match(text, whole.end)
    if mixed and whole.value < 1000 and int(mixed[1]) < int(mixed[2]):
        return fraction(whole.start, mixed.end(), whole.value + Decimal(mixed[1]) / Decimal(mixed[2]))
    slashed = _SLASHED.match(text, whole.end)
    if slashed and text[whole.start - 1 : whole.start] != "/":
        denominator = int(slashed[1])
        if 0 < whole.value < denominator and (denominator <= 10 or whole.value == 1):
            return fraction(whole.start, slashed.end(), whole.value / denominator)
    return whole


def with_power(text: str, number: Quantity) -> Quantity:
    """1.2e-3, 3×10⁻⁴, 10⁶ and 2^10. A raised digit after any figure but 10 is a footnote's mark."""
    if power := _TIMES_TEN.match(text, number.end):
        size = ONE.scaleb(_exponent(power))
        return replace(spanning(scaled_by(number, size), number.start, power.end()), scaled=False, scale=ONE)
    power = (_OF_TEN if number.value == 10 else _OF_ANY_BASE).match(text, number.end)
    if power is None or not number.value or number.other_value is not None:
        return number
    value = number.value ** _exponent(power)
    return figure(number.start, power.end(), value, min(ONE, ONE.scaleb(value.adjusted() - 2)))


def _exponent(power: re.Match[str]) -> int:
    typed = unicodedata.normalize("NFKC", next(filter(None, power.groups())))
    return int(typed.replace("−", "-").replace("–", "-"))


_MARKED_RUN = re.compile(r"[0-9](?<![0-9A-Za-z.,\[][0-9])[0-9]*+(?:[.,][0-9]++)++")
_SHOWS_COMMA = re.compile(r"[0-9]+,[0-9]{1,2}|0,[0-9]+|[1-9][0-9]{0,2}(?:\.[0-9]{3})+,[0-9]+")
_SHOWS_POINT = re.compile(r"[0-9]+\.(?:[0-9]{1,2}|[0-9]{4,})|0\.[0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{3})+\.[0-9]+")
_SHOWS_COMMA_GROUPS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3}){2,}")
_SHOWS_POINT_GROUPS = re.compile(r"[1-9][0-9]{0,2}(?:\.[0-9]{3}){2}")
_LIST_OPENER = re.compile(r"(?:[A-Za-z²]\(|[A-Za-z]s |[a-z][.,]|[\[{^])\Z")
_HEADING_OR_DATE = re.compile(r"\.(?:\s|\Z)| +[A-Z][a-z]")
_ENOUGH_EVIDENCE = 2000


def decimal_mark_of(text: str) -> str | None:
    """The decimal mark that a document's numbers show: "." unless they show commas, None if they show both."""
    commas = points = 0
    for run in _MARKED_RUN.finditer(text):
        start, end = run.span()
        if _SHOWS_COMMA.fullmatch(run[0]):
            commas += "." in run[0] or bool(_SYMBOL_AFTER.match(text, end)) or not _is_list(text, run)
        elif _SHOWS_POINT_GROUPS.fullmatch(run[0]):
            commas += 1
        elif _SHOWS_POINT.fullmatch(run[0]) or _SHOWS_COMMA_GROUPS.fullmatch(run[0]):
            points += not (text[start - 1 : start] in "\n" and _HEADING_OR_DATE.match(text, end))
        if commas + points >= _ENOUGH_EVIDENCE:
            break
    if not points:
        return "," if commas else "."
    if commas >= 10 * points:
        return ","
    return None if commas >= points or (commas >= 2 and commas * 4 >= points) else "."


def _is_list(text: str, run: re.Match[str]) -> bool:
    """F(2,56), "Tables 1,2", a flattened citation "shown.3,4" and 1,2-dichloroethane hold no decimal comma."""
    if text[run.end() : run.end() + 1] == "-" and text[run.end() + 1 : run.end() + 2].isalpha():
        return True
    opener = _LIST_OPENER.search(text, max(0, run.start() - 3), run.start())
    if opener and opener[0].endswith("s "):
        first, second = run[0].split(",")
        return len(first) < 3 and int(second) == int(first) + 1
    return opener is not None
