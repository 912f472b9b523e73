"""Narrows the sources down to the passages and tables that are worth reading closely for one number."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from uradori.checking.grammar.index_keys import digits_key, index_keys
from uradori.checking.languages.words import Part, Word
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.source import Source
from uradori.checking.numbers.tables.grid import Grid

_BY_WORDS = 10  # passages found by the number's words
_BY_DIGITS = 12  # and by its digits
_NUMBERS = 150  # in all of them
_TABLES = 12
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
    passages = list(_affordable(dict.fromkeys((hit.source, hit.passage) for hit in _best(hits, len(hits)))))
    return Reach(passages, list(dict.fromkeys(_grids(sources, keys | dict.fromkeys(digits, _DIGITS_WORTH)))))


def _grids(sources: Sequence[Source], keys: Mapping[str, float]) -> Iterator[tuple[Source, Grid]]:
    """The tables that have most of the words, and those on the PDF pages that have."""
    tables: Counter[tuple[Source, int]] = Counter()
    pages: Counter[tuple[Source, int]] = Counter()
    for source in sources:
        for key, worth in keys.items():
            tables.update({(source, table): round(100 * worth) for table in source.table_postings.get(key, ())})
            pages.update({(source, page): round(100 * worth) for page in source.pages_with(key)})
    for (source, table), _ in tables.most_common(_TABLES):
        yield source, source.grid(source.document.tables[table])
    best = pages.most_common(_PAGES)
    for (source, page), score in best:
        if score >= _SHARE_OF_BEST * best[0][1]:
            on_page = source.document.layout(*source.document.pages[page - 1]).tables
            yield from ((source, source.grid(table)) for table in on_page if table.cells)


def _affordable(passages: Iterable[tuple[Source, int]]) -> Iterator[tuple[Source, int]]:
    """Each number of a passage is weighed, so lists of figures use up the allowance quickly."""
    numbers = 0
    for source, index in passages:
        if numbers < _NUMBERS:
            numbers += len(source.sentence(index).numbers)
            yield source, index


def _best(hits: Sequence[_Hit], count: int) -> list[_Hit]:
    return heapq.nlargest(count, hits, lambda hit: hit.score)


def _keys(word: Word) -> set[str]:
    if word.part is Part.NUMBER:
        return index_keys(word.text) | {digits_key(word.keys[0])}
    return {*word.keys, f"={word.concept}"} - {"="}
