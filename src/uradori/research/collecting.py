"""The documents of a job as they come in, from files and from the web, with all that did not."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from uradori.core.claims import Unavailable
from uradori.core.works import Lead
from uradori.documents.model import Document
from uradori.evidence.dossiers import NotRead
from uradori.evidence.fetching import MOST_FILES, Fetcher
from uradori.evidence.gathering import gather
from uradori.evidence.kept_sources import Source, document_of
from uradori.evidence.reading import Gathered
from uradori.jobs.running import Run
from uradori.research.caps import CapError, Caps
from uradori.research.result import Stop
from uradori.sources.download.model import Page
from uradori.sources.search import Searched, merged, search
from uradori.sources.search.merging import is_same_work

_GATHERING_SHARE = 0.7  # of the time; the rest is kept for writing and checking


@dataclass(frozen=True, slots=True)
class Got:
    sources: tuple[Source, ...] = ()
    unavailable: tuple[Unavailable, ...] = ()
    left: tuple[str, ...] = ()
    lead: Lead | None = None


class _Journal:
    """Each page is a step, so that a crash between a landing page and its PDF costs neither."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def recall(self, url: str) -> Page | None:
        page = self._run.saved(f"page {url}", _PageHead)
        if page is None:
            self._run.heed_cancel()
            return None
        data = self._run.project.step_content(self._run.job.id, f"page {url}")
        return Page(
            url=page.url, via=page.via, status=page.status, headers=page.headers, retrieved=page.retrieved, data=data
        )

    def note(self, url: str, page: Page) -> None:
        self._run.save(
            f"page {url}", _PageHead(page.url, page.via, page.status, page.headers, page.retrieved), page.data
        )


@dataclass(frozen=True, slots=True)
class _PageHead:
    url: str
    via: tuple[str, ...]
    status: int
    headers: dict[str, str]
    retrieved: str


class Collection:
    """Documents are only ever added, so a document's place in the list can be saved."""

    def __init__(self, run: Run, caps: Caps, files: Got, in_hand: Sequence[Document], offline: bool) -> None:
        self._run, self._caps, self._files, self._offline = run, caps, files, offline
        # A new Dig wants the page as it is today. The kept copy serves only if that cannot be had.
        self._fetcher = Fetcher(run.project, offline=offline, fresh=True, journal=_Journal(run))
        self._documents = {Source.of(document): document for document in in_hand}
        self._unanswered: list[Searched] = []

    @property
    def documents(self) -> list[Document]:
        sources = [*self._files.sources]
        for got in self._run.all("downloaded", Got):
            # Two addresses of one file must not pass for two sources that agree.
            sources += [each for each in got.sources if all(each.sha256 != other.sha256 for other in sources)]
        for source in sources:
            if source not in self._documents:
                self._documents[source] = document_of(self._run.project, source)
        return [self._documents[source] for source in sources]

    @property
    def searches(self) -> list[Searched]:
        return [*self._run.all("searched", Searched), *self._unanswered]

    @property
    def unavailable(self) -> tuple[Unavailable, ...]:
        missing = [each for got in (self._files, *self._run.all("downloaded", Got)) for each in got.unavailable]
        failed = {(each.source, each.reason): each for searched in self.searches for each in searched.failed}
        return tuple(dict.fromkeys([*missing, *failed.values()]))

    @property
    def downloads(self) -> int:
        """The addresses that were gone after, each file of a statistics page as one."""
        return sum(
            len({each.retrieval.asked for each in got.sources if each.retrieval} | {e.source for e in got.unavailable})
            for got in self._run.all("downloaded", Got)
        )

    def not_downloaded(self, chosen: Iterable[Lead]) -> tuple[NotRead, ...]:
        wanted = list(chosen)
        files = [NotRead(url, "", "cap") for got in self._run.all("downloaded", Got) for url in got.left]
        results = [
            NotRead(lead.url, "", "cap" if any(is_same_work(lead, each) for each in wanted) else "not-chosen")
            for lead in self.candidates()
        ]
        return (*files, *results)

    def candidates(self) -> list[Lead]:
        """The results that were not gone after yet, the newest search's first."""
        tried = [got.lead for got in self._run.all("downloaded", Got) if got.lead]
        ranks = zip_longest(*(searched.leads for searched in reversed(self.searches)))
        found = merged(lead for rank in ranks for lead in rank if lead)
        return [lead for lead in found if not any(is_same_work(lead, each) for each in tried)]

    def search(self, query: str) -> None:
        if self._run.saved(f"searched {query}", Searched) is None:
            seconds = min(30, self._seconds_left())
            self._run.progress(f"Searching for {query}", 0, 0)
            try:
                searched = self._run.wait_for(
                    lambda: search(query, offline=self._offline, seconds=seconds), self._seconds_left()
                )
            except TimeoutError:
                raise CapError(Stop.TIME_CAP) from None
            # With no service's answer there is nothing to keep, and a later sitting asks again.
            self._run.save(f"searched {query}", searched) if searched.answered else self._unanswered.append(searched)

    def download(self, lead: Lead, about: str) -> None:
        def work() -> Got:
            most = min(MOST_FILES, self.require_room())
            self._run.progress(f"Downloading {lead.url}", 0, 0)
            got = self._fetcher.fetch(lead, about, most=most, seconds=min(120, self._seconds_left()))
            return replace(self._kept(got), lead=lead)

        self._run.once(f"downloaded {lead.url}", Got, work)

    def take(self, address: str, about: str) -> None:
        """An address that the person gave, or their copy of one. No cap refuses it."""

        def work() -> Got:
            got = gather([address], self._run.project, self._run.progress, fetcher=self._fetcher, about=about)
            return replace(self._kept(got), lead=Lead(address))

        self._run.once(f"downloaded {address}", Got, work)

    def require_room(self) -> int:
        """How many downloads are left."""
        self._seconds_left()
        if self.downloads >= self._caps.downloads:
            raise CapError(Stop.DOWNLOAD_CAP)
        return self._caps.downloads - self.downloads

    def _seconds_left(self) -> float:
        if (left := _GATHERING_SHARE * self._caps.seconds - self._run.seconds) <= 0:
            raise CapError(Stop.TIME_CAP)
        return left

    def _kept(self, got: Gathered) -> Got:
        self._documents |= {Source.of(document): document for document in got.documents}
        return got_of(got)


def got_of(gathered: Gathered) -> Got:
    return Got(tuple(map(Source.of, gathered.documents)), gathered.unavailable, gathered.left)
