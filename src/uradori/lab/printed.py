"""Printed output as Markdown that says what each number is: tables as tables, and bare values with their measure."""

import re
from collections.abc import Sequence
from itertools import groupby

from uradori.lab.code import names

_NUMBER = r"[-+]?(?:\d[\d,]*\.?\d*|\.\d+)(?:e[-+]?\d+)?%?"
_WRAPPED = re.compile(rf"(?:np|numpy)\.\w+\(({_NUMBER})\)")
_ASIDES = re.compile(
    r"# A tibble.*|# Groups.*|# [ℹi…] .*|shape: \(.*"
    r"|\[\d+ rows x \d+ columns\]|A (?:data\.frame|tibble):.*|[┌╞└├].*|\.\.+(?: +\.\.\.)+|(?:\s*<\w+>)+"
)
_SERIES = re.compile(r"(?:Name: (.*?), )?(?:Length: \d+, )?dtype: \w+")
_UNITS = {
    "g": "g",
    "kg": "kg",
    "mg": "mg",
    "mm": "mm",
    "cm": "cm",
    "km": "km",
    "ms": "ms",
    "pct": "%",
    "percent": "%",
    "usd": "USD",
    "eur": "EUR",
    "jpy": "yen",
}
_SAID = {
    "len": "number count",
    "nrow": "number count",
    "length": "number count",
    "shape": "number count",
    "size": "number count",
    "n": "number count",
    "count": "number count",
    "value_counts": "number count",
    "table": "number count",
    "nunique": "number distinct",
    "std": "standard deviation",
    "sd": "standard deviation",
    "max": "maximum",
    "min": "minimum",
    "sum": "total",
    "avg": "mean",
    "corr": "correlation",
    "cor": "correlation",
    "var": "variance",
    "acc": "accuracy",
    "isna": "missing",
    "isnull": "missing",
    "is.na": "missing",
}
_PLUMBING = names("python", "plumbing") | names("r", "plumbing")


def as_markdown(text: str, words: Sequence[str]) -> str:
    measure = _measure(words)
    lines = [line.rpartition("\r")[2].rstrip() for line in _WRAPPED.sub(r"\1", text).split("\n")]
    runs = (list(run) for is_filled, run in groupby(lines, bool) if is_filled)
    return "\n\n".join(filter(None, (_block(run, measure) for run in runs))) + "\n"


def _block(lines: list[str], measure: str) -> str:
    lines = [re.sub(r'^\s*\[\d+\] (?:"(.*)"$)?', r"\1", line) for line in lines if not _ASIDES.fullmatch(line.strip())]
    if len(lines) == 1 and re.fullmatch(_NUMBER, lines[0].strip()):
        return f"{measure}: {lines[0].strip()}" if measure else lines[0]
    if lines and (name := _SERIES.fullmatch(lines[-1])):
        rows = [re.split(r"\s{2,}(?=\S+$)", line) for line in lines[:-1]]
        has_head = bool(rows) and not re.fullmatch(f"{_NUMBER}|NaN", rows[0][-1])
        index = re.split(r"\s{2,}", lines[0].strip()) if has_head else []
        rows = rows[has_head:]
        labels = _filled_down(_columns([row[0] for row in rows], gap=2))
        width = len(labels[0]) if labels else 0
        measure = " ".join(word for word in measure.split() if word not in index) or name[1] or ""
        head = [*(index if len(index) == width else [""] * width), measure]
        return _table([head, *([*label, row[-1]] for label, row in zip(labels, rows, strict=True))], "")
    # A title may stand above a table that the same statement printed.
    for top in range(min(3, len(lines))):
        if rows := _rows(lines[top:]):
            return "\n\n".join([*map(_worded, lines[:top]), _table(rows, measure)])
    return "\n\n".join(_worded(part) for line in lines for part in _pairs(line))


