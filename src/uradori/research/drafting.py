"""A new version of a Report: with the added sources and the person's changes, checked, compared and criticised."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from uradori.checking.check import read_draft
from uradori.checking.citations.addresses import address_key
from uradori.documents import draft_from_text
from uradori.documents.model import Document
from uradori.evidence.disagreements import differing_values, value_of
from uradori.evidence.dossiers import Disagreement, Dossier, Level, answer_claims
from uradori.evidence.fetching import Fetcher
from uradori.evidence.gathering import Given, Upload, gather, nothing_read
from uradori.evidence.kept_sources import Source, held
from uradori.jobs.running import Run
from uradori.llm.exchange import Model, ModelError
from uradori.record.artifacts import Author
from uradori.research import matching
from uradori.research.answers import as_block
from uradori.research.caps import CapError, Caps
from uradori.research.composing import mended, quoted, rested_on, written
from uradori.research.consulting import Consultant
from uradori.research.excerpts import excerpts
from uradori.research.languages import language_of, phrase
from uradori.research.result import Stop
from uradori.research.reviewing import Disagreements, Objections, Review
from uradori.research.search import search, search_widely
from uradori.research.signing import carried_over, still_standing
from uradori.research.writing import Brief, Writing, writing_request

_REVIEW_NOTES = ("not_criticised", "not_compared", "not_inspected", "unfounded", "no_inspector")


class Drafting:
    def __init__(self, run: Run, before: Dossier, author: Author) -> None:
        self._run, self._before, self._language = run, before, language_of(before.question)
        self.author, self.consultant = author, Consultant(run, Caps())
        # These were about the review of the version before, which is made anew.
        past = tuple(phrase(self._language, name, why="\0", count="\0").partition("\0")[0] for name in _REVIEW_NOTES)
        notes = tuple(note for note in before.notes if not note.startswith(past))
        self._dossier = replace(
            before, level=Level.REPORT, sign_off=None, acceptances=(), inspector=None, notes=notes, imported=False
        )
        self._documents = held(run.project, before.consulted)
        self._added: list[Document] = []

    def add(self, sources: Iterable[Given | Upload], offline: bool) -> None:
        project, missing = self._run.project, list(self._dossier.unavailable)
        fetcher = Fetcher(project, offline=offline, fresh=True)
        gathered = gather(sources, project, self._run.progress, fetcher=fetcher, about=self._dossier.question)
        if not gathered.documents:
            raise nothing_read(gathered.unavailable)
        for document in gathered.documents:
            is_whole = not document.abstract_only
            matched = matching.match(document, self._dossier.unavailable) if is_whole else []
            document = matching.standing_for(document, matched[0]) if matched else document
            missing = [each for each in missing if each not in matched]
            self._documents = [each for each in self._documents if not _gives_way(each, document)]
            self._documents.append(document)
            self._added.append(document)
            for each in matched:
                self.note("matched", file=document.name, missing=each.source)
        self._dossier = replace(self._dossier, unavailable=tuple(dict.fromkeys([*missing, *gathered.unavailable])))

    def rewrite(self, model: Model | None) -> None:
        """The answer anew, from all the sources. A person's own text is never rewritten."""
        brief, documents, progress = Brief(self._dossier.question), self._documents, self._run.progress
        findings = search_widely(brief.question, rested_on(self._before.claims), documents, progress)
        if model is None or not findings.offered:
            composition, self.author = quoted(brief.question, findings, documents, "passages", progress), Author.PROGRAM
        else:
            asking = partial(writing_request, brief, findings, documents, model.name)
            writing = self.consultant.ask("write", model, asking, Writing, is_vital=True)
            first = written(brief, writing, documents, progress)
            composition = mended(first, brief, findings, documents, self.consultant, model, progress)
            self.author = Author.MODEL
        if composition.is_empty and self._before.checked_against:
            self.author = Author.MODEL if self._before.model else Author.PROGRAM
            return self.check(self._before.answer)
        self._dossier = replace(
            composition.into(replace(self._dossier, not_read=tuple(e for e in self._dossier.not_read if not e.sha256))),
            model=model.name if model and composition.writing else None,
            stopped_because=Stop.NOTHING_FOUND if composition.is_empty else self._stop(),
        )
        return None

    def check(self, answer: str) -> None:
        """A person has seen every source, so each may support their text."""
        draft = draft_from_text(answer)
        seen = {source.sha256 for source in self._before.checked_against} | {each.sha256 for each in self._added}
        basis = [each for each in self._documents if self.author is Author.PERSON or each.sha256 in seen]
        withheld = tuple(statement for statement in self._before.withheld if statement in answer)
        read = read_draft(draft, basis)
        cited = [read.shelf.tie(work).documents[0] for work in read.references.works if read.shelf.holds(work)]
        self._dossier = replace(
            self._dossier,
            answer=answer,
            claims=answer_claims(draft, answer, basis, withheld, self._run.progress),
            sources=tuple(map(Source.of, dict.fromkeys(cited))),
            checked_against=tuple(map(Source.of, basis)),
            withheld=withheld,
        )

    def finish(self, critic: Model | None) -> Dossier:
        self._dossier = replace(
            self._dossier,
            consulted=tuple(map(Source.of, self._documents)),
            objections=tuple(still_standing(self._before, self._dossier.answer)),
            disagreements=(*self._by_program(), *filter(self._still_differ, self._before.disagreements)),
        )
        if self.author is Author.PERSON:
            self.note("edited")
        if critic and self._dossier.checked_against:
            self._by_model(critic)
        usage = self._before.usage + self.consultant.usage()
        return carried_over(self._before, replace(self._dossier, usage=usage))

    def _by_program(self) -> list[Disagreement]:
        """On the report's numbers, and on those of each source's passages that best match the question."""
        texts = [self._dossier.answer]
        for document in self._documents:
            prose = [passage for passage in search(self._dossier.question, [document]).best if not passage.is_row]
            texts.append("\n\n".join(as_block(each.text) for each in excerpts(prose[:3], [document])))
        return [
            Disagreement(
                message=phrase(
                    self._language, "differ", first=value_of(a), one=a.source, second=value_of(b), other=b.source
                ),
                evidence=(a, b),
                by="program",
            )
            for a, b in differing_values(list(filter(None, texts)), self._documents, self._run.progress)
        ]

    def _by_model(self, critic: Model) -> None:
        dossier, by_hash = self._dossier, {each.sha256: each for each in self._documents}
        documents = list(
            dict.fromkeys(
                [*(by_hash[each.sha256] for each in dossier.sources if each.sha256 in by_hash), *self._documents]
            )
        )
        review = Review(dossier.question, dossier.answer, dossier.claims, documents)
        try:
            asking = partial(review.objections, "criticise", critic.name)
            raised = self.consultant.ask("criticise", critic, asking, Objections).objections
            # The same doubt in other words is no new one.
            aimed_at = {
                each.about
                for each in dossier.objections
                if each.by == critic.name and self._before.level is Level.REPORT
            }
            new = [
                each
                for each in raised
                if not (each.about and each.about in aimed_at) and each not in dossier.objections
            ]
            self._dossier = replace(dossier, objections=(*dossier.objections, *new), inspector=critic.name)
        except (ModelError, CapError) as error:
            self.note("not_criticised", why=str(error))
        if len({passage.document for passage in review.passages}) > 1:
            self._compare(review, critic)

    def _compare(self, review: Review, critic: Model) -> None:
        try:
            found = self.consultant.ask("compare", critic, partial(review.disagreements, critic.name), Disagreements)
        except (ModelError, CapError) as error:
            return self.note("not_compared", why=str(error))
        known = list(map(_places, self._dossier.disagreements))
        new = [each for each in found.disagreements if _places(each) not in known]
        self._dossier = replace(self._dossier, disagreements=(*self._dossier.disagreements, *new))
        return self.note("unfounded", count=str(found.dropped)) if found.dropped else None

    def _still_differ(self, disagreement: Disagreement) -> bool:
        in_hand = {each.sha256 for each in self._documents}
        return disagreement.by != "program" and all(each.sha256 in in_hand for each in disagreement.evidence)

    def _stop(self) -> str:
        was_empty = self._before.stopped_because in (Stop.NOTHING_FOUND, Stop.MODEL_FAILED, Stop.SEARCH_FAILED)
        return Stop.ANSWERED if was_empty else self._before.stopped_because

    def note(self, name: str, **values: str) -> None:
        notes = dict.fromkeys([*self._dossier.notes, phrase(self._language, name, **values)])
        self._dossier = replace(self._dossier, notes=tuple(notes))


def _gives_way(old: Document, new: Document) -> bool:
    """To the same file added again, and an abstract to its full text."""
    if old.name == new.name:
        return True
    if not (old.retrieval and old.retrieval.abstract_only and new.retrieval):
        return False
    return address_key(old.retrieval.asked) == address_key(new.retrieval.asked)


def _places(disagreement: Disagreement) -> set[tuple[str, int]]:
    return {(each.sha256, each.excerpt_start) for each in disagreement.evidence}
