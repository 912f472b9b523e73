"""One query put to every search service in use."""

from collections.abc import Iterable
from dataclasses import dataclass

from uradori.core.claims import Unavailable
from uradori.core.works import Lead


@dataclass(frozen=True, slots=True)
class Searched:
    query: str
    leads: tuple[Lead, ...] = ()  # merged, best first
    answered: tuple[str, ...] = ()  # the services that did, with or without results
    failed: tuple[Unavailable, ...] = ()  # each under the service's name
    notes: tuple[str, ...] = ()  # such as that no general web search is configured


def search(query: str, *, limit: int = 8, offline: bool = False, seconds: float = 30) -> Searched:
    """At most `limit` results of each service, within `seconds`. Raises only for a wrong setting."""
    raise NotImplementedError


def merged(leads: Iterable[Lead]) -> list[Lead]:
    """Each work once, by DOI and by address, in the order in which they first came."""
    raise NotImplementedError
