"""SearXNG: general web search, through an instance that the person chose."""

from collections.abc import Iterator

from uradori.core.claims import Obstacle
from uradori.core.errors import UnreachedError
from uradori.core.works import Description, Lead
from uradori.sources.fields import day, plain
from uradori.sources.search.engine import Engine
from uradori.sources.services import Service

SERVICE = Service("searxng", "SearXNG", "", 1)


def find(query: str, limit: int, seconds: float) -> Iterator[Lead]:
    try:
        reply = SERVICE.ask_json("/search", {"q": query, "format": "json"}, seconds=seconds)
    except UnreachedError as error:
        if error.reason is Obstacle.FORBIDDEN:
            raise UnreachedError("SearXNG refused. Add json to search.formats in its settings.", error.reason) from None
        raise
    if not reply["results"] and (silent := reply.get("unresponsive_engines")):
        engines = ", ".join(plain(engine[0]) for engine in silent)
        raise UnreachedError(f"SearXNG's engines did not answer ({engines}). Try again later.", Obstacle.SERVER_ERROR)
    for result in reply["results"]:
        description = Description(title=plain(result.get("title")), date=day(result.get("publishedDate")))
        yield Lead(result.get("url") or "", description, snippet=plain(result.get("content")))


ENGINE = Engine(SERVICE, find, needs="URADORI_SEARXNG_URL", is_general=True)
