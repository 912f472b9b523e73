"""The header of an unruled table: which lines it has, and which columns each of its phrases stands over."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from uradori.documents.pdf.paragraphs import CAPTION
from uradori.documents.pdf.shapes import Rect, around
from uradori.documents.pdf.tables.body import Body, figures_of, has_data, parted
from uradori.documents.pdf.tables.grid import Entry
from uradori.documents.pdf.tables.phrases import Line, Phrase
from uradori.documents.pdf.tables.rules import Rules
from uradori.documents.pdf.tables.values import UNIT_LINE, are_classes

Placed = tuple[Phrase, range]

_MOST_LINES = 10


def header_lines(above: Sequence[Line], body: Body, rules: Rules) -> tuple[list[Line], Body]:
    """The header from the top, and the body with the sections' names that stood above its first figures."""
    heads: list[Line] = []
    sections: list[Line] = []
    below = body.lines[0]
    for line in reversed(above[-_MOST_LINES:]):
        line = parted(line, body.columns)
        if not _may_head(line, below, body, bool(heads)) or (heads and _is_outside(line, below, body, rules)):
            break
        (heads if heads or _over_figures(line, body) else sections).insert(0, line)
        below = line
    while heads and not _over_figures(heads[0], body) and not _is_inside_frame(heads[0], heads[1], body, rules):
        heads.pop(0)
    if not sections and (count := _lines_of_figures_that_head(heads, body, rules)):
        return [*heads, *body.lines[:count]], replace(body, lines=body.lines[count:])
    if not heads:
        sections = [
            line
            for line in sections[-1:]
            if not line.phrases[0].is_prose and body.lines[0].phrases[0].text[:1].islower()
        ]
    return heads, replace(body, lines=[*sections, *body.lines])


def _over_figures(line: Line, body: Body) -> bool:
    return not all(body.is_in_stub(phrase) for phrase in line.phrases)


def _may_head(line: Line, below: Line, body: Body, has_header: bool) -> bool:
    first = line.phrases[0]
    gap = (below.box.top - line.box.bottom) / min(first.box.height, below.phrases[0].box.height)
    if gap > (1.7 if has_header else 3) or CAPTION.match(first.text):
        return False
    if len(line.phrases) == 1:
        ends_sentence = first.text.endswith((".", "。")) and len(first.text) > 15
        if ends_sentence or (has_header and UNIT_LINE.match(first.text) and _over_figures(line, body)):
            return False
        if not has_header and not first.is_prose and first.box.right < body.columns[-1].x:
            return True  # a section's name may be long
    return not any(p.box.left < body.columns[0].x and p.box.right > body.columns[body.stub].x for p in line.phrases)


def _spans_table(rules: Rules, body: Body, top: float, bottom: float) -> bool:
    return bool(rules.over(body.columns[0].x, body.columns[-1].x, top, bottom))


def _is_inside_frame(line: Line, below: Line, body: Body, rules: Rules) -> bool:
    return (
        _spans_table(rules, body, line.box.top - line.box.height, line.box.y) or line.box.shared_height(below.box) > 0
    )


def _is_outside(line: Line, below: Line, body: Body, rules: Rules) -> bool:
    """Whether the table's top rule lies between two lines."""
    if not _spans_table(rules, body, line.box.y, below.box.y):
        return False
    is_boxed = _spans_table(rules, body, line.box.top - 3 * line.box.height, line.box.y)
    return not (_over_figures(line, body) and (is_boxed or len(line.phrases) > 1))


def _lines_of_figures_that_head(heads: Sequence[Line], body: Body, rules: Rules) -> int:
    """Columns may be named by figures: doses, ages, sizes. Returns how many of the body's lines do that."""
    if len(body.lines) < 2:
        return 0
    first, second = body.lines[:2]
    if are_classes([figure.text for figure in figures_of(first)]):
        return int(not are_classes([figure.text for figure in figures_of(second)]))
    named = {body.nearest_column(phrase.box) for line in heads for phrase in line.phrases}
    if named >= set(range(body.stub, len(body.columns))):
        return 0
    ruled = [body.is_ruled(rules, upper.box.y, lower.box.y) for upper, lower in pairwise(body.lines)]
    for count in (1, 2):
        is_set_off = ruled[count - 1 : count] == [True] and 2 * sum(ruled) <= len(ruled) + 1 and len(ruled) > count
        if is_set_off and not (heads and _spans_table(rules, body, heads[-1].box.y, first.box.y)):
            return count
    is_unlabelled = not body.is_in_stub(first.phrases[0]) and body.is_in_stub(second.phrases[0]) and has_data(second)
    return int(is_unlabelled or 2 * len(figures_of(first)) < len(first.phrases) - body.stub)


