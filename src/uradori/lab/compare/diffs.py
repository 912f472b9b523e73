"""Text by line, tables and notebooks by cell, and pictures by pixel."""

import csv
import difflib
import functools
import io
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import PurePosixPath
from typing import Any

from uradori.core.errors import UradoriError
from uradori.documents import parse
from uradori.documents.decoding import decode

MOST_CHANGES = 1000
_ALIGNED = 20_000  # differing rows or lines; past that, they are paired by position
_TABLES = (".csv", ".tsv", ".xlsx", ".xls")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp")

Row = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Diff:
    kind: str  # "text", "table", "notebook", "image" or "bytes"
    changes: tuple[dict[str, Any], ...]  # each with a "text" for a reader
    is_cut: bool = False


def diff(name: str, old: bytes, new: bytes) -> Diff:
    ending = PurePosixPath(name).suffix.lower()
    own = (
        "table"
        if ending in _TABLES
        else "image"
        if ending in _PICTURES
        else "notebook"
        if ending == ".ipynb"
        else "text"
    )
    if old == new:
        return Diff(own, ())
    for kind in dict.fromkeys([own, "text"]):
        # A file that is not what its name says is compared as what it is.
        with suppress(UradoriError, ValueError, LookupError, TypeError, OSError):
            changes = tuple(islice(_BY_KIND[kind](name, old, new), MOST_CHANGES + 1))
            if changes:
                return Diff(kind, changes[:MOST_CHANGES], len(changes) > MOST_CHANGES)
    return Diff("bytes", ({"text": f"The bytes differ: {len(old):,} before, {len(new):,} now."},))


def _text(name: str, old: bytes, new: bytes) -> Iterator[dict[str, Any]]:
    def lines(data: bytes) -> list[str]:
        if name.lower().endswith((".pdf", ".docx")):
            return parse(data, name).text.splitlines()
        if b"\0" in data[:1000] and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise ValueError(name)
        return decode(data, name).splitlines() if data else []

    for at, before, after in _pairs(lines(old), lines(new)):
        told = [*([f"- {before}"] if before is not None else []), *([f"+ {after}"] if after is not None else [])]
        yield {"line": at + 1, "old": before, "new": after, "text": "\n".join([f"line {at + 1}", *told])}


