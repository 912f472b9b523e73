"""Projects, sessions, and search across them."""

from typing import Any

from fastapi import APIRouter, Query

from uradori.assistant.finding import hits_in
from uradori.export import wording
from uradori.lab import removal
from uradori.record.project import Project
from uradori.web.routes.files import removed
from uradori.web.site import Here, Open

router = APIRouter(tags=["projects"])


@router.get("/projects")
def list_projects(project: Open) -> dict[str, Any]:
    return {"projects": project.projects()}


@router.get("/sessions")
def list_sessions(project: Open) -> dict[str, Any]:
    return {"sessions": [each._asdict() for each in project.sessions()]}


@router.post("/sessions")
def open_session(project: Open) -> dict[str, Any]:
    """Makes the project and the session of the query, if they are new. With none, the server's folder's."""
    return project.session()._asdict() | {"project": project.name}


@router.delete("/sessions")
def delete_session(site: Here, project: Open, session: str, yes: bool = False) -> dict[str, Any]:
    """Without `yes`, it only says what would go."""
    if yes:
        site.sittings.close(project.name, session)
    return removed(removal.of_session(project, session), yes)


@router.delete("/projects")
def delete_project(site: Here, opened: Open, project: str, yes: bool = False) -> dict[str, Any]:
    """Without `yes`, it only says what would go."""
    if yes:
        site.sittings.close(project)
    return removed(removal.of_project(opened), yes)


@router.get("/search")
def search(project: Open, words: str = Query(min_length=1, max_length=200)) -> dict[str, Any]:
    """In every project."""
    hits = []
    for name in project.projects():
        with Project(name, data_dir=project.folder) as each:
            hits += [hit._asdict() for hit in hits_in(each, words)]
    return {"hits": hits}


@router.get("/words", include_in_schema=False)
def get_words() -> dict[str, Any]:
    return {language: wording.words(language) for language in ("en", "ja")}
