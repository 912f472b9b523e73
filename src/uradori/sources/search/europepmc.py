"""Europe PMC: the life sciences, with the full text of open articles."""

import re
from collections.abc import Iterator

from uradori.core.works import Description, Lead, Name
from uradori.sources.fields import day, plain
from uradori.sources.search.engine import Engine
from uradori.sources.services import EUROPEPMC


def find(query: str, limit: int, seconds: float) -> Iterator[Lead]:
    return _leads(re.sub(r"[^\w\s.-]", " ", query), limit, seconds)


def by_doi(doi: str, seconds: float) -> Lead | None:
    quoted = re.sub(r'(["\\])', r"\\\1", doi)
    return next((lead for lead in _leads(f'DOI:"{quoted}"', 3, seconds) if lead.description.doi == doi), None)


def _leads(query: str, limit: int, seconds: float) -> Iterator[Lead]:
    asked = {"query": query, "format": "json", "resultType": "core", "pageSize": str(limit)}
    for work in EUROPEPMC.ask_json("/search", asked, seconds=seconds)["resultList"]["result"]:
        issue = work.get("journalInfo", {})
        description = Description(
            title=plain(work.get("title")).removesuffix("."),
            authors=tuple(
                Name(plain(each.get("lastName") or each.get("collectiveName")), plain(each.get("firstName")))
                for each in work.get("authorList", {}).get("author", ())
            ),
            date=day(work.get("firstPublicationDate") or work.get("pubYear")),
            container=plain(issue.get("journal", {}).get("title")),
            volume=plain(issue.get("volume")),
            issue=plain(issue.get("issue")),
            pages=plain(work.get("pageInfo")),
            doi=plain(work.get("doi")).lower(),
            type="article-journal",
        )
        is_open = work.get("pmcid") and work.get("isOpenAccess") == "Y"
        copies = (f"{EUROPEPMC.url}/{work['pmcid']}/fullTextXML",) if is_open else ()
        page = f"https://europepmc.org/article/{work['source']}/{work['id']}"
        url = f"https://doi.org/{description.doi}" if description.doi else page
        yield Lead(url, description, copies, plain(work.get("abstractText")))


ENGINE = Engine(EUROPEPMC, find)
