"""From drafts with all that they need to their claims: from the cache, here, or shared out among workers."""

import hashlib
import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace

from uradori.checking.check import claims_of, read_draft
from uradori.checking.citations.model import Work
from uradori.checking.citations.registered import Lookup
from uradori.core import shapes, workers
from uradori.core.claims import Claim, Unavailable
from uradori.core.progress import Progress, silent
from uradori.documents.model import Document
from uradori.evidence import caching
from uradori.evidence.dossiers import Dossier, answer_claims

Claims = tuple[Claim, ...]

_MANY_DRAFTS = 6
_MANY_PAGES, _MANY_BLOCKS = 100, 30  # of PDFs, whose layouts are then most of the work, and of one draft


@dataclass(frozen=True, slots=True)
class Question:
    """It needs nothing but itself, so a worker can answer it."""

    draft: Document
    documents: Sequence[Document]
    unavailable: Sequence[Unavailable] = ()
    bibliographies: Sequence[str] = ()
    lookups: Mapping[Work, Lookup] = field(default_factory=dict)
    dossier: Dossier | None = None
    share: tuple[int, int] = (0, 1)  # of its numbers: which, and of how many

    def answer(self, progress: Progress = silent) -> Claims:
        if self.dossier:
            return answer_claims(self.draft, self.dossier.answer, self.documents, self.dossier.withheld, progress)
        read = read_draft(self.draft, self.documents, self.unavailable, self.bibliographies, self.lookups)
        return claims_of(read, progress, self.share)

    @property
    def key(self) -> object:
        """All on which the answer depends."""
        documents = (
            self.draft,
            *self.documents,
            *(each for found in self.lookups.values() for each in found.documents),
        )
        told = [
            (
                e,
                e.parser,
                hashlib.sha256(e.text.encode(errors="replace")).digest(),
                e.title,
                e.described,
                e.retrieval,
                e.code,
                e.barred,
            )
            for e in documents
        ]
        return told, len(self.documents), self.unavailable, self.bibliographies, self.lookups, self.dossier


def decided_all(questions: Sequence[Question], progress: Progress) -> list[Claims]:
    if not caching.is_on():
        return _answers(questions, progress)
    key = [each.key for each in questions]
    if found := caching.get(key):
        return shapes.load(list[Claims], json.loads(found))
    began, answers = time.monotonic(), _answers(questions, progress)
    if time.monotonic() - began >= caching.WORTH_KEEPING_SECONDS:
        caching.put(json.dumps([list(map(asdict, each)) for each in answers]).encode(), key)
        caching.trim()
    return answers


def _answers(questions: Sequence[Question], progress: Progress) -> list[Claims]:
    count, first = workers.count(), questions[0]
    pages = sum(len(each.pages) for each in first.documents)
    if (
        len(questions) == 1
        and count > 1
        and not first.dossier
        and pages >= _MANY_PAGES
        and len(first.draft.blocks) >= _MANY_BLOCKS
    ):
        progress("Checking", 0, 0)
        parts = workers.spread(Question.answer, [(replace(first, share=(at, count)),) for at in range(count)])
        return [tuple(sorted((claim for part in parts for claim in part), key=lambda each: (each.start, -each.end)))]
    if not workers.is_remote() and (len(questions) < _MANY_DRAFTS or count < 2):
        return [each.answer(progress) for each in questions]
    # One share for each worker, which then indexes the sources once.
    size = -(-len(questions) // count)
    shares = [(questions[at : at + size],) for at in range(0, len(questions), size)]
    return [claims for share in workers.spread(_answered, shares) for claims in share]


def _answered(questions: Sequence[Question]) -> list[Claims]:
    return [each.answer() for each in questions]
