"""The scale, unit and sign that a table gives a cell by what it says elsewhere."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from uradori.checking.quantities import UnitLine, read_unit_line
from uradori.checking.quantities.figures import as_amount
from uradori.checking.quantities.model import Form, Quantity
from uradori.checking.quantities.units import is_money, unit_named

_RATE = re.compile(r"[率比]$|割合")
_PER = re.compile(r"(?i)\bper\b|\beps\b|当た?り|率")
_SCALE = re.compile(r"(?i)単位|million|thousand|billion|000")
_ACCOUNTS = re.compile(r"(?i)[$£€¥]|\b(?:income|profit|loss|revenue|cash)\b")
_TWO_VALUES = re.compile(r"(?i)\b(?:n|no|number|mean|median|[a-z]{2})\.? ?[(±]|[数値][(（]")
_NO_UNIT = UnitLine()
_LONGEST_UNIT = 14

_unit_line = lru_cache(maxsize=10_000)(read_unit_line)


@dataclass(frozen=True, slots=True)
class TableUnits:
    """What holds for a whole table."""

    line: UnitLine
    has_shares: bool  # the second unit of "単位:百万円、%"
    is_accounts: bool

    def apply(self, cell: str, quantities: Sequence[Quantity], labels: Sequence[str]) -> list[Quantity]:
        """`labels` are the cell's, nearest first."""
        line = self._line_for(labels)
        # Under "n (%)", the unit is the second number's alone.
        is_count_first = len(quantities) > 1 and line.unit == unit_named("%") and any(map(_TWO_VALUES.search, labels))
        found = [_in_unit(q, _NO_UNIT if is_count_first and not place else line) for place, q in enumerate(quantities)]
        # Brackets mean a negative in accounts, and a standard error or a remark elsewhere.
        is_accounts = self.is_accounts or line.scale != 1 or is_money(line.unit)
        if (
            len(found) == 1
            and is_accounts
            and re.fullmatch(r"\(.*\)", cell)
            and found[0].other_value == -found[0].value
        ):
            return [replace(found[0], value=-found[0].value, other_value=None)]
        return found

    def _line_for(self, labels: Sequence[str]) -> UnitLine:
        """The nearest word on it wins, and the table's scale is not for percentages or amounts per head."""
        lines = [_unit_line(label) for label in labels]
        scale = next((line.scale for line in lines if line.scale != 1), _NO_UNIT.scale)
        unit = next((line.unit for line in lines if line.unit), None)
        if not unit and self.has_shares and any(map(_RATE.search, labels)):
            return UnitLine(scale, unit_named("%"))
        if scale != 1:
            return UnitLine(scale, unit or self.line.unit)
        has_own_unit = unit is not None and (self.line.unit is not None or unit.dimension.startswith("share"))
        if has_own_unit or any(map(_PER.search, labels)):
            return UnitLine(scale, unit or (self.line.unit if self.line.scale == 1 else None))
        return UnitLine(self.line.scale, unit or self.line.unit)


def table_units(captions: Sequence[str], corner: Sequence[str], text: str) -> TableUnits:
    """`corner` is the header over the rows' names, which may state the scale, and otherwise only heads those."""
    lines = map(_unit_line, [*reversed(captions), *filter(_SCALE.search, corner)])
    line = next((line for line in lines if line != _NO_UNIT), _NO_UNIT)
    return TableUnits(line, any("%" in caption for caption in captions), bool(_ACCOUNTS.search(text)))


def is_unit(cell: str) -> bool:
    return len(cell) <= _LONGEST_UNIT and not any(map(str.isdigit, cell)) and _unit_line(f"({cell})") != _NO_UNIT


def _in_unit(quantity: Quantity, line: UnitLine) -> Quantity:
    if line != _NO_UNIT:
        quantity = as_amount(quantity)  # 2015 under "tonnes" is no year
    if quantity.form is not Form.AMOUNT or (quantity.unit and not is_money(quantity.unit)):
        return quantity
    if quantity.scaled:
        return replace(quantity, unit=quantity.unit or (None if line.unit == unit_named("%") else line.unit))
    return replace(
        quantity,
        value=quantity.value * line.scale,
        last_place=quantity.last_place * line.scale,
        other_value=quantity.other_value and quantity.other_value * line.scale,
        unit=quantity.unit or line.unit,
        scaled=line.scale != 1,
    )
