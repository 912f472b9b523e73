"""What a session's code printed and wrote, each piece with the statement behind it and what it is worth."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import groupby
from pathlib import PurePosixPath

from uradori.lab.cells import Cell, Ending, File
from uradori.lab.code.holdings import Holdings
from uradori.lab.code.python_source import code_that_ran
from uradori.lab.code.python_values import PythonValues
from uradori.lab.code.r_values import Printer, RValues
from uradori.lab.code.values import GROUNDED, UNKNOWN, Value, either, numbers_in, without_small_counts

CODE_ENDINGS = (".py", ".r", ".sh", ".ipynb", ".sql", ".pl", ".js", ".awk")


@dataclass(frozen=True, slots=True)
class Result:
    cell: Cell
    value: Value
    code: str
    text: str = ""  # as printed, or else
    file: File | None = None
    line: int = 0


class Results:
    """`is_typed` tells of bytes that a model wrote. `text_of` gives a kept input's text."""

    def __init__(self, is_typed: Callable[[str], bool], text_of: Callable[[File], str]) -> None:
        self._is_typed, self._text_of = is_typed, text_of
        self._written: dict[str, Value] = {}
        self._python: dict[str, PythonValues] = {}
        self._r: dict[str, RValues] = {}

    def of(self, cell: Cell) -> list[Result]:
        """For each cell of a session, in order. One that failed gives none."""
        code = [each for each in cell.reads if each.path.lower().endswith(CODE_ENDINGS) and each.path != cell.file]
        data = {each.path: self._worth(each) for each in cell.reads if each not in code and each.path != cell.file}
        holdings = Holdings(data, cell.used_network)
        # Whatever is typed in code that it imported or started may come back as it is.
        typed = without_small_counts(n for each in code for n in numbers_in(self._text_of(each)))
        follow = {"python": self._of_python, "r": self._of_r}.get(cell.language, self._of_shell)
        printed = list(follow(cell, holdings, code))
        files = [Result(cell, holdings.wrote(each.path), cell.code, file=each) for each in cell.writes]
        found = [
            replace(each, value=replace(each.value, typed=each.value.typed | typed)) for each in (*printed, *files)
        ]
        # Someone else's word that a file was computed must not clear one that a model typed here.
        told = [
            r for r in found if not (cell.imported and r.value.is_evidence and r.file and self._is_typed(r.file.sha256))
        ]
        self._written |= {r.file.sha256: r.value if cell.status is Ending.OK else UNKNOWN for r in told if r.file}
        return found if cell.status is Ending.OK else []

    def _worth(self, file: File) -> Value:
        return self._written.get(file.sha256) or (UNKNOWN if self._is_typed(file.sha256) else GROUNDED)

    def _of_python(self, cell: Cell, holdings: Holdings, code: Sequence[File]) -> Iterator[Result]:
        values, (ran, is_whole) = self._python.setdefault(cell.run, PythonValues()), code_that_ran(cell)
        modules = frozenset(part.removesuffix(".py") for each in code for part in PurePosixPath(each.path).parts)
        values.follow(ran, holdings, modules)
        if not is_whole:
            return values.forget(ran)
        stdout, at = _stdout(cell), 0
        for piece in cell.printed:
            # What did not reach the output, or was cut from it, was not shown.
            if (found := stdout.find(piece.text, at)) >= 0:
                at = found + len(piece.text)
                yield _at(cell, values, [values.statement_at(line) for line in piece.lines], piece.text)
        last = max((each for each in values.statements if not each.col_offset), key=lambda s: s.lineno, default=None)
        shown = [each for each in values.statements if isinstance(each, ast.Expr) and "display(" in ast.unparse(each)]
        for output in cell.outputs:
            if output.kind == "result" and not any(name.startswith("image/") for name in output.data):
                yield _at(cell, values, [last], output.text)
            elif output.kind == "display" and shown and not any(name.startswith("image/") for name in output.data):
                results = [_at(cell, values, [each], output.text) for each in shown]
                yield replace(results[0], value=reduce(either, (each.value for each in results)))
        return None

    def _of_r(self, cell: Cell, holdings: Holdings, code: Sequence[File]) -> Iterator[Result]:
        values = self._r.setdefault(cell.run, RValues())
        if cell.status is not Ending.OK:
            return values.forget(cell.code)
        values.follow(cell.code, holdings)
        shown = [
            each.text
            for each in cell.outputs
            if each.kind in ("stdout", "display", "result") and not any(name.startswith("image/") for name in each.data)
        ]
        yield from _attributed(cell, shown, values.printers)
        return None

    def _of_shell(self, cell: Cell, holdings: Holdings, code: Sequence[File]) -> Iterator[Result]:
        """Which command printed what is not known, so it all counts only if data was read."""
        typed = frozenset(n for n in numbers_in(cell.code) if not (n.is_integer() and n <= 2))
        calculates = re.search(r"\$\(\(|\b(?:bc|expr|dc)\b|\b(?:python3?|Rscript|perl|node) +-[ce]\b|<<", cell.code)
        value = UNKNOWN if calculates or code else replace(holdings.read([]), typed=typed)
        holdings.written.append((frozenset(), value))
        yield Result(cell, value, cell.code, _stdout(cell))


def _stdout(cell: Cell) -> str:
    return "".join(each.text for each in cell.outputs if each.kind == "stdout")


def _at(cell: Cell, values: PythonValues, way: Sequence[ast.stmt | None], text: str) -> Result:
    statements = [each for each in way if each]
    if not statements:
        return Result(cell, UNKNOWN, cell.code, text)
    value = values.shown.get(tuple(dict.fromkeys(each.lineno for each in statements)), UNKNOWN)
    lines = cell.code.splitlines()[statements[-1].lineno - 1 : statements[-1].end_lineno]
    return Result(cell, value, "\n".join(lines).strip(), text, line=statements[-1].lineno)


def _attributed(cell: Cell, outputs: Sequence[str], printers: Sequence[Printer]) -> Iterator[Result]:
    """By a statement's own words, or else by order. What could be any of several is worth the least of them."""

    def labelled(line: str) -> tuple[Printer, ...]:
        return tuple(each for each in printers if each.labels and max(each.labels, key=len) in line)

    bare, blocks = [each for each in printers if not each.labels], []
    for text in outputs:
        for own, lines in groupby(text.splitlines(), labelled):
            joined = "\n".join(lines)
            parts = (
                [joined]
                if own
                else re.split(
                    r"\n(?=\[1\] )|(?<=\n)(?=# A tibble)", re.sub(r"(?m)^(\[1\] .*)\n(?!\s*\[)", "\\1\0", joined)
                )
            )
            blocks += [(own, piece) for part in parts for piece in part.split("\0") if piece.strip()]
    in_order = (
        iter(bare) if sum(not own for own, _ in blocks) == len(bare) and all(each.is_once for each in bare) else None
    )
    for own, text in blocks:
        possible = own or ((next(in_order),) if in_order else tuple(bare))
        value = reduce(either, (each.value for each in possible)) if possible else UNKNOWN
        # Order can mislead, so it gives the words, but the worth only if all agree.
        if (
            not own
            and any(not each.value.is_evidence for each in bare)
            and not re.fullmatch(r"\[1\] \S+", text.strip())
        ):
            value = UNKNOWN
        yield Result(cell, value, "\n".join(each.code for each in possible) or cell.code, text)
