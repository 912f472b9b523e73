"""A document as a result names it, which is enough to get it back from the record."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from uradori.core.claims import Origin
from uradori.core.errors import UradoriError
from uradori.core.works import Description, Retrieval
from uradori.documents import PARSER, kept, parse
from uradori.documents.describing import description_of
from uradori.documents.model import Document
from uradori.record.project import Project
from uradori.record.sources import ParseKey


@dataclass(frozen=True, slots=True)
class Source:
    source: str  # its name, as in evidence
    sha256: str
    origin: Origin
    parser: str
    description: Description = Description()
    retrieval: Retrieval | None = None

    @classmethod
    def of(cls, document: Document) -> Self:
        description = description_of(document)
        return cls(document.name, document.sha256, document.origin, document.parser, description, document.retrieval)


def document_of(project: Project, source: Source) -> Document:
    """The very parse that kept positions index."""
    filename = source.retrieval.filename if source.retrieval else source.source
    if kept_parse := project.kept_parse(ParseKey.of(filename, source.sha256, source.parser)):
        document = kept.load(kept_parse, source.source, partial(project.read, source.sha256))
    elif project.holds(source.sha256):  # as after an import, which brings no parse
        document = replace(parse(project.read(source.sha256), filename), name=source.source)
        document = replace(document, parser=source.parser) if source.parser.partition("+")[0] == PARSER else document
    else:
        raise UradoriError(f"The record does not hold {source.source}. Give the file again.")
    origin = Origin.GENERATED if document.origin is Origin.GENERATED else source.origin
    if origin is Origin.IMPORTED:
        origin = project.origin_here(source.sha256, source.source, source.retrieval.url if source.retrieval else "")
    return replace(document, origin=origin, described=source.description, retrieval=source.retrieval)


def held(project: Project, sources: Iterable[Source]) -> list[Document]:
    """Without those that a bundle left out."""
    return [document_of(project, each) for each in sources if project.holds(each.sha256)]
