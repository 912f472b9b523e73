"""One lead for each work."""

from collections.abc import Iterable
from dataclasses import replace

from uradori.checking.citations.addresses import address_key, doi_of_address
from uradori.core.works import Lead


def merged(leads: Iterable[Lead]) -> list[Lead]:
    """Each work once, by DOI and by address, in the order in which they first came."""
    works: list[Lead] = []
    for lead in leads:
        same = [at for at, work in enumerate(works) if is_same_work(work, lead)]
        if not same:
            works.append(lead)
            continue
        # A lead that has both a DOI and an address can join two that had only one each.
        works[same[0]] = _joined(works[same[0]], lead)
        for at in reversed(same[1:]):
            if is_same_work(works[same[0]], works[at]):
                works[same[0]] = _joined(works[same[0]], works.pop(at))
    return works


def is_same_work(one: Lead, other: Lead) -> bool:
    if _doi(one) and _doi(other):
        return _doi(one) == _doi(other)
    return not _addresses(one).isdisjoint(_addresses(other))


def _doi(lead: Lead) -> str:
    return lead.description.doi or doi_of_address(lead.url)


def _addresses(lead: Lead) -> set[str]:
    return set(map(address_key, (lead.url, *lead.copies)))


def _joined(first: Lead, second: Lead) -> Lead:
    # A registry describes a work better than a web search does, which cuts titles short.
    better, other = (second, first) if second.description.doi and not first.description.doi else (first, second)
    also = () if address_key(other.url) == address_key(better.url) or doi_of_address(other.url) else (other.url,)
    return replace(
        better,
        description=better.description.filled(other.description),
        copies=tuple(dict.fromkeys((*better.copies, *other.copies, *also))),
        snippet=max(first.snippet, second.snippet, key=len),
        services=tuple(dict.fromkeys(first.services + second.services)),
    )
