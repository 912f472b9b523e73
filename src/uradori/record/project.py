"""A project as one session sees it: what the layers above know of the record."""

import copy
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from uradori.core import settings
from uradori.core.claims import Origin
from uradori.record import answers, artifacts, events, jobs, locks, sources
from uradori.record.artifacts import Author, Version
from uradori.record.blobs import Content
from uradori.record.jobs import Job
from uradori.record.sessions import Scope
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

    def keep_answer(self, kind: str, asked: str, data: Mapping[str, object]) -> None:
        answers.keep(self._store, self._scope, kind, asked, data)

    def kept_answer(self, kind: str, asked: str) -> dict[str, Any] | None:
        """The newest one. The earlier ones stay on record."""
        return answers.newest(self._store, self._scope, kind, asked)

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

    def artifacts(self) -> list[Version]:
        return artifacts.latest(self._store, self._scope)

    def versions(self, name: str) -> list[Version]:
        return artifacts.history(self._store, self._scope, name)

    def resolve(self, ref: str) -> Version:
        return artifacts.resolve(self._store, self._scope, ref)

    def parts(self, version: Version) -> dict[str, Any]:
        """Those of a version's messages, log, environment and inputs that it has."""
        return artifacts.parts_of(self._store, version)

    def add_event(self, version: Version, kind: str, data: Mapping[str, object]) -> None:
        events.add(self._store, version.id, kind, data)

    def events(self, version: Version, kind: str) -> list[dict[str, Any]]:
        """Oldest first."""
        return events.listed(self._store, version.id, kind)

    def is_generated(self, sha256: str) -> bool:
        return artifacts.is_generated(self._store, sha256)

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

    def owning(self, job: str) -> AbstractContextManager[None]:
        """Raises if another process owns the job."""
        return locks.owning(self._store.folder, job)

    def is_owned(self, job: str) -> bool:
        return locks.is_owned(self._store.folder, job)
