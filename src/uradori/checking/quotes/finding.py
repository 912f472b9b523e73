"""The quotations of a draft."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from uradori.checking.citations.model import Form, Marker
from uradori.checking.cues import any_cue, cues
from uradori.checking.quotes.marks import quoted_stretches
from uradori.checking.quotes.surroundings import Surroundings
from uradori.checking.quotes.tokens import is_unspaced, tokens_of, words_of
from uradori.checking.reading import Reading, read_stretch
from uradori.documents.model import Block, Document, Markup, Role, Span, touching

_ATTRIBUTION = re.compile(
    rf"(?:\n\s*|(?<=[.!?\"”。」\]])\s*|(?<=[.!?]\))\s*)"
    rf"(?:(?:[—―–]|--|──|-(?= ))+\s*(?![a-zぁ-ん])|{any_cue('source_labels')}\s*:)"
    r"(?P<who>[^\n。]{2,120})$"
)
_CALLOUT = re.compile(rf"\W*{any_cue('callouts')}\s*:")
_IS_NAMED = re.compile(rf"{any_cue('naming')}\W{{0,3}}$")
_NAMED_AFTER = re.compile(rf".{any_cue('naming_after')}")
_REPORTING = re.compile(any_cue("reporting"))
_PREDICATE = re.compile(r"(?:[ぁ-ん]{2}|[たるいだすうくぬむぶ])[。!?]?$")
_SENTENCE_END = re.compile(r"[.!?]\s|。|\n\s*\n")
_FEWEST_WORDS = 4


class Use(Enum):
    """Why words stand in quotation marks, which decides how much may be said against them."""

    QUOTATION = auto()  # may be contradicted
    PHRASE = auto()  # may be a quotation or a name: at most unverified
    TERM = auto()  # scare quotes or a title: no claim unless a source has it


@dataclass(frozen=True, slots=True)
class Quotation:
    start: int
    end: int
    use: Use
    words: str  # as a reader sees them
    around: Surroundings


def quotations_in(
    document: Document, block: Block, following: Block | None, markers: Sequence[Marker], code: Sequence[Markup]
) -> list[Quotation]:
    if block.role is Role.QUOTE and (whole := _block_quotation(document, block, markers)):
        return [whole]
    unread = [Markup(m.start, m.end, "") for m in markers if m.form is Form.PLACED]
    reading = read_stretch(document, block.start, block.end, [*(Markup(c.start, c.end, "x") for c in code), *unread])
    next_words = read_stretch(document, following.start, following.end).text if following else ""
    return list(_inline(document, reading, block, next_words, markers))


def _block_quotation(document: Document, block: Block, markers: Sequence[Marker]) -> Quotation | None:
    reading = read_stretch(document, block.start, block.end)
    if _CALLOUT.match(reading.text) and not markers:
        return None
    end = len(reading.text)
    if (attribution := _ATTRIBUTION.search(reading.text)) and _names_a_speaker(attribution["who"]):
        end = attribution.start()
    end = _before_own_markers(document, reading, Span(0, end), markers)
    start, end = _stripped(reading.text, 0, end)
    closing = len(reading.text[start:end].rstrip(".。")) - 1
    if list(quoted_stretches(reading.text[start : start + closing + 1])) == [(1, closing)]:
        start, end = start + 1, start + closing
    span = reading.original(start, end)
    return _quotation(document, span, Use.QUOTATION, markers, Surroundings()) if start < end else None


def _names_a_speaker(words: str) -> bool:
    return len(words.split()) <= 16 and not re.search(any_cue("prose"), re.sub(r"[\"“].*[\"”]", "", words))


def _inline(
    document: Document, reading: Reading, block: Block, next_words: str, markers: Sequence[Marker]
) -> Iterator[Quotation]:
    text = reading.text
    for start, end in quoted_stretches(text, next_words, by_line=block.role is Role.TABLE):
        before = _SENTENCE_END.split(text[max(0, start - 200) : start - 1])[-1]
        after = _SENTENCE_END.split(text[end : end + 120])[0]
        use = _use(before, text[start - 1], text[start:end], after)
        closing = reading.original(start, end).end
        if not any(marker.start >= closing for marker in touching(markers, closing, closing + 4)):
            end = _before_own_markers(document, reading, Span(start, end), markers)
        start, end = _stripped(text, start, end)
        around = Surroundings(before, after[1:])
        if start < end and (found := _quotation(document, reading.original(start, end), use, markers, around)):
            yield found


def _quotation(
    document: Document, span: Span, use: Use, markers: Sequence[Marker], around: Surroundings
) -> Quotation | None:
    placed = [Markup(marker.start, marker.end) for marker in touching(markers, *span) if marker.form is Form.PLACED]
    words = read_stretch(document, *span, placed).text
    return Quotation(*span, use, words, around) if words_of(tokens_of(words)) else None


def _before_own_markers(document: Document, reading: Reading, stretch: Span, markers: Sequence[Marker]) -> int:
    """Where a quotation ends, once the writer's markers are taken off. Those of the source stay in it."""
    end, last = stretch.end, None
    for marker in reversed(touching(markers, *reading.original(*stretch))):
        start, stop = (reading.position(at) for at in marker.unread or (marker.start, marker.end))
        if stop > stretch.end:
            continue
        gap = reading.text[stop:end]
        is_word = marker.form is Form.WORDED or (marker.leads and marker.unread)
        if start <= stretch.start or is_word or gap.strip(" \n,;()" if last else " \n.。,)"):
            break
        if last and marker.form is Form.TYPED and not _in_one_style(document.text, marker, last, gap):
            break
        opening = re.search(r"\s*\($", reading.text[stretch.start : start]) if ")" in gap else None
        end, last = start - (len(opening[0]) if opening else 0), marker
    return end


