"""Where a model works: a session, its folder and its kernels, and the files that it may read there."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from pathlib import Path
from threading import Event

from uradori.core.claims import Origin, Unavailable
from uradori.core.errors import UradoriError
from uradori.core.works import Lead
from uradori.documents.files import Original, originals
from uradori.documents.model import Document
from uradori.evidence.fetching import Fetcher
from uradori.evidence.gathering import is_online, nothing_read
from uradori.evidence.kept_sources import document_of
from uradori.evidence.reading import Gathered, Reader, with_true_origin
from uradori.lab.bench import Bench, made_workspace
from uradori.lab.capture import NO_DATA
from uradori.lab.cells import session_log
from uradori.lab.paths import hash_of
from uradori.lab.sandbox import MASKED
from uradori.llm.exchange import Model
from uradori.record.artifacts import Author
from uradori.record.project import Project
from uradori.review.messages import messages_of
from uradori.tools.permissions import Grant, Need, Permissions, RefusedError

_MOST_FILES = 2000


@dataclass(slots=True, kw_only=True)
class Desk:
    project: Project
    folder: Path | None  # None for a workspace of uradori's making
    permissions: Permissions
    model: Model | None = None
    reviewer: Model | None = None
    offline: bool = False
    agent: str | None = None  # an outside one, which has other ways to write files
    page_tokens: int = 20_000
    stop: Event = field(default_factory=Event)
    pages: dict[str, list[str]] = field(default_factory=dict)
    _opened: int = field(default_factory=time.time_ns)
    _bench: Bench | None = None
    _kernels_since: int = 0

    @property
    def workspace(self) -> Path:
        if self.folder:
            return self.folder.resolve()
        made = made_workspace(self.project, self.project.session().id).resolve()
        if not made.exists():
            self._furnish(made)
        made.touch()
        return made

    @property
    def bench(self) -> Bench:
        self._kernels_since = self._kernels_since or time.time_ns()
        self._bench = self._bench or Bench(self.project, self.workspace)
        return self._bench

    def interrupt(self) -> None:
        """From any thread."""
        self.stop.set()
        if self._bench:
            self._bench.interrupt()

    def close(self) -> None:
        if self._bench:
            self._bench.close()
            self._bench = None

    def readable(self, given: str) -> Path:
        """Resolved, and inside the workspace or a folder that the person grants."""
        path = (self.workspace / os.path.expanduser(given)).resolve()  # noqa: PTH111
        if self._is_secret(path):
            raise UradoriError(f"{given} may hold keys or the record itself, and is never shown to a model.")
        if not self._is_allowed(path):
            folder = str(path if path.is_dir() else path.parent)
            self.permissions.require(Grant(Need.FOLDER, folder), folder)
        return path

    def writable(self, given: str) -> Path:
        path = (self.workspace / given).resolve()
        if not path.is_relative_to(self.workspace) or path == self.workspace or self._is_secret(path):
            raise UradoriError(f"{given} lies outside the workspace. Give a relative path.")
        if any(part.startswith(".") for part in path.relative_to(self.workspace).parts):
            raise UradoriError(f"{given} is a hidden file, which other programs may obey. Choose another name.")
        return path

    def files_in(self, path: Path) -> Iterator[Path]:
        """Code in the sandbox can leave links that lead anywhere."""
        for folder, folders, names in os.walk(path) if path.is_dir() else [(str(path.parent), [], [path.name])]:
            folders[:] = sorted(name for name in folders if not name.startswith((".", "__pycache__")))
            for file in (Path(folder, name) for name in sorted(names) if not name.startswith(".") or not path.is_dir()):
                if self._is_allowed(file.resolve()) and not self._is_secret(file.resolve()):
                    yield file

    def name_of(self, path: Path) -> str:
        return (path.relative_to(self.workspace) if path.is_relative_to(self.workspace) else path).as_posix()

    def sources(self, given: Sequence[str], about: str = "") -> Gathered:
        """Files, folders, addresses and the hashes of what was read before, all kept as originals."""
        found: list[Document | Unavailable] = []
        for each in given:
            found += self._fetched(each, about) if is_online(each) else self._read_before(each) or self._read(each)
        got = Gathered(
            tuple(e for e in found if isinstance(e, Document)), tuple(e for e in found if isinstance(e, Unavailable))
        )
        if given and not got.documents:
            raise nothing_read(got.unavailable)
        return got

    def doubt_if_new(self, path: Path, sha256: str) -> None:
        """An outside agent writes files with tools of its own, so one that appears while it is connected may be its."""
        with suppress(OSError):
            if self.agent and path.stat().st_ctime_ns > self._opened and not self.is_known(sha256):
                self.project.doubt(sha256, f"It appeared while {self.agent} was connected.")

    def is_known(self, sha256: str) -> bool:
        written = (file.sha256 for cell in session_log(self.project) for file in cell.writes)
        return sha256 in written or any(each.sha256 == sha256 for each in self.project.sources())

    def _fetched(self, url: str, about: str) -> list[Document | Unavailable]:
        """An address that the model made up could carry data away."""
        told = (each for each in messages_of(self.project) if each.role == "user" and not each.thread)
        is_told = any(url in each.text for each in told) or any(
            url in each.data["urls"] for each in self.project.entries("found")
        )
        if not (self.agent or is_told or self.offline):
            self.permissions.require(Grant(Need.NETWORK), url)
        url = url if "://" in url else f"https://doi.org/{url.removeprefix('doi:')}"
        got = Fetcher(self.project, offline=self.offline).fetch(Lead(url), about)
        return [*got.documents, *got.unavailable]

    def _read_before(self, sha256: str) -> list[Document | Unavailable]:
        read = [source for each in messages_of(self.project) for source in each.sources if len(sha256) >= 12]
        return [
            with_true_origin(document_of(self.project, e), self.project) for e in read if e.sha256.startswith(sha256)
        ][-1:]  # type: ignore[return-value]

    def _read(self, given: str) -> list[Document | Unavailable]:
        files = list(self.files_in(self.readable(given)))
        if len(files) > _MOST_FILES:
            raise UradoriError(f"{given} holds {len(files):,} files, and the limit is {_MOST_FILES:,}. Name fewer.")
        written = {file.sha256 for cell in session_log(self.project) for file in cell.writes}
        found: list[Document | Unavailable] = []
        for file in files:
            self.doubt_if_new(file, sha256 := hash_of(file) or "")
            # What the session's code wrote counts as an output. A ZIP file's members are worth what it is.
            is_ours = sha256 in written or self.project.is_generated(sha256) or not self.is_the_persons(file, sha256)
            versions = self.project.with_content(sha256)
            is_foreign = versions and all(self.project.standing(each.id) == "imported" for each in versions)
            origin = Origin.GENERATED if is_ours else Origin.IMPORTED if is_foreign else Origin.SUPPLIED
            for each in originals([file]):
                if isinstance(each, Original):
                    named = replace(each, name=self.name_of(file.parent / each.name))
                    found.append(Reader(self.project, keep=True).read(named, origin))
                else:
                    found.append(each)
        return found

    def is_the_persons(self, file: Path, sha256: str, changed: int = 0) -> bool:
        """Code can write where and when no log sees it: in a cache, or from a thread after its cell has ended."""
        if not file.is_relative_to(self.workspace) or not (changed or file.is_file()):
            return True
        if any(each.author is Author.PERSON for each in self.project.with_content(sha256)):
            return True
        if NO_DATA.intersection(Path(self.name_of(file.resolve())).parts):
            return False
        if not self._kernels_since or (changed or file.stat().st_ctime_ns) < self._kernels_since:
            return True
        if any(each.sha256 == sha256 and each.origin is not Origin.GENERATED for each in self.project.sources()):
            return True
        try:
            return bool(self.permissions.approved("source", self.name_of(file)))
        except RefusedError:
            return False

    def _is_allowed(self, path: Path) -> bool:
        folders = [grant.folder for grant in self.permissions.held() if grant.need is Need.FOLDER]
        return path.is_relative_to(self.workspace) or any(path.is_relative_to(each) for each in folders)

    def _is_secret(self, path: Path) -> bool:
        record = self.project.folder.resolve()
        is_record = path.is_relative_to(record) and not (self.folder is None and path.is_relative_to(self.workspace))
        return is_record or any(fnmatch(path.name, pattern) for pattern in MASKED)

    def _furnish(self, made: Path) -> None:
        """A workspace that was swept away gets the session's saved files back."""
        made.mkdir(parents=True)
        session = self.project.session().name
        for version in (each for each in self.project.artifacts() if each.session == session):
            (made / version.name).parent.mkdir(parents=True, exist_ok=True)
            with (made / version.name).open("wb") as file:
                file.writelines(self.project.stream(version.sha256))
