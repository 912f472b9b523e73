"""Projects and sessions. Both come to exist at their first write, so looking never makes one."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

import apsw

from uradori.core.clock import now
from uradori.core.ids import new_id
from uradori.record.store import Store
from uradori.record.values import storable


@dataclass(frozen=True, slots=True)
class Scope:
    """Where work is recorded: a project, and in it the named session or else the working folder's."""

    project: str
    session: str | None
    folder: str

    @classmethod
    def here(cls, project: str, session: str | None) -> "Scope":
        return cls(storable(project), storable(session) if session else None, storable(Path.cwd().as_posix()))

    def session_name(self, store: Store) -> str | None:
        """None while the working folder has no session yet."""
        if self.session:
            return self.session
        query = "SELECT s.name FROM sessions s JOIN projects p ON p.id = project WHERE p.name = ? AND folder = ?"
        return next((name for (name,) in store.rows(query, self.project, self.folder)), None)

    def project_id(self, db: apsw.Connection) -> str:
        db.execute("INSERT INTO projects VALUES (?, ?, ?) ON CONFLICT DO NOTHING", (new_id(), self.project, now()))
        return str(db.execute("SELECT id FROM projects WHERE name = ?", (self.project,)).get)

    def session_id(self, db: apsw.Connection) -> str:
        project = self.project_id(db)
        folder = None if self.session else self.folder
        query = "SELECT id FROM sessions WHERE project = ? AND (name = ? OR folder = ?)"
        if found := db.execute(query, (project, self.session, folder)).get:
            db.execute("UPDATE sessions SET deleted = NULL WHERE id = ? AND deleted IS NOT NULL", (found,))
            return str(found)
        taken = {name for (name,) in db.execute("SELECT name FROM sessions WHERE project = ?", (project,))}
        session, name = new_id(), self.session or free_name(Path(self.folder).name or "root", taken)
        db.execute("INSERT INTO sessions VALUES (?, ?, ?, ?, ?, NULL)", (session, project, name, folder, now()))
        return session


class Session(NamedTuple):
    name: str
    id: str
    folder: str | None
    created: str


def current(store: Store, scope: Scope) -> Session:
    """Unlike looking, this makes the session, if it is not there."""
    name = scope.session_name(store)
    if found := next((each for each in listed(store, scope) if each.name == name), None):
        return found
    with store.writing() as batch, batch.committing() as db:
        session = scope.session_id(db)
    return Session(*store.rows("SELECT name, id, folder, created FROM sessions WHERE id = ?", session)[0])


def listed(store: Store, scope: Scope) -> list[Session]:
    query = """SELECT s.name, s.id, folder, s.created FROM sessions s JOIN projects p ON p.id = project
        WHERE p.name = ? AND deleted IS NULL ORDER BY s.rowid"""
    return [Session(*row) for row in store.rows(query, scope.project)]


def projects(store: Store) -> list[str]:
    return [name for (name,) in store.rows("SELECT name FROM projects ORDER BY rowid")]


def free_name(wanted: str, taken: set[str]) -> str:
    names = (f"{wanted}-{number}" if number > 1 else wanted for number in count(1))
    return next(name for name in names if name not in taken)
