"""CiNii Research: Japanese articles."""

from collections.abc import Iterator

from uradori.core.works import Description, Lead
from uradori.sources.fields import day, listed, names, pages, plain
from uradori.sources.search.engine import Engine
from uradori.sources.services import Service

SERVICE = Service("cinii", "CiNii Research", "https://cir.nii.ac.jp", 1, "CINII_APP_ID")


def find(query: str, limit: int, seconds: float) -> Iterator[Lead]:
    asked = {"q": query, "count": str(limit), "format": "json", "appid": SERVICE.key}
    reply = SERVICE.ask_json("/opensearch/articles", asked, seconds=seconds)
    for item in listed(reply["items"]) if int(reply["opensearch:totalResults"]) else ():
        ids = {each.get("@type"): each.get("@value") for each in listed(item.get("dc:identifier"))}
        description = Description(
            title=plain(item.get("title")),
            authors=names(listed(item.get("dc:creator"))),
            date=day(item.get("prism:publicationDate")),
            publisher=plain(item.get("dc:publisher")),
            container=plain(item.get("prism:publicationName")),
            volume=plain(item.get("prism:volume")),
            issue=plain(item.get("prism:number")),
            pages=pages(item.get("prism:startingPage"), item.get("prism:endingPage")),
            doi=plain(ids.get("cir:DOI")).lower(),
            type="article-journal",
        )
        url = f"https://doi.org/{description.doi}" if description.doi else item["@id"]
        yield Lead(url, description, snippet=plain(item.get("description")))


ENGINE = Engine(SERVICE, find, needs=SERVICE.key_variable, is_japanese=True)
