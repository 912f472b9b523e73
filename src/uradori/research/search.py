"""The passages that bear on a question, or none."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from operator import attrgetter

from uradori.core.claims import Origin
from uradori.core.progress import Progress, silent
from uradori.documents.model import Bar, Barred, Document, Table, touching
from uradori.research.languages import language_of, vocabulary
from uradori.research.passages import Passage, paragraphs
from uradori.research.ranking import Held, Match, held_in, rank
from uradori.research.terms import Terms

_CLOSE = 0.5  # of the best score: a passage or a document below it is beside the point
_CLOSE_ROW = 0.9  # of its table's best row: the header alone makes every row a fair match
_QUOTED, _QUOTED_CHARACTERS = 10, 900  # what a person reads at a glance
_BESIDE = (-1, 1, -2, 2)  # sentences from the best one
_OFFERED = 150  # passages, to a model


@dataclass(frozen=True, slots=True)
class Findings:
    best: tuple[Passage, ...] = ()  # to quote, best first
    offered: tuple[Passage, ...] = ()  # for a model to read, best first
    sizes: Mapping[Document, int] = field(default_factory=dict)  # of each document that matches, in passages


def search(
    question: str, documents: Sequence[Document], *, for_model: bool = False, progress: Progress = silent
) -> Findings:
    terms = Terms(question)
    searched = {}
    for done, document in enumerate(documents):
        progress("Searching", done, len(documents))
        if document.origin is not Origin.GENERATED:
            searched[document] = _Searched(document, terms)
    while True:
        matches = rank(terms, [held for each in searched.values() for held in each.held])
        findings = _chosen(question, matches, for_model)
        # Only a PDF page's layout shows its hidden text and tables. It is dear, so it is asked of the chosen alone.
        changed = [each.look_closer((*findings.best, *findings.offered)) for each in searched.values()]
        if not any(changed):
            return findings


def search_widely(
    question: str, queries: Sequence[str], documents: Sequence[Document], progress: Progress = silent
) -> Findings:
    """For a model. Other wordings, and other languages, find what the question's own words do not."""
    found = [search(each, documents, for_model=True, progress=progress) for each in dict.fromkeys([question, *queries])]
    offered = dict.fromkeys(each for rank in zip_longest(*(one.offered for one in found)) for each in rank if each)
    counts, matching = Counter(each.document for each in offered), {each for one in found for each in one.sizes}
    sizes = {each: max(counts[each], *(one.sizes.get(each, 0) for one in found)) for each in matching}
    return Findings(next((one.best for one in found if one.best), ()), tuple(offered), sizes)


class _Searched:
    def __init__(self, document: Document, terms: Terms) -> None:
        self._document, self._terms = document, terms
        self._pages: set[int] = set()
        self._hidden: list[Barred] = []
        self._tables: list[Table] = []
        self.held = self._search()

    def look_closer(self, chosen: Sequence[Passage]) -> bool:
        """Whether the layout of the chosen passages' pages changed what this document offers."""
        document = self._document
        if document.geometry is None:
            return False
        ends = [end for passage in chosen if passage.document is document for end in (passage.start, passage.end - 1)]
        pages = {document.page_at(end) or 1 for end in ends} - self._pages
        self._pages |= pages
        layouts = [document.geometry.layout(page) for page in sorted(pages)]
        hidden = [bar for layout in layouts for bar in layout.barred if bar.why is Bar.HIDDEN]
        tables = [table for layout in layouts for table in layout.tables]
        if hidden or tables:
            self._hidden += hidden
            self._tables += tables
            self.held = self._search()
        return bool(hidden or tables)

    def _search(self) -> list[Held]:
        return held_in(self._document, paragraphs(self._document, self._hidden, self._tables), self._terms)


def _chosen(question: str, matches: Sequence[Match], for_model: bool) -> Findings:
    least_coverage = vocabulary(language_of(question))["least_coverage"]
    close = [match for match in matches if match.score >= _CLOSE * matches[0].score]
    if not any(match.coverage >= least_coverage for match in close[:_QUOTED]):
        return Findings()
    best = _at_a_glance(close)
    best += tuple(_setting(best, matches))
    if not for_model:
        return Findings(best)
    # A model also gets the rest of a matching document, where the answer may stand in other words.
    matching = {match.passage.document for match in matches if match.coverage >= least_coverage}
    offered = [match.passage for match in matches if match.passage.document in matching]
    return Findings(best, tuple(offered[:_OFFERED]), Counter(each.document for each in offered))


def _at_a_glance(matches: Sequence[Match]) -> tuple[Passage, ...]:
    chosen: dict[str, Passage] = {}
    best_rows: dict[object, float] = {}
    for match in matches:
        passage = match.passage
        if len(chosen) == _QUOTED or sum(map(len, chosen)) >= _QUOTED_CHARACTERS:
            break
        best_row = best_rows.setdefault((passage.document, passage.head), match.score) if passage.head else 0
        if match.score >= _CLOSE_ROW * best_row:
            chosen.setdefault(passage.text, passage)
    return tuple(chosen.values())


def _setting(chosen: Sequence[Passage], matches: Sequence[Match]) -> Iterator[Passage]:
    """As far as there is room, what the best passage leans on.

    A sentence leaves unsaid what was named before it, in Japanese most of all, and that is often what was asked.
    """
    room = _QUOTED_CHARACTERS - sum(len(passage.text) for passage in chosen)
    for passage in _leaned_on(chosen[0], [match.passage for match in matches]):
        if len(passage.text) <= room and passage.text not in (each.text for each in chosen):
            room -= len(passage.text)
            yield passage


def _leaned_on(best: Passage, passages: Sequence[Passage]) -> list[Passage]:
    """The sentences beside it, nearest first, and an opening sentence that says what the title names."""
    if best.is_row:
        return []
    document = best.document
    prose = sorted(
        (each for each in passages if each.document is document and not each.is_row), key=attrgetter("start")
    )
    at = prose.index(best)
    beside = [prose[at + step] for step in _BESIDE if 0 <= at + step < len(prose)]
    block = touching(document.blocks, best.start, best.end)
    paragraph = [each for each in beside if touching(block, each.start, each.end)]
    opening = prose[:1] if document.title and document.title.casefold() in prose[0].text.casefold() else []
    return list(dict.fromkeys(paragraph + opening))
