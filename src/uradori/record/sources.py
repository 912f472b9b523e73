"""Kept originals, and the parses that evidence points into."""

from pathlib import PurePosixPath
from typing import NamedTuple, Self

from uradori.core.claims import Origin
from uradori.core.clock import now
from uradori.core.errors import UradoriError
from uradori.core.ids import new_id
from uradori.record.blobs import Content
from uradori.record.errors import DamagedError
from uradori.record.sessions import Scope
from uradori.record.store import Store
from uradori.record.values import storable


class Source(NamedTuple):
    source: str  # its name, as in evidence
    sha256: str
    size: int
    origin: Origin
    location: str  # the address that it came from
    created: str  # when these bytes first came from there


class ParseKey(NamedTuple):
    original: str
    parser: str
    suffix: str  # where the bytes could be several formats, the name decides

    @classmethod
    def of(cls, name: str, sha256: str, parser: str) -> Self:
        return cls(sha256, parser, PurePosixPath(name).suffix.lower())


def keep(store: Store, scope: Scope, name: str, content: Content, origin: Origin, location: str) -> str:
    with store.writing() as batch:
        sha256 = batch.add(content)
        with batch.committing() as db:
            db.execute(
                "INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                (new_id(), scope.project_id(db), sha256, storable(name), origin, storable(location), now()),
            )
    return sha256


def listed(store: Store, scope: Scope) -> list[Source]:
    rows = store.rows(
        """SELECT sources.name, sha256, size, origin, location, sources.created
        FROM sources JOIN blobs USING (sha256) JOIN projects ON projects.id = project
        WHERE projects.name = ? ORDER BY sources.rowid""",
        scope.project,
    )
    return [Source(name, sha256, size, Origin(origin), *rest) for name, sha256, size, origin, *rest in rows]


def find(store: Store, scope: Scope, prefix: str) -> Source:
    found = {source.sha256: source for source in listed(store, scope) if source.sha256.startswith(prefix.lower())}
    if not found:
        raise UradoriError(f"No source in project {scope.project} has the hash {prefix}. See `uradori sources list`.")
    if len(found) > 1:
        raise UradoriError(f"{len(found)} sources have a hash that starts with {prefix}. Give more of it.")
    return found.popitem()[1]


def keep_parse(store: Store, key: ParseKey, parse: bytes) -> None:
    with store.writing() as batch:
        sha256 = batch.add(parse)
        with batch.committing() as db:
            db.execute(
                "INSERT INTO parses VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET parse = ?4",
                (key.original, key.parser, storable(key.suffix), sha256),
            )


def kept_parse(store: Store, key: ParseKey) -> bytes | None:
    """None also for a damaged parse: it can be made again from the original."""
    query = "SELECT parse FROM parses WHERE original = ? AND parser = ? AND suffix = ?"
    rows = store.rows(query, key.original, key.parser, storable(key.suffix))
    try:
        return store.read(rows[0][0]) if rows else None
    except DamagedError:
        return None


def parse_suffixes(store: Store, sha256: str, parser: str) -> list[str]:
    return [
        each for (each,) in store.rows("SELECT suffix FROM parses WHERE original = ? AND parser = ?", sha256, parser)
    ]
