"""What took long to work out, so that the same check is quick the second time. It can be thrown away at any time."""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path

import zstandard

from uradori.core import settings
from uradori.core.ids import new_id

WORTH_KEEPING_SECONDS = 1.0
_MOST_BYTES, _KEPT_DAYS = 500_000_000, 30

_folder: ContextVar[Path | None] = ContextVar("cache", default=None)


@contextmanager
def in_folder(data_folder: Path) -> Iterator[None]:
    token = _folder.set(None if settings.variable("URADORI_NO_CACHE") else data_folder / settings.CACHE)
    try:
        yield
    finally:
        _folder.reset(token)


def is_on() -> bool:
    return _folder.get() is not None


def get(*key: object) -> bytes | None:
    with suppress(OSError, zstandard.ZstdError):
        if (folder := _folder.get()) and folder.exists():
            return zstandard.decompress((folder / _name(key)).read_bytes())
    return None


def put(data: bytes, *key: object) -> None:
    with suppress(OSError):
        if folder := _folder.get():
            folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(mode=0o700, exist_ok=True)
            (unfinished := folder / new_id()).write_bytes(zstandard.ZstdCompressor(write_checksum=True).compress(data))
            unfinished.replace(folder / _name(key))


def trim() -> None:
    with suppress(OSError):
        folder, size = _folder.get(), 0
        for file in sorted(folder.iterdir(), key=lambda each: -each.stat().st_mtime) if folder else ():
            size += file.stat().st_size
            if size > _MOST_BYTES or time.time() - file.stat().st_mtime > _KEPT_DAYS * 86400:
                file.unlink()


def _name(key: tuple[object, ...]) -> str:
    return hashlib.sha256(repr((_code(), key)).encode(errors="backslashreplace")).hexdigest()


@cache
def _code() -> list[tuple[int, int]]:
    """Any change to uradori, or to what is installed beside it, makes all of it void."""
    files = [Path(zstandard.__file__).parents[1]]
    for folder, _, names in sorted(os.walk(Path(__file__).parents[1])):
        files += [Path(folder, name) for name in sorted(names) if name.endswith((".py", ".toml"))]
    return [(status.st_mtime_ns, status.st_size) for status in map(os.stat, files)]
