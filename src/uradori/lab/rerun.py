"""Making a version again: its inputs in a clean folder, its environment, its logged cells, and a comparison."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from pathlib import Path, PurePosixPath

from uradori.core.clock import now
from uradori.core.errors import UradoriError
from uradori.core.progress import Progress, silent
from uradori.lab import sandbox as bubblewrap
from uradori.lab.cells import Cell, Ending, File, fingerprint
from uradori.lab.code.python_source import INSTALL, code_that_ran
from uradori.lab.code.slicing import inputs_of
from uradori.lab.compare.diffs import Diff, diff
from uradori.lab.compare.equivalence import is_equivalent
from uradori.lab.environments.matching import NoMatchError, matching
from uradori.lab.environments.model import Environment, compared, differences
from uradori.lab.environments.named import Environments
from uradori.lab.paths import hash_of, open_exactly
from uradori.lab.processes import Limits
from uradori.lab.provenance import environment_of, log_of, maker_of
from uradori.lab.sandbox import Sandbox
from uradori.lab.scripts import run_script
from uradori.lab.stage import Stage
from uradori.record.artifacts import Author, Version
from uradori.record.project import Project

_NO_INSTALLS = 'assign("install.packages", function(...) invisible(NULL), attach(NULL))'


class Outcome(StrEnum):
    IDENTICAL = "identical"
    EQUIVALENT = "equivalent"
    DIFFERENT = "different"
    FAILED = "failed"


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    inputs: Mapping[str, Path] = field(default_factory=dict)
    upstream: bool = False
    env: str | None = None
    nearest: bool = False
    network: bool = False
    may_go_without: bool = False
    offline: bool = False
    limits: Limits = field(default_factory=Limits)


@dataclass(frozen=True, slots=True, kw_only=True)
class Rerun:
    artifact: str
    outcome: Outcome
    at: str
    environment: str = ""
    environment_changes: tuple[str, ...] = ()
    diff: Diff | None = None
    notes: tuple[str, ...] = ()
    upstream: tuple["Rerun", ...] = ()


@dataclass(frozen=True, slots=True)
class Attempt:
    """What a re-run found, which only the record's owner writes down."""

    reruns: tuple[tuple[str, Rerun], ...]  # by version id; the one that was asked for comes last
    reproduced: tuple[str, ...]  # the fingerprints of what really came out


def rerun(project: Project, version: Version, options: Options, progress: Progress = silent) -> Rerun:
    return keep(project, attempt(project, version, options, progress))


def keep(project: Project, done: Attempt) -> Rerun:
    versions = [project.resolve(version) for version, _ in done.reruns]
    for version, (_, result) in zip(versions, done.reruns, strict=True):
        project.add_event(version, "rerun", asdict(result))
    if any(project.standing(each.id) == "imported" for each in versions):
        for each in done.reproduced:
            project.add_project_entry("reproduced", {}, about=each)
    return done.reruns[-1][1]


def attempt(project: Project, version: Version, options: Options, progress: Progress = silent) -> Attempt:
    runner = _Runner(project, options, progress)
    if unknown := set(options.inputs) - runner.paths_read(version):
        raise UradoriError(f"{version.ref} did not read {min(unknown)}. See its inputs with `uradori provenance`.")
    runner.again(version)
    return Attempt(tuple((key, result) for key, (result, _) in runner.done.items()), tuple(runner.reproduced))


