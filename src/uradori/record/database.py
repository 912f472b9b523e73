"""Opening the database, and bringing its schema up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import apsw

from uradori.core.errors import UradoriError
from uradori.record import schema
from uradori.record.locks import PATIENCE_MS, locked

FILE = "uradori.sqlite3"


def connect(folder: Path) -> apsw.Connection:
    db = apsw.Connection(str(folder / FILE))
    try:
        db.set_busy_timeout(PATIENCE_MS)
        with locked(folder):
            is_current = _format_of(db, folder) == len(schema.MIGRATIONS)
        if not is_current:
            _migrate(db, folder)
        db.pragma("foreign_keys", True)
        db.pragma("secure_delete", True)
        db.pragma("synchronous", "FULL")
        db.pragma("wal_autocheckpoint", 200)  # pages: the log stays under a megabyte
    except BaseException:
        db.close()
        raise
    return db


@contextmanager
def transaction(db: apsw.Connection) -> Iterator[None]:
    # IMMEDIATE waits for other writers; a transaction that began by reading would fail at its first write.
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
        db.execute("COMMIT")
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")


def _format_of(db: apsw.Connection, folder: Path) -> int:
    found: int = db.pragma("user_version")
    if found > len(schema.MIGRATIONS):
        raise UradoriError(
            f"The record in {folder} has format {found}, and this uradori reads up to {len(schema.MIGRATIONS)}. "
            "Upgrade uradori."
        )
    return found


def _migrate(db: apsw.Connection, folder: Path) -> None:
    with locked(folder, exclusive=True):
        done = _format_of(db, folder)  # again: another process may have got here first
        db.pragma("journal_mode", "WAL")
        for number, migration in enumerate(schema.MIGRATIONS[done:], done + 1):
            with transaction(db):
                db.execute(migration)
                db.pragma("user_version", number)
