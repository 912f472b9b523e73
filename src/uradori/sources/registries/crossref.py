"""Crossref's records."""

import json
import re
from typing import Any

from uradori.core.works import Description, Name, Registration
from uradori.sources.fields import listed, plain
from uradori.sources.services import CROSSREF, CROSSREF_LISTS, doi_path

_TYPES = {
    "journal-article": "article-journal",
    "proceedings-article": "paper-conference",
    "book-chapter": "chapter",
    "book": "book",
    "edited-book": "book",
    "monograph": "book",
    "dissertation": "thesis",
    "dataset": "dataset",
    "report": "report",
}
_RETRACTIONS = ("retraction", "withdrawal", "removal")
_CAUTIONS = ("partial_retraction", "expression_of_concern", "correction", "erratum", "corrigendum")
_RETRACTED_TITLE = re.compile(r"(?:RETRACTED|WITHDRAWN)(?: ARTICLE| CHAPTER)?: *")
_DATES = ("published", "issued", "published-print", "published-online", "posted", "approved")


def look_up(doi: str) -> tuple[Registration, bytes] | None:
    answer = CROSSREF.ask(f"/works{doi_path(doi)}", or_absent=True)
    return None if answer.status == 404 else (_registration(json.loads(answer.data)["message"]), answer.data)


def resembling(reference: str) -> list[tuple[Registration, bytes]]:
    """A ranked search always has hits, so none of these need be the work."""
    answer = CROSSREF_LISTS.ask("/works", {"query.bibliographic": reference[:400], "rows": 5})
    return [(_registration(work), answer.data) for work in json.loads(answer.data)["message"]["items"]]


def description_of(work: dict[str, Any]) -> Description:
    return Description(
        title=": ".join(filter(None, (_first(work, "title"), _first(work, "subtitle")))),
        authors=_people(work, "author"),
        date=next(iter(_dates(work)), ""),
        publisher=plain(work.get("publisher")),
        container=_first(work, "container-title"),
        volume=plain(work.get("volume")),
        issue=plain(work.get("issue")),
        pages=plain(work.get("page") or work.get("article-number")),
        doi=work["DOI"].lower(),
        type=_TYPES.get(work.get("type", ""), "article"),
    )


def _registration(work: dict[str, Any]) -> Registration:
    description = description_of(work)
    titles = [description.title, *map(plain, listed(work.get("title")) + listed(work.get("original-title")))]
    by_title = "Its registered title says that it was retracted or withdrawn."
    return Registration(
        registry=CROSSREF.title,
        description=description,
        titles=tuple(dict.fromkeys(filter(None, [*titles, *(_RETRACTED_TITLE.sub("", title) for title in titles)]))),
        people=description.authors + _people(work, "editor"),
        years=tuple(dict.fromkeys(int(date[:4]) for date in _dates(work))),
        retraction=_update(work, _RETRACTIONS) or (by_title if _RETRACTED_TITLE.match(description.title) else ""),
        caution=_update(work, _CAUTIONS),
    )


def _update(work: dict[str, Any], kinds: tuple[str, ...]) -> str:
    # "update-to" stands on the notice, which is itself in good standing.
    for kind in kinds:
        for update in listed(work.get("updated-by")):
            if plain(update.get("type")).lower().replace("-", "_") == kind:
                details = ", ".join(filter(None, (_date(update.get("updated")), plain(update.get("DOI")))))
                return f"Crossref lists a notice of {kind.replace('_', ' ')}" + (f" ({details})." if details else ".")
    return ""


def _first(work: dict[str, Any], field: str) -> str:
    return next(map(plain, listed(work.get(field))), "")


def _people(work: dict[str, Any], role: str) -> tuple[Name, ...]:
    found = (Name(plain(p.get("family") or p.get("name")), plain(p.get("given"))) for p in listed(work.get(role)))
    return tuple(name for name in found if name.family)


def _dates(work: dict[str, Any]) -> list[str]:
    return [date for field in _DATES if (date := _date(work.get(field)))]


def _date(field: dict[str, Any] | None) -> str:
    parts = next(iter((field or {}).get("date-parts", ())), ())
    return "-".join(f"{int(part):02}" for part in parts if part)
