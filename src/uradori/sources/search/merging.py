"""One lead for each work."""

from collections.abc import Iterable

from uradori.checking.citations.addresses import address_key
from uradori.core.works import Lead


def merged(leads: Iterable[Lead]) -> list[Lead]:
    """Each work once, by DOI and by address, in the order in which they first came."""
    first: dict[str, Lead] = {}
    for lead in leads:
        first.setdefault(lead.description.doi or address_key(lead.url), lead)
    return list(first.values())
