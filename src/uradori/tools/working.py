"""Tools that run code, manage its environments and save what it makes."""

import hashlib
import re
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from uradori.core.errors import UradoriError
from uradori.evidence.executed import results_of
from uradori.lab import rerun, sandbox
from uradori.lab.cells import Cell, Ending, File, session_log
from uradori.lab.code.values import Value, typed_places, without_small_counts
from uradori.lab.environments.named import Environments
from uradori.lab.lineage import provenance_json, provenance_of
from uradori.lab.paths import hash_of, open_exactly
from uradori.lab.provenance import save_file
from uradori.record.artifacts import Author, Version
from uradori.review.messages import for_provenance, messages_of, named_in
from uradori.tools.calling import Outcome, Tool
from uradori.tools.desk import Desk
from uradori.tools.permissions import Grant, Need

_LARGEST = 50_000_000  # bytes of a file that is looked into


class Run(Tool):
    """Run one cell in the session's kernel, in a sandbox that can change only the workspace. Variables last between
    cells. Print each result with a label: only what is printed or written can be verified."""

    called, acts = "run", True
    code: str
    language: Literal["python", "r"] = "python"
    env: str = Field("", description="A named environment.")
    folders: list[str] = Field([], description="Other folders that it must read.")
    network: bool = False

    def use(self, desk: Desk) -> Outcome:
        for folder in self.folders:
            desk.readable(folder)
        if self.network and desk.offline:
            raise UradoriError("uradori is offline, so code cannot have the network.")
        if self.network:
            desk.permissions.require(Grant(Need.NETWORK), self.code)
        held = desk.permissions.held()
        folders = tuple(sorted(grant.folder for grant in held if grant.need is Need.FOLDER))
        walls = sandbox.Sandbox(folders, Grant(Need.NETWORK) in held and not desk.offline)
        before = [
            cell.run for cell in session_log(desk.project) if cell.language == self.language and not cell.is_script
        ]
        at_risk = _at_risk(desk, self.code)
        cell = desk.bench.execute(
            self.code,
            self.language,
            env=self.env or None,
            author=Author.MODEL,
            sandbox=walls,
            may_go_without=_may_go_without(desk),
        )
        _keep_what_was_replaced(desk, at_risk)
        _doubt_what_was_typed(desk, cell)
        if cell.status is Ending.INTERRUPTED:
            desk.stop.set()
        value: dict[str, Any] = {
            "status": cell.status,
            "output": "".join(each.text + "\n" * (each.kind not in ("stdout", "stderr")) for each in cell.outputs),
            "wrote": [file.path for file in cell.writes],
        }
        if before and before[-1] != cell.run:
            value["note"] = "This is a new kernel, so earlier variables are gone."
        return Outcome(value, cell=cell.id, failed=cell.status is not Ending.OK)


class Save(Tool):
    """Save a file of the workspace as a version, with the code that made it. With text, write the file first."""

    called, acts = "save", True
    name: str
    text: str | None = None

    def use(self, desk: Desk) -> Outcome:
        path = desk.writable(self.name)
        data = None if self.text is None else self.text.encode(errors="replace")
        if data is None or (path.is_file() and path.read_bytes() == data):
            version = saved(desk, path)
        else:
            if path.exists() and not desk.project.with_content(hash_of(path) or ""):
                saved(desk, path)  # what it replaces is not lost
            version = handed_in(desk, desk.name_of(path), data)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        return Outcome({"saved": version.ref, "sha256": version.sha256, "written_by": version.author}, saved=(version,))


class Provenance(Tool):
    """Show the code, inputs, environment and reviews behind a saved NAME or NAME@N."""

    called = "provenance"
    ref: str

    def use(self, desk: Desk) -> Outcome:
        shape = provenance_json(provenance_of(desk.project, desk.project.resolve(self.ref)))
        for output in (output for cell in shape["execution_log"] for output in cell["outputs"]):
            del output["data"]
        return Outcome(shape | {"messages": shape["messages"][-5:]})


class Rerun(Tool):
    """Make a saved version again from its recorded code and inputs, and compare."""

    called, acts = "rerun", True
    ref: str

    def use(self, desk: Desk) -> Outcome:
        version = desk.project.resolve(self.ref)
        # Offline, it builds no environment from the lock, which would be an install.
        offline = desk.offline or Grant(Need.INSTALL) not in desk.permissions.held()
        return Outcome(
            asdict(
                rerun.rerun(desk.project, version, rerun.Options(may_go_without=_may_go_without(desk), offline=offline))
            )
        )


