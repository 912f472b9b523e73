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
from pathlib import PurePosixPath
from typing import NamedTuple

from uradori.documents.model import Document, Span
from uradori.research.passages import Paragraph, Passage
from uradori.research.terms import Terms

_HEADING, _NEIGHBOUR, _PARAGRAPH, _DOCUMENT = 0.8, 0.6, 0.4, 0.1  # what a term is worth there; in the passage, 1
_BACKGROUND = 500  # unseen passages, so that a file of three sentences has rare and common words too
_LENGTH = 0.1  # BM25's b; small, because a sentence does not grow by repeating itself
_LONE = 0.75  # one term in common may be chance
_PRIOR = 1.15  # for each sign of an answer that is not a term
_FINISHED = re.compile(r"""[.!?。．！？]["'”’」』)）\d\[\]]*$""")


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
    prior: float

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
        return terms.in_text("|".join(document.text[start:end] for start, end in spans))

    title = terms.in_text(f"{document.title}|{PurePosixPath(document.name).stem}")
    found = []
    for paragraph in paragraphs:
        own = [terms.in_text(passage.text) | in_spans(passage.head) for passage in paragraph.passages]
        around = _union(own), title | in_spans(paragraph.headings)
        found += [(p, own[i], _union(own[max(0, i - 1) : i + 2]), *around) for i, p in enumerate(paragraph.passages)]
    anywhere = _union(paragraph | headings for *_, paragraph, headings in found)
    # A document's first sentence says what its title names.
    return [Held(*each, anywhere, _prior(each[0], terms, bool(title) and not i)) for i, each in enumerate(found)]


def rank(terms: Terms, held: Sequence[Held]) -> list[Match]:
    """The passages of the documents that hold any term, best first."""
    counts = Counter(term for each in held for term in each.own)
    rarity = {term: math.log((len(held) + _BACKGROUND) / (counts[term] + 1)) for term in terms.weights}
    weights = {term: weight * rarity[term] for term, weight in terms.weights.items()}
    return sorted(_matches([each for each in held if each.document], weights), key=lambda match: -match.score)


def _matches(held: Sequence[Held], weights: dict[str, float]) -> Iterator[Match]:
    whole = sum(weights.values())
    usual_length = sum(each.passage.end - each.passage.start for each in held) / max(1, len(held))
    for each in held:
        coverage = math.fsum(weights[term] * each.worth(term) for term in each.document) / whole
        coverage *= _LONE if len(each.paragraph | each.headings) == 1 else 1
        excess = max(0, (each.passage.end - each.passage.start) / usual_length - 1)
        yield Match(each.passage, coverage * each.prior / (1 + _LENGTH * excess), coverage)


def _prior(passage: Passage, terms: Terms, introduces: bool) -> float:
    says_something = passage.is_row or bool(_FINISHED.search(passage.text))  # unlike a line of a table of contents
    return float(_PRIOR ** (says_something + introduces + terms.answer_signs(passage.text)))


def _union(sets: Iterable[frozenset[str]]) -> frozenset[str]:
    return frozenset[str]().union(*sets)
