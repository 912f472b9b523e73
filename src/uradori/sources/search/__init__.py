"""One query put to every search service in use."""

from collections.abc import Iterable
from dataclasses import dataclass

from uradori.core import settings
from uradori.core.claims import Unavailable
from uradori.core.works import Lead
from uradori.sources.search import searxng
from uradori.sources.search.merging import merged
from uradori.sources.services import ServiceError

__all__ = ["Searched", "merged", "search"]


@dataclass(frozen=True, slots=True)
class Searched:
    query: str
    leads: tuple[Lead, ...] = ()  # merged, best first
    answered: tuple[str, ...] = ()  # the services that did, with or without results
    failed: tuple[Unavailable, ...] = ()  # each under the service's name
    notes: tuple[str, ...] = ()  # such as that no general web search is configured


def search(query: str, *, limit: int = 8, offline: bool = False, seconds: float = 30) -> Searched:
    """At most `limit` results of each service, within `seconds`. Raises only for a wrong setting."""
    from uradori.core.claims import Obstacle

    if settings.is_offline(offline):
        return Searched(query, failed=(Unavailable("searxng", Obstacle.OFFLINE, "Offline."),))
    try:
        leads: Iterable[Lead] = list(searxng.find(query, limit, seconds))
    except ServiceError as error:
        return Searched(query, failed=(Unavailable("searxng", error.reason, str(error)),))
    return Searched(query, tuple(merged(leads))[:limit], ("searxng",))
