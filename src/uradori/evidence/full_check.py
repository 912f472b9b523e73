"""A full check: read the sources, decide each claim of each draft and, if asked, keep it all."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from uradori.checking.check import is_copy, read_draft
from uradori.checking.citations.model import Work
from uradori.checking.citations.registered import Lookup
from uradori.core import settings, shapes
from uradori.core.claims import Claim, Origin, Unavailable
from uradori.core.errors import UradoriError
from uradori.core.progress import Progress, silent
from uradori.documents.model import Document
from uradori.evidence.bibliographies import read_bibliographies
from uradori.evidence.cited import look_up_cited
from uradori.evidence.deciding import Question, decided_all
from uradori.evidence.dossiers import dossier_of
from uradori.evidence.drafts import Draft
from uradori.evidence.fetching import Fetcher, Record
from uradori.evidence.gathering import Given, Upload, gather
from uradori.evidence.kept_sources import Source, held
from uradori.evidence.reading import Gathered
from uradori.evidence.refreshing import anew, with_changes
from uradori.evidence.results import CheckResult, check_json, marked
from uradori.record.artifacts import Author, Version
from uradori.record.project import Project

if TYPE_CHECKING:
    from uradori.evidence.executed import Executed

_PAGES_NAMED = 10


def full_check(
    drafts: Sequence[Draft],
    sources: Iterable[Given | Upload],
    project: Project | None = None,
    progress: Progress = silent,
    *,
    keep: bool = False,
    offline: bool = False,
    refresh: bool = False,
    downloads: Record = None,
    may_download: bool = True,
) -> list[CheckResult]:
    """One result a draft. `downloads` keeps what is downloaded when there is no `project`.

    Without `may_download`, registries are asked, but no address that a draft cites is visited.
    """
    if refresh and settings.is_offline(offline):
        raise UradoriError("A refresh downloads the sources anew, which cannot be done offline. Drop one of the two.")
    sources = list(sources)
    sessions = [draft.version.session if draft.version else None for draft in drafts]
    outputs = {session: _outputs_of(session, project) for session in set(sessions)}

    def run(fetcher: Fetcher) -> list[CheckResult]:
        gathered = gather(sources, project, progress, keep=keep, fetcher=fetcher, about=drafts[0].document.text)
        cases = [
            _case(draft, drafts, gathered, not sources, outputs[session], project, fetcher, progress, may_download)
            for draft, session in zip(drafts, sessions, strict=True)
        ]
        decided = decided_all([case.question for case in cases], progress)
        return [case.result(claims) for case, claims in zip(cases, decided, strict=True)]

    record = project or downloads
    if not refresh:
        return run(Fetcher(record, offline=offline))
    return list(map(with_changes, run(Fetcher(record, offline=True)), run(Fetcher(record, fresh=True))))


@dataclass(frozen=True, slots=True)
class _Case:
    question: Question
    result: Callable[[tuple[Claim, ...]], CheckResult]


def _case(
    draft: Draft,
    drafts: Sequence[Draft],
    gathered: Gathered,
    as_before: bool,
    outputs: "Executed | None",
    project: Project | None,
    fetcher: Fetcher,
    progress: Progress,
    may_download: bool,
) -> _Case:
    """No draft is evidence, for itself or for another, even from inside a source folder."""
    dossier = dossier_of(project, draft.version) if project and draft.version else None
    if as_before and project and draft.version:
        earlier = dossier.checked_against if dossier else _last_given(project, draft.version)
        kept = held(project, earlier)
        gathered = anew(kept, fetcher, progress) if fetcher.fresh else Gathered(tuple(kept))
    own = {each.document.sha256 for each in drafts if each.data}
    given = tuple(document for document in gathered.documents if document.sha256 not in own)
    # A file that the session's code wrote is worth what that code is, even when it is given by name.
    trusted = [each for each in given if not (outputs and each.sha256 in outputs.written)]
    trusted += [each for each in outputs.current if each.sha256 not in own] if outputs else []
    bibliographies, unread = read_bibliographies(draft.bibliographies)
    unavailable, texts = gathered.unavailable + unread, list(bibliographies.values())
    if dossier:
        # What a model may have cited on its own is not gone after.
        question = Question(draft.document, given, dossier=dossier)
        lookups, missing, outputs = dict[Work, Lookup](), list[Unavailable](), None
    else:
        read = read_draft(draft.document, trusted, unavailable, texts)
        lookups, missing = look_up_cited(read, fetcher, progress, may_download)
        question = Question(draft.document, trusted, unavailable, texts, lookups)

    def result(claims: tuple[Claim, ...]) -> CheckResult:
        claims = outputs.explained(claims, draft.document) if outputs else claims
        shown = outputs.shown_in(claims) if outputs else []
        documents = tuple(
            dict.fromkeys([*given, *shown, *(each for found in lookups.values() for each in found.documents)])
        )
        notes = (*_notes(drafts, documents), *_copies(drafts, gathered.documents), *_ages(fetcher, documents))
        return CheckResult(
            claims, tuple(dict.fromkeys([*unavailable, *missing])), draft.document, documents, notes, given
        )

    return _Case(question, result)


def _outputs_of(session: str | None, project: Project | None) -> "Executed | None":
    """A draft that is a file has no session but the working folder's."""
    project = project.in_session(session) if project and session else project
    if project is None or not project.has_executions():
        return None
    from uradori.evidence.executed import executed

    return executed(project)


def _last_given(project: Project, version: Version) -> list[Source]:
    checks = project.events(version, "check")
    return shapes.load(list[Source], checks[-1]["sources"]) if checks else []


def _ages(fetcher: Fetcher, documents: Sequence[Document]) -> Iterator[str]:
    if days := [each.retrieval.retrieved[:10] for each in fetcher.reused if each.retrieval and each in documents]:
        remedy = "" if fetcher.fresh else " --refresh downloads them anew."
        yield f"Kept copies stand for {len(days)} of the addresses, the oldest from {min(days)}.{remedy}"


def save_check(project: Project, draft: Draft, result: CheckResult) -> tuple[Version, Version]:
    """The draft's version, and that of the result, which names the draft and the sources as its inputs."""
    name = _artifact_name(Path(draft.document.name))
    version = draft.version or project.save_artifact(name, draft.data, author=Author.PERSON)
    for output in result.sources:
        if output.origin is Origin.EXECUTED and output.format == "markdown":
            project.keep_source(output.name, output.text.encode(), origin=Origin.EXECUTED)
    project.add_event(version, "check", {"sources": [asdict(Source.of(source)) for source in result.given]})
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
        if document.abstract_only:
            yield f"{document.name}: abstract only."
        if document.origin is Origin.GENERATED:
            yield f"{document.name} was written by a model or by uradori, so it is not evidence."
