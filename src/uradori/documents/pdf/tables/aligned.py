"""Tables that are known by their figures standing one below another, with few rules or none."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise

from uradori.documents.pdf.shapes import Rect, around
from uradori.documents.pdf.tables.body import Body, body_around
from uradori.documents.pdf.tables.grid import Entry, Grid
from uradori.documents.pdf.tables.headers import header_entries, header_lines
from uradori.documents.pdf.tables.phrases import Line, Phrase, lines_of, with_centred_cells
from uradori.documents.pdf.tables.rows import row_entries
from uradori.documents.pdf.tables.rules import Rules
from uradori.documents.pdf.tables.values import are_periods

# Phrases looked at in vain. A map or a plot strewn with numbers would otherwise take a minute.
_MOST_EFFORT = 50_000
_FORMULA = re.compile(r"[∑∏∫∈←\ufffd]|[^nN\s]\s?=")


def aligned_grids(phrases: Sequence[Phrase], rules: Rules, others: Sequence[Rect]) -> Iterator[Grid]:
    """`others` are the tables that have been found already."""
    free = sorted(phrases, key=lambda phrase: phrase.box.y)
    others = list(others)
    tried: set[Phrase] = set()
    effort = 0
    for seed in [phrase for phrase in free if phrase.is_value and not are_periods([phrase.text])]:
        if seed in tried or effort > _MOST_EFFORT:
            continue
        stack = _stack(seed, free)
        reach = _reach(stack, free, rules)
        lines = _lines_within(reach, seed, free, others)
        grid = _grid(lines, seed, rules)
        if grid is None:
            tried.update(stack if len(stack) > 8 else ())
            effort += len(free)
            continue
        taken = {word.start for phrase in grid.phrases for word in phrase.words}
        tried.update(phrase for phrase in free if phrase.start in taken)
        free = [phrase for phrase in free if phrase.start not in taken]
        others.append(grid.box)
        yield from _side_by_side(grid)


def _stack(seed: Phrase, phrases: Sequence[Phrase]) -> list[Phrase]:
    """The figures below one, down to the first words or wide gap."""
    stack = [seed]
    for phrase in phrases[phrases.index(seed) + 1 :]:
        if phrase.box.top - stack[-1].box.bottom > 4 * seed.box.height:
            break
        if phrase.box.shared_width(stack[-1].box) > 0:
            if not phrase.is_value:
                break
            stack.append(phrase)
    return stack


def _reach(stack: Sequence[Phrase], phrases: Sequence[Phrase], rules: Rules) -> Rect:
    """How far the table extends to either side of a stack of figures: up to prose, or to the ends of its rules."""
    core, size = around(phrase.box for phrase in stack), stack[0].box.height
    level = [phrase for phrase in phrases if phrase.box.shared_height(core) > 0]
    frame = max(rules.over(core.left, core.right, core.top - 3 * size, core.top + size / 2), key=_width, default=None)
    if frame and _encloses_a_table(frame, level):
        level = [phrase for phrase in level if frame.left - size < phrase.box.x < frame.right + size]
    else:
        frame = None
    strips = _strips(level)
    first = last = next(at for at, strip in enumerate(strips) if stack[0] in strip)
    while first > 0 and _is_part(strips[first - 1], strips[first], phrases, core, enclosed=frame is not None):
        first -= 1
    while last + 1 < len(strips):
        figures_beyond = any(
            all(p.is_value for p in strip) and _is_set_like(strip, stack) for strip in strips[last + 2 :]
        )
        if not _is_part(strips[last + 1], strips[last], phrases, core, enclosed=frame is not None or figures_beyond):
            break
        last += 1
    whole = around(phrase.box for strip in strips[first : last + 1] for phrase in strip)
    return around([whole, frame]) if frame and (first, last) == (0, len(strips) - 1) else whole


def _width(rect: Rect) -> float:
    return rect.width


def _encloses_a_table(rule: Rect, level: Sequence[Phrase]) -> bool:
    """Not a rule under the figures alone, or under some of the headers."""
    under = [phrase for phrase in level if rule.left < phrase.box.x < rule.right]
    beyond = [phrase for phrase in level if phrase.box.x > rule.right]
    if not under or len(_strips(under)) < 2:
        return False
    is_labelled = not all(phrase.is_value for phrase in _strips(under)[0])
    goes_on = bool(beyond) and all(phrase.is_value for phrase in _strips(beyond)[0])
    before = [phrase for phrase in level if phrase.box.x < rule.left]
    return not goes_on and (is_labelled or all(phrase.is_prose for phrase in before))


def _strips(phrases: Sequence[Phrase]) -> list[list[Phrase]]:
    """The phrases, parted wherever white space runs from top to bottom."""
    strips: list[list[Phrase]] = []
    reach = float("-inf")
    for phrase in sorted(phrases, key=lambda phrase: phrase.box.left):
        if phrase.box.left > reach:
            strips.append([])
        strips[-1].append(phrase)
        reach = max(reach, phrase.box.right)
    return strips


def _is_part(
    strip: Sequence[Phrase], neighbour: Sequence[Phrase], phrases: Sequence[Phrase], core: Rect, enclosed: bool
) -> bool:
    """Whether a strip beside a table belongs to it, and not to a column of prose."""
    box, edge = around(phrase.box for phrase in strip), around(phrase.box for phrase in neighbour)
    size = neighbour[0].box.height
    prose = [p for p in phrases if p.is_prose and p.box.shared_width(box) > 0 > p.box.shared_width(edge)]
    if 2 * sum(len(p.text) for p in strip if p.is_prose) <= sum(len(p.text) for p in strip):
        in_a_column = sum(p.box.shared_height(core) > -12 * size for p in prose) > 3
        return enclosed or not in_a_column or _is_set_like(strip, neighbour)
    runs_past = sum(-2 * size < p.box.shared_height(core) <= 0 and p.box.width > 0.8 * box.width for p in prose)
    labels_rows = box.x < core.x and not all(phrase.is_prose for phrase in strip)
    return (enclosed or labels_rows) and runs_past < 2


def _is_set_like(strip: Sequence[Phrase], neighbour: Sequence[Phrase]) -> bool:
    """In the same size, and on the same lines."""
    same = sum(
        any(abs(one.box.top - other.box.top) + abs(one.box.bottom - other.box.bottom) < 0.6 for other in neighbour)
        for one in strip
    )
    return 2 * same >= min(len(strip), len(neighbour)) + 1


def _lines_within(reach: Rect, seed: Phrase, phrases: Sequence[Phrase], others: Sequence[Rect]) -> list[Line]:
    """The lines that share a table's width, as far up and down as the next table."""
    near = [box for box in others if box.shared_width(reach) > 0]
    top = max((box.bottom for box in near if box.bottom <= seed.box.y), default=float("-inf"))
    bottom = min((box.top for box in near if box.top >= seed.box.y), default=float("inf"))
    return with_centred_cells(lines_of(p for p in phrases if p.box.shared_width(reach) > 0 and top < p.box.y < bottom))