def _table(name: str, old: bytes, new: bytes) -> Iterator[dict[str, Any]]:
    before, after = _sheets(old, name), _sheets(new, name)
    for sheet in dict.fromkeys([*before, *after]):
        rows, prefix = after.get(sheet, []), f"{sheet}, " * bool(sheet)
        earlier = before.get(sheet, [])
        yield from (
            {"sheet": sheet, "column": each, "text": f"{prefix}column {each} was {what}"}
            for each, what in _columns(earlier, rows)
        )
        earlier, rows = _common_columns(earlier, rows)
        top = next((at for at, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)  # below any title
        for at, was, now in _pairs(earlier, rows):
            if was is None or now is None:
                told = (
                    f"{prefix}row {at + 1} was {'added' if was is None else 'removed'}: {', '.join(now or was or ())}"
                )
                yield {"sheet": sheet, "row": at + 1, "old": was, "new": now, "text": told}
                continue
            for column, (one, other) in enumerate(zip_longest(was, now, fillvalue="")):
                if one != other:
                    header = rows[top][column] if at > top and column < len(rows[top]) else f"column {column + 1}"
                    told = f"{prefix}row {at + 1} ({next(iter(now), '')}), {header}: {one} → {other}"
                    yield {"sheet": sheet, "row": at + 1, "column": header, "old": one, "new": other, "text": told}


def _sheets(data: bytes, name: str) -> dict[str, list[Row]]:
    if name.lower().endswith((".xlsx", ".xls")):
        from python_calamine import CalamineError, CalamineWorkbook

        try:
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            cells = {
                sheet: book.get_sheet_by_name(sheet).to_python(skip_empty_area=False) for sheet in book.sheet_names
            }
        except CalamineError as error:
            raise ValueError(name) from error
        return {
            sheet: [tuple(str(cell).removesuffix(".0") for cell in row) for row in rows]
            for sheet, rows in cells.items()
        }
    text = decode(data, name)
    separator = max(",\t;", key=text[:5000].count)
    try:
        return {"": list(map(tuple, csv.reader(io.StringIO(text, newline=""), delimiter=separator)))}
    except csv.Error as error:
        raise ValueError(name) from error


def _columns(old: list[Row], new: list[Row]) -> list[tuple[str, str]]:
    # First rows that share no name are not two forms of one header: a title may have been put above it.
    if not (old and new) or len(old[0]) == len(new[0]) or not set(old[0]) & set(new[0]):
        return []
    return [
        *((each, "removed") for each in old[0] if each not in new[0]),
        *((each, "added") for each in new[0] if each not in old[0]),
    ]


def _common_columns(old: list[Row], new: list[Row]) -> tuple[list[Row], list[Row]]:
    """A new column is one change, and not one in every row."""

    def kept(rows: list[Row]) -> list[Row]:
        places = [rows[0].index(each) for each in new[0] if each in old[0]]
        return [tuple(row[at] if at < len(row) else "" for at in places) for row in rows]

    is_reordered = old and new and old[0] != new[0] and sorted(old[0]) == sorted(set(new[0]))
    return (kept(old), kept(new)) if _columns(old, new) or is_reordered else (old, new)


def _notebook(name: str, old: bytes, new: bytes) -> Iterator[dict[str, Any]]:
    def cells(data: bytes) -> list[Row]:
        return [
            (
                "".join(cell["source"]),
                json.dumps(
                    [each.get("text") or each.get("data") or each.get("evalue") for each in cell.get("outputs", ())]
                ),
            )
            for cell in json.loads(data)["cells"]
        ]

    for at, was, now in _pairs(cells(old), cells(new)):
        what = "added" if was is None else "removed" if now is None else "source" if was[0] != now[0] else "outputs"
        lines = difflib.ndiff((was or [""])[0].splitlines(), (now or [""])[0].splitlines())
        told = "\n".join([f"cell {at + 1}: {what}", *(line for line in lines if line[0] in "+-")])
        yield {"cell": at + 1, "change": what, "old": was and was[0], "new": now and now[0], "text": told}


def pixels(name: str, old: bytes, new: bytes) -> Iterator[dict[str, Any]]:
    from PIL import Image, ImageChops, ImageSequence

    try:
        frames = [
            [frame.convert("RGBA") for frame in ImageSequence.Iterator(Image.open(io.BytesIO(data)))]
            for data in (old, new)
        ]
    except Image.DecompressionBombError as error:
        raise ValueError(name) from error
    for before, after in zip_longest(*frames):
        if before is None or after is None or before.size != after.size:
            sizes = [each and each.size for each in (before, after)]
            yield {
                "old_size": sizes[0],
                "new_size": sizes[1],
                "text": f"The size changed from {sizes[0]} to {sizes[1]}.",
            }
            return
        mask = functools.reduce(ImageChops.lighter, ImageChops.difference(before, after).split())
        if box := mask.getbbox():
            count, total = mask.width * mask.height - mask.histogram()[0], mask.width * mask.height
            told = f"{count:,} of {total:,} pixels differ ({count / total:.2%}), between {box[:2]} and {box[2:]}."
            yield {"pixels": count, "of": total, "box": box, "text": told}


def _pairs(old: list[Any], new: list[Any]) -> Iterator[tuple[int, Any, Any]]:
    """Each place that differs, with what stood there and what does. None for what was added or removed."""
    same = next(
        (at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), min(len(old), len(new))
    )
    old, new = old[same:], new[same:]
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    whole = [("replace", 0, len(old), 0, len(new))]
    for kind, a, b, c, d in difflib.SequenceMatcher(None, old, new).get_opcodes() if len(old) < _ALIGNED else whole:
        for offset, (was, now) in enumerate(zip_longest(old[a:b], new[c:d]) if kind != "equal" else ()):
            if was != now:
                yield same + offset + (a if now is None else c), was, now


_BY_KIND = {"text": _text, "table": _table, "notebook": _notebook, "image": pixels}
