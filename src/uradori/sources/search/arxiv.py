"""arXiv: preprints."""

import re
from collections.abc import Iterator

from lxml import etree

from uradori.core.works import Description, Lead
from uradori.sources.fields import day, names, plain
from uradori.sources.search.engine import Engine
from uradori.sources.services import Service

SERVICE = Service("arxiv", "arXiv", "https://export.arxiv.org", 3)


def find(query: str, limit: int, seconds: float) -> Iterator[Lead]:
    # Only words go in: a colon, a bracket or AND would be the query language's.
    words = " ".join(f"all:{word}" for word in re.findall(r"\w+", query.lower()))
    asked = {"search_query": words, "max_results": str(limit), "sortBy": "relevance"}
    feed = etree.fromstring(SERVICE.ask("/api/query", asked, seconds=seconds).data)
    if etree.QName(feed).localname != "feed":
        raise ValueError("not a feed")
    for entry in feed.iterfind("{*}entry"):
        links = {link.get("title", ""): link.get("href", "") for link in entry.iterfind("{*}link")}
        # The journal's DOI is left out: the preprint is another text, and its numbers may differ.
        description = Description(
            title=plain(entry.findtext("{*}title")),
            authors=names(name.text for name in entry.iterfind("{*}author/{*}name")),
            date=day(entry.findtext("{*}published")),
            publisher="arXiv",
            type="article",
        )
        yield Lead(links[""], description, (links["pdf"],), plain(entry.findtext("{*}summary")))


ENGINE = Engine(SERVICE, find)
