"""The only way in which the record shrinks. Rows go first, in one transaction; then the bytes that nothing names."""

import json
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

import apsw

from uradori.core.clock import now
from uradori.core.settings import CACHE
from uradori.record.artifacts import Version
from uradori.record.database import transaction
from uradori.record.imports import IMPORTED
from uradori.record.packs import PackWriter, Place, pack_paths, path_of
from uradori.record.store import Store

NAMED = """
    SELECT content FROM versions UNION SELECT messages FROM versions UNION SELECT log FROM versions
    UNION SELECT environment FROM versions UNION SELECT inputs FROM versions UNION SELECT sha256 FROM uses
    UNION SELECT sha256 FROM sources UNION SELECT data FROM events UNION SELECT data FROM answers
    UNION SELECT request FROM jobs UNION SELECT result FROM jobs UNION SELECT data FROM steps
    UNION SELECT content FROM steps UNION SELECT data FROM executions UNION SELECT environment FROM executions
"""


def delete_artifact(store: Store, version: Version) -> int:
    """Each of these gives the number of bytes by which the packs shrank."""
    with _deleting(store) as db:
        _artifacts(db, "id = (SELECT artifact FROM versions WHERE id = ?1)", version.id)
    return collect(store)


def delete_session(store: Store, session: str) -> int:
    with _deleting(store) as db:
        _work(db, "session = ?1", session)
        db.execute("UPDATE sessions SET deleted = ?, folder = NULL WHERE id = ?", (now(), session))
    return collect(store)


def delete_project(store: Store, name: str) -> int:
    with _deleting(store) as db:
        project = db.execute("SELECT id FROM projects WHERE name = ?", (name,)).get
        within = "session IN (SELECT id FROM sessions WHERE project = ?1)"
        _artifacts(db, within, project)
        _work(db, within, project)
        for table in ("sources", "answers", "entries", "imports", "sessions"):
            db.execute(f"DELETE FROM {table} WHERE project = ?", (project,))
        db.execute("DELETE FROM projects WHERE id = ?", (project,))
    return collect(store)


def holders(store: Store, sha256: str) -> list[str]:
    """What still keeps these bytes, in any project."""
    rows = store.rows(
        """SELECT artifacts.name || '@' || number || iif(content = ?1, '', ', as an input') FROM versions
            JOIN artifacts ON artifacts.id = artifact
            WHERE content = ?1 OR versions.id IN (SELECT reader FROM uses WHERE sha256 = ?1)
        UNION SELECT 'the log of session ' || sessions.name FROM uses
            JOIN executions ON executions.id = reader JOIN sessions ON sessions.id = session WHERE sha256 = ?1
        UNION SELECT 'the source ' || name FROM sources WHERE sha256 = ?1""",
        sha256,
    )
    return [name for (name,) in rows] if store.holds(sha256) else []


def collect(store: Store) -> int:
    """Safe to interrupt: a pack is removed only after no row names it, and the next collection finishes the work."""
    with store.alone() as db:
        shutil.rmtree(store.folder / CACHE, ignore_errors=True)  # it may hold the text of what is deleted
        before = sum(path.stat().st_size for path in pack_paths(store.folder))
        with transaction(db):
            db.execute(f"CREATE TEMP TABLE named AS SELECT content AS sha256 FROM ({NAMED}) WHERE content NOT NULL")
            held = " UNION ALL ".join(f"SELECT id FROM {each}" for each in IMPORTED)
            db.execute(f"DELETE FROM imports WHERE id NOT IN ({held})")
            db.execute("DELETE FROM parses WHERE original NOT IN named")
            db.execute("DELETE FROM blobs WHERE sha256 NOT IN named AND sha256 NOT IN (SELECT parse FROM parses)")
            db.execute("DROP TABLE named")
            runs = (run for (runs,) in db.execute("SELECT runs FROM blobs") for run in json.loads(runs))
            db.executemany("DELETE FROM chunks WHERE id > ? AND id < ?", list(_gaps(sorted(runs))))
        rows: list[Any] = db.execute("SELECT pack, start, length, id FROM chunks ORDER BY pack, start").fetchall()
        for pack, chunks in groupby(rows, key=lambda row: row[0]):
            _repack(db, store.folder, path_of(store.folder, pack), list(chunks))
        named = {pack for (pack,) in db.execute("SELECT DISTINCT pack FROM chunks")}
        for path in [*pack_paths(store.folder), *store.folder.glob("tmp/*")]:
            if path.name not in named:
                path.unlink()
        db.pragma("wal_checkpoint", "TRUNCATE")  # deleted messages would linger in the log
        return before - sum(path.stat().st_size for path in pack_paths(store.folder))


@contextmanager
def _deleting(store: Store) -> Iterator[apsw.Connection]:
    with store.writing() as batch, batch.committing() as db:
        yield db


def _artifacts(db: apsw.Connection, which: str, value: str) -> None:
    versions = f"SELECT id FROM versions WHERE artifact IN (SELECT id FROM artifacts WHERE {which})"
    db.execute(f"DELETE FROM uses WHERE reader IN ({versions})", (value,))
    db.execute(f"DELETE FROM entries WHERE kind = 'comment' AND about IN ({versions})", (value,))
    db.execute(f"DELETE FROM events WHERE version IN ({versions})", (value,))
    db.execute(f"DELETE FROM versions WHERE id IN ({versions})", (value,))
    db.execute(f"DELETE FROM artifacts WHERE {which}", (value,))


def _work(db: apsw.Connection, which: str, value: str) -> None:
    db.execute(f"DELETE FROM uses WHERE reader IN (SELECT id FROM executions WHERE {which})", (value,))
    db.execute(f"DELETE FROM executions WHERE {which}", (value,))
    db.execute(f"DELETE FROM steps WHERE job IN (SELECT id FROM jobs WHERE {which})", (value,))
    db.execute(f"DELETE FROM jobs WHERE {which}", (value,))
    # A comment on a version stays with the version.
    pinned = "kind = 'comment' AND about IN (SELECT id FROM versions)"
    db.execute(f"DELETE FROM entries WHERE {which} AND NOT ({pinned})", (value,))


def _gaps(runs: list[list[int]]) -> Iterator[tuple[int, int]]:
    reached = 0
    for first, last in runs:
        if first > reached + 1:
            yield reached, first
        reached = max(reached, last)
    yield reached, 2**63 - 1


def _repack(db: apsw.Connection, folder: Path, path: Path, chunks: list[Any]) -> None:
    if not path.exists() or path.stat().st_size <= sum(length for _, _, length, _ in chunks):
        return
    with closing(PackWriter(folder)) as writer, path.open("rb") as old:
        places: list[tuple[Place, int]] = []
        for _, start, length, id in chunks:
            old.seek(start)
            places.append((writer.append_frame(old.read(length)), id))
        writer.seal()
        with transaction(db):
            db.executemany(
                "UPDATE chunks SET pack = ?, start = ?, length = ? WHERE id = ?", [(*p, id) for p, id in places]
            )
