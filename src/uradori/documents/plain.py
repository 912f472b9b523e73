"""Plain text, kept as it was typed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from uradori.documents.grids import Grid
from uradori.documents.lines import LIST_MARKER, lines_of, paragraphs, wrap_width
from uradori.documents.model import Bar, Barred, Block, Document, Link, Markup, Role, Span
from uradori.documents.parts import Parts, trim
from uradori.documents.typed_tables import typed_tables

TERMINAL_CODE = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")  # the colours of a saved log

_HEADING = re.compile(r"(#{1,6})[ \t]+(?=\S)")
_UNDERLINE = re.compile(r"\s*(?:={3,}|-{3,})\s*")
_QUOTE = re.compile(r"(?:>[ \t]?)+(?<=\s)(?![\d.])|>\s*$")
_ADDRESS = re.compile(r"https?://(?:[!#-'*-;=?-Z\\^-z~]|\([!-'*-~]*\))+(?<![.,;:!?*_'])")


def read(text: str, name: str) -> Document:
    parts = Parts(links=list(addresses_in(text, 0, len(text))))
    parts.markup += [Markup(*code.span()) for code in TERMINAL_CODE.finditer(text)]
    lines = lines_of(text)
    width = wrap_width([text[start:end] for start, end in lines])
    for kind, group in groupby(lines, lambda line: _kind(text, line)):
        run = list(group)
        if kind is Role.HEADING:
            _add_headings(parts, text, run)
        elif kind is Role.QUOTE:
            _add_quotes(parts, text, run)
        elif kind:
            add_prose(parts, text, run, width)
    document = parts.document(text)
    first = next((block for block in document.blocks[:5] if block.level == 1), None)
    return replace(document, title=text[first.start : first.end].lstrip("# \t")) if first else document


def read_code(text: str, name: str) -> Document:
    """A script. Its numbers were typed, not computed."""
    return Parts([Block(0, len(text), Role.CODE)], barred=[Barred(0, len(text), Bar.TYPED_IN_CODE)]).document(text)


def read_bibtex(text: str, name: str) -> Document:
    starts = [entry.start() for entry in re.finditer(r"^[ \t]*@\w+\s*[{(]", text, re.MULTILINE)]
    blocks = [Block(start, end, Role.REFERENCE) for start, end in zip(starts, [*starts[1:], len(text)], strict=False)]
    return Parts(blocks).document(text)


def addresses_in(text: str, start: int, end: int) -> Iterator[Link]:
    return (Link(*address.span(), address[0]) for address in _ADDRESS.finditer(text, start, end))


def add_prose(parts: Parts, text: str, lines: Sequence[Span], width: int | None, soft: bool = False) -> list[Span]:
    """Adds the paragraphs, list items and tables of neighbouring lines, and returns where each lies."""
    added: list[Span] = []
    for run in typed_tables(text, lines):
        if isinstance(run, Grid):
            parts.grids.append(run)
            added += run.lines.values()
            continue
        for is_rule, group in groupby(run, lambda line: bool(_UNDERLINE.fullmatch(text, *line))):
            if not is_rule:
                found = [trim(text, *paragraph) for paragraph in paragraphs(text, list(group), width, soft)]
                parts.blocks += [_block(text, paragraph) for paragraph in found]
                added += found
            elif added and parts.blocks and parts.blocks[-1][:2] == added[-1]:
                parts.blocks[-1] = Block(*added[-1], Role.HEADING, 1 if "=" in text[slice(*next(group))] else 2)
    return added


def _block(text: str, paragraph: Span) -> Block:
    return Block(*paragraph, Role.ITEM if LIST_MARKER.match(text, *paragraph) else Role.PARAGRAPH)


def _kind(text: str, line: Span) -> Role | None:
    if not text[line.start : line.end].strip():
        return None
    if _HEADING.match(text, *line):
        return Role.HEADING
    return Role.QUOTE if _QUOTE.match(text, *line) else Role.PARAGRAPH


def _add_headings(parts: Parts, text: str, lines: list[Span]) -> None:
    for line in lines:
        if marker := _HEADING.match(text, *line):
            parts.blocks.append(Block(*line, Role.HEADING, len(marker[1])))
            parts.markup.append(Markup(*marker.span()))


def _add_quotes(parts: Parts, text: str, lines: list[Span]) -> None:
    parts.markup += [Markup(*marker.span()) for line in lines if (marker := _QUOTE.match(text, *line))]
    for is_filled, group in groupby(lines, lambda line: bool(text[line.start : line.end].strip("> \t"))):
        if is_filled:
            quoted = list(group)
            parts.blocks.append(Block(quoted[0].start, quoted[-1].end, Role.QUOTE))
