"""A project's memory: one text that every conversation is shown, and that the person can edit."""

from uradori.core.errors import UradoriError
from uradori.record.project import Project

LONGEST = 8000


def memory_of(project: Project) -> str:
    kept = project.project_entries("memory")
    return str(kept[-1].data["text"]) if kept else ""


def set_memory(project: Project, text: str) -> None:
    if len(text := text.strip()) > LONGEST:
        raise UradoriError(f"Memory holds {LONGEST:,} characters, and this would make it {len(text):,}. Shorten it.")
    project.add_project_entry("memory", {"text": text})


def remember(project: Project, fact: str) -> None:
    set_memory(project, f"{memory_of(project)}\n- {' '.join(fact.split())}")
