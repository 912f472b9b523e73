"""A project as one session sees it: what the layers above know of the record."""

import copy
import os
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, BinaryIO, Self

from uradori.core import settings
from uradori.core.claims import Origin
from uradori.record import (
    answers,
    artifacts,
    backups,
    deletion,
    entries,
    events,
    executions,
    imports,
    jobs,
    locks,
    sessions,
    sources,
    transfer,
    verifying,
)
from uradori.record.artifacts import Author, Version
from uradori.record.blobs import Content
from uradori.record.entries import Entry
from uradori.record.jobs import Job
from uradori.record.sessions import Scope, Session
from uradori.record.sources import ParseKey, Source
from uradori.record.store import Store


class Project:
    """Every method that writes has made its work durable by the time it returns."""

    def __init__(
        self,
        name: str = settings.DEFAULT_PROJECT,
        *,
        session: str | None = None,
        data_dir: str | os.PathLike[str] | None = None,
    ) -> None:
        self.name = name
        self._scope = Scope.here(name, session)
        self._store = Store(settings.data_folder(data_dir))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    @property
    def folder(self) -> Path:
        return self._store.folder

    def in_session(self, session: str) -> Self:
        """The same open project, as another of its sessions sees it."""
        other = copy.copy(self)
        other._scope = replace(self._scope, session=session)
        return other

    def twin(self) -> Self:
        """The same project and session over a connection of its own, for another thread."""
        other = copy.copy(self)
        other._store = Store(self.folder)
        return other

    def session(self) -> Session:
        return sessions.current(self._store, self._scope)

    def sessions(self) -> list[Session]:
        return sessions.listed(self._store, self._scope)

    def projects(self) -> list[str]:
        return sessions.projects(self._store)

    def holds(self, sha256: str) -> bool:
        return self._store.holds(sha256)

    def read(self, sha256: str) -> bytes:
        return self._store.read(sha256)

    def stream(self, sha256: str) -> Iterator[bytes]:
        return self._store.stream(sha256)

    def keep_source(self, name: str, content: Content, *, origin: Origin = Origin.SUPPLIED, location: str = "") -> str:
        """Keeps an original, once for each place that it came from, and gives its hash."""
        return sources.keep(self._store, self._scope, name, content, origin, location or name)

    def sources(self) -> list[Source]:
        return sources.listed(self._store, self._scope)

    def source(self, sha256: str) -> Source:
        """The source whose hash is, or starts with, `sha256`."""
        return sources.find(self._store, self._scope, sha256)

    def keep_parse(self, key: ParseKey, parse: bytes) -> None:
        sources.keep_parse(self._store, key, parse)

    def kept_parse(self, key: ParseKey) -> bytes | None:
        return sources.kept_parse(self._store, key)

    def parse_suffixes(self, sha256: str, parser: str) -> list[str]:
        return sources.parse_suffixes(self._store, sha256, parser)

    def size_of(self, sha256: str) -> int:
        return sum(size for (size,) in self._store.rows("SELECT size FROM blobs WHERE sha256 = ?", sha256))

    def keep_answer(self, kind: str, asked: str, data: Mapping[str, object]) -> None:
        answers.keep(self._store, self._scope, kind, asked, data)

    def kept_answer(self, kind: str, asked: str) -> dict[str, Any] | None:
        """The newest one. The earlier ones stay on record."""
        found = answers.newest(self._store, self._scope, kind, asked)
        # An imported download is marked as such. A registry's answer has no such mark, and so does not count.
        return None if found and found.get("imported") and kind != "download" else found

    def save_artifact(
        self,
        name: str,
        content: Content,
        *,
        author: Author,
        inputs: Iterable[tuple[str, str]] = (),
        messages: Sequence[Mapping[str, object]] = (),
    ) -> Version:
        """Adds a version. `inputs` are the (path, sha256) pairs that it was made from."""
        parts = {"inputs": [{"path": path, "sha256": sha256} for path, sha256 in inputs], "messages": messages}
        return artifacts.save(self._store, self._scope, name, content, Author(author), parts)

    def save_version(
        self, name: str, content: Content, author: Author, parts: Mapping[str, object], copy_of: str = ""
    ) -> Version:
        """Adds a version with any of the parts that `parts` gives back."""
        return artifacts.save(self._store, self._scope, name, content, author, parts, copy_of)

    def rename(self, version: Version, name: str) -> None:
        artifacts.rename(self._store, version, name)

    def newest_of(self, version: Version) -> Version:
        return artifacts.newest_of(self._store, self._scope, version)

    def with_content(self, sha256: str) -> list[Version]:
        return artifacts.with_content(self._store, self._scope, sha256)

    def made_from(self, sha256: str) -> list[Version]:
        """The versions that have these bytes among their inputs."""
        return artifacts.made_from(self._store, self._scope, sha256)

    def artifacts(self) -> list[Version]:
        return artifacts.latest(self._store, self._scope)

    def versions(self, name: str) -> list[Version]:
        return artifacts.history(self._store, self._scope, name)

    def resolve(self, ref: str) -> Version:
        return artifacts.resolve(self._store, self._scope, ref)

    def parts(self, version: Version, *only: str) -> dict[str, Any]:
        """Those of a version's messages, log, environment and inputs that it has."""
        return artifacts.parts_of(self._store, version, only or artifacts.PARTS)

    def add_event(self, version: Version, kind: str, data: Mapping[str, object]) -> None:
        events.add(self._store, version.id, kind, data)

    def events(self, version: Version, kind: str) -> list[dict[str, Any]]:
        """Oldest first."""
        return events.listed(self._store, version.id, kind)

    def is_generated(self, sha256: str) -> bool:
        return artifacts.is_generated(self._store, sha256)

    def doubt(self, sha256: str, why: str) -> None:
        """Bytes that a model may have written count as its own, until a person saves them."""
        if not self.is_generated(sha256):
            self.add_project_entry("doubt", {"why": why}, about=sha256)

    def add_entry(self, kind: str, data: Mapping[str, object], about: str = "") -> str:
        return entries.add(self._store, self._scope, kind, about, data, in_session=True)

    def entries(self, kind: str) -> list[Entry]:
        """The session's, oldest first."""
        return entries.of_session(self._store, self._scope, kind)

    def add_project_entry(self, kind: str, data: Mapping[str, object], about: str = "") -> str:
        return entries.add(self._store, self._scope, kind, about, data, in_session=False)

    def project_entries(self, kind: str, about: str | None = None) -> list[Entry]:
        """The project's own and those of all its sessions, oldest first."""
        return entries.of_project(self._store, self._scope, kind, about)

    def entry_count(self) -> int:
        """It grows whenever anything is said or decided in the session."""
        return entries.count(self._store, self._scope)

    def entries_having(self, kind: str, words: str) -> list[Entry]:
        return entries.having(self._store, self._scope, kind, words)

    def begin_execution(self, id: str, data: Mapping[str, object], environment: Mapping[str, object]) -> None:
        executions.begin(self._store, self._scope, id, data, environment)

    def end_execution(self, id: str, data: Mapping[str, object], environment: Mapping[str, object]) -> None:
        executions.end(self._store, id, data, environment)

    def keep_input(self, execution: str, content: BinaryIO) -> str:
        return executions.keep_input(self._store, execution, content)

    def executions(self) -> list[dict[str, Any]]:
        """The session's, oldest first."""
        return executions.listed(self._store, self._scope)

    def execution(self, id: str) -> dict[str, Any] | None:
        return executions.find(self._store, id)

    def has_executions(self) -> bool:
        return bool(executions.listed(self._store, self._scope, most=1))

    def environment_of(self, execution: str) -> dict[str, Any]:
        return executions.environment_of(self._store, execution)

    def executions_beside(self, execution: str) -> list[int | None]:
        return executions.beside(self._store, execution)

    def damage(self) -> list[verifying.Damage]:
        return verifying.damage_in(self._store)

    def back_up(self, target: Path) -> int:
        return backups.back_up(self._store, target)

    def steady(self) -> AbstractContextManager[object]:
        """Inside it, all reads are of one moment. Nothing may be written."""
        return self._store.steady()

    def rows(self) -> transfer.Rows:
        return transfer.rows_of(self._store, self._scope)

    def merge(
        self,
        rows: transfer.Rows,
        blobs: Mapping[str, Callable[[], AbstractContextManager[IO[bytes]]]],
        withheld: Iterable[str],
        trusted: Container[str],
    ) -> int:
        return transfer.merge(self._store, self._scope, rows, blobs, withheld, trusted)

    def standing(self, id: str) -> str:
        """Of a version or a job: "own", "imported" or "trusted"."""
        return imports.standing(self._store, id)

    def origin_here(self, sha256: str, name: str, url: str) -> Origin:
        return imports.origin_here(self._store, self._scope, sha256, name, url)

    def holders(self, sha256: str) -> list[str]:
        return deletion.holders(self._store, sha256)

    def delete_artifact(self, version: Version) -> int:
        return deletion.delete_artifact(self._store, version)

    def delete_session(self, session: Session) -> int:
        return deletion.delete_session(self._store, session.id)

    def delete(self) -> int:
        return deletion.delete_project(self._store, self._scope.project)

    def start_job(self, kind: str, request: Mapping[str, object]) -> str:
        return jobs.start(self._store, self._scope, kind, request)

    def save_step(self, job: str, name: str, data: Mapping[str, object], content: bytes | None = None) -> None:
        """Safe to repeat: the first data saved under a name stands."""
        jobs.save_step(self._store, job, name, data, content)

    def step_names(self, job: str) -> list[str]:
        return jobs.step_names(self._store, job)

    def step_content(self, job: str, name: str) -> bytes:
        return jobs.step_content(self._store, job, name)

    def steps(self, job: str) -> dict[str, dict[str, Any]]:
        """The saved steps by name, in the order in which they ended."""
        return jobs.steps(self._store, job)

    def finish_job(self, job: str, result: Mapping[str, object]) -> None:
        jobs.finish(self._store, job, result)

    def job(self, job: str) -> Job:
        """The job whose id is, or starts with, `job`."""
        return jobs.find(self._store, self._scope, job)

    def jobs(self, kind: str) -> list[Job]:
        return jobs.listed(self._store, self._scope, kind)

    def owning(self, job: str, when_busy: str = "") -> AbstractContextManager[None]:
        """Raises if another process owns the job or the session."""
        return locks.owning(self._store.folder, job, when_busy)

    def is_owned(self, job: str) -> bool:
        return locks.is_owned(self._store.folder, job)
