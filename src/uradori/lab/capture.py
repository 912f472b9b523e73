"""Which of the files that running code touches are its inputs and outputs, and what they held."""

import hashlib
import os
import re
import threading
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path

import psutil

from uradori.core import settings
from uradori.core.errors import UradoriError
from uradori.lab.cells import Cell, File
from uradori.lab.paths import hash_of, is_within, open_exactly, relative, stamp_of
from uradori.lab.sandbox import MASKED
from uradori.record.project import Project

_SYSTEM: tuple[str, ...] = (
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc",
    "/proc",
    "/sys",
    "/dev",
    "/run",
    "/nix",
    "/snap",
)
_SYSTEM += ("/var/cache", "/var/lib/R", "/opt/homebrew", "/Library", "/System")
NO_DATA = {"__pycache__", ".git", ".ipynb_checkpoints", "site-packages", "node_modules", ".venv", ".cache"}
_SECRETS = (
    ".env",
    ".env.*",
    ".Renviron",
    ".netrc",
    "*.pem",
    "*.key",
    "id_rsa*",
    "id_ed25519*",
    "*credentials*",
    "*secret*",
)
_COMPILED = re.compile(r"__pycache__/([^/.]+)\.[^/]+\.pyc$")
_REHASHED_BYTES = 100_000_000


@dataclass(frozen=True, slots=True)
class Bounds:
    """Where the inputs of one process may lie."""

    workspace: Path
    not_inputs: tuple[str, ...]  # its environment, its scratch folder and the record
    granted: tuple[str, ...] | None  # None without a sandbox, when it may read anywhere
    network: bool = False  # granted to a sandbox
    private: tuple[str, ...] = ()  # patterns of paths to record by hash alone


