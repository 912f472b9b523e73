"""A stretch of a source made ready to be compared with a quotation."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from uradori.checking.cues import any_cue, cues
from uradori.checking.quotes.tokens import RAISED, Token, keys_of, rejoined, tokens_of, words_of
from uradori.checking.reading import Reading, read_stretch
from uradori.documents.model import Block, Document, Markup, Role, Span, touching

# What a page sets in the middle of a sentence.
_ASIDES = (Role.FOOTNOTE, Role.CAPTION, Role.TABLE)
_LONGEST_GAP = 4000  # characters
_NOTE = re.compile(rf"(?:\d{{1,2}}[.)]?|[*∗†‡§{RAISED}]+) ?(?:[A-Z“\"]|https?:)|[(（]?(?:注|※)")
_ENDED = re.compile(r"[.!?:。．][\d\"”’)」』\]]*$")
_SOFT_HYPHEN = re.compile("\u00ad")
_YEAR = r"(?:19|20)\d\d[a-z]?"
_AUTHOR_YEAR = rf"[A-ZÀ-Þ][^()\d;]{{1,60}}(?:,|al\.)\s*{_YEAR}(?:,\s*{_YEAR})*"
_OWN_MARKER = re.compile(
    rf"""\[(?:[1-9]\d{{0,2}}(?:\s?[,–-]\s?\d{{1,3}})*|[a-z]|{any_cue("source_notes")}\s?\d*)\]
    |\((?:e\.g\.,?\s*|see\s+)?{_AUTHOR_YEAR}(?:;\s*{_AUTHOR_YEAR})*\)
    |(?<=[a-z]{{3}}\.)\d{{1,2}}(?:[,–-]\d{{1,2}})*(?=\s+[A-Z])
    |(?:(?<=[a-z]{{4}})|(?<=[.,;:)"”。、ぁ-鿿]))[{RAISED}]+(?:[,˒–⁻][{RAISED}]+)*""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Passage:
    document: Document
    reading: Reading
    tokens: list[Token]

    def original(self, first: int, last: int) -> Span:
        """Where `tokens[first:last]` stand in the document."""
        return self.reading.original(self.tokens[first].start, self.tokens[last - 1].end)

    def parts_blocks(self, index: int) -> bool:
        """Whether a paragraph, heading or list item ends before `tokens[index]`. A page's end does not count."""
        if not 0 < index < len(self.tokens):
            return True
        start, end = self.original(index - 1, index + 1)
        same_page = self.document.page_at(start) == self.document.page_at(end - 1)
        blocks = touching(self.document.blocks, start, end)
        runs_on = self.tokens[index - 1].kind == "word" and self.tokens[index].text.islower()
        return same_page and len(blocks) > 1 and not (runs_on and {block.role for block in blocks} == {Role.PARAGRAPH})


def passages_at(document: Document, stretch: Span, quoted: Sequence[Token]) -> Iterator[Passage]:
    """A stretch as it stands, then without what interrupts it on the page."""
    start, end = max(0, stretch.start), min(len(document.text), stretch.end)
    yield _passage(document, Span(start, end), [], quoted)
    nearby = _interruptions(document, start - _LONGEST_GAP, end + _LONGEST_GAP) if document.pages else []
    if not touching(nearby, start, end):
        return
    # What is left out does not count towards the stretch's length.
    length = end - start
    for gap in nearby:
        end = max(end, gap.end + length // 2) if start < gap.end and gap.start <= end else end
    for gap in reversed(nearby):
        start = min(start, gap.start - length // 2) if start <= gap.end and gap.start < end else start
    start, end = max(0, start), min(len(document.text), end)
    yield _passage(document, Span(start, end), list(touching(nearby, start, end)), quoted)


def _interruptions(document: Document, start: int, end: int) -> list[Markup]:
    """Running heads, and the notes, tables and margin lines that stand where a sentence has broken off."""
    found, is_open = [], False
    for block in touching(document.blocks, start, end):
        text = document.text[block.start : block.end]
        is_aside = block.role in _ASIDES or _NOTE.match(text) or _is_margin_line(document, block)
        if block.role is Role.FURNITURE or (is_open and is_aside):
            found.append(Markup(block.start, block.end, "\n" if text.isascii() else ""))
        else:
            is_open = block.role is not Role.HEADING and not _ENDED.search(text[-8:])
    return found


def _is_margin_line(document: Document, block: Block) -> bool:
    page, text = document.pages[(document.page_at(block.start) or 1) - 1], document.text[block.start : block.end]
    at_an_edge = min(block.start - page.start, abs(page.end - block.end)) < 8
    return at_an_edge and len(text) < 100 and not text[0].islower() and not _ENDED.search(text[-8:])


def _is_power(marker: re.Match[str]) -> bool:
    return marker[0] in ("²", "³") and marker.string[: marker.start()][-12:].rpartition(" ")[2] in cues("powered")


def _passage(document: Document, stretch: Span, leave_out: list[Markup], quoted: Sequence[Token]) -> Passage:
    # A reading closes up the line breaks of Japanese. Only a page may divide a word between two blocks.
    partings = [
        Markup(block.end, following.start, "\n")
        for block, following in pairwise(touching(document.blocks, *stretch))
        if block.role is Role.HEADING or not document.pages
    ]
    reading = read_stretch(document, *stretch, [*leave_out, *partings])
    tokens = tokens_of(_without_markers(document, stretch, reading, quoted))
    soft = [reading.position(found.start()) for found in _SOFT_HYPHEN.finditer(document.text, *stretch)]
    return Passage(document, reading, rejoined(_parted_as_quoted(tokens, soft, quoted), set(keys_of(quoted))))


def _without_markers(document: Document, stretch: Span, reading: Reading, quoted: Sequence[Token]) -> str:
    """The reading with spaces in place of those of the source's own markers that the quotation does not repeat."""
    text = reading.text
    typed = [Span(*found.span()) for found in _OWN_MARKER.finditer(text) if not _is_power(found)]
    calls = [
        Span(reading.position(call.start), reading.position(call.end))
        for note in document.footnotes
        for call in note.markers
        if stretch.start <= call.start < stretch.end
    ]
    repeated = _spaced(quoted)
    # The 1 and the 5 of [1,5] are calls too, and stay or go with it.
    for start, end in [*typed, *(call for call in calls if not touching(typed, *call))]:
        if _spaced(tokens_of(text[start:end])) not in repeated:
            text = text[:start] + " " * (end - start) + text[end:]
    return text


def _spaced(tokens: Sequence[Token]) -> str:
    return " ".join(["", *keys_of(tokens), ""])


def _parted_as_quoted(tokens: list[Token], soft: list[int], quoted: Sequence[Token]) -> list[Token]:
    """A hyphen at a line's end may be the author's own, so it is put back where the quotation parts the word."""
    words = keys_of(words_of(quoted))
    if not (soft and words):
        return tokens
    pairs = set(pairwise(words))
    result = []
    for token in tokens:
        at = next(iter(soft[bisect_right(soft, token.start) :]), token.end)
        head, tail = token.text[: at - token.start], token.text[at - token.start :]
        first, second = head.casefold(), tail.casefold()
        is_parted = (first, second) in pairs or first == words[-1] or second == words[0]
        if tail and is_parted and token.kind == "word" and token.key not in words:
            result += [Token(first, head, token.start, at, "word"), Token("-", "-", at, at, "mark")]
            result.append(Token(second, tail, at, token.end, "word"))
        else:
            result.append(token)
    return result
