"""The journal of a session or of a whole project. An entry is never changed: a later one takes its place."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from uradori.core.clock import now
from uradori.core.ids import new_id
from uradori.record.imports import as_read, doubted
from uradori.record.sessions import Scope
from uradori.record.store import Store
from uradori.record.values import storable


class Entry(NamedTuple):
    id: str
    about: str
    data: dict[str, Any]
    created: str
    session: str | None


def add(store: Store, scope: Scope, kind: str, about: str, data: Mapping[str, object], in_session: bool) -> str:
    entry = new_id()
    # Not escaped to ASCII, so that Japanese can be searched for.
    text = json.dumps(data, ensure_ascii=False).encode(errors="replace").decode()
    with store.writing() as batch, batch.committing() as db:
        place = scope.project_id(db), scope.session_id(db) if in_session else None
        db.execute(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", (entry, *place, kind, storable(about), text, now())
        )
    return entry


def of_session(store: Store, scope: Scope, kind: str) -> list[Entry]:
    return _select(store, scope, "kind = ? AND sessions.name = ?", kind, scope.session_name(store))


def of_project(store: Store, scope: Scope, kind: str, about: str | None) -> list[Entry]:
    if about is None:
        return _select(store, scope, "kind = ?", kind)
    return _select(store, scope, "kind = ? AND about = ?", kind, storable(about))


def count(store: Store, scope: Scope) -> int:
    query = """SELECT count(*) FROM entries WHERE session = (SELECT sessions.id FROM sessions
        JOIN projects ON projects.id = project WHERE projects.name = ? AND sessions.name = ?)"""
    return int(store.rows(query, scope.project, scope.session_name(store))[0][0])


def having(store: Store, scope: Scope, kind: str, words: str) -> list[Entry]:
    return _select(store, scope, "kind = ? AND instr(lower(data ->> 'text'), lower(?))", kind, storable(words))


def _select(store: Store, scope: Scope, condition: str, *values: str | None) -> list[Entry]:
    rows = store.rows(
        f"""SELECT entries.id, about, data, entries.created, sessions.name, {doubted("entries.id")} FROM entries
        JOIN projects ON projects.id = entries.project LEFT JOIN sessions ON sessions.id = session
        WHERE projects.name = ? AND {condition} ORDER BY entries.rowid""",
        scope.project,
        *values,
    )
    return [
        Entry(entry, about, as_read(json.loads(data), is_doubted), *rest)
        for entry, about, data, *rest, is_doubted in rows
    ]
