"""Where in a document a quotation may be. This only locates: nothing is confirmed here."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, islice
from weakref import WeakKeyDictionary

from uradori.checking.reading import CJK, read_text
from uradori.documents.model import Document, Span, touching

CHUNK = 128  # characters: how closely a place is known
_MOST_PLACES = 40
_MOST_HITS = 300  # a shingle that is commoner than this says little about where to look
_SHINGLES = 10
_NOT_SPELLING = re.compile(r"[\W_]+")
_IS_CJK = re.compile(f"[{CJK}]")


@dataclass(frozen=True, slots=True)
class _Index:
    skeleton: str
    ends: list[int]  # of each chunk of the text, in `skeleton`

    def chunks_with(self, part: str) -> Iterator[int]:
        at = self.skeleton.find(part)
        while at >= 0:
            chunk = bisect_right(self.ends, at)
            yield chunk
            at = self.skeleton.find(part, self.ends[chunk])


_INDEXES: WeakKeyDictionary[Document, _Index] = WeakKeyDictionary()


def skeleton_of(text: str) -> str:
    """Only the letters and digits, so that no line break, hyphen or ligature hides a passage."""
    return _NOT_SPELLING.sub("", unicodedata.normalize("NFKD", text).casefold())


def exact_places(document: Document, text: str) -> Iterator[Span]:
    """The stretches in which the letters and digits of `text` begin."""
    if part := skeleton_of(text):
        yield from map(_span, islice(_index_of(document).chunks_with(part), _MOST_PLACES))


def likely_places(document: Document, text: str) -> list[tuple[float, Span]]:
    """Stretches near which many pieces of `text` stand, each with the share of the pieces that do."""
    part = skeleton_of(text)
    size = max(2, min(6, len(part) // 4)) if _IS_CJK.search(part) else max(4, min(12, len(part) // 4))
    starts = range(0, max(1, len(part) - size + 1), max(1, -(-(len(part) - size) // (_SHINGLES - 1))))
    shingles = {part[start : start + size] for start in starts} - {""}
    reach = len(text) // CHUNK + 1
    votes: Counter[int] = Counter()
    for shingle in shingles:
        chunks = list(islice(_index_of(document).chunks_with(shingle), _MOST_HITS))
        votes.update({near for chunk in chunks for near in range(max(0, chunk - reach), chunk + 1)})
    places: list[tuple[int, int]] = []
    for chunk, count in sorted(votes.items(), key=lambda vote: (-vote[1], vote[0]))[:_MOST_PLACES]:
        if all(abs(chunk - taken) > reach for _, taken in places):
            places.append((count, chunk))
    return [(count / len(shingles), Span(chunk * CHUNK, _span(chunk + reach).end)) for count, chunk in places]


def _span(chunk: int) -> Span:
    return Span(chunk * CHUNK, (chunk + 1) * CHUNK)


def _index_of(document: Document) -> _Index:
    if document not in _INDEXES:
        parts = [skeleton_of(_shown(document, start)) for start in range(0, len(document.text), CHUNK)]
        _INDEXES[document] = _Index("".join(parts), list(accumulate(map(len, parts))))
    return _INDEXES[document]


def _shown(document: Document, start: int) -> str:
    end = min(start + CHUNK, len(document.text))
    markup = touching(document.markup, start, end)
    return read_text(document.text, start, end, markup).text if markup else document.text[start:end]
