"""A cell's value as text: in the unit that the sheet shows, and with every digit that it holds."""

import datetime
import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

_TOKEN = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|(General|G/標準|E[-+]0+|.)', re.IGNORECASE)
_SECTION = re.compile(r'(?:"[^"]*"|\\.|[^;])*+')
_DIGITS = 15  # Excel's own precision; what lies beyond is the noise of binary fractions


@dataclass(frozen=True, slots=True)
class _Format:
    prefix: str = ""
    suffix: str = ""
    power: int = 0  # of ten: 2 for a percentage, -3 for thousands
    places: int = 0
    width: int = 0  # of a code such as 00123


def text_of(value: object, code: str) -> str:
    """`code` is the cell's number format."""
    if code.startswith(";;"):
        return ""  # the format that hides a cell
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, _format(code))
    if isinstance(value, datetime.date):
        return _date(value, code)
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value).strip()


def _number(value: float, format: _Format) -> str:
    digits = f"{Decimal(f'{abs(value):.{_DIGITS}g}').scaleb(format.power).normalize():f}"
    whole, _, fraction = digits.partition(".")
    fraction = fraction.ljust(format.places, "0")
    digits = whole.zfill(format.width) + (f".{fraction}" if fraction else "")
    return f"{'-' if value < 0 else ''}{format.prefix}{digits}{format.suffix}"


def _date(value: datetime.date, code: str) -> str:
    if isinstance(value, datetime.datetime) and value.time() != datetime.time():
        return (value + datetime.timedelta(milliseconds=500)).isoformat(" ", "seconds")
    letters = "".join(token[4] or "" for token in _TOKEN.finditer(code)).lower()
    if "y" in letters and "d" not in letters:
        return value.isoformat()[: 7 if "m" in letters else 4]
    return value.isoformat()[:10]


@lru_cache(maxsize=1000)
def _format(code: str) -> _Format:
    """From the section for positive numbers: a negative one gets a minus sign, whatever its colour or brackets."""
    section = _SECTION.match(code)
    prefix, mask, suffix, power = "", "", "", 0
    for token in _TOKEN.finditer(section[0] if section else ""):
        symbol = token[4] or ""
        if len(symbol) > 1 or (symbol and symbol in "0#?.,/@"):
            mask, suffix = mask + symbol, suffix if symbol == "," else ""
            continue
        power += 2 * (symbol == "%")
        literal = token[1] or token[2] or token[3] or symbol
        prefix, suffix = (prefix, suffix + literal) if mask else (prefix + literal, suffix)
    if not mask or any(map(str.isdecimal, prefix + suffix)) or "[<" in code or "[>" in code:
        return _Format(suffix="%", power=2) if power else _Format()  # its unit depends on the value
    decimals = re.search(r"\.(0+)", mask) if "E" not in mask.upper() else None
    return _Format(
        prefix=prefix.lstrip(),
        suffix=suffix.rstrip(),
        power=power - 3 * (len(mask) - len(mask.rstrip(","))),
        places=len(decimals[1]) if decimals else 0,
        width=len(mask) if not mask.strip("0") else 0,
    )
