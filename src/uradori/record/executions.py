"""A session's notebook. An execution is noted before it starts, so that even a crash leaves it in the log."""

import os
from collections.abc import Mapping
from typing import Any, BinaryIO

from uradori.core.clock import now
from uradori.record.imports import as_read, doubted
from uradori.record.sessions import Scope
from uradori.record.store import Store


def begin(store: Store, scope: Scope, id: str, data: Mapping[str, object], environment: Mapping[str, object]) -> None:
    with store.writing() as batch:
        blobs = batch.add_json(data), batch.add_json(environment)
        with batch.committing() as db:
            row = (id, scope.session_id(db), *blobs, os.getpid(), now())
            db.execute("INSERT INTO executions VALUES (?, ?, ?, ?, ?, ?, NULL)", row)


def end(store: Store, id: str, data: Mapping[str, object], environment: Mapping[str, object]) -> None:
    with store.writing() as batch:
        blobs = batch.add_json(data), batch.add_json(environment)
        with batch.committing() as db:
            db.execute("UPDATE executions SET data = ?, environment = ?, ended = ? WHERE id = ?", (*blobs, now(), id))


def keep_input(store: Store, id: str, content: BinaryIO) -> str:
    with store.writing() as batch:
        sha256 = batch.add(content)
        with batch.committing() as db:
            db.execute("INSERT OR IGNORE INTO uses VALUES (?, ?)", (id, sha256))
    return sha256


def listed(store: Store, scope: Scope, most: int = -1) -> list[dict[str, Any]]:
    rows = store.rows(
        f"""SELECT data, {doubted("executions.id")} FROM executions
        JOIN sessions ON sessions.id = session JOIN projects ON projects.id = project
        WHERE projects.name = ? AND sessions.name = ? ORDER BY executions.rowid LIMIT ?""",
        scope.project,
        scope.session_name(store),
        most,
    )
    return [as_read(store.read_json(data), is_doubted) for data, is_doubted in rows]


def find(store: Store, id: str) -> dict[str, Any] | None:
    return next((store.read_json(data) for (data,) in store.rows("SELECT data FROM executions WHERE id = ?", id)), None)


def environment_of(store: Store, id: str) -> dict[str, Any]:
    [(environment,)] = store.rows("SELECT environment FROM executions WHERE id = ?", id)
    return dict(store.read_json(environment))


def beside(store: Store, id: str) -> list[int | None]:
    """The session's other executions since this one began: None for one that ended, or else its process."""
    rows = store.rows(
        """SELECT iif(other.ended IS NULL, other.process, NULL)
        FROM executions own JOIN executions other USING (session)
        WHERE own.id = ? AND other.id != own.id AND (other.ended IS NULL OR other.ended > own.created)""",
        id,
    )
    return [process for (process,) in rows]
