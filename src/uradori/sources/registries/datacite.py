"""DataCite's records: datasets, software and arXiv's preprints."""

import json

from uradori.core.works import Description, Name, Registration
from uradori.sources.fields import day, listed, names, plain
from uradori.sources.services import DATACITE, doi_path


def look_up(doi: str) -> tuple[Registration, bytes] | None:
    answer = DATACITE.ask(f"/dois{doi_path(doi)}", or_absent=True)
    if answer.status == 404:
        return None
    work = json.loads(answer.data)["data"]["attributes"]
    titles = [plain(title.get("title")) for title in listed(work.get("titles")) if title.get("title")]
    authors = tuple(name for creator in listed(work.get("creators")) for name in _named(creator))
    publisher = work.get("publisher")
    description = Description(
        title=next(iter(titles), ""),
        authors=authors,
        date=day(work.get("publicationYear")),
        publisher=plain(publisher.get("name") if isinstance(publisher, dict) else publisher),
        doi=work["doi"].lower(),
        type=plain((work.get("types") or {}).get("citeproc")),
    )
    # A preprint is cited by the year of any of its versions.
    dates = [description.date, *(day(date.get("date")) for date in listed(work.get("dates")))]
    registration = Registration(
        registry=DATACITE.title,
        description=description,
        titles=tuple(dict.fromkeys([*titles, ": ".join(titles[:2])] if titles else [])),
        people=authors,
        years=tuple(dict.fromkeys(int(date[:4]) for date in dates if date)),
    )
    return registration, answer.data


def _named(creator: dict[str, str]) -> tuple[Name, ...]:
    if creator.get("familyName"):
        return (Name(plain(creator["familyName"]), plain(creator.get("givenName"))),)
    is_organisation = creator.get("nameType") == "Organizational"
    return (Name(plain(creator.get("name"))),) if is_organisation else names([creator.get("name")])
