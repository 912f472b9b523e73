"""A document as a result names it, which is enough to get it back from the record."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from uradori.core.claims import Origin
from uradori.core.errors import UradoriError
from uradori.core.works import Description, Retrieval
from uradori.documents import kept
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
    parse = project.kept_parse(ParseKey.of(filename, source.sha256, source.parser))
    if parse is None:
        raise UradoriError(f"The record does not hold {source.source} as it was read. Give the file again.")
    document = kept.load(parse, source.source, partial(project.read, source.sha256))
    return replace(document, origin=source.origin, described=source.description, retrieval=source.retrieval)
