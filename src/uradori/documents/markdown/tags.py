"""HTML typed into Markdown."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from uradori.documents import css
from uradori.documents.grids import Grid
from uradori.documents.model import Bar, Barred, Block, Cell, Link, Markup, Role, Span
from uradori.documents.parts import Parts, trim
from uradori.documents.scripts import lowered, raised
from uradori.documents.spanning import Columns, spans

_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)(\s[^<>]*)?/?>")
_SYNTAX = re.compile(rf"<!--.*?(?:-->|\Z)|<[!?][^<>]*>|{_TAG.pattern}|&#?\w+;", re.DOTALL)
_ATTRIBUTE = re.compile(r"""([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?""")
_UNSEEN = {"script", "style", "template", "del", "s", "strike", "rt", "rp"}
_VOID = {"br", "hr", "img", "input", "wbr", "meta", "link", "source", "col"}
_BREAKING = {"p", "div", "li", "tr", "td", "th", "br", "hr", "summary", "caption", "h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCK_END = re.compile(r"</(?:p|div|li|h\d|summary|caption|blockquote)>|(?=<table\b)", re.IGNORECASE)


class _Element(NamedTuple):
    start: int
    end: int
    name: str
    attributes: dict[str, str]
    content: Span


def add_tag(parts: Parts, typed: str, start: int) -> None:
    """A tag, a comment or an entity."""
    end = start + len(typed)
    if typed.startswith("&"):
        parts.markup.append(Markup(start, end, html.unescape(typed)))
    elif tag := _TAG.fullmatch(typed):
        parts.markup.append(Markup(start, end, " " if tag[2].lower() in _BREAKING else ""))
    else:
        parts.markup.append(Markup(start, end))
        parts.barred.append(Barred(start, end, Bar.HIDDEN))


def add_block(parts: Parts, text: str, block: Span) -> None:
    for syntax in _SYNTAX.finditer(text, *block):
        add_tag(parts, syntax[0], syntax.start())
    if not re.search(r"<t[rdh]\b", text[block.start : block.end], re.IGNORECASE):
        cuts = [block.start, *(end.end() for end in _BLOCK_END.finditer(text, *block)), block.end]
        parts.blocks += [Block(start, end, Role.PARAGRAPH) for start, end in pairwise(cuts)]


def add_elements(parts: Parts, text: str) -> None:
    """What pairs of tags do to the text between them, once every tag has been found."""
    elements = sorted(_elements(text, parts.markup), key=lambda element: element.start)
    for index, element in enumerate(elements):
        content = text[element.content.start : element.content.end] if element.name in ("sup", "sub") else ""
        if _is_unseen(element):
            parts.barred.append(Barred(element.start, element.end, Bar.HIDDEN))
        elif content and not re.search(r"[\[<]", content):
            script = raised if element.name == "sup" else lowered
            parts.markup.append(Markup(*element.content, script(html.unescape(content))))
        elif element.name == "a" and element.attributes.get("href"):
            parts.links.append(Link(*element.content, html.unescape(element.attributes["href"])))
        elif element.name == "table":
            inside = list(takewhile(lambda other: other.start < element.end, elements[index + 1 :]))  # noqa: B023
            if not any(other.name == "table" for other in inside):
                parts.grids.append(_grid(text, inside))


def _elements(text: str, markup: list[Markup]) -> Iterator[_Element]:
    opened: list[re.Match[str]] = []
    for tag in filter(None, (_TAG.fullmatch(text, start, end) for start, end, _ in sorted(markup))):
        name = tag[2].lower()
        if not tag[1]:
            opened += [] if name in _VOID or tag[0].endswith("/>") else [tag]
        elif any(other[2].lower() == name for other in opened):
            while (opening := opened.pop())[2].lower() != name:
                pass
            attributes = {key.lower(): "".join(value) for key, *value in _ATTRIBUTE.findall(opening[3] or "")}
            yield _Element(opening.start(), tag.end(), name, attributes, Span(opening.end(), tag.start()))


def _is_unseen(element: _Element) -> bool:
    style = css.declarations(element.attributes.get("style", ""))
    is_styled_away = css.hides(style) or css.is_tiny(style) or css.is_inkless(style)
    return element.name in _UNSEEN or "hidden" in element.attributes or is_styled_away


def _grid(text: str, elements: list[_Element]) -> Grid:
    grid, columns = Grid(), Columns()
    for element in elements:
        if element.name == "caption":
            grid.captions.append(element.content)
        elif element.name == "tr":
            grid.lines[len(grid.lines)] = Span(element.start, element.end)
        elif element.name in ("td", "th") and grid.lines:
            row, size = len(grid.lines) - 1, spans(element.attributes.get("rowspan"), element.attributes.get("colspan"))
            column, (start, end) = columns.take(row, *size), trim(text, *element.content)
            grid.cells += [Cell(start, end, row, column, *size)] if start < end else []
    return grid
