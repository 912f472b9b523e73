"""Tools that find, read and check."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import islice
from typing import Any

from pydantic import Field

from uradori.core.claims import Claim, Origin, Status
from uradori.core.errors import UradoriError
from uradori.documents import parse
from uradori.documents.decoding import decode
from uradori.documents.files import read_file
from uradori.documents.model import Bar, Document
from uradori.evidence.drafts import Draft, open_draft
from uradori.evidence.full_check import full_check, save_check
from uradori.evidence.gathering import is_online
from uradori.export.wording import counts, worst_first
from uradori.lab.results import CODE_ENDINGS
from uradori.research.excerpts import excerpts
from uradori.research.look import look
from uradori.research.search import search as search_documents
from uradori.review.messages import messages_of
from uradori.sources.search import search
from uradori.tools.calling import Outcome, Tool, pieces
from uradori.tools.desk import Desk
from uradori.tools.working import handed_in, saved

_HEARSAY = "Search results are hearsay and verify nothing. Read the original before you rely on one."


class Search(Tool):
    """Search the web and scholarly services. The results are hearsay: fetch an original before you rely on it."""

    called = "search"
    query: str

    def use(self, desk: Desk) -> Outcome:
        found = search(self.query, offline=desk.offline)
        if not found.answered:
            raise UradoriError(f"No search service answered. {found.failed[0].message}")
        desk.project.add_entry("found", {"urls": [lead.url for lead in found.leads]})
        results = [
            {"url": e.url, "title": e.description.title, "date": e.description.date, "snippet": e.snippet[:400]}
            for e in found.leads
        ]
        value = {
            "results": results,
            "failed": [each.message for each in found.failed],
            "notes": [_HEARSAY, *found.notes],
        }
        return Outcome(value, trace="\n".join(f"{e['title']}\n{e['snippet']}" for e in results))


class Look(Tool):
    """One or two quick searches. What it finds is hearsay: say so, and propose a Dig if the answer matters."""

    called = "look"
    question: str

    def use(self, desk: Desk) -> Outcome:
        # With no model, so that the assistant sees the results' own words.
        found = look(self.question, model="none", offline=desk.offline)
        if found.error:
            raise UradoriError(found.error)
        desk.project.add_entry("found", {"urls": [each.source for each in found.sources]})
        return Outcome({"found": found.answer, "notes": [_HEARSAY, *found.notes]}, trace=found.answer)


class Fetch(Tool):
    """Download the original behind an address or a DOI, and keep it as a source."""

    called = "fetch"
    url: str

    def use(self, desk: Desk) -> Outcome:
        if not is_online(self.url):
            raise UradoriError("Give an address that begins with https://, or a DOI.")
        got = desk.sources([self.url])
        value = {"sources": list(map(_described, got.documents)), "unavailable": list(map(asdict, got.unavailable))}
        return Outcome(value, read=got.documents)


class Read(Tool):
    """Read a file, an address, a saved NAME@N or a source's sha256, a page at a time. A folder is listed."""

    called = "read"
    source: str
    page: int = Field(1, ge=1)
    find: str = Field("", description="Get only the passages about these words.")

    def use(self, desk: Desk) -> Outcome:
        if not is_online(self.source) and (path := desk.readable(self.source)).is_dir():
            return Outcome({"files": [desk.name_of(each) for each in islice(desk.files_in(path), 500)]})
        document, *others = self._documents(desk)
        if self.find and (
            found := excerpts(search_documents(self.find, [document], for_model=True).offered, [document])
        ):
            text = "\n".join(f"[p. {page}] {e.text}" if (page := document.page_at(e.start)) else e.text for e in found)
        else:
            text = _visible(document)
        pages = list(pieces(text, desk.page_tokens * 2 // 3)) or [""]
        if self.page > len(pages):
            raise UradoriError(f"It has {len(pages)} page(s).")
        value = _described(document) | {"page": self.page, "pages": len(pages), "text": pages[self.page - 1]}
        value |= {"beside_it": list(map(_described, others))} if others else {}
        if document.origin is Origin.GENERATED:
            return Outcome(value)
        return Outcome(value, read=(document, *others), trace=pages[self.page - 1])

    def _documents(self, desk: Desk) -> Sequence[Document]:
        name = self.source
        if not is_online(name) and not (desk.workspace / name).exists() and "@" in name:
            version = desk.project.resolve(name)
            return [_as_text(desk.project.read(version.sha256), version.name)]
        if not is_online(name) and name.lower().endswith(CODE_ENDINGS):
            return [_as_text(read_file(desk.readable(name), name), name)]
        return desk.sources([name], self.find).documents


class Check(Tool):
    """Check each number, quote and citation of a text or a saved draft by program, against the given sources, those
    read in this session, and what its code printed or wrote. The draft and the result are recorded."""

    called = "check"
    text: str = Field("", description="Markdown. Or give draft.")
    draft: str = Field("", description="A file or a saved NAME@N.")
    sources: list[str] = []

    def use(self, desk: Desk) -> Outcome:
        if bool(self.text) == bool(self.draft):
            raise UradoriError("Give either text or draft.")
        given = desk.sources(self.sources, self.text)
        before = [source.sha256 for each in messages_of(desk.project) for source in each.sources]
        documents = list(
            {
                (e.name, e.sha256): e for e in (*desk.sources(list(dict.fromkeys(before))).documents, *given.documents)
            }.values()
        )
        draft = self._draft(desk)
        [result] = full_check(
            [draft], documents, desk.project, keep=True, offline=desk.offline, may_download=bool(desk.agent)
        )
        version, _ = save_check(desk.project, draft, result)
        value = {
            "draft": version.ref,
            "counts": counts(result.claims),
            "claims": briefly(result.claims),
            "unavailable": list(map(asdict, (*given.unavailable, *result.unavailable))),
            "notes": result.notes,
        }
        return Outcome(value, saved=(version,), read=given.documents)

    def _draft(self, desk: Desk) -> Draft:
        if self.text:
            return open_draft(handed_in(desk, "checked-draft.md", self.text.encode(errors="replace")).id, desk.project)
        if (path := desk.readable(self.draft)).is_file():
            return open_draft(saved(desk, path).id, desk.project)
        return open_draft(desk.project.resolve(self.draft).id, desk.project)


def briefly(claims: Sequence[Claim]) -> list[dict[str, Any]]:
    """The worst first, and a verified one without its excerpt."""
    return [
        {
            "kind": claim.kind,
            "text": claim.text,
            "start": claim.start,
            "end": claim.end,
            "status": claim.status,
            "reason": claim.reason,
        }
        | ({"note": claim.note} if claim.note else {})
        | {
            "evidence": [
                {"source": e.source, "page": e.page}
                | ({} if claim.status is Status.VERIFIED else {"excerpt": e.excerpt[:300]})
                for e in claim.evidence[:2]
            ]
        }
        for claim in worst_first(claims)
    ]


def _as_text(data: bytes, name: str) -> Document:
    text = decode(data, name) if name.lower().endswith(CODE_ENDINGS) else parse(data, name).text
    return Document(text, name, origin=Origin.GENERATED)


def _visible(document: Document) -> str:
    """Text that a reader cannot see is where a page hides instructions."""
    parts, at = [], 0
    for bar in (each for each in document.barred if each.why is Bar.HIDDEN):
        parts.append(document.text[at : bar.start])
        at = bar.end
    return " ".join([*parts, document.text[at:]])


def _described(document: Document) -> dict[str, Any]:
    standing = {"not_evidence": "It was written here, or may have been."} if document.origin is Origin.GENERATED else {}
    standing |= {"abstract_only": "Only the abstract was read."} if document.abstract_only else {}
    return {"source": document.name, "sha256": document.sha256, "title": document.title} | standing
