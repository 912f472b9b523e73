"""`run`: a person's own script or notebook, unchanged, with what it writes saved."""

import json
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from uradori.core.clock import now
from uradori.core.errors import UradoriError
from uradori.core.ids import new_id
from uradori.core.keys import without_keys
from uradori.documents.decoding import decode
from uradori.documents.files import read_file
from uradori.lab import sandbox as bubblewrap
from uradori.lab.bench import Bench, logged, stage_for
from uradori.lab.cells import Cell, Ending
from uradori.lab.paths import relative
from uradori.lab.processes import Limits
from uradori.lab.provenance import save_file
from uradori.lab.sandbox import Sandbox
from uradori.lab.scripts import Echo, run_script
from uradori.record.artifacts import Version
from uradori.record.project import Project

_LANGUAGES = {".py": "python", ".r": "r", ".sh": "shell"}
_MOST_SAVED = 1000


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    save: tuple[str, ...] = ()  # patterns; none for all that it writes
    env: str | None = None
    sandbox: Sandbox | None = None
    may_go_without: bool = False
    limits: Limits = field(default_factory=Limits)
    private: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Ran:
    status: Ending
    cells: tuple[Cell, ...]
    artifacts: tuple[Version, ...]
    notes: tuple[str, ...]


def run(project: Project, file: Path, arguments: Sequence[str], options: Options, echo: Echo | None = None) -> Ran:
    workspace, ending = Path.cwd().resolve(), file.suffix.lower()
    if ending not in (*_LANGUAGES, ".ipynb"):
        raise UradoriError(f"{file} is not a .py, .R, .sh or .ipynb file. Call it from a shell script.")
    name, data = relative(file.parent.resolve() / file.name, workspace), read_file(file, str(file))
    text = decode(data, name) if data.strip() else ""
    sandbox = bubblewrap.require(options.sandbox, options.may_go_without)
    if ending == ".ipynb":
        if arguments:
            raise UradoriError("A notebook takes no arguments. Drop those after --.")
        cells = list(_notebook(project, workspace, name, text, replace(options, sandbox=sandbox), echo))
    else:
        if sandbox and name.startswith("../"):
            sandbox = replace(sandbox, folders=(*sandbox.folders, str(file.resolve())))
        stage = stage_for(project, workspace, _LANGUAGES[ending], options.env, sandbox)
        stage = replace(stage, limits=options.limits, private=options.private)
        cell = Cell(
            id=new_id(),
            run=new_id(),
            language=_LANGUAGES[ending],
            code=text,
            file=name,
            is_script=True,
            arguments=tuple(arguments),
            folder=workspace.as_posix(),
            started=now(),
        )
        cells = [logged(project, cell, lambda: stage.environment, lambda cell: run_script(cell, stage, project, echo))]
    command = without_keys(shlex.join(["uradori", "run", name, *["--"] * bool(arguments), *arguments]))
    versions, notes = _saved(project, workspace, cells, options.save, command)
    return Ran(cells[-1].status if cells else Ending.OK, tuple(cells), tuple(versions), tuple(notes))


def _notebook(
    project: Project, workspace: Path, name: str, text: str, options: Options, echo: Echo | None
) -> Iterator[Cell]:
    """To its first failure, unless the cell is tagged raises-exception or had failed when the notebook was saved."""
    try:
        notebook = json.loads(text)
        about = notebook.get("metadata", {})
        language = str(
            about.get("kernelspec", {}).get("language") or about.get("language_info", {}).get("name") or "python"
        )
        language = "r" if about.get("kernelspec", {}).get("name") == "ir" else language.lower()
        cells = [
            ("".join(cell["source"]), _is_known_to_fail(cell))
            for cell in notebook["cells"]
            if cell["cell_type"] == "code"
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise UradoriError(f"{name} is damaged, or not a notebook of format 4. Save it again.") from None
    with Bench(project, workspace, limits=options.limits, private=options.private) as bench:
        for code, may_fail in cells:
            cell = bench.execute(code, language, env=options.env, sandbox=options.sandbox, file=name)
            if echo:
                _echo_outputs(cell, echo)
            is_expected = may_fail and cell.status is Ending.ERROR
            yield cell
            if cell.status is not Ending.OK and not is_expected:
                return


def _echo_outputs(cell: Cell, echo: Echo) -> None:
    for output in cell.outputs:
        text = output.text if output.kind in ("stdout", "stderr") else f"{output.text}\n"
        echo("stderr" if output.kind in ("stderr", "error") else "stdout", text.encode())


def _is_known_to_fail(cell: dict[str, Any]) -> bool:
    has_failed = any(output.get("output_type") == "error" for output in cell.get("outputs", ()))
    return has_failed or "raises-exception" in cell.get("metadata", {}).get("tags", ())


def _saved(
    project: Project, workspace: Path, cells: Sequence[Cell], patterns: Sequence[str], command: str
) -> tuple[list[Version], list[str]]:
    written = {file.path: None for cell in cells for file in cell.writes if (workspace / file.path).is_file()}
    notes = [f"{path} lies outside this folder, so it was not saved." for path in written if path.startswith("../")][
        :10
    ]
    inside = [path for path in written if not path.startswith("../")]
    wanted = [path for path in inside if not patterns or any(_matches(path, each) for each in patterns)]
    notes += [
        f"Nothing that it wrote matches {each}." for each in patterns if not any(_matches(p, each) for p in inside)
    ]
    if len(wanted) > _MOST_SAVED and not patterns:
        return [], [
            *notes,
            f"It wrote {len(wanted):,} files, so none was saved. Choose with --save, or use `uradori save`.",
        ]
    versions = []
    for path in wanted:
        try:
            versions.append(save_file(project, workspace, path, cells, [{"role": "user", "content": command}]))
        except UradoriError as error:
            notes.append(f"{path} was not saved. {error}")
    return versions, notes


def _matches(path: str, pattern: str) -> bool:
    pattern = pattern.removeprefix("./")
    return any(
        fnmatch(path, each)
        for each in (pattern, pattern.replace("**/", ""), f"{pattern.rstrip('/')}/*", f"*/{pattern}")
    )
