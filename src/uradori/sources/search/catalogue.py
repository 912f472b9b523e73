"""The search services that there are, and those in use."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points

from uradori.core import settings
from uradori.core.claims import Obstacle
from uradori.core.errors import UnreachedError, UradoriError
from uradori.core.works import Description, Lead
from uradori.sources.fields import day, names, plain
from uradori.sources.search.engine import Engine
from uradori.sources.services import Service

ENTRY_POINT = "uradori.search"
# In the order in which their results take turns.
_BUILT_IN = "searxng brave tavily estat wikipedia openalex semanticscholar europepmc arxiv jstage cinii crossref"


def engines() -> dict[str, Engine]:
    added = {
        point.name.lower(): Engine(Service(point.name.lower(), point.name, "", 0), partial(_find_with, point))
        for point in entry_points(group=ENTRY_POINT)
    }
    own = {name: import_module(f"uradori.sources.search.{name}").ENGINE for name in _BUILT_IN.split()}
    return own | {name: engine for name, engine in added.items() if name not in own}


def in_use(japanese: bool = True) -> list[Engine]:
    """Those that URADORI_SEARCH names, or else all that are set up."""
    known = {_key(name): engine for name, engine in engines().items()}
    chosen = list(dict.fromkeys(map(_key, settings.listed("URADORI_SEARCH"))))
    if unknown := [name for name in chosen if name not in known]:
        raise UradoriError(f"URADORI_SEARCH names {unknown[0]}, which is not known. Choose from {', '.join(known)}.")
    ready = [engine for engine in known.values() if not engine.needs or settings.variable(engine.needs)]
    return [known[name] for name in chosen] or [engine for engine in ready if japanese or not engine.is_japanese]


def _key(name: str) -> str:
    return name.replace("-", "").replace("_", "")


def _find_with(point: EntryPoint, query: str, limit: int, seconds: float) -> Iterator[Lead]:
    try:
        for found in point.load()(query, limit):
            description = Description(
                title=plain(found.get("title")),
                authors=names(found.get("authors", ())),
                date=day(found.get("date")),
                publisher=plain(found.get("publisher")),
                doi=plain(found.get("doi")).lower(),
            )
            yield Lead(found["url"], description, snippet=plain(found.get("snippet")))
    except Exception as error:
        # Its own message may hold its key.
        raise UnreachedError(f"{point.name} failed ({type(error).__name__}).", Obstacle.SERVER_ERROR) from None
