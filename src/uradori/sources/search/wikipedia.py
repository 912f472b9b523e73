"""Wikipedia, in the query's language."""

from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote

from uradori.core import settings
from uradori.core.claims import Obstacle
from uradori.core.errors import UnreachedError
from uradori.core.works import Description, Lead
from uradori.sources.fields import day, is_japanese, plain
from uradori.sources.search.engine import Engine
from uradori.sources.services import Service

# Ten requests a minute are allowed without a contact address, and 200 with one.
SERVICE = Service("wikipedia", "Wikipedia", "https://en.wikipedia.org", 6, wants_contact=True)


def find(query: str, limit: int, seconds: float) -> Iterator[Lead]:
    service = replace(SERVICE, default_url="https://ja.wikipedia.org") if is_japanese(query) else SERVICE
    service = replace(service, interval=0.3) if settings.variable("URADORI_EMAIL") else service
    asked = {"action": "query", "format": "json", "list": "search", "srsearch": query, "srlimit": str(limit)}
    reply = service.ask_json("/w/api.php", asked, seconds=seconds)
    if code := plain(reply.get("error", {}).get("code")):
        reason = Obstacle.RATE_LIMITED if code == "ratelimited" else Obstacle.SERVER_ERROR
        raise UnreachedError(f"Wikipedia refused the search ({code}). Try again later.", reason)
    for page in reply["query"]["search"]:
        description = Description(
            title=page["title"], date=day(page.get("timestamp")), publisher="Wikipedia", type="entry-encyclopedia"
        )
        url = f"{service.url}/wiki/{quote(page['title'].replace(' ', '_'))}"
        yield Lead(url, description, snippet=plain(page.get("snippet")))


ENGINE = Engine(SERVICE, find)
