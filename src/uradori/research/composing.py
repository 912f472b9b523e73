"""From documents, and a model's statements if there are any, to a checked answer and its saved version."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from uradori.core.claims import Claim, Kind, Origin, Status
from uradori.core.progress import Progress
from uradori.documents import draft_from_text
from uradori.documents.exports import MARK
from uradori.documents.model import Document
from uradori.evidence.dossiers import Dossier, NotRead, answer_claims, keep_dossier
from uradori.evidence.kept_sources import Source
from uradori.llm.exchange import Model, ModelError
from uradori.record.artifacts import Author, Version
from uradori.record.project import Project
from uradori.research.answers import as_text, quoted_answer
from uradori.research.caps import CapError
from uradori.research.consulting import Consultant
from uradori.research.excerpts import excerpts
from uradori.research.interpretation import interpreted_answer, without_stray_support
from uradori.research.languages import language_of, phrase
from uradori.research.search import Findings
from uradori.research.writing import Brief, Writing, numbered, writing_request

_MOST_FLAGS = 12


@dataclass(frozen=True, slots=True)
class Composition:
    answer: str
    claims: tuple[Claim, ...] = ()
    cited: tuple[Document, ...] = ()
    basis: tuple[Document, ...] = ()
    withheld: tuple[str, ...] = ()
    not_read: tuple[NotRead, ...] = ()
    notes: tuple[str, ...] = ()
    writing: Writing | None = None

    @property
    def is_empty(self) -> bool:
        return not self.basis

    def into(self, dossier: Dossier) -> Dossier:
        return replace(
            dossier,
            answer=self.answer,
            claims=self.claims,
            sources=tuple(map(Source.of, self.cited)),
            checked_against=tuple(map(Source.of, self.basis)),
            withheld=self.withheld,
            not_read=self.not_read + dossier.not_read,
            notes=dossier.notes + self.notes,
        )


def quoted(
    question: str, findings: Findings, documents: Sequence[Document], lead: str, progress: Progress
) -> Composition:
    """The best passages, under the phrase that `lead` names."""
    language, best = language_of(question), excerpts(findings.best, documents)
    if not best:
        return Composition(phrase(language, "nothing" if documents else "nothing_read") + "\n")
    answer = quoted_answer(phrase(language, lead), best, [each.name for each in documents], language)
    cited = tuple(documents[source] for source in answer.cited)
    return Composition(
        answer.text, answer_claims(draft_from_text(answer.text), answer.text, cited, (), progress), cited, cited
    )


def written(brief: Brief, writing: Writing, documents: Sequence[Document], progress: Progress) -> Composition:
    language, not_read = language_of(brief.question), tuple(_not_read(writing, documents))
    if not writing.statements:
        return Composition(phrase(language, "model_found_nothing") + "\n", not_read=not_read, writing=writing)
    answer = interpreted_answer(writing.statements, writing.shown, [each.name for each in documents], language)
    basis = tuple(documents[source] for source in numbered(writing.shown))
    claims = answer_claims(draft_from_text(answer.text), answer.text, basis, (), progress)
    claims, withheld = without_stray_support(claims, answer, writing.shown)
    cited, answered = tuple(documents[source] for source in answer.cited), {each.reading for each in writing.statements}
    notes = tuple(
        phrase(language, "reading_followed" if number in answered else "reading_left", reading=reading)
        for number, reading in enumerate(brief.readings, 1)
    )
    return Composition(answer.text, claims, cited, basis, withheld, not_read, notes, writing)


def mended(
    first: Composition,
    brief: Brief,
    findings: Findings,
    documents: Sequence[Document],
    consultant: Consultant,
    model: Model,
    progress: Progress,
) -> Composition:
    """The writer's one chance. Its second answer is checked like the first, and stands only if it is no worse."""
    flags = flagged(first.claims)
    if not (flags and first.writing and findings.offered):
        return first
    language, earlier = language_of(brief.question), tuple(each.text for each in first.writing.statements)
    brief = replace(brief, searched=None, earlier=earlier, flagged=flags)
    try:
        writing = consultant.ask(
            "mend", model, partial(writing_request, brief, findings, documents, model.name), Writing
        )
    except (ModelError, CapError) as error:
        return replace(first, notes=(*first.notes, phrase(language, "not_mended", why=str(error))))
    second = written(brief, writing, documents, progress)
    if second.is_empty or _harm(second) > _harm(first):
        return replace(first, notes=(*first.notes, phrase(language, "mended_worse")))
    note = phrase(language, "mended", before=str(_harm(first)[1]), after=str(_harm(second)[1]))
    return replace(second, notes=(*second.notes, note))


def flagged(claims: Sequence[Claim]) -> tuple[str, ...]:
    flags = (f"{c.text}: {c.status}. {c.note}"[:300] for c in claims if c.status is not Status.VERIFIED)
    return tuple(dict.fromkeys(flags))[:_MOST_FLAGS]


def rested_on(claims: Sequence[Claim]) -> list[str]:
    """The sources' words behind an answer. As queries, they find its passages again in any language."""
    stated = (claim for claim in claims if claim.kind is not Kind.CITATION)
    return list(dict.fromkeys(each.excerpt[:200] for claim in stated for each in claim.evidence))[:_MOST_FLAGS]


def heading_of(question: str) -> str:
    return f"# {as_text(question)}"


def save_version(project: Project, dossier: Dossier, author: Author, messages: Sequence[dict[str, str]]) -> Version:
    title = "-".join(re.findall(r"\w+", dossier.question.lower()))[:60].rstrip("-")
    version = project.save_artifact(
        f"{dossier.level}-{title or 'answer'}.md",
        f"<!-- {MARK} -->\n\n{heading_of(dossier.question)}\n\n{dossier.answer}".encode(),
        author=author,
        inputs=[(source.source, source.sha256) for source in dossier.checked_against],
        messages=messages or [{"role": "user", "content": dossier.question}],
    )
    keep_dossier(project, version, dossier)
    return version


def _harm(composition: Composition) -> tuple[int, int]:
    statuses = [claim.status for claim in composition.claims]
    return statuses.count(Status.CONTRADICTED), len(statuses) - statuses.count(Status.VERIFIED)


def _not_read(writing: Writing, documents: Sequence[Document]) -> Iterator[NotRead]:
    for document, unread in zip(documents, writing.unread, strict=False):
        if unread:
            yield NotRead(document.name, document.sha256, "context-window", unread)
        elif unread is None and document.origin is not Origin.GENERATED:
            yield NotRead(document.name, document.sha256, "no-match")
    yield from (NotRead(document.name, document.sha256, "cap") for document in documents[len(writing.unread) :])
