"""Artifacts, their versions and their provenance."""

import threading
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from uradori.core import settings
from uradori.core.errors import UradoriError
from uradori.documents import limits
from uradori.documents.decoding import decode
from uradori.lab import provenance, removal, rerun
from uradori.lab.bench import made_workspace
from uradori.lab.compare.diffs import diff
from uradori.lab.environments import probing
from uradori.lab.environments.named import Environments
from uradori.lab.lineage import graph_of, provenance_json, provenance_of
from uradori.lab.paths import hash_of
from uradori.record.artifacts import Author, Version
from uradori.record.project import Project
from uradori.review.comments import comments_of
from uradori.web import markup, previews
from uradori.web.routes.content import Received
from uradori.web.site import Here, Open
from uradori.web.sittings import folder_of

router = APIRouter(tags=["files"])

_editing = threading.Lock()
_MOST_LISTED = 200


class CellEdit(BaseModel):
    line: int
    column: int


class Edit(BaseModel):
    text: str = Field(max_length=previews.LARGEST_TEXT)
    cell: CellEdit | None = Field(None, description="Then `text` is this Markdown table cell's.")
    anyway: bool = Field(False, description="Add it even though there is a newer version.")


class Name(BaseModel):
    name: str


@router.get("/artifacts")
def list_artifacts(project: Open, words: str = "", first: int = Query(0, ge=0)) -> dict[str, Any]:
    """The newest version of each, the latest first, 200 at a time."""
    found = [each for each in reversed(project.artifacts()) if words.casefold() in each.name.casefold()]
    return {"artifacts": [each._asdict() for each in found[first : first + _MOST_LISTED]], "total": len(found)}


@router.post("/artifacts")
def upload_artifact(project: Open, name: str, body: Received, to_workspace: bool = False) -> dict[str, Any]:
    """Saves the request's body as a person's version."""
    version = project.save_artifact(name, body, author=Author.PERSON)
    if to_workspace:
        _mirror(project, version, is_new=True)
    return version._asdict()


@router.get("/versions/{version}")
def get_version(site: Here, project: Open, version: str) -> dict[str, Any]:
    own = project.resolve(version)
    every = project.in_session(own.session).versions(own.name)
    near = {*every[-_MOST_LISTED:], *every[max(0, own.version - 50) : own.version + 50]}
    return own._asdict() | {
        "size": project.size_of(own.sha256),
        "url": site.url_of(own.sha256, own.name),
        "versions": [each._asdict() for each in sorted(near, key=lambda each: each.version)],
        "comments": list(map(asdict, comments_of(project, own))),
        "preview": previews.preview(site, project, own),
    }


@router.get("/versions/{version}/diff")
def get_diff(project: Open, version: str, against: str) -> dict[str, Any]:
    old, new = project.resolve(against), project.resolve(version)
    for each in (old, new):
        limits.check_size(each.ref, project.size_of(each.sha256), limits.TEXT_BYTES)
    return asdict(diff(new.name, project.read(old.sha256), project.read(new.sha256))) | {"old": old.ref, "new": new.ref}


@router.post("/versions/{version}/edits")
def edit_version(project: Open, version: str, given: Edit) -> dict[str, Any]:
    """Gives `saved`. If another version has come since this one, it saves nothing and gives `newer`."""
    own = project.resolve(version)
    data = project.read(own.sha256)
    before = decode(data, own.name) if data.strip() else ""
    if given.cell:
        text = markup.with_cell(before, given.cell.line, given.cell.column, given.text)
    else:  # a browser's text box has no carriage returns
        text = given.text.replace("\r\n", "\n").replace("\n", "\r\n") if "\r\n" in before else given.text
    mark = "\ufeff" * (data.startswith(b"\xef\xbb\xbf") and not text.startswith("\ufeff"))
    with _editing:
        if (newest := project.newest_of(own)) != own and not given.anyway:
            return {"saved": None, "newer": newest._asdict()}
        saved = provenance.edited(project, own, (mark + text).encode(errors="replace"))
    _mirror(project, saved)
    return {"saved": saved._asdict(), "newer": None}


@router.post("/versions/{version}/restore")
def restore_version(project: Open, version: str) -> dict[str, Any]:
    _mirror(project, restored := provenance.restore(project, project.resolve(version)))
    return restored._asdict()


@router.put("/versions/{version}/name")
def rename_artifact(project: Open, version: str, given: Name) -> None:
    project.rename(project.resolve(version), given.name)


@router.delete("/versions/{version}/artifact")
def delete_artifact(project: Open, version: str, yes: bool = False) -> dict[str, Any]:
    """Without `yes`, it only says what would go."""
    return removed(removal.of_artifact(project, project.resolve(version).id), yes)


@router.get("/versions/{version}/provenance")
def get_provenance(site: Here, project: Open, version: str) -> dict[str, Any]:
    shape = provenance_json(provenance_of(project, own := project.resolve(version)))
    for each in shape["inputs"]:
        each["url"] = site.url_of(each["sha256"], each["path"]) if each["kept"] else None
    return shape | {"graph": graph_of(project, own)}


@router.get("/versions/{version}/environment-today")
def get_environment_today(project: Open, version: str) -> dict[str, Any]:
    """The environment of the same name, as it is now."""
    if then := provenance.environment_of(project, project.resolve(version)):
        with suppress(UradoriError):
            today = (
                probing.on_the_path(then.language, None)
                if then.name == "default"
                else Environments(project, offline=True).get(then.name, then.language)
            )
            return {"version": today.version, "packages": today.packages}
    return {"version": None, "packages": {}}


@router.post("/versions/{version}/rerun")
def rerun_version(project: Open, version: str) -> dict[str, Any]:
    return asdict(rerun.rerun(project, project.resolve(version), rerun.Options(offline=settings.is_offline())))


def removed(planned: removal.Removal, yes: bool) -> dict[str, Any]:
    return {"what": planned.what, "dependants": planned.dependants} | (asdict(planned.carry_out()) if yes else {})


def _mirror(project: Project, version: Version, is_new: bool = False) -> None:
    """So that the assistant reads what the person sees. Only a file that the record holds is ever replaced."""
    project = project.in_session(version.session)
    workspace = (folder_of(project) or made_workspace(project, project.session().id)).resolve()
    path = (workspace / version.name).resolve()
    is_hidden = any(part.startswith(".") for part in version.name.split("/"))
    if not workspace.exists() or not path.is_relative_to(workspace) or is_hidden:
        return
    if (is_new and not path.exists()) or hash_of(path) in {each.sha256 for each in project.versions(version.name)}:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.writelines(project.stream(version.sha256))
