"""The fields of services' replies, made plain."""

import html
import re
from collections.abc import Iterable
from typing import Any

from uradori.core.works import Name

_TAG = re.compile(r"</?[A-Za-z][\w:.-]*(?:\s[^<>]*)?/?>")
_JAPANESE = re.compile(r"[ぁ-ヿ一-鿿]")


def plain(value: object) -> str:
    """Without tags and entities. Some titles come with their tags escaped."""
    return " ".join(html.unescape(_TAG.sub("", html.unescape(str(value or "")))).split())


def day(value: object) -> str:
    """2024, 2024-03 or 2024-03-09, from the start of a date or a moment."""
    found = re.match(r"\d{4}(?:-\d\d){0,2}", str(value or ""))
    return found[0] if found else ""


def names(written: Iterable[object]) -> tuple[Name, ...]:
    """From "Ada Lovelace", "Lovelace, Ada" or "山田 太郎"."""
    return tuple(_name(name) for name in map(plain, written) if name)


def pages(first: object, last: object) -> str:
    return "-".join(dict.fromkeys(filter(None, map(plain, (first, last)))))


def listed(value: Any) -> list[Any]:
    """Some services send a list of one as its item."""
    return value if isinstance(value, list) else [] if value is None else [value]


def is_japanese(text: str) -> bool:
    return _JAPANESE.search(text) is not None


def _name(written: str) -> Name:
    if "," in written or is_japanese(written):
        family, _, given = written.partition("," if "," in written else " ")
    else:
        given, _, family = written.rpartition(" ")
    return Name(family.strip(), given.strip())
