"""Where an export may be written: never over the files that it is about."""

from collections.abc import Iterable
from pathlib import Path

from uradori.core.errors import UradoriError
from uradori.documents.exports import MARK

_HEAD = 1024


def refuse_to_overwrite(target: Path, inputs: Iterable[Path]) -> None:
    """`inputs` are files and folders. Inside a folder, only an earlier export may be replaced."""
    if not target.is_file():
        return
    with target.open("rb") as file:
        is_export = MARK.encode() in file.read(_HEAD)
    for path in inputs:
        files = path.rglob("*") if path.is_dir() and not is_export else [path]
        if any(file.is_file() and file.samefile(target) for file in files):
            raise UradoriError(f"{target} is a draft or a source, and would be overwritten. Name another file.")


def write_export(target: Path, content: bytes) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
    except OSError as error:
        raise UradoriError(f"Cannot write {target}: {error.strerror}. Name another file.") from error


def write_for_editing(target: Path, content: bytes) -> None:
    if target.exists() and not (target.is_file() and target.read_bytes() == content):
        raise UradoriError(f"{target} exists, and may hold your edits. Name another file, or remove it first.")
    write_export(target, content)
