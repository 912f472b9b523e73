"""A copy of the data folder as it was at one moment, made while others go on working."""

import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import apsw

from uradori.core.errors import UradoriError
from uradori.record import database
from uradori.record.errors import DamagedError, explained
from uradori.record.packs import path_of, sync_folder
from uradori.record.store import Store

_BESIDE = ("environments/*.lock", "skills/[!.]*/**/*", "settings.json")


def back_up(store: Store, target: Path) -> int:
    """Gives its size in bytes. The copy has its name only once it is whole."""
    target = target.expanduser().resolve()
    if target.is_relative_to(store.folder.resolve()) or (
        target.exists() and (target.is_file() or any(target.iterdir()))
    ):
        raise UradoriError(f"{target} is not empty, or lies in the data folder. Name a new folder elsewhere.")
    with explained(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        copy = Path(tempfile.mkdtemp(prefix=f".{target.name}-unfinished-", dir=target.parent))
    try:
        with store.steady() as db, explained(target):
            _copy(store.folder, db, copy)
        with explained(target):
            size = _made_durable(copy)
            if target.exists():
                target.rmdir()
            copy.rename(target)
            sync_folder(target.parent)
        return size
    finally:
        shutil.rmtree(copy, ignore_errors=True)


def _copy(folder: Path, db: apsw.Connection, copy: Path) -> None:
    with closing(apsw.Connection(str(copy / database.FILE))) as twin, twin.backup("main", db, "main") as backup:
        backup.step()
    packs = [path_of(folder, str(pack)) for (pack,) in db.execute("SELECT DISTINCT pack FROM chunks").fetchall()]
    for file in [*packs, *(each for pattern in _BESIDE for each in folder.glob(pattern) if each.is_file())]:
        (own := copy / file.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
        try:
            shutil.copyfile(file, own)
        except FileNotFoundError:
            if file in packs:
                raise DamagedError(f"The record in {folder} lacks some of its bytes. Run `uradori verify`.") from None


def _made_durable(copy: Path) -> int:
    size = 0
    for folder, _, names in os.walk(copy):
        for path in (Path(folder, name) for name in names):
            with path.open("rb+") as file:
                os.fsync(file.fileno())
            size += path.stat().st_size
        sync_folder(Path(folder))
    return size
