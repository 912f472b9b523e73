"""How well each passage matches a question.

As in BM25, rare terms weigh most and long passages are held back. A term that a passage lacks still counts in part
when it stands nearby, since "he" and "the survey" lean on the sentence before, the paragraph and the heading.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from uradori.documents.model import Document, Span
from uradori.research.languages import language_of, vocabulary
from uradori.research.passages import Paragraph, Passage
from uradori.research.terms import Terms

_NEIGHBOUR, _PARAGRAPH, _HEADING, _DOCUMENT = 0.6, 0.4, 0.8, 0.1  # what a term is worth there; in the passage, 1
_BACKGROUND = 50  # unseen passages, so that a file of three sentences has rare and common words too
_LENGTH = 0.1  # as BM25's b; small, because a sentence does not grow by repeating itself
_WANTED = 1.15  # for a passage with a figure, when the question asks for one
_DATE = re.compile(r"\d{4}|\d\s*[年月日世]|centur")
_NUMBER = re.compile(
    r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|half|\w+illion)\b|[一二三四五六七八九十百千万億]"
)


@dataclass(frozen=True, slots=True)
class Match:
    passage: Passage
    score: float
    coverage: float  # the share of the question, by weight, that the passage and its context hold


class Held(NamedTuple):
    """The terms that a passage holds, and those that stand around it."""

    passage: Passage
    own: frozenset[str]
    neighbours: frozenset[str]
    paragraph: frozenset[str]
    headings: frozenset[str]
    document: frozenset[str]

    def worth(self, term: str) -> float:
        if term in self.own:
            return 1
        if term in self.headings:
            return _HEADING
        if term in self.neighbours:
            return _NEIGHBOUR
        return _PARAGRAPH if term in self.paragraph else _DOCUMENT


def held_in(document: Document, paragraphs: Iterable[Paragraph], terms: Terms) -> list[Held]:
    @cache
    def in_spans(spans: tuple[Span, ...]) -> frozenset[str]:
        return terms.in_text("\n\n".join(document.text[start:end] for start, end in spans))

    title = terms.in_text(document.title)
    found = []
    for paragraph in paragraphs:
        own = [terms.in_text(passage.text) | in_spans(passage.head) for passage in paragraph.passages]
        around = _union(own), title | in_spans(paragraph.headings)
        found += [(p, own[i], _union(own[max(0, i - 1) : i + 2]), *around) for i, p in enumerate(paragraph.passages)]
    anywhere = _union(paragraph | headings for *_, paragraph, headings in found)
    return [Held(*each, anywhere) for each in found]


def rank(question: str, terms: Terms, held: Sequence[Held]) -> list[Match]:
    """The passages of the documents that hold any term, best first."""
    counts = Counter(term for each in held for term in each.own)
    weights = {
        term: weight * math.log((len(held) + _BACKGROUND) / (counts[term] + 1))
        for term, weight in terms.weights.items()
    }
    return sorted(_matches(held, weights, _wanted(question)), key=lambda match: -match.score)


def _matches(held: Sequence[Held], weights: dict[str, float], wanted: re.Pattern[str] | None) -> Iterator[Match]:
    whole = sum(weights.values())
    usual_length = sum(each.passage.end - each.passage.start for each in held) / max(1, len(held))
    for each in held:
        if each.document:
            text = each.passage.text
            coverage = sum(weights[term] * each.worth(term) for term in sorted(each.document)) / whole
            score = coverage / (1 - _LENGTH + _LENGTH * len(text) / usual_length)
            yield Match(each.passage, score * (_WANTED if wanted and wanted.search(text) else 1), coverage)


def _wanted(question: str) -> re.Pattern[str] | None:
    patterns = vocabulary(language_of(question))
    if re.search(patterns["wants_date"], question.lower()):
        return _DATE
    return _NUMBER if re.search(patterns["wants_number"], question.lower()) else None


def _union(sets: Iterable[frozenset[str]]) -> frozenset[str]:
    return frozenset[str]().union(*sets)
