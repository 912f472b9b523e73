"""Semantic Scholar: scholarly works. Without a key it often answers 429."""

from collections.abc import Iterator

from uradori.core.works import Description, Lead
from uradori.sources.fields import day, names, plain
from uradori.sources.search.engine import Engine
from uradori.sources.services import Service

SERVICE = Service(
    "semanticscholar", "Semantic Scholar", "https://api.semanticscholar.org/graph/v1", 1, "SEMANTIC_SCHOLAR_API_KEY"
)
_FIELDS = "title,authors,year,publicationDate,venue,externalIds,openAccessPdf,abstract,url"


def find(query: str, limit: int, seconds: float) -> Iterator[Lead]:
    asked = {"query": query, "limit": str(limit), "fields": _FIELDS}
    reply = SERVICE.ask_json("/paper/search", asked, headers={"x-api-key": SERVICE.key}, seconds=seconds)
    for paper in reply["data"] if reply["total"] else ():
        ids = paper.get("externalIds") or {}
        description = Description(
            title=plain(paper.get("title")),
            authors=names(author.get("name") for author in paper.get("authors") or ()),
            date=day(paper.get("publicationDate") or paper.get("year")),
            container=plain(paper.get("venue")),
            doi=plain(ids.get("DOI")).lower(),
            type="article-journal" if paper.get("venue") else "article",
        )
        copy = (paper.get("openAccessPdf") or {}).get("url")
        preprint = f"https://arxiv.org/abs/{ids['ArXiv']}" if ids.get("ArXiv") else ""
        page = paper.get("url") or f"https://www.semanticscholar.org/paper/{paper['paperId']}"
        url = f"https://doi.org/{description.doi}" if description.doi else preprint or page
        yield Lead(url, description, (copy,) if copy else (), plain(paper.get("abstract")))


ENGINE = Engine(SERVICE, find)
