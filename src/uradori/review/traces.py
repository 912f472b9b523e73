"""Where a number that the checker could not verify may still have come from. A trace verifies nothing."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import combinations, permutations, product

from uradori.checking.quantities import read_quantities
from uradori.checking.quantities.comparing import agreement
from uradori.checking.quantities.model import Bound, Quantity
from uradori.lab.cells import Cell, Ending
from uradori.record.artifacts import Author
from uradori.review.labels import Labelled, labelled_in
from uradori.review.reading import Record

_FIGURE = re.compile(r"(?<![\d.])\d*\.?\d+(?:[eE][-+]?\d{1,3})?")
_LIST = re.compile(r"[\[(](?:\s*-?\d+(?:\.\d+)?\s*,){3,}\s*-?\d+(?:\.\d+)?\s*,?\s*[\])]")
_LONGEST = 200_000  # characters of one text
# Printed numbers have no unit, so a written unit allows the steps to its neighbours.
_STEPS = {"share": (100,), "share-difference": (100,), "time": (60, 3600, 24, 7, 12, 1000), "length": (10, 100, 1000)}
_BELOW, _ABOVE = (Bound.UNDER, Bound.AT_MOST), (Bound.OVER, Bound.AT_LEAST)


class Pool:
    def __init__(self, texts: Iterable[str], without: "Pool | None" = None) -> None:
        texts = [unicodedata.normalize("NFKC", text[:_LONGEST]) for text in dict.fromkeys(texts)]
        read = [each for text in texts for each in read_quantities(text)]
        values = {abs(each.value) for each in read} | {
            Decimal(found) for text in texts for found in _FIGURE.findall(text)
        }
        self.values: list[Decimal] = sorted(values - set(without.values if without else ()))
        kept = set(self.values)
        self._measured = [each for each in read if each.unit and abs(each.value) in kept]

    def gives(self, written: Quantity) -> bool:
        low, high = _reach(written)
        return any(
            bisect_left(self.values, low * step) < bisect_right(self.values, high * step) for step in _steps(written)
        ) or bool(written.unit and any(agreement(written, each) for each in self._measured))


class Traces:
    def __init__(self, record: Record) -> None:
        self._record = record
        self.ran = [cell for cell in record.log if cell.status is Ending.OK]

    @cached_property
    def typed(self) -> Pool:
        return Pool(cell.code for cell in self._record.log)

    @cached_property
    def told(self) -> Pool:
        """By the person, or by an original or a search result that was shown."""
        return Pool(e.text if e.role == "user" and not e.thread else e.trace for e in self._record.messages)

    @cached_property
    def outdated(self) -> Pool:
        return Pool(each.text for each, why in self._record.outputs.set_aside.items() if why)

    @cached_property
    def current(self) -> Pool:
        return Pool(each.text for each in self._record.outputs.current if not each.barred)

    @cached_property
    def printed(self) -> Pool:
        """All that was shown or written, by a cell that failed later too, less what its own code spells out."""
        outputs = self._record.outputs
        written = [each.text for each in (*outputs.current, *outputs.set_aside)]
        return Pool([*written, *(_shown(cell) for cell in self._record.log)], without=self.typed)

    @cached_property
    def labelled(self) -> list[Labelled]:
        return list(labelled_in([each for each in self._record.outputs.current if not each.barred]))

    def rests_on_typed_data(self, written: Quantity) -> bool:
        """Whether it was worked out from a list of values that come from nowhere."""
        known = {*self.told.values, *self.current.values}
        for cell in self.ran:
            earlier = [each for each in self.ran if each.run == cell.run and each.number <= cell.number]
            reads = [file.sha256 for each in earlier for file in each.reads]
            if reads and all(map(self._was_handed_in, reads)) and Pool([_shown(cell)]).gives(written):
                return not self._is_told_data(reads)
            if not (reads or any(each.used_network for each in earlier)) and Pool([_shown(cell)]).gives(written):
                lists = [Pool([found]).values for each in earlier for found in _LIST.findall(each.code)]
                return any(sum(value not in known for value in values) > max(2, len(values) / 2) for values in lists)
        return False

    def _was_handed_in(self, sha256: str) -> bool:
        return any(each.author is Author.MODEL for each in self._record.project.with_content(sha256))

    def _is_told_data(self, files: Sequence[str]) -> bool:
        """As when the assistant has put the person's pasted figures into a file."""
        values = Pool(self._record.project.read(each).decode(errors="replace") for each in files).values
        return set(values) <= set(self.told.values)


