"""The rows of an unruled table: wrapped labels, sections, and labels that stand for several rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from uradori.documents.pdf.shapes import around
from uradori.documents.pdf.tables.body import Body
from uradori.documents.pdf.tables.grid import Entry
from uradori.documents.pdf.tables.phrases import JAPANESE, Line, Phrase, line_of
from uradori.documents.pdf.tables.rules import Rules

_UNFINISHED = re.compile(
    r"(?:\b(?:and|or|of|for|to|in|on|the|from|by|with|at|per)|[,/&\-\xad、・の]|及び|に係る|による)$"
)
_RUNS_ON = re.compile(r"[a-z(（のにをはがで]")


def row_entries(body: Body, rules: Rules) -> list[Entry]:
    lines, groups = _without_group_labels(body)
    rows = _rows(lines, body, rules)
    entries = [entry for number, row in enumerate(rows) for entry in _entries(row, number, body)]
    for column, labels in groups.items() if rows else ():
        entries += _spanning(labels, column, rows, body, rules)
    return entries


def _is_data(line: Line, body: Body) -> bool:
    """Whether a line has figures, or has a label and words in their place."""
    beyond = [phrase for phrase in line.phrases if not body.is_in_stub(phrase)]
    in_their_place = any(body.nearest_column(p.box) == body.stub and p.text[:1].isupper() for p in beyond)
    return any(phrase.is_value for phrase in beyond) or (in_their_place and _is_labelled(line, body))


def _is_labelled(line: Line, body: Body) -> bool:
    return body.is_in_stub(line.phrases[0])


def _without_group_labels(body: Body) -> tuple[list[Line], dict[int, list[Phrase]]]:
    """Takes out the labels that have a column of finer labels to their right."""
    groups: dict[int, list[Phrase]] = {}
    coarse = [column for column in range(body.stub - 1) if _has_finer_labels(column, body)]
    lines = []
    for line in body.lines:
        rest = []
        for phrase in line.phrases:
            column = body.nearest_column(phrase.box)
            fits = column < body.stub - 1 and phrase.box.right < body.columns[column + 1].left
            if fits and column in coarse and not _is_own_label(phrase, line, body):
                groups.setdefault(column, []).append(phrase)
            else:
                rest.append(phrase)
        if rest:
            lines.append(line_of(rest))
    return lines, groups


def _is_own_label(phrase: Phrase, line: Line, body: Body) -> bool:
    """The only label of a line of figures, such as "Total"."""
    return _is_data(line, body) and [other for other in line.phrases if body.is_in_stub(other)] == [phrase]


def _has_finer_labels(column: int, body: Body) -> bool:
    """Not merely an indent: some line has a label both here and further right."""
    held = [{body.nearest_column(phrase.box) for phrase in line.phrases} for line in body.lines]
    finer = [columns for columns in held if columns & set(range(column + 1, body.stub))]
    return any(column in columns for columns in finer) or len(finer) >= sum(_is_data(line, body) for line in body.lines)


def _rows(lines: Sequence[Line], body: Body, rules: Rules) -> list[list[Line]]:
    data = [line for line in lines if _is_data(line, body)]
    steps = [b.box.y - a.box.y for a, b in pairwise(lines) if _is_data(a, body) and _is_data(b, body)]
    pitch = median(steps) if steps else 0
    ruled = sum(body.is_ruled(rules, a.box.y, b.box.y) for a, b in pairwise(data))
    every_row_is_ruled = len(data) > 2 and ruled == len(data) - 1
    bonds = [
        0 if a in data and b in data else _bond(a, b, pitch, every_row_is_ruled, body, rules)
        for a, b in pairwise(lines)
    ]
    # The strongest bonds are made first, and no row gets two lines of figures.
    rows = [[line] for line in lines]
    for at in sorted(range(len(bonds)), key=lambda at: -bonds[at]):
        upper, lower = rows[at], rows[at + 1]
        if bonds[at] > 0 and not all(any(_is_data(line, body) for line in row) for row in (upper, lower)):
            upper += lower
            rows = [upper if row is lower else row for row in rows]
    return [row for at, row in enumerate(rows) if at == 0 or row is not rows[at - 1]]


def _bond(upper: Line, lower: Line, pitch: float, every_row_is_ruled: bool, body: Body, rules: Rules) -> int:
    """How surely two lines are one row: 0 if they are not."""
    step, size = lower.box.y - upper.box.y, min(upper.box.height, lower.box.height)
    above, below = upper.phrases[0], lower.phrases[0]
    if rules.over(below.box.x, below.box.x, upper.box.y, lower.box.y) and _is_labelled(lower, body):
        return 0
    if step < 0.85 * size or every_row_is_ruled:
        return 5
    if step > 2 * size or above.text.endswith((":", "：")) or _is_panel(upper, body) or _is_panel(lower, body):
        return 0
    if step < 0.85 * pitch:
        return 4
    if not _is_labelled(lower, body):
        return 3
    if _RUNS_ON.match(below.text) and not _labels_are_lower_case(body):
        return 2
    return int(bool(_UNFINISHED.search(above.text)) or (not _is_data(upper, body) and _fills_stub(above, below, body)))


def _is_panel(line: Line, body: Body) -> bool:
    """A section's name that stands over the figures."""
    return (
        len(line.phrases) == 1
        and not _is_data(line, body)
        and len(body.columns_under(line.box)) != 1
        and not _is_labelled(line, body)
    )


