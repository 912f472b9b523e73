"""A project's rows on their way out of one data folder and into another."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import IO, Any, BinaryIO, cast

import apsw

from uradori.core.claims import Origin
from uradori.core.clock import now
from uradori.core.errors import UradoriError
from uradori.core.ids import new_id
from uradori.record.artifacts import PARTS
from uradori.record.imports import IMPORTED
from uradori.record.sessions import Scope, free_name
from uradori.record.store import Store

Row = dict[str, Any]
Rows = dict[str, list[Row]]

# In the order in which they can be inserted. No parse travels: a forged one would speak for a true original.
COLUMNS = {
    "sessions": ("id", "name", "created"),
    "sources": ("id", "sha256", "name", "origin", "location", "created"),
    "artifacts": ("id", "session", "name"),
    "versions": ("id", "artifact", "number", "author", "created", "content", *PARTS, "parent", "digest"),
    "events": ("id", "version", "kind", "data", "created"),
    "answers": ("id", "kind", "asked", "data", "created"),
    "executions": ("id", "session", "data", "environment", "created", "ended"),
    "uses": ("reader", "sha256"),
    "entries": ("id", "session", "kind", "about", "data", "created"),
    "jobs": ("id", "session", "kind", "request", "created", "result", "finished"),
    "steps": ("job", "name", "number", "data", "created"),
}
BLOBS = {
    "sources": ("sha256",),
    "versions": ("content", *PARTS),
    "events": ("data",),
    "answers": ("data",),
    "executions": ("data", "environment"),
    "uses": ("sha256",),
    "jobs": ("request", "result"),
    "steps": ("data",),
}
_SESSIONS = "(SELECT id FROM sessions WHERE project = ?1)"
_ARTIFACTS = f"(SELECT id FROM artifacts WHERE session IN {_SESSIONS})"
_VERSIONS = f"SELECT id FROM versions WHERE artifact IN {_ARTIFACTS}"
_WITHIN = {
    **dict.fromkeys(("sessions", "sources", "answers", "entries"), "project = ?1"),
    **dict.fromkeys(("artifacts", "executions", "jobs"), f"session IN {_SESSIONS}"),
    "versions": f"artifact IN {_ARTIFACTS}",
    "events": f"version IN ({_VERSIONS})",
    "uses": f"reader IN ({_VERSIONS} UNION SELECT id FROM executions WHERE session IN {_SESSIONS})",
    "steps": f"job IN (SELECT id FROM jobs WHERE session IN {_SESSIONS})",
}


def rows_of(store: Store, scope: Scope) -> Rows:
    """All of a project, oldest first."""
    project = next((each for (each,) in store.rows("SELECT id FROM projects WHERE name = ?", scope.project)), "")
    return {
        table: [
            dict(zip(columns, row, strict=True))
            for row in store.rows(
                f"SELECT {', '.join(columns)} FROM {table} WHERE {_WITHIN[table]} "
                f"ORDER BY {1 if table == 'uses' else 'rowid'}",
                project,
            )
        ]
        for table, columns in COLUMNS.items()
    }


def blobs_of(rows: Rows) -> Iterator[tuple[str, str, str]]:
    """Each table, column and hash."""
    return (
        (table, column, row[column])
        for table, own in BLOBS.items()
        for row in rows[table]
        for column in own
        if row[column]
    )


def merge(
    store: Store,
    scope: Scope,
    rows: Rows,
    blobs: Mapping[str, Callable[[], AbstractContextManager[IO[bytes]]]],
    withheld: Iterable[str],
    trusted: Container[str],
) -> int:
    """All or nothing, and safe to repeat. `trusted` holds ids. Gives the number of new versions."""
    with store.writing() as batch:
        for sha256, opened in blobs.items():
            with opened() as content:
                if batch.add(cast(BinaryIO, content)) != sha256:
                    raise UradoriError("The bundle changed while it was read. Try again.")
        try:
            with batch.committing() as db:
                return _Merge(db, scope.project_id(db), trusted).of(rows, withheld)
        except apsw.ConstraintError:
            raise UradoriError("The bundle's rows do not fit together. Ask the sender to export it again.") from None


class _Merge:
    def __init__(self, db: apsw.Connection, project: str, trusted: Container[str]) -> None:
        self._db, self._project, self._trusted = db, project, trusted

    def of(self, rows: Rows, withheld: Iterable[str]) -> int:
        self._sessions(rows["sessions"])
        self._sources(rows["sources"])
        for row in rows["artifacts"]:
            taken = self._one("SELECT id FROM artifacts WHERE session = ? AND name = ?", row["session"], row["name"])
            if (
                not self._insert("artifacts", row)
                and taken not in (None, row["id"])
                and not self._has("artifacts", row)
            ):
                raise _diverged(row["name"])
        names = {each["id"]: each["name"] for each in rows["artifacts"]}
        new = sum(self._insert("versions", row) for row in rows["versions"])
        for row in rows["versions"]:
            if (
                self._one(
                    "SELECT digest FROM versions WHERE id = ? AND artifact = ? AND number = ?",
                    row["id"],
                    row["artifact"],
                    row["number"],
                )
                != row["digest"]
            ):
                raise _diverged(names[row["artifact"]])
        own = set(
            self._db.execute("SELECT kind, about FROM entries WHERE project = ? AND session IS NULL", (self._project,))
        )
        entries = [each for each in rows["entries"] if each["session"] or (each["kind"], each["about"]) not in own]
        entries += [
            {"id": new_id(), "session": None, "kind": "withheld", "about": each, "data": "{}", "created": now()}
            for each in withheld
            if ("withheld", each) not in own
        ]
        others: dict[str, Sequence[Row]] = {
            "entries": entries,
            "executions": [each | {"process": 0} for each in rows["executions"]],
        }
        for table in ("events", "answers", "executions", "uses", "entries", "jobs"):
            for row in others.get(table, rows[table]):
                self._insert(table, row)
        for row in rows["steps"]:  # a job of this machine's own takes no step from outside
            if self._one("SELECT 1 FROM imports WHERE id = ?", row["job"]):
                self._insert("steps", row)
        self._lift(rows)
        return new

    def _sessions(self, sessions: Sequence[Row]) -> None:
        for row in sessions:
            if self._one("SELECT project FROM sessions WHERE id = ?", row["id"]) not in (None, self._project):
                raise UradoriError(f"Session {row['name']} is in another project here. Import into another --data-dir.")
            taken = {
                str(name)
                for (name,) in self._db.execute("SELECT name FROM sessions WHERE project = ?", (self._project,))
            }
            self._insert("sessions", row | {"name": free_name(row["name"], taken)})

    def _sources(self, sources: Sequence[Row]) -> None:
        for row in sources:
            if row["id"] in self._trusted and self._one(
                "SELECT 1 FROM imports WHERE id = ? AND NOT trusted", row["id"]
            ):
                self._db.execute("DELETE FROM sources WHERE id = ? AND sha256 = ?", (row["id"], row["sha256"]))
            is_as_said = row["id"] in self._trusted or row["origin"] == Origin.GENERATED
            self._insert("sources", row if is_as_said else row | {"origin": Origin.IMPORTED})

    def _lift(self, rows: Rows) -> None:
        """Only rows that are what this bundle says: an earlier one may have used the same ids."""
        for table in IMPORTED:
            same = [column for column in ("data", "digest", "request", "sha256") if column in COLUMNS[table]]
            held = f"SELECT id FROM {table} WHERE id = :id AND {same[0]} = :{same[0]}"
            self._db.executemany(
                f"UPDATE imports SET trusted = 1 WHERE NOT trusted AND id IN ({held})",
                [each for each in rows[table] if each["id"] in self._trusted],
            )

    def _insert(self, table: str, row: Row) -> bool:
        row = row | ({"project": self._project} if _WITHIN[table] == "project = ?1" else {})
        query = (
            f"INSERT INTO {table} ({', '.join(row)}) VALUES "
            f"({', '.join('?' * len(row))}) ON CONFLICT DO NOTHING RETURNING 1"
        )
        is_new = bool(self._db.execute(query, tuple(row.values())).fetchall())
        if is_new and table in IMPORTED:
            self._db.execute(
                "INSERT INTO imports VALUES (?, ?, 0) ON CONFLICT DO UPDATE SET trusted = 0", (row["id"], self._project)
            )
        return is_new

    def _has(self, table: str, row: Row) -> bool:
        return bool(self._one(f"SELECT 1 FROM {table} WHERE id = ?", row["id"]))

    def _one(self, query: str, *values: Any) -> Any:
        return self._db.execute(query, values).get


def _diverged(name: str) -> UradoriError:
    return UradoriError(
        f"{name} has gone on differently here and in the bundle. Nothing was imported: use another --data-dir."
    )
