"""A draft cut into lines and pieces, so that claims which overlap or cross lines need no nested tags."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from uradori.core.claims import Claim
from uradori.documents.model import Document, touching


class Piece(NamedTuple):
    text: str
    claims: tuple[int, ...]  # the claims that cover it, by index, the innermost first
    ending: tuple[int, ...]  # those of them that end with it
    is_markup: bool


class Line(NamedTuple):
    number: int
    role: str
    pieces: tuple[Piece, ...]


def marked_lines(draft: Document, claims: Sequence[Claim]) -> list[Line]:
    lines: list[Line] = []
    pieces, start = [], 0
    for end, piece in _pieces(draft, claims):
        pieces.append(piece._replace(text=piece.text.rstrip("\r\n")))
        if piece.text.endswith("\n") or end == len(draft.text):
            role = next((block.role for block in touching(draft.blocks, start, end)), "")
            lines.append(Line(len(lines) + 1, role, tuple(pieces)))
            pieces, start = [], end
    return lines


def _pieces(draft: Document, claims: Sequence[Claim]) -> Iterator[tuple[int, Piece]]:
    starting = defaultdict(list)
    for index, claim in enumerate(claims):
        starting[claim.start].append(index)
    cuts = {0, len(draft.text), *(line_break.end() for line_break in re.finditer("\n", draft.text))}
    cuts.update(edge for claim in claims for edge in (claim.start, claim.end))
    cuts.update(edge for markup in draft.markup for edge in (markup.start, markup.end))
    covering: list[int] = []
    for start, end in pairwise(sorted(cuts)):
        covering = [index for index in covering + starting[start] if claims[index].end > start]
        covering.sort(key=lambda index: claims[index].end - claims[index].start)
        ending = tuple(index for index in covering if claims[index].end == end)
        yield end, Piece(draft.text[start:end], tuple(covering), ending, bool(touching(draft.markup, start, end)))
