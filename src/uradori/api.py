"""The public Python names, which `uradori` hands out."""

from collections.abc import Iterable, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Self

from uradori.core.claims import Claim, Evidence, Kind, Obstacle, Origin, Reason, Status
from uradori.core.errors import UradoriError
from uradori.core.settings import DEFAULT_PROJECT
from uradori.documents import parse
from uradori.documents.files import read_file
from uradori.documents.model import Document
from uradori.evidence.drafts import open_draft, pasted_draft
from uradori.evidence.full_check import full_check, save_check
from uradori.evidence.gathering import Given
from uradori.evidence.results import CheckResult
from uradori.record.project import Project

if TYPE_CHECKING:
    from uradori.lab.bench import Bench
    from uradori.lab.cells import Cell
    from uradori.lab.run import Ran
    from uradori.record.artifacts import Version
    from uradori.research.result import Result
    from uradori.review.findings import Review

__all__ = [
    "CheckResult",
    "Claim",
    "Document",
    "Evidence",
    "Kind",
    "Obstacle",
    "Origin",
    "Reason",
    "Status",
    "UradoriError",
    "check",
    "check_text",
    "open_project",
    "read",
]

Sources = Given | Iterable[Given]


def read(path: str | PathLike[str]) -> Document:
    """One file as a document. Raises `UradoriError` if it cannot be read."""
    file = Path(path)
    return parse(read_file(file, file.name), file.name)


def check(draft: str | PathLike[str], sources: Sources = (), *, offline: bool = False) -> CheckResult:
    """Checks a draft file against documents, files, folders, ZIP files and addresses, and against what it cites."""
    return full_check([open_draft(fspath(draft))], _several(sources), offline=offline)[0]


def check_text(text: str, sources: Sources = (), *, offline: bool = False) -> CheckResult:
    """Checks text, read as Markdown. The claims' positions index `text`."""
    return full_check([pasted_draft(text)], _several(sources), offline=offline)[0]


class OpenProject:
    """A project in the data folder. What is done through it is kept."""

    def __init__(self, record: Project) -> None:
        self._record = record
        self._bench: Bench | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._bench:
            self._bench.close()
        self._record.close()

    def run(
        self, file: str | PathLike[str], args: Sequence[str] = (), *, save: Sequence[str] = (), env: str | None = None
    ) -> "Ran":
        """Runs a script or a notebook in the current folder, and saves what it writes."""
        from uradori.lab.run import Options, run

        if self._bench and fspath(file).lower().endswith(".ipynb"):
            self._bench.close()
            self._bench = None
        return run(
            self._record, Path(file), args, Options(save=(save,) if isinstance(save, str) else tuple(save), env=env)
        )

    def execute(self, code: str, language: str = "python", *, env: str | None = None, sandbox: bool = False) -> "Cell":
        """Runs one cell in the session's kernel, in the current folder. A failure is in `status`, and is not raised."""
        from uradori.lab.bench import Bench
        from uradori.lab.sandbox import Sandbox

        self._bench = self._bench or Bench(self._record, Path.cwd())
        return self._bench.execute(code, language.lower(), env=env, sandbox=Sandbox() if sandbox else None)

    def interrupt(self) -> None:
        """Stops the running cell, from another thread. The kernel keeps its state."""
        if self._bench:
            self._bench.interrupt()

    def restart(self) -> None:
        if self._bench:
            self._bench.restart()

    def save(self, file: str | PathLike[str]) -> "Version":
        """Saves a file of the current folder, with its provenance if the session's code wrote it."""
        from uradori.lab.cells import session_log
        from uradori.lab.provenance import save_file

        return save_file(self._record, Path.cwd().resolve(), Path(file), session_log(self._record))

    def review(self, ref: str | None = None, *, model: str | None = None, offline: bool = False) -> "Review":
        """Reviews one version, or else the session's work. A review that fails says so in `outcome`."""
        from uradori.research.dig import models
        from uradori.review.reviewer import review, version_for

        version = version_for(self._record, ref) if ref else None
        return review(self._record, models(model, None, offline)[1], version, offline=offline)

    def dig(
        self,
        question: str,
        sources: Sources = (),
        *,
        model: str | None = None,
        web: bool = False,
        offline: bool = False,
    ) -> "Result":
        """Answers from `sources` or, with none, from the web; checks the answer and saves it."""
        from uradori.research.dig import dig

        return dig(self._record, question, _several(sources), model, web=web, offline=offline)

    def check(
        self, draft: str | PathLike[str], sources: Sources = (), *, offline: bool = False, refresh: bool = False
    ) -> CheckResult:
        """Checks a file or a REF, and keeps the draft, the sources and the result."""
        opened = open_draft(fspath(draft), self._record)
        [result] = full_check([opened], _several(sources), self._record, keep=True, offline=offline, refresh=refresh)
        save_check(self._record, opened, result)
        return result


def open_project(
    name: str = DEFAULT_PROJECT, *, session: str | None = None, data_dir: str | PathLike[str] | None = None
) -> OpenProject:
    """Opens a project, which need not exist yet. The session is the working folder's unless named."""
    return OpenProject(Project(name, session=session, data_dir=data_dir))


def _several(sources: Sources) -> Iterable[Given]:
    return [sources] if isinstance(sources, Document | str | PathLike) else sources
