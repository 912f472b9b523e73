"""Brave: general web search."""

from collections.abc import Iterator

from uradori.core.works import Description, Lead
from uradori.sources.fields import is_japanese, plain
from uradori.sources.search.engine import Engine
from uradori.sources.services import Service

SERVICE = Service("brave", "Brave Search", "https://api.search.brave.com/res/v1", 1, "BRAVE_API_KEY")


def find(query: str, limit: int, seconds: float) -> Iterator[Lead]:
    asked: dict[str, str | int] = {"q": query, "count": limit, "search_lang": "jp" if is_japanese(query) else ""}
    headers = {"X-Subscription-Token": SERVICE.key, "Accept": "application/json"}
    reply = SERVICE.ask_json("/web/search", asked, headers=headers, seconds=seconds)
    # With no hits there is no "web", but there is still the query.
    for result in reply["web"]["results"] if "web" in reply or "query" not in reply else ():
        yield Lead(result["url"], Description(title=plain(result["title"])), snippet=plain(result.get("description")))


ENGINE = Engine(SERVICE, find, needs=SERVICE.key_variable, is_general=True)
