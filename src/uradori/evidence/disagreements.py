"""Sources that give different values for the same thing, found by holding one sentence against each in turn."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from uradori.checking.draft import Draft, Scope
from uradori.checking.numbers import check_numbers
from uradori.core.claims import Claim, Evidence, Origin, Reason, Status
from uradori.core.progress import Progress, silent
from uradori.documents import draft_from_text
from uradori.documents.model import Document


class _HeldToOne(Draft):
    """Whatever it cites, each claim answers to the same source."""

    def scope(self, start: int, end: int) -> Scope:
        return Scope(self.shelf.documents)


def differing_values(
    texts: Sequence[str], documents: Sequence[Document], progress: Progress = silent
) -> list[tuple[Evidence, Evidence]]:
    """For each number of `texts`: a source that gives it, and another that gives a different one."""
    drafts, originals = list(map(draft_from_text, texts)), [d for d in documents if d.origin is not Origin.GENERATED]
    verdicts: dict[tuple[int, int], list[Claim]] = defaultdict(list)
    for done, document in enumerate(originals):
        progress("Comparing the sources", done, len(originals))
        for index, draft in enumerate(drafts):
            for claim in check_numbers(_HeldToOne(draft, [document]), ()):
                verdicts[index, claim.start].append(claim)
    pairs: dict[frozenset[tuple[str, int]], tuple[Evidence, Evidence]] = {}
    for pair in (pair for claims in verdicts.values() for pair in _opposed(claims)):
        pairs.setdefault(frozenset((side.sha256, side.start) for side in pair), pair)
    return list(pairs.values())


def value_of(evidence: Evidence) -> str:
    return " ".join(
        evidence.excerpt[evidence.start - evidence.excerpt_start : evidence.end - evidence.excerpt_start].split()
    )


def _opposed(claims: Sequence[Claim]) -> Iterator[tuple[Evidence, Evidence]]:
    giving = [c.evidence[0] for c in claims if c.status is Status.VERIFIED and c.reason is not Reason.DERIVED]
    denying = [c.evidence[0] for c in claims if c.reason is Reason.DIFFERENT_VALUE and c.evidence]
    return product(giving[:1], denying)