def _grid(lines: Sequence[Line], seed: Phrase, rules: Rules) -> Grid | None:
    body = body_around(lines, seed, rules)
    if body is None:
        return None
    heads, body = header_lines(lines[: body.first], body, rules)
    header = header_entries(heads, body, rules)
    header_rows = max((entry.row + entry.rows for entry in header), default=0)
    rows = [entry._replace(row=entry.row + header_rows) for entry in row_entries(body, rules)]
    return Grid([*header, *rows], header_rows) if _is_a_table(header, rows, body) else None


def _is_a_table(header: Sequence[Entry], rows: Sequence[Entry], body: Body) -> bool:
    """The ticks of a chart, numbered lines and formulae stand one below another too."""
    figures = [entry for entry in rows if entry.column >= body.stub and entry.phrases[0].is_value]
    data_rows, columns = {entry.row for entry in figures}, {entry.column for entry in figures}
    named = {entry.column for entry in header if entry.columns == 1 and any(p.text for p in entry.phrases)}
    labelled = {entry.row for entry in rows if entry.column < body.stub and _has_words(entry)} & data_rows
    if len(figures) < 2 or len(figures) < 0.3 * len(data_rows) * len(columns):
        return False
    if any(len(phrase.words) > 7 and phrase.is_prose for entry in header for phrase in entry.phrases):
        return False
    if _is_mathematics([*header, *rows], figures):
        return False
    if len(columns) == 1 and _are_ticks([entry.phrases[0].text for entry in figures]):
        return False
    if columns <= named or len(columns & named) > max(1, 0.6 * len(columns)):
        return len(data_rows) > 1 or bool(labelled)
    return len(labelled) >= max(0.7 * len(data_rows), 3 if len(columns) == 1 else 2)


def _is_mathematics(entries: Sequence[Entry], figures: Sequence[Entry]) -> bool:
    """A displayed formula has operators, and no figures but small constants and its own number."""
    formulae = sum(bool(_FORMULA.search(phrase.text)) for entry in entries for phrase in entry.phrases)
    return formulae > 0 and all(re.fullmatch(r"\W*\d{1,2}\W*", entry.phrases[0].text) for entry in figures)


def _are_ticks(figures: Sequence[str]) -> bool:
    """An axis counts down in equal steps, to nought or to the last step above it."""
    if not all(re.fullmatch(r"\d+(?:\.\d+)?", figure) for figure in figures):
        return False
    steps = {Decimal(upper) - Decimal(lower) for upper, lower in pairwise(figures)}
    return len(steps) == 1 and min(steps) > 1 and Decimal(figures[-1]) in {0, *steps}


def _has_words(entry: Entry) -> bool:
    return sum(character.isalpha() for phrase in entry.phrases for character in phrase.text) > 1


def _side_by_side(grid: Grid) -> Iterator[Grid]:
    """A long list folded in two, or two tables in one band: labels come again after the figures."""
    body = [entry for entry in grid.entries if entry.row >= grid.header_rows and entry.columns == 1]
    width = max(entry.column for entry in grid.entries) + 1
    figures = [[entry.phrases[0].is_value for entry in body if entry.column == at] for at in range(width)]
    numeric = [2 * sum(column) > len(column) for column in figures]
    names = [
        [p.text for e in grid.entries if e.row < grid.header_rows and e.column == at for p in e.phrases]
        for at in range(width)
    ]
    for cut in range(2, width - 1):
        repeats = bool(names[cut]) and names[cut] == names[0]
        labels_again = numeric[cut - 1] and figures[cut] and not numeric[cut] and numeric[cut + 1]
        if repeats or (labels_again and (not names[cut] or names[cut + 1] in names[:cut])):
            right = [entry._replace(column=entry.column - cut) for entry in grid.entries if entry.column >= cut]
            yield Grid([entry for entry in grid.entries if entry.column < cut], grid.header_rows)
            yield from _side_by_side(Grid(right, grid.header_rows))
            return
    yield grid
