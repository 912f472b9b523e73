"""A long review by a writer and a critic, section by section. Each exchange is saved, so it can be taken up again."""

import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import TypeVar

from uradori.core import shapes
from uradori.core.errors import UradoriError
from uradori.core.progress import Progress, silent
from uradori.documents import draft_from_text
from uradori.documents.model import Document
from uradori.evidence.dossiers import Dossier, Level, Objection, answer_claims
from uradori.evidence.kept_sources import Source, document_of
from uradori.jobs.running import Run, running
from uradori.llm.exchange import Model, Reply, Request, tokens_in
from uradori.record.artifacts import Author
from uradori.record.project import Project
from uradori.research import dig
from uradori.research.answers import as_text
from uradori.research.caps import Caps
from uradori.research.composing import Composition, flagged, save_version, written
from uradori.research.consulting import Asking, Consultant
from uradori.research.languages import language_of, phrase
from uradori.research.result import Result, Stop, link, result_of
from uradori.research.reviewing import Objections, Review
from uradori.research.search import search_widely
from uradori.research.writing import Brief, Writing, numbered, writing_request

T = TypeVar("T")

KIND = "long-review"
_MOST_SECTIONS = 40


@dataclass(frozen=True, slots=True)
class Voice:
    model: Model
    instructions: str

    def asking(self, asking: Asking[T]) -> Asking[T]:
        def in_own_voice(window: int) -> tuple[Request, Callable[[Reply], T]]:
            request, read = asking(window - tokens_in(self.instructions))
            return replace(request, instructions=f"{self.instructions}\n\n{request.instructions}"), read

        return in_own_voice


@dataclass(frozen=True, slots=True)
class _Order:
    question: str
    sections: tuple[str, ...]
    sources: tuple[Source, ...]


@dataclass(frozen=True, slots=True)
class _Section:
    writing: Writing | None = None
    objections: tuple[Objection, ...] = ()


def long_review(
    project: Project,
    title: str,
    sections: Sequence[str],
    documents: Sequence[Document],
    writer: Voice,
    critic: Voice,
    progress: Progress = silent,
) -> Result:
    """The same title, sections and sources take up the review that was left unfinished."""
    if not (0 < len(sections) <= _MOST_SECTIONS and documents):
        raise UradoriError(f"A long review needs sources, and 1 to {_MOST_SECTIONS} sections.")
    order = _Order(dig.tidied(title), tuple(map(dig.tidied, sections)), tuple(map(Source.of, documents)))
    left = [job for job in project.jobs(KIND) if job.result is None and shapes.load(_Order, job.request) == order]
    job = left[-1] if left else project.job(project.start_job(KIND, asdict(order)))
    with running(project, job, progress) as run:
        pair = _Pair(run, order, writer, critic)
        dossier = pair.dossier(
            [run.once(f"section {n}", _Section, partial(pair.section, n)) for n in range(len(sections))]
        )
        version = save_version(run.project, dossier, Author.MODEL, pair.consultant.messages())
        link(project, job.id, "result", version)
        project.finish_job(job.id, {"version": version.id})
    return result_of(version, dossier)


class _Pair:
    def __init__(self, run: Run, order: _Order, writer: Voice, critic: Voice) -> None:
        self._run, self._order, self._writer, self._critic = run, order, writer, critic
        self._documents = [document_of(run.project, each) for each in order.sources]
        share, usual = max(1, len(order.sections) / 2), Caps()
        self.consultant = Consultant(run, Caps(usual.seconds * share, int(usual.tokens * share), usual.usd * share))

    def section(self, number: int) -> _Section:
        """Written, checked, criticised, revised once, and criticised again."""
        heading = self._order.sections[number]
        brief = Brief(f"{self._order.question}: {heading}")
        findings = search_widely(heading, [brief.question], self._documents)
        section = _Section()
        for turn in ("draft", "revision") if findings.offered else ():
            asking = self._writer.asking(
                partial(writing_request, brief, findings, self._documents, self._writer.model.name)
            )
            writing = self.consultant.ask(
                f"write the {turn} of section {number + 1}", self._writer.model, asking, Writing, is_vital=True
            )
            if not writing.statements:
                break
            made = written(brief, writing, self._documents, silent)
            section = _Section(writing, self._objections(f"criticise the {turn} of section {number + 1}", brief, made))
            doubts = (*flagged(made.claims), *(each.message for each in section.objections))
            if not doubts:
                break
            brief = replace(brief, earlier=tuple(each.text for each in writing.statements), flagged=doubts)
        return section

    def _objections(self, purpose: str, brief: Brief, made: Composition) -> tuple[Objection, ...]:
        review = Review(brief.question, made.answer, made.claims, list(dict.fromkeys([*made.cited, *self._documents])))
        asking = self._critic.asking(partial(review.objections, "criticise", self._critic.model.name))
        return self.consultant.ask(purpose, self._critic.model, asking, Objections, is_vital=True).objections

    def dossier(self, sections: Sequence[_Section]) -> Dossier:
        question, language = self._order.question, language_of(self._order.question)
        whole = written(
            Brief(question),
            _joined([each.writing for each in sections if each.writing], len(self._documents)),
            self._documents,
            silent,
        )
        lead, *blocks = whole.answer.rstrip().split("\n\n")
        parts = [lead]
        for heading, section in zip(self._order.sections, sections, strict=True):
            count = len(section.writing.statements) if section.writing else 0
            parts += [f"## {as_text(heading)}", *(blocks[:count] or [phrase(language, "model_found_nothing")])]
            blocks = blocks[count:]
        answer = "\n\n".join([*parts, *blocks]) + "\n"
        claims = answer_claims(draft_from_text(answer), answer, whole.basis, whole.withheld)
        return replace(whole, answer=answer, claims=claims, not_read=()).into(
            Dossier(
                id=self._run.job.id,
                level=Level.DIG,
                question=question,
                answer="",
                consulted=self._order.sources,
                objections=tuple(objection for each in sections for objection in each.objections),
                inspector=self._critic.model.name,
                stopped_because=Stop.NOTHING_FOUND if whole.is_empty else Stop.ANSWERED,
                model=self._writer.model.name,
                usage=self.consultant.usage(),
            )
        )


def _joined(writings: Sequence[Writing], documents: int) -> Writing:
    """Each section's prompt numbered the sources in its own way."""
    shown = tuple(sorted({excerpt for each in writings for excerpt in each.shown}))
    statements = []
    for writing in writings:
        new = {old: numbered(shown).index(source) + 1 for old, source in enumerate(numbered(writing.shown), 1)}
        for each in writing.statements:
            # A number that the section was not shown stays outside the list, so that it leads to no source.
            text = re.sub(r"\[(\d+)\]", lambda marker: f"[{new.get(int(marker[1]), 0)}]", each.text)  # noqa: B023
            statements.append(replace(each, text=text, sources=tuple(new.get(number, 0) for number in each.sources)))
    return Writing(tuple(statements), (), shown, (0,) * documents)