class Environment(Tool):
    """List the named environments or, with a name and packages, create one or install into it."""

    called = "environment"
    name: str = ""
    language: Literal["python", "r"] = "python"
    packages: list[str] = []

    def use(self, desk: Desk) -> Outcome:
        named = Environments(desk.project, desk.offline)
        known = {lock.environment.name: lock for lock in named.locks()}
        if not self.name:
            return Outcome(
                {
                    "environments": [
                        {"name": n, "language": e.environment.language, "packages": e.wanted} for n, e in known.items()
                    ]
                }
            )
        desk.permissions.require(Grant(Need.INSTALL), f"{self.name}: {' '.join(self.packages)}")
        made = named.ensure(self.name, self.language, self.packages)
        return Outcome({"environment": made.name, "version": made.version, "packages": len(made.packages)})


def handed_in(desk: Desk, name: str, data: bytes) -> Version:
    """A model's own text, which can never be a source."""
    project = desk.project
    inputs = [(each.name, each.sha256) for each in named_in(project, data.decode()) if each.name != name]
    return project.save_artifact(
        name, data, author=Author.MODEL, inputs=inputs, messages=for_provenance(messages_of(project))
    )


def saved(desk: Desk, path: Path) -> Version:
    """A model's save must not pass for the person's word that a file is theirs."""
    project = desk.project
    desk.doubt_if_new(path, sha256 := hash_of(path) or "")
    log = session_log(project)
    is_ours = project.is_generated(sha256) or any(File(desk.name_of(path), sha256) in cell.writes for cell in log)
    author = Author.PERSON if not is_ours and desk.is_the_persons(path, sha256) else Author.MODEL
    return save_file(project, desk.workspace, path, log, for_provenance(messages_of(project)), author)


def _may_go_without(desk: Desk) -> bool:
    if why := sandbox.why_unavailable():
        desk.permissions.require(Grant(Need.UNSANDBOXED), why)
    return bool(why)


def _doubt_what_was_typed(desk: Desk, cell: Cell) -> None:
    """So that a file of literals is no source in another session either."""
    for file in cell.reads:
        desk.doubt_if_new(desk.workspace / file.path, file.sha256)
    if cell.writes:
        log = session_log(desk.project)
        made = [
            (each.file, each.value) for each in results_of(desk.project, log) if each.file in cell.writes and each.file
        ]
        sound = {
            file.sha256 for file, value in made if value.is_evidence and not _shows(desk.workspace / file.path, value)
        }
        # A copy must not spoil its original.
        sound |= {each.sha256 for each in cell.reads} | {each.sha256 for each in desk.project.sources()}
        for file in (each for each in cell.writes if each.sha256 not in sound):
            desk.project.doubt(file.sha256, "A model's code wrote it, with values that are not from data.")


def _shows(path: Path, value: Value) -> bool:
    """Whether a number that was typed, and is more than a small count, stands in the file."""
    typed = without_small_counts(value.typed)
    try:
        with open_exactly(str(path)) as file:
            return bool(typed and typed_places(file.read(_LARGEST).decode(), typed))
    except (OSError, ValueError):
        return False


def _at_risk(desk: Desk, code: str) -> dict[Path, tuple[bytes, int]]:
    """The files that the code names and of which the record has no copy."""
    found = {}
    for name in set(re.findall(r"""["']([^"'\n]{1,200})["']""", code)):
        with suppress(UradoriError, OSError, ValueError):
            path = desk.writable(name)
            if not path.is_file():
                continue
            desk.doubt_if_new(path, sha256 := hash_of(path) or "")
            if path.stat().st_size <= _LARGEST and not (desk.project.with_content(sha256) or desk.is_known(sha256)):
                found[path] = path.read_bytes(), path.stat().st_ctime_ns
    return found


def _keep_what_was_replaced(desk: Desk, before: dict[Path, tuple[bytes, int]]) -> None:
    for path, (data, changed) in before.items():
        if hash_of(path) != (sha256 := hashlib.sha256(data).hexdigest()):
            is_theirs = not desk.project.is_generated(sha256) and desk.is_the_persons(path, sha256, changed)
            author = Author.PERSON if is_theirs else Author.MODEL
            desk.project.save_artifact(desk.name_of(path), data, author=author)