class _Runner:
    def __init__(self, project: Project, options: Options, progress: Progress) -> None:
        self._project, self._options, self._progress = project, options, progress
        self.done: dict[str, tuple[Rerun, bytes | None]] = {}
        self.reproduced: list[str] = []

    def paths_read(self, version: Version) -> set[str]:
        log = log_of(self._project, version)
        return {file.path for file in inputs_of(log)}.union(*map(self.paths_read, self._makers(log).values()))

    def again(self, version: Version) -> tuple[Rerun, bytes | None]:
        if version.id not in self.done:
            self.done[version.id] = self._again(version)
        return self.done[version.id]

    def _again(self, version: Version) -> tuple[Rerun, bytes | None]:
        log, wanted = log_of(self._project, version), environment_of(self._project, version)
        if not (log and wanted):
            raise UradoriError(f"No code that ran here made {version.ref}. Make it with `uradori run`.")
        is_imported = self._project.standing(version.id) != "own"
        if is_imported:  # these name programs and places on the sender's machine, or wherever a forger likes
            wanted = replace(wanted, program="", python_path="", channels=())
        is_foreign = is_imported or any(cell.author != Author.PERSON for cell in log)
        sandbox = bubblewrap.require(
            Sandbox(network=self._options.network), self._options.may_go_without or not is_foreign
        )
        earlier = {file: self.again(maker) for file, maker in self._makers(log).items()}
        result = Rerun(
            artifact=version.ref, outcome=Outcome.FAILED, at=now(), upstream=tuple(each for each, _ in earlier.values())
        )
        if any(made is None for _, made in earlier.values()):
            return replace(result, notes=("An earlier step of the chain failed.",)), None
        with tempfile.TemporaryDirectory(prefix="uradori-rerun-", ignore_cleanup_errors=True) as root:
            place = _Place(Path(root).resolve(), log)
            notes = list(self._restore(place, log, {file: made or b"" for file, (_, made) in earlier.items()}))
            try:
                environment = replace(self._environment(wanted, is_imported), python_path=wanted.python_path)
            except NoMatchError as error:
                changes = differences(wanted, error.nearest) if error.nearest else []
                offer = [f"The nearest is {error.nearest.program}. Give --nearest to use it."] if error.nearest else []
                return replace(result, environment_changes=tuple(changes), notes=(str(error), *offer)), None
            notes += ["The environment does not match the lock."] * bool(differences(wanted, environment))
            notes += ["There is no sandbox here, so code with absolute paths may have reached the real files."] * (
                not sandbox
            )
            self._progress(f"Running the code of {version.ref}", 0, 0)
            stage = Stage(
                workspace=place.workspace,
                environment=environment,
                record=self._project.folder,
                sandbox=sandbox,
                limits=self._options.limits,
                disguises=place.disguises,
            )
            failure = _failure(log, stage, self.reproduced)
            made = None if failure else place.made(version, log)
        result = replace(result, environment=environment.name, environment_changes=tuple(compared(wanted, environment)))
        if made is None:
            offline = ["It used the network before. Give --network to allow that."] * any(
                cell.used_network for cell in log
            )
            return replace(
                result, notes=(*notes, failure or "The code ran, but did not write the file.", *offline)
            ), None
        result = _compared(replace(result, notes=tuple(notes)), version.name, self._project.read(version.sha256), made)
        self.reproduced += [fingerprint(log[-1], version.sha256)] * (result.outcome is not Outcome.DIFFERENT)
        return result, made

    def _makers(self, log: Sequence[Cell]) -> dict[File, Version]:
        files = [file for file in inputs_of(log) if self._options.upstream and file.path not in self._options.inputs]
        makers = {file: maker_of(self._project, file, log[0].started) for file in files}
        return {file: maker for file, maker in makers.items() if maker and maker.author is Author.CODE}

    def _restore(self, place: "_Place", log: Sequence[Cell], remade: Mapping[File, bytes]) -> Iterator[str]:
        for file in reversed(inputs_of(log)):
            target, original = place.prepared(file.path), Path(log[0].folder, file.path)
            if supplied := self._options.inputs.get(file.path):
                if (sha256 := hash_of(supplied)) is None:
                    raise UradoriError(f"{supplied} is not a file that can be read. Check the path after the = sign.")
                if sha256 != file.sha256:
                    yield f"{supplied} is not the {file.path} that was read then."
                shutil.copyfile(supplied, target)
            elif file in remade or self._project.holds(file.sha256):
                with target.open("wb") as restored:
                    restored.writelines([remade[file]] if file in remade else self._project.stream(file.sha256))
            elif hash_of(original) == file.sha256:
                shutil.copyfile(original, target)
            else:
                raise UradoriError(
                    f"{file.path} was recorded by its hash alone. Give it with --input {file.path}=FILE."
                )
            target.chmod(0o755)  # it may be a program that the code starts

    def _environment(self, wanted: Environment, is_imported: bool) -> Environment:
        named = Environments(self._project, self._options.offline)
        self._progress("Finding or building the environment", 0, 0)
        try:
            return (
                named.get(self._options.env, wanted.language)
                if self._options.env
                else matching(wanted, named, is_imported)
            )
        except NoMatchError as error:
            if self._options.nearest and error.nearest:
                return error.nearest
            raise


