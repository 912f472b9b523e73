"""Lines of typed text, and which of them are one paragraph."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

from uradori.documents.model import Span
from uradori.documents.words import pattern

LIST_MARKER = re.compile(
    r"(?:[-*+–]|\(?(?:\d{1,3}|[a-z])\)|\d{1,3}\.|\[\^?\d{1,3}\]:?)[ \t]+"
    r"|[•・●○■□◆◇▪‣※①-⑳]\s*|（\d{1,3}）|\d{1,3}．(?!\d)"
)

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_STOP = re.compile(r"""[.!?:。．！？：]["'”’)\]」』）*_]*(?: ?\[[^\]]*\]|[⁰¹²³⁴-⁹])*$""")
_KEY = re.compile(r"[\w .()/-]{1,30}(?:[:=]\s|=)|https?://|www\.")
_MID_SENTENCE = re.compile(r"[、。，．」』）をんっゃゅょー]")
_NARROWEST, _WIDEST = 36, 132
_FULL = 0.85


def lines_of(text: str) -> list[Span]:
    """Without their line ends, of whichever kind."""
    return [Span(*line.span(1)) for line in _LINE.finditer(text)]


def wrap_width(lines: Sequence[str]) -> int | None:
    """The width at which these lines were wrapped; None if each is a paragraph, a heading or an item."""
    pairs = [(line, after) for line, after in pairwise(map(str.strip, lines[:2000])) if line and after]
    widths = sorted(_width(line) for line, _ in pairs)
    width = widths[len(widths) * 9 // 10] if widths else 0
    if not _NARROWEST <= width <= _WIDEST:
        return None
    full = [(line, after) for line, after in pairs if _width(line) >= _FULL * width]
    # Japanese is wrapped in mid-word, and shows it by lines of just the same width.
    flush = [line for line, _ in full if _width(line) > 1.5 * len(line) and abs(_width(line) - width) <= 2]
    unfinished = sum(not _STOP.search(line) for line in flush)
    if unfinished >= 2 and unfinished * 2 > len(full):
        return width
    return width if sum(_runs_on(*pair) for pair in full) * 3 >= len(full) else None


def paragraphs(text: str, lines: Sequence[Span], width: int | None, soft: bool = False) -> Iterator[Span]:
    """Joins neighbouring lines where one is wrapped into the next. With `soft`, a line may hold each sentence."""
    start = lines[0].start
    for line, after in pairwise(lines):
        if not _is_wrapped(text[line.start : line.end].strip(), text[after.start : after.end].strip(), width, soft):
            yield Span(start, line.end)
            start = after.start
    yield Span(start, lines[-1].end)


def _is_wrapped(line: str, after: str, width: int | None, soft: bool) -> bool:
    if not line or not after:
        return False
    if LIST_MARKER.match(after):
        # A number that ends a sentence may land at the start of a line.
        return bool(re.match(r"\d+\. ", after) and _ends_unfinished(line) and not LIST_MARKER.match(line))
    if _runs_on(line, after) or line.count("“") > line.count("”") or line.count("「") > line.count("」"):
        return True
    if soft and line[-1].isascii() and line[-1] != ":" and _STOP.search(line[-40:]):
        return True
    if width is None or _width(line) > width / _FULL:
        return False
    next_word = after.split()[0] if after[0].isascii() else after[0]
    return _width(line) + 1 + _width(next_word) >= _FULL * width and not (line[-1] == "。" and _width(line) < width - 2)


def _runs_on(line: str, after: str) -> bool:
    """Whether the words themselves show that a sentence goes on."""
    if _MID_SENTENCE.match(after):
        return True
    if _STOP.search(line[-40:]):
        return False
    words = line.split()
    if _ends_unfinished(line) and (len(words) > 2 or _width(line) > 16):
        return True
    if _KEY.match(after) or words[0] == after.split()[0]:
        return False  # lines of a log or a form
    is_closed = bool(re.search(r"[.!?。](?:\W|$)", after))
    if after[0].islower():
        return is_closed or len(words) > 5 or line.endswith("-")
    if line[-1].isdigit() and not after[0].isascii():
        return is_closed and len(words) == 1 and _width(line) > 16  # between a number and its counter
    return is_closed and len(words) > 2 and words[-1].islower() and (after[0].isdigit() or after[0] in "$€£¥")


def _ends_unfinished(line: str) -> bool:
    return line.endswith((",", "\u00ad")) or bool(pattern("unfinished", "$").search(line[-12:]))


def _width(line: str) -> int:
    if line.isascii() or len(line) > 2 * _WIDEST:
        return len(line)
    return len(line) + sum(unicodedata.east_asian_width(character) in "WF" for character in line)
