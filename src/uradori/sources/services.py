"""Asking an outside service. Found, absent and "could not ask" are kept apart."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote

from uradori.core import settings
from uradori.core.claims import Obstacle
from uradori.core.errors import UnreachedError
from uradori.sources import transport
from uradori.sources.transport import Answer, Terms

_MOST_BYTES = 20_000_000
_MOST_REDIRECTS = 3


@dataclass(frozen=True, slots=True)
class Service:
    name: str  # as in URADORI_<NAME>_URL
    title: str
    default_url: str
    interval: float  # seconds between requests
    key_variable: str = ""
    wants_contact: bool = False  # it asks for an e-mail address in the User-Agent

    @property
    def url(self) -> str:
        return (settings.variable(f"URADORI_{self.name.upper()}_URL") or self.default_url).rstrip("/")

    @property
    def pace(self) -> str:
        """The name of its rate limit."""
        return f"{self.name} {self.url}"

    @property
    def key(self) -> str:
        return settings.variable(self.key_variable)

    def ask(
        self,
        path: str,
        params: Mapping[str, str | int] | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        body: object = None,
        seconds: float = 20,
        or_absent: bool = False,
    ) -> Answer:
        """A 2xx, or with `or_absent` a 404. Anything else raises. Empty values are not sent; a `body` is posted."""
        import httpx2

        terms = Terms(host=self.pace, title=self.title, interval=self.interval, seconds=seconds, most_bytes=_MOST_BYTES)
        sent = {"User-Agent": transport.user_agent(self.wants_contact), **(headers or {})}
        if not self.url.lower().startswith(("http://", "https://")):
            raise UnreachedError(
                f"{self.title}'s address must begin with http:// or https://. {self._remedy}", Obstacle.OFFLINE
            )
        with transport.client() as client:
            try:
                request = client.build_request(
                    "GET" if body is None else "POST",
                    self.url + path,
                    params={name: value for name, value in (params or {}).items() if value != ""} or None,
                    headers={name: value for name, value in sent.items() if value},
                    json=body,
                )
            except (httpx2.InvalidURL, UnicodeError):
                raise UnreachedError(f"{self.title} is not set up right. {self._remedy}", Obstacle.OFFLINE) from None
            for _ in range(_MOST_REDIRECTS):
                answer = transport.exchange(client, request, terms)
                # A key must not follow a redirect to another host.
                if not answer.redirect.startswith(f"{request.url.scheme}://{request.url.netloc.decode()}/"):
                    break
                request.url, terms = httpx2.URL(answer.redirect), replace(terms, interval=0)
        if 200 <= answer.status < 300 or (or_absent and answer.status == 404):
            return answer
        reason = transport.obstacle_of(answer.status)
        is_passing = answer.status in (408, 429) or answer.status >= 500
        message = f"{self.title} answered HTTP {answer.status}. {'Try again later.' if is_passing else self._remedy}"
        raise UnreachedError(message, reason if is_passing or reason is Obstacle.FORBIDDEN else Obstacle.SERVER_ERROR)

    def ask_json(self, path: str, params: Mapping[str, str | int] | None = None, **options: Any) -> Any:
        """None for a 404, where that is an answer."""
        answer = self.ask(path, params, **options)
        return None if answer.status == 404 else json.loads(answer.data)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Around the code that takes a reply apart. A reply of another shape is a failure, and never "no results"."""
        try:
            yield
        except (AttributeError, LookupError, SyntaxError, TypeError, ValueError):
            message = f"{self.title} sent a reply that could not be read. {self._remedy}"
            raise UnreachedError(message, Obstacle.SERVER_ERROR) from None

    @property
    def _remedy(self) -> str:
        return f"Check {' and '.join(filter(None, [self.key_variable, f'URADORI_{self.name.upper()}_URL']))}."


def doi_path(doi: str) -> str:
    """A DOI as part of a path, where `?`, `#` and `..` must mean nothing."""
    return "/" + quote(doi, safe="/():;").replace("/..", "/%2E%2E")


CROSSREF = Service("crossref", "Crossref", "https://api.crossref.org", 0.2, wants_contact=True)
# Crossref allows fewer searches than look-ups.
CROSSREF_LISTS = replace(CROSSREF, interval=1)
DATACITE = Service("datacite", "DataCite", "https://api.datacite.org", 0.6, wants_contact=True)
DOI = Service("doi", "doi.org", "https://doi.org", 0.1)
JALC = Service("jalc", "JaLC", "https://api.japanlinkcenter.org", 0.5)
UNPAYWALL = Service("unpaywall", "Unpaywall", "https://api.unpaywall.org", 0.1, "URADORI_EMAIL")
EUROPEPMC = Service("europepmc", "Europe PMC", "https://www.ebi.ac.uk/europepmc/webservices/rest", 0.1)
