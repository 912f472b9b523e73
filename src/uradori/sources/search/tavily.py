"""Tavily: general web search. Its own extraction of a page is not asked for, as it is not the original."""

from collections.abc import Iterator

from uradori.core.works import Description, Lead
from uradori.sources.fields import plain
from uradori.sources.search.engine import Engine
from uradori.sources.services import Service

SERVICE = Service("tavily", "Tavily", "https://api.tavily.com", 0.6, "TAVILY_API_KEY")


def find(query: str, limit: int, seconds: float) -> Iterator[Lead]:
    body = {"query": query, "max_results": limit, "search_depth": "basic"}
    headers = {"Authorization": f"Bearer {SERVICE.key}"}
    for result in SERVICE.ask_json("/search", body=body, headers=headers, seconds=seconds)["results"]:
        yield Lead(result["url"], Description(title=plain(result.get("title"))), snippet=plain(result.get("content")))


ENGINE = Engine(SERVICE, find, needs=SERVICE.key_variable, is_general=True)
