"""The data folder's OS lock. It is taken through SQLite, which has a shared file lock on every platform."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import apsw

PATIENCE_MS = 60_000


@contextmanager
def locked(folder: Path, *, exclusive: bool = False) -> Iterator[None]:
    """Shared for whoever reads or adds blobs; exclusive for whoever changes the layout under them."""
    with closing(apsw.Connection(str(folder / "lock"))) as lock:
        lock.set_busy_timeout(PATIENCE_MS)
        lock.execute("BEGIN EXCLUSIVE" if exclusive else "BEGIN; SELECT count(*) FROM sqlite_schema").fetchall()
        yield
