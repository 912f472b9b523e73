"""One query put to every search service in use."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import islice, zip_longest

from uradori.core import settings
from uradori.core.claims import Obstacle, Unavailable
from uradori.core.errors import UnreachedError
from uradori.core.works import Lead
from uradori.sources.fields import is_japanese
from uradori.sources.search.catalogue import in_use
from uradori.sources.search.engine import Engine
from uradori.sources.search.merging import merged

__all__ = ["NO_GENERAL_SEARCH", "Searched", "ask_engine", "merged", "search"]

NO_GENERAL_SEARCH = (
    "No general web search is configured, so news and most web pages were not searched. "
    "Set URADORI_SEARXNG_URL, BRAVE_API_KEY or TAVILY_API_KEY."
)
_LONGEST_QUERY = 400  # characters; Brave's limit


@dataclass(frozen=True, slots=True)
class Searched:
    query: str
    leads: tuple[Lead, ...] = ()  # merged, best first
    answered: tuple[str, ...] = ()  # the services that did, with or without results
    failed: tuple[Unavailable, ...] = ()  # each under the service's name
    notes: tuple[str, ...] = ()


def search(query: str, *, limit: int = 7, offline: bool = False, seconds: float = 30) -> Searched:
    """At most `limit` results of each service, and twice that of the whole web's. Raises only for a wrong setting."""
    query = " ".join(query.split())[:_LONGEST_QUERY]
    engines = in_use(is_japanese(query))
    if settings.is_offline(offline):
        message = "The web was not searched, because uradori is offline. Go online, or give files with --from."
        return Searched(query, failed=(Unavailable("search", Obstacle.OFFLINE, message),))
    with ThreadPoolExecutor(len(engines)) as pool:
        results = list(
            pool.map(lambda engine: ask_engine(engine, query, limit * (1 + engine.is_general), seconds), engines)
        )
    found = {
        engine.service.name: leads for engine, leads in zip(engines, results, strict=True) if isinstance(leads, list)
    }
    # The services' scores cannot be compared, so they take turns.
    leads = merged(lead for rank in zip_longest(*found.values()) for lead in rank if lead)
    failed = tuple(result for result in results if isinstance(result, Unavailable))
    notes: tuple[str, ...] = () if any(engine.is_general for engine in engines) else (NO_GENERAL_SEARCH,)
    notes += ("Some search results are Powered by J-STAGE.",) if found.get("jstage") else ()  # its terms ask for this
    return Searched(query, tuple(leads), tuple(found), failed, notes)


def ask_engine(engine: Engine, query: str, limit: int, seconds: float) -> list[Lead] | Unavailable:
    service = engine.service
    if engine.needs and not settings.variable(engine.needs):
        return Unavailable(service.name, Obstacle.FORBIDDEN, f"{service.title} is not set up. Set {engine.needs}.")
    try:
        with service.reading():
            found = (
                lead for lead in engine.find(query, limit, seconds) if lead.url.startswith(("http://", "https://"))
            )
            return [replace(lead, services=(service.name,)) for lead in islice(found, limit)]
    except UnreachedError as error:
        return Unavailable(service.name, error.reason, str(error))