class Capture:
    """Hears of one process's file operations, from the thread that watches it."""

    def __init__(self, project: Project, bounds: Bounds) -> None:
        self._project, self._bounds, self._workspace = project.twin(), bounds, str(bounds.workspace)
        self._most_bytes = settings.number("URADORI_KEEP_MB", 200) * 1_000_000
        self._lock = threading.RLock()
        self._cell: Cell | None = None
        self._seen: dict[str, tuple[object, File]] = {}  # each file as it last was, so that it is hashed once
        self._for_writing: dict[str, bool] = {}  # all that the process ever opened so: it may still hold them
        self._reads: dict[str, tuple[object, File]] = {}
        self._touched: dict[str, bool] = {}  # whether it was surely written, and not just opened so
        self._made: list[str] = []
        self._gaps: list[str] = []
        self._scan: dict[str, object] | None = None
        self._has_connected = False

    def close(self) -> None:
        with self._lock:
            self._cell = None
            self._project.close()

    def begin(self, cell: Cell, is_watched: bool) -> None:
        with self._lock:
            self._cell, self._reads, self._touched, self._made, self._gaps = cell, {}, {}, [], []
            self._has_connected = False
            if not is_watched:
                self._guess(cell)

    def end(self) -> Cell:
        with self._lock:
            assert self._cell is not None
            cell, self._cell, writes = self._cell, None, self._writes()
            for path, (stamp, file) in self._reads.items():
                if path not in self._for_writing and stamp_of(path) not in (stamp, None):
                    self.missed(f"{file.path} was changed by something else while the code ran.")
            others = self._project.executions_beside(cell.id)
            if any(process is None or psutil.pid_exists(process) for process in others):
                self.missed("Another run in the same session overlapped with it.")
            if self._bounds.granted is None:
                self.missed("It ran with no sandbox, so variables, standard input or other programs may have fed it.")
            if self._bounds.network or (self._has_connected and self._bounds.granted is None):
                self.missed("It could use the network, and what came from there is not recorded.")
            return replace(
                cell,
                reads=tuple(file for _, file in self._reads.values()),
                writes=writes,
                made_folders=tuple(dict.fromkeys(self._made)),
                used_network=self._has_connected and (self._bounds.network or self._bounds.granted is None),
                gaps=tuple(dict.fromkeys(self._gaps)),
            )

    def reading(self, path: str) -> None:
        # Python looks only at a module's date if it has compiled it before.
        path = _COMPILED.sub(r"\1.py", path)
        with self._lock:
            if (real := self._counted(path)) and real not in self._reads and not self._touched.get(real):
                self._read(path, real)

    def writing(self, path: str, in_place: bool = False) -> None:
        with self._lock:
            if real := self._counted(path):
                self._touched[real] = self._touched.get(real) or not (in_place and real in self._reads)
                self._for_writing[real] = self._for_writing.get(real, False) or in_place

    def moving(self, old: str, new: str) -> None:
        for file in [Path(old), *Path(old).rglob("*")] if Path(old).is_dir() else [Path(old)]:
            self.reading(str(file))
            self.writing(str(new / file.relative_to(old)))

    def making(self, folder: str) -> None:
        with self._lock:
            if (real := self._counted(folder)) and not Path(real).exists():
                self._made.append(relative(real, self._workspace))

    def connecting(self) -> None:
        self._has_connected = True

    def missed(self, why: str) -> None:
        self._gaps.append(why)

    def _counted(self, path: str) -> str | None:
        """The real path, unless it is part of the system or the environment."""
        bounds = self._bounds
        if self._cell is None or "/site-packages/" in path:
            return None
        real = os.path.realpath(path)
        is_inside = is_within(real, [self._workspace])
        apart = [each for each in bounds.not_inputs if not (is_inside and is_within(self._workspace, [each]))]
        parts = Path(relative(real, self._workspace)).parts
        if is_within(real, apart) or not NO_DATA.isdisjoint(parts):
            return None
        if bounds.granted is not None and any(fnmatch(Path(real).name, each) for each in MASKED):
            return None  # the sandbox hid it, and a re-run must not hand it over
        if is_inside or bounds.granted is not None:
            # A link must not make uradori read, for sandboxed code, what that code cannot.
            return real if is_inside or is_within(real, bounds.granted or ()) else None
        is_setting = real.startswith(f"{Path.home()}{os.sep}.") or re.search(r"\.so(?:\.\d+)*$", real)
        return None if is_setting or is_within(real, _SYSTEM) else real

    def _read(self, path: str, real: str) -> None:
        assert self._cell is not None
        # A link in the workspace is known by its own name, under which a re-run restores what it led to.
        spelled = os.path.normpath(path)
        is_link_inside = is_within(spelled, [self._workspace]) and os.path.realpath(spelled) == real
        name, stamp = relative(spelled if is_link_inside else real, self._workspace), stamp_of(real)
        try:
            with open_exactly(real) as content:
                is_private = any(
                    fnmatch(part, each) for each in self._bounds.private for part in (name, Path(name).name)
                )
                is_secret = any(fnmatch(Path(real).name, each) for each in _SECRETS)
                if (
                    (name == self._cell.file or not (is_private or is_secret))
                    and stamp
                    and stamp[1] <= self._most_bytes
                ):
                    file = File(name, self._project.keep_input(self._cell.id, content))
                elif real in self._seen and self._seen[real][0] == stamp:
                    file = File(name, self._seen[real][1].sha256, kept=False)
                else:
                    file = File(name, hashlib.file_digest(content, "sha256").hexdigest(), kept=False)
        except OSError:
            return None  # nothing is there for the code to read either
        except UradoriError as error:
            return self.missed(f"{name} could not be kept. {error}")
        self._reads[real] = self._seen[real] = stamp, file
        return None

    def _writes(self) -> tuple[File, ...]:
        if self._scan is not None:
            changed = [path for path, stamp in self._scanned().items() if self._scan.get(path) != stamp]
            self._touched |= dict.fromkeys(changed, True)
            self._for_writing |= dict.fromkeys(changed, False)
        writes = []
        for path, is_in_place in self._for_writing.items():
            stamp, (last, before) = stamp_of(path), self._seen.get(path, (None, File("", "")))
            # Writing through a memory map need not change a file's date.
            may_differ = (
                path in self._touched or stamp != last or (is_in_place and stamp and stamp[1] < _REHASHED_BYTES)
            )
            if may_differ and os.path.realpath(path) == path and (sha256 := hash_of(path)):
                self._seen[path] = stamp, File(relative(path, self._workspace), sha256)
                if self._touched.get(path) or sha256 != before.sha256:
                    writes.append(self._seen[path][1])
        return tuple(writes)

    def _guess(self, cell: Cell) -> None:
        """Where the system cannot be asked: the files that the code names, and those that change."""
        self.missed("File operations cannot be watched on this system, so only files that the code names are recorded.")
        self._scan = self._scanned()
        for words in [cell.file, *cell.arguments, *re.findall(r"""(?<=["'])[^"'\n\0]+(?=["'])""", cell.code)]:
            self.reading(str(self._bounds.workspace / words[:255]))

    def _scanned(self) -> dict[str, object]:
        found: dict[str, object] = {}
        for folder, below, files in os.walk(self._workspace):
            below[:] = [
                name
                for name in below
                if name not in NO_DATA and not is_within(f"{folder}{os.sep}{name}", [self._project.folder.as_posix()])
            ]
            found |= {path: stamp_of(path) for name in files for path in [f"{folder}{os.sep}{name}"]}
        return found
