"""A table's title and unit line, and the notes below it."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from statistics import median

from uradori.documents.model import Span
from uradori.documents.pdf.paragraphs import CAPTION
from uradori.documents.pdf.shapes import Rect
from uradori.documents.pdf.tables.grid import Grid
from uradori.documents.pdf.tables.phrases import Line, Phrase, lines_of
from uradori.documents.pdf.tables.values import UNIT_LINE

_NOTE = re.compile(r"(?i:notes?|sources?|key|abbreviations)\b|[*†‡※]|\(?[a-z\d]\)|[(（]?(?:注|出[所典]|資料|備考)")
_FIGURE = re.compile(r"(?i:fig|chart)|図(?!表)")
_MOST_LINES = 8


def captions_and_notes(
    grid: Grid, phrases: Sequence[Phrase], others: Sequence[Rect]
) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
    """`phrases` are those that no table has taken, and `others` the other tables."""
    box, size = grid.box, median(phrase.box.height for phrase in grid.phrases)
    near = [other for other in others if other.shared_width(box) > 0]
    top = max((other.bottom for other in near if other.y < box.top), default=float("-inf"))
    bottom = min((other.top for other in near if other.y > box.bottom), default=float("inf"))
    beside = [p for p in phrases if p.box.shared_width(box) > 0 or _is_title_in_margin(p, box, size)]
    above = _adjoining(lines_of(p for p in beside if top < p.box.y < box.top)[::-1], box, size)
    below = _adjoining(lines_of(p for p in beside if box.bottom < p.box.y < bottom), box, size)
    over, under = _numbered_above(above), _numbered_below(below, bottom, box)
    if under and (not over or _gap(under[0].box, box) < 0.9 * _gap(over[0].box, box)):
        title, notes = [*under, *(line for line in above[:1] if _is_unit_line(line))], []
    else:
        title, notes = over or _unnumbered(above), _notes(below, size)
    return _spans([*title, *lines_of(grid.titles)]), _spans([*lines_of(grid.notes), *notes])


def _is_title_in_margin(phrase: Phrase, box: Rect, size: float) -> bool:
    is_named = CAPTION.match(phrase.text) or UNIT_LINE.match(phrase.text)
    return bool(is_named) and phrase.box.shared_width(box) > -1.5 * size


def _gap(one: Rect, other: Rect) -> float:
    return -one.shared_height(other)


def _adjoining(lines: Sequence[Line], box: Rect, size: float) -> list[Line]:
    """Outwards from the table, up to the first wide gap."""
    found: list[Line] = []
    for line in lines[:_MOST_LINES]:
        if _gap(line.box, found[-1].box if found else box) > (2.5 if found else 4) * max(size, line.box.height):
            break
        found.append(line)
    return found


def _is_numbered(line: Line) -> bool:
    text = " ".join(phrase.text for phrase in line.phrases)
    return bool(CAPTION.match(text)) and not _FIGURE.match(text)


def _is_unit_line(line: Line) -> bool:
    return any(UNIT_LINE.match(phrase.text) for phrase in line.phrases)


def _numbered_above(lines: Sequence[Line]) -> list[Line]:
    for at, line in enumerate(lines):
        if _is_numbered(line):
            return list(lines[: at + 1])
    return []


def _numbered_below(lines: Sequence[Line], next_table: float, box: Rect) -> list[Line]:
    if not lines or not _is_numbered(lines[0]):
        return []
    caption = [lines[0]]
    for line in lines[1:]:
        if _gap(line.box, caption[-1].box) > 0.6 * line.box.height:
            break
        caption.append(line)
    return [] if next_table - caption[-1].box.bottom < 0.7 * _gap(lines[0].box, box) else caption


def _unnumbered(lines: Sequence[Line]) -> list[Line]:
    """Headings and a unit line, or else the sentence that leads into the table."""
    headings = list(takewhile(lambda line: not _is_running_text(line), lines[:4]))
    rest = lines[len(headings) :]
    if rest and all(map(_is_unit_line, headings)) and rest[0].phrases[-1].text.endswith((":", "：")):
        return [*headings, rest[0], *(line for line in rest[1:2] if not line.phrases[-1].text.endswith("."))]
    return headings


def _is_running_text(line: Line) -> bool:
    first, last = line.phrases[0], line.phrases[-1]
    ends_sentence = last.text.endswith((".", "。")) and len(last.text) > 20
    is_wrapped = last.is_prose and not first.text[:1].isupper()
    is_note = bool(_NOTE.match(first.text)) and ":" in first.text
    return not _is_unit_line(line) and (ends_sentence or is_wrapped or is_note)


def _notes(lines: Sequence[Line], size: float) -> list[Line]:
    notes: list[Line] = []
    for line in lines:
        runs_on = notes and _gap(line.box, notes[-1].box) < 0.6 * line.box.height
        if _is_numbered(line) or not (runs_on or _NOTE.match(line.phrases[0].text) or line.box.height < 0.93 * size):
            break
        notes.append(line)
    return notes


def _spans(lines: Iterable[Line]) -> tuple[Span, ...]:
    spans: list[Span] = []
    for phrase in sorted((phrase for line in lines for phrase in line.phrases), key=lambda phrase: phrase.start):
        if spans and phrase.start - spans[-1].end <= 1:
            spans[-1] = Span(spans[-1].start, phrase.end)
        else:
            spans.append(Span(phrase.start, phrase.end))
    return tuple(spans)
