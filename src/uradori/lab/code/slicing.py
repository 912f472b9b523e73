"""The cells that a cell needs, and those cells as a script."""

import textwrap
from collections.abc import Sequence

from uradori.lab.cells import Cell, File
from uradori.lab.code.effects import Effects
from uradori.lab.code.python_effects import PythonEffects
from uradori.lab.code.python_source import code_that_ran, magics_in, without_magics
from uradori.lab.code.r_effects import REffects


class Slicer:
    """For the cells of one kernel's life, or for one script."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        reader = REffects() if cells[0].language == "r" else PythonEffects()
        self._cells = list(cells)
        self._effects = [_effects_of(reader, cell) for cell in cells] if len(cells) > 1 else []

    def slice(self, target: Cell) -> list[Cell]:
        last = next(at for at, cell in enumerate(self._cells) if cell.id == target.id)
        needed: set[str] = set()
        files: set[tuple[str, str]] = set()
        chosen, wants_all = [], False
        for cell, effects in reversed(list(zip(self._cells[: last + 1], self._effects, strict=False))):
            written = {(each.path, each.sha256) for each in cell.writes}
            is_needed = effects.is_setting or needed & (effects.changes | effects.replaces) or files & written
            if cell.id == target.id or wants_all or is_needed:
                chosen.append(cell)
                needed = (needed - effects.replaces) | effects.uses
                files = (files - written) | {(each.path, each.sha256) for each in cell.reads}
                wants_all |= effects.uses_everything
        return chosen[::-1] or [target]


def _effects_of(reader: PythonEffects | REffects, cell: Cell) -> Effects:
    try:
        return reader.of(code_that_ran(cell)[0])
    except RecursionError:
        return Effects(is_setting=True, uses_everything=True)


def inputs_of(cells: Sequence[Cell]) -> list[File]:
    """What they read, and had not written themselves."""
    inputs: dict[tuple[str, str], File] = {}
    written: set[tuple[str, str]] = set()
    for cell in cells:
        inputs |= {(each.path, each.sha256): each for each in cell.reads if (each.path, each.sha256) not in written}
        written |= {(each.path, each.sha256) for each in cell.writes}
    return list(inputs.values())


def script_of(cells: Sequence[Cell]) -> str:
    if cells[0].is_script:
        return cells[0].code
    return "\n\n".join(filter(None, map(_plain, cells))) + "\n"


def _plain(cell: Cell) -> str:
    code, is_whole = code_that_ran(cell)
    if cell.language == "r":
        return code.strip() if is_whole else f"try({{\n{code.strip()}\n}})"
    code = (without_magics(code) if magics_in(code) else code).strip()
    return (
        code
        if is_whole
        else f"try:\n{textwrap.indent(code, '    ')}\nexcept Exception:\n    pass  # it failed here then, too"
    )
