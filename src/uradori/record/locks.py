"""OS locks, which end with their process. They are taken through SQLite, which has them on every platform."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import apsw

from uradori.core.errors import UradoriError

PATIENCE_MS = 60_000
_GLANCE_MS = 500  # whoever only asks who owns a job holds its lock for a moment


@contextmanager
def locked(folder: Path, *, exclusive: bool = False) -> Iterator[None]:
    """Shared for whoever reads or adds blobs; exclusive for whoever changes the layout under them."""
    with closing(apsw.Connection(str(folder / "lock"))) as lock:
        lock.set_busy_timeout(PATIENCE_MS)
        lock.execute("BEGIN EXCLUSIVE" if exclusive else "BEGIN; SELECT count(*) FROM sqlite_schema").fetchall()
        yield


@contextmanager
def owning(folder: Path, job: str, when_busy: str = "") -> Iterator[None]:
    (folder / "owners").mkdir(exist_ok=True)
    with closing(apsw.Connection(str(folder / "owners" / job))) as lock:
        lock.set_busy_timeout(_GLANCE_MS)
        try:
            lock.execute("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE").fetchall()
        except apsw.BusyError:
            raise UradoriError(
                when_busy or f"Another process is at work on {job[:8]}. See `uradori jobs follow {job[:8]}`."
            ) from None
        yield


def is_owned(folder: Path, job: str) -> bool:
    if not (folder / "owners" / job).exists():
        return False
    with closing(apsw.Connection(str(folder / "owners" / job))) as lock:
        try:
            lock.execute("SELECT count(*) FROM sqlite_schema").fetchall()
        except apsw.BusyError:
            return True
    return False
