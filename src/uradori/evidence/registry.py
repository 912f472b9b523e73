"""The registries' answers about cited works, asked for or recalled from the record."""

import datetime
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING

from uradori.checking.citations.model import Work
from uradori.checking.citations.registered import Lookup, compare, gives_whole_doi
from uradori.core import shapes
from uradori.core.claims import Evidence, Obstacle, Origin, Reason
from uradori.core.clock import now
from uradori.core.errors import UnreachedError
from uradori.core.progress import Progress
from uradori.core.works import Description, Registration, Retrieval
from uradori.documents.files import Original
from uradori.documents.model import Document, Span
from uradori.documents.places import evidence_at
from uradori.evidence.fetching import Fetcher
from uradori.evidence.reading import Reader

if TYPE_CHECKING:
    from uradori.sources.registries import Record

_FRESH_FOR = datetime.timedelta(days=1)  # a work can be retracted on any day
_GIVE_UP_AFTER = 5  # failures in a row


@dataclass(frozen=True, slots=True)
class _Answer:
    at: str
    registration: Registration | None = None
    evidence: tuple[Evidence, ...] = ()


def registered(works: Sequence[Work], fetcher: Fetcher, progress: Progress) -> dict[Work, Lookup]:
    """By DOI, or by the words of a reference that has none."""
    if not works:
        return {}
    project, reader = fetcher.project, fetcher.reader
    questions = {work.doi or work.text: work for work in works}
    recalled = {asked: project.kept_answer("registry", asked) for asked in questions} if project else {}
    answers = {asked: shapes.load(_Answer, kept) for asked, kept in recalled.items() if kept}
    wanted = [asked for asked in questions if fetcher.fresh or not _is_fresh(answers.get(asked))]
    failures = dict.fromkeys(wanted, "uradori is offline.")
    if wanted and not fetcher.offline:
        asker = _Asker()
        # Crossref allows one request at a time. A thread lets the record be written meanwhile.
        pool = ThreadPoolExecutor(1)
        try:
            replies = pool.map(asker.ask, [questions[asked] for asked in wanted])
            for done, (asked, reply) in enumerate(zip(wanted, replies, strict=True)):
                progress("Looking up references", done, len(wanted))
                if isinstance(reply, UnreachedError):
                    failures[asked] = str(reply)
                    continue
                del failures[asked]
                answers[asked] = (
                    _Answer(now(), reply.registration, _evidence(reply, reader)) if reply else _Answer(now())
                )
                if project:
                    project.keep_answer("registry", asked, asdict(answers[asked]))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    return {
        work: _lookup(work, answers.get(work.doi or work.text), failures.get(work.doi or work.text, ""))
        for work in works
    }


class _Asker:
    """Stops asking once the registries seem to be down, so that a long list does not wait for each time-out."""

    def __init__(self) -> None:
        self._failures: list[UnreachedError] = []

    def ask(self, work: Work) -> "Record | UnreachedError | None":
        from uradori.sources import registries

        if len(self._failures) >= _GIVE_UP_AFTER:
            return self._failures[-1]
        try:
            found = registries.look_up(work.doi) if work.doi else _the_one(work, registries.resembling(work.text))
        except UnreachedError as error:
            if error.reason is not Obstacle.UNREADABLE:
                self._failures.append(error)
            return error
        self._failures.clear()
        return found


def _the_one(work: Work, records: "list[Record]") -> "Record | None":
    same = [record for record in records if compare(work, record.registration)[0] is Reason.REGISTERED]
    # A preprint may be registered beside the retracted article that it became.
    return max(same, key=lambda record: bool(record.registration.retraction), default=None)


def _lookup(work: Work, answer: _Answer | None, failure: str) -> Lookup:
    if answer is None:
        return Lookup(unasked=f"It was not looked up in a registry: {failure}")
    if answer.registration:
        aged = f"As registered on {answer.at[:10]}." if failure else ""
        caution = f"{answer.registration.caution} {aged}".strip()
        return Lookup(registration=replace(answer.registration, caution=caution), evidence=answer.evidence)
    if not work.doi:
        return Lookup(unasked="Crossref has no work that fits the entry. Many works are not in it.")
    if gives_whole_doi(work):
        return Lookup(no_such_doi=True)
    return Lookup(unasked=f"doi.org has no DOI {work.doi}, but that may be only a part of the one that is meant.")


def _is_fresh(answer: _Answer | None) -> bool:
    age = datetime.datetime.fromisoformat(now()) - datetime.datetime.fromisoformat(answer.at) if answer else None
    return age is not None and age < _FRESH_FOR


def _evidence(record: "Record", reader: Reader) -> tuple[Evidence, ...]:
    """The reply is kept like any original, but no number is ever checked against it."""
    described, registry = record.registration.description, record.registration.registry
    link = f"https://doi.org/{described.doi}"
    retrieval = Retrieval(asked=link, url=link, filename="record.json", retrieved=now())
    original = Original(f"{registry} record of {described.doi}", record.reply, None)
    document = reader.read(original, Origin.DOWNLOADED, retrieval, Description(publisher=registry))
    if not isinstance(document, Document):
        return ()
    for words in (*record.registration.titles, described.doi, described.doi.upper()):
        if (start := document.text.find(words)) >= 0:
            return (evidence_at(document, Span(start, start + len(words)), Span(start, start + len(words))),)
    first = Span(document.blocks[0].start, min(document.blocks[0].end, document.blocks[0].start + 200))
    return (evidence_at(document, first, first),)
