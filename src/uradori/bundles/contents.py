"""What goes into a bundle, and where."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from uradori.core.errors import UradoriError
from uradori.record.artifacts import Version
from uradori.record.errors import UnknownRefError
from uradori.record.imports import IMPORTED
from uradori.record.project import Project
from uradori.record.transfer import Row, Rows, blobs_of
from uradori.research.result import chosen

FORMAT = 1
RECORD, MANIFEST, METADATA, PAGE = (
    "record.json",
    "manifest-sha256.txt",
    "ro-crate-metadata.json",
    "ro-crate-preview.html",
)

# Comments, grants and what was reproduced belong to the one who has the record, and never travel.
TALK = ("message", "plan", "finding", "review", "look")
SETTINGS = ("memory", "specialist", "checks")
CAUTIONS = ("doubt", "edited-copy")


@dataclass(frozen=True, slots=True, kw_only=True)
class Choice:
    of: Version | None = None  # with its ancestry
    session: str | None = None
    without_messages: bool = False
    without_sources: bool = False
    without: tuple[str, ...] = ()  # names or hashes of sources and inputs


@dataclass(slots=True)
class Contents:
    project: str
    rows: Rows
    paths: dict[str, str] = field(default_factory=dict)  # by hash
    sizes: dict[str, int] = field(default_factory=dict)
    passed_on: list[str] = field(default_factory=list)  # the ids of rows that its sender has not trusted either
    withheld: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # for a reader

    def summary(self) -> dict[str, Any]:
        files = [
            {"path": path, "size": self.sizes[sha256]}
            for sha256, path in self.paths.items()
            if not path.startswith("parts/")
        ]
        return {
            "project": self.project,
            "sessions": [each["name"] for each in self.rows["sessions"]],
            "versions": len(self.rows["versions"]),
            "messages": sum(each["kind"] == "message" for each in self.rows["entries"]),
            "files": files,
            "left_out": self.left_out,
            "size": sum(self.sizes.values()) + sum(len(each["data"]) for each in self.rows["entries"]),
        }


def version_for(project: Project, ref: str) -> Version:
    try:
        return project.resolve(ref)
    except UnknownRefError:
        return chosen(project, ref)[0]


def contents_of(project: Project, choice: Choice) -> Contents:
    rows = project.rows()
    if choice.of or choice.session:
        rows = _narrowed(project, rows, choice)
    if not (rows["versions"] or rows["sources"] or rows["entries"] or rows["executions"]):
        raise UradoriError(f"There is nothing to export in project {project.name}. Check --project and --session.")
    names = _input_names(project, rows) | {each["sha256"]: each["name"] for each in rows["sources"]}
    kept_back = _kept_back(rows, names, choice)
    # Messages quote the sources at length, so they cannot go where a source may not.
    is_silent = choice.without_messages or bool(kept_back)
    kinds = CAUTIONS if is_silent else (*CAUTIONS, *TALK, *SETTINGS)
    finished = {each["id"] for each in rows["jobs"] if each["result"] and each["kind"] != "report"}
    rows |= {
        "entries": [each for each in rows["entries"] if each["kind"] in kinds],
        "sources": [each for each in rows["sources"] if each["sha256"] not in kept_back],
        "jobs": [each for each in rows["jobs"] if each["id"] in finished],
        "steps": [
            each
            for each in rows["steps"]
            if each["job"] in finished and each["name"].startswith(("result ", "report "))
        ],
    }
    contents = Contents(
        project.name, rows, left_out=[*["messages"] * is_silent, *sorted(names[each] for each in kept_back)]
    )
    for sha256, path in _places(rows, names, is_silent):
        if sha256 not in contents.paths and sha256 not in kept_back and project.holds(sha256):
            contents.paths[sha256], contents.sizes[sha256] = path, project.size_of(sha256)
    contents.passed_on = [e["id"] for table in IMPORTED for e in rows[table] if project.standing(e["id"]) == "imported"]
    contents.withheld = sorted(
        {each["messages"] for each in rows["versions"] if each["messages"]} - set(contents.paths)
    )
    return contents


def _narrowed(project: Project, rows: Rows, choice: Choice) -> Rows:
    by_id = {each["id"]: each for each in rows["versions"]}
    session_of = {each["id"]: each["session"] for each in rows["artifacts"]}
    whole = {each["id"] for each in rows["sessions"] if not choice.of and each["name"] == choice.session}
    asked = (
        [by_id[choice.of.id]]
        if choice.of
        else [each for each in rows["versions"] if session_of[each["artifact"]] in whole]
    )
    versions = _with_ancestry(rows, asked)
    artifacts = {by_id[each]["artifact"] for each in versions}
    events = [each for each in rows["events"] if each["version"] in versions]
    cells = {cell["id"] for each in versions if by_id[each]["log"] for cell in _json(project, by_id[each]["log"])}
    executions = [each for each in rows["executions"] if each["session"] in whole or each["id"] in cells]
    readers = versions | {each["id"] for each in executions}
    uses = [each for each in rows["uses"] if each["reader"] in readers]
    steps = [each for each in rows["steps"] if each["name"].partition(" ")[2] in versions]
    entries = [each for each in rows["entries"] if each["session"] in whole]
    said = " ".join([*(project.read(each["data"]).decode() for each in events), *(each["data"] for each in entries)])
    needed = (
        {each["sha256"] for each in uses}
        | set(re.findall("[0-9a-f]{64}", said))
        | {by_id[each]["content"] for each in versions}
    )
    jobs = [each for each in rows["jobs"] if each["id"] in {step["job"] for step in steps}]
    sessions = whole | {session_of[each] for each in artifacts} | {each["session"] for each in (*executions, *jobs)}
    return {
        "sessions": [each for each in rows["sessions"] if each["id"] in sessions],
        "sources": [each for each in rows["sources"] if each["sha256"] in needed],
        "artifacts": [each for each in rows["artifacts"] if each["id"] in artifacts],
        "versions": [each for each in rows["versions"] if each["id"] in versions],
        "events": events,
        "answers": [
            e
            for e in rows["answers"]
            if e["kind"] == "download" and any(s["sha256"] in needed for s in _json(project, e["data"])["sources"])
        ],
        "executions": executions,
        "uses": uses,
        "entries": [
            each
            for each in rows["entries"]
            if each["session"] in whole or (each["kind"] in CAUTIONS and each["about"] in needed)
        ],
        "jobs": jobs,
        "steps": steps,
    }


def _with_ancestry(rows: Rows, asked: Iterable[Row]) -> set[str]:
    """Each one's earlier versions, the versions that were its inputs, and theirs."""
    by_digest = {each["digest"]: each for each in rows["versions"]}
    by_content: dict[str, list[Row]] = {}
    inputs: dict[str, list[str]] = {}
    for each in rows["versions"]:
        by_content.setdefault(each["content"], []).append(each)
    for each in rows["uses"]:
        inputs.setdefault(each["reader"], []).append(each["sha256"])
    found: set[str] = set()
    waiting = list(asked)
    while waiting:
        if (own := waiting.pop())["id"] not in found:
            found.add(own["id"])
            waiting += [by_digest[own["parent"]]] if own["parent"] else []
            waiting += [
                e
                for sha256 in inputs.get(own["id"], ())
                for e in by_content.get(sha256, ())
                if e["created"] <= own["created"]
            ]
    return found