def header_entries(lines: Sequence[Line], body: Body, rules: Rules) -> list[Entry]:
    """The lines over the same columns make one cell, below the cells that span more."""
    placed: list[Placed] = []
    for line, below in reversed(list(pairwise([*lines, body.lines[0]]))):
        placed += _placed(line, below, placed, body, rules)
    cells: dict[range, list[Phrase]] = {}
    for phrase, columns in placed:
        cells.setdefault(columns, []).append(phrase)
    levels = {columns: _level(columns, list(cells)) for columns in cells}
    depth = max(levels.values(), default=0) + 1
    return [
        Entry(
            phrases, levels[columns], columns.start, depth - levels[columns] if len(columns) == 1 else 1, len(columns)
        )
        for columns, phrases in cells.items()
    ]


def _level(columns: range, spans: Sequence[range]) -> int:
    wider = [
        span for span in spans if set(span) & set(columns) and (len(span), span.start) > (len(columns), columns.start)
    ]
    return max((_level(span, spans) + 1 for span in wider), default=0)


def _placed(line: Line, below: Line, lower: Sequence[Placed], body: Body, rules: Rules) -> list[Placed]:
    own = [_own_columns(phrase, body) for phrase in line.phrases]
    heads = [at for at, columns in enumerate(own) if columns.start >= body.stub]
    groups = _headed_groups(line, own, _repeated_groups(lower, body)) or _tiled_groups(line, own, lower, body)
    spans = list(own)
    for at in heads:
        phrase = line.phrases[at]
        if ruled := _between_walls(phrase, line, body, rules) or _underlined(phrase, line, below, body, rules):
            spans[at] = ruled
        elif at in groups:
            spans[at] = groups[at]
        elif lower and (len(own[at]) > 1 or _stands_apart(phrase, own[at], lower, len(heads), body)):
            spans[at] = _centred(phrase.box, own, at, lower, body)
    # Where two guesses claim one column, neither is trusted.
    clashes = {at + side for at, (a, b) in enumerate(pairwise(spans)) if a.stop > b.start for side in (0, 1)}
    return [(phrase, own[at] if at in clashes else spans[at]) for at, phrase in enumerate(line.phrases)]


def _headed_groups(line: Line, own: Sequence[range], groups: Sequence[range]) -> dict[int, range]:
    """The group that each phrase heads, if every group has one phrase and they all differ."""
    over = [[at for at, columns in enumerate(own) if set(columns) & set(group)] for group in groups]
    if any(len(heads) != 1 for heads in over) or len({line.phrases[heads[0]].text for heads in over}) < len(groups):
        return {}
    return {heads[0]: group for heads, group in zip(over, groups, strict=True)}


def _tiled_groups(line: Line, own: Sequence[range], lower: Sequence[Placed], body: Body) -> dict[int, range]:
    """The group that each phrase opens or is centred on, if several share out all the columns between them."""
    heads = [at for at, columns in enumerate(own) if columns.start >= body.stub]
    if all(_is_flush_left(line.phrases[at].box, own[at], lower) for at in heads):
        edges = pairwise([*(own[at].start for at in heads), len(body.columns)])
        groups = {at: range(*ends) for at, ends in zip(heads, edges, strict=True)}
    else:
        groups = {at: _centred(line.phrases[at].box, own, at, lower, body) for at in heads}
    covered = [column for group in groups.values() for column in group]
    is_wrapped = any(phrase.text[:1].islower() for phrase, columns in lower if columns in own)
    is_tiled = covered == list(range(body.stub, len(body.columns))) and all(len(group) > 1 for group in groups.values())
    return groups if lower and len(groups) > 1 and is_tiled and not is_wrapped else {}


def _is_flush_left(box: Rect, own: range, lower: Sequence[Placed]) -> bool:
    return any(columns.start == own.start and abs(phrase.box.left - box.left) < 0.3 for phrase, columns in lower)


