"""A Word file's paragraphs, runs, fields and notes."""

import re
from collections import defaultdict
from dataclasses import dataclass

from uradori.documents.builder import Builder
from uradori.documents.docx.styles import Styles, is_unseen, script_of
from uradori.documents.docx.tables import write_table
from uradori.documents.model import Document, Link, Markup, Role, Span
from uradori.documents.office import Package, attribute
from uradori.documents.scripts import lowered, raised
from uradori.documents.trees import Element, Visit, scripted, tag_of, walk

_UNSEEN = {"del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "sdtPr", "sectPr", "tcPr", "delText", "delInstrText"}
_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-", "num": " ", "den": "/"}
_SYMBOL_FONT = dict(zip("-\xb1\xb0\xa3\xb3\xb4\xbbmabc<>=%", "−±°≤≥×≈μαβχ<>=%", strict=True))
_NOTE_KINDS = {"footnoteReference": "footnote", "endnoteReference": "endnote"}
_HYPERLINK = re.compile(r'\s*HYPERLINK\s+"?([^"\s\\][^"\s]*)')


@dataclass(slots=True)
class _Field:
    code: str = ""
    result: int | None = None  # where what it shows begins


class Body:
    def __init__(self, package: Package, name: str) -> None:
        self.package, self.name = package, name
        self.path = package.related("", "officeDocument") or "word/document.xml"
        self.styles = Styles(*(package.xml(package.related(self.path, kind)) for kind in ("styles", "numbering")))
        self.builder = Builder()
        self.targets: dict[str, str] = {}
        self.paragraph: Element | None = None
        self.fields: list[_Field] = []
        self.text_boxes: list[Element] = []
        self.labels: dict[tuple[str, str], str] = {}  # by kind and id, in the order of their markers
        self.markers: dict[str, list[Span]] = defaultdict(list)

    def document(self) -> Document:
        self._write_part(self.path)
        for kind in _NOTE_KINDS.values():
            self._write_notes(kind)
        for kind in ("header", "footer"):
            for path in self.package.targets(self.path, f"/{kind}").values():
                with self.builder.block(Role.FURNITURE):
                    self._write_part(path)
        return self.builder.document()

    def _write_part(self, path: str) -> None:
        self.targets, self.fields = self.package.targets(path), []
        walk(self.package.xml(path), self._visit, self.name)

    def _write_notes(self, kind: str) -> None:
        """A note whose marker was deleted or hidden is left out with it."""
        path = self.package.related(self.path, f"{kind}s")
        notes = {attribute(note, "id"): note for note in self.package.xml(path)}
        self.targets, self.fields = self.package.targets(path), []
        for (its_kind, id), label in list(self.labels.items()):
            if its_kind == kind and id in notes:
                with self.builder.footnote(label, tuple(self.markers[label])):
                    walk(notes[id], self._visit, self.name)

    def _visit(self, element: Element) -> Visit:
        tag, start = tag_of(element), self.builder.position
        if tag == "p":
            yield from self._paragraph(element)
        elif tag == "r":
            yield from self._run(element)
        elif tag == "tbl":
            yield from write_table(self.builder, element)
        elif tag == "txbxContent" and self.paragraph is not None:
            self.text_boxes.append(element)  # it floats, so it follows the paragraph that anchors it
        elif tag in ("sup", "sub"):  # in an equation
            yield from scripted(self.builder, element, raised if tag == "sup" else lowered, iter(element))
        elif tag not in _UNSEEN and (tag != "sdt" or element.find("{*}sdtPr/{*}showingPlcHdr") is None):
            self._write(element)
            yield from element
        if tag == "hyperlink" and (target := self.targets.get(attribute(element, "id"))):
            anchor = attribute(element, "anchor")
            self.builder.parts.links.append(
                Link(*self.builder.since(start), f"{target}#{anchor}" if anchor else target)
            )
        elif tag == "fldSimple":
            self._end_field(_Field(attribute(element, "instr"), start))

    def _paragraph(self, paragraph: Element) -> Visit:
        outer, self.paragraph = self.paragraph, paragraph
        if self.builder.role is Role.FOOTNOTE:
            self.builder.write(" ")
            yield from paragraph
        else:
            role, level = (None, 0) if self.builder.role is Role.FURNITURE else self.styles.role(paragraph)
            with self.builder.block(role, level):
                self._write_number(paragraph)
                yield from paragraph
        self.paragraph, boxes, self.text_boxes = None, self.text_boxes, []
        yield from boxes
        self.paragraph = outer

    def _write_number(self, paragraph: Element) -> None:
        if paragraph.find("{*}pPr/{*}rPr/{*}del") is None and (number := self.styles.next_number(paragraph)):
            start = self.builder.position
            self.builder.write(f"{number} ")
            self.builder.parts.markup.append(Markup(*self.builder.since(start)))

    def _run(self, run: Element) -> Visit:
        properties = self.styles.of_run(run, self.paragraph)
        if is_unseen(properties):
            yield from (child for child in run if tag_of(child) in ("fldChar", "instrText"))
            return
        script = script_of(properties)
        # Word may cut a raised [12] into several runs.
        is_bracketed = script and re.search(r"\[[^\]]*$", self.builder.tail())
        yield from scripted(self.builder, run, None if is_bracketed else script, iter(run))

    def _write(self, element: Element) -> None:
        tag = tag_of(element)
        if tag == "fldChar":
            self._mark_field(attribute(element, "fldCharType"))
        elif tag == "instrText" and self.fields:
            self.fields[-1].code += element.text or ""
        elif any(field.result is None for field in self.fields):
            return  # part of a field's code
        elif tag == "t":
            self.builder.write(element.text)
        elif tag in ("br", "cr"):
            self.builder.break_line()
        elif tag == "sym":
            self.builder.write(_SYMBOL_FONT.get(chr(int(attribute(element, "char") or "0", 16) & 0xFF), "\ufffd"))
        elif tag in _NOTE_KINDS:
            label = self.labels.setdefault((_NOTE_KINDS[tag], attribute(element, "id")), str(len(self.labels) + 1))
            self.markers[label].append(self.builder.write_marker(label))
        else:
            self.builder.write(_CHARACTERS.get(tag))

    def _mark_field(self, mark: str) -> None:
        if mark == "begin":
            self.fields.append(_Field())
        elif mark == "separate" and self.fields:
            self.fields[-1].result = self.builder.position
        elif mark == "end" and self.fields:
            self._end_field(self.fields.pop())

    def _end_field(self, field: _Field) -> None:
        if field.result is not None and (link := _HYPERLINK.match(field.code)):
            self.builder.parts.links.append(Link(*self.builder.since(field.result), link[1]))
