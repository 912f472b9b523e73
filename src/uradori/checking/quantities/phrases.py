"""The word lists, and finding the longest listed phrase that starts or ends at a position."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

Meaning = TypeVar("Meaning")

_GAPS = frozenset(" \t\r\n-\u2009\u202f\xa0")
_LONGEST_GAP = 8
_END = ""


@cache
def word_file(name: str) -> dict[str, Any]:
    path = Path(__file__).with_name("words") / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"), parse_float=Decimal)


def listed(entries: str) -> list[str]:
    """The entries of a comma-separated list, in which "metre(s)" stands for both forms."""
    phrases = []
    for entry in filter(None, map(str.strip, entries.split(","))):
        phrases += [entry.replace("(s)", ""), entry.replace("(s)", "s")] if "(s)" in entry else [entry]
    return phrases


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest of the phrases."""
    return "(?:" + "|".join(map(re.escape, sorted(phrases, key=len, reverse=True))) + ")"


def is_letter(character: str) -> bool:
    """Whether it continues a word of the Latin alphabet."""
    return character.isalpha() and character < "\u0250"


def past_space(text: str, at: int) -> int:
    limit = min(len(text), at + _LONGEST_GAP)
    while at < limit and text[at].isspace():
        at += 1
    return at


def before_space(text: str, at: int) -> int:
    limit = max(0, at - _LONGEST_GAP)
    while at > limit and text[at - 1].isspace():
        at -= 1
    return at


_WORD_AFTER = re.compile(r"\s{0,8}([A-Za-z]{1,30})")


def word_after(text: str, at: int) -> str:
    """The next word in lower case, or "" if something else comes first."""
    word = _WORD_AFTER.match(text, at)
    return word[1].lower() if word else ""


def word_before(text: str, at: int) -> str:
    """The previous word in lower case, or "" if something else comes first."""
    start = end = before_space(text, at)
    while start > max(0, end - 30) and is_letter(text[start - 1]):
        start -= 1
    return text[start:end].lower()


class Phrases(Generic[Meaning]):
    """Phrases with their meanings. A space in one matches any white space or hyphen; words match whole."""

    def __init__(self, meanings: Mapping[str, Meaning], *, match_case: bool = False) -> None:
        self._match_case = match_case
        self._forwards: dict[str, Any] = {}
        self._backwards: dict[str, Any] = {}
        for phrase, meaning in meanings.items():
            spelling = (phrase if match_case else phrase.lower()).replace("-", " ")
            for node, characters in ((self._forwards, spelling), (self._backwards, spelling[::-1])):
                for character in characters:
                    node = node.setdefault(character, {})
                node[_END] = meaning

    def starting(self, text: str, at: int) -> tuple[Meaning, int] | None:
        """The meaning of the phrase that starts at `at`, and where it ends."""
        return self._walk(self._forwards, text, at, 1)

    def ending(self, text: str, at: int) -> tuple[Meaning, int] | None:
        """The meaning of the phrase that ends at `at`, and where it starts."""
        found = self._walk(self._backwards, text, at - 1, -1)
        return (found[0], found[1] + 1) if found else None

    def _walk(self, node: dict[str, Any], text: str, at: int, step: int) -> tuple[Meaning, int] | None:
        found, length, gap = None, len(text), 0
        while 0 <= at < length:
            character = text[at]
            at += step
            gap = gap + 1 if character in _GAPS else 0
            if 1 < gap <= _LONGEST_GAP:
                continue
            key = " " if gap else character if self._match_case else character.lower()
            if key not in node:
                break
            node = node[key]
            if _END in node and not (is_letter(character) and 0 <= at < length and is_letter(text[at])):
                found = node[_END], at
        return found


def phrase_set(entries: str, *, match_case: bool = False) -> Phrases[bool]:
    return Phrases(dict.fromkeys(listed(entries), True), match_case=match_case)
