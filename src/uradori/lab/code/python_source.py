"""A Python cell as a syntax tree, and as code that plain Python can run."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress

from uradori.lab.cells import Cell, Ending

_MAGIC = re.compile(r"^([ \t]*)((?:[\w, ]+= *)?[%!].*|[\w.]+\?\??)$", re.MULTILINE)
_TIMED = re.compile(r"^([ \t]*)%time +", re.MULTILINE)
INSTALL = re.compile(r"^([ \t]*)[%!].*\b(?:pip|conda|mamba)3? +install\b.*", re.MULTILINE)
_TRANSPARENT = re.compile(r"\s*%%(?:time|capture|prun)\b")


def tree_of(code: str) -> ast.Module | None:
    """IPython's own lines count as `pass`. None for a cell in another language, or one that cannot be read."""
    for text in (code, without_magics(code)) if not code.lstrip().startswith("%%") or _TRANSPARENT.match(code) else ():
        with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    return None


def without_magics(code: str) -> str:
    return _MAGIC.sub(lambda line: f"{line[1]}{'pass  ' * bool(line[1])}# {line[2]}", _TIMED.sub(r"\1", code))


def magics_in(code: str) -> list[str]:
    with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings(action="ignore"):
        ast.parse(code)
        return []
    return [line[2] for line in _MAGIC.finditer(_TIMED.sub(r"\1", code))]


def code_that_ran(cell: Cell) -> tuple[str, bool]:
    """Of a cell that failed, the statements before the failure; and whether that code is known to run to its end."""
    if cell.status is Ending.OK:
        return cell.code, True
    tree = tree_of(cell.code) if cell.language == "python" else None
    if tree is None and any(each.text.startswith(("SyntaxError", "IndentationError")) for each in cell.outputs):
        return "", True
    failed = next((s for s in tree.body if s.lineno <= cell.failed_line <= (s.end_lineno or 0)), None) if tree else None
    # A loop may have done some of its work.
    if failed is None or not isinstance(
        failed, ast.Assign | ast.Expr | ast.Import | ast.ImportFrom | ast.Raise | ast.Assert
    ):
        return cell.code, False
    lines = cell.code.splitlines()
    return "\n".join(
        [*lines[: failed.lineno - 1], lines[failed.lineno - 1].encode()[: failed.col_offset].decode()]
    ).rstrip("; \n"), True


def chain_of(node: ast.expr) -> list[str]:
    """`df.a["x"].mean()` as df, a, mean. It begins with "" unless it begins with a name."""
    match node:
        case ast.Name(name):
            return [name]
        case ast.Attribute(value, attribute):
            return [*chain_of(value), attribute]
        case ast.Subscript(value) | ast.Call(value) | ast.Starred(value):
            return chain_of(value)
    return [""]


def loaded(node: ast.AST) -> Iterator[str]:
    return (each.id for each in ast.walk(node) if isinstance(each, ast.Name) and not isinstance(each.ctx, ast.Store))
