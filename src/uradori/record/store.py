"""An open data folder. Every read and write goes through here, under its lock and with its errors explained."""

import json
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import apsw

from uradori.record import database, seals
from uradori.record.blobs import Batch, read_blob
from uradori.record.errors import explained
from uradori.record.locks import locked


def is_data_folder(folder: Path) -> bool:
    return os.path.isfile(folder / database.FILE)  # noqa: PTH113 - Path.is_file raises for a folder that is closed to us


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with explained(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._db = database.connect(folder)
        self._is_sealing = self._is_steady = False

    def rows(self, query: str, *values: str | int | None) -> list[Any]:
        with explained(self.folder):
            return self._db.execute(query, values).fetchall()

    @contextmanager
    def writing(self) -> Iterator[Batch]:
        with explained(self.folder), locked(self.folder), closing(Batch(self._db, self.folder)) as batch:
            self._seal()
            yield batch

    @contextmanager
    def alone(self) -> Iterator[apsw.Connection]:
        """For work that changes the layout under readers and writers."""
        with explained(self.folder), locked(self.folder, exclusive=True):
            self._seal()
            yield self._db

    @contextmanager
    def steady(self) -> Iterator[apsw.Connection]:
        """One moment of the record. Others go on writing, but nothing that it names is collected."""
        with explained(self.folder), locked(self.folder), self._db:
            self._is_steady = True
            try:
                self._db.execute("SELECT count(*) FROM projects").fetchall()
                yield self._db
            finally:
                self._is_steady = False

    def holds(self, sha256: str) -> bool:
        return bool(self.rows("SELECT 1 FROM blobs WHERE sha256 = ?", sha256))

    def stream(self, sha256: str) -> Iterator[bytes]:
        # A second shared lock would wait behind a collection that waits for the first.
        with explained(self.folder), nullcontext() if self._is_steady else locked(self.folder):
            yield from read_blob(self._db, self.folder, sha256)

    def read(self, sha256: str) -> bytes:
        return b"".join(self.stream(sha256))

    def read_json(self, sha256: str) -> Any:
        return json.loads(self.read(sha256))

    def close(self) -> None:
        with explained(self.folder):
            self._db.close()

    def _seal(self) -> None:
        if not self._is_sealing:
            seals.install(self._db)
            self._is_sealing = True
