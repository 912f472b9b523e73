"""Artifacts and their versions, which never change."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import PurePosixPath, PureWindowsPath
from typing import NamedTuple, cast

import apsw

from uradori.core.clock import now
from uradori.core.errors import UradoriError
from uradori.core.ids import new_id
from uradori.record.blobs import Content
from uradori.record.errors import UnknownRefError
from uradori.record.imports import doubted
from uradori.record.sessions import Scope
from uradori.record.store import Store
from uradori.record.values import canonical, storable

# What a version records beside its content. Each is a JSON blob with a digest of its own.
PARTS = ("messages", "log", "environment", "inputs")
_NEWEST = "number = (SELECT max(number) FROM versions WHERE artifact = artifacts.id)"


class Author(StrEnum):
    """Who wrote a version's bytes."""

    PERSON = "person"
    MODEL = "model"
    PROGRAM = "program"  # this product
    CODE = "code"  # that really ran


class Version(NamedTuple):
    name: str
    version: int
    sha256: str  # of the content
    id: str
    author: Author
    created: str
    session: str
    digest: str  # of the version as a whole

    @property
    def ref(self) -> str:
        return f"{self.name}@{self.version}"


def save(
    store: Store,
    scope: Scope,
    name: str,
    content: Content,
    author: Author,
    parts: Mapping[str, object],
    copy_of: str = "",
) -> Version:
    """A copy of an imported version is as foreign as that one."""
    name = relative(name)
    with store.writing() as batch:
        row = {"id": new_id(), "author": author, "created": now(), "content": batch.add(content)}
        digests = {part: batch.add_json(parts[part]) if parts.get(part) else None for part in PARTS}
        with batch.committing() as db:
            _append(db, _artifact_id(db, scope.session_id(db), name), row | digests)
            db.execute("INSERT INTO imports SELECT ?, project, trusted FROM imports WHERE id = ?", (row["id"], copy_of))
            read = cast(list[dict[str, str]], parts.get("inputs") or [])
            db.executemany("INSERT OR IGNORE INTO uses VALUES (?, ?)", [(row["id"], each["sha256"]) for each in read])
    return _select(store, scope, "versions.id = ?", row["id"])[0]


def latest(store: Store, scope: Scope) -> list[Version]:
    """The newest version of every artifact in the project."""
    return _select(store, scope, _NEWEST)


def history(store: Store, scope: Scope, name: str, which: str = "true") -> list[Version]:
    """The versions of the session's artifact of this name, or else of the project's only one."""
    found = _select(store, scope, f"artifacts.name = ? AND {which}", storable(PurePosixPath(name).as_posix()))
    own = scope.session_name(store)
    found = [version for version in found if version.session == own] or found
    if not found:
        raise UnknownRefError(f"No artifact in project {scope.project} is named {name}. See `uradori artifacts list`.")
    newest = {version.session: version for version in found}
    if len(newest) > 1:
        candidates = ", ".join(f"{version.id} (session {session})" for session, version in newest.items())
        raise UradoriError(f"{name} is in several sessions. Give --session, or one of these ids: {candidates}.")
    return found


def resolve(store: Store, scope: Scope, ref: str) -> Version:
    """The version that NAME, NAME@N or an id stands for."""
    if by_id := _select(store, scope, "versions.id = ?", storable(ref)):
        return by_id[0]
    numbered = re.fullmatch(r"(.+)@([0-9]{1,9})", ref)
    if not numbered:
        return history(store, scope, ref, _NEWEST)[-1]
    versions = history(store, scope, numbered[1])
    for version in versions:
        if version.version == int(numbered[2]):
            return version
    raise UradoriError(f"{numbered[1]} has no version {numbered[2]}. Its newest is {versions[-1].version}.")


def newest_of(store: Store, scope: Scope, version: Version) -> Version:
    return _select(
        store, scope, f"artifacts.id = (SELECT artifact FROM versions WHERE id = ?) AND {_NEWEST}", version.id
    )[0]


def with_content(store: Store, scope: Scope, sha256: str) -> list[Version]:
    return _select(store, scope, "content = ?", sha256)


