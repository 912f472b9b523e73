"""Glyphs gathered into words, words into phrases, and phrases into the lines of a table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from uradori.documents.pdf.characters import CJK
from uradori.documents.pdf.glyphs import Glyph
from uradori.documents.pdf.shapes import Rect, around
from uradori.documents.pdf.tables.rules import Rules
from uradori.documents.pdf.tables.values import are_periods, is_value

JAPANESE = re.compile(f"[{CJK}]")

_LEADERS = re.compile(r"[.·…‥・_]{4,}|[…‥]{2,}")
_PREFIX = re.compile(r"[$€£¥￥△▲(]|US\$|(?:※\d{1,2}[,、]?)+")
_SUFFIX = re.compile(r"[%％)]+|\*+")
_THOUSANDS = re.compile(r"\D?\d{1,3} \d{3}(?:[.,]\d+)?\D?")


class Word(NamedTuple):
    start: int
    end: int
    text: str  # without raised marks
    box: Rect


@dataclass(eq=False, slots=True)
class Phrase:
    """Words that follow one another in the text and stand together on one line."""

    words: Sequence[Word]
    text: str
    box: Rect
    is_value: bool
    is_prose: bool = False  # one line of a wrapped paragraph

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end


class Line(NamedTuple):
    phrases: Sequence[Phrase]  # from the left
    box: Rect


def phrase_of(words: Sequence[Word]) -> Phrase:
    text = " ".join(word.text for word in words if word.text)
    return Phrase(words, text, around(word.box for word in words), is_value(text))


def phrases_of(glyphs: Sequence[Glyph], lifted: set[int], rules: Rules) -> list[Phrase]:
    groups: list[list[Word]] = []
    for word in _words(_without_leaders(glyphs), lifted, rules):
        if groups and _belongs(groups[-1], word, rules):
            groups[-1].append(word)
        else:
            groups.append([word])
    phrases = [phrase_of(words) for words in groups]
    for before, after in pairwise(phrases):
        if _runs_on(before, after):
            before.is_prose = after.is_prose = True
    return phrases


def lines_of(phrases: Iterable[Phrase]) -> list[Line]:
    """From the top."""
    groups: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.box.y):
        if groups and groups[-1][0].box.is_level_with(phrase.box):
            groups[-1].append(phrase)
        else:
            groups.append([phrase])
    return [line_of(group) for group in groups]


def with_centred_cells(lines: Sequence[Line]) -> list[Line]:
    """A cell of two lines, centred on its row, has neither on the line of the row's figures. This brings them in."""
    rows = [at for at, line in enumerate(lines) if any(p.is_value and not are_periods([p.text]) for p in line.phrases)]
    groups: dict[int, list[Phrase]] = {}
    for at, line in enumerate(lines):
        beside = [row for row in (at - 1, at + 1) if row in rows and _is_beside(line, lines[row])]
        groups.setdefault(beside[0] if len(beside) == 1 and at not in rows else at, []).extend(line.phrases)
    return [line_of(groups[at]) for at in sorted(groups)]


def _is_beside(line: Line, row: Line) -> bool:
    is_clear = all(one.box.shared_width(other.box) < 0 for one in line.phrases for other in row.phrases)
    return is_clear and line.box.shared_height(row.box) > 0.1 * line.box.height


def line_of(phrases: Sequence[Phrase]) -> Line:
    return Line(sorted(phrases, key=lambda phrase: phrase.box.left), around(phrase.box for phrase in phrases))


def _without_leaders(glyphs: Sequence[Glyph]) -> list[Glyph]:
    initials = "".join(glyph.text[0] for glyph in glyphs)
    dots = {at for run in _LEADERS.finditer(initials) for at in range(*run.span())}
    return [glyph for at, glyph in enumerate(glyphs) if at not in dots]


def _words(glyphs: Sequence[Glyph], lifted: set[int], rules: Rules) -> Iterator[Word]:
    first = 0
    for at in range(1, len(glyphs) + 1):
        if at == len(glyphs) or not _touch(glyphs[at - 1], glyphs[at], rules):
            word = glyphs[first:at]
            level = [glyph for glyph in word if glyph.start not in lifted]
            box = around(glyph.box for glyph in level or word)
            yield Word(word[0].start, word[-1].end, "".join(glyph.text for glyph in level), box)
            first = at


def _touch(before: Glyph, after: Glyph, rules: Rules) -> bool:
    if before.end != after.start or before.upright != after.upright:
        return False
    if not before.upright:
        return before.box.meets(after.box, before.size / 2)
    size, gap = max(before.size, after.size), after.box.left - before.box.right
    if not -size < gap < 0.5 * size or abs(before.baseline - after.baseline) > 0.65 * size:
        return False
    return gap < 0.05 * size or not rules.walls(before.box.right, after.box.left, after.box.y)


def _belongs(words: Sequence[Word], word: Word, rules: Rules) -> bool:
    last = words[-1]
    size = max(last.box.height, word.box.height)
    gap = (word.box.left - last.box.right) / (size or 1)
    if word.start - last.end > 2 or gap < -0.5 or last.box.shared_height(word.box) < 0.3 * size:
        return False
    if rules.walls(last.box.right - 0.5, word.box.left + 0.5, word.box.y):
        return False
    if len(words) == 1 and _PREFIX.fullmatch(last.text) and is_value(word.text):
        return gap < 8
    if _SUFFIX.fullmatch(word.text) and last.text[-1:].isdigit():
        return gap < 1.5
    if _PREFIX.fullmatch(word.text) and is_value(last.text):
        return False
    if _are_two_values(last.text, word.text):
        return gap < 0.15 or (gap < 0.45 and bool(_THOUSANDS.fullmatch(f"{last.text} {word.text}")))
    # A space in a typewriter font is as wide as a letter.
    letter = min(each.box.width / max(1, len(each.text)) for each in (last, word)) / (size or 1)
    return gap < min(0.75, max(0.55, 1.2 * letter))


def _are_two_values(one: str, other: str) -> bool:
    return one[-1:] in tuple("0123456789%") and other[:1] not in "([±-–" and is_value(one) and is_value(other)


def _runs_on(before: Phrase, after: Phrase) -> bool:
    size = before.box.height
    if not 0.8 * size < after.box.y - before.box.y < 2.5 * size or before.box.shared_width(after.box) <= 0:
        return False
    if JAPANESE.search(before.text):
        return len(before.text) >= 18 and before.box.width > after.box.width - 2 * size and not after.is_value
    return len(before.words) >= (5 if after.text[:1].islower() else 9) and not after.is_value
