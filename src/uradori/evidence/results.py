"""What a check hands back, and its spelling in JSON."""

from dataclasses import asdict, dataclass, field
from typing import Any

from uradori.core.claims import Claim, Unavailable
from uradori.documents.exports import MARK
from uradori.documents.model import Document


@dataclass(frozen=True, slots=True)
class Change:
    """What a new download showed of a kept original."""

    source: str
    outcome: str  # "unchanged", "changed" or "unavailable"
    kept: str  # when the earlier copy came
    message: str = ""


@dataclass(frozen=True, slots=True)
class CheckResult:
    claims: tuple[Claim, ...]
    unavailable: tuple[Unavailable, ...]
    draft: Document  # its `text` is what the claims' positions index
    sources: tuple[Document, ...] = field(repr=False)  # every one that was read
    notes: tuple[str, ...] = ()  # what was read only in part, or left out
    given: tuple[Document, ...] = field(default=(), repr=False)  # those not downloaded for a citation
    changes: tuple[Change, ...] = ()  # after a refresh, for each original that was kept before
    changed_claims: tuple[tuple[Claim, Claim], ...] = ()  # after a refresh: as it was, and as it is

    def line_of(self, claim: Claim) -> int:
        return self.draft.text.count("\n", 0, claim.start) + 1


def check_json(result: CheckResult) -> dict[str, Any]:
    return {
        "draft": result.draft.name,
        "claims": [claim_json(claim) | {"line": result.line_of(claim)} for claim in result.claims],
        "unavailable": [asdict(source) for source in result.unavailable],
        "notes": list(result.notes),
        "changes": [asdict(change) for change in result.changes],
        "changed_claims": [{"before": claim_json(old), "after": claim_json(new)} for old, new in result.changed_claims],
    }


def claim_json(claim: Claim) -> dict[str, Any]:
    return {"kind": claim.kind, "text": claim.text, "status": claim.status} | asdict(claim)


def marked(shape: dict[str, Any]) -> dict[str, Any]:
    """JSON that this product will know for its own, and so never take as evidence."""
    return {"generator": MARK} | shape