def follows_from(written: Quantity, others: Sequence[Quantity], is_said: bool = False) -> bool:
    """Whether it is a difference, sum, ratio or share of two numbers beside it, or the rest of a whole.

    Where the sentence says so, it may have been worked out before those numbers were rounded.
    """
    low, high = _reach(written)
    is_share = written.dimension.startswith("share")
    spans = {_reach(each) if is_said and _is_rounded(each) else (abs(each.value),) * 2 for each in others[:14]}
    spans |= {(each.value * 100, each.value * 100) for each in others if each.fraction}
    results = [[sum((span[end] for span in spans), Decimal(0)) for end in (0, 1)]]
    shares = [each.value for each in others if is_share and each.dimension == "share"]
    results += [[100 - sum(some, Decimal(0))] for count in (1, 2, 3) for some in combinations(shares[:4], count)]
    results += [[each.value * step] for each in others[:3] for step in (10, 100, 1000) if is_said and not is_share]
    for one, other in permutations(spans, 2):
        corners = [list(_results(a, b, is_share)) for a, b in product(one, other) if b]
        results += map(list, zip(*corners, strict=True))
    steps = [Decimal(1)] if is_share else _steps(written)
    return any(low * step <= max(each) and min(each) <= high * step for each in results for step in steps)


def _is_rounded(quantity: Quantity) -> bool:
    return quantity.last_place < 1 or quantity.scaled or quantity.dimension == "share" or quantity.bound is Bound.ABOUT


def _results(one: Decimal, other: Decimal, is_share: bool) -> Iterator[Decimal]:
    yield from (abs(one - other), one + other)
    yield from (one / other * 100, abs(one - other) / other * 100) if is_share else (one / other,)


def _shown(cell: Cell) -> str:
    return "\n".join(each.text for each in cell.outputs if each.kind != "error")


def _steps(written: Quantity) -> list[Decimal]:
    family = written.dimension.partition(":")[0]
    steps = _STEPS.get(family, () if family in ("", "count", "money") else (1000, 1_000_000))
    # A table may count in thousands, in 万 or in millions.
    scales = (1000, 10_000, 1_000_000, 100_000_000, 1_000_000_000) if written.scaled else ()
    # Its own figure has no scale word where a header gives it one.
    upward = () if family.startswith("share") else (*steps, *scales * (written.scale == 1))
    return [Decimal(1), *(1 / Decimal(step) for step in (*steps, *scales)), *map(Decimal, upward)]


def _reach(written: Quantity) -> tuple[Decimal, Decimal]:
    """The values of which a fair writer could have written it."""
    value, half = abs(written.value), written.last_place / 2
    if written.fraction:
        return value * Decimal("0.92"), value * Decimal("1.08")
    if value >= 100 and value == value.to_integral() and value % 10 == 0:
        # 3,700 may be 3,742 rounded, but 1,000 is not 1,400.
        place = Decimal(10) ** int(value.normalize().as_tuple().exponent)
        half = max(half, min(place / 2, value / (20 if written.bound is not Bound.EXACT else 50)))
    if written.bound in _BELOW:
        return (Decimal("1e-400") if value <= Decimal("0.1") else value * Decimal("0.8")), value
    if written.bound in _ABOVE:
        return value, value * Decimal("1.25")
    if written.bound is Bound.NEARLY:
        return min(value - half, value * Decimal("0.93")), value + half
    return value - half, value + half
