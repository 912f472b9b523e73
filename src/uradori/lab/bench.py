"""A session's kernels and its workspace, and the log of all that runs there."""

import shutil
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from uradori.core.clock import now
from uradori.core.errors import UradoriError
from uradori.core.ids import new_id
from uradori.lab import sandbox as bubblewrap
from uradori.lab.cells import Cell, Ending, Output, session_log
from uradori.lab.environments import probing
from uradori.lab.environments.model import Environment
from uradori.lab.environments.named import Environments
from uradori.lab.processes import Limits
from uradori.lab.provenance import Messages, save_file
from uradori.lab.sandbox import Sandbox
from uradori.lab.stage import Stage
from uradori.record.artifacts import Author, Version
from uradori.record.project import Project

if TYPE_CHECKING:
    from uradori.lab.kernels import Kernel

KEPT_HOURS = 6  # for the unsaved files of a workspace that uradori made, after its session was last used
_USUAL = Limits(seconds=3600)


class Bench:
    """Its kernels belong to this process. With no `folder`, it works in a workspace of uradori's making."""

    def __init__(
        self, project: Project, folder: Path | None = None, *, limits: Limits = _USUAL, private: tuple[str, ...] = ()
    ) -> None:
        self._session, self._limits, self._private = project.session(), limits, private
        self._project = project.in_session(self._session.name)
        self._is_made = folder is None
        self._kernels: dict[str, tuple[object, Kernel]] = {}
        self._held = ExitStack()
        busy = (
            f"Session {self._session.name} is busy: another process has its kernels. Wait, or give another --session."
        )
        self._held.enter_context(project.owning(self._session.id, busy))
        sweep(project)
        self.workspace = (folder or made_workspace(project, self._session.id)).resolve()
        if self._is_made:
            self.workspace.mkdir(parents=True, exist_ok=True)
            self._held.callback(self.workspace.touch)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the session. It can be taken up again, with new kernels."""
        self.restart()
        self._held.close()

    def restart(self) -> None:
        while self._kernels:
            self._kernels.popitem()[1][1].stop()

    def interrupt(self) -> None:
        for _, kernel in list(self._kernels.values()):
            kernel.interrupt()

    def execute(
        self,
        code: str,
        language: str = "python",
        *,
        env: str | None = None,
        author: Author = Author.PERSON,
        sandbox: Sandbox | None = None,
        may_go_without: bool = False,
        file: str = "",
    ) -> Cell:
        """A model's code always has a sandbox, unless there is none and the person lets it go without."""
        if language not in ("python", "r"):
            raise UradoriError(f"There is no kernel for {language}. Use python or r.")
        sandbox = bubblewrap.require(sandbox or (Sandbox() if author is Author.MODEL else None), may_go_without)
        kernel = self._kernel(language, env, sandbox)
        kernel.count += 1
        cell = Cell(
            id=new_id(),
            run=kernel.id,
            number=kernel.count,
            language=language,
            code=code,
            file=file,
            author=author,
            folder=self.workspace.as_posix(),
            started=now(),
        )
        if self._is_made:
            self.workspace.touch()
        return logged(self._project, cell, lambda: kernel.environment, kernel.execute)

    def save(self, path: str | Path, messages: Messages = ()) -> Version:
        return save_file(self._project, self.workspace, path, session_log(self._project), messages)

    def _kernel(self, language: str, env: str | None, sandbox: Sandbox | None) -> "Kernel":
        from uradori.lab.kernels import Kernel

        terms, kernel = self._kernels.get(language, (None, None))
        if kernel and kernel.is_alive and terms == (env, sandbox):
            return kernel
        if kernel:
            self._kernels.pop(language)[1].stop()
        stage = stage_for(self._project, self.workspace, language, env, sandbox)
        kernel = Kernel(replace(stage, limits=self._limits, private=self._private), self._project)
        self._kernels[language] = (env, sandbox), kernel
        return kernel


def stage_for(project: Project, workspace: Path, language: str, env: str | None, sandbox: Sandbox | None) -> Stage:
    environment = (
        Environments(project).get(env, language)
        if env
        else probing.on_the_path(language, None if sandbox else workspace)
    )
    return Stage(workspace=workspace, environment=environment, record=project.folder, sandbox=sandbox)


def logged(project: Project, cell: Cell, environment: Callable[[], Environment], run: Callable[[Cell], Cell]) -> Cell:
    project.begin_execution(cell.id, asdict(cell), asdict(environment()))
    try:
        done = run(cell)
    except UradoriError as error:
        failed = replace(cell, status=Ending.ERROR, outputs=(Output("error", str(error)),))
        project.end_execution(cell.id, asdict(failed), asdict(environment()))
        raise
    project.end_execution(cell.id, asdict(done), asdict(environment()))
    return done


def made_workspace(project: Project, session: str) -> Path:
    return project.folder / "workspaces" / session


def sweep(project: Project) -> None:
    """Only ever inside the data folder."""
    for workspace in project.folder.glob("workspaces/*"):
        with suppress(OSError):
            if time.time() - workspace.lstat().st_mtime > KEPT_HOURS * 3600 and not project.is_owned(workspace.name):
                shutil.rmtree(workspace)
