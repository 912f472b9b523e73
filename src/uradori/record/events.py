"""What happened to a version after it was saved. The version itself never changes."""

from collections.abc import Mapping
from typing import Any

from uradori.core.clock import now
from uradori.core.ids import new_id
from uradori.record.store import Store


def add(store: Store, version: str, kind: str, data: Mapping[str, object]) -> None:
    with store.writing() as batch:
        sha256 = batch.add_json(data)
        with batch.committing() as db:
            db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?)", (new_id(), version, kind, sha256, now()))


def listed(store: Store, version: str, kind: str) -> list[dict[str, Any]]:
    rows = store.rows("SELECT data FROM events WHERE version = ? AND kind = ? ORDER BY rowid", version, kind)
    return [store.read_json(data) for (data,) in rows]
