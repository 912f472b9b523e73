"""A file as a version that holds how it was made, and reading that back."""

import hashlib
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import BinaryIO

from uradori.core import shapes
from uradori.core.errors import UradoriError
from uradori.lab.cells import Cell, File
from uradori.lab.code.slicing import Slicer, inputs_of
from uradori.lab.environments.model import Environment
from uradori.lab.paths import hash_of, name_in, open_exactly
from uradori.record.artifacts import Author, Version
from uradori.record.errors import UnknownRefError
from uradori.record.project import Project

Messages = Sequence[Mapping[str, object]]


def save_file(
    project: Project,
    workspace: Path,
    path: str | Path,
    log: Sequence[Cell],
    messages: Messages = (),
    otherwise: Author = Author.PERSON,
) -> Version:
    """If a cell of `log` wrote these very bytes there, the version holds its slice."""
    name = name_in(workspace, path)
    real = (workspace / name).resolve()
    try:
        with open_exactly(str(real)) as content:
            written = File(real.relative_to(workspace).as_posix(), hash_of(real) or "")
            maker = next(
                (
                    cell
                    for cell in reversed(log)
                    if written in cell.writes and Path(cell.folder) == workspace and not cell.imported
                ),
                None,
            )
            if maker is None:
                return project.save_artifact(name, content, author=otherwise, messages=messages)
            return _save_made(
                project, name, content, Slicer([cell for cell in log if cell.run == maker.run]).slice(maker), messages
            )
    except OSError as error:
        raise UradoriError(f"{name} could not be read ({error.strerror}). Check its permissions.") from None


def _save_made(project: Project, name: str, content: BinaryIO, cells: Sequence[Cell], messages: Messages) -> Version:
    parts = {
        "messages": messages,
        "log": [asdict(replace(cell, printed=())) for cell in cells],
        "environment": project.environment_of(cells[-1].id),
        "inputs": list(map(asdict, inputs_of(cells))),
    }
    return project.save_version(name, content, Author.CODE, parts)


def log_of(project: Project, version: Version) -> list[Cell]:
    logged = project.parts(version, "log").get("log")
    # A version's log holds no notes of who printed what, and a forged one must not lend a re-run any.
    return shapes.load(list[Cell], [each | {"printed": []} for each in logged]) if logged else []


def environment_of(project: Project, version: Version) -> Environment | None:
    described = project.parts(version, "environment").get("environment")
    return shapes.load(Environment, described) if described else None


def maker_of(project: Project, file: File, before: str) -> Version | None:
    """The version that an input was, when it was read."""
    earlier = [each for each in project.with_content(file.sha256) if each.created <= before]
    return max(
        earlier, key=lambda each: (each.name == file.path, each.author is Author.CODE, each.created), default=None
    )


def find(project: Project, given: str) -> Version:
    """A file by its hash, wherever it lies and whatever it is called; or else a REF."""
    sha256 = hash_of(given)
    if found := project.with_content(sha256) if sha256 else []:
        return max(
            found, key=lambda each: (each.author is Author.CODE, each.name == Path(given).as_posix(), each.created)
        )
    if sha256 is None:
        return project.resolve(given)
    try:
        hint = f" It differs from {project.resolve(given).ref}: give that to see the saved version."
    except UnknownRefError:
        hint = " Check --project, or save it with `uradori save`."
    raise UradoriError(f"No version in project {project.name} has the bytes of {given}.{hint}")


def restore(project: Project, version: Version) -> Version:
    """The same bytes and provenance, as the newest version."""
    own = project.in_session(version.session)
    with tempfile.TemporaryFile() as content:
        content.writelines(project.stream(version.sha256))
        content.seek(0)
        restored = own.save_version(version.name, content, version.author, project.parts(version), version.id)
    project.add_event(restored, "restored", {"from": version.id})
    return restored


def edited(project: Project, version: Version, text: bytes) -> Version:
    own = project.in_session(version.session)
    sha256 = hashlib.sha256(text).hexdigest()
    is_an_original = any(each.author is Author.PERSON for each in project.with_content(sha256))
    if project.is_generated(version.sha256) and not is_an_original:
        project.add_project_entry(
            "edited-copy", {"of": version.sha256}, about=sha256
        )  # an edit does not make it a source
    return own.save_artifact(version.name, text, author=Author.PERSON, inputs=[(version.name, version.sha256)])
