"""A page's elements as blocks, tables, links and footnotes."""

import re
from collections import defaultdict
from contextlib import nullcontext, suppress
from urllib.parse import urljoin

from uradori.documents import css, limits
from uradori.documents.builder import Builder
from uradori.documents.grids import Grid
from uradori.documents.html.styles import Styles
from uradori.documents.model import Document, Footnote, Link, Markup, Role, Span
from uradori.documents.scripts import lowered, raised
from uradori.documents.tree_tables import rows_of, write_table
from uradori.documents.trees import MATH, Element, Visit, math, scripted, tag_of, text_of, walk

_UNSEEN = {
    "title", "script", "style", "template", "noscript", "del", "s", "strike", "rt", "rp", "rtc", "iframe", "noembed",
    "noframes", "select", "datalist", "textarea", "audio", "video", "canvas", "desc", "defs", "annotation",
    "annotation-xml",
}  # fmt: skip
_BLOCKS = {
    "p", "div", "section", "article", "main", "aside", "header", "footer", "address", "center", "details", "summary",
    "dialog", "dl", "dt", "dd", "fieldset", "legend", "figure", "form", "hgroup", "hr", "ol", "ul", "menu", "table",
    "tr", "td", "th", "text",
}  # fmt: skip
_ROLES = {
    "li": Role.ITEM,
    "blockquote": Role.QUOTE,
    "caption": Role.CAPTION,
    "figcaption": Role.CAPTION,
    "nav": Role.FURNITURE,
    "button": Role.FURNITURE,
}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LASTING = (Role.FURNITURE, Role.FOOTNOTE, Role.QUOTE)  # roles that the blocks inside do not change
_FURNITURE = {"navigation", "menu", "menubar", "search", "banner"}
_FURNITURE_NAME = re.compile(r"(?:(?:main|global|site|top|g)[-_]?)?(?:nav|navi|navbar|navigation|menu|breadcrumbs?)")
_SCRIPTS = {"sup": raised, "sub": lowered, "super": raised}
_LONGEST_CELL = 600  # in a table without headers; a longer one holds a column of the page


