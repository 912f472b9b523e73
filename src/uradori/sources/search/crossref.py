"""Crossref's search: titles and abstracts of works with a DOI."""

from collections.abc import Iterator

from uradori.core.works import Lead
from uradori.sources.fields import plain
from uradori.sources.registries.crossref import description_of
from uradori.sources.search.engine import Engine
from uradori.sources.services import CROSSREF_LISTS


def find(query: str, limit: int, seconds: float) -> Iterator[Lead]:
    for work in CROSSREF_LISTS.ask_json("/works", {"query": query, "rows": limit}, seconds=seconds)["message"]["items"]:
        description = description_of(work)
        yield Lead(f"https://doi.org/{description.doi}", description, snippet=plain(work.get("abstract")))


ENGINE = Engine(CROSSREF_LISTS, find)
