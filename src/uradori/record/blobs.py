"""Bytes addressed by SHA-256, cut where their content says, so that near-identical blobs share chunks."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import apsw
from pyfastcdc import FastCDC

from uradori.record.database import transaction
from uradori.record.errors import DamagedError
from uradori.record.packs import LARGEST_CHUNK, PackReader, PackWriter, Place
from uradori.record.values import canonical

Content = bytes | BinaryIO


class Batch:
    """One write: add its blobs, then insert the rows that name them inside `committing`."""

    def __init__(self, db: apsw.Connection, folder: Path) -> None:
        self._db = db
        self._writer, self._reader = PackWriter(folder), PackReader(folder)
        self._new: dict[bytes, Place] = {}
        self._ids: dict[bytes, int] = {}
        self._blobs: dict[str, tuple[int, list[bytes]]] = {}

    def add(self, content: Content) -> str:
        cutter = FastCDC(LARGEST_CHUNK // 4, max_size=LARGEST_CHUNK)
        whole, size, digests = hashlib.sha256(), 0, []
        for chunk in cutter.cut_buf(content) if isinstance(content, bytes) else cutter.cut_stream(content):
            whole.update(chunk.data)
            size += chunk.length
            digests.append(self._add_chunk(chunk.data))
        self._blobs[whole.hexdigest()] = size, digests
        return whole.hexdigest()

    def add_json(self, value: object) -> str:
        return self.add(canonical(value))

    @contextmanager
    def committing(self) -> Iterator[apsw.Connection]:
        """Makes the bytes durable, and only then opens the transaction that names them."""
        self._writer.seal()
        with transaction(self._db):
            for digest, place in self._new.items():
                self._ids[digest] = self._db.execute(
                    """INSERT INTO chunks (sha256, pack, start, length) VALUES (?1, ?2, ?3, ?4)
                    ON CONFLICT (sha256) DO UPDATE SET pack = ?2, start = ?3, length = ?4 RETURNING id""",
                    (digest, *place),
                ).get
            for sha256, (size, digests) in self._blobs.items():
                self._db.execute(
                    "INSERT INTO blobs VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET runs = ?3 WHERE runs != ?3",
                    (sha256, size, json.dumps(_runs(self._ids[digest] for digest in digests))),
                )
            yield self._db

    def close(self) -> None:
        self._reader.close()
        self._writer.close()

    def _add_chunk(self, chunk: memoryview) -> bytes:
        digest = hashlib.sha256(chunk).digest()
        if digest not in self._new and digest not in self._ids:
            row = self._db.execute("SELECT id, pack, start, length FROM chunks WHERE sha256 = ?", (digest,)).get
            # Read back before sharing: a new save must not rest on a damaged chunk, and so it mends one.
            if row and self._reader.read(Place(*row[1:]), digest) is not None:
                self._ids[digest] = row[0]
            else:
                self._new[digest] = self._writer.append(chunk)
        return digest


def read_blob(db: apsw.Connection, folder: Path, sha256: str) -> Iterator[bytes]:
    """Each chunk is checked before it is handed out, and the whole at the end."""
    damaged = DamagedError(
        f"The stored bytes {sha256[:12]} in {folder} are damaged. Supply the same file again, or restore a backup."
    )
    runs = db.execute("SELECT runs FROM blobs WHERE sha256 = ?", (sha256,)).get
    whole = hashlib.sha256()
    with closing(PackReader(folder)) as reader:
        for run in json.loads(runs or "[]"):
            query = "SELECT sha256, pack, start, length FROM chunks WHERE id BETWEEN ? AND ? ORDER BY id"
            rows: list[Any] = db.execute(query, run).fetchall()
            for digest, *place in rows:
                chunk = reader.read(Place(*place), digest)
                if chunk is None:
                    raise damaged
                whole.update(chunk)
                yield chunk
    if whole.hexdigest() != sha256:
        raise damaged


def _runs(ids: Iterable[int]) -> list[list[int]]:
    """[1, 2, 3, 9, 5] as [[1, 3], [9, 9], [5, 5]]: an edit adds a run or two, however long the blob."""
    runs: list[list[int]] = []
    for chunk in ids:
        if runs and runs[-1][1] == chunk - 1:
            runs[-1][1] = chunk
        else:
            runs.append([chunk, chunk])
    return runs
