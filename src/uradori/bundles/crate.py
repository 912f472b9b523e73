"""A bundle's description in RO-Crate 1.1, and the page that a reader opens with no install."""

import json
import mimetypes
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from uradori.bundles.contents import MANIFEST, METADATA, RECORD, Contents
from uradori.core.clock import now
from uradori.documents.exports import MARK
from uradori.evidence.dossiers import dossier_of
from uradori.export import trust, wording
from uradori.lab.code.slicing import script_of
from uradori.lab.provenance import environment_of, log_of
from uradori.record.artifacts import Author, Version
from uradori.record.project import Project

Entity = dict[str, Any]

_LONGEST_SHOWN = 50_000


def metadata(contents: Contents) -> bytes:
    files = {each["@id"]: each for each in _files(contents)}
    actions = list(_actions(contents))
    root = {
        "@id": "./",
        "@type": "Dataset",
        "name": contents.project,
        "description": f"Versions, their provenance and their sources, from the uradori project {contents.project}.",
        "datePublished": now()[:10],
        "license": {"@id": "#licence"},
        "hasPart": _refs(files),
    } | ({"mentions": _refs(each["@id"] for each in actions)} if actions else {})
    graph = [
        {
            "@id": METADATA,
            "@type": "CreativeWork",
            "conformsTo": {"@id": "https://w3id.org/ro/crate/1.1"},
            "about": {"@id": "./"},
        },
        root,
        {
            "@id": "#licence",
            "@type": "CreativeWork",
            "name": "No licence is given",
            "description": "Ask the sender. Each source keeps its owner's terms.",
        },
        {
            "@id": "#uradori",
            "@type": "SoftwareApplication",
            "name": "uradori",
            "version": version("uradori"),
            "description": MARK,
        },
        *files.values(),
        *actions,
    ]
    return json.dumps(
        {"@context": "https://w3id.org/ro/crate/1.1/context", "@graph": graph}, ensure_ascii=False, indent=1
    ).encode()


def page(project: Project, contents: Contents) -> bytes:
    newest = {each["artifact"]: each for each in contents.rows["versions"]}
    links = {sha256: quote(path) for sha256, path in contents.paths.items()}
    language = wording.language_of(
        "".join(_text(project, project.resolve(each["id"])) for each in list(newest.values())[-20:])
    )
    said = wording.words(language)
    template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(
        Path(__file__).with_name("page.html").read_text("utf-8")
    )
    history: dict[str, list[dict[str, Any]]] = {}
    for each in contents.rows["versions"]:
        history.setdefault(each["artifact"], []).append(each)
    shown = [
        _shown(project, project.resolve(each["id"]), said) | {"versions": history[key]} for key, each in newest.items()
    ]
    return template.render(
        contents=contents,
        artifacts=shown,
        links=links,
        language=language,
        said=said,
        words=said["bundle"],
        symbols=wording.SYMBOLS,
        mark=MARK,
        crate=json.loads(metadata(contents)),
    ).encode(errors="replace")


def _shown(project: Project, own: Version, said: dict[str, Any]) -> dict[str, Any]:
    log, dossier = log_of(project, own), dossier_of(project, own)
    is_check = (
        own.author is Author.PROGRAM and own.name.endswith(".check.json") and project.standing(own.id) != "imported"
    )
    claims = json.loads(project.read(own.sha256))["claims"] if is_check else dossier.claims if dossier else ()
    return {
        "own": own,
        "text": "" if is_check else _text(project, own),
        "standing": trust.step(dossier, said) if dossier else "",
        "claims": claims,
        "code": script_of(log) if log else "",
        "environment": environment_of(project, own),
        "inputs": project.parts(own, "inputs").get("inputs", ()),
    }


def _text(project: Project, own: Version) -> str:
    is_short = own.name.lower().endswith((".md", ".txt")) and project.size_of(own.sha256) <= _LONGEST_SHOWN
    return project.read(own.sha256).decode(errors="replace").replace(f"<!-- {MARK} -->", "").strip() if is_short else ""


def _files(contents: Contents) -> Iterator[Entity]:
    addresses = {
        each["sha256"]: each["location"] for each in contents.rows["sources"] if each["origin"] == "downloaded"
    }
    for sha256, path in contents.paths.items():
        kind = mimetypes.guess_type(path)[0] or "application/octet-stream"
        entity = {
            "@id": quote(path),
            "@type": "File",
            "name": Path(path).name,
            "encodingFormat": kind,
            "contentSize": str(contents.sizes[sha256]),
            "identifier": f"sha256:{sha256}",
        }
        yield entity | ({"url": addresses[sha256]} if sha256 in addresses else {})
    yield {"@id": RECORD, "@type": "File", "name": "The record's rows", "encodingFormat": "application/json"}
    yield {"@id": MANIFEST, "@type": "File", "name": "The SHA-256 of every other file", "encodingFormat": "text/plain"}


def _actions(contents: Contents) -> Iterator[Entity]:
    names, read = {each["id"]: each["name"] for each in contents.rows["artifacts"]}, dict[str, list[str]]()
    for each in contents.rows["uses"]:
        read.setdefault(each["reader"], []).extend(
            [quote(contents.paths[each["sha256"]])] if each["sha256"] in contents.paths else []
        )
    for each in contents.rows["versions"]:
        yield {
            "@id": f"#{each['id']}",
            "@type": "CreateAction",
            "name": f"{names[each['artifact']]}@{each['number']}, written by: {each['author']}",
            "endTime": each["created"],
            "instrument": {"@id": quote(contents.paths[each["log"]]) if each["log"] else "#uradori"},
            "result": {"@id": quote(contents.paths[each["content"]])},
        } | ({"object": _refs(read[each["id"]])} if read.get(each["id"]) else {})


def _refs(ids: Iterable[str]) -> list[Entity]:
    return [{"@id": each} for each in ids]
