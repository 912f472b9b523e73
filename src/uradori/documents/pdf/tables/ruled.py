"""Tables in which rules enclose every cell."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from uradori.documents.pdf.shapes import Rect, around
from uradori.documents.pdf.tables.grid import Entry, Grid
from uradori.documents.pdf.tables.phrases import Phrase, lines_of
from uradori.documents.pdf.tables.rules import TOUCHING, Rules
from uradori.documents.pdf.tables.values import are_classes, are_periods, is_value, look_alike

Row = Sequence[Entry]

_NARROWEST = 4.5  # points: anything closer is a double rule


def ruled_grids(phrases: Sequence[Phrase], rules: Rules) -> Iterator[Grid]:
    free = list(phrases)
    for net in sorted(_nets(rules), key=lambda net: _area(around([*net.across, *net.down]))):
        frame = around([*net.across, *net.down])
        inside = [phrase for phrase in free if frame.holds(phrase.box.x, phrase.box.y)]
        entries = _entries(inside, net, frame)
        if entries and not any(_holds_several_cells(entry) for entry in entries):
            grids = [grid for grid in _grids(entries) if _is_a_table(grid)]
            taken = {phrase for grid in grids for phrase in grid.phrases}
            free = [phrase for phrase in free if phrase not in taken]
            yield from grids


def _area(box: Rect) -> float:
    return box.width * box.height


def _nets(rules: Rules) -> Iterator[Rules]:
    """The sets of rules that hang together."""
    nets: list[tuple[set[Rect], list[Rect]]] = []
    for wall in rules.down:
        near = rules.between(wall.top - TOUCHING, wall.bottom + TOUCHING)
        across, down = {rule for rule in near if rule.meets(wall, TOUCHING)}, [wall]
        for net in [net for net in nets if not across.isdisjoint(net[0])]:
            nets.remove(net)
            across |= net[0]
            down += net[1]
        if across:
            nets.append((across, down))
    for across, down in nets:
        if len(across) >= 2:
            yield Rules(sorted(across, key=lambda rule: rule.top), sorted(down))


def _edges(places: Iterable[float]) -> list[float]:
    edges: list[float] = []
    for place in sorted(places):
        if not edges or place - edges[-1] > _NARROWEST:
            edges.append(place)
    return edges


def _entries(phrases: Sequence[Phrase], net: Rules, frame: Rect) -> list[Entry]:
    """Empty if the rules do not make rectangles."""
    xs = _edges([frame.left, frame.right, *(rule.left for rule in net.down)])
    ys = _edges([frame.top, frame.bottom, *(rule.top for rule in net.across)])
    rooms: defaultdict[tuple[int, int, int, int], list[Phrase]] = defaultdict(list)
    for phrase in phrases:
        rooms[_room(phrase.box, net, xs, ys)].append(phrase)
    slots = [(y, x) for top, left, bottom, right in rooms for y in range(top, bottom) for x in range(left, right)]
    if len(slots) != len(set(slots)):
        return []
    rows, columns = sorted({room[0] for room in rooms}), sorted({room[1] for room in rooms})
    entries = []
    for (top, left, bottom, right), held in sorted(rooms.items()):
        row, column = rows.index(top), columns.index(left)
        height, width = bisect_left(rows, bottom) - row, bisect_left(columns, right) - column
        entries.append(Entry(held, row, column, max(1, height), max(1, width)))
    return entries


def _room(box: Rect, net: Rules, xs: Sequence[float], ys: Sequence[float]) -> tuple[int, int, int, int]:
    """The nearest rules above, left of, below and right of a phrase, as indices of the edges."""
    walls = [wall.left for wall in net.walls(xs[0], xs[-1] + _NARROWEST, box.y)]
    floors = [rule.top for rule in net.across if rule.left <= box.x <= rule.right]
    return (
        bisect_right(ys, max((y for y in floors if y <= box.y), default=ys[0])) - 1,
        bisect_right(xs, max((x for x in walls if x <= box.x), default=xs[0])) - 1,
        bisect_right(ys, min((y for y in floors if y > box.y), default=ys[-1])) - 1,
        bisect_right(xs, min((x for x in walls if x > box.x), default=xs[-1])) - 1,
    )


def _holds_several_cells(entry: Entry) -> bool:
    """Whether rules were left out between rows or columns, so that alignment must tell them apart."""
    lines = lines_of(entry.phrases)
    figures = [phrase for phrase in entry.phrases if phrase.is_value and phrase.text[0] not in "([（"]
    if len(figures) > 1 and 2 * len(figures) >= len(lines):
        return not (len(figures) == len(lines) == 2 and are_periods([figure.text for figure in figures]))
    if len(lines) == 1:
        return any(
            after in figures and after.box.left - before.box.right > 3 * after.box.height
            for before, after in pairwise(lines[0].phrases)
        )
    return len(lines) > 2 and all(look_alike(a.phrases[0].text, b.phrases[0].text) for a, b in pairwise(lines))


def _text(entry: Entry) -> str:
    return " ".join(phrase.text for phrase in entry.phrases)


def _values(row: Row) -> list[str]:
    return [text for entry in row if entry.column and is_value(text := _text(entry))]


def _has_data(row: Row) -> bool:
    return bool(values := _values(row)) and not are_periods(values)


def _grids(entries: Sequence[Entry]) -> Iterator[Grid]:
    rows = [list(row) for _, row in groupby(entries, key=lambda entry: entry.row)]
    width = max(entry.column + entry.columns for entry in entries)
    titles: list[Phrase] = []
    notes: list[Phrase] = []
    while rows and _is_banner(rows[0], width):
        titles += rows.pop(0)[0].phrases
    while rows and _is_banner(rows[-1], width):
        notes[:0] = rows.pop()[0].phrases
    for part in _parts(rows):
        first = part[0][0].row
        moved = [entry._replace(row=entry.row - first) for row in part for entry in row]
        yield Grid(moved, _header_rows(part), titles, notes)


def _is_banner(row: Row, width: int) -> bool:
    return len(row) == 1 and row[0].columns == width


def _parts(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    """A second header, part of the way down, starts another table."""
    first = 0
    for at in range(1, len(rows) - 1):
        above = [row for row in rows[first:at] if _has_data(row)]
        if above and _heads_anew(rows[at], above[-1], rows[first]) and any(map(_has_data, rows[at + 1 :])):
            yield rows[first:at]
            first = at
    if rows:
        yield rows[first:]


def _heads_anew(row: Row, data: Row, header: Row) -> bool:
    figures = {entry.column for entry in data if entry.column and is_value(_text(entry))}
    over = [entry for entry in row if entry.column in figures]
    if _has_data(row) or len(over) < 2:
        return False
    repeats = bool({_text(entry) for entry in row} & {_text(entry) for entry in header})
    return repeats or row[0].column > 0 or len(over) == len(figures)


def _header_rows(rows: Sequence[Row]) -> int:
    top = rows[0]
    labelled = top[0].column == 0
    if labelled and _has_data(top) and top[0].rows == 1 and not _heads_with_figures(top):
        return 0
    if labelled and len(top) == 2 and rows[1:] and not _values(top) and look_alike(_text(top[1]), _text(rows[1][-1])):
        return 0
    count = 1
    while count < len(rows) - 1 and _is_header(rows[count], rows[:count], rows[count + 1 :]):
        count += 1
    return count


def _heads_with_figures(row: Row) -> bool:
    values = _values(row)
    return are_classes(values) or 2 * len(values) < len(row) - 1


def _is_header(row: Row, above: Sequence[Row], below: Sequence[Row]) -> bool:
    if any(entry.row + entry.rows > row[0].row for earlier in above for entry in earlier):
        return True
    if len(row) == 1 and row[0].column == 0:  # a section
        return False
    divides = any(
        sum(entry.column <= lower.column < entry.column + entry.columns for lower in row) > 1
        for entry in above[-1]
        if entry.column
    )
    if _has_data(row):
        return divides and (row[0].column > 0 or are_classes(_values(row)))
    return divides or row[0].column > 0 or (bool(_values(row)) and _has_data(below[0]))


def _is_a_table(grid: Grid) -> bool:
    """A chart's frame and a page's border have rules too."""
    body = [entry for entry in grid.entries if entry.row >= grid.header_rows]
    full_rows = sum(len(list(row)) > 1 for _, row in groupby(body, key=lambda entry: entry.row))
    if any(len(lines_of(entry.phrases)) > 25 for entry in grid.entries):
        return False
    if full_rows == 1 and sum(len(lines_of(entry.phrases)) > 2 for entry in body) > 1:
        return False  # rows of words, with no rules between them
    return full_rows >= (1 if grid.header_rows else 2) and len(grid.entries) >= 4
