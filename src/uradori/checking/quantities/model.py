"""A number as it was written: its value, how precise it claims to be, and what it counts."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum


class Form(StrEnum):
    AMOUNT = "amount"
    ORDINAL = "ordinal"  # third, 21st, 第3, 3位
    DATE = "date"  # `when` says which; `value` is its year, or else its day or month
    TIME = "time"  # of day; `value` is minutes after midnight
    LABEL = "label"  # part of a name or a pointer, and no claim: COVID-19, Table 2, 第3条, a list marker


class Bound(StrEnum):
    EXACT = "exact"
    ABOUT = "about"  # about, roughly, ~, 約, 程度, 前後
    NEARLY = "nearly"  # nearly, almost, just under, 弱, 近く
    OVER = "over"  # more than, >, 超, 強, 余り
    AT_LEAST = "at-least"  # ≥, or more, 以上
    UNDER = "under"  # less than, <, 未満
    AT_MOST = "at-most"  # up to, ≤, 以下, 以内


@dataclass(frozen=True, slots=True)
class Unit:
    """`value * factor + offset` is the amount in the dimension's base unit."""

    name: str  # one for all spellings: "km", "USD", "%", "pp", "人"
    dimension: str  # "length", "money:USD", "share", "share-difference", "count:人", "mass/time"
    factor: Decimal = Decimal(1)
    offset: Decimal = Decimal(0)
    may_be: tuple[str, ...] = ()  # the units that an ambiguous word (キロ, ton) can stand for; it is never converted


@dataclass(frozen=True, slots=True)
class When:
    """A date or a period, with only the parts that were written. 和暦 is turned into the Western year."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    quarter: int | None = None
    fiscal: bool = False  # 年度, FY
    years: int = 1  # how many it covers from `year`: 10 for "the 1990s", 2 for "2019/20"


@dataclass(frozen=True, slots=True)
class Quantity:
    """`start` and `end` cover the sign, currency, digits, scale and unit; `outer` adds words such as "about"."""

    start: int
    end: int
    outer: tuple[int, int]
    value: Decimal  # signed, with the scale applied, in `unit`: 1.2 million yen is 1200000, 3割 is 30 (%)
    last_place: Decimal  # of the last digit written: 100000 for 1.2 million, 1 for 1,200
    form: Form = Form.AMOUNT
    unit: Unit | None = None
    bound: Bound = Bound.EXACT
    when: When | None = None
    scaled: bool = False  # it carries a scale word of its own, so a table's unit line does not apply
    in_words: bool = False
    fraction: bool = False  # two-thirds, 3/4, 3分の1, half: `value` is the quotient
    range_end: int = 0  # 1 or 2 for the ends of a range, which share their unit and scale
    # What else it may mean: 1.234 where the decimal mark is unknown, (12) outside a table, 01/02/2024.
    other_value: Decimal | None = None
    other_when: When | None = None
    scale: Decimal = Decimal(1)  # the largest scale word in it: 1000000 for 1.2 million
    margin: bool = False  # it follows ±

    @property
    def dimension(self) -> str:
        """That of its unit, or nothing."""
        return self.unit.dimension if self.unit else ""

    def is_of_a_kind_with(self, other: "Quantity") -> bool:
        return self.form is other.form and self.dimension == other.dimension
