"""Deleting an artifact, a session or a project: first what it would take with it, then the deed."""

import shutil
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass

from uradori.core.errors import UradoriError
from uradori.lab.bench import made_workspace
from uradori.lab.lineage import dependants
from uradori.record.project import Project
from uradori.record.sessions import Session


@dataclass(frozen=True, slots=True)
class Removed:
    freed_bytes: int
    still_held: dict[str, list[str]]  # for each version whose bytes stay, what holds them


@dataclass(frozen=True, slots=True)
class Removal:
    what: str
    dependants: list[str]
    carry_out: Callable[[], Removed]


def of_artifact(project: Project, name: str) -> Removal:
    newest = project.resolve(name)
    if name == newest.ref:
        raise UradoriError(f"Versions go only together. To delete them all, give {newest.name}.")
    versions = project.in_session(newest.session).versions(newest.name)

    def carry_out() -> Removed:
        freed = project.delete_artifact(newest)
        return Removed(freed, {each.ref: held for each in versions if (held := project.holders(each.sha256))})

    what = f"Delete {newest.name} and its {len(versions)} version(s) from the record. The file in your folder stays."
    return Removal(what, [each.ref for each in dependants(project, versions)], carry_out)


def of_session(project: Project, name: str) -> Removal:
    session = next((each for each in project.sessions() if each.name == name), None)
    if session is None:
        raise UradoriError(f"Project {project.name} has no session named {name}. See `uradori sessions list`.")
    what = (
        f"Delete the messages, log, jobs and unsaved work of session {name}. Its artifacts stay, with their provenance."
    )
    kept = [each.name for each in project.artifacts() if each.session == name]
    return Removal(what, kept, lambda: _with_workspaces(project, [session], lambda: project.delete_session(session)))


def of_project(project: Project) -> Removal:
    if project.name not in project.projects():
        raise UradoriError(f"No project is named {project.name}. See `uradori projects list`.")
    sessions, artifacts = project.sessions(), project.artifacts()
    held = f"{len(sessions)} session(s), {len(artifacts)} artifact(s) and {len(project.sources())} source(s)"
    what = f"Delete project {project.name}: {held}."
    return Removal(what, [each.name for each in artifacts], lambda: _with_workspaces(project, sessions, project.delete))


def _with_workspaces(project: Project, sessions: list[Session], delete: Callable[[], int]) -> Removed:
    names = {each.name for each in sessions}
    with ExitStack() as held:
        for owned in [
            *(owned for each in sessions for owned in (each.id, f"chat-{each.id}")),
            *(job.id for job in project.jobs("dig") if job.session in names),
        ]:
            held.enter_context(project.owning(owned, "Another process is at work there. Stop it first."))
        freed = delete()
        for session in sessions:
            shutil.rmtree(made_workspace(project, session.id), ignore_errors=True)
    return Removed(freed, {})
