"""Models, services, specialists, checks, skills, memory, environments and storage."""

import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel

from uradori.assistant import memory, skills, specialists
from uradori.core import preferences, settings
from uradori.core.keys import without_passwords
from uradori.lab.environments.named import Environments
from uradori.research.doctor import diagnose
from uradori.review.reviewer import own_checks, set_own_checks
from uradori.tools import permissions
from uradori.web.site import Open

router = APIRouter(tags=["settings"])


class Text(BaseModel):
    text: str


class Packages(BaseModel):
    name: str
    language: Literal["python", "r"] = "python"
    packages: list[str] = []


@router.get("/settings")
def get_settings(project: Open) -> dict[str, Any]:
    """Of a key, only whether it is set."""
    return {
        "variables": {name: without_passwords(settings.variable(name)) for name in preferences.KEPT},
        "keys": {name: bool(settings.variable(name)) for name in preferences.KEYS},
        "specialists": list(map(asdict, specialists.specialists_of(project).values())),
        "tools": specialists.TOOLS,
        "checks": own_checks(project),
        "skills": [{"name": each.name, "description": each.description} for each in skills.skills_in(project.folder)],
        "memory": memory.memory_of(project),
        "grants": [each._asdict() for each in permissions.granted(project)],
        "environments": [
            {"name": own.name, "language": own.language, "version": own.version, "packages": own.packages}
            for own in (lock.environment for lock in Environments(project).locks())
        ],
    }


@router.patch("/settings/variables")
def change_variables(project: Open, given: dict[str, str]) -> None:
    preferences.change(project.folder, given)


@router.post("/settings/diagnosis")
def try_everything(project: Open) -> dict[str, Any]:
    """As `uradori doctor`."""
    return {"checks": list(map(asdict, diagnose(None, None, lambda: str(project.folder), False)))}


@router.put("/settings/specialists")
def keep_specialist(project: Open, given: specialists.Specialist) -> None:
    specialists.keep(project, given)


@router.delete("/settings/specialists/{name}")
def remove_specialist(project: Open, name: str) -> None:
    specialists.remove(project, name)


@router.put("/settings/checks")
def set_checks(project: Open, given: list[str]) -> None:
    set_own_checks(project, given)


@router.post("/settings/skills")
def add_skill(project: Open, given: Text) -> None:
    """From the text of a SKILL.md."""
    with tempfile.TemporaryDirectory(prefix=".") as folder:
        Path(folder, "SKILL.md").write_text(given.text, "utf-8")
        skills.add(project.folder, Path(folder))


@router.delete("/settings/skills/{name}")
def remove_skill(project: Open, name: str) -> None:
    skills.remove(project.folder, name)


@router.put("/settings/memory")
def set_memory(project: Open, given: Text) -> None:
    memory.set_memory(project, given.text)


@router.delete("/settings/grants")
def revoke_grant(project: Open, need: permissions.Need, folder: str = "") -> None:
    permissions.keep(project, permissions.Grant(need, folder), False)


@router.put("/settings/environments")
def create_or_install(project: Open, given: Packages) -> None:
    Environments(project).ensure(given.name, given.language, given.packages)


@router.delete("/settings/environments/{name}")
def delete_environment(project: Open, name: str) -> None:
    Environments(project).delete(name)


@router.get("/storage")
def get_storage(project: Open) -> dict[str, Any]:
    def size(pattern: str) -> int:
        return sum(each.lstat().st_size for each in project.folder.glob(pattern))

    used = {
        "record": size("packs/*/*") + size("*.sqlite3*"),
        "environments": size("environments/**/*"),
        "workspaces": size("workspaces/**/*"),
    }
    return {"folder": str(project.folder), "bytes": used, "free": shutil.disk_usage(project.folder).free}


@router.post("/storage/verification")
def verify(project: Open) -> dict[str, Any]:
    return {"damaged": [each._asdict() for each in project.damage()]}
