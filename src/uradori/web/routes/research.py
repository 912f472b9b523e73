"""Look, Dig and Report."""

import tempfile
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel

from uradori.core import settings
from uradori.core.ids import new_id
from uradori.export import paper
from uradori.jobs import control
from uradori.record.errors import UnknownRefError
from uradori.record.jobs import Job
from uradori.record.project import Project
from uradori.research import dig, report
from uradori.research.look import look
from uradori.research.result import chosen, newest, result_json
from uradori.web import markup
from uradori.web.routes.content import Source, attachment
from uradori.web.site import Open

router = APIRouter(tags=["research"])

_TOLD = ("searched", "downloaded", "exchange", "skipped", "round")


class Asking(BaseModel):
    question: str
    sources: list[Source] = []
    web: bool = False


class Change(BaseModel):
    add: list[Source] = []
    text: str = ""


class Settling(BaseModel):
    version: str  # the one that the person has read
    accept: list[str] = []
    reason: str = ""
    sign: str | None = None


@router.get("/research")
def list_research(project: Open) -> dict[str, Any]:
    looks = [
        {"id": e.about, "level": "look", "state": "finished", "question": e.data["question"], "created": e.created}
        for e in project.project_entries("look")
    ]
    digs = [_standing(project, job) for job in (*project.jobs("dig"), *project.jobs("long-review"))]
    return {"results": sorted([*looks, *digs], key=lambda each: each["created"], reverse=True)}


@router.post("/looks")
def make_look(project: Open, given: Asking) -> dict[str, Any]:
    """Unlike the command's, its answer is kept, so that it has an address."""
    found = look(given.question, [each.given(project) for each in given.sources], offline=settings.is_offline())
    shape: dict[str, Any] = asdict(found) | {"id": new_id(), "asked": given.model_dump()}
    project.add_entry("look", shape, about=shape["id"])
    return shape


@router.get("/looks/{id}")
def get_look(project: Open, id: str) -> dict[str, Any]:
    for kept in project.project_entries("look", id):
        return kept.data | {"html": markup.markdown(kept.data["answer"])}
    raise UnknownRefError("There is no such Look.")


@router.post("/digs")
def start_dig(project: Open, given: Asking) -> dict[str, Any]:
    """A worker takes it up, and outlives the server."""
    writer, inspector = dig.models(None, None, settings.is_offline())
    job, _ = dig.start(
        project, given.question, [each.given(project) for each in given.sources], writer, inspector, web=given.web
    )
    control.detach(project, job)
    return _standing(project, job)


@router.get("/digs/{id}")
def get_dig(project: Open, id: str) -> dict[str, Any]:
    job = project.job(id)
    steps = [name for name in project.step_names(job.id) if name.startswith(_TOLD)]
    return _standing(project, job) | {"steps": steps, "error": control.error_of(project, job)}


@router.post("/digs/{id}/cancel")
def cancel_dig(project: Open, id: str) -> None:
    control.cancel(project, project.job(id))


@router.post("/digs/{id}/resume")
def resume_dig(project: Open, id: str) -> None:
    control.detach(project, dig.find(project, id))


@router.post("/digs/{id}/report")
def make_report(project: Open, id: str, given: Change) -> dict[str, Any]:
    """Takes a Dig up to a Report, or makes the Report's next version."""
    added = [each.given(project) for each in given.add]
    return result_json(report.report(project, id, added, given.text or None, offline=settings.is_offline()))


@router.post("/digs/{id}/decisions")
def settle_report(project: Open, id: str, given: Settling) -> dict[str, Any]:
    return result_json(report.settle(project, id, given.accept, given.reason, given.sign, given.version))


@router.get("/digs/{id}/export")
def export_dig(project: Open, id: str, format: Literal["md", "html", "docx", "pdf", "bib", "ris"]) -> Response:
    version, dossier = chosen(project, id)
    with tempfile.TemporaryDirectory() as folder:
        paper.export(project, dossier, target := Path(folder, f"export.{format}"))
        return Response(
            target.read_bytes(),
            media_type="application/octet-stream",
            headers=attachment(f"{Path(version.name).stem}.{format}"),
        )


def _standing(project: Project, job: Job) -> dict[str, Any]:
    state, found = control.state_of(project, job), None
    with suppress(UnknownRefError):  # its artifact has been deleted
        found = newest(project, job.id, "report") or newest(project, job.id, "result")
    shape = {"id": job.id, "state": state, "question": job.request["question"], "created": job.created}
    return shape | {
        "level": found[1].level if found else "dig",
        "version": found[0].id if found else None,
        "signed": bool(found and found[1].sign_off and not found[1].imported),
    }
