"""Asking an outside service, at its own pace. Found, absent and "could not ask" are kept apart."""

import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from uradori.core import settings
from uradori.core.claims import Obstacle
from uradori.core.errors import UradoriError

if TYPE_CHECKING:
    import httpx2

_turns: dict[str, float] = {}
_turns_lock = threading.Lock()


class ServiceError(UradoriError):
    """A service could not be asked. This says nothing of what was asked for. The message holds no key."""

    def __init__(self, message: str, reason: Obstacle) -> None:
        super().__init__(message)
        self.reason = reason


@dataclass(frozen=True, slots=True)
class Service:
    name: str  # as in URADORI_<NAME>_URL
    title: str
    default_url: str
    interval: float  # seconds between requests

    @property
    def url(self) -> str:
        return (settings.variable(f"URADORI_{self.name.upper()}_URL") or self.default_url).rstrip("/")

    def ask(
        self,
        path: str,
        params: Mapping[str, str | int] | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        json: object = None,
        seconds: float = 20,
    ) -> "httpx2.Response":
        """A 2xx or a 404. Anything else raises `ServiceError`. With `json` it is a POST."""
        import httpx2

        with _turns_lock:
            turn = _turns[self.name] = max(time.monotonic(), _turns.get(self.name, 0) + self.interval)
        pause(turn - time.monotonic())
        try:
            method = "GET" if json is None else "POST"
            reply = httpx2.request(method, self.url + path, params=params, headers=headers, json=json, timeout=seconds)
        except httpx2.TimeoutException:
            raise ServiceError(f"{self.title} did not answer in time. Try again later.", Obstacle.TIMEOUT) from None
        except httpx2.HTTPError:
            raise ServiceError(f"{self.title} could not be reached. Check the network.", Obstacle.OFFLINE) from None
        if reply.is_success or reply.status_code == 404:
            return reply
        reason = Obstacle.RATE_LIMITED if reply.status_code == 429 else Obstacle.SERVER_ERROR
        raise ServiceError(f"{self.title} answered HTTP {reply.status_code}. Try again later.", reason)


def pause(seconds: float) -> None:
    """Every wait for a rate limit, a back-off or Retry-After."""
    time.sleep(max(0, seconds))


def user_agent() -> str:
    from importlib.metadata import version

    contact = settings.variable("URADORI_EMAIL")
    return f"uradori/{version('uradori')}" + (f" (mailto:{contact})" if contact else "")


CROSSREF = Service("crossref", "Crossref", "https://api.crossref.org", 0.2)
DATACITE = Service("datacite", "DataCite", "https://api.datacite.org", 0.6)
DOI = Service("doi", "doi.org", "https://doi.org", 0.1)
JALC = Service("jalc", "JaLC", "https://api.japanlinkcenter.org", 0.5)
UNPAYWALL = Service("unpaywall", "Unpaywall", "https://api.unpaywall.org", 0.1)
EUROPEPMC = Service("europepmc", "Europe PMC", "https://www.ebi.ac.uk/europepmc/webservices/rest", 0.1)
