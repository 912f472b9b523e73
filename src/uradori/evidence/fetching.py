"""From a lead to documents: by download, from a person's copy, or from the originals that the record kept of it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from uradori.checking.citations.addresses import ARXIV, address_key, doi_of_address
from uradori.core import settings, shapes
from uradori.core.claims import Obstacle, Origin, Unavailable
from uradori.core.clock import now
from uradori.core.progress import Progress, silent
from uradori.core.works import Lead, Retrieval
from uradori.documents import archives
from uradori.documents.files import Original
from uradori.documents.model import Document
from uradori.evidence.kept_sources import Source, held
from uradori.evidence.reading import Gathered, Reader
from uradori.record.project import Project
from uradori.sources.download.model import Download, Haul, Journal

if TYPE_CHECKING:
    from uradori.sources.download.browser import Browser

# A project, or the way to open one, so that a check with nothing to download makes no data folder.
Record = Project | Callable[[], Project] | None

MOST_FILES = 4  # for one address: a statistics page and three of its files
_AT_ONCE = 6
_PASSING = (Obstacle.RATE_LIMITED, Obstacle.TIMEOUT, Obstacle.SERVER_ERROR, Obstacle.OFFLINE)


class Fetcher:
    """Whatever it downloads, a project keeps. What the project kept is used again, unless `fresh`."""

    def __init__(
        self, project: Record, *, offline: bool = False, fresh: bool = False, journal: Journal | None = None
    ) -> None:
        self._record = project
        self.offline = settings.is_offline(offline)
        self.fresh = fresh
        self.reused: list[Document] = []
        self._journal = journal
        self._got: dict[str, Gathered] = {}

    @cached_property
    def project(self) -> Project | None:
        return self._record() if callable(self._record) else self._record

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.project, keep=True)

    def fetch(self, lead: Lead, about: str = "", *, most: int = MOST_FILES, seconds: float = 120) -> Gathered:
        if (known := self._known(lead)) is None:
            known = self._take(lead, self._download(lead, about, most, seconds))
        return known

    def fetch_all(self, leads: Mapping[Lead, str], progress: Progress = silent) -> dict[Lead, Gathered]:
        """Each lead with the words that its linked files should fit. The record is written from this thread only."""
        wanted = {_key(lead.url): lead for lead in leads if self._known(lead) is None}
        pool = ThreadPoolExecutor(_AT_ONCE)
        try:
            if wanted and self._browser:
                hauls = pool.map(lambda lead: self._download(lead, leads[lead], MOST_FILES, 120), wanted.values())
                for done, lead in enumerate(wanted.values()):
                    progress(f"Downloading {lead.url}", done, len(wanted))
                    self._take(lead, next(hauls))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return {lead: self._got[_key(lead.url)] for lead in leads}

    def supply(self, url: str, copy: Iterable[Original | Unavailable]) -> Gathered:
        """A person's word that a file is what stands at an address."""
        found: list[Document | Unavailable] = []
        for each in copy:
            if isinstance(each, Original):
                retrieval = Retrieval(asked=url, url="", filename=each.name, retrieved=now())
                found.append(self.reader.read(each, Origin.SUPPLIED, retrieval))
            else:
                found.append(each)
        got = _sorted_out(found)
        return self._remember(url, got) if got.documents else got

    def kept(self, url: str) -> Gathered | None:
        answer = self.project.kept_answer("download", _key(url)) if self.project else None
        if not (self.project and answer):
            return None
        if not (documents := held(self.project, shapes.load(list[Source], answer["sources"]))):
            return None
        return Gathered(
            tuple(documents), shapes.load(tuple[Unavailable, ...], answer["unavailable"]), (*answer["left"],)
        )

    @cached_property
    def _browser(self) -> "Browser":
        from uradori.sources.download.browser import Browser

        return Browser(self._journal)

    def _download(self, lead: Lead, about: str, most: int, seconds: float) -> Haul:
        from uradori.sources.download.originals import download

        return download(lead, self._browser, about=about, most=most, seconds=seconds)

    def _known(self, lead: Lead) -> Gathered | None:
        key = _key(lead.url)
        if key not in self._got and (self.offline or not self.fresh) and (kept := self.kept(lead.url)):
            # A failure is never kept as an answer: what was missing only for the moment is asked for again.
            is_passing = any(each.reason in _PASSING for each in kept.unavailable)
            is_foreign = any(each.origin is Origin.IMPORTED for each in kept.documents)
            if self.offline or not (is_passing or is_foreign):
                self._got[key] = kept
                self.reused += [each for each in kept.documents[:1] if each.origin is Origin.DOWNLOADED]
        if key not in self._got and self.offline:
            message = "It was not downloaded, because uradori is offline. Go online, or give a copy as URL=FILE."
            missing = Unavailable(lead.url, Obstacle.OFFLINE, message, lead.url, lead.description.title)
            self._got[key] = Gathered((), (missing,))
        return self._got.get(key)

    def _take(self, lead: Lead, haul: Haul) -> Gathered:
        read = [each for download in haul.downloads for each in self._read(download)]
        got, before = replace(_sorted_out([*read, *haul.unavailable]), left=tuple(haul.left)), self.kept(lead.url)
        if before is None or (got.documents and (_is_abstract(before) or not _is_abstract(got))):
            return self._remember(lead.url, got)
        # The kept copy stands. That a person's copy cannot be downloaded is no news.
        is_supplied = before.documents[0].origin is Origin.SUPPLIED
        self._got[_key(lead.url)] = before if is_supplied else replace(before, unavailable=got.unavailable)
        self.reused += [] if is_supplied else before.documents[:1]
        return self._got[_key(lead.url)]

    def _read(self, download: Download) -> Iterator[Document | Unavailable]:
        retrieval, described = download.retrieval, download.description
        is_kept = False
        for member in archives.members(download.data, retrieval.filename):
            if isinstance(member, Unavailable):
                yield replace(member, source=retrieval.asked, url=retrieval.asked)
            elif member[0] == retrieval.filename:
                original = Original(retrieval.asked, member[1], None)
                yield _own_title(self.reader.read(original, Origin.DOWNLOADED, retrieval, described))
            else:
                if self.project and not is_kept:
                    is_kept = True
                    self.project.keep_source(
                        retrieval.asked, download.data, origin=Origin.DOWNLOADED, location=retrieval.url
                    )
                inner = member[0].removeprefix(retrieval.filename).lstrip("/")
                packed = replace(
                    retrieval, filename=PurePosixPath(inner).name, part_of=retrieval.part_of or retrieval.asked
                )
                original = Original(f"{retrieval.asked}#/{inner.replace(' ', '%20')}", member[1], None)
                yield self.reader.read(original, Origin.DOWNLOADED, packed, described)

    def _remember(self, url: str, got: Gathered) -> Gathered:
        if self.project and got.documents:
            sources = [asdict(Source.of(document)) for document in got.documents]
            answer = {"sources": sources, "unavailable": list(map(asdict, got.unavailable)), "left": got.left}
            self.project.keep_answer("download", _key(url), answer)
        self._got[_key(url)] = got
        return got


def _key(url: str) -> str:
    """Each version of a preprint is an original of its own."""
    version = re.search(r"(?<=\d)v\d+", url) if ARXIV.search(url) else None
    return doi_of_address(url) or address_key(url) + (version[0] if version else "")


def _sorted_out(found: list[Document | Unavailable]) -> Gathered:
    documents = tuple(each for each in found if isinstance(each, Document))
    return Gathered(documents, tuple(each for each in found if isinstance(each, Unavailable)))


def _own_title(read: Document | Unavailable) -> Document | Unavailable:
    """A title that came without authors is a web search's guess, or a link's words."""
    if isinstance(read, Unavailable) or not read.title or read.described.authors or read.described.doi:
        return read
    return replace(read, described=replace(read.described, title=read.title))


def _is_abstract(got: Gathered) -> bool:
    return any(each.abstract_only for each in got.documents)
