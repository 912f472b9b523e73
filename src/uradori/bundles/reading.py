"""Taking a bundle in. Anyone can forge one, so all of it is tested before the record is touched."""

import hashlib
import json
import re
import zipfile
import zlib
from dataclasses import dataclass
from functools import partial
from io import BufferedIOBase
from pathlib import Path, PureWindowsPath
from typing import IO, Any, cast

from uradori.bundles.contents import CAUTIONS, FORMAT, MANIFEST, RECORD, SETTINGS, TALK
from uradori.core import settings, shapes
from uradori.core.claims import Origin
from uradori.core.errors import UradoriError
from uradori.evidence.dossiers import Dossier
from uradori.lab.cells import Cell, File
from uradori.lab.environments.model import Environment
from uradori.record.artifacts import Author, relative
from uradori.record.imports import IMPORTED
from uradori.record.project import Project
from uradori.record.transfer import COLUMNS, Rows, blobs_of
from uradori.record.verifying import digest_of
from uradori.review.findings import Finding, Review
from uradori.review.messages import Message
from uradori.review.plans import Plan

_USUAL_MB = 10_000
_MOST_MEMBERS, _LARGEST_JSON = 500_000, 300_000_000
_LINKS = (
    ("artifacts", "session", "sessions"),
    ("versions", "artifact", "artifacts"),
    ("events", "version", "versions"),
    ("executions", "session", "sessions"),
    ("entries", "session", "sessions"),
    ("jobs", "session", "sessions"),
    ("steps", "job", "jobs"),
)
_SHAPES: dict[str, Any] = {
    "message": Message,
    "plan": Plan,
    "finding": Finding,
    "review": Review,
    "dossier": Dossier,
    "log": list[Cell],
    "environment": Environment,
    "inputs": list[File],
    "messages": list[dict[str, Any]],
}


class _AlteredError(ValueError):
    """Its message goes on from "The bundle"."""


@dataclass(frozen=True, slots=True)
class Imported:
    project: str
    sessions: list[str]
    versions: int
    new_versions: int
    trusted: bool


def import_bundle(file: Path | IO[bytes], data_folder: Path, trust: bool) -> Imported:
    name = str(file) if isinstance(file, Path) else "The bundle"
    try:
        with zipfile.ZipFile(file) as bundle:
            record = _tested(bundle)
            rows = record["rows"]
            # The sender's instructions to a model come only with trust.
            rows["entries"] = [each for each in rows["entries"] if trust or each["kind"] not in SETTINGS]
            trusted = {each["id"] for table in IMPORTED for each in rows[table] if trust} - set(record["passed_on"])
            with Project(record["project"], data_dir=data_folder) as project:
                blobs = {sha256: partial(bundle.open, path) for sha256, path in record["files"].items()}
                new = project.merge(rows, blobs, record["withheld"], trusted)
                own = {each["id"] for each in rows["sessions"]}
                return Imported(
                    project.name, [e.name for e in project.sessions() if e.id in own], len(rows["versions"]), new, trust
                )
    except _AlteredError as error:
        raise UradoriError(f"{name} {error}. Nothing was imported: ask the sender to export it again.") from None
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise UradoriError(f"{name} cannot be opened ({error.strerror}). Give the bundle's .zip file.") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        RuntimeError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
    ):
        raise UradoriError(f"{name} is cut short, damaged or no bundle. Nothing was imported: get it again.") from None


