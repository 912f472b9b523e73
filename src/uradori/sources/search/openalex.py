"""OpenAlex: scholarly works of every field, with their open copies."""

import re
from collections.abc import Iterator
from typing import Any

from uradori.checking.citations.addresses import doi_of_address
from uradori.core.works import Description, Lead
from uradori.sources.fields import day, names, pages, plain
from uradori.sources.search.engine import Engine
from uradori.sources.services import Service

SERVICE = Service("openalex", "OpenAlex", "https://api.openalex.org", 0.1, "OPENALEX_API_KEY")


def find(query: str, limit: int, seconds: float) -> Iterator[Lead]:
    asked = {"search": re.sub(r"[?*|!]", " ", query), "per_page": str(limit), "api_key": SERVICE.key}
    for work in SERVICE.ask_json("/works", asked, seconds=seconds)["results"]:
        place, biblio = work.get("primary_location") or {}, work.get("biblio") or {}
        journal = place.get("source") or {}
        description = Description(
            title=plain(work.get("title")),
            authors=names(each["author"].get("display_name") for each in work.get("authorships") or ()),
            date=day(work.get("publication_date")),
            publisher=plain(journal.get("host_organization_name")),
            container=plain(journal.get("display_name")),
            volume=plain(biblio.get("volume")),
            issue=plain(biblio.get("issue")),
            pages=pages(biblio.get("first_page"), biblio.get("last_page")),
            doi=doi_of_address(work.get("doi") or ""),
            type="article-journal" if journal.get("type") == "journal" else "article",
        )
        places = [work.get("best_oa_location") or {}, *(work.get("locations") or ())]
        copies = dict.fromkeys(each["pdf_url"] for each in places if each.get("is_oa") and each.get("pdf_url"))
        url = work.get("doi") or place.get("landing_page_url") or next(iter(copies), "")
        yield Lead(url, description, tuple(copies), _abstract(work.get("abstract_inverted_index") or {}))


def _abstract(index: dict[str, Any]) -> str:
    return " ".join(word for _, word in sorted((at, word) for word, places in index.items() for at in places))


ENGINE = Engine(SERVICE, find)
