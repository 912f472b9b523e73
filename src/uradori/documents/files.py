"""From the paths that a person gives to the bytes of each source."""

import hashlib
import os
import stat
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from uradori.core.claims import Obstacle, Unavailable
from uradori.core.errors import UnreadableError
from uradori.documents import archives, limits


@dataclass(frozen=True)
class Original:
    name: str
    data: bytes = field(repr=False)
    path: Path | None = None  # None for a member of a ZIP file

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


def originals(
    paths: Iterable[str | Path], skip: Callable[[Path], bool] = lambda folder: False
) -> Iterator[Original | Unavailable]:
    """Each file once, in a stable order, but for those in a folder to `skip`.

    A file is named by its own name, or by its path from the folder that was given. If that name is taken, it is
    named by its whole path as given.
    """
    visited: set[str] = set()
    names: set[str] = set()
    for given in paths:
        top = Path(os.path.expanduser(given))  # noqa: PTH111 - Path.expanduser raises on a name such as ~draft.md
        for found in _walk(top, visited, skip):
            if isinstance(found, Unavailable):
                yield found
                continue
            name = _legible(found.name if found == top else found.relative_to(top).as_posix())
            name = _legible(found.as_posix()) if name in names else name
            names.add(name)
            yield from _originals_in(found, name)


def read_file(path: Path, name: str) -> bytes:
    """The bytes of one ordinary file. A pipe or a device is refused, since reading it may never end."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "not an ordinary file"
            raise UnreadableError(f"{name} is {kind}. Give the path of a saved file.")
        limits.check_size(name, status.st_size, limits.FILE_BYTES)
        return path.read_bytes()
    except (OSError, ValueError) as error:
        raise _refusal(path, error) from error


def _walk(path: Path, visited: set[str], skip: Callable[[Path], bool]) -> Iterator[Path | Unavailable]:
    try:
        real = os.path.realpath(path)
        if real in visited:
            return
        visited.add(real)
        if not path.is_dir():
            yield path
            return
        children = [] if skip(path) else [child for child in path.iterdir() if not archives.is_clutter(child.name)]
    except (OSError, ValueError) as error:
        refusal = _refusal(path, error)
        yield Unavailable(_legible(str(path)), refusal.reason, str(refusal))
        return
    for child in sorted(children, key=lambda child: child.name):
        yield from _walk(child, visited, skip)


def _originals_in(path: Path, name: str) -> Iterator[Original | Unavailable]:
    try:
        data = read_file(path, name)
    except UnreadableError as error:
        yield Unavailable(name, error.reason, str(error))
        return
    yield from unpacked(data, name, path)


def unpacked(data: bytes, name: str, path: Path | None = None) -> Iterator[Original | Unavailable]:
    """The file itself or, of a ZIP file, its members."""
    for member in archives.members(data, name):
        if isinstance(member, Unavailable):
            yield member
        else:
            yield Original(*member, path if member[0] == name else None)


def _refusal(path: Path, error: Exception) -> UnreadableError:
    shown = _legible(str(path))
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return UnreadableError(f"{shown} does not exist. Check the path.", Obstacle.NOT_FOUND)
    if isinstance(error, PermissionError):
        return UnreadableError(f"{shown} may not be read. Check its permissions.", Obstacle.FORBIDDEN)
    return UnreadableError(f"{shown} could not be opened ({getattr(error, 'strerror', error)}). Check the path.")


def _legible(name: str) -> str:
    """A name that can be stored and printed, and that is the same on macOS."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode("utf-8", "backslashreplace"))
