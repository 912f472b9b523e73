"""Where, in what environment and behind which walls code runs."""

import json
import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from uradori.core import shapes
from uradori.core.keys import without_keys
from uradori.lab import sandbox as bubblewrap
from uradori.lab.capture import Bounds
from uradori.lab.cells import Cell, Printed
from uradori.lab.environments.model import Environment
from uradori.lab.paths import open_exactly
from uradori.lab.processes import INSIDE, Limits
from uradori.lab.sandbox import Sandbox


@dataclass(frozen=True, slots=True, kw_only=True)
class Stage:
    workspace: Path  # resolved
    environment: Environment
    record: Path
    sandbox: Sandbox | None = None
    limits: Limits = field(default_factory=Limits)
    private: tuple[str, ...] = ()
    # For a re-run: the places inside the sandbox that clean folders stand in for. The first is the workspace's.
    disguises: Mapping[str, str] = field(default_factory=dict)


class Scratch:
    """A folder for one process's sockets, notes and installs, which goes when it does."""

    def __init__(self, stage: Stage) -> None:
        self.stage, self.folder = stage, Path(tempfile.mkdtemp(prefix="uradori-")).resolve()
        self.installs, self.notes = self.folder / "installs", self.folder / "notes.json"
        for name in ("installs", "tmp"):
            (self.folder / name).mkdir()
        self.boot = str(shutil.copy(INSIDE / "boot.py", self.folder / "uradori_boot.py"))

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def bounds(self) -> Bounds:
        stage, sandbox = self.stage, self.stage.sandbox
        apart = tuple(
            os.path.realpath(each) for each in (*stage.environment.roots, str(self.folder), str(stage.record))
        )
        return Bounds(
            stage.workspace,
            apart,
            sandbox.folders if sandbox else None,
            bool(sandbox and sandbox.network),
            stage.private,
        )

    def command(self, command: Sequence[str]) -> list[str]:
        stage = self.stage
        if stage.sandbox is None:
            return list(command)
        own = dict(stage.disguises) or {str(stage.workspace): str(stage.workspace)}
        return bubblewrap.wrapped(
            command,
            stage.sandbox,
            writable={"/tmp": str(self.folder / "tmp"), str(self.folder): str(self.folder)} | own,
            readable={path: root for root in stage.environment.roots for path in (root, os.path.realpath(root))},
            start_in=next(iter(own)),
            record=stage.record,
        )

    def variables(self, is_kernel: bool) -> dict[str, str]:
        environment = self.stage.environment
        variables = bubblewrap.variables() if self.stage.sandbox else dict(os.environ)
        if environment.program and (self.stage.sandbox or environment.is_chosen):
            variables["PATH"] = f"{Path(environment.program).parent}{os.pathsep}{variables.get('PATH', '')}"
        if self.stage.sandbox and environment.language == "r":
            variables["R_LIBS"] = os.pathsep.join(environment.libraries)
        if environment.python_path:
            variables["PYTHONPATH"] = environment.python_path
        if is_kernel:
            # What a cell installs goes here, and so lasts until the kernel ends.
            for name in ("PYTHONPATH", "R_LIBS"):
                variables[name] = os.pathsep.join(filter(None, (str(self.installs), variables.get(name))))
            variables |= {"PIP_TARGET": str(self.installs), "IPYTHONDIR": str(self.folder / "ipython")}
        return {"PYTHONUNBUFFERED": "1"} | variables

    def with_notes(self, cell: Cell) -> Cell:
        """What the process noted of its own printing. It is only believed as far as the output bears it out."""
        try:
            with open_exactly(str(self.notes)) as file:
                notes = json.loads(without_keys(file.read(5_000_000).decode()))
            self.notes.unlink()
            printed = shapes.load(tuple[Printed, ...], notes["printed"])
            return replace(cell, printed=printed, failed_line=int(notes["failed_line"]))
        except (OSError, ValueError, LookupError, TypeError):
            return cell