class _Place:
    """A clean copy of the folders that the code worked in. A sandbox shows each at its old place."""

    def __init__(self, root: Path, log: Sequence[Cell]) -> None:
        self._root, folder = root, log[0].folder
        # A Windows folder has no place here, so only relative paths can work.
        self._folder = os.path.normpath(folder if folder.startswith("/") else f"/workspace/{folder.replace(':', '')}")
        self.workspace = self._clean(".")
        self.workspace.mkdir(parents=True, exist_ok=True)
        self.disguises = {self._folder: str(self.workspace)}
        made = [self._clean(each) for cell in log for each in cell.made_folders]
        for file in (file for cell in log for file in cell.writes):
            parent = next(each for each in self._clean(file.path).parents if not any(map(each.is_relative_to, made)))
            self._make(parent)

    def prepared(self, path: str) -> Path:
        self._make(self._clean(path).parent)
        return self._clean(path)

    def made(self, version: Version, log: Sequence[Cell]) -> bytes | None:
        """By what the cell wrote, for the artifact may have been renamed since."""
        written = [file.path for file in log[-1].writes if file.sha256 == version.sha256]
        path = self._clean(version.name if version.name in written or not written else written[0])
        try:
            with open_exactly(str(path)) as file:
                return file.read()
        except OSError:
            return None

    def _make(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        inside = PurePosixPath("/", folder.relative_to(self._root).as_posix())
        if not folder.is_relative_to(self.workspace) and len(inside.parts) > 1:
            self.disguises[str(inside)] = str(folder)

    def _clean(self, path: str) -> Path:
        # Normalised from the root, no number of ".." leads out.
        return self._root / os.path.normpath(f"{self._folder}/{path}").lstrip("/\\")


def _failure(log: Sequence[Cell], stage: Stage, reproduced: list[str]) -> str:
    """A cell that failed then may fail again."""
    from uradori.lab.kernels import Kernel

    if log[0].is_script:
        return _told(log[0], run_script(log[0], stage), reproduced)
    kernel = Kernel(stage)
    try:
        # What the cells installed is in the environment by now.
        kernel.execute(replace(log[0], code=_NO_INSTALLS if log[0].language == "r" else ""))
        for cell in log:
            if failure := _told(
                cell, kernel.execute(replace(cell, code=INSTALL.sub(r"\1pass", code_that_ran(cell)[0]))), reproduced
            ):
                return failure
    finally:
        kernel.stop()
    return ""


def _told(then: Cell, again: Cell, reproduced: list[str]) -> str:
    reproduced += [fingerprint(again)] * (again.status is Ending.OK)
    if again.status in (Ending.OK, then.status):
        return ""
    said = "".join(each.text for each in again.outputs if each.kind == ("stderr" if then.is_script else "error"))
    return f"{then.name} ended with {again.status}. {said[-600:] if then.is_script else said[:600]}".strip()


def _compared(result: Rerun, name: str, old: bytes, new: bytes) -> Rerun:
    if is_equivalent(old, new):
        return replace(result, outcome=Outcome.IDENTICAL if old == new else Outcome.EQUIVALENT)
    return replace(result, outcome=Outcome.DIFFERENT, diff=diff(name, old, new))