def _labels_are_lower_case(body: Body) -> bool:
    data = [line for line in body.lines if _is_data(line, body)]
    opening = [line.phrases[0].text[:1] for previous, line in pairwise(body.lines) if previous in data and line in data]
    return 2 * sum(map(str.islower, opening)) > len(opening)


def _fills_stub(label: Phrase, next_line: Phrase, body: Body) -> bool:
    """Whether the next word would not have fitted before the first figures."""
    word = label.box.height if JAPANESE.match(next_line.text) else next_line.words[0].box.width
    room = body.columns[body.stub].left - label.box.right
    is_long = len(label.words) > 2 or (len(label.text) > 7 and bool(JAPANESE.search(label.text)))
    return (
        is_long and 0 < room < word + label.box.height and label.box.right >= body.columns[body.stub - 1].right - word
    )


def _entries(row: Sequence[Line], number: int, body: Body) -> Iterator[Entry]:
    phrases = [phrase for line in row for phrase in line.phrases]
    if len(phrases) == 1 and not _is_data(row[0], body):
        yield Entry(phrases, number, 0, 1, 1 if _is_labelled(row[0], body) else len(body.columns))
        return
    cells: dict[tuple[int, int], list[Phrase]] = {}
    for phrase in phrases:
        under = body.columns_under(phrase.box) or [body.nearest_column(phrase.box)]
        width = 1 if under[0] < body.stub else len(under)
        cells.setdefault((under[0], width), []).append(phrase)
    for (column, width), held in cells.items():
        yield Entry(held, number, column, 1, width)


def _spanning(
    labels: Sequence[Phrase], column: int, rows: Sequence[Sequence[Line]], body: Body, rules: Rules
) -> Iterator[Entry]:
    """Rules part the groups, and so does a row with a label of its own in this column."""
    middles = [around(line.box for line in row).y for row in rows]
    x = body.columns[column].x
    own = {at for at, row in enumerate(rows) if any(body.nearest_column(line.phrases[0].box) <= column for line in row)}
    cuts = [at for at in range(1, len(rows)) if {at - 1, at} & own or rules.over(x, x, middles[at - 1], middles[at])]
    for first, stop in pairwise([0, *cuts, len(rows)]):
        held = _wrapped([label for label in labels if first <= _nearest(middles, label.box.y) < stop], middles)
        spans = [range(stop - first)] if cuts and len(held) == 1 else _shared_out(held, middles[first:stop])
        for label, span in zip(held, spans, strict=True):
            yield Entry(label, first + span.start, column, len(span))


def _nearest(middles: Sequence[float], y: float) -> int:
    return min(range(len(middles)), key=lambda at: abs(middles[at] - y))


def _shared_out(labels: Sequence[Sequence[Phrase]], middles: Sequence[float]) -> list[range]:
    """Labels stand either at the top of their rows or in the middle. If neither fits, each gets only its own row."""
    tops = [_nearest(middles, label[0].box.y) for label in labels]
    if not labels or (tops[0] == 0 and abs(labels[0][0].box.y - middles[0]) < 0.2 * labels[0][0].box.height):
        return [range(top, max(top + 1, stop)) for top, stop in pairwise([*tops, len(middles)])]
    edges = [0]
    for label in labels:
        mirrored = 2 * around(phrase.box for phrase in label).y - middles[min(edges[-1], len(middles) - 1)]
        edges.append(_nearest(middles, mirrored) + 1)
    spans = [range(*ends) for ends in pairwise(edges)]
    fits = edges[-1] == len(middles) and all(top in span for top, span in zip(tops, spans, strict=True))
    return spans if fits else [range(top, top + 1) for top in tops]


def _wrapped(labels: Sequence[Phrase], middles: Sequence[float]) -> list[list[Phrase]]:
    groups: list[list[Phrase]] = []
    for label in labels:
        last = groups[-1][-1] if groups else None
        if last and _is_one_label(last, label, middles):
            groups[-1].append(label)
        else:
            groups.append([label])
    return groups


def _is_one_label(upper: Phrase, lower: Phrase, middles: Sequence[float]) -> bool:
    size = upper.box.height
    on_rows = all(any(abs(label.box.y - y) < 0.2 * size for y in middles) for label in (upper, lower))
    runs_on = upper.text[:1].isupper() and lower.text[:1].islower()
    return lower.box.y - upper.box.y < 1.4 * size and (runs_on or not on_rows or upper.box.is_level_with(lower.box))
