"""How a claim is put to a reader, the same in a terminal and on a page."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from uradori.core.claims import Claim, Evidence, Kind, Reason, Status
from uradori.evidence.wrapping import unwrapped

# In the order in which they are shown: the worst first.
SYMBOLS = {Status.CONTRADICTED: "✗", Status.UNVERIFIED: "?", Status.VERIFIED: "✓"}


class Excerpt(NamedTuple):
    before: str
    found: str
    after: str


@cache
def words(language: str = "en") -> dict[str, Any]:
    return dict(tomllib.loads(files(__package__).joinpath("wording.toml").read_text("utf-8"))[language])


def why(claim: Claim, said: dict[str, Any]) -> str:
    """A claim's reason in the words `said`. That a cited work is in hand does not mean that it agrees."""
    in_hand = claim.kind is Kind.CITATION and claim.reason is Reason.EXACT
    return str(said["cited_in_hand"] if in_hand else said["reason"][claim.reason])


def counts(claims: Iterable[Claim]) -> dict[Status, int]:
    tally = Counter(claim.status for claim in claims)
    return {status: tally[status] for status in SYMBOLS}


def worst_first(claims: Iterable[Claim]) -> list[Claim]:
    return sorted(claims, key=lambda claim: list(SYMBOLS).index(claim.status))


def excerpt(text: str, start: int, end: int, reach: int) -> Excerpt:
    """A stretch of `text` on one line, with at most `reach` characters to either side."""
    before, found, after = (
        re.sub(r"\s+", " ", unwrapped(part)) for part in (text[:start], text[start:end], text[end:])
    )
    before, after = before.lstrip(), after.rstrip()
    return Excerpt(
        before if len(before) <= reach else "…" + before[-reach:],
        found,
        after if len(after) <= reach else after[:reach] + "…",
    )


def source_words(evidence: Evidence, reach: int) -> Excerpt:
    offset = evidence.excerpt_start
    return excerpt(evidence.excerpt, evidence.start - offset, evidence.end - offset, reach)


def standing(evidence: Evidence, said: dict[str, Any] | None = None) -> tuple[str, ...]:
    """Whose word the evidence is, from when, and what lessens its weight."""
    said = said or words()
    marks = [
        said["abstract_only"] * evidence.abstract_only,
        evidence.repeats and said["repeats"].format(evidence.repeats),
    ]
    return tuple(filter(None, (evidence.publisher, evidence.date, *marks)))


def language_of(text: str) -> str:
    # A Japanese name or title in an English draft leaves it English.
    return "ja" if len(re.findall("[\u3041-\u30ff]", text)) > len(text) / 20 else "en"


def where(evidence: Evidence, said: dict[str, Any] | None = None) -> str:
    return ", ".join(filter(None, (evidence.source, evidence.place, evidence.label, *standing(evidence, said))))
