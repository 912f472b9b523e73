"""The words by which quotes and citations are recognised, in every language at once."""

import re
from functools import cache

from uradori.checking.languages import vocabulary

_FILES = ("en-cues", "ja-cues")


@cache
def cues(name: str) -> frozenset[str]:
    """One list, in lower case. In the data files, `_` joins the words of a phrase."""
    return frozenset(word.replace("_", " ") for file in _FILES for word in vocabulary(file).get(name, "").split())


@cache
def any_cue(name: str) -> str:
    """A pattern for any word of a list, in either case. Only words in Latin letters have boundaries."""
    longest_first = sorted(cues(name), key=lambda word: (-len(word), word))
    spaced = "|".join(re.escape(word).replace(r"\ ", r"\s+") for word in longest_first if word.isascii())
    unspaced = "|".join(re.escape(word) for word in longest_first if not word.isascii())
    return f"(?:(?<![A-Za-z])(?i:{spaced or '(?!)'})(?![A-Za-z])|{unspaced or '(?!)'})"
