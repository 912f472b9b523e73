"""From an address to a whole reply: redirects, robots.txt and the guard against private addresses."""

import re
import threading
import time
from collections import defaultdict
from typing import TYPE_CHECKING

from uradori.core import settings
from uradori.core.claims import Obstacle
from uradori.core.clock import now
from uradori.core.errors import UnreachedError
from uradori.sources import pacing, private, transport
from uradori.sources.download.model import Journal, Page
from uradori.sources.services import DOI, EUROPEPMC
from uradori.sources.transport import Terms

if TYPE_CHECKING:
    import httpx2
    from protego import Protego

_MOST_REDIRECTS = 12
_INTERVAL = 0.5  # seconds between requests to a public host
_SERVED = ((DOI, r"/10\.\d+/[^?]+"), (EUROPEPMC, r"/PMC\d+/fullTextXML"))
_ROBOTS_BYTES = 2_000_000
_KEPT_HEADERS = ("content-type", "content-disposition", "last-modified", "cf-mitigated", "x-amzn-waf-action")


class Browser:
    """For one check or one job: it remembers each site's robots.txt for that long."""

    def __init__(self, journal: Journal | None = None) -> None:
        self._journal = journal
        self._most_bytes = int(settings.number("URADORI_DOWNLOAD_MB", 50) * 1_000_000)
        self._seconds = settings.number("URADORI_DOWNLOAD_TIMEOUT", 60)
        self._robots: dict[str, Protego | UnreachedError] = {}
        self._robots_locks: dict[str, threading.RLock] = defaultdict(threading.RLock)

    def get(self, url: str, deadline: float) -> Page:
        """A reply of any status. Raises `UnreachedError` when there is none."""
        return self._page(url, min(deadline, time.monotonic() + self._seconds), is_robots=False)

    def _page(self, url: str, deadline: float, *, is_robots: bool) -> Page:
        if self._journal and (page := self._journal.recall(url)):
            return page
        asked = [url]
        # One client for the chain, for some sites redirect until their cookie comes back.
        with transport.client() as client:
            while True:
                request = _request(client, asked[-1])
                answer = transport.exchange(client, request, self._terms(request.url, deadline, is_robots))
                if not answer.redirect:
                    break
                if len(asked) > _MOST_REDIRECTS or asked.count(answer.redirect) > 1:
                    raise UnreachedError("The site redirects without end. Try it in a browser.", Obstacle.SERVER_ERROR)
                asked.append(answer.redirect)
        headers = {name: answer.headers[name] for name in _KEPT_HEADERS if name in answer.headers}
        page = Page(
            url=asked[-1], via=(*asked[:-1],), status=answer.status, headers=headers, retrieved=now(), data=answer.data
        )
        if self._journal and page.status < 500 and page.status not in (408, 429):
            self._journal.note(url, page)
        return page

    def _terms(self, url: "httpx2.URL", deadline: float, is_robots: bool) -> Terms:
        host = f"{url.scheme}://{url.netloc.decode()}"
        # A service's address is the person's own setting, and an interface for programs.
        service = next((each for each, path in _SERVED if re.fullmatch(re.escape(each.url) + path, str(url))), None)
        guarded = service is None and not private.is_allowed(str(url))
        interval = service.interval if service else _INTERVAL if guarded else 0
        if service is None and not is_robots:
            rules = self._rules(host, deadline)
            if not rules.can_fetch(str(url), "uradori"):
                message = "The site's robots.txt asks programs not to fetch it. Save it yourself, and give that file."
                raise UnreachedError(message, Obstacle.ROBOTS)
            interval = max(interval, rules.crawl_delay("uradori") or 0)
            if interval > pacing.LONGEST_WAIT:
                # Too long to sit out: this request goes, and those that come too soon after it are refused.
                pacing.wait_for_turn(f"delay {host}", "The site", 0, 0)
                pacing.hold(f"delay {host}", interval)
                interval = 0
        return Terms(
            host=service.pace if service else host,
            title=url.host,
            interval=interval,
            seconds=deadline - time.monotonic(),
            most_bytes=_ROBOTS_BYTES if is_robots else self._most_bytes,
            guarded=guarded,
            page="" if service else f"{host}{url.raw_path.decode()}",
        )

    def _rules(self, host: str, deadline: float) -> "Protego":
        with self._robots_locks[host]:
            if host not in self._robots:
                self._robots[host] = self._read_rules(host, deadline)
        if isinstance(rules := self._robots[host], UnreachedError):
            raise rules
        return rules

    def _read_rules(self, host: str, deadline: float) -> "Protego | UnreachedError":
        from protego import Protego

        try:
            page = self._page(f"{host}/robots.txt", deadline, is_robots=True)
        except UnreachedError as error:
            return Protego.parse("") if error.reason in (Obstacle.TOO_LARGE, Obstacle.SERVER_ERROR) else error
        # RFC 9309: a file that is refused or absent allows all, and one that a server fails on allows nothing.
        if page.status >= 500 and "cf-mitigated" not in page.headers:
            message = f"The site answered HTTP {page.status} for its robots.txt. Try again later."
            return UnreachedError(message, transport.obstacle_of(page.status))
        return Protego.parse(page.data.decode("utf-8-sig", "replace") if page.status == 200 else "")


def _request(client: "httpx2.Client", url: str) -> "httpx2.Request":
    import httpx2

    try:
        request = client.build_request("GET", url)
        if request.url.scheme in ("http", "https") and request.url.host and (request.url.port or 0) < 2**16:
            return request
    except (httpx2.InvalidURL, UnicodeError):
        pass
    raise UnreachedError("It is not a web address, or leads to something that is none. Check it.", Obstacle.NOT_FOUND)
