"""Units and currencies: their spellings, their sizes, and one divided by another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any

from uradori.checking.quantities.model import Unit
from uradori.checking.quantities.phrases import Phrases, listed, word_file

GENERAL_COUNT = "count"

_DIVIDED_BY = re.compile(r" ?/ ?|\s+per\s+")
_INVERSE = re.compile(r"⁻¹|[-−]1(?![0-9.])")
# T-shirts, F&B and C.E. do not begin with a unit.
_WORD_GOES_ON = re.compile(r"[-&.'][A-Za-z]|\+")
# "$5 per hour" and "$5 an hour" must be the same quantity, so these keep what they are "per" as words.
_NEVER_DIVIDED = ("money", "count", "share", "multiple", "time")


@dataclass(frozen=True, slots=True)
class _Spellings:
    symbols: Phrases[Unit]
    words: Phrases[Unit | None]
    signs: Phrases[Unit]
    by_name: dict[str, Unit]


def _entries() -> Iterator[tuple[Unit, dict[str, Any]]]:
    table, japanese = word_file("units"), word_file("ja")
    measures = {}
    for dimension, units in table["measures"].items():
        for name, entry in units.items():
            measures[name] = Unit(name, dimension, Decimal(entry.get("factor", 1)), Decimal(entry.get("offset", 0)))
            yield measures[name], entry
    for name, entry in table["quotients"].items():
        yield quotient(*(measures[part] for part in name.split("/"))), entry
    for name, entry in table["ambiguous"].items():
        yield Unit(name, f"ambiguous:{name}", may_be=tuple(listed(entry["may_be"]))), entry
    for code, entry in table["currencies"].items():
        signs = f"{code}, {entry.get('signs', '')}"
        yield Unit(code, f"money:{code}"), {**entry, "signs": signs, "symbols": signs}
    for code, entry in table["hundredths"].items():
        yield Unit(entry["name"], f"money:{code}", Decimal("0.01")), entry
    for spellings in listed(f"{japanese['counters']}, {japanese['ordinal_counters']}"):
        name = spellings.partition("/")[0]
        yield Unit(name, f"count:{name}"), {"words": spellings.replace("/", ",")}
    yield Unit("個", GENERAL_COUNT), {"words": japanese["general_counters"]}


@cache
def _spellings() -> _Spellings:
    entries = list(_entries())

    def spelt(kind: str) -> dict[str, Unit]:
        return {spelling: unit for unit, entry in entries for spelling in listed(entry.get(kind, ""))}

    return _Spellings(
        symbols=Phrases(spelt("symbols"), match_case=True),
        words=Phrases({**spelt("words"), **dict.fromkeys(listed(word_file("ja")["not_units"]))}),
        signs=Phrases(spelt("signs"), match_case=True),
        by_name={unit.name: unit for unit, _ in entries},
    )


def unit_named(name: str) -> Unit:
    return _spellings().by_name[name]


def quotient(top: Unit, bottom: Unit) -> Unit:
    name = f"{top.name}/{bottom.name}"
    if top.may_be or bottom.may_be:
        return Unit(name, f"ambiguous:{name}", may_be=tuple(f"{each}/{bottom.name}" for each in top.may_be))
    return Unit(name, f"{top.dimension}/{bottom.dimension}", top.factor / bottom.factor)


def is_money(unit: Unit | None) -> bool:
    return unit is not None and unit.dimension.startswith("money:")


def currency_ending(text: str, at: int) -> tuple[Unit, int] | None:
    """The currency sign or code that ends at `at`, and where it starts."""
    return _spellings().signs.ending(text, at)


def currency_starting(text: str, at: int) -> tuple[Unit, int] | None:
    return _spellings().signs.starting(text, at)


def unit_starting(text: str, at: int) -> tuple[Unit, int] | None:
    """The unit that starts at `at`, with all that it is divided by, and where it ends."""
    found = _simple_unit(text, at)
    if found is None or found[0].dimension.startswith(_NEVER_DIVIDED):
        return found
    unit, end = found
    for _ in range(2):  # as far as mg/kg/day
        divisor = _divisor(text, end)
        if divisor is None:
            break
        unit, end = quotient(unit, divisor[0]), divisor[1]
    return unit, end


def _divisor(text: str, at: int) -> tuple[Unit, int] | None:
    if divided := _DIVIDED_BY.match(text, at):
        found = _simple_unit(text, divided.end())
        return None if found is None or found[0].dimension.startswith((GENERAL_COUNT, "money")) else found
    found = _simple_unit(text, at + 1) if text.startswith((" ", "·"), at) else None
    inverse = _INVERSE.match(text, found[1]) if found else None
    return (found[0], inverse.end()) if found and inverse else None


def _simple_unit(text: str, at: int) -> tuple[Unit, int] | None:
    spellings = _spellings()
    symbol, word = spellings.symbols.starting(text, at), spellings.words.starting(text, at)
    if word and (symbol is None or word[1] > symbol[1]):
        return None if word[0] is None else (word[0], word[1])
    if symbol and symbol[1] == at + 1 and text[at].isalpha() and _WORD_GOES_ON.match(text, at + 1):
        return symbol if symbol[0].name == "m" and text[at + 1] == "-" else None
    return symbol
