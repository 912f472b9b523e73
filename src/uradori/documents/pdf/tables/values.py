"""What the words in a table look like: a value, a period, a unit line."""

import re
from collections.abc import Sequence
from itertools import pairwise

_SIGNS = r"[-−–+±<>≤≥~≈△▲＋－(\[（$€£¥￥*†※\ufffd\s]*"
_COUNTER = "[円銭人名件株倍台社個戸回点日分秒]|時間|世帯|トン|ポイント|[かヵカ箇]所"
_UNIT = rf"(?:[kKMBxX×a-e]|bn|mn|pp|pts?|[mk]?g|[mck]?m|m?s|h|[KMG]B|[mb]illion|[百千万億兆]*(?:{_COUNTER})?)"
_VALUE = re.compile(rf"{_SIGNS}(?:US\$)?[.]?\d(?:[\W\d]|[eE](?=[-−+]\d)|\bto\b|円(?=\d))*{_UNIT}\W*")
_NO_VALUE = re.compile(
    r"[$€£¥]?\s*(?:[-–—―－‐−…*†‡#×xX]{1,3}|\.{2,3}|(?i:n/?a|n\.[ads]\.?|n[dmrs])|\([A-Z]{1,2}\))\s*%?"
)
_YEAR = re.compile(r"((?:19|20)\d\d)(?:\s?[-–/.]\s?\d{1,4}){0,2}\s?[a-z*†]?")
_DATE = re.compile(r"\d{1,2}[/.]\d{1,2}[/.](?:\d\d|\d{4})")
_CLASS = re.compile(r"[<>≤≥]\s?\d+|\d+\s?(?:[-–~〜～]|to)\s?\d+|\d+\+|\(\d{1,2}\)")
UNIT_LINE = re.compile(
    r"[(（\[]?\s*(?:単\s*位|(?i:units?\s*:|(?:(?:all )?(?:amounts|dollars|figures|numbers|[$€£¥]|[a-z]{3}) )?"
    r"(?:in )?(?:thousands|millions|billions)\b))|[(（\[](?:(?i:in |unaudited|percent)|[百千万億]+円)"
)


def is_value(text: str) -> bool:
    """Whether this is a figure, or a sign that there is none."""
    if len(text) > 40 or text.endswith(":"):
        return False
    return bool(_VALUE.fullmatch(text) or _NO_VALUE.fullmatch(text))


def look_alike(one: str, other: str) -> bool:
    """Whether two texts differ only in their digits."""
    return bool(re.search(r"\d", one)) and re.sub(r"[\d,.]+", "0", one) == re.sub(r"[\d,.]+", "0", other)


def are_periods(values: Sequence[str]) -> bool:
    """Whether the figures of a line are the years or dates that head columns."""
    if values and all(_DATE.fullmatch(value) for value in values):
        return True
    years = [int(found[1]) for value in values if (found := _YEAR.fullmatch(value))]
    return 0 < len(years) == len(values) and all(abs(one - other) <= 30 for one, other in pairwise(years))


def are_classes(values: Sequence[str]) -> bool:
    """Whether the figures of a line are age bands, column numbers or the like."""
    return len(values) > 1 and all(_CLASS.fullmatch(value) for value in values)