def _input_names(project: Project, rows: Rows) -> dict[str, str]:
    read = [file for each in rows["executions"] for file in _json(project, each["data"])["reads"]]
    read += [
        file
        for each in dict.fromkeys(each["inputs"] for each in rows["versions"])
        if each
        for file in _json(project, each)
    ]
    return {file["sha256"]: file["path"] for file in read}


def _kept_back(rows: Rows, names: dict[str, str], choice: Choice) -> set[str]:
    saved = {each["content"] for each in rows["versions"]}
    found = (
        {each["sha256"] for each in rows["sources"] if each["origin"] != "executed"} - saved
        if choice.without_sources
        else set()
    )
    for given in choice.without:
        own = {
            sha256
            for sha256, name in names.items()
            if given in (name, PurePosixPath(name).name) or (len(given) >= 8 and sha256.startswith(given))
        }
        if not own:
            raise UradoriError(f"No source or input in this export is named {given}. See what --list shows.")
        if own & saved:
            raise UradoriError(
                f"{given} is also saved as an artifact, which cannot be left out. Export less with --of."
            )
        found |= own
    return found


def _places(rows: Rows, names: dict[str, str], is_silent: bool) -> Iterator[tuple[str, str]]:
    """The first place that is given for some bytes is theirs. Each has its hash in its path, so none collide."""
    artifacts = {each["id"]: each["name"] for each in rows["artifacts"]}
    for each in reversed(rows["versions"]):
        yield each["content"], f"files/v{each['number']}-{each['content'][:10]}/{_safe(artifacts[each['artifact']])}"
    for table, column, sha256 in blobs_of(rows):
        if table in ("sources", "uses"):
            yield sha256, f"sources/{sha256[:10]}/{_safe(names.get(sha256, 'input'))}"
        elif not (is_silent and column == "messages"):
            yield sha256, f"parts/{sha256}.json"


def _safe(name: str) -> str:
    """A name that unpacks on any system."""
    last = PurePosixPath(name.rstrip("/")).name
    return re.sub(r"[^\w.+-]", "_", last).strip(".")[-60:] or "file"


def _json(project: Project, sha256: str) -> Any:
    return json.loads(project.read(sha256))
