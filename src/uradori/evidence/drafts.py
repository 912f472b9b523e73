"""A draft from a file, from the record or from pasted text."""

from dataclasses import dataclass
from pathlib import Path

from uradori.core.errors import UradoriError
from uradori.documents import draft_from_text, parse_draft
from uradori.documents.files import read_file
from uradori.documents.model import Document
from uradori.evidence.bibliographies import bibliographies_of
from uradori.record.artifacts import Version
from uradori.record.errors import UnknownRefError
from uradori.record.project import Project


@dataclass(frozen=True, slots=True)
class Draft:
    document: Document
    data: bytes = b""
    version: Version | None = None  # when it came from the record
    bibliographies: tuple[Path, ...] = ()


def pasted_draft(text: str) -> Draft:
    return Draft(draft_from_text(text))


def open_draft(name: str, project: Project | None = None) -> Draft:
    """The file of this name or, if there is none, the project's version that it refers to."""
    path = Path(name)
    if project is None or path.exists():
        data = read_file(path, name)
        document = parse_draft(data, name)
        return Draft(document, data, bibliographies=tuple(bibliographies_of(document, path.parent)))
    try:
        version = project.resolve(name)
    except UnknownRefError:
        raise UradoriError(f"{name} is neither a file nor an artifact. Check the name and the folder.") from None
    data = project.read(version.sha256)
    return Draft(parse_draft(data, version.name), data, version)
