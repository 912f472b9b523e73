"""Reads everything back, to find damage before it is needed."""

import hashlib
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from uradori.record.artifacts import PARTS
from uradori.record.errors import DamagedError
from uradori.record.store import Store
from uradori.record.values import canonical

_COVERED = ("id", "author", "created", "content", *PARTS, "parent")


class Damage(NamedTuple):
    what: str
    affects: list[str]


def damage_in(store: Store) -> Iterator[Damage]:
    """In the whole data folder."""
    yield from (Damage(f"The database: {said}", []) for (said,) in store.rows("PRAGMA integrity_check") if said != "ok")
    named = " UNION ".join(f"SELECT {column} FROM versions WHERE {column} NOT NULL" for column in ("content", *PARTS))
    for (sha256,) in store.rows(f"SELECT sha256 FROM blobs UNION {named}"):
        try:
            deque(store.stream(sha256), maxlen=0)
        except DamagedError:
            yield Damage(f"The stored bytes {sha256[:12]}", _resting_on(store, sha256))
    columns = ", ".join(f"versions.{column}" for column in _COVERED)
    query = f"SELECT name || '@' || number, digest, {columns} FROM versions JOIN artifacts ON artifacts.id = artifact"
    for ref, digest, *values in store.rows(query):
        if hashlib.sha256(canonical(dict(zip(_COVERED, values, strict=True)))).hexdigest() != digest:
            yield Damage("A version's digest", [ref])


def _resting_on(store: Store, sha256: str) -> list[str]:
    rows = store.rows(
        f"""SELECT name || '@' || number FROM versions JOIN artifacts ON artifacts.id = artifact
        WHERE ?1 IN (content, {", ".join(PARTS)}) OR versions.id IN (SELECT reader FROM uses WHERE sha256 = ?1)
        UNION SELECT name FROM sources WHERE sha256 = ?1""",
        sha256,
    )
    return [name for (name,) in rows]
