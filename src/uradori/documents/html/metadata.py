"""What a page's meta tags and JSON-LD say about it."""

import datetime
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from uradori.documents.dates import date_in
from uradori.documents.trees import Element, text_of

# Best first. Those that start with "ld:" are from JSON-LD.
_TITLES = ("citation_title", "dc.title", "og:title", "title", "ld:headline")
_AUTHORS = ("citation_author", "dc.creator", "ld:author", "author", "article:author")
_DATES = (
    "citation_publication_date",
    "citation_date",
    "citation_online_date",
    "article:published_time",
    "ld:datepublished",
    "datepublished",
    "dcterms.issued",
    "dc.date.issued",
    "dc.date",
    "pubdate",
    "date",
)
_URLS = ("canonical", "og:url", "saved from", "citation_fulltext_html_url", "citation_abstract_html_url", "ld:url")
_DOIS = ("citation_doi", "prism.doi", "dc.identifier")
_WORK = re.compile("Article|Posting|Report|WebPage|Dataset")


@dataclass(frozen=True, slots=True)
class Metadata:
    title: str
    authors: tuple[str, ...]
    date: datetime.date | None
    addresses: tuple[str, ...]
    base: str  # what its relative links start from


def metadata_of(root: Element) -> Metadata:
    fields: dict[str, list[str]] = defaultdict(list)
    for key, value in _fields(root):
        if value.strip():
            fields[key.lower()].append(" ".join(value.split()))
    urls = [url for key in _URLS for url in fields[key][:1] if url.startswith(("http://", "https://"))]
    dois = [doi[0] for key in _DOIS for value in fields[key] if (doi := re.search(r"10\.\d{4,9}/\S+", value))]
    authors = ([name for name in fields[key] if "://" not in name] for key in _AUTHORS)
    return Metadata(
        title=next((fields[key][0] for key in _TITLES if fields[key]), ""),
        authors=tuple(dict.fromkeys(next(filter(None, authors), []))),
        date=next(filter(None, (date_in(fields[key][0]) for key in _DATES if fields[key])), None),
        addresses=tuple(dict.fromkeys([*urls, *dois[:1]])),
        base=next((url for url in [*fields["base"], *urls] if "://" in url), ""),
    )


def _fields(root: Element) -> Iterator[tuple[str, str]]:
    for meta in root.iter("meta"):
        yield meta.get("name") or meta.get("property") or meta.get("itemprop") or "", meta.get("content", "")
    for time in root.iter("time"):
        yield "pubdate" if "pubdate" in time.attrib else time.get("itemprop", ""), time.get("datetime", "")
    for link in root.iter("link", "base"):
        yield link.get("rel") or str(link.tag), link.get("href", "")
    yield "title", text_of(root.find("head/title"))
    for comment in root.itersiblings(preceding=True):
        if saved := re.search(r"saved from url=\(\d+\)(\S+)", comment.text or ""):
            yield "saved from", saved[1]
    for script in root.iter("script"):
        if script.get("type") == "application/ld+json":
            yield from _linked_data(script.text or "")


def _linked_data(source: str) -> Iterator[tuple[str, str]]:
    try:
        tops = _listed(json.loads(source, strict=False))
    except ValueError:
        return  # many pages' is broken, and the page is none the worse
    for work in (work for top in tops if isinstance(top, dict) for work in _listed(top.get("@graph", top))):
        if isinstance(work, dict) and _WORK.search(str(work.get("@type"))):
            for key in ("headline", "author", "datePublished", "url"):
                values = (value.get("name") if isinstance(value, dict) else value for value in _listed(work.get(key)))
                yield from ((f"ld:{key}", value) for value in values if isinstance(value, str))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
