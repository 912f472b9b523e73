"""Kept originals against new downloads of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from uradori.core.claims import Origin
from uradori.core.progress import Progress
from uradori.core.works import Lead
from uradori.documents.model import Document
from uradori.evidence.fetching import Fetcher
from uradori.evidence.reading import Gathered
from uradori.evidence.results import Change, CheckResult


def anew(documents: Sequence[Document], fetcher: Fetcher, progress: Progress) -> Gathered:
    """Each downloaded document as it is now. One that cannot be had stays as it was."""
    leads = {
        Lead(each.retrieval.asked, each.described): ""
        for each in documents
        if each.retrieval and each.retrieval.url and each.origin in (Origin.DOWNLOADED, Origin.IMPORTED)
    }
    fetched = fetcher.fetch_all(leads, progress).values()
    new = {each.name: each for got in fetched for each in got.documents}
    unavailable = tuple(each for got in fetched for each in got.unavailable)
    return Gathered(tuple(_in_place_of(each, new.get(each.name, each)) for each in documents), unavailable)


def with_changes(before: CheckResult, after: CheckResult) -> CheckResult:
    earlier = {(claim.kind, claim.start, claim.end): claim for claim in before.claims}
    pairs = ((earlier.get((claim.kind, claim.start, claim.end)), claim) for claim in after.claims)
    changed = tuple((old, new) for old, new in pairs if old and old.status is not new.status)
    return replace(after, changes=tuple(_changes(before, after)), changed_claims=changed)


def _in_place_of(old: Document, new: Document) -> Document:
    if new is old or not (old.retrieval and new.retrieval):
        return old
    return replace(new, retrieval=replace(new.retrieval, part_of=old.retrieval.part_of))


def _changes(before: CheckResult, after: CheckResult) -> Iterator[Change]:
    now = {each.name: each for each in after.sources}
    failures = {each.source: each.message for each in after.unavailable}
    for old in before.sources:
        if old.retrieval and old.origin is Origin.DOWNLOADED:
            new, kept = now.get(old.name), old.retrieval.retrieved
            failure = failures.get(old.retrieval.asked) or failures.get(old.retrieval.part_of, "")
            if new is None or (failure and new.retrieval and new.retrieval.retrieved == kept):
                yield Change(old.name, "unavailable", kept, failure or "Nothing leads to it any more.")
            else:
                # A page's bytes change with each advertisement, so its text is compared.
                yield Change(old.name, "unchanged" if new.text == old.text else "changed", kept)
