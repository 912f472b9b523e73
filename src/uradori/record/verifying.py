"""Reads everything back, to find damage before it is needed."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import apsw

from uradori.record import seals
from uradori.record.artifacts import PARTS
from uradori.record.deletion import NAMED
from uradori.record.errors import DamagedError
from uradori.record.store import Store
from uradori.record.values import canonical

COVERED = ("id", "author", "created", "content", *PARTS, "parent")
_REFS = "SELECT name || '@' || number FROM versions JOIN artifacts ON artifacts.id = artifact"


class Damage(NamedTuple):
    what: str
    affects: list[str]


def digest_of(row: Mapping[str, object]) -> str:
    return hashlib.sha256(canonical({name: row[name] for name in COVERED})).hexdigest()


def damage_in(store: Store) -> list[Damage]:
    """In the whole data folder, as it was at one moment."""
    found: list[Damage] = []
    try:
        with store.steady() as db:
            for check in (_in_rows, _in_bytes, _in_versions):
                found.extend(check(store, db))
    except (DamagedError, UnicodeDecodeError, apsw.SQLError) as error:
        found.append(Damage(f"The database ({error})", []))
    return found


def _in_rows(store: Store, db: apsw.Connection) -> Iterator[Damage]:
    yield from (Damage(f"The database: {said}", []) for (said,) in store.rows("PRAGMA integrity_check") if said != "ok")
    for table, key, how in seals.broken(db):
        yield Damage(f"A row of {table}, {key[:12]}, {how} by another program", _affected(store, key.split()[0]))
    for table, _, parent, _ in dict.fromkeys((row[0], 0, row[2], 0) for row in store.rows("PRAGMA foreign_key_check")):
        yield Damage(f"A link from {table} to {parent}, which leads nowhere", [])


def _in_bytes(store: Store, db: apsw.Connection) -> Iterator[Damage]:
    # An input may have been recorded by its hash alone, and a part withheld from a bundle.
    wanted = f"""SELECT content FROM ({NAMED.replace("UNION SELECT sha256 FROM uses", "")}) WHERE content NOT NULL
        EXCEPT SELECT about FROM entries WHERE kind = 'withheld' UNION SELECT sha256 FROM blobs"""
    for sha256, size in store.rows(f"SELECT content, size FROM ({wanted}) LEFT JOIN blobs ON sha256 = content"):
        try:
            is_sound = sum(map(len, store.stream(sha256))) == size
        except (DamagedError, ValueError, TypeError, OSError, apsw.BindingsError):
            is_sound = False
        if not is_sound:
            yield Damage(f"The stored bytes {sha256[:12]}", _affected(store, sha256))


def _in_versions(store: Store, db: apsw.Connection) -> Iterator[Damage]:
    columns = ", ".join(f"versions.{column}" for column in COVERED)
    query = f"""SELECT name || '@' || number, digest, lag(digest) OVER own, number - row_number() OVER own, {columns}
        FROM versions JOIN artifacts ON artifacts.id = artifact WINDOW own AS (PARTITION BY artifact ORDER BY number)"""
    for ref, digest, before, gap, *values in store.rows(query):
        row = dict(zip(COVERED, values, strict=True))
        if digest_of(row) != digest:
            yield Damage("A version's digest", [ref])
        elif row["parent"] != before or gap:
            yield Damage("A version's link to the one before it", [ref])


def _affected(store: Store, key: str) -> list[str]:
    """`key` is the hash of some bytes, or a row's id."""
    rows = store.rows(
        f"""{_REFS} WHERE ?1 IN (versions.id, artifact, session, content, {", ".join(PARTS)})
            OR versions.id IN (SELECT reader FROM uses WHERE sha256 = ?1
                UNION SELECT version FROM events WHERE ?1 IN (id, data))
        UNION SELECT name FROM sources WHERE ?1 IN (id, sha256)
            OR sha256 IN (SELECT original FROM parses WHERE parse = ?1)
        UNION SELECT 'the log of session ' || name FROM sessions WHERE id IN (SELECT session FROM executions
            WHERE ?1 IN (id, data, environment) OR id IN (SELECT reader FROM uses WHERE sha256 = ?1))
        UNION SELECT 'the conversation of session ' || name FROM sessions
            WHERE id IN (SELECT session FROM entries WHERE id = ?1)
        UNION SELECT 'the job ' || substr(id, 1, 8) FROM jobs
            WHERE ?1 IN (id, request, result) OR id IN (SELECT job FROM steps WHERE ?1 IN (data, content))
        UNION SELECT 'what was kept from ' || asked FROM answers WHERE ?1 IN (id, data)""",
        key,
    )
    return [name for (name,) in rows]
