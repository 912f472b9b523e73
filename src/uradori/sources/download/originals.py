"""From an address or a DOI to the bytes of the original."""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from urllib.parse import urlsplit

from uradori.checking.citations.addresses import doi_of_address
from uradori.core.claims import Obstacle, Unavailable
from uradori.core.errors import UnreachedError
from uradori.core.works import Description, Lead, Retrieval
from uradori.sources.download import walls
from uradori.sources.download.attachments import Attachment, attachments
from uradori.sources.download.browser import Browser
from uradori.sources.download.model import Download, Haul, Page
from uradori.sources.download.naming import filename_of
from uradori.sources.download.open_copies import indexed_copies, known_copies
from uradori.sources.download.view import View, is_html
from uradori.sources.services import DOI, doi_path

_MOST_TRIED = 6  # addresses, for one work
# A failure that may pass tells more than that some other copy is gone.
_TELLING = (Obstacle.RATE_LIMITED, Obstacle.TIMEOUT, Obstacle.PAYWALL, Obstacle.BOT_CHALLENGE, Obstacle.TOO_LARGE)


def download(lead: Lead, browser: Browser, *, about: str = "", most: int = 4, seconds: float = 120) -> Haul:
    """The work and, for a statistics page, the files that it links: `most` in all, those first that fit `about`.

    Raises nothing for what a server does.
    """
    return _Attempt(lead, browser, time.monotonic() + seconds).haul(about, most)


class _Attempt:
    def __init__(self, lead: Lead, browser: Browser, deadline: float) -> None:
        doi = lead.description.doi or doi_of_address(lead.url)
        self._lead = replace(lead, description=replace(lead.description, doi=doi))
        self._browser, self._deadline = browser, deadline
        self._tried: set[str] = set()
        self._failures: dict[str, UnreachedError] = {}
        self._landing: View | None = None  # the work's own page, which is not its full text

    def haul(self, about: str, most: int) -> Haul:
        for url in self._addresses():
            if len(self._tried) < _MOST_TRIED and (found := self._full_text(url)):
                page, view = found
                haul = Haul([self._kept(page, view or self._landing)])
                if view and not view.first("citation_title"):
                    self._add_attachments(haul, attachments(view, about), most - 1)
                return haul
        description = self._lead.description.filled(self._landing.description if self._landing else Description())
        missing = _unavailable(self._lead.url, self._why_not(), description)
        if self._landing and walls.has_abstract(self._landing):
            abstract = self._kept(self._landing.page, self._landing, abstract_only=True)
            return Haul([abstract], [replace(missing, message=f"Abstract only. {missing.message}")])
        return Haul([], [missing])

    def _addresses(self) -> Iterator[str]:
        """The publisher's own text comes before an index's copy, which may be a manuscript."""
        yield from known_copies(self._lead)
        yield self._lead.url
        if doi := self._lead.description.doi or (self._landing.description.doi if self._landing else ""):
            yield from indexed_copies(doi)

    def _full_text(self, url: str) -> tuple[Page, View | None] | None:
        found = self._visit(url)
        if found is None or (view := found[1]) is None:
            return found
        if url != self._lead.url and not view.bears(self._lead.description.title):
            # A repository that has lost a copy may show its search page.
            return None
        pdf = view.absolute(view.first("citation_pdf_url"))
        is_scholarly = bool(view.first("citation_title", "citation_doi") or self._lead.description.doi)
        is_landing = bool(pdf) or walls.is_paywalled(view) or (is_scholarly and walls.has_abstract(view))
        if not is_landing:
            return found
        self._landing = self._landing or view
        if pdf and (file := self._visit(pdf)) and file[1] is None:
            return file
        if walls.is_full_text(view) or not (walls.has_abstract(view) or walls.is_paywalled(view) or view.size < 3000):
            return found
        if walls.is_paywalled(view):
            self._failures[url] = walls.paywall()
        return None

    def _visit(self, url: str) -> tuple[Page, View | None] | None:
        if url in self._tried:
            return None
        self._tried.add(url)
        try:
            return self._open(url)
        except UnreachedError as error:
            self._failures[url] = error
            return None

    def _open(self, url: str, refreshes: int = 2) -> tuple[Page, View | None]:
        doi = doi_of_address(url)
        page = self._browser.get(DOI.url + doi_path(doi) if doi else url, self._deadline)
        view = View(page) if is_html(page) else None
        if view and view.refresh and refreshes and page.status == 200 and not walls.is_challenge(page, view):
            return self._open(view.refresh, refreshes - 1)
        if wall := walls.wall(page, view):
            raise wall
        return page, view

    def _why_not(self) -> UnreachedError:
        failures = sorted(self._failures.items(), key=lambda failure: failure[0] != self._lead.url)
        telling = [error for _, error in failures if error.reason in _TELLING]
        none_open = UnreachedError("No open full text was found. Get it, and give that file.", Obstacle.NO_TEXT)
        own = self._failures.get(self._lead.url)
        is_own_final = own is not None and own.reason is not Obstacle.NOT_FOUND
        return next(iter([*([own] if own and is_own_final else []), *telling, *(e for _, e in failures)]), none_open)

    def _kept(self, page: Page, view: View | None, abstract_only: bool = False) -> Download:
        lead, own = self._lead.description, view.description if view else Description()
        # A web search's title and date are guesses. A registry's are not.
        description = lead.filled(own) if lead.doi else own.filled(lead)
        addresses = [*page.via, *([view.page.url] if view else []), *([f"https://doi.org/{lead.doi}"] * bool(lead.doi))]
        retrieval = replace(_retrieval(self._lead.url, page), addresses=tuple(addresses), abstract_only=abstract_only)
        if not (description.publisher or description.container):
            description = replace(description, publisher=(urlsplit(page.url).hostname or "").removeprefix("www."))
        return Download(page.data, retrieval, description)

    def _add_attachments(self, haul: Haul, linked: list[Attachment], most: int) -> None:
        of_page = haul.downloads[0].description
        haul.left = [each.url for each in linked[most:]]
        for each in islice(linked, most):
            # The page's date is not the file's: one page links the files of many years.
            description = Description(
                title=each.words,
                publisher=of_page.publisher,
                container=of_page.title,
                type="dataset" if each.is_table else "report",
            )
            try:
                page, view = self._open(each.url)
            except UnreachedError as error:
                haul.unavailable.append(_unavailable(each.url, error, description))
                continue
            if view is None:
                retrieval = replace(_retrieval(each.url, page), part_of=self._lead.url)
                haul.downloads.append(Download(page.data, retrieval, description))


def _retrieval(asked: str, page: Page) -> Retrieval:
    modified = page.headers.get("last-modified", "")
    return Retrieval(asked=asked, url=page.url, filename=filename_of(page), retrieved=page.retrieved, modified=modified)


def _unavailable(url: str, error: UnreachedError, description: Description) -> Unavailable:
    return Unavailable(url, error.reason, str(error), url, description.title, description.doi)
