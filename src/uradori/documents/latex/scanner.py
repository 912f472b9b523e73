"""A LaTeX file's structure: its preamble, sections, environments, footnotes and bibliography."""

import re
from dataclasses import replace
from itertools import pairwise

from uradori.documents.dates import date_in
from uradori.documents.latex.commands import is_environment, listed
from uradori.documents.latex.inline import Inline
from uradori.documents.latex.syntax import COMMENT
from uradori.documents.latex.tabular import read_tabular
from uradori.documents.model import Block, Document, Footnote, Role, Span
from uradori.documents.parts import shown

_DOCUMENT = re.compile(rf"\\(begin|end)\s*\{{document\}}|\\.|{COMMENT}")
_ENVIRONMENT_ROLES = {"quote": Role.QUOTE, "list": Role.ITEM, "math": Role.CODE}
_SENTENCE_END = re.compile(r"[.!?。．](?:''|[”」)])?$")


class Scanner(Inline):
    def __init__(self, text: str, name: str, as_source: bool = False) -> None:
        super().__init__(text, name)
        self.as_source = as_source
        self.notes: list[str] = []  # a source's footnotes, which leave the text
        self.role = Role.PARAGRAPH
        self.cuts = [(0, Role.PARAGRAPH, 0)]  # where each block starts, with its role and level
        self.captions: list[Span] = []
        self.table_notes: list[Span] = []
        self.about: dict[str, str] = {}
        self.entries: dict[int, str] = {}  # the keys of the bibliography, by where each entry starts
        self.handlers |= {
            **dict.fromkeys(listed()["headings"], self._set_apart),
            **dict.fromkeys(("caption", "blockquote"), self._set_apart),
            **dict.fromkeys(("title", "author", "date"), self._describe),
            **dict.fromkeys(("item", "bibitem", "par"), self._item),
            **dict.fromkeys(("footnote", "footnotetext"), self._footnote),
            "begin": self._begin,
        }

    def document(self) -> Document:
        text = self.text
        edges = {tag[1]: tag for tag in reversed(list(_DOCUMENT.finditer(text))) if tag[1]}
        start = edges["begin"].end() if "begin" in edges else 0
        end = max(start, edges["end"].start()) if "end" in edges else len(text)
        self.scan(0, edges["begin"].start() if start else 0)  # for its definitions and its title
        self.parts.markup, self.parts.links, self.parts.grids, self.notes = [], [], [], []
        self.cuts, self.in_math = [(0, Role.FURNITURE, 0)], False
        self.end_paragraph(self.show(0, start))
        self.scan(start, end)
        self._cut(end, Role.FURNITURE)
        self.hide(end, len(text))
        self._add_blocks()
        names = re.split(r"\\[Aa][Nn][Dd]\b", self.about.get("author", ""))
        authors = (each.strip() for name in names for each in self.rendered(name.split("\\\\")[0]).split(","))
        return replace(
            self.parts.document(text),
            title=self.rendered(self.about.get("title", "")),
            authors=tuple(filter(None, authors)),
            date=date_in(self.rendered(self.about.get("date", ""))),
        )

    def end_paragraph(self, at: int) -> None:
        self._cut(at, self.role)

    def _cut(self, at: int, role: Role, level: int = 0) -> None:
        if self.role is not Role.TABLE:
            self.cuts.append((at, role, level))

    def _add_blocks(self) -> None:
        markup = tuple(sorted(self.parts.markup))
        for (start, role, level), (end, _, _) in pairwise([*self.cuts, (len(self.text), Role.FURNITURE, 0)]):
            if role is Role.TABLE:
                continue  # its rows are the blocks
            is_seen = bool(shown(self.text, markup, start, end).strip())
            self.parts.blocks.append(Block(start, end, role, level) if is_seen else Block(start, end, Role.FURNITURE))
            if role is Role.REFERENCE and start in self.entries:
                key = self.entries[start]
                markers = tuple(Span(*link[:2]) for link in self.parts.links if link.target == f"cite:{key}")
                self.parts.footnotes.append(Footnote(start, end, key, markers))

    def _scan_as(self, role: Role, start: int, inside: Span, end: int, level: int = 0) -> int:
        """A command or an environment whose inside is set apart from the text around it."""
        outer = self.role
        self._cut(start, role, level)
        self.role = outer if outer is Role.TABLE else role
        self.show_only(start, end, [inside], ["", ""])
        self.role = outer
        self._cut(end, outer)
        return end

    def _set_apart(self, name: str, start: int, at: int, end: int) -> int:
        [inside], at = self.syntax.arguments(at, end, 1)
        if name == "caption":
            self.captions.append(inside)
        role = {"caption": Role.CAPTION, "blockquote": Role.QUOTE}.get(name, Role.HEADING)
        return self._scan_as(role, start, inside, at, listed()["headings"].get(name, 0))

    def _describe(self, name: str, start: int, at: int, end: int) -> int:
        [inside], at = self.syntax.arguments(at, end, 1)
        earlier = f"{self.about[name]}\\and " if name == "author" and name in self.about else ""
        self.about[name] = earlier + self.text[inside.start : inside.end]
        return self.show(start, at)

    def _item(self, name: str, start: int, at: int, end: int) -> int:
        self._cut(start, Role.REFERENCE if name == "bibitem" else self.role)
        if name == "bibitem":
            [key], at = self.syntax.arguments(at, end, 1)
            self.entries[start] = self.text[key.start : key.end].strip()
        elif (label_end := self.syntax.after_options(at, end)) > at:
            return self.show_only(start, label_end, [Span(at + 1, label_end - 1)], ["", " "])
        return self.show(start, at)

    def _footnote(self, name: str, start: int, at: int, end: int) -> int:
        [inside], at = self.syntax.arguments(at, end, 1)
        if self.as_source:
            self.notes.append(self.rendered(self.text[inside.start : inside.end]))
            return self.show(start, at, f"[^{len(self.notes)}]")
        self.parts.footnotes.append(Footnote(*inside, str(len(self.parts.footnotes) + 1), (Span(start, inside.start),)))
        if not _SENTENCE_END.search(self.text[max(0, start - 3) : start]):
            return self.show_only(start, at, [inside], [" (", ")"])  # so that the sentence stays whole
        self.show(start, inside.start)
        return self._scan_as(Role.FOOTNOTE, inside.start, inside, at)

    def _begin(self, name: str, start: int, at: int, end: int) -> int:
        [named], at = self.syntax.arguments(at, end, 1)
        environment = self.text[named.start : named.end]
        count = listed()["environment_arguments"].get(environment, 0)
        _, at = self.syntax.arguments(self.syntax.after_options(at, end), end, count)
        ending = self.syntax.ending(environment, at, end)
        inside = Span(at, ending.start)
        if is_environment(environment, "hidden") or is_environment(environment, "drawn"):
            return self.hide(start, ending.end)
        if is_environment(environment, "verbatim"):
            self._cut(start, Role.CODE)
            self._cut(ending.end, self.role)
            self.show(start, at)
            return self.show(*ending)
        grids, captions, notes = len(self.parts.grids), len(self.captions), len(self.table_notes)
        self._read_environment(environment, start, inside, ending.end)
        if is_environment(environment, "float"):
            for grid in self.parts.grids[grids:]:
                grid.captions += self.captions[captions:]
                grid.notes += self.table_notes[notes:]
            del self.captions[captions:], self.table_notes[notes:]
        return ending.end

    def _read_environment(self, environment: str, start: int, inside: Span, end: int) -> None:
        if is_environment(environment, "tabular") and self.role is not Role.TABLE:
            self._cut(start, Role.FURNITURE)
            self._cut(self.show(start, inside.start), Role.TABLE)
            outer, self.role = self.role, Role.TABLE
            self.parts.grids.append(read_tabular(self, inside))
            self.role = outer
            self._cut(inside.end, Role.FURNITURE)
            self._cut(self.show(inside.end, end), outer)
            return
        role = next((role for kind, role in _ENVIRONMENT_ROLES.items() if is_environment(environment, kind)), self.role)
        if environment == "tablenotes":
            self.table_notes.append(inside)
        was_math, self.in_math = self.in_math, self.in_math or role is Role.CODE
        self._scan_as(role, start, inside, end)
        self.in_math = was_math
