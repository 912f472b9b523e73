"""What the registries know of a DOI or of a reference."""

import json
from dataclasses import dataclass, field

from uradori.core.claims import Obstacle
from uradori.core.errors import UnreachedError
from uradori.core.works import Registration
from uradori.sources.registries import crossref, datacite, jalc
from uradori.sources.services import CROSSREF, DATACITE, DOI, JALC, doi_path

_REGISTRIES = {
    "crossref": (CROSSREF, crossref.look_up),
    "datacite": (DATACITE, datacite.look_up),
    "jalc": (JALC, jalc.look_up),
}
_HANDLE_NOT_FOUND = 100


@dataclass(frozen=True, slots=True)
class Record:
    registration: Registration
    reply: bytes = field(repr=False)


def look_up(doi: str) -> Record | None:
    """None only when doi.org itself says that there is no such DOI. Raises `UnreachedError` when that is not known."""
    if record := _in("crossref", doi):
        return record
    try:
        agency = _agency(doi)
    except UnreachedError:
        agency = ""
    for name in ("datacite", "jalc"):
        if agency.lower() in ("", name) and (record := _in(name, doi)):
            return record
    if _is_unregistered(doi):
        return None
    where = f"is registered with {agency}" if agency and agency.lower() not in _REGISTRIES else "exists"
    raise UnreachedError(f"The DOI {doi} {where}, but no record of it could be read.", Obstacle.UNREADABLE)


def resembling(reference: str) -> list[Record]:
    with CROSSREF.reading():
        return [Record(*found) for found in crossref.resembling(reference)]


def _in(name: str, doi: str) -> Record | None:
    service, ask = _REGISTRIES[name]
    with service.reading():
        return Record(*found) if (found := ask(doi)) else None


def _agency(doi: str) -> str:
    with DOI.reading():
        return str(DOI.ask_json(f"/ra{doi_path(doi.partition('/')[0])}")[0].get("RA", ""))


def _is_unregistered(doi: str) -> bool:
    answer = DOI.ask(f"/api/handles{doi_path(doi)}", or_absent=True)
    if answer.data.lstrip().startswith(b"{"):
        with DOI.reading():
            return bool(json.loads(answer.data).get("responseCode") == _HANDLE_NOT_FOUND)
    # That was not the handle service's own reply, so the resolver is asked. It redirects a DOI that exists.
    return DOI.ask(doi_path(doi), or_absent=True).status == 404
