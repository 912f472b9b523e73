"""What addresses and registries answered, so that a check can be made again offline."""

from collections.abc import Mapping
from typing import Any

from uradori.core.clock import now
from uradori.core.ids import new_id
from uradori.record.imports import as_read, doubted
from uradori.record.sessions import Scope
from uradori.record.store import Store
from uradori.record.values import storable


def keep(store: Store, scope: Scope, kind: str, asked: str, data: Mapping[str, object]) -> None:
    with store.writing() as batch:
        sha256 = batch.add_json(data)
        with batch.committing() as db:
            row = (new_id(), scope.project_id(db), kind, storable(asked), sha256, now())
            db.execute("INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?)", row)


def newest(store: Store, scope: Scope, kind: str, asked: str) -> dict[str, Any] | None:
    rows = store.rows(
        f"""SELECT data, {doubted("answers.id")} FROM answers JOIN projects ON projects.id = project
        WHERE projects.name = ? AND kind = ? AND asked = ? ORDER BY 2, answers.rowid DESC LIMIT 1""",
        scope.project,
        kind,
        storable(asked),
    )
    return as_read(store.read_json(rows[0][0]), rows[0][1]) if rows else None
