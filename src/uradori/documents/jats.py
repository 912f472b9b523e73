"""JATS, the XML of journal articles."""

import datetime
import html
from collections import defaultdict
from dataclasses import replace

from uradori.documents.builder import Builder
from uradori.documents.dates import date_in
from uradori.documents.grids import Grid
from uradori.documents.model import Document, Footnote, Link, Markup, Role, Span
from uradori.documents.scripts import lowered, raised
from uradori.documents.tree_tables import rows_of, write_table
from uradori.documents.trees import MATH, Element, Visit, content, math, parse_xml, scripted, tag_of, text_of, walk

_HREF = "{http://www.w3.org/1999/xlink}href"
_UNSEEN = {"object-id", "alt-text", "strike", "annotation", "processing-meta", "rt", "rp"}
_FRONT_TEXT = ("abstract", "trans-abstract", "author-notes", "funding-statement")
_BLOCKS = {"p", "sec", "disp-formula", "def-item", "attrib", "boxed-text", "verse-line", "funding-statement", "corresp"}
_ROLES = {
    "list-item": Role.ITEM,
    "disp-quote": Role.QUOTE,
    "code": Role.CODE,
    "preformat": Role.CODE,
    "table-wrap-foot": Role.FOOTNOTE,
}
_NOTES = {"fn": Role.FOOTNOTE, "ref": Role.REFERENCE}
_FLOATS = {"fig", "table-wrap", "supplementary-material"}
# Their parts are tagged, with no punctuation between them.
_UNPUNCTUATED = {"element-citation": ". ", "nlm-citation": ". ", "person-group": ", ", "name": " ", "ref": " "}


def read(text: str, name: str) -> Document:
    root = parse_xml(text.lstrip().encode(), encoding="utf-8", recover=True)
    document = _Article(name).document(root)
    meta = root.find(".//{*}article-meta")
    if meta is None:
        return document
    return replace(
        document,
        title=text_of(meta.find("{*}title-group/{*}article-title")),
        authors=_authors(meta),
        date=min(filter(None, map(_date, meta.iterfind("{*}pub-date"))), default=None),
        addresses=tuple(text_of(doi) for doi in meta.iterfind("{*}article-id[@pub-id-type='doi']")),
    )


def _authors(meta: Element) -> tuple[str, ...]:
    people = (
        each for each in meta.iterfind("{*}contrib-group/{*}contrib") if each.get("contrib-type") in (None, "author")
    )
    names = (
        f"{text_of(person.find('.//{*}given-names'))} {text_of(person.find('.//{*}surname'))}".strip()
        or text_of(person.find("{*}collab"))
        for person in people
    )
    return tuple(filter(None, names))


def _date(element: Element) -> datetime.date | None:
    return date_in("-".join(text_of(element.find(f"{{*}}{part}")) for part in ("year", "month", "day")))


