"""Which of a Dig's missing sources a file that the person added is."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from uradori.checking.citations.addresses import FILE_TYPE, address_key, doi_of_address
from uradori.checking.citations.identity import identity_of, title_key
from uradori.checking.citations.recognition import is_distinctive
from uradori.core.claims import Unavailable
from uradori.core.clock import now
from uradori.core.works import Description, Retrieval
from uradori.documents.model import Document


def match(document: Document, missing: Sequence[Unavailable]) -> list[Unavailable]:
    """By the surest sign that there is. A title or a name that several missing sources share matches none."""
    if sure := [each for each in missing if _by_address(document, each)]:
        return sure
    for sign in (_by_title, _by_name):
        found = [each for each in missing if sign(document, each)]
        if len({each.source for each in found}) == 1:
            return found
    return []


def standing_for(document: Document, missing: Unavailable) -> Document:
    """The person's file, known from now on by the address too."""
    if not missing.url or document.retrieval:
        return document
    retrieval = Retrieval(asked=missing.url, url="", filename=document.name, retrieved=now())
    described = Description(title=document.title or missing.title, doi=missing.doi)
    return replace(document, retrieval=retrieval, described=described)


def _by_address(document: Document, missing: Unavailable) -> bool:
    identity = identity_of(document)
    doi = missing.doi or doi_of_address(missing.url)
    return bool(missing.url) and (address_key(missing.url) in identity.addresses or doi in identity.dois)


def _by_title(document: Document, missing: Unavailable) -> bool:
    identity = identity_of(document)
    title = max(re.split(r"\s+[-–—|]\s+|｜", missing.title), key=len)
    if not is_distinctive(title) or (missing.doi and identity.dois):
        return False
    return not {title_key(title), title_key(missing.title)}.isdisjoint(identity.titles | identity.top_lines)


def _by_name(document: Document, missing: Unavailable) -> bool:
    """As a browser saves it, a second time too. A file that could not be read may come back in another format."""
    added = PurePosixPath(re.sub(r" ?\(\d\)(?=\.\w+$)", "", document.name).casefold())
    wanted = PurePosixPath(unquote(urlsplit(missing.url).path if missing.url else missing.source).casefold())
    if missing.doi and identity_of(document).dois:
        return False
    if not missing.url:
        return bool(re.search(f"{FILE_TYPE}$", wanted.name)) and added.stem == wanted.stem
    return bool(wanted.name) and wanted.name in (added.name, added.stem)
