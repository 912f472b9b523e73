"""From a position in a document's text back to where a reader finds it."""

from uradori.core.claims import Evidence
from uradori.documents.describing import description_of
from uradori.documents.model import Cell, Document, Span, Table


def cell_at(document: Document, position: int) -> tuple[Table, Cell] | None:
    for table in document.layout(position, position + 1).tables:
        for cell in table.cells:
            if cell.start <= position < cell.end:
                return table, cell
    return None


def place_of(document: Document, position: int) -> str:
    """The page, the sheet and cell, or the line of a file that is kept as it was typed."""
    if page := document.page_at(position):
        return f"p. {page}"
    if document.format in ("text", "markdown", "csv"):
        return f"line {document.text.count(chr(10), 0, position) + 1}"
    if found := cell_at(document, position):
        table, cell = found
        if table.sheet is not None:
            return f"{table.sheet}!{_letters(table.corner[1] + cell.column)}{table.corner[0] + cell.row + 1}"
        return f"table {document.tables.index(table) + 1}, row {cell.row + 1}"
    return ""


def evidence_at(document: Document, found: Span, around: Span, label: str = "") -> Evidence:
    """Evidence for the text at `found`, with the sentence or row `around` it as the excerpt."""
    start, end = min(found.start, around.start), max(found.end, around.end)
    description, retrieval = description_of(document), document.retrieval
    return Evidence(
        source=document.name,
        sha256=document.sha256,
        page=document.page_at(found.start),
        start=found.start,
        end=found.end,
        excerpt=document.text[start:end],
        excerpt_start=start,
        origin=document.origin,
        parser=document.parser,
        place="" if document.code and document.format == "markdown" else place_of(document, found.start),
        label=label,
        publisher=description.publisher or description.container,
        date=description.date,
        url=retrieval.url if retrieval else "",
        code=document.code,
        abstract_only=document.abstract_only,
    )


def _letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)
