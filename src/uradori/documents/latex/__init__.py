"""LaTeX. A draft stays as it was typed, with `markup`; in a source the markup is applied."""

import re
from dataclasses import replace
from itertools import pairwise

from uradori.documents.builder import Builder
from uradori.documents.latex.scanner import Scanner
from uradori.documents.model import Document, Markup, Role, Span
from uradori.documents.moving import applied

__all__ = ["read", "read_draft"]


def read_draft(text: str, name: str) -> Document:
    return Scanner(text, name).document()


def read(text: str, name: str) -> Document:
    scanner = Scanner(text, name, as_source=True)
    body = _as_prose(scanner.document())
    builder = Builder()
    builder.add_block(body.title, Role.HEADING, 1)
    offset = builder.include(body).start
    # Footnotes move to the end, so that the sentences that they interrupt can be quoted.
    for label, note in enumerate(scanner.notes, 1):
        at = offset + body.text.find(f"[^{label}]")
        markers = (Span(at, at + len(f"[^{label}]")),) if at >= offset else ()
        builder.parts.markup += [Markup(*marker) for marker in markers]
        with builder.footnote(str(label), markers):
            builder.write(note)
    return replace(builder.document(), title=body.title, authors=body.authors, date=body.date)


def _as_prose(typed: Document) -> Document:
    document = applied(replace(typed, markup=(), barred=()), typed.markup)
    text, blocks = document.text, document.blocks
    spaces = [
        Markup(*run.span(), " ") for block in blocks for run in re.compile(r"\s\s+|[\r\n\t]").finditer(text, *block[:2])
    ]
    gaps = [Markup(a.end, b.start, "\n" if a.role is b.role is Role.TABLE else "\n\n") for a, b in pairwise(blocks)]
    edges = [Markup(0, blocks[0].start), Markup(blocks[-1].end, len(text))] if blocks else []
    return applied(document, sorted([*spaces, *gaps, *edges]))
