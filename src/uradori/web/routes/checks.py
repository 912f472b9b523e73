"""Checks, and any checked text with its evidence."""

import json
import re
from dataclasses import replace
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from uradori.core import settings, shapes
from uradori.core.claims import Claim
from uradori.core.errors import UradoriError
from uradori.documents import draft_from_text, parse_draft
from uradori.evidence.dossiers import as_the_senders, dossier_of
from uradori.evidence.drafts import Draft, open_draft
from uradori.evidence.full_check import full_check, save_check
from uradori.evidence.gathering import nothing_read
from uradori.evidence.results import check_json, claim_json
from uradori.evidence.vouching import vouch, vouched
from uradori.record.artifacts import Author, Version
from uradori.record.project import Project
from uradori.research.result import result_json, result_of
from uradori.review.messages import messages_of
from uradori.review.reading import Record
from uradori.web import markup, previews
from uradori.web.routes.content import Source
from uradori.web.site import Here, Open

router = APIRouter(tags=["checks"])


class NewCheck(BaseModel):
    text: str = Field("", max_length=5_000_000, description="A pasted draft, read as Markdown.")
    draft: str = Field("", description="Or a saved version's REF.")
    message: str = Field("", description="Or the id of an assistant's message.")
    sources: list[Source] = Field([], description="With none, a saved draft is held to what its session read and ran.")


class Vouching(BaseModel):
    claim: int = Field(ge=0)
    by: str
    note: str = ""


@router.post("/checks")
def make_check(project: Open, given: NewCheck) -> dict[str, Any]:
    """Checks a draft, and keeps it with the result. `id` is the result's."""
    sources: list[Any] = [each.given(project) for each in given.sources]
    draft = _draft(project, given)
    assert draft.version
    project = project.in_session(draft.version.session)
    if not (sources or given.text or dossier_of(project, draft.version)):
        sources = Record(project, offline=True, of=draft.version).sources
    is_a_models = project.is_generated(draft.version.sha256)
    [result] = full_check(
        [draft], sources, project, keep=True, offline=settings.is_offline(), may_download=not is_a_models
    )
    if given.sources and not result.given:
        raise nothing_read(result.unavailable)
    return check_json(result) | {"id": save_check(project, draft, result)[1].id}


@router.get("/checks")
def list_checks(project: Open) -> dict[str, Any]:
    return {"checks": [each._asdict() for each in reversed(project.artifacts()) if _is_check(each)][:30]}


@router.get("/marked/{version}")
def get_marked(site: Here, project: Open, version: str) -> dict[str, Any]:
    """A check's result, a Dig or a Report, with its text as HTML in which the claims can be marked."""
    own = project.resolve(version)
    if dossier := dossier_of(project, own):
        shape, draft, beside = result_json(result_of(own, dossier)), draft_from_text(dossier.answer), None
    elif _is_check(own):
        shape, [read, *_] = json.loads(project.read(own.sha256)), project.parts(own, "inputs")["inputs"]
        draft = parse_draft(project.read(read["sha256"]), read["path"])
        beside = next(
            (each for each in reversed(project.with_content(read["sha256"])) if each.name == read["path"]), None
        )
        if project.standing(own.id) == "imported":
            shape |= {
                "imported": True,
                "claims": list(map(claim_json, as_the_senders(shapes.load(list[Claim], shape["claims"])))),
            }
        shape |= {"level": "check", "draft": read["path"], "draft_version": beside.id if beside else None}
    else:
        raise UradoriError(f"{own.ref} is not the result of a check, a Dig or a Report.")
    shape |= markup.marked(draft, draft.text, shape["claims"], previews.finder(site, project, beside))
    return shape | {"version": own._asdict(), "checked_by": vouched(project, own)}


@router.post("/marked/{version}/checked-by")
def mark_checked(project: Open, version: str, given: Vouching) -> dict[str, Any]:
    vouch(project, own := project.resolve(version), given.claim, given.by, given.note)
    return {"checked_by": vouched(project, own)}


@router.get("/evidence")
def get_evidence(
    site: Here, project: Open, source: str, sha256: str, parser: str, start: int, end: int
) -> dict[str, Any]:
    """The page, table or text around a claim's evidence."""
    return previews.place(site, project, source, sha256, parser, start, end)


def _draft(project: Project, given: NewCheck) -> Draft:
    if given.draft:
        version = project.resolve(given.draft)
        return open_draft(version.id, project)
    said = [each.text for each in messages_of(project) if each.id == given.message] if given.message else [given.text]
    if not (said and said[0].strip()):
        raise UradoriError("There is no draft. Paste its text, or drop its file.")
    data = said[0].encode(errors="replace")
    words = "-".join(re.findall(r"\w+", said[0][:200].lower()))[:40].rstrip("-")
    version = project.save_artifact(
        f"{words or 'draft'}.md", data, author=Author.MODEL if given.message else Author.PERSON
    )
    return Draft(replace(draft_from_text(data.decode()), name=version.name), data, version)


def _is_check(version: Version) -> bool:
    """Only the program's own counts: anybody can write a file that says "verified"."""
    return version.author is Author.PROGRAM and version.name.endswith(".check.json")
