"""Text as a reader sees it, with the way back to the characters that were typed."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from uradori.documents.model import Bar, Document, Markup, Span

CJK = "\u3005-\u3007\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff"

# What typesetting adds: soft hyphens, zero-width characters, and a PDF's spaces inside Japanese.
_TYPESETTING = re.compile(
    rf"\u00ad\s*|[\u200b-\u200f\u2060\ufeff]|(?<=[{CJK}、。])[ \r\n]+(?=[{CJK}、。0-9])|(?<=[0-9%])[ \r\n]+(?=[{CJK}])"
)
# The space after a paragraph's number is no typesetting: "9 年次有給休暇は" says nothing of 9年.
_NUMBERING = re.compile(r"[0-9]{1,2} (?=[\u4e00-\u9fff]{4})")
# Characters that stand for several: ligatures, ㎞, ℃, voiced half-width kana.
_COMPOSITE = re.compile(
    "[\ufb00-\ufb06\u3300-\u33ff\u2103\u2109]|[\uff66-\uff9d][\uff9e\uff9f]|.[\u0300-\u036f\u3099\u309a]+"
)


@cache
def _plain_forms() -> dict[int, str]:
    # Not NFKC at large: it would turn 10² into 102 and ① into 1.
    codes = [
        *range(0xFF01, 0xFF9E),
        *range(0xFFE0, 0xFFE7),
        *range(0x2F00, 0x2FD6),
        0xA0,
        0x3000,
        *range(0x2000, 0x2009),
    ]
    forms = {code: unicodedata.normalize("NFKC", chr(code)) for code in codes}
    typeset = zip("’‘‐‑〜µ₀₁₂₃₄₅₆₇₈₉", "''--~μ0123456789", strict=True)
    return forms | {ord(character): form for character, form in typeset}


def plain(text: str) -> str:
    """`text` with full-width and typographic forms made plain, character for character."""
    return text if text.isascii() else text.translate(_plain_forms())


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    # Pieces in order: where each starts in `text`, and the stretch of the original that it stands for.
    _starts: tuple[int, ...]
    _originals: tuple[Span, ...]

    def original(self, start: int, end: int) -> Span:
        """The stretch of the original that `text[start:end]` was read from."""
        first = self._behind(start)
        return Span(first.start, self._behind(end - 1).end if end > start else first.start)

    def position(self, original: int) -> int:
        """Where in `text` a position of the original lands."""
        index = bisect_right(self._originals, original, key=lambda span: span.end)
        if index == len(self._originals):
            return len(self.text)
        into = max(0, original - self._originals[index].start)
        return self._starts[index] + (into if self._is_verbatim(index) else 0)

    def _is_verbatim(self, index: int) -> bool:
        end = self._starts[index + 1] if index + 1 < len(self._starts) else len(self.text)
        return end - self._starts[index] == self._originals[index].end - self._originals[index].start

    def _behind(self, position: int) -> Span:
        index = max(0, bisect_right(self._starts, position) - 1)
        piece = self._originals[index]
        if not self._is_verbatim(index):
            return piece
        at = piece.start + position - self._starts[index]
        return Span(min(at, piece.end), min(at + 1, piece.end))


def read_stretch(document: Document, start: int, end: int, leave_out: Iterable[Markup] = ()) -> Reading:
    """A stretch of a document without its markup, its hidden text and whatever else is to be left out."""
    layout = document.layout(start, end)
    hidden = [Markup(bar.start, bar.end, " ") for bar in layout.barred if bar.why is Bar.HIDDEN]
    return read_text(document.text, start, end, [*leave_out, *hidden, *layout.markup])


def read_text(text: str, start: int = 0, end: int | None = None, markup: Iterable[Markup] = ()) -> Reading:
    end = len(text) if end is None else end
    typed = text[start:end]
    stretch = plain(typed)
    changes = [change for change in markup if change.start < end and start < change.end]
    if not typed.isascii():
        numbering = _NUMBERING.match(stretch)
        gaps = _TYPESETTING.finditer(stretch, numbering.end() if numbering else 0)
        changes += [Markup(start + gap.start(), start + gap.end()) for gap in gaps]
        changes += [
            Markup(start + m.start(), start + m.end(), unicodedata.normalize("NFKC", m[0]))
            for m in _COMPOSITE.finditer(typed)
        ]
    pieces: list[tuple[str, Span]] = []
    at = start
    # Where two changes begin together, the longer wins.
    for change in sorted(changes, key=lambda change: (change.start, -change.end)):
        if change.end <= at:
            continue
        if change.start > at:
            pieces.append((stretch[at - start : change.start - start], Span(at, change.start)))
        if change.shown and change.start >= at:
            pieces.append((plain(change.shown), Span(change.start, min(change.end, end))))
        at = min(change.end, end)
    if at < end or not pieces:
        pieces.append((stretch[at - start :], Span(at, end)))
    starts = [0]
    for shown, _ in pieces[:-1]:
        starts.append(starts[-1] + len(shown))
    return Reading("".join(shown for shown, _ in pieces), tuple(starts), tuple(span for _, span in pieces))
