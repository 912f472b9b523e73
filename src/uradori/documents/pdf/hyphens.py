"""Tells a word that was divided at the end of a line from a compound, by the document's own spelling."""

import re
from collections.abc import Iterable
from itertools import pairwise

SOFT_HYPHEN = "\u00ad"
DIVIDED = "\ufffe"  # stands for a hyphen at the end of a line until it has been judged

_TAIL = re.compile(r"[\w-]*")


def settle_hyphens(text: str) -> str:
    """Makes each doubtful hyphen soft or hard. No position moves."""
    pieces = text.split(DIVIDED)
    if len(pieces) == 1:
        return text
    words = _words(text.split())
    settled = [pieces[0]]
    for before, after in pairwise(pieces):
        head, tail = _word_at(before[:-41:-1])[::-1], _word_at(after)
        settled += "-" if _is_compound(head, tail, words) else SOFT_HYPHEN, after
    return "".join(settled)


def _words(tokens: Iterable[str]) -> set[str]:
    return {token.strip(".,;:()“”\"'").lower() for token in set(tokens)}


def _word_at(text: str) -> str:
    found = _TAIL.match(text)
    return found[0] if found else ""


def _is_compound(head: str, tail: str, words: set[str]) -> bool:
    if not (head[-1:].isalpha() and tail[:1].isalpha()):
        return True
    whole = (head + tail).lower()
    if f"{head}-{tail}".lower() in words or whole in words:
        return whole not in words
    if head[-1].isupper() != tail[0].isupper() and len(head) > 1:
        return True
    return "-" in head + tail or all(len(part) > 2 and part.lower() in words for part in (head, tail))