class Body:
    def __init__(self, root: Element, name: str, base: str) -> None:
        self.root, self.name, self.base = root, name, base
        self.builder = Builder()
        self.styles = Styles(root)
        self.is_tiny = self.is_preformatted = False
        self.note_ids = set(filter(None, map(self._note_called, root.iter("a"))))
        self.notes: dict[str, Span] = {}
        self.markers: dict[str, list[tuple[str, Span]]] = defaultdict(list)

    def document(self) -> Document:
        walk(self.root, self._visit, self.name)
        for note, span in self.notes.items():
            if markers := self.markers.get(note):
                spans = tuple(marker for _, marker in markers)
                self.builder.parts.footnotes.append(Footnote(*span, markers[0][0].strip("[]()"), spans))
                self.builder.parts.markup += [Markup(*marker) for marker in spans]
        return self.builder.document()

    def _is_shown(self, element: Element, style: css.Style | None = None) -> bool:
        tag = tag_of(element)
        if tag in ("html", "body"):
            return True  # hidden only until a script has run
        if not tag or tag in _UNSEEN or (tag == "dialog" and element.get("open") is None):
            return False
        style = self.styles.of(element) if style is None else style
        is_styled_away = bool(style) and (css.hides(style) or css.is_inkless(style))
        return element.get("hidden") in (None, "until-found") and not is_styled_away

    def _visit(self, element: Element) -> Visit:
        style = self.styles.of(element) if tag_of(element) else {}
        if self.builder.in_table and tag_of(element) == "td" and not (len(element) or style or element.attrib):
            self._write(element.text)  # most of a large table
            return
        is_icon = "inline" in style.get("display", "") and tag_of(element) in _BLOCKS and not text_of(element)
        if is_icon or not self._is_shown(element, style):
            return
        was_tiny, self.is_tiny = self.is_tiny, css.is_tiny(style, self.is_tiny)
        start, role = self.builder.position, self._role(element)
        is_block = role is not None or (tag_of(element) in _BLOCKS and style.get("display") != "inline")
        is_box = style.get("display", "inline") not in ("inline", "contents") and tag_of(element) not in _SCRIPTS
        level = _HEADINGS.get(tag_of(element), 0) if role is Role.HEADING else 0
        with self.builder.block(role, level) if is_block else nullcontext():
            self.builder.write(" " if is_box else "")
            yield from self._inside(element, style)
            self.builder.write(" " if is_box else "")
        if element.get("id") in self.note_ids and role is Role.FOOTNOTE:
            self.notes[element.get("id", "")] = self.builder.since(start)
        self.is_tiny = was_tiny

    def _role(self, element: Element) -> Role | None:
        tag = tag_of(element)
        if element.get("id") in self.note_ids and tag in ("li", "p", "div", "aside", "dd"):
            return Role.FOOTNOTE
        if tag == "pre":
            role = Role.PARAGRAPH if element.find(".//code") is None else Role.CODE
        elif tag in _HEADINGS:
            role = Role.HEADING
        elif element.get("role") in _FURNITURE or (tag in _BLOCKS and _is_menu(element)):
            role = Role.FURNITURE
        elif tag in _ROLES:
            role = _ROLES[tag]
        else:
            return None
        return self.builder.role if self.builder.role in _LASTING else role

    def _inside(self, element: Element, style: css.Style) -> Visit:
        tag = tag_of(element)
        inside = self._link(element) if tag == "a" else self._content(element, style)
        if tag == "br":
            self.builder.break_line()
        elif tag == "table" and not self.builder.in_table:
            yield from self._table(element, inside)
        elif tag in MATH:
            yield from math(self.builder, element)
        elif script := _SCRIPTS.get(tag) or _SCRIPTS.get(style.get("vertical-align", "")):
            yield from scripted(self.builder, element, script, inside)
        elif tag == "q":
            self.builder.write("“")
            yield from inside
            self.builder.write("”")
        else:
            yield from inside

    def _content(self, element: Element, style: css.Style) -> Visit:
        was_preformatted = self.is_preformatted
        self.is_preformatted |= tag_of(element) == "pre" or style.get("white-space", "").startswith("pre")
        self._write(element.text)
        for child in element:
            self.builder.write(" " if style.get("display", "").endswith(("flex", "grid")) else "")
            yield child
            self._write(child.tail)
        self.is_preformatted = was_preformatted

    def _write(self, text: str | None) -> None:
        if not text or self.is_tiny:
            return
        for index, line in enumerate(text.split("\n") if self.is_preformatted else [text]):
            if index:
                self.builder.break_line()
            self.builder.write(line)

    def _link(self, element: Element) -> Visit:
        start, target = self.builder.position, element.get("href", "").strip()
        yield from self._content(element, {})
        span = self.builder.since(start)
        if (note := self._note_called(element)) and span.start < span.end:
            self.markers[note].append((text_of(element), span))
        elif target and not target.lower().startswith(("#", "javascript:", "data:")):
            with suppress(ValueError):  # an address that is malformed is no link
                self.builder.parts.links.append(Link(*span, urljoin(self.base, target)))

    def _note_called(self, link: Element) -> str:
        """The id of the footnote that a link is a marker of. Saving a page may put its address before the `#`."""
        page, _, id = link.get("href", "").partition("#")
        return id if id and page in ("", self.base) and _is_marker(link) else ""

    def _table(self, table: Element, as_prose: Visit) -> Visit:
        rows = rows_of(table, self._is_shown)
        limits.check_cells(self.name, sum(map(len, rows)))
        if self.builder.role is Role.FURNITURE or _is_layout(table, rows):
            yield from as_prose
            return
        grid = Grid()
        for child in table:
            if not any(tag_of(inner) == "tr" for inner in child.iter()):  # a caption, or what strayed in
                start = self.builder.position
                yield child
                grid.captions += [self.builder.since(start)] if self.builder.position > start else []
        yield from write_table(self.builder, rows, grid)


def _is_marker(link: Element) -> bool:
    if len(text_of(link)) > 12:
        return False
    is_raised = next(link.iterancestors("sup"), link.find("sup")) is not None
    return is_raised or "noteref" in link.get("role", "") or "footnote-ref" in link.get("class", "")


def _is_menu(element: Element) -> bool:
    return any(map(_FURNITURE_NAME.fullmatch, [element.get("id", ""), *element.get("class", "").lower().split()]))


def _is_layout(table: Element, rows: list[list[Element]]) -> bool:
    """Whether a table only arranges the page."""
    cells = [cell for row in rows for cell in row]
    if table.get("role") == "presentation" or len(rows) < 2:
        return True
    if any(tag_of(cell) == "th" for cell in cells):
        return False
    holds_page = next(table.iterdescendants("table", "h1", "h2", "h3"), None) is not None
    return holds_page or len(cells) == len(rows) or any(len(text_of(cell)) > _LONGEST_CELL for cell in cells[:100])
