"""A person's own check of a claim. It is shown beside the status, and never changes it."""

from typing import Any

from uradori.core.clock import now
from uradori.core.errors import UradoriError
from uradori.record.artifacts import Version
from uradori.record.project import Project


def vouch(project: Project, version: Version, claim: int, by: str, note: str) -> None:
    if not 0 < len(by := by.strip()) <= 200 or len(note) > 2000:
        raise UradoriError("Give your name, and a note of at most 2,000 characters.")
    project.add_event(version, "checked-by", {"claim": claim, "by": by, "note": note.strip(), "at": now()})


def vouched(project: Project, version: Version) -> dict[int, dict[str, Any]]:
    return {each["claim"]: each for each in project.events(version, "checked-by")}