def made_from(store: Store, scope: Scope, sha256: str) -> list[Version]:
    return _select(store, scope, "versions.id IN (SELECT reader FROM uses WHERE sha256 = ?)", sha256)


def rename(store: Store, version: Version, name: str) -> None:
    with store.writing() as batch:
        event = batch.add_json({"from": version.name, "to": relative(name)})
        with batch.committing() as db:
            query = "UPDATE OR IGNORE artifacts SET name = ? WHERE id = (SELECT artifact FROM versions WHERE id = ?)"
            db.execute(query, (relative(name), version.id))
            if not db.changes():
                raise UradoriError(f"Session {version.session} already has an artifact named {name}. Choose another.")
            db.execute("INSERT INTO events VALUES (?, ?, 'renamed', ?, ?)", (new_id(), version.id, event, now()))


def parts_of(store: Store, version: Version, wanted: Sequence[str]) -> dict[str, object]:
    [digests] = store.rows(f"SELECT {', '.join(PARTS)} FROM versions WHERE id = ?", version.id)
    held = zip(PARTS, digests, strict=True)
    return {
        part: store.read_json(digest)
        for part, digest in held
        if digest and part in wanted and not _is_withheld(store, digest)
    }


def _is_withheld(store: Store, sha256: str) -> bool:
    return not store.holds(sha256) and bool(
        store.rows("SELECT 1 FROM entries WHERE about = ? AND kind = 'withheld'", sha256)
    )


def is_generated(store: Store, sha256: str) -> bool:
    """Whether a model or this product wrote these bytes, in any project."""
    query = (
        "SELECT DISTINCT author FROM versions WHERE content = ? AND NOT "
        f"(author = 'person' AND {doubted('versions.id')})"
    )
    authors = {author for (author,) in store.rows(query, sha256)}
    if authors & {Author.MODEL, Author.PROGRAM}:
        return True
    noted = {kind for (kind,) in store.rows("SELECT DISTINCT kind FROM entries WHERE about = ?", sha256)}
    return "edited-copy" in noted or ("doubt" in noted and Author.PERSON not in authors)


def relative(name: str) -> str:
    """The name as a relative POSIX path that is safe to restore on any system."""
    path = PureWindowsPath(name)  # reads both kinds of separator, and drive letters
    if path.anchor or not path.parts or ".." in path.parts or re.search(r"[\x00-\x1f]|@[0-9]+$", name):
        raise UradoriError(
            f"{name!r} cannot name an artifact. Give a relative path without '..' that does not end in @ and a number."
        )
    return storable(path.as_posix())


def _artifact_id(db: apsw.Connection, session: str, name: str) -> str:
    db.execute("INSERT INTO artifacts VALUES (?, ?, ?) ON CONFLICT DO NOTHING", (new_id(), session, name))
    return str(db.execute("SELECT id FROM artifacts WHERE session = ? AND name = ?", (session, name)).get)


def _append(db: apsw.Connection, artifact: str, facts: Mapping[str, str | None]) -> None:
    query = "SELECT number, digest FROM versions WHERE artifact = ? ORDER BY number DESC LIMIT 1"
    number, parent = db.execute(query, (artifact,)).get or (0, None)
    covered = {**facts, "parent": parent}
    db.execute(
        """INSERT INTO versions VALUES (:id, :artifact, :number, :author, :created, :content,
        :messages, :log, :environment, :inputs, :parent, :digest)""",
        {
            **covered,
            "artifact": artifact,
            "number": number + 1,
            "digest": hashlib.sha256(canonical(covered)).hexdigest(),
        },
    )


def _select(store: Store, scope: Scope, condition: str, *values: str) -> list[Version]:
    rows = store.rows(
        f"""SELECT artifacts.name, number, content, versions.id, author, versions.created, sessions.name, digest
        FROM versions JOIN artifacts ON artifacts.id = artifact JOIN sessions ON sessions.id = session
        JOIN projects ON projects.id = project WHERE projects.name = ? AND {condition} ORDER BY versions.rowid""",
        scope.project,
        *values,
    )
    return [
        Version(name, number, content, version, Author(author), *rest)
        for name, number, content, version, author, *rest in rows
    ]
