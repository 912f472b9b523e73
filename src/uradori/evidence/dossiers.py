"""A text with all that tells a reader how far to trust it. It is kept as an event about the text's version."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple, dataclass, replace
from enum import StrEnum
from typing import Any

from uradori.checking.check import check_draft
from uradori.core import shapes
from uradori.core.claims import Claim, Evidence, Reason, Status, Unavailable
from uradori.core.progress import Progress, silent
from uradori.documents.model import Document
from uradori.evidence.kept_sources import Source
from uradori.evidence.repeats import with_repeats
from uradori.record.artifacts import Version
from uradori.record.project import Project

UNSUPPORTED = "The model rests this statement on a citation of its own, which leads to no source that it was shown."


class Level(StrEnum):
    """The step of the staircase."""

    LOOK = "look"
    DIG = "dig"
    REPORT = "report"


@dataclass(frozen=True, slots=True)
class NotRead:
    """A document that the model was shown only part of, or none; or a search result that was not downloaded."""

    source: str
    sha256: str  # empty for what was not downloaded
    reason: str  # "context-window", "no-match", "not-chosen" or "cap"
    passages: int = 0  # how many did not fit


@dataclass(frozen=True, slots=True, kw_only=True)
class Objection:
    """A model's doubt. It changes no status."""

    message: str
    about: str = ""  # the words of the text that it is aimed at, which the program found there
    evidence: tuple[Evidence, ...] = ()  # the source's words that it quoted, which the program found there
    by: str  # the model


@dataclass(frozen=True, slots=True, kw_only=True)
class Disagreement:
    """Two sources that do not say the same."""

    message: str
    evidence: tuple[Evidence, ...]
    by: str  # "program", or the model


@dataclass(frozen=True, slots=True, kw_only=True)
class Acceptance:
    """An open claim or objection that a person let stand. It changes no status."""

    item: str  # c, o or d, and the place in the dossier's list of claims, objections or disagreements: c3
    reason: str
    at: str


@dataclass(frozen=True, slots=True, kw_only=True)
class SignOff:
    by: str
    at: str
    version: str  # the one that it holds for, as NAME@N
    sha256: str  # of that version's text


@dataclass(frozen=True, slots=True)
class Usage:
    """What the work took. The tokens are as the providers counted them."""

    input_tokens: int = 0
    output_tokens: int = 0
    usd: float | None = 0.0  # None when a model's price is not known
    model_calls: int = 0
    searches: int = 0
    downloads: int = 0
    seconds: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        pairs = zip(astuple(self), astuple(other), strict=True)
        sums: list[Any] = [None if None in pair else round(sum(pair), 6) for pair in pairs]
        return Usage(*sums)


@dataclass(frozen=True, slots=True, kw_only=True)
class Dossier:
    id: str  # of the job that made it
    level: Level
    question: str
    answer: str  # Markdown, which the claims' positions index. It ends with its list of sources, `[1] name`
    claims: tuple[Claim, ...] = ()
    sources: tuple[Source, ...] = ()  # those that it cites: the first is its [1]
    consulted: tuple[Source, ...] = ()  # every document in hand, cited or not
    checked_against: tuple[Source, ...] = ()  # those that its writer saw: nothing else can support it
    withheld: tuple[str, ...] = ()  # statements that rest on a model's own citation, in which nothing is verified
    unavailable: tuple[Unavailable, ...] = ()
    not_read: tuple[NotRead, ...] = ()
    objections: tuple[Objection, ...] = ()
    inspector: str | None = None  # the model that looked for objections; None if none did, so that none means nothing
    disagreements: tuple[Disagreement, ...] = ()
    acceptances: tuple[Acceptance, ...] = ()
    sign_off: SignOff | None = None
    notes: tuple[str, ...] = ()
    stopped_because: str = ""
    model: str | None = None  # the writer, as `provider:name`
    agent: str | None = None  # the outside agent that started it, by the name that it gave
    usage: Usage = Usage()
    imported: bool = False  # then its objections, acceptances and sign-off are only the sender's word


Item = Claim | Objection | Disagreement


def items_of(dossier: Dossier) -> dict[str, Item]:
    """All that needs a person's decision, by the names that they use."""
    claims = {f"c{n}": claim for n, claim in enumerate(dossier.claims, 1) if claim.status is not Status.VERIFIED}
    objections = {f"o{n}": objection for n, objection in enumerate(dossier.objections, 1)}
    return {**claims, **objections, **{f"d{n}": each for n, each in enumerate(dossier.disagreements, 1)}}


def open_items(dossier: Dossier) -> list[str]:
    return [name for name in items_of(dossier) if all(name != each.item for each in dossier.acceptances)]


def keep_dossier(project: Project, version: Version, dossier: Dossier) -> None:
    project.add_event(version, "dossier", asdict(dossier))


def dossier_of(project: Project, version: Version) -> Dossier | None:
    """The newest that was kept about this very version."""
    kept = project.events(version, "dossier")
    dossier = shapes.load(Dossier, kept[-1]) if kept else None
    return replace(dossier, claims=as_the_senders(dossier.claims)) if dossier and dossier.imported else dossier


def as_the_senders(claims: Iterable[Claim]) -> tuple[Claim, ...]:
    return tuple(
        replace(
            each,
            reason=Reason.IMPORTED,
            note=f"The sender's record has it as {each.status} ({each.reason}). {each.note}".strip(),
        )
        for each in claims
    )


def answer_claims(
    draft: Document, answer: str, documents: Sequence[Document], withheld: Sequence[str], progress: Progress = silent
) -> tuple[Claim, ...]:
    """The claims of an answer that ends `draft`. What stands above it is the question, which claims nothing."""
    barred = [found.span() for statement in withheld for found in re.finditer(re.escape(statement), draft.text)]
    claims = [
        replace(claim, reason=Reason.NO_SOURCE, evidence=(), note=UNSUPPORTED)
        if claim.status is Status.VERIFIED and any(start < claim.end and claim.start < end for start, end in barred)
        else claim
        for claim in check_draft(draft, documents, progress=progress)
        if claim.start >= len(draft.text) - len(answer)
    ]
    return with_repeats(claims, documents)
