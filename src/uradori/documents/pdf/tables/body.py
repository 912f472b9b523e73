"""The lines of an unruled table that hold its data, and the columns that they make."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from uradori.documents.pdf.paragraphs import CAPTION
from uradori.documents.pdf.shapes import Rect, around
from uradori.documents.pdf.tables.phrases import JAPANESE, Line, Phrase, line_of, phrase_of
from uradori.documents.pdf.tables.rules import Rules
from uradori.documents.pdf.tables.values import are_periods, is_value

_MOST_LINES_BETWEEN_ROWS = 6
_ANSWER = re.compile(r"(?i:yes|no|y|n|ref\.?|reference|[✓✔✗○●有無])")


@dataclass(frozen=True, slots=True)
class Body:
    lines: Sequence[Line]
    first: int  # where it starts among the lines that it was found in
    columns: Sequence[Rect]
    stub: int  # how many columns hold the rows' labels

    def columns_under(self, box: Rect) -> list[int]:
        return _under(self.columns, box)

    def nearest_column(self, box: Rect) -> int:
        return max(range(len(self.columns)), key=lambda at: self.columns[at].shared_width(box))

    def is_in_stub(self, phrase: Phrase) -> bool:
        return phrase.box.left < self.columns[self.stub - 1].right or self.nearest_column(phrase.box) < self.stub

    def is_ruled(self, rules: Rules, top: float, bottom: float) -> bool:
        """Whether a rule runs across all the figures somewhere in a band."""
        return bool(rules.over(self.columns[self.stub].x, self.columns[-1].x, top, bottom))


def figures_of(line: Line) -> list[Phrase]:
    """A figure that comes first of several is taken for the row's label."""
    return [phrase for phrase in line.phrases[len(line.phrases) > 1 :] if phrase.is_value]


def has_data(line: Line) -> bool:
    figures = [figure.text for figure in figures_of(line)]
    return bool(figures) and not are_periods(figures)


def body_around(lines: Sequence[Line], seed: Phrase, rules: Rules) -> Body | None:
    first = last = next((at for at, line in enumerate(lines) if seed in line.phrases), -1)
    if first < 0 or len(lines[first].phrases) < 2 or not has_data(lines[first]):
        return None
    last += _rows_ahead(lines[first], lines[first + 1 :])
    found = [_with_spaced_label_joined(line) for line in lines[first : last + 1]]
    columns = _columns([line for line in found if has_data(line)])
    found = [parted(line, columns) for line in found]
    stub = _stub(found, columns)
    if stub is None:
        return None
    found += _end_of_last_label(lines[last], lines[last + 1 :], columns[stub], rules)
    return Body(found, first, columns, stub)


def _under(columns: Sequence[Rect], box: Rect) -> list[int]:
    return [at for at, column in enumerate(columns) if column.shared_width(box) > 0]


def _rows_ahead(start: Line, lines: Sequence[Line]) -> int:
    """How many of the lines below a row of data belong to its table."""
    data, count, previous = [start], 0, start
    columns = _columns(data)
    for at, line in enumerate(lines):
        gap = (line.box.top - previous.box.bottom) / start.phrases[-1].box.height
        if gap > max(3, 1.5 * _pitch(data) / start.box.height) or at - count > _MOST_LINES_BETWEEN_ROWS:
            break
        figures = [
            column
            for column in columns
            if any(column.shared_width(f.box) > 0 for d in data[-8:] for f in figures_of(d))
        ]
        if _is_row(parted(line, columns), columns, figures):
            data.append(line)
            columns, count = _widened(columns, parted(line, columns).phrases), at + 1
        elif not _may_stand_between(line, previous, data, figures):
            break
        previous = line
    return count


def _pitch(data: Sequence[Line]) -> float:
    return median(after.box.y - before.box.y for before, after in pairwise(data[-8:])) if len(data) > 1 else 0


def _is_row(line: Line, columns: Sequence[Rect], figures: Sequence[Rect]) -> bool:
    values = figures_of(line)
    if not values or CAPTION.match(line.phrases[0].text):
        return False
    if not has_data(line) and (len(values) > 1 or len(line.phrases) < len(columns) or len(figures) == 1):
        return False
    fitting = [value for value in values if value.box.right > columns[0].right and len(_under(columns, value.box)) < 2]
    words = [p for p in line.phrases if not p.is_value and _under(figures, p.box)]
    across = [phrase for phrase in words if len(_under(figures, phrase.box)) > 1]
    aligned = any(_under(columns, value.box) for value in fitting) or len(line.phrases) > 1
    return aligned and not across and 2 * len(fitting) > len(values) and len(words) <= len(fitting)


