"""Asks an interpreter what it is."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from uradori.core.errors import UradoriError
from uradori.lab import sandbox
from uradori.lab.environments.model import Environment

_PROGRAMS = {"python": ("python", "python3"), "r": ("Rscript",), "shell": ("python", "python3")}
_PYTHON_PROBE = Path(__file__).parents[1] / "inside" / "probe.py"
_R_PROBE = (
    'p <- installed.packages(); cat("", paste("version", getRversion()), paste("root", R.home()),'
    ' paste("library", .libPaths()), paste("package", p[, "Package"], p[, "Version"], p[, "Priority"]), sep = "\\n")'
)
_SECONDS = 120


def on_the_path(language: str, folder: Path | None = None) -> Environment:
    program = next(filter(None, map(shutil.which, _PROGRAMS[language])), None)
    if program:
        return probed(os.path.abspath(program), language, folder)  # noqa: PTH100 - a link must not be followed
    if language == "shell":
        return Environment(language=language, version="")
    make = "uradori env create NAME" + " --language r" * (language == "r")
    raise UradoriError(f"No {_PROGRAMS[language][0]} is on the PATH. Install it, or run `{make}` and give --env NAME.")


def in_folder(prefix: Path, language: str) -> Environment:
    """A virtual environment, a conda environment, or the interpreter itself."""
    places = [prefix / below / name for below in ("bin", "Scripts", "") for name in _PROGRAMS[language]]
    program = next(filter(None, (shutil.which(place) for place in [prefix, *places])), None)
    if program is None:
        raise UradoriError(f"{prefix} has no {_PROGRAMS[language][0]}. Check the path and --language.")
    return replace(probed(os.path.abspath(program), language), is_chosen=True)  # noqa: PTH100


def in_the_sandbox(prefix: Path, language: str) -> Environment:
    """For one from someone else's lock, whose packages may run code as the interpreter starts, and lie about it."""
    program = prefix / "bin" / _PROGRAMS[language][0]
    roots = tuple(
        dict.fromkeys(
            [str(prefix), str(program.resolve().parent.parent), *(str(each.parent) for each in _links(program))]
        )
    )
    if sandbox.why_unavailable():  # the person has said that it may go without
        return in_folder(prefix, language)
    shown, start = {each: each for each in (*roots, str(_PYTHON_PROBE.parent))}, str(_PYTHON_PROBE.parent)
    with tempfile.TemporaryDirectory() as scratch:
        walls = sandbox.wrapped(
            [], sandbox.Sandbox(), writable={"/tmp": scratch}, readable=shown, start_in=start, record=Path(scratch)
        )
        found = probed(str(program), language, walls=walls)
    return replace(found, program=str(program), roots=roots, libraries=(), python_path="", is_chosen=True)


def probed(program: str, language: str, folder: Path | None = None, walls: Sequence[str] = ()) -> Environment:
    """R runs a `folder`'s .Rprofile, which foreign code may have written. So by default it starts in none."""
    command = [program, "-e", _R_PROBE] if language == "r" else [program, str(_PYTHON_PROBE)]
    try:
        said = subprocess.run(
            [*walls, *command],
            env=sandbox.variables() if walls else None,
            capture_output=True,
            text=True,
            check=True,
            timeout=_SECONDS,
            cwd=folder or _PYTHON_PROBE.parent,
            stdin=subprocess.DEVNULL,
        ).stdout
        found = _r(program, said) if language == "r" else _python(language, said)
    except (OSError, subprocess.SubprocessError, ValueError, LookupError) as error:
        cause = " ".join(str(getattr(error, "stderr", "") or error).split())[-200:]
        raise UradoriError(f"{program} does not work as {language} ({cause}). Check the PATH or --env.") from None
    prefix = Path(found.program).parent.parent
    builds = sorted("=".join(each.stem.rsplit("-", 2)) for each in prefix.glob("conda-meta/*.json"))
    return replace(found, conda=tuple(builds), roots=(*found.roots, str(prefix))) if builds else found


def installed_in(folder: Path) -> dict[str, str]:
    """The packages that pip or R put straight into a folder."""
    wheels = (each.name.removesuffix(".dist-info").rpartition("-") for each in folder.glob("*.dist-info"))
    found = {re.sub("[_.]", "-", name.lower()): version for name, _, version in wheels}
    for description in folder.glob("*/DESCRIPTION"):
        is_ours = description.is_file() and description.resolve().is_relative_to(folder)
        if is_ours and (
            version := re.search(r"^Version: *(\S+)", description.read_text(errors="replace"), re.MULTILINE)
        ):
            found[description.parent.name] = version[1]
    return found


def _links(program: Path) -> list[Path]:
    """A virtual environment's interpreter may lead to the real one by way of another environment's."""
    links = [program]
    while links[-1].is_symlink() and len(links) < 10:
        links.append(Path(os.path.normpath(links[-1].parent / links[-1].readlink())))
    return links


def _python(language: str, said: str) -> Environment:
    found = json.loads(said[said.index('{"version"') :])
    program = Path(found["program"])
    return Environment(
        language=language,
        version=found["version"],
        packages=dict(sorted(found["packages"].items())),
        local=tuple(found["local"]),
        program=str(program),
        roots=tuple(dict.fromkeys([*found["roots"], *(str(link.parent) for link in _links(program))])),
        libraries=tuple(found["libraries"]),
        python_path=os.environ.get("PYTHONPATH", ""),
    )


def _r(program: str, said: str) -> Environment:
    def lines(word: str) -> list[str]:
        return re.findall(rf"^{word} (.+)", said, re.MULTILINE)

    packages = [line.split() for line in reversed(lines("package"))]
    return Environment(
        language="r",
        version=lines("version")[0],
        packages=dict(sorted({name: version for name, version, _ in packages}.items())),
        local=tuple(name for name, _, priority in packages if priority == "base"),
        program=program,
        roots=(*lines("root"), *lines("library"), str(Path(program).resolve().parent)),
        libraries=tuple(lines("library")),
    )
