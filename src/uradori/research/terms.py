"""A question as weighted terms, and which of them a text holds.

Spaced scripts are matched by word stem. Japanese has no spaces, so it is matched by pairs of characters and by
single kanji, which find words of any length.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

import Stemmer

from uradori.checking.reading import CJK
from uradori.research.languages import language_of, vocabulary, words

_LETTER = rf"[^\W\d_{CJK}]"
# F1 and CO2 are words, but the digits after a longer word are a footnote's mark.
_WORD = re.compile(rf"\d+(?:[.,]\d+)*|{_LETTER}{{4,}}|{_LETTER}(?:{_LETTER}|\d)*")
_JAPANESE = re.compile(rf"[{CJK}\d]*[{CJK}][{CJK}\d]*")
_ACCENT = re.compile("[\u0300-\u036f]")
# A PDF breaks words at the end of a line, and spaces out Japanese.
_BREAK = re.compile(rf"\u00ad\s*|(?<=[a-z])-\n(?=[a-z])|(?<=[{CJK}])\s+(?=[{CJK}\d])|(?<=\d)\s+(?=[{CJK}])|・")

_NAME = 1.5  # a source may put any word differently, but not a name
_ASKING = 0.3  # of a word's weight, for a word of asking
# What a piece of Japanese is worth, by its scripts: K is kanji, A katakana, h hiragana and 9 a digit.
_PIECES = {"KK": 0.6, "K": 0.25, "AA": 0.35, "Kh": 0.15, "hK": 0.1, "hh": 0.1, "KA": 0.3, "AK": 0.3, "9K": 0.2}


class Terms:
    def __init__(self, question: str) -> None:
        self._stems = _stems_of(question)
        self._pieces = _pieces_of(_folded(question))
        self.weights = self._stems | self._pieces
        self._signs = list(_signs_of(question))

    def answer_signs(self, text: str) -> int:
        """How many marks of the kind of answer that is wanted a text shows: a date, a figure, a count of the thing."""
        return sum(bool(sign.search(text)) for sign in self._signs)

    def in_text(self, text: str) -> frozenset[str]:
        folded = _folded(text)
        found = self._stems.keys() & map(_stem, _WORD.findall(folded)) if self._stems else set()
        return frozenset(found.union(piece for piece in self._pieces if piece in folded))


def keywords(question: str) -> str:
    """The question as a search service wants it. Many need every word to match, and cannot split Japanese."""
    said = _any_of("asking_words").sub(" ", _any_of("function_words").sub(" ", unicodedata.normalize("NFKC", question)))
    found = re.findall(
        r"[\w'’.+-]*[\w+]", re.sub(r"(?<![ぁ-ゟ])[のはがをにでとへも](?![ぁ-ゟ]{2})|[ぁ-ゟ]+(?!\w)", " ", said)
    )
    return " ".join(word for word in found if word.lower() not in words("en", "function_words")) or question


def _signs_of(question: str) -> Iterator[re.Pattern[str]]:
    for kind in vocabulary(language_of(question))["answers"]:
        if asked := re.search(kind["question"], question.lower()):
            yield re.compile(kind["sign"].replace("THING", re.escape(asked.groupdict().get("thing", ""))), re.I)


def _folded(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    return _BREAK.sub("", text.casefold())


def _stems_of(question: str) -> dict[str, float]:
    unsaid, asking = set(words("en", "function_words")), set(map(_stem, words("en", "asking_words")))
    stems = [_stem(word) for word in _WORD.findall(_folded(question)) if word not in unsaid]
    names = {_stem(_folded(word)) for word in _WORD.findall(question)[1:] if word[0].isupper()}
    asking -= set(map(_stem, re.findall(r"how many (\w+)", question.lower())))
    return {stem: _ASKING if stem in asking else _NAME if stem in names else 1 for stem in stems}


def _pieces_of(question: str) -> dict[str, float]:
    said = _any_of("function_words").sub(" ", question)
    asking = _any_of("asking_words")
    weights = {piece: _ASKING * weight for piece, weight in _pieces(said)}
    return weights | dict(_pieces(asking.sub(" ", said)))


def _pieces(text: str) -> Iterator[tuple[str, float]]:
    for run in _JAPANESE.findall(text):
        for piece in [*run, *map(str.__add__, run, run[1:])]:
            if weight := _PIECES.get("".join(map(_script, piece))):
                yield piece, weight


def _script(character: str) -> str:
    if character.isdigit():
        return "9"
    return "h" if "ぁ" <= character <= "ゟ" else "A" if "ァ" <= character <= "ヿ" else "K"


@cache
def _any_of(name: str) -> re.Pattern[str]:
    return re.compile("|".join(sorted(words("ja", name), key=len, reverse=True)))


@lru_cache(maxsize=200_000)
def _stem(word: str) -> str:
    return str(Stemmer.Stemmer("english").stemWord(_irregular().get(word, word.replace(",", ""))))


@cache
def _irregular() -> dict[str, str]:
    return dict(pair.split(":") for pair in words("en", "irregular"))