def _may_stand_between(line: Line, previous: Line, data: Sequence[Line], figures: Sequence[Rect]) -> bool:
    """A section's name, part of a wrapped label or a row of words may. A new header or a paragraph may not."""
    over = [phrase for phrase in line.phrases if _under(figures, phrase.box)]
    if CAPTION.match(line.phrases[0].text):
        return False
    if not over:
        return True
    if any(are_periods([phrase.text]) for phrase in over):
        return False
    if len(line.phrases) == 1:
        return not over[0].is_prose and not over[0].text.endswith((".", "。"))
    is_labelled = line.phrases[0] not in over
    is_close = line.box.y - previous.box.y < 1.25 * _pitch(data)
    is_answered = all(_ANSWER.fullmatch(phrase.text) for phrase in over)
    return is_labelled and ((is_close and len(over) < min(3, max(2, len(figures)))) or is_answered)


def _columns(lines: Sequence[Line]) -> list[Rect]:
    """The fullest lines say where the columns are."""
    columns: list[Rect] = []
    for line in sorted(lines, key=lambda line: -len(line.phrases)):
        columns = _widened(columns, parted(line, columns).phrases)
    return columns


def _widened(columns: Sequence[Rect], phrases: Sequence[Phrase]) -> list[Rect]:
    widened = list(columns)
    for phrase in phrases:
        under = _under(widened, phrase.box)
        if not under:
            widened = sorted([*widened, phrase.box])
        elif len(under) == 1:
            widened[under[0]] = around((widened[under[0]], phrase.box))
    return widened


def parted(line: Line, columns: Sequence[Rect]) -> Line:
    """Cuts the phrases that are really the tightly set cells of neighbouring columns."""
    return line_of([part for phrase in line.phrases for part in _parts(phrase, columns)])


def _parts(phrase: Phrase, columns: Sequence[Rect]) -> Iterator[Phrase]:
    if len(phrase.words) == 1 or len(_under(columns, phrase.box)) < 2:
        yield phrase
        return
    first = 0
    for at, (before, after) in enumerate(pairwise(phrase.words), 1):
        left, right = _under(columns, around(w.box for w in phrase.words[first:at])), _under(columns, after.box)
        gap = (after.box.left - before.box.right) / after.box.height
        ends_in_figures = all(is_value(word.text) for word in phrase.words[at:])
        if len(left) == len(right) == 1 and left != right:
            flush = abs(after.box.right - columns[right[0]].right) < 1.5
            if gap > 0.4 or (
                ends_in_figures and flush and after.text[:1] not in "([" and not are_periods([after.text])
            ):
                yield phrase_of(phrase.words[first:at])
                first = at
    yield phrase_of(phrase.words[first:]) if first else phrase


def _with_spaced_label_joined(line: Line) -> Line:
    """Japanese labels are spread to the width of their column: 売　上　高."""
    phrases = list(line.phrases)
    letters = next(
        (at for at, p in enumerate(phrases) if not (len(p.text) == 1 and JAPANESE.match(p.text))), len(phrases)
    )
    if letters > 1 and all(0 <= after.start - before.end <= 2 for before, after in pairwise(phrases[:letters])):
        phrases[:letters] = [phrase_of([word for phrase in phrases[:letters] for word in phrase.words])]
    return line_of(phrases)


def _stub(lines: Sequence[Line], columns: Sequence[Rect]) -> int | None:
    """The first column of figures after the first column."""
    for at, column in enumerate(columns[1:], 1):
        held = [p.is_value for line in lines if has_data(line) for p in line.phrases if _under(columns, p.box) == [at]]
        if 2 * sum(held) > len(held) and column.width:
            return at
    return None


def _end_of_last_label(last: Line, below: Sequence[Line], figures: Rect, rules: Rules) -> Iterator[Line]:
    for line in below[:3]:
        is_close = line.box.top - last.box.bottom < 0.5 * line.box.height
        is_cut_off = rules.over(line.box.left, line.box.left, last.box.y, line.box.y)
        opening = line.phrases[0].text[:1]
        runs_on = opening.islower() or opening == "(" or line.box.shared_height(last.box) > 0
        is_over_figures = any(phrase.is_value or phrase.box.shared_width(figures) > 0 for phrase in line.phrases)
        if not is_close or is_cut_off or is_over_figures or not runs_on:
            return
        yield line
        last = line
