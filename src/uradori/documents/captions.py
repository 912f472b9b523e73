"""The lines around a table that say what it holds."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from uradori.documents.headers import Read
from uradori.documents.model import Block, Role, Span, Table
from uradori.documents.words import pattern

_REACH = 4  # blocks
_LONGEST_TITLE = 400
_LONGEST_LEAD_IN = 160
_PROSE = (Role.PARAGRAPH, Role.CAPTION, Role.HEADING, Role.ITEM)


def with_surroundings(tables: Sequence[Table], blocks: Sequence[Block], read: Read) -> Iterator[Table]:
    """Each table with the title, unit line, heading and notes that stand next to it."""
    around = [_neighbours(table, blocks) for table in tables]
    titles_above = sum(any(_is_title(block, read) for block in above[:2]) for above, _ in around)
    titles_below = sum(any(_is_title(block, read) for block in below[:1]) for _, below in around)
    is_titled_below = titles_below > titles_above
    for table, (above, below) in zip(tables, around, strict=True):
        captions = list(_captions_above(above, read, is_titled_below))
        if is_titled_below and below and _is_title(below[0], read):
            captions.append(below.pop(0))
        notes = _notes(below, read)
        yield replace(table, captions=_merged(table.captions, captions), notes=_merged(table.notes, notes))


def _neighbours(table: Table, blocks: Sequence[Block]) -> tuple[list[Block], list[Block]]:
    """The blocks above and below a table, nearest first."""
    first = bisect_left(blocks, table.start, key=lambda block: block.end)
    last = bisect_left(blocks, table.end, key=lambda block: block.start)
    return list(reversed(blocks[max(0, first - _REACH) : first])), list(blocks[last : last + _REACH])


def _is_title(block: Block, read: Read) -> bool:
    if block.role not in _PROSE or block.end - block.start > _LONGEST_TITLE:
        return False
    return bool(pattern("table_title").match(read(block.start, block.end).strip()))


def _captions_above(above: list[Block], read: Read, is_titled_below: bool) -> Iterator[Block]:
    for index, block in enumerate(above):
        if block.role not in _PROSE:
            return
        text = read(block.start, block.end).strip()
        if _is_title(block, read):
            if not is_titled_below:
                yield block
            return
        is_lead_in = index == 0 and len(text) <= _LONGEST_LEAD_IN and not text.endswith((".", "。", "!", "?"))
        is_lead_in = is_lead_in and block.role is not Role.ITEM and not pattern("note").match(text)
        if block.role is Role.HEADING or is_lead_in or pattern("unit_line").match(text):
            yield block
        elif block.role is not Role.CAPTION:
            return
        if block.role is Role.HEADING:
            return


def _notes(below: list[Block], read: Read) -> Iterator[Block]:
    for block in below:
        if block.role not in _PROSE or not pattern("note").match(read(block.start, block.end).strip()):
            return
        yield block


def _merged(known: Sequence[Span], blocks: Iterator[Block] | Sequence[Block]) -> tuple[Span, ...]:
    found = [Span(block.start, block.end) for block in blocks]
    new = [span for span in found if not any(span.start < old.end and old.start < span.end for old in known)]
    return tuple(sorted([*known, *new]))
