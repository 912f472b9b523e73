"""A Dig's documents and passages as saved steps, and back. A document is named by its place in `gathered`."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from uradori.core.claims import Obstacle, Origin, Unavailable
from uradori.core.errors import UradoriError
from uradori.documents import kept
from uradori.documents.model import Document, Span
from uradori.evidence.reading import Gathered
from uradori.record.project import Project
from uradori.record.sources import ParseKey
from uradori.research.passages import Passage
from uradori.research.search import Findings


def dump_gathered(gathered: Gathered) -> dict[str, Any]:
    return {
        "documents": [
            {"name": each.name, "sha256": each.sha256, "parser": each.parser, "origin": each.origin}
            for each in gathered.documents
        ],
        "unavailable": list(map(asdict, gathered.unavailable)),
    }


def load_gathered(step: dict[str, Any], project: Project) -> Gathered:
    return Gathered(
        tuple(_document(project, **each) for each in step["documents"]),
        tuple(Unavailable(each["source"], Obstacle(each["reason"]), each["message"]) for each in step["unavailable"]),
    )


def dump_findings(findings: Findings, documents: Sequence[Document]) -> dict[str, Any]:
    def dump(passages: Sequence[Passage]) -> list[dict[str, Any]]:
        return [
            {"source": documents.index(each.document), "span": (each.start, each.end), "row": each.is_row}
            | {"head": each.head}
            for each in passages
        ]

    sizes = [findings.sizes.get(document, 0) for document in documents]
    return {"best": dump(findings.best), "offered": dump(findings.offered), "sizes": sizes}


def load_passages(saved: Sequence[dict[str, Any]], documents: Sequence[Document]) -> list[Passage]:
    return [
        Passage(documents[each["source"]], *Span(*each["span"]), each["row"], tuple(Span(*s) for s in each["head"]))
        for each in saved
    ]


def _document(project: Project, name: str, sha256: str, parser: str, origin: str) -> Document:
    """The very parse that the saved positions index."""
    parse = project.kept_parse(ParseKey.of(name, sha256, parser))
    if parse is None:
        raise UradoriError(f"The record does not hold {name} as this Dig read it. Ask the question again.")
    return replace(kept.load(parse, name, partial(project.read, sha256)), origin=Origin(origin))
