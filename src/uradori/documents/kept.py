"""A parse as it is stored: versioned JSON, so that positions in old evidence stay true."""

import datetime
import json
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from typing import Any

from uradori.core.claims import Origin
from uradori.core.errors import UnreadableError
from uradori.documents.collector import collector_paused
from uradori.documents.grids import new_cell
from uradori.documents.model import Bar, Barred, Block, Document, Footnote, Link, Markup, Role, Span, Table

VERSION = 1

_CELL_FIELDS = 6


def dump(document: Document) -> bytes:
    """Everything but the name, which belongs to the source, and the geometry, which is worked out on demand."""
    kept = {
        "version": VERSION,
        "text": document.text,
        "sha256": document.sha256,
        "format": document.format,
        "parser": document.parser,
        "origin": document.origin,
        "title": document.title,
        "authors": document.authors,
        "date": document.date.isoformat() if document.date else None,
        "addresses": document.addresses,
        "pages": document.pages,
        "blocks": document.blocks,
        "tables": [_dump_table(table) for table in document.tables],
        "links": document.links,
        "footnotes": document.footnotes,
        "markup": document.markup,
        "barred": document.barred,
        "geometry": document.geometry is not None,
    }
    return json.dumps(kept, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "surrogatepass")


def load(kept: bytes, name: str, original: Callable[[], bytes]) -> Document:
    """`original` is called only when a PDF's geometry is needed."""
    try:
        fields = json.loads(kept)
        if fields["version"] > VERSION:
            raise UnreadableError(f"The kept text of {name} was written by a newer uradori. Upgrade to open it.")
        document = _load_document(fields, name)
    except (ValueError, KeyError, TypeError) as error:
        raise UnreadableError(f"The kept text of {name} is damaged. Restore the data folder from a backup.") from error
    if not fields.get("geometry"):
        return document
    from uradori.documents.pdf import geometry_of

    return replace(document, geometry=geometry_of(document, original))


def _load_document(fields: dict[str, Any], name: str) -> Document:
    return Document(
        text=fields["text"],
        name=name,
        sha256=fields["sha256"],
        format=fields["format"],
        parser=fields["parser"],
        origin=Origin(fields["origin"]),
        title=fields["title"],
        authors=tuple(fields["authors"]),
        date=datetime.date.fromisoformat(fields["date"]) if fields["date"] else None,
        addresses=tuple(fields["addresses"]),
        pages=_spans(fields["pages"]),
        blocks=tuple(Block(start, end, Role(role), level) for start, end, role, level in fields["blocks"]),
        tables=tuple(map(_load_table, fields["tables"])),
        links=tuple(map(Link._make, fields["links"])),
        footnotes=tuple(Footnote(start, end, label, _spans(calls)) for start, end, label, calls in fields["footnotes"]),
        markup=tuple(map(Markup._make, fields["markup"])),
        barred=tuple(Barred(start, end, Bar(why)) for start, end, why in fields["barred"]),
    )


def _dump_table(table: Table) -> dict[str, Any]:
    return {
        "start": table.start,
        "end": table.end,
        "cells": list(chain.from_iterable(table.cells)),  # flat: a million small lists load slowly
        "header_rows": table.header_rows,
        "captions": table.captions,
        "notes": table.notes,
        "sheet": table.sheet,
        "corner": table.corner,
    }


@collector_paused()
def _load_table(fields: dict[str, Any]) -> Table:
    columns = (fields["cells"][field::_CELL_FIELDS] for field in range(_CELL_FIELDS))
    return Table(
        start=fields["start"],
        end=fields["end"],
        cells=tuple(map(new_cell, zip(*columns, strict=True))),
        header_rows=fields["header_rows"],
        captions=_spans(fields["captions"]),
        notes=_spans(fields["notes"]),
        sheet=fields["sheet"],
        corner=(fields["corner"][0], fields["corner"][1]),
    )


def _spans(pairs: list[list[int]]) -> tuple[Span, ...]:
    return tuple(map(Span._make, pairs))
