"""Long work, saved step by step so that what was done outlives a failure."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from uradori.core.clock import now
from uradori.core.errors import UradoriError
from uradori.core.ids import new_id
from uradori.record.sessions import Scope
from uradori.record.store import Store
from uradori.record.values import storable


@dataclass(frozen=True, slots=True)
class Job:
    id: str
    kind: str
    request: dict[str, Any]
    result: dict[str, Any] | None  # None until it has finished
    session: str
    created: str


def start(store: Store, scope: Scope, kind: str, request: Mapping[str, object]) -> str:
    job = new_id()
    with store.writing() as batch:
        sha256 = batch.add_json(request)
        with batch.committing() as db:
            db.execute(
                "INSERT INTO jobs (id, session, kind, request, created) VALUES (?, ?, ?, ?, ?)",
                (job, scope.session_id(db), kind, sha256, now()),
            )
    return job


def save_step(store: Store, job: str, name: str, data: Mapping[str, object], content: bytes | None) -> None:
    with store.writing() as batch:
        row = (job, storable(name), batch.add_json(data), now(), None if content is None else batch.add(content))
        with batch.committing() as db:
            db.execute(
                """INSERT INTO steps VALUES (?1, ?2, (SELECT count(*) + 1 FROM steps WHERE job = ?1), ?3, ?4, ?5)
                ON CONFLICT DO NOTHING""",
                row,
            )


def step_names(store: Store, job: str) -> list[str]:
    return [name for (name,) in store.rows("SELECT name FROM steps WHERE job = ? ORDER BY number", job)]


def step_content(store: Store, job: str, name: str) -> bytes:
    [(content,)] = store.rows("SELECT content FROM steps WHERE job = ? AND name = ?", job, storable(name))
    return store.read(content)


def steps(store: Store, job: str) -> dict[str, dict[str, Any]]:
    rows = store.rows("SELECT name, data FROM steps WHERE job = ? ORDER BY number", job)
    return {name: store.read_json(data) for name, data in rows}


def finish(store: Store, job: str, result: Mapping[str, object]) -> None:
    with store.writing() as batch:
        sha256 = batch.add_json(result)
        with batch.committing() as db:
            db.execute("UPDATE jobs SET result = ?, finished = ? WHERE id = ? AND result IS NULL", (sha256, now(), job))


def find(store: Store, scope: Scope, prefix: str) -> Job:
    found = _select(store, scope, "substr(jobs.id, 1, length(?2)) = ?2", storable(prefix.lower())) if prefix else []
    if not found:
        raise UradoriError(f"No job in project {scope.project} has the id {prefix}. See `uradori jobs list`.")
    if len(found) > 1:
        raise UradoriError(f"{len(found)} jobs have an id that starts with {prefix}. Give more of it.")
    return found[0]


def listed(store: Store, scope: Scope, kind: str) -> list[Job]:
    return _select(store, scope, "kind = ?2", kind)


def _select(store: Store, scope: Scope, condition: str, value: str) -> list[Job]:
    rows = store.rows(
        f"""SELECT jobs.id, kind, request, result, sessions.name, jobs.created
        FROM jobs JOIN sessions ON sessions.id = session JOIN projects ON projects.id = project
        WHERE projects.name = ?1 AND {condition} ORDER BY jobs.rowid""",
        scope.project,
        value,
    )
    return [
        Job(job, kind, store.read_json(request), store.read_json(result) if result else None, *rest)
        for job, kind, request, result, *rest in rows
    ]