def _own_columns(phrase: Phrase, body: Body) -> range:
    """The columns that a phrase plainly stands over."""
    box, nearest = phrase.box, body.nearest_column(phrase.box)
    under = [at for at in body.columns_under(box) if body.columns[at].shared_width(box) > 0.15 * body.columns[at].width]
    if under:
        return range(under[0], under[-1] + 1)
    # A header that is set flush left stands before figures that are set flush right.
    if nearest + 1 < len(body.columns) and box.left > body.columns[nearest].right:
        nearest += 1
    return range(nearest, nearest + 1)


def _stands_apart(phrase: Phrase, own: range, lower: Sequence[Placed], count: int, body: Body) -> bool:
    """Whether a phrase heads a group of columns, and is not the first line of one column's header."""
    under = [other.box for other, columns in lower if columns == own]
    if not under:
        return False
    box, nearest = phrase.box, min(under, key=lambda other: other.top)
    is_flush = min(abs(box.left - nearest.left), abs(box.right - nearest.right), abs(box.x - nearest.x)) < 2
    is_wrapped = nearest.top - box.bottom < 0.35 * box.height
    is_between = not is_flush and not around([nearest, body.columns[own.start]]).holds(box.x, nearest.y)
    return is_between or (2 * count <= len(body.columns) - body.stub and not (is_flush and is_wrapped))


def _between_walls(phrase: Phrase, line: Line, body: Body, rules: Rules) -> range | None:
    walls = [wall.left for wall in rules.walls(body.columns[0].left, body.columns[-1].right, phrase.box.y)]
    left = max((x for x in walls if x < phrase.box.x), default=None)
    right = min((x for x in walls if x > phrase.box.x), default=body.columns[-1].right)
    return None if left is None else _alone_within(phrase, left, right, line, body)


def _underlined(phrase: Phrase, line: Line, below: Line, body: Body, rules: Rules) -> range | None:
    for rule in rules.over(
        phrase.box.x, phrase.box.x, phrase.box.y, max(below.box.y, phrase.box.bottom + phrase.box.height)
    ):
        if rule.left > body.columns[0].x:
            return _alone_within(phrase, rule.left, rule.right, line, body)
    return None


def _alone_within(phrase: Phrase, left: float, right: float, line: Line, body: Body) -> range | None:
    """The columns from `left` to `right`, unless the line has other words there."""
    others = [other for other in line.phrases if left < other.box.x < right and other is not phrase]
    if any(len(other.text) > 1 or len(phrase.text) > 1 for other in others):
        return None
    within = [at for at, column in enumerate(body.columns) if left < column.x < right]
    is_spaced_word = len(within) != len(others) + 1
    return range(within[0], within[-1] + 1) if within and (not others or is_spaced_word) else None


def _repeated_groups(lower: Sequence[Placed], body: Body) -> list[range]:
    """Where the names below come round again (Men, Women, Men, Women), each round has one header."""
    columns = range(body.stub, len(body.columns))
    names = [" ".join(phrase.text for phrase, span in lower if span == range(at, at + 1)) for at in columns]
    opening = next((name for name in names if name and names.count(name) > 1), None)
    starts = [at for at, name in zip(columns, names, strict=True) if name == opening]
    sizes = {after - before for before, after in pairwise(starts)}
    if len(sizes) != 1 or (size := sizes.pop()) < 2:
        return []
    return [range(start, min(start + size, columns.stop)) for start in starts]


def _centred(box: Rect, line: Sequence[range], at: int, lower: Sequence[Placed], body: Body) -> range:
    """The most columns that a phrase is in the middle of. `line` has the columns that each phrase stands over."""
    own = line[at]
    room = range(
        max(line[at - 1].stop if at else 0, body.stub), line[at + 1].start if line[at + 1 :] else len(body.columns)
    )
    if _is_flush_left(box, own, lower):
        return own
    with_names = [
        around([column, *(phrase.box for phrase, span in lower if span == range(index, index + 1))])
        for index, column in enumerate(body.columns)
    ]
    candidates = []
    for first in range(room.start, own.start + 1):
        for last in range(own.stop - 1, room.stop):
            left, right = body.columns[first], body.columns[last]
            pitch = (right.x - left.x) / (last - first) if last > first else left.width
            # Figures set flush right leave their cell's left side empty.
            lefts = left.left, left.right - pitch, with_names[first].left
            middles = [(edge + end) / 2 for edge in lefts for end in (right.right, with_names[last].right)]
            if min(middles) - 0.15 * pitch < box.x < max(middles) + 0.15 * pitch:
                candidates.append(range(first, last + 1))
    return max(candidates, key=len, default=own)