class _Article:
    def __init__(self, name: str) -> None:
        self.name = name
        self.builder = Builder()
        self.floats: list[Element] = []
        self.grid = Grid()
        self.notes: dict[str, Footnote] = {}
        self.markers: dict[str, list[Span]] = defaultdict(list)

    def document(self, root: Element) -> Document:
        walk(root, self._visit, self.name)
        self.builder.parts.footnotes += [
            note._replace(markers=tuple(self.markers[id])) for id, note in self.notes.items()
        ]
        return self.builder.document()

    def _visit(self, element: Element) -> Visit:
        tag = tag_of(element)
        if not tag:
            # Without the DTD, the entities that it would name are read as HTML's.
            entity = str(element) if str(element).startswith("&") else ""
            self.builder.write(html.unescape(entity) if html.unescape(entity) != entity else "")
        elif tag in _FLOATS or tag == "fn":
            around = next(element.iterancestors("{*}p", "{*}table-wrap-foot"), element)
            if tag_of(around) == "p" and element not in self.floats:
                self.floats.append(element)  # it would cut the sentence in two
            else:
                yield from self._note(element) if tag == "fn" else self._float(element)
        elif tag in ("front", "front-stub"):
            yield from self._front(element)
        elif tag == "ref":
            yield from self._note(element)
        elif tag in _BLOCKS or tag in _ROLES or tag == "title":
            yield from self._block(element)
        elif tag in ("table", "tgroup") and not self.builder.in_table:
            yield from write_table(self.builder, rows_of(element), self.grid)
            self.grid = Grid(captions=self.grid.captions, notes=self.grid.notes)
        elif tag not in _UNSEEN:
            yield from self._inline(element)

    def _front(self, front: Element) -> Visit:
        if (title := front.find(".//{*}title-group/{*}article-title")) is not None:
            with self.builder.block(Role.HEADING, 1):
                yield title
        if (meta := front.find("{*}article-meta")) is not None:
            self.builder.add_block(", ".join(_authors(meta)), Role.FURNITURE)
        for element in front.iter(*(f"{{*}}{tag}" for tag in _FRONT_TEXT)):
            with self.builder.block():
                yield element

    def _block(self, element: Element) -> Visit:
        tag, start, waiting = tag_of(element), self.builder.position, len(self.floats)
        if self.builder.role in (Role.CAPTION, *_NOTES.values()) and tag in ("p", "title"):
            self.builder.write(" ")  # one block with its label
            yield from content(self.builder, element)
            self.builder.write(" ")
        else:
            level = 1 + len(list(element.iterancestors("{*}sec"))) if tag == "title" else 0
            with self.builder.block(Role.HEADING if level else _ROLES.get(tag), level):
                yield from content(self.builder, element)
        if tag == "table-wrap-foot" and self.builder.position > start:
            self.grid.notes.append(self.builder.since(start))
        if tag == "p" and not self.builder.in_table:
            yield from self.floats[waiting:]
            del self.floats[waiting:]

    def _float(self, element: Element) -> Visit:
        captions = [child for child in element if tag_of(child) in ("label", "caption")]
        start = self.builder.position
        with self.builder.block(Role.CAPTION):
            yield from captions
        self.grid = Grid(captions=[self.builder.since(start)] if self.builder.position > start else [])
        with self.builder.block():
            yield from (child for child in element if child not in captions)
        self.grid = Grid()

    def _note(self, element: Element) -> Visit:
        start, id = self.builder.position, element.get("id", "")
        with self.builder.block(_NOTES[tag_of(element)]):
            yield from self._inline(element)
        label = text_of(element.find("{*}label")).strip(".[]") or id
        self.notes[id or str(start)] = Footnote(*self.builder.since(start), label)

    def _inline(self, element: Element) -> Visit:
        tag, start = tag_of(element), self.builder.position
        self.builder.write(" " if tag == "pub-id" else "")
        if tag in ("sup", "sub") or (tag == "xref" and element.get("ref-type") in ("fn", "table-fn")):
            yield from scripted(
                self.builder, element, lowered if tag == "sub" else raised, content(self.builder, element)
            )
        elif tag in MATH:
            yield from math(self.builder, element)
        elif tag == "alternatives":
            forms = [child for child in element if tag_of(child) in ("table", "math")] or list(element)
            yield from forms[:1] if forms and tag_of(forms[0]) == "math" else forms
        elif tag == "tex-math":
            self.builder.write(text_of(element).split("\\begin{document}")[-1].removesuffix("\\end{document}"))
        else:
            yield from self._separated(element)
        self.builder.write(" " if tag in ("label", "break", "td", "th") else "")
        self._link(element, self.builder.since(start))

    def _separated(self, element: Element) -> Visit:
        """Tagged parts with nothing between them, such as a volume and a page, must not run together."""
        separator = _UNPUNCTUATED.get(tag_of(element), " " if tag_of(element) == "mixed-citation" else "")
        self.builder.write(element.text)
        for child in element:
            start = self.builder.position
            yield child
            is_bare = self.builder.position > start and child.getnext() is not None and not (child.tail or "").strip()
            is_range = tag_of(child) == "fpage" and element.find("{*}lpage") is not None
            self.builder.write(("–" if is_range else separator) if separator and is_bare else child.tail)

    def _link(self, element: Element, span: Span) -> None:
        tag, parts = tag_of(element), self.builder.parts
        if tag == "xref" and span.start < span.end:
            for id in element.get("rid", "").split():
                self.markers[id].append(span)
            parts.markup += [Markup(*span)] if element.get("ref-type") in ("fn", "table-fn") else []
        elif "doi" in (element.get("pub-id-type"), element.get("ext-link-type")):
            doi = element.get(_HREF) or text_of(element)
            parts.links.append(Link(*span, doi if "://" in doi else f"https://doi.org/{doi}"))
        elif tag in ("ext-link", "uri"):
            parts.links.append(Link(*span, element.get(_HREF) or text_of(element)))