def _tested(bundle: zipfile.ZipFile) -> dict[str, Any]:
    members = [each for each in bundle.infolist() if not each.is_dir()]
    limit = settings.number("URADORI_IMPORT_MB", _USUAL_MB)
    if len(members) > _MOST_MEMBERS or sum(each.file_size for each in members) > limit * 1e6:
        raise UradoriError(
            f"The bundle unpacks to over {limit:,g} MB or {_MOST_MEMBERS:,} "
            "files. If you expect that size, raise URADORI_IMPORT_MB."
        )
    for each in bundle.namelist():
        _require(
            not PureWindowsPath(each).anchor and ".." not in PureWindowsPath(each).parts, "has a path that climbs out"
        )
    _require(
        all(each.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in members),
        "has been packed anew",
    )
    record = json.loads(_small(bundle, RECORD))
    if record["format"] > FORMAT:
        raise UradoriError(
            f"The bundle has format {record['format']}, and this uradori reads up to {FORMAT}. Upgrade uradori."
        )
    listed = {line[66:]: line[:64] for line in _small(bundle, MANIFEST).decode().splitlines()}
    _require(
        sorted(each.filename for each in members) == sorted([*listed, MANIFEST]),
        "has more or fewer files than it lists",
    )
    for path, sha256 in listed.items():
        with bundle.open(path) as member:
            found = hashlib.file_digest(cast(BufferedIOBase, member), "sha256").hexdigest()
        _require(found == sha256, f"has been altered: {path[:100]} is not as listed")
    _require(all(listed[path] == sha256 for sha256, path in record["files"].items()), "has been altered")
    _require(
        isinstance(record["project"], str) and record["project"].isprintable() and record["project"], "names no project"
    )
    _test_rows(record["rows"])
    _test_versions(record["rows"])
    _test_parts(bundle, record)
    return dict(record)


def _test_rows(rows: Rows) -> None:
    for table, columns in COLUMNS.items():
        _require(all(set(row) == set(columns) for row in rows[table]), f"has {table} of an unknown form")
    ids = [row["id"] for table, columns in COLUMNS.items() if "id" in columns for row in rows[table]]
    _require(
        len(set(ids)) == len(ids) and all(re.fullmatch("[0-9a-f]{32}", each) for each in ids),
        "has ids that are not ids",
    )
    for table, column, target in _LINKS:
        known = {None, *(row["id"] for row in rows[target])}
        _require(all(row[column] in known for row in rows[table]), f"has {table} that lead nowhere")
    readers = {row["id"] for row in (*rows["versions"], *rows["executions"])}
    _require(all(row["reader"] in readers for row in rows["uses"]), "has inputs of nothing")
    _require(
        all(row["kind"] in (TALK if row["session"] else (*SETTINGS, *CAUTIONS)) for row in rows["entries"]),
        "has entries that never travel",
    )
    _require(all(row["result"] for row in rows["jobs"]), "has a job that has not ended")
    _require(
        all(Origin(row["origin"]) for row in rows["sources"]) and all(row["name"].strip() for row in rows["sessions"]),
        "has been altered",
    )
    for row in rows["artifacts"]:
        try:
            _require(relative(row["name"]) == row["name"], "has a path that climbs out")
        except UradoriError:
            raise _AlteredError("has a path that climbs out") from None


def _test_versions(rows: Rows) -> None:
    last: dict[str, tuple[int, str | None]] = {}
    for row in rows["versions"]:
        number, parent = last.get(row["artifact"], (0, None))
        is_next = (row["number"], row["parent"]) == (number + 1, parent)
        _require(
            is_next and Author(row["author"]) and digest_of(row) == row["digest"], "has a version that has been altered"
        )
        last[row["artifact"]] = row["number"], row["digest"]


def _test_parts(bundle: zipfile.ZipFile, record: dict[str, Any]) -> None:
    """One that could not be read later would break the session that it joins."""
    rows, files = record["rows"], record["files"]
    _require(set(record["withheld"]) <= {row["messages"] for row in rows["versions"]}, "has been altered")
    kinds = {row["data"]: row["kind"] for row in rows["events"] if row["kind"] == "dossier"}
    for table, column, sha256 in dict.fromkeys(blobs_of(rows)):
        _require(
            sha256 in files or table == "uses" or (column == "messages" and sha256 in record["withheld"]),
            "lacks some of its bytes",
        )
        if sha256 in files and column not in ("sha256", "content"):
            shape = (
                Cell
                if (table, column) == ("executions", "data")
                else _SHAPES.get(kinds.get(sha256, column), dict[str, Any])
            )
            shapes.load(shape, json.loads(_small(bundle, files[sha256])))
    for row in rows["entries"]:
        shapes.load(_SHAPES.get(row["kind"], dict[str, Any]), json.loads(row["data"]))


def _small(bundle: zipfile.ZipFile, path: str) -> bytes:
    _require(bundle.getinfo(path).file_size <= _LARGEST_JSON, f"has a part of over {_LARGEST_JSON // 10**6} MB")
    return bundle.read(path)


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise _AlteredError(otherwise)
