"""Where a work's open full text may be."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from uradori.core.errors import UnreachedError
from uradori.core.works import Lead
from uradori.sources.search import arxiv, europepmc
from uradori.sources.services import EUROPEPMC, UNPAYWALL, doi_path

_ARXIV = re.compile(
    r"(?:https?://(?:www\.|export\.)?arxiv\.org/(?:abs|pdf)/|10\.48550/arxiv\.)(\d{4}\.\d{4,5}|[a-z.-]+/\d{7})(v\d+)?",
    re.IGNORECASE,
)
_ARXIV_FILES = replace(arxiv.SERVICE, default_url="https://arxiv.org")
_SECONDS = 10


def known_copies(lead: Lead) -> list[str]:
    paper = _ARXIV.match(lead.url) or _ARXIV.match(lead.description.doi)
    return [*lead.copies, *([f"{_ARXIV_FILES.url}/pdf/{paper[1]}{paper[2] or ''}"] if paper else [])]


def indexed_copies(doi: str) -> Iterator[str]:
    """An index that cannot be asked is passed over: why the publisher's own page failed is the reason to give."""
    with suppress(UnreachedError), EUROPEPMC.reading():
        found = europepmc.by_doi(doi, _SECONDS)
        yield from found.copies if found else ()
    if UNPAYWALL.key:
        with suppress(UnreachedError), UNPAYWALL.reading():
            work = UNPAYWALL.ask_json(f"/v2{doi_path(doi)}", {"email": UNPAYWALL.key}, seconds=_SECONDS, or_absent=True)
            for place in filter(None, [work.get("best_oa_location"), *work.get("oa_locations", ())] if work else ()):
                yield place.get("url_for_pdf") or place["url"]
