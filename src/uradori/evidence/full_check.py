"""A full check: read the sources, decide each claim of each draft and, if asked, keep it all."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from uradori.checking.check import check_draft, is_copy
from uradori.core.claims import Origin
from uradori.core.progress import Progress, silent
from uradori.documents.model import Document
from uradori.evidence.bibliographies import read_bibliographies
from uradori.evidence.drafts import Draft
from uradori.evidence.gathering import Given, gather
from uradori.evidence.results import CheckResult, check_json, marked
from uradori.record.artifacts import Author, Version
from uradori.record.project import Project

_PAGES_NAMED = 10


def full_check(
    drafts: Sequence[Draft],
    sources: Iterable[Given],
    project: Project | None = None,
    progress: Progress = silent,
    *,
    keep: bool = False,
) -> list[CheckResult]:
    """One result a draft. No draft is evidence, for itself or for another, even from inside a source folder."""
    gathered = gather(sources, project, progress, keep=keep)
    own = {draft.document.sha256 for draft in drafts if draft.data}
    documents = tuple(document for document in gathered.documents if document.sha256 not in own)
    notes = (*_notes(drafts, documents), *_copies(drafts, gathered.documents))
    bibliographies, unread = read_bibliographies(path for draft in drafts for path in draft.bibliographies)
    unavailable = gathered.unavailable + unread
    results = []
    for draft in drafts:
        texts = [bibliographies[path] for path in draft.bibliographies if path in bibliographies]
        claims = check_draft(draft.document, documents, unavailable, texts, progress)
        results.append(CheckResult(claims, unavailable, draft.document, documents, notes))
    return results


def save_check(project: Project, draft: Draft, result: CheckResult) -> tuple[Version, Version]:
    """The draft's version, and that of the result, which names the draft and the sources as its inputs."""
    name = _artifact_name(Path(draft.document.name))
    version = draft.version or project.save_artifact(name, draft.data, author=Author.PERSON)
    inputs = [(version.name, version.sha256), *((source.name, source.sha256) for source in result.sources)]
    content = json.dumps(marked(check_json(result)), ensure_ascii=False, indent=2).encode("utf-8", "backslashreplace")
    return version, project.save_artifact(f"{version.name}.check.json", content, author=Author.PROGRAM, inputs=inputs)


def _artifact_name(path: Path) -> str:
    """A file's path from the working folder, or its bare name if it lies outside."""
    whole, here = path.parent.resolve() / path.name, Path.cwd()
    return whole.relative_to(here).as_posix() if whole.is_relative_to(here) else path.name


def _copies(drafts: Sequence[Draft], documents: Sequence[Document]) -> Iterator[str]:
    for document in documents:
        for draft in drafts:
            is_same = is_copy(document, draft.document) or (draft.data and document.sha256 == draft.document.sha256)
            if is_same and Path(document.name).name != Path(draft.document.name).name:
                yield f"{document.name} has the same text as the draft, so it is not evidence."


def _notes(drafts: Sequence[Draft], documents: Sequence[Document]) -> Iterator[str]:
    for document in (*(draft.document for draft in drafts), *documents):
        if blank := [
            number for number, page in enumerate(document.pages, 1) if not document.text[slice(*page)].strip()
        ]:
            listed = ", ".join(map(str, blank[:_PAGES_NAMED])) + (", …" if len(blank) > _PAGES_NAMED else "")
            yield f"{document.name} has no text on {len(blank)} of {len(document.pages)} pages: {listed}."
    for document in documents:
        if document.origin is Origin.GENERATED:
            yield f"{document.name} was written by a model or by uradori, so it is not evidence."
