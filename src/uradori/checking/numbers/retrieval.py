"""Narrows the sources down to the passages and tables that are worth reading closely for one number."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from uradori.checking.languages.words import Part, Word
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.source import Source, digits_key, index_keys
from uradori.checking.numbers.tables.grid import Grid

_BY_WORDS = 10  # passages found by the number's words
_BY_DIGITS = 12  # and by its digits
_PAGES = 4  # of PDFs, whose tables take time to work out
_SHARE_OF_BEST = 0.6
_DIGITS_WORTH = 3.0


class Reach(NamedTuple):
    passages: list[tuple[Source, int]]
    grids: list[tuple[Source, Grid]]


class _Hit(NamedTuple):
    score: float
    source: Source
    passage: int


def reach(assertion: Assertion, sources: Sequence[Source]) -> Reach:
    keys = {key: cue.weight for cue in assertion.cues if cue.word.part is not Part.LIGHT for key in _keys(cue.word)}
    total = sum(len(source.passages) for source in sources)
    for key, weight in keys.items():
        keys[key] = weight * math.log(2 + total / (1 + sum(len(source.postings.get(key, ())) for source in sources)))
    digits = _keys(assertion.mention.words[assertion.mention.at])
    by_words: list[_Hit] = []
    by_digits: list[_Hit] = []
    for source in sources:
        scores: dict[int, float] = {}
        for key, worth in keys.items():
            for passage in source.postings.get(key, ()):
                scores[passage] = scores.get(passage, 0) + worth
        by_words += [
            _Hit(scores[passage], source, passage)
            for passage in heapq.nlargest(4 * _BY_WORDS, scores, scores.__getitem__)
        ]
        counts = Counter(passage for key in digits for passage in source.postings.get(key, ()))
        by_digits += [
            _Hit(scores.get(passage, 0) + _DIGITS_WORTH * count, source, passage) for passage, count in counts.items()
        ]
    numbered = (hit for hit in _best(by_words, 4 * _BY_WORDS) if hit.source.may_hold_number(hit.passage))
    hits = [*_best(by_digits, _BY_DIGITS), *islice(numbered, _BY_WORDS)]
    # Reading a passage closely takes its page's geometry, so those that share far fewer words are let go.
    least = _SHARE_OF_BEST * max((hit.score for hit in hits), default=0)
    hits = [hit for hit in hits if hit.score >= least or hit.source.document.geometry is None]
    passages = list(dict.fromkeys((hit.source, hit.passage) for hit in hits))
    return Reach(passages, list(dict.fromkeys(_grids(sources, keys | dict.fromkeys(digits, _DIGITS_WORTH)))))


def _grids(sources: Sequence[Source], keys: dict[str, float]) -> Iterator[tuple[Source, Grid]]:
    """Every table that is at hand, and those on the PDF pages that have most of the words."""
    pages: dict[tuple[Source, int], float] = {}
    for source in sources:
        yield from ((source, source.grid(table)) for table in source.document.tables if table.cells)
        for key, worth in keys.items():
            for page in source.table_pages(key):
                pages[source, page] = pages.get((source, page), 0) + worth
    for source, page in heapq.nlargest(_PAGES, pages, pages.__getitem__):
        if pages[source, page] < _SHARE_OF_BEST * max(pages.values()):
            break
        tables = source.document.layout(*source.document.pages[page - 1]).tables
        yield from ((source, source.grid(table)) for table in tables if table.cells)


def _best(hits: Sequence[_Hit], count: int) -> list[_Hit]:
    return heapq.nlargest(count, hits, lambda hit: hit.score)


def _keys(word: Word) -> set[str]:
    if word.part is Part.NUMBER:
        return index_keys(word.text) | {digits_key(word.keys[0])}
    return {*word.keys, f"={word.concept}"} - {"="}