def _rows(lines: list[str]) -> list[list[str]]:
    if all("│" in line for line in lines):
        rows = [[cell.strip() for cell in re.split("[│┆]", line)[1:-1]] for line in lines]
        return [rows[0], *rows[3:]]
    lines = [line.removesuffix("\\") for line in lines]
    # pandas leaves two spaces between columns, so a label may hold one. R leaves one.
    rows = _columns(lines, gap=2)
    if (
        any(re.search(rf"\S +{_NUMBER}$|  ", cell) for row in rows[1:] for cell in row)
        or len(rows[0]) < 2
        or not re.fullmatch(_NUMBER, rows[-1][-1])
    ):
        rows = _columns(lines)
    if len(rows) < 2 or len(rows[0]) < 2 or any(":" in line or " = " in line for line in lines[:1]):
        return []
    if not any(re.fullmatch(_NUMBER, cell) for cell in rows[-1]) or not (
        lines[0].startswith(" ") or "  " in lines[0] or not re.search(r"\d", lines[0])
    ):
        return []
    # pandas puts the names of the index on a line of their own, and may have two lines of headers.
    heads = next((at for at, row in enumerate(rows) if at and any(re.fullmatch(_NUMBER, cell) for cell in row[1:])), 1)
    head = [" ".join(filter(None, column)) for column in zip(*rows[:heads], strict=True)]
    body = _filled_down(rows[heads:])
    is_numbered = not head[0] and len(head) > 2 and all(row[0].isdigit() and int(row[0]) < 1000 for row in body)
    return [row[is_numbered:] for row in (head, *body)]


def _columns(lines: list[str], gap: int = 1) -> list[list[str]]:
    """Cut where every line has a space."""
    wide = [
        "".join(
            each + "\0" * (ord(each) > 0x2E7F and not all(map(str.isascii, lines)) and _is_padded(lines))
            for each in line
        )
        for line in lines
    ]
    width = max(map(len, wide), default=0)
    mask = "".join(" " if all(line[at : at + 1] in ("", " ") for line in wide) else "x" for at in range(width))
    spans = [found.span() for found in re.finditer(f"x+(?: {{0,{gap - 1}}}x+)*+", mask)]
    return [[line[start:end].replace("\0", "").strip() for start, end in spans] for line in wide]


def _is_padded(lines: list[str]) -> bool:
    """R counts a kanji as two columns, and pandas as one."""
    full = [line for line in lines[1:] if line[-1:].isdigit()] or lines  # the line of the index's name is shorter
    return len({len(line) for line in (lines[0], *full)}) > 1


def _filled_down(rows: list[list[str]]) -> list[list[str]]:
    """An outer label is printed once for its group."""
    filled: list[list[str]] = []
    for row in rows:
        first = next((at for at, cell in enumerate(row) if cell), 0)
        filled.append([*filled[-1][:first], *row[first:]] if filled else row)
    return filled


def _table(rows: list[list[str]], caption: str) -> str:
    worded = [[_SAID.get(cell, "") or _worded(cell).replace("|", "/") for cell in row] for row in rows]
    # A condition narrows each figure only if it stands in the figure's own header.
    caption, among, condition = caption.partition("among ")
    worded[0] = [f"{cell} {among}{condition}".strip() if at else cell for at, cell in enumerate(worded[0])]
    lines = [f"| {' | '.join(row)} |" for row in worded]
    return "\n".join([*[f"Table: {caption}\n"] * bool(caption), lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def _pairs(line: str) -> list[str]:
    """A printed dict as one line for each of its values."""
    pairs = re.findall(rf"""['"]([^'"]+)['"]: ({_NUMBER})""", line) if re.fullmatch(r"\{[^{}]*\}", line) else []
    return [f"{key}: {value}" for key, value in pairs] or [line]


def _worded(text: str) -> str:
    """body_mass_g as body mass (g)."""

    def spaced(name: re.Match[str]) -> str:
        *words, last = re.split("[_.]", name[0])
        return " ".join([*words, f"({_UNITS[last]})" if last in _UNITS else last])

    return re.sub(r"[`*<>#]", " ", re.sub(r"[^\W\d_]\w*?(?:_[^\W_]+)+", spaced, text)).strip()


def _measure(words: Sequence[str]) -> str:
    said = (
        _SAID.get(word, word)
        for word in words
        if word not in _PLUMBING and not re.search(r"\.\w{2,7}$", word.replace("is.na", ""))
    )
    return " ".join(dict.fromkeys(_worded(word) for word in said if len(word) > 2 or not word.isascii()))
