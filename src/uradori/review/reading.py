"""The part of a session's record that one review reads."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from uradori.checking.check import claims_of, read_draft
from uradori.checking.draft import Draft
from uradori.core import shapes
from uradori.core.claims import Claim, Origin
from uradori.core.errors import UradoriError
from uradori.core.progress import silent
from uradori.documents import draft_from_text, parse_draft
from uradori.documents.model import Document
from uradori.evidence.cited import look_up_cited
from uradori.evidence.dossiers import dossier_of
from uradori.evidence.executed import Executed, executed
from uradori.evidence.fetching import Fetcher
from uradori.evidence.kept_sources import Source, held
from uradori.evidence.reading import with_true_origin
from uradori.lab.cells import session_log
from uradori.record.artifacts import Author, Version
from uradori.record.project import Project
from uradori.review.messages import Message, messages_of, named_in
from uradori.review.plans import plan_of

PROSE = (".md", ".markdown", ".txt", ".html", ".htm", ".tex", ".docx", ".pdf")


@dataclass(frozen=True, eq=False)
class Subject:
    """Something that was said: a message, or a version that is prose."""

    key: str  # a message's id, or an artifact's name
    document: Document
    shows: tuple[Version, ...]  # the versions that it names
    version: Version | None = None
    message: Message | None = None


@dataclass(frozen=True, eq=False)
class Checked:
    draft: Draft
    claims: tuple[Claim, ...]
    unasked: tuple[str, ...]  # the DOIs about which no registry answered


class Record:
    def __init__(self, project: Project, offline: bool, of: Version | None = None) -> None:
        self.project, self._of = project, of
        self.messages, self.plan, self.log = messages_of(project), plan_of(project), session_log(project)
        session = project.session().name
        self.artifacts = [each for each in project.artifacts() if each.session == session]
        self._fetcher = Fetcher(project, offline=offline)
        self._checked: dict[Subject, Checked] = {}

    @cached_property
    def outputs(self) -> Executed:
        return executed(self.project) if self.log else Executed()

    @cached_property
    def sources(self) -> list[Document]:
        """The originals that were read in the session, or that its drafts were checked against."""
        read = [source for each in self.messages for source in each.sources]
        for version in [self._of] if self._of else filter(is_prose, self.artifacts):
            for check in self.project.events(version, "check")[-1:]:
                read += shapes.load(list[Source], check["sources"])
            read += dossier.checked_against if (dossier := dossier_of(self.project, version)) else ()
        newest = {each.source: each for each in read if each.sha256 not in self.outputs.written}
        found = (with_true_origin(each, self.project) for each in held(self.project, newest.values()))
        return [each for each in found if each.origin is not Origin.GENERATED]

    def said(self, message: Message) -> Subject:
        shows = []
        for link in message.links:
            with suppress(UradoriError):  # it has been deleted since
                shows.append(self.project.resolve(link.id))
        return Subject(message.id, draft_from_text(message.text), tuple(shows), message=message)

    def written(self, version: Version) -> Subject:
        document = parse_draft(self.project.read(version.sha256), version.name)
        named = [document.text, *(link.target for link in document.links)]
        return Subject(version.name, document, tuple(named_in(self.project, "\n".join(named))), version)

    def is_reviewed_unasked(self, version: Version) -> bool:
        """A Dig has had its own check, and a person's draft is reviewed when they ask."""
        is_ours = version.author is Author.MODEL or (version.author is Author.CODE and version.name.endswith(".md"))
        return is_prose(version) and is_ours and not self.project.events(version, "dossier")

    def checked(self, subject: Subject) -> Checked:
        """An address that a model wrote is not visited: it could carry data away."""
        if subject not in self._checked:
            own = subject.version.sha256 if subject.version else ""
            documents = [each for each in (*self.sources, *self.outputs.current) if each.sha256 != own]
            draft = read_draft(subject.document, documents)
            lookups, _ = look_up_cited(draft, self._fetcher, silent, may_download=False)
            draft = read_draft(subject.document, documents, lookups=lookups) if lookups else draft
            cited = [*(work for marker in (*draft.markers, *draft.uncited) for work in marker.works)]
            answered = {work for work, each in lookups.items() if each.registration or each.no_such_doi}
            unasked = tuple(dict.fromkeys(work.doi for work in cited if work.doi and work not in answered))
            self._checked[subject] = Checked(draft, self.outputs.explained(claims_of(draft), subject.document), unasked)
        return self._checked[subject]


def is_prose(version: Version) -> bool:
    """A table counts when it was typed, for then its figures are claims."""
    name = version.name.lower()
    return name.endswith(PROSE) or (name.endswith((".csv", ".tsv")) and version.author is Author.MODEL)
