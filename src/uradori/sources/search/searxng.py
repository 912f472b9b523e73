"""SearXNG: general web search, through an instance that the person chose."""

from collections.abc import Iterator

from uradori.core.works import Description, Lead
from uradori.sources.services import Service

SERVICE = Service("searxng", "SearXNG", "", 1)


def find(query: str, limit: int, seconds: float) -> Iterator[Lead]:
    for result in SERVICE.ask("/search", {"q": query, "format": "json"}, seconds=seconds).json()["results"]:
        title = Description(title=result.get("title", ""))
        yield Lead(result["url"], title, snippet=result.get("content", ""), services=("searxng",))
