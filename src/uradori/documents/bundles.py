"""A ZIP file as one document."""

from dataclasses import replace

from uradori.core.claims import Origin, Unavailable
from uradori.core.errors import UnreadableError
from uradori.documents.archives import members
from uradori.documents.builder import Builder
from uradori.documents.model import Document, Role, Table
from uradori.documents.parsing import parse


def read(data: bytes, name: str) -> Document:
    """Each member that can be read, under its name. This product's own exports are left out."""
    found = [member if isinstance(member, Unavailable) else _parsed(*member) for member in members(data, name)]
    documents = [member for member in found if isinstance(member, Document)]
    if not documents:
        first = next(member for member in found if isinstance(member, Unavailable))
        is_itself = first.source == name
        raise UnreadableError(
            first.message if is_itself else f"Nothing in {name} could be read. {first.message}", first.reason
        )
    evidence = [document for document in documents if document.origin is not Origin.GENERATED]
    builder = Builder()
    for document in evidence or documents:
        builder.add_block(document.name.removeprefix(f"{name}/"), Role.HEADING, 1)
        builder.include(_with_layout(document))
    return replace(builder.document(), origin=Origin.SUPPLIED if evidence else Origin.GENERATED)


def _parsed(name: str, data: bytes) -> Document | Unavailable:
    try:
        return parse(data, name)
    except UnreadableError as error:
        return Unavailable(name, error.reason, str(error))


def _with_layout(document: Document) -> Document:
    """A PDF's geometry does not come along, so what it tells, hidden text above all, is worked out now."""
    if document.geometry is None:
        return document
    tables, barred, markup = document.layout(0, len(document.text))
    apart: list[Table] = []
    for table in sorted(tables, key=lambda table: table.start):
        if not apart or apart[-1].end <= table.start:
            apart.append(table)
    return replace(document, tables=tuple(apart), barred=barred, markup=markup)
