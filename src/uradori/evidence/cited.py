"""Goes after what a draft cites: its record in a registry, and its text."""

from collections import defaultdict
from dataclasses import replace

from uradori.checking.citations.addresses import ARXIV, doi_of_address
from uradori.checking.citations.model import Work
from uradori.checking.citations.registered import Lookup, compare
from uradori.checking.draft import Draft
from uradori.core.claims import Reason, Unavailable
from uradori.core.progress import Progress
from uradori.core.works import Description, Lead
from uradori.evidence.fetching import Fetcher
from uradori.evidence.registry import registered

_AROUND = 300  # characters before a marker, by which a statistics page's files are chosen


def look_up_cited(
    draft: Draft, fetcher: Fetcher, progress: Progress, may_download: bool = True
) -> tuple[dict[Work, Lookup], list[Unavailable]]:
    """A work that is in hand is not downloaded, and its title is sent nowhere."""
    about: dict[Work, str] = defaultdict(str)
    for marker in draft.markers:
        for work in marker.works:
            about[work] += draft.document.text[max(0, marker.start - _AROUND) : marker.start]
    works = [*about, *(entry.works[0] for entry in draft.uncited)]
    askable = [work for work in works if work.doi or (_is_scholarly(work) and not draft.shelf.holds(work))]
    lookups = registered(askable, fetcher, progress)
    if fetcher.offline:
        # With nothing known of it, an entry that nothing cites is no claim.
        lookups = {
            work: each for work, each in lookups.items() if work in about or each.registration or each.no_such_doi
        }
    if not may_download:
        return lookups, []
    leads = {work: lead for work in about if not draft.shelf.holds(work) and (lead := _lead(work, lookups.get(work)))}
    fetched = fetcher.fetch_all({lead: about[work] for work, lead in leads.items()}, progress)
    for work, lead in leads.items():
        got, known = fetched[lead], lookups.get(work, Lookup())
        lookups[work] = replace(
            known,
            documents=got.documents,
            failure=next(iter(got.unavailable), None),
            unasked="" if fetcher.offline and not got.documents else known.unasked,
        )
    return lookups, list(dict.fromkeys(each for got in fetched.values() for each in got.unavailable))


def _is_scholarly(work: Work) -> bool:
    return bool(work.title and work.authors and work.year and not (work.path or work.url or ARXIV.search(work.text)))


def _lead(work: Work, lookup: Lookup | None) -> Lead | None:
    record = lookup.registration if lookup else None
    if (lookup and lookup.no_such_doi and doi_of_address(work.url or work.doi)) or work.path:
        return None
    if record and compare(work, record)[0] is Reason.DIFFERENT_WORK:
        return None
    doi = record.description.doi if record else work.doi
    paper = ARXIV.search(work.text)
    url = work.url or (f"https://doi.org/{doi}" if doi else f"https://arxiv.org/abs/{paper[1]}" if paper else "")
    if not url:
        return None
    # An address beside a DOI may be another work's, and must not take on this one's description.
    is_its_own = not work.url or doi in work.url.lower()
    description = record.description if record and is_its_own else Description()
    return Lead(url if "://" in url else f"https://{url}", description)
