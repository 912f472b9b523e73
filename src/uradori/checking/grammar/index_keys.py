"""Keys by which text is found, made without reading it as sentences."""

import re

from uradori.checking.languages import english, japanese
from uradori.checking.reading import plain

_ENGLISH = re.compile(
    rf"{english.CAMEL}|[A-Za-z]+[0-9][A-Za-z0-9]*|(?<![A-Za-z])[A-Z](?![A-Za-z])|[^\W\d_\u3000-\u9fff]{{2,}}"
)
_HYPHENATED = re.compile(r"\b[A-Za-z]+-[A-Za-z]+")
_DIGITS = re.compile(r"\d[\d,.]*")


def index_keys(text: str) -> set[str]:
    """Those of its words, of the concepts that single words stand for, and of its digits."""
    text = plain(text).replace("\u00ad", "")
    words = {*_ENGLISH.findall(text.replace(".", "") if "U." in text else text), *_HYPHENATED.findall(text)}
    keys = {english.stem(word) for word in words} | {f"={english.concept_of(word)}" for word in words}
    keys.update(map(digits_key, _DIGITS.findall(text)))
    if not text.isascii():
        keys.update(japanese.index_keys("".join(text.split())))
    return keys - {"="}


def digits_key(digits: str) -> str:
    """The same for 1,200, 1.2 and 12: a scale may have moved the point."""
    return "#" + re.sub(r"\D", "", digits).strip("0")
