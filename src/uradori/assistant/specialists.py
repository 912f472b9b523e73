"""Specialists: a name for some instructions, a model and a set of tools."""

import re
from dataclasses import asdict, dataclass

from uradori.core import shapes
from uradori.core.errors import UradoriError
from uradori.record.project import Project

TOOLS = (
    "look",
    "read",
    "check",
    "run",
    "save",
    "environment",
    "provenance",
    "rerun",
    "propose_dig",
    "delegate",
    "long_review",
    "remember",
)
_LONGEST = 20_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Specialist:
    name: str
    instructions: str
    model: str = ""  # the conversation's, unless named
    tools: tuple[str, ...] = TOOLS
    critic: str = ""  # the specialist who criticises what this one writes


def specialists_of(project: Project) -> dict[str, Specialist]:
    newest = {each.about: each.data for each in project.project_entries("specialist")}
    return {name: shapes.load(Specialist, data) for name, data in newest.items() if data}


def named(project: Project, name: str) -> Specialist:
    if found := specialists_of(project).get(name):
        return found
    raise UradoriError(f"No specialist is named {name}. See `uradori specialists list`.")


def keep(project: Project, specialist: Specialist) -> None:
    if not re.fullmatch(r"\w[\w -]{0,59}", specialist.name):
        raise UradoriError(f"{specialist.name!r} cannot name a specialist. Use letters, digits, spaces and hyphens.")
    if not 0 < len(specialist.instructions.strip()) <= _LONGEST:
        raise UradoriError(f"A specialist needs instructions, of at most {_LONGEST:,} characters.")
    if unknown := [each for each in specialist.tools if each not in TOOLS]:
        raise UradoriError(f"There is no tool {unknown[0]}. Choose from {', '.join(TOOLS)}.")
    if specialist.critic == specialist.name:
        raise UradoriError("A writer cannot be its own critic. Name another specialist.")
    if specialist.critic:
        named(project, specialist.critic)
    project.add_project_entry("specialist", asdict(specialist), about=specialist.name)


def remove(project: Project, name: str) -> None:
    if writers := [each.name for each in specialists_of(project).values() if each.critic == named(project, name).name]:
        raise UradoriError(f"{name} is the critic of {writers[0]}. Give that one another critic first.")
    project.add_project_entry("specialist", {}, about=named(project, name).name)
