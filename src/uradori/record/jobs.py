"""Long work, saved step by step so that what was done outlives a failure."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from uradori.core.clock import now
from uradori.core.errors import UradoriError
from uradori.core.ids import new_id
from uradori.record.sessions import Scope
from uradori.record.store import Store


@dataclass(frozen=True, slots=True)
class Job:
    id: str
    kind: str
    request: dict[str, Any]
    result: dict[str, Any] | None  # None until it has finished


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


def save_step(store: Store, job: str, name: str, data: Mapping[str, object]) -> None:
    with store.writing() as batch:
        sha256 = batch.add_json(data)
        with batch.committing() as db:
            db.execute(
                """INSERT INTO steps VALUES (?1, ?2, (SELECT count(*) + 1 FROM steps WHERE job = ?1), ?3, ?4)
                ON CONFLICT DO NOTHING""",
                (job, name, sha256, now()),
            )


def steps(store: Store, job: str) -> dict[str, dict[str, Any]]:
    rows = store.rows("SELECT name, data FROM steps WHERE job = ? ORDER BY number", job)
    return {name: store.read_json(data) for name, data in rows}


def finish(store: Store, job: str, result: Mapping[str, object]) -> None:
    with store.writing() as batch:
        sha256 = batch.add_json(result)
        with batch.committing() as db:
            db.execute("UPDATE jobs SET result = ?, finished = ? WHERE id = ? AND result IS NULL", (sha256, now(), job))


def find(store: Store, job: str) -> Job:
    rows = store.rows("SELECT kind, request, result FROM jobs WHERE id = ?", job)
    if not rows:
        raise UradoriError(f"No job has the id {job}. Check the id and the data folder.")
    [(kind, request, result)] = rows
    return Job(job, kind, store.read_json(request), store.read_json(result) if result else None)