def _in_one_style(text: str, earlier: Marker, later: Marker, gap: str) -> bool:
    """False for the first of `rose.[12] [1]` and of `(Lee, 2019) [1]`."""
    if earlier.unread and later.unread:
        return earlier.unread.end >= later.unread.start
    is_attached = not text[earlier.start - 1].isspace() and text[earlier.start - 1] != "]"
    return text[earlier.start] == text[later.start] and not (is_attached and gap.isspace())


def _stripped(text: str, start: int, end: int) -> Span:
    stretch = text[start:end]
    return Span(start + len(stretch) - len(stretch.lstrip()), start + len(stretch.rstrip()))


def _use(before: str, mark: str, words: str, after: str) -> Use:
    tokens = words_of(tokens_of(words))
    has_figure = any(token.kind == "number" and token.text[-1].isdigit() for token in tokens)
    is_reported = bool(
        _REPORTING.search(before[-60:]) or _REPORTING.search(after[:30]) or before.rstrip().endswith(":")
    )
    if _IS_NAMED.search(before) or _NAMED_AFTER.match(after) or (mark == "『" and not after[1:].startswith("と")):
        return Use.TERM
    if sum(map(is_unspaced, tokens)) * 2 > len(tokens):
        is_clause = len(words) >= 6 and bool(re.search("[はがをにも、。]", words))
        is_said = after[1:].startswith("と") and not re.match("という[^。]|と「", after[1:])
        if is_clause and (is_said or (_PREDICATE.search(words) and not after[1:].startswith("という"))):
            return Use.QUOTATION
        return Use.PHRASE if (is_said and is_reported) or (is_clause and _PREDICATE.search(words)) else Use.TERM
    content = [
        token.text
        for token in tokens
        if token.kind == "word" and token.key not in cues("function_words") | {"v", "vs", "'s"}
    ]
    if len(content) > 1 and all(word[0].isupper() for word in content) and not words.isupper():
        return Use.PHRASE if is_reported and len(tokens) >= _FEWEST_WORDS else Use.TERM
    if len(tokens) < _FEWEST_WORDS and not (has_figure and len(tokens) > 2):
        return Use.PHRASE if has_figure or (is_reported and not _is_attributive(before, after)) else Use.TERM
    return Use.PHRASE if _is_attributive(before, after) and not has_figure and len(tokens) < 8 else Use.QUOTATION


def _is_attributive(before: str, after: str) -> bool:
    """The "move fast and break things" culture."""
    return "".join(before.lower().split()[-1:]) in cues("articles") and bool(re.match(r". [a-z]|.?$", after))
