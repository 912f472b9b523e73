"""Whether a value was computed from data, or follows from what was typed."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

_NUMBER = re.compile(r"(?<![\w.])\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?|(?<![\w.])\.\d+")
_MOST_WORDS = 16
SUBSET = "among a subset"


@dataclass(frozen=True, slots=True)
class Value:
    is_grounded: bool = False  # data that was read, a simulation or a measurement went into it
    typed: frozenset[float] = frozenset()  # typed numbers that it may show as they are
    is_opaque: bool = False  # it may show a number that follows from literals, and which is not known
    words: tuple[str, ...] = ()  # what it measures, from the code that made it
    constant: object = None
    fields: Mapping[str, "Value"] = field(default_factory=dict)

    @property
    def is_evidence(self) -> bool:
        return self.is_grounded and not self.is_opaque


UNKNOWN, GROUNDED = Value(is_opaque=True), Value(is_grounded=True)


def literal(constant: object) -> Value:
    if isinstance(constant, str):
        return Value(typed=numbers_in(constant), constant=constant)
    is_number = isinstance(constant, int | float) and not isinstance(constant, bool) and abs(constant) < 1e300
    return Value(typed=frozenset([abs(float(constant))] if is_number else []), constant=constant)  # type: ignore[arg-type]


def side_by_side(parts: Iterable[Value]) -> Value:
    parts = list(parts)
    typed = frozenset().union(*(part.typed for part in parts))
    return Value(any(p.is_grounded for p in parts), typed, any(p.is_opaque for p in parts), words_of(parts))


def computed(parts: Iterable[Value], words: Iterable[str] = ()) -> Value:
    """The 2 of `round(x, 2)` does not show in the result. The 0.93 of `0.93 + 0 * x` may."""
    parts = list(parts)
    grounded = [part for part in parts if part.is_grounded]
    said = words_of([*parts, Value(words=tuple(words))])
    if not grounded:
        return Value(is_opaque=True, words=said)
    typed = {n for part in parts for n in part.typed if part.is_grounded or not (n.is_integer() and n <= 10)}
    return Value(True, frozenset(typed), any(part.is_opaque for part in grounded), said)


def transformed(value: Value) -> Value:
    """A mass in grams, divided by 1000, is no longer that. Only a name that it is given can say what it is."""
    return replace(value, words=tuple(word for word in value.words if word.startswith("among ")))


def either(one: Value, other: Value) -> Value:
    """What holds whichever of the two it was."""
    both = side_by_side([one, other])
    return Value(
        one.is_grounded and other.is_grounded, both.typed, both.is_opaque, one.words if one.words == other.words else ()
    )


def words_of(parts: Iterable[Value]) -> tuple[str, ...]:
    """The latest, and last of all each condition, which is never dropped."""
    words = dict.fromkeys(word for part in parts for word in part.words)
    conditions = [word for word in words if word.startswith("among ")]
    return (*[word for word in words if word not in conditions][-_MOST_WORDS:], *conditions[:_MOST_WORDS])


def numbers_in(text: str) -> frozenset[float]:
    return frozenset(float(found[0].replace(",", "")) for found in _NUMBER.finditer(text))


def typed_places(text: str, typed: frozenset[float]) -> Iterable[tuple[int, int]]:
    """The numbers of a text that are a typed one, however rounded, or as a percentage or its share."""
    for found in _NUMBER.finditer(text) if typed else ():
        digits, _, power = found[0].replace(",", "").partition("e")
        slack = 0.5 * 10.0 ** min(300, int(power or 0) - len(digits.partition(".")[2]))
        shown = float(found[0].replace(",", ""))
        forms = (form for each in typed for form in (each, each * 100, each / 100 if each > 10 else each))
        if any(math.isclose(shown, form, abs_tol=slack) for form in forms):
            yield found.span()


def without_small_counts(numbers: Iterable[float]) -> frozenset[float]:
    return frozenset(each for each in numbers if not (each.is_integer() and each <= 10))
