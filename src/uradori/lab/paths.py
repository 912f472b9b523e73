"""Paths that must stay inside a folder, and the bytes that they lead to."""

import hashlib
import os
import stat
from collections.abc import Iterable
from io import BufferedReader
from pathlib import Path

from uradori.core.errors import UradoriError


def is_within(path: str, folders: Iterable[str]) -> bool:
    return any(path == folder or path.startswith(folder.rstrip(os.sep) + os.sep) for folder in folders)


def relative(path: str | Path, folder: str | Path) -> str:
    return Path(os.path.relpath(path, folder)).as_posix()


def name_in(workspace: Path, path: str | Path) -> str:
    """A file's name as an artifact. Refuses one that lies elsewhere, however it is reached."""
    whole = workspace / path
    if not whole.resolve().is_relative_to(workspace):
        raise UradoriError(f"{path} leads out of {workspace}. Copy the file in, or work in a folder that holds it.")
    if not whole.is_file():
        raise UradoriError(f"{path} is not a file in {workspace}. Check the name.")
    return relative(
        whole.parent.resolve() / whole.name if whole.parent.resolve().is_relative_to(workspace) else whole.resolve(),
        workspace,
    )


def open_exactly(path: str) -> BufferedReader:
    """The ordinary file at a resolved path. Running code may have put a link or a pipe there since it was resolved."""
    if not Path(path).is_file():  # even opening a pipe disturbs its writer
        raise FileNotFoundError(path)
    file = os.fdopen(os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)), "rb")
    opened = Path(f"/proc/self/fd/{file.fileno()}")
    if not stat.S_ISREG(os.fstat(file.fileno()).st_mode) or (opened.is_symlink() and str(opened.readlink()) != path):
        file.close()
        raise FileNotFoundError(path)
    return file


def hash_of(path: str | Path) -> str | None:
    """None for what is not a readable file."""
    try:
        with open_exactly(os.path.realpath(path)) as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def stamp_of(path: str | Path) -> tuple[int, int, int] | None:
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
