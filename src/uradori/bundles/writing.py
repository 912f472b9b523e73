"""Writing a bundle, or the plain files."""

import hashlib
import json
import os
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from uradori.bundles import crate
from uradori.bundles.contents import FORMAT, MANIFEST, METADATA, PAGE, RECORD, Choice, Contents, contents_of
from uradori.core.errors import UradoriError
from uradori.core.ids import new_id
from uradori.documents.exports import MARK
from uradori.lab.paths import hash_of
from uradori.record.artifacts import Version
from uradori.record.project import Project


def write(
    project: Project, choice: Choice, file: IO[bytes], on_contents: Callable[[Contents], None] = lambda _: None
) -> Contents:
    with project.steady(), zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bundle:
        on_contents(contents := contents_of(project, choice))
        record = {
            "format": FORMAT,
            "generator": MARK,
            "project": contents.project,
            "rows": contents.rows,
            "files": contents.paths,
            "withheld": contents.withheld,
            "passed_on": contents.passed_on,
        }
        own = {
            RECORD: json.dumps(record).encode(),
            METADATA: crate.metadata(contents),
            PAGE: crate.page(project, contents),
        }
        lines = [f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in own.items()]
        lines += [f"{sha256}  {path}\n" for sha256, path in contents.paths.items()]
        for name, data in (own | {MANIFEST: "".join(lines).encode()}).items():
            bundle.writestr(name, data)
        for sha256, path in contents.paths.items():
            with bundle.open(path, "w", force_zip64=contents.sizes[sha256] > 2**30) as member:
                member.writelines(project.stream(sha256))
        bundle.comment = MARK.encode()
    return contents


def export(project: Project, choice: Choice, target: Path, on_contents: Callable[[Contents], None]) -> Contents:
    """Only an earlier bundle is replaced, and only by a whole one."""
    if target.exists() and not _is_bundle(target):
        raise UradoriError(f"{target} exists, and is no bundle of uradori's. Name another file, or remove it first.")
    with _in_place_of(target) as file:
        return write(project, choice, file, on_contents)


def export_files(project: Project, choice: Choice, folder: Path) -> list[Path]:
    """The newest version of each artifact. Those of several sessions go in a folder each."""
    versions = [choice.of] if choice.of else [e for e in project.artifacts() if choice.session in (None, e.session)]
    if not versions:
        raise UradoriError(f"There is no artifact to export in project {project.name}. Check --project and --session.")
    places = dict(_places(versions, folder))
    if len({path.as_posix().casefold() for path in places}) < len(versions) or set(places) & {
        each for path in places for each in path.parents
    }:
        raise UradoriError(
            "Two artifacts would take the same place on some systems. Rename one, or export it with --of."
        )
    for path, version in places.items():
        if not path.resolve().is_relative_to(folder.resolve()) or (path.exists() and hash_of(path) != version.sha256):
            raise UradoriError(f"{path} exists with other content, or leads elsewhere. Name an empty folder.")
    for path, version in places.items():
        with _in_place_of(path) as file:
            file.writelines(project.stream(version.sha256))
    return list(places)


def _places(versions: list[Version], folder: Path) -> Iterable[tuple[Path, Version]]:
    is_one = len({each.session for each in versions}) == 1
    return ((folder / ("" if is_one else re.sub(r"[^\w -]", "_", each.session)) / each.name, each) for each in versions)


def _is_bundle(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - len(MARK)))
        return file.read() in (MARK.encode(), b"")


@contextmanager
def _in_place_of(target: Path) -> Iterator[IO[bytes]]:
    unfinished = target.with_name(f".{new_id()}.unfinished")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with unfinished.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(target)
    except OSError as error:
        raise UradoriError(
            f"Cannot write {target}: {error.strerror}. Free some space, or name another place."
        ) from None
    finally:
        with suppress(OSError):
            unfinished.unlink()
