"""J-STAGE: Japanese scholarly journals."""

import re
from collections.abc import Iterator

from lxml import etree

from uradori.core.claims import Obstacle
from uradori.core.errors import UnreachedError
from uradori.core.works import Description, Lead
from uradori.sources.fields import day, names, pages, plain
from uradori.sources.search.engine import Engine
from uradori.sources.services import Service

SERVICE = Service("jstage", "J-STAGE", "https://api.jstage.jst.go.jp", 1)
_NO_HITS, _TOO_MANY_REQUESTS = "ERR_001", "ERR_003"


def find(query: str, limit: int, seconds: float) -> Iterator[Lead]:
    reply = SERVICE.ask("/searchapi/do", {"service": 3, "text": query, "count": limit}, seconds=seconds)
    feed = etree.fromstring(reply.data)
    status = plain(feed.findall("{*}result/{*}status")[0].text)
    if status not in ("0", _NO_HITS) and not status.startswith("WARN"):
        reason = Obstacle.RATE_LIMITED if status == _TOO_MANY_REQUESTS else Obstacle.SERVER_ERROR
        raise UnreachedError(f"J-STAGE refused the search ({status}). Try again later.", reason)
    for entry in feed.iterfind("{*}entry") if status != _NO_HITS else ():
        description = Description(
            title=_first(entry, "article_title"),
            authors=names(_all(entry, "author", "/{*}name")),
            date=day(entry.findtext("{*}pubyear")),
            container=_first(entry, "material_title"),
            volume=plain(entry.findtext("{*}volume")),
            issue=plain(entry.findtext("{*}number")),
            pages=pages(entry.findtext("{*}startingPage"), entry.findtext("{*}endingPage")),
            doi=plain(entry.findtext("{*}doi")).lower(),
            type="article-journal",
        )
        url = _first(entry, "article_link")
        yield Lead(url, description, (re.sub(r"/_article\b", "/_pdf", url),))


def _all(entry: etree._Element, name: str, below: str = "") -> list[str]:
    """In Japanese, or else in English."""
    found = ([plain(each.text) for each in entry.iterfind(f"{{*}}{name}/{{*}}{tag}{below}")] for tag in ("ja", "en"))
    return next(filter(any, found), [""])


def _first(entry: etree._Element, name: str) -> str:
    return _all(entry, name)[0]


ENGINE = Engine(SERVICE, find)
