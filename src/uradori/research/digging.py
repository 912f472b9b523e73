"""The course of a Dig: plan, then rounds of search, download and writing, then mend and inspect.

Each step is saved as it ends. A later sitting runs this same code, and passes through the saved steps at once.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from uradori.documents.model import Document
from uradori.evidence.dossiers import Dossier, Level
from uradori.evidence.gathering import nothing_read
from uradori.evidence.kept_sources import Source
from uradori.jobs.running import Run
from uradori.llm.exchange import Model, ModelError
from uradori.record.artifacts import Author
from uradori.research import planning
from uradori.research.caps import CapError, Caps
from uradori.research.collecting import Collection, Got
from uradori.research.composing import Composition, mended, quoted, save_version, written
from uradori.research.consulting import Consultant
from uradori.research.languages import language_of, phrase
from uradori.research.planning import Choice, Plan
from uradori.research.result import Result, Stop, link, result_of
from uradori.research.reviewing import Objections, Review
from uradori.research.search import Findings, search, search_widely
from uradori.research.writing import Brief, Writing, writing_request

OUTSIDE = "outside:"  # before an agent's name, where a provider's would stand
_MOST_ROUNDS = 3
_MOST_OFFERED = 40  # search results, to a model
_UNCHOSEN = 12  # results that are downloaded when no model chooses


@dataclass(frozen=True, slots=True, kw_only=True)
class Order:
    """All that a Dig was asked, which is enough for another process to take it up."""

    question: str
    files: Got
    addresses: tuple[str, ...] = ()
    web: bool = False
    model: str | None = None
    review_model: str | None = None
    caps: Caps
    offline: bool = False
    agent: str | None = None  # the outside agent that started it


@dataclass(frozen=True, slots=True)
class _Round:
    writing: Writing | None = None
    queries: tuple[str, ...] = ()  # for the next round
    cap: Stop | None = None


class Digging:
    def __init__(
        self, run: Run, order: Order, model: Model | None, inspector: Model | None, in_hand: Sequence[Document] = ()
    ) -> None:
        self._run, self._order, self._model, self._inspector = run, order, model, inspector
        self._question, self._language = order.question, language_of(order.question)
        self._collection = Collection(run, order.caps, order.files, in_hand, order.offline)
        self._consultant = Consultant(run, order.caps)
        self._brief = Brief(order.question)
        self._writing: Writing | None = None
        self._found: tuple[object, Findings] = (None, Findings())

    def result(self) -> Result:
        for address in self._order.addresses:
            self._collection.take(address, self._question)
        if not (self._order.web or self._collection.documents):
            raise nothing_read(self._collection.unavailable)
        error, stop = None, None
        try:
            stop = self._explore()
        except ModelError as failure:
            error, stop = str(failure), Stop.MODEL_FAILED
        composition = self._compose(stop)
        if stop is Stop.SEARCH_FAILED:
            error = f"No search service answered. {self._collection.unavailable[-1].message}"
        elif composition.is_empty and stop in (None, Stop.ROUND_CAP):
            stop = Stop.NOTHING_FOUND
        dossier = self._inspected(composition.into(self._dossier(stop or Stop.ANSWERED)), composition)
        searches, downloads = len(self._collection.searches), self._collection.downloads
        dossier = replace(dossier, usage=replace(self._consultant.usage(), searches=searches, downloads=downloads))
        self._run.heed_cancel()
        author = Author.MODEL if composition.writing else Author.PROGRAM
        version = save_version(self._run.project, dossier, author, self._consultant.messages())
        link(self._run.project, self._run.job.id, "result", version)
        self._run.fail(error) if error else self._run.project.finish_job(self._run.job.id, {"version": version.id})
        return result_of(version, dossier, error)

    def _explore(self) -> Stop | None:
        plan = self._plan("plan", ()) if self._order.web else Plan(())
        self._brief, queries = Brief(self._question, plan.readings), plan.queries
        if self._order.web:
            queries = queries or planning.plain_plan(self._question).queries
        for number in range(1, _MOST_ROUNDS + 1):
            try:
                done = self._run.once(f"round {number}", _Round, partial(self._round, number, queries))
            except _NoSearchError:
                return Stop.SEARCH_FAILED
            self._writing, queries = done.writing or self._writing, done.queries
            if done.cap or not queries:
                return done.cap
        return Stop.ROUND_CAP

    def _round(self, number: int, queries: Sequence[str]) -> _Round:
        cap = None
        try:
            self._gather(number, queries)
        except CapError as reached:
            cap = reached.stop
        if self._model is None:
            return _Round(cap=cap)
        try:
            writing = self._write(number, self._model)
        except CapError as reached:
            return _Round(cap=reached.stop)
        if cap or not self._order.web:
            return _Round(writing, cap=cap)
        searched = [each.query for each in self._collection.searches]
        wanted = writing.searches if writing else ()
        is_answered = any(each and each.statements for each in (writing, self._writing))
        if not (wanted or is_answered or number == _MOST_ROUNDS):
            wanted = self._plan(f"plan round {number + 1}", searched).queries
        return _Round(writing, tuple(query for query in wanted if query not in searched))

    def _gather(self, number: int, queries: Sequence[str]) -> None:
        if not queries:
            return
        if self._run.saved(f"chosen {number}", Choice) is None:
            self._collection.require_room()
            if self._model and number > 1:
                self._consultant.require_room(self._model)
            for query in queries:
                self._collection.search(query)
            if not (self._collection.documents or any(each.answered for each in self._collection.searches)):
                raise _NoSearchError
        for lead in self._run.once(f"chosen {number}", Choice, partial(self._choose, number, queries)).leads:
            self._collection.download(lead, " ".join([self._question, *queries]))

    def _plan(self, purpose: str, searched: Sequence[str]) -> Plan:
        if self._model:
            asking = partial(planning.plan_request, self._question, searched, self._model.name)
            with suppress(ModelError, CapError):
                return self._consultant.ask(purpose, self._model, asking, Plan)
        return planning.plain_plan(self._question)

    def _choose(self, number: int, queries: Sequence[str]) -> Choice:
        leads = planning.ranked(self._collection.candidates(), [self._question, *queries])
        if self._model and leads:
            asking = partial(planning.choice_request, self._question, leads[:_MOST_OFFERED], self._model.name)
            with suppress(ModelError, CapError):
                choice = self._consultant.ask(f"choose in round {number}", self._model, asking, Choice)
                if choice.leads or self._collection.documents:
                    return choice
        return Choice(tuple(leads[:_UNCHOSEN]))

    def _write(self, number: int, model: Model) -> Writing | None:
        """None when there is nothing new to write from."""
        documents = self._collection.documents
        if (self._writing and len(self._writing.unread) == len(documents)) or not self._findings().offered:
            return None
        searched = tuple(each.query for each in self._collection.searches) if self._order.web else None
        asking = partial(
            writing_request, replace(self._brief, searched=searched), self._findings(), documents, model.name
        )
        has_answer = bool(self._writing and self._writing.statements)
        try:
            writing = self._consultant.ask(f"write in round {number}", model, asking, Writing, is_vital=not has_answer)
        except ModelError:
            if has_answer:
                return None
            raise
        return writing if writing.statements or not has_answer else None

    def _findings(self) -> Findings:
        documents, queries = self._collection.documents, [each.query for each in self._collection.searches]
        if self._found[0] != (len(documents), queries):
            if self._model:
                found = search_widely(self._question, queries, documents, self._run.progress)
            else:
                found = search(self._question, documents, progress=self._run.progress)
            self._found = ((len(documents), queries), found)
        return self._found[1]

    def _compose(self, stop: Stop | None) -> Composition:
        documents, progress = self._collection.documents, self._run.progress
        if stop is Stop.SEARCH_FAILED:
            return Composition(phrase(self._language, "search_failed") + "\n")
        if self._model is None or self._writing is None or stop is Stop.MODEL_FAILED:
            lead = "passages" if self._model is None else "model_failed" if stop is Stop.MODEL_FAILED else "capped"
            return quoted(self._question, self._findings(), documents, lead, progress)
        first = written(self._brief, self._writing, documents, progress)
        return mended(first, self._brief, self._findings(), documents, self._consultant, self._model, progress)

    def _dossier(self, stop: Stop) -> Dossier:
        chosen = [lead for choice in self._run.all("chosen", Choice) for lead in choice.leads]
        agent = self._order.agent
        notes = [phrase(self._language, "outside", agent=agent)] if agent else []
        notes += [phrase(self._language, "no_inspector")] if agent and not self._inspector else []
        return Dossier(
            id=self._run.job.id,
            level=Level.DIG,
            question=self._question,
            answer="",
            consulted=tuple(map(Source.of, self._collection.documents)),
            unavailable=self._collection.unavailable,
            not_read=self._collection.not_downloaded(chosen),
            notes=tuple(dict.fromkeys([*notes, *(note for each in self._collection.searches for note in each.notes)])),
            agent=agent,
            stopped_because=stop,
            model=self._order.model,
        )

    def _inspected(self, dossier: Dossier, composition: Composition) -> Dossier:
        if self._inspector is None or composition.writing is None or composition.is_empty:
            return dossier
        documents = list(dict.fromkeys([*composition.cited, *self._collection.documents]))
        review = Review(self._question, dossier.answer, dossier.claims, documents)
        asking = partial(review.objections, "inspect", self._inspector.name)
        try:
            found = self._consultant.ask("inspect", self._inspector, asking, Objections)
        except (ModelError, CapError) as error:
            return replace(dossier, notes=(*dossier.notes, phrase(self._language, "not_inspected", why=str(error))))
        return replace(dossier, objections=found.objections, inspector=self._inspector.name)


class _NoSearchError(Exception):
    """No service could be asked, which must not pass for nothing found."""
