"""One execution, as the log keeps it. Every path is POSIX, and relative to the folder that it ran in."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from uradori.core import shapes
from uradori.record.project import Project


class Ending(StrEnum):
    OK = "ok"
    ERROR = "error"
    INTERRUPTED = "interrupted"
    TIME_CAP = "time-cap"
    MEMORY_CAP = "memory-cap"
    OUTPUT_CAP = "output-cap"
    DIED = "died"
    UNFINISHED = "unfinished"  # it still runs, or uradori itself was killed


@dataclass(frozen=True, slots=True)
class File:
    path: str
    sha256: str
    kept: bool = True  # False for an input that is recorded by hash alone


@dataclass(frozen=True, slots=True)
class Output:
    kind: str  # "stdout", "stderr", "result", "display", "error", or "cut" for the end of what did not fit
    text: str
    data: dict[str, str] = field(default_factory=dict)  # richer forms by media type; pictures in base64


@dataclass(frozen=True, slots=True)
class Printed:
    lines: tuple[int, ...]  # of the cell's own calls that led to it, outermost first
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Cell:
    id: str
    run: str  # the cells of one kernel's life share it
    number: int = 1
    language: str  # "python", "r" or "shell"
    code: str
    file: str = ""  # the script or notebook that it came from
    is_script: bool = False
    arguments: tuple[str, ...] = ()
    author: str = "person"
    folder: str  # absolute, on the machine that ran it
    started: str
    seconds: float = 0
    status: Ending = Ending.UNFINISHED
    failed_line: int = 0  # where known
    outputs: tuple[Output, ...] = ()
    printed: tuple[Printed, ...] = ()
    reads: tuple[File, ...] = ()
    writes: tuple[File, ...] = ()
    made_folders: tuple[str, ...] = ()
    used_network: bool = False
    gaps: tuple[str, ...] = ()  # why something that it read may have been missed
    imported: bool = False  # it is only the sender's word that it ran

    @property
    def name(self) -> str:
        return self.file if self.is_script else f"{self.file} cell {self.number}".strip()


def fingerprint(cell: Cell, written: str = "") -> str:
    """Of its code with what it showed or, given a hash, with a file that it wrote."""
    shown = [
        (e.kind, e.text)
        for e in cell.outputs
        if e.kind in ("result", "display") and not any("image/" in k for k in e.data)
    ]
    stdout = "".join(each.text for each in cell.outputs if each.kind == "stdout")
    printed = [(each.lines, each.text) for each in cell.printed]
    return hashlib.sha256(json.dumps([cell.code, written or [stdout, shown, printed]]).encode()).hexdigest()


def session_log(project: Project) -> list[Cell]:
    logged = project.executions()
    return shapes.load(list[Cell], logged) if logged else []


def cell_json(cell: Cell) -> dict[str, Any]:
    shape = asdict(cell)
    return {
        name: shape[name]
        for name in ("number", "language", "file", "arguments", "code", "status", "outputs", "started", "seconds")
    }
