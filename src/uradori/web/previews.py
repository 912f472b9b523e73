"""A version, and a place in a source, in the forms that the page can show."""

import json
import posixpath
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from uradori.core.errors import UradoriError
from uradori.documents import kept, parse
from uradori.documents.decoding import decode
from uradori.documents.model import Document, Table
from uradori.documents.pdf.pictures import face_of
from uradori.documents.places import cell_at
from uradori.record.artifacts import Version
from uradori.record.project import Project
from uradori.record.sources import ParseKey
from uradori.review.comments import PICTURES
from uradori.web import markup
from uradori.web.site import Site

LARGEST_TEXT = 2_000_000  # bytes that are shown and edited
_LARGEST_PARSED = 30_000_000
_ROWS, _COLUMNS, _AROUND = 300, 60, 1200


def finder(
    site: Site, project: Project, beside: Version | None = None, linked: Sequence[tuple[str, str]] = ()
) -> markup.Finder:
    """The version that a text was written with, where that is known, or else the newest of the name."""
    inputs = project.parts(beside, "inputs").get("inputs", ()) if beside else ()
    pinned = {
        each["path"]: found[-1].id for each in inputs[:50] if (found := project.with_content(each["sha256"]))
    } | dict(linked)

    def find(name: str) -> tuple[str, str] | None:
        for path in dict.fromkeys(
            posixpath.normpath(each)
            for each in (posixpath.join(posixpath.dirname(beside.name) if beside else "", name), name)
        ):
            with suppress(UradoriError):
                version = (project.in_session(beside.session) if beside else project).resolve(pinned.get(path, path))
                return site.url_of(version.sha256, version.name), version.id
        return None

    return find


def preview(site: Site, project: Project, version: Version) -> dict[str, Any]:
    name, size = version.name.lower(), project.size_of(version.sha256)
    if name.endswith((*PICTURES, ".pdf")):
        return {"kind": "pdf" if name.endswith(".pdf") else "image"}
    if size > _LARGEST_PARSED:
        return {"kind": "none"}
    data, shown = project.read(version.sha256), dict[str, Any](kind="none")
    if size <= LARGEST_TEXT and (b"\0" not in data[:2000] or data.startswith((b"\xff\xfe", b"\xfe\xff"))):
        with suppress(UradoriError):
            shown = {"kind": "text", "text": decode(data, version.name) if data.strip() else data.decode()}
    # A file that is not what its name says is shown as what it is.
    with suppress(UradoriError, ValueError, LookupError, TypeError, AttributeError):
        if name.endswith((".md", ".markdown")):
            return shown | {"kind": "markdown", "html": markup.markdown(shown["text"], finder(site, project, version))}
        if name.endswith((".html", ".htm")):
            return shown | {"kind": "html"}
        if name.endswith(".ipynb"):
            return {"kind": "notebook", "cells": list(map(_notebook_cell, json.loads(data)["cells"]))}
        if name.endswith((".csv", ".tsv", ".xlsx", ".xls")) and (document := parse(data, version.name)).tables:
            return shown | {"kind": "table", "tables": [_grid(document, each) for each in document.tables[:20]]}
        if name.endswith(".docx"):
            return {
                "kind": "document",
                "html": markup.marked(document := parse(data, name), document.text, [], lambda _: None)["html"],
            }
    return shown


def place(site: Site, project: Project, source: str, sha256: str, parser: str, start: int, end: int) -> dict[str, Any]:
    document = _document(project, source, sha256, parser)
    if document is None or not 0 <= start <= end <= len(document.text):
        return {"kind": "none"}
    shown = {"url": site.url_of(sha256, source), "found": document.text[start:end]}
    if document.geometry and (page := document.page_at(start)):
        face = face_of(project.read(sha256), source, page)
        boxes = [box[1:] for box in document.geometry.boxes(start, end) if box.page == page]
        return shown | {"kind": "pdf", "page": page, "width": face.width, "height": face.height, "boxes": boxes}
    if found := cell_at(document, start):
        return shown | {"kind": "table", "table": _grid(document, found[0], (found[1].row, found[1].column))}
    return shown | {
        "kind": "text",
        "before": document.text[max(0, start - _AROUND) : start],
        "after": document.text[end : end + _AROUND],
    }


def _document(project: Project, source: str, sha256: str, parser: str) -> Document | None:
    """The very parse that the positions index. An output has none, and is read again."""
    own = ParseKey.of(source, sha256, parser)
    for suffix in sorted(project.parse_suffixes(sha256, parser), key=lambda each: each != own.suffix):
        if found := project.kept_parse(own._replace(suffix=suffix)):
            return kept.load(found, source, partial(project.read, sha256))
    with suppress(UradoriError):
        return (
            parse(project.read(sha256), source if own.suffix[1:].isalnum() else "output.md")
            if project.holds(sha256)
            else None
        )
    return None


def _grid(document: Document, table: Table, hit: tuple[int, int] | None = None) -> dict[str, Any]:
    height = max((cell.row for cell in table.cells), default=0) + 1
    near = range(max(0, hit[0] - 12), hit[0] + 13) if hit else range(_ROWS)
    rows: dict[int, dict[int, str]] = {}
    for cell in table.cells:
        if cell.row < table.header_rows or cell.row in near:
            rows.setdefault(cell.row, {})[cell.column] = document.text[cell.start : cell.end]
    width = min(
        max((column for row in rows.values() for column in row), default=0) + 1, max(_COLUMNS, hit[1] + 3 if hit else 0)
    )
    return {
        "caption": " ".join(document.text[slice(*each)] for each in table.captions),
        "header_rows": table.header_rows,
        "rows": {at: [row.get(column, "") for column in range(width)] for at, row in rows.items()},
        "height": height,
        "hit": hit,
    }


def _notebook_cell(cell: dict[str, Any]) -> dict[str, Any]:
    source = "".join(cell["source"])
    if cell["cell_type"] == "markdown":
        return {"html": markup.markdown(source)}
    outputs = [
        {
            "text": "".join(each.get("text") or each.get("data", {}).get("text/plain") or each.get("evalue") or ""),
            "data": {"image/png": "".join(each.get("data", {}).get("image/png", ""))},
        }
        for each in cell.get("outputs", ())
    ]
    return {"code": source, "outputs": outputs}
