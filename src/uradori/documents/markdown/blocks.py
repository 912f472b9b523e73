"""Markdown's blocks, traced back to the characters that were typed."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from uradori.documents.lines import lines_of, wrap_width
from uradori.documents.markdown import front_matter, tags
from uradori.documents.markdown.inline import add_inline
from uradori.documents.model import Bar, Barred, Block, Document, Footnote, Link, Markup, Role, Span
from uradori.documents.parts import Parts, shown, trim
from uradori.documents.plain import add_prose
from uradori.documents.typed_tables import grid_of, piped_cells

_CONTAINERS = {"blockquote": Role.QUOTE, "list_item": Role.ITEM, "footnote_reference": Role.FOOTNOTE}
_EMPTY_QUOTE = re.compile(r"\s*>[>\s]*")
# ">50% agreed" is no quotation, and "2023. Then" no list item.
_NO_MARKER = re.compile(r"(?<![^\r\n])[ \t]*(?:[-*+] +)?(?:>(?==|[$€£¥]?\d)|\d{4,}[.)](?= ))")
_ALERT = re.compile(r"\[![A-Za-z]+\]")
_ATTRIBUTION = re.compile(r"(?:—|―|--|–)\s*\S")


def read(text: str, name: str) -> Document:
    return _Reader(text, indented_code=True).document()


def read_pasted(text: str) -> Document:
    """Pasted text is often indented, and its claims must not pass unchecked as code."""
    return _Reader(text, indented_code=False).document()


@cache
def _block_parser(indented_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"inline_definitions": True, "maxNesting": 100}).enable("table")
    parser.use(footnote_plugin, inline=False, move_to_end=False).disable(["inline", "text_join"])
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    return parser if indented_code else parser.disable("code")


def _to_parse(text: str, start: int) -> str:
    """Character for character the same as the text, with what must not be taken for syntax masked."""
    body = _NO_MARKER.sub(lambda found: found[0][:-1] + "·", re.sub("[\0\ufeff]", " ", text[start:]))
    return re.sub(r"[^\r\n]", " ", text[:start]) + body


class _Reader:
    def __init__(self, text: str, indented_code: bool) -> None:
        self.text = text
        self.parts = Parts()
        self.front = front_matter.read(text)
        self.source = _to_parse(text, self.front.end)
        self.lines = lines_of(text)
        self.width = wrap_width([text[start:end] for start, end in self.lines])
        self.env: dict[str, Any] = {}
        self.tokens = _block_parser(indented_code).parse(self.source, self.env)
        # Where empty lines divide the paragraphs, a line break after a sentence does not.
        self.is_spaced = bool(re.search(r"\S[ \t]*(\r\n|\r(?!\n)|\n)[ \t]*\1\s*\S", self.source))
        self.containers: list[Role] = []
        self.markers: dict[str, list[Span]] = defaultdict(list)

    def document(self) -> Document:
        self.parts.blocks.append(Block(0, self.front.end, Role.FURNITURE))
        self.parts.markup.append(Markup(0, self.front.end))
        for index, token in enumerate(self.tokens):
            self._add(token, index)
        self.parts.markup += [Markup(*line) for line in self.lines if _EMPTY_QUOTE.fullmatch(self.text, *line)]
        self._add_footnotes()
        tags.add_elements(self.parts, self.text)
        document = self.parts.document(self.text)
        first = next((block for block in document.blocks[:5] if block.level == 1), None)
        heading = shown(self.text, document.markup, first.start, first.end) if first else ""
        front = self.front
        return replace(
            document, title=front.title or heading, authors=front.authors, date=front.date, addresses=front.addresses
        )

    def _add(self, token: Token, index: int) -> None:
        if role := _CONTAINERS.get(token.type.rpartition("_")[0]):
            if token.nesting == 1:
                self.containers.append(role)
            else:
                self.containers.pop()
        elif token.type == "paragraph_open":
            self._add_paragraph(self.tokens[index + 1])
        elif token.type == "heading_open":
            self._add_text(self.tokens[index + 1], self._span(token))
            self.parts.blocks.append(Block(*self._span(token), Role.HEADING, int(token.tag[1])))
        elif token.type == "table_open":
            self._add_table(token)
        elif token.type in ("fence", "code_block"):
            self.parts.blocks.append(Block(*self._span(token), Role.CODE))
        elif token.type == "hr":
            self.parts.blocks.append(Block(*self._span(token), Role.FURNITURE))
            self.parts.markup.append(Markup(*self._span(token)))
        elif token.type == "html_block":
            tags.add_block(self.parts, self.text, self._span(token))
        elif token.type == "definition":
            self._add_definition(token)

    def _lines(self, token: Token) -> list[Span]:
        first, last = token.map or (0, 0)
        return self.lines[first:last]

    def _span(self, token: Token) -> Span:
        lines = self._lines(token)
        return trim(self.text, lines[0].start, lines[-1].end)

    def _add_text(self, inline: Token, whole: Span) -> list[Span]:
        """Marks up a block's text and the markers around it, and returns the text's lines."""
        lines: list[Span] = []
        source, at = "", whole.start
        typed = [line for line in self._lines(inline) if self.source[line.start : line.end].strip()]
        for line, content in zip(typed, filter(None, map(str.strip, inline.content.split("\n"))), strict=False):
            start = max(at, self.source.rfind(content, *line))
            self.parts.markup.append(Markup(max(at, line.start), start))
            source += "\n" * bool(lines) + " " * (start - at - bool(lines)) + content
            at = start + len(content)
            lines.append(Span(start, at))
        self.parts.markup.append(Markup(at, whole.end))
        add_inline(self.parts, source, whole.start, self.env, self.markers)
        return lines

    def _add_paragraph(self, inline: Token) -> None:
        whole = self._span(inline)
        lines = self._add_text(inline, whole)
        if not lines:
            return
        if Role.FOOTNOTE in self.containers:
            self.parts.blocks.append(Block(*whole, Role.FOOTNOTE))
        elif Role.QUOTE in self.containers:
            self._add_quote(whole, lines)
        elif self.containers:
            self.parts.blocks.append(Block(*whole, Role.ITEM))
        else:
            add_prose(self.parts, self.text, self._lines(inline), self.width, soft=self.is_spaced)

    def _add_quote(self, whole: Span, lines: list[Span]) -> None:
        """An alert's box and the line that names the speaker are the writer's own words."""
        if _ALERT.match(self.text, *lines[0]):
            self.parts.blocks.append(Block(*whole, Role.PARAGRAPH))
            return
        end = whole.end
        follows_quote = len(lines) > 1 or any(b.role is Role.QUOTE and b.end > b.start for b in self.parts.blocks[-2:])
        if follows_quote and _ATTRIBUTION.match(self.text, *lines[-1]):
            end = lines[-2].end if len(lines) > 1 else whole.start
        self.parts.blocks += [Block(whole.start, end, Role.QUOTE), Block(end, whole.end, Role.PARAGRAPH)]

    def _add_table(self, token: Token) -> None:
        header, rule, *body = self._lines(token)
        rows = []
        for line in [header, *body]:
            prefix = re.compile(r"[>\s]*" if Role.QUOTE in self.containers else r"\s*").match(self.source, *line)
            start = prefix.end() if prefix else line.start
            self.parts.markup.append(Markup(line.start, start))
            cells = piped_cells(self.source, Span(start, line.end))
            rows.append((trim(self.text, *line), cells))
            for cell in cells:
                add_inline(self.parts, self.source[cell.start : cell.end], cell.start, self.env, self.markers)
        grid = grid_of(rows)
        grid.header_end = 1
        self.parts.grids.append(grid)
        self.parts.blocks.append(Block(*rule, Role.FURNITURE))
        self.parts.markup.append(Markup(*rule))

    def _add_definition(self, token: Token) -> None:
        whole, target = self._span(token), token.meta["url"]
        self.parts.blocks.append(Block(*whole, Role.REFERENCE))
        if target in ("", "#"):  # the usual way to write a comment: [//]: # (text)
            self.parts.barred.append(Barred(*whole, Bar.HIDDEN))
        else:
            start = self.text.find(target, *whole)
            self.parts.links.append(Link(*(whole if start < 0 else (start, start + len(target))), target))

    def _add_footnotes(self) -> None:
        for token in self.tokens:
            if token.type == "footnote_reference_open":
                label, (start, end) = token.meta["label"], self._span(token)
                body = self.source.index("]:", start) + 2
                self.parts.footnotes.append(Footnote(body, end, label, tuple(self.markers[label])))
                self.parts.markup += [Markup(*marker) for marker in self.markers[label]]
