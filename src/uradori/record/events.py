"""What happened to a version after it was saved. The version itself never changes."""

from collections.abc import Mapping
from typing import Any

from uradori.core.clock import now
from uradori.core.ids import new_id
from uradori.record.imports import as_read, doubted
from uradori.record.store import Store


def add(store: Store, version: str, kind: str, data: Mapping[str, object]) -> None:
    with store.writing() as batch:
        sha256 = batch.add_json(data)
        with batch.committing() as db:
            db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?)", (new_id(), version, kind, sha256, now()))


def listed(store: Store, version: str, kind: str) -> list[dict[str, Any]]:
    """The sender's come first, so that a bundle cannot cover up what was said here."""
    query = f"SELECT data, {doubted('events.id')} FROM events WHERE version = ? AND kind = ? ORDER BY 2 DESC, rowid"
    return [as_read(store.read_json(data), is_doubted) for data, is_doubted in store.rows(query, version, kind)]
