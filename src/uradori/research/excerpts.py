"""Passages as the words that a reader sees, in a form that can be saved and shown without their documents."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from uradori.documents.model import Bar, Document, Markup, Span, touching
from uradori.evidence.wrapping import unwrapped
from uradori.research.passages import Passage

_SPACE = re.compile(r"(?:[^\S\t\u3000]|[\x00-\x08\x0e-\x1f\x7f-\x9f])+")


@dataclass(frozen=True, slots=True, order=True)
class Excerpt:
    source: int  # which of the Dig's documents
    start: int
    end: int
    text: str  # on one line


def excerpts(passages: Iterable[Passage], documents: Sequence[Document]) -> list[Excerpt]:
    """`passages` in their order, each row below its table's head, and neighbouring sentences as one."""
    tables: dict[object, list[Passage]] = {}
    for passage in _joined(list(passages)):
        tables.setdefault((passage.document, passage.head) if passage.head else passage, []).append(passage)
    found = []
    for rows in tables.values():
        document = rows[0].document
        for span in (*rows[0].head, *(Span(row.start, row.end) for row in rows)):
            found.append(Excerpt(documents.index(document), *span, _words(document, span)))
    return [excerpt for excerpt in dict.fromkeys(found) if excerpt.text]


def _joined(passages: list[Passage]) -> list[Passage]:
    runs: list[tuple[int, Passage]] = []
    for rank, passage in sorted(enumerate(passages), key=lambda each: (id(each[1].document), each[1].start)):
        if runs and _continues(runs[-1][1], passage):
            best, run = runs.pop()
            rank, passage = min(best, rank), replace(run, end=passage.end)
        runs.append((rank, passage))
    return [run for _, run in sorted(runs, key=lambda each: each[0])]


def _continues(before: Passage, after: Passage) -> bool:
    document = before.document
    if after.document is not document or before.is_row or after.is_row:
        return False
    in_one_block = len(touching(document.blocks, before.start, after.end)) == 1
    return in_one_block and not document.text[before.end : after.start].strip()


def _words(document: Document, span: Span) -> str:
    layout = document.layout(*span)
    hidden = [Markup(bar.start, bar.end, " ") for bar in layout.barred if bar.why is Bar.HIDDEN]
    pieces, at = [], span.start
    for change in sorted([*layout.markup, *hidden]):
        pieces += [document.text[at : change.start], change.shown if change.start >= at else ""]
        at = max(at, change.end)
    return _SPACE.sub(" ", unwrapped("".join(pieces) + document.text[at : span.end])).strip()
