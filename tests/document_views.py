"""Documents as plain lists, for tests to compare."""

from uradori.documents import parse
from uradori.documents.model import Bar, Markup
from uradori.documents.parts import shown


def read(text, name):
    return parse(text.encode(), name)


def seen(document, stretch=None):
    """A stretch as a reader sees it: without markup and hidden text, on one line."""
    start, end = stretch[:2] if stretch else (0, len(document.text))
    hidden = [Markup(bar.start, bar.end) for bar in document.barred if bar.why is Bar.HIDDEN]
    markup = [each for each in document.markup if not any(bar.start <= each.start < bar.end for bar in hidden)]
    return " ".join(shown(document.text, tuple(sorted(markup + hidden)), start, end).split())


def blocks(document):
    found = [(block.role.value, seen(document, block)) for block in document.blocks]
    return [(role, text) for role, text in found if text]


def rows(document, index=0):
    """A table's rows that hold anything, with "" for an empty cell."""
    found = {}
    for cell in document.tables[index].cells:
        row = found.setdefault(cell.row, [])
        row += [""] * (cell.column - len(row)) + [seen(document, cell)]
    return list(found.values())


def texts(document, stretches):
    return [seen(document, stretch) for stretch in stretches]


def links(document):
    return [(document.text[link.start : link.end], link.target) for link in document.links]


def merges(document, index=0):
    cells = document.tables[index].cells
    return {seen(document, cell): (cell.rows, cell.columns) for cell in cells if cell.rows * cell.columns > 1}
