"""A hash beside each row, so that a row that another program changed, added or removed is found.

The triggers are temporary: they belong to uradori's own connections, and no other.
"""

import hashlib
from collections.abc import Iterator

import apsw

KEYS = {
    **dict.fromkeys(("projects", "sessions", "sources", "artifacts", "versions", "events", "answers"), ("id",)),
    **dict.fromkeys(("executions", "entries", "imports", "jobs"), ("id",)),
    "parses": ("original", "parser", "suffix"),
    "uses": ("reader", "sha256"),
    "steps": ("job", "name"),
}


def install(db: apsw.Connection) -> None:
    db.create_scalar_function("seal", _seal, deterministic=True)
    for table in KEYS:
        forget = f"DELETE FROM seals WHERE of = '{table}' AND key = {_key(table, 'old')};"
        note = (
            f"INSERT INTO seals VALUES ('{table}', {_key(table, 'new')}, {_sealed(db, table, 'new')}) "
            "ON CONFLICT DO UPDATE SET sha256 = excluded.sha256;"
        )
        # Changing an edited row must not make it whole again.
        sound = (
            f"WHEN EXISTS (SELECT 1 FROM seals WHERE of = '{table}' AND key = "
            f"{_key(table, 'old')} AND sha256 = {_sealed(db, table, 'old')})"
        )
        for change, when, work in (("INSERT", "", note), ("DELETE", "", forget), ("UPDATE", sound, forget + note)):
            db.execute(
                f"CREATE TEMP TRIGGER IF NOT EXISTS seal_{change}_{table} "
                f"AFTER {change} ON {table} {when} BEGIN {work} END"
            )


def broken(db: apsw.Connection) -> Iterator[tuple[str, str, str]]:
    """The table, the row's key, and whether it was "changed", "added" or "removed"."""
    db.create_scalar_function("seal", _seal, deterministic=True)
    for table in KEYS:
        key = _key(table, "own")
        query = f"""SELECT {key}, iif(seals.key IS NULL, 'added', 'changed') FROM {table} own
            LEFT JOIN seals ON of = '{table}' AND seals.key = {key}
            WHERE seals.sha256 IS NOT {_sealed(db, table, "own")}
            UNION ALL SELECT key, 'removed' FROM seals
            WHERE of = '{table}' AND key NOT IN (SELECT {key} FROM {table} own)"""
        yield from ((table, str(found), str(how)) for found, how in db.execute(query).fetchall())


def _key(table: str, row: str) -> str:
    return " || ' ' || ".join(f"{row}.{column}" for column in KEYS[table])


def _sealed(db: apsw.Connection, table: str, row: str) -> str:
    columns = db.execute("SELECT name FROM pragma_table_info(?)", (table,)).fetchall()
    return f"seal(CAST(json_array({', '.join(f'{row}.{name}' for (name,) in columns)}) AS BLOB))"


def _seal(*row: object) -> bytes:
    assert isinstance(row[0], bytes)
    return hashlib.sha256(row[0]).digest()
