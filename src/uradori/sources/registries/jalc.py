"""JaLC's records: Japanese works, most with a title and names in two languages."""

import json
from typing import Any
from urllib.parse import quote

from uradori.core.works import Description, Name, Registration
from uradori.sources.fields import day, listed, pages, plain
from uradori.sources.services import JALC, doi_path


def look_up(doi: str) -> tuple[Registration, bytes] | None:
    answer = JALC.ask(f"/dois{doi_path(doi)}", or_absent=True)
    if answer.status == 404:
        # Its clients disagree on whether the slash is sent as it is or encoded twice.
        answer = JALC.ask(f"/dois/{quote(quote(doi, safe=''), safe='')}", or_absent=True)
    if answer.status == 404:
        return None
    work = json.loads(answer.data)["data"]
    titles = [
        ": ".join(filter(None, map(plain, (each.get("title"), subtitle))))
        for each in _japanese_first(work.get("title_list"))
        for subtitle in (each.get("subtitle"), "")
    ]
    spellings = [
        [Name(plain(name.get("last_name") or name.get("first_name")), _given(name)) for name in found]
        for creator in listed(work.get("creator_list"))
        if (found := _japanese_first(creator.get("names")))
    ]
    year = day((work.get("publication_date") or {}).get("publication_year"))
    description = Description(
        title=next(iter(titles), ""),
        authors=tuple(each[0] for each in spellings),
        date=year,
        publisher=_first(work.get("publisher_list"), "publisher_name"),
        container=_first(work.get("journal_title_name_list"), "journal_title_name"),
        volume=plain(work.get("volume")),
        issue=plain(work.get("issue")),
        pages=pages(work.get("first_page"), work.get("last_page")),
        doi=work["doi"].lower(),
        type="article-journal" if work.get("content_type") == "JA" else "article",
    )
    registration = Registration(
        registry=JALC.title,
        description=description,
        titles=tuple(dict.fromkeys(filter(None, titles))),
        people=tuple(name for each in spellings for name in each),
        years=(int(year),) if year else (),
    )
    return registration, answer.data


def _japanese_first(items: Any) -> list[dict[str, str]]:
    return sorted(listed(items), key=lambda item: item.get("lang") != "ja")


def _first(items: Any, field: str) -> str:
    return next((plain(item.get(field)) for item in _japanese_first(items)), "")


def _given(name: dict[str, str]) -> str:
    return plain(name.get("first_name")) if name.get("last_name") else ""
