"""A text with all that tells a reader how far to trust it. It is kept as an event about the text's version."""

from dataclasses import asdict, dataclass
from enum import StrEnum

from uradori.core import shapes
from uradori.core.claims import Claim, Evidence, Unavailable
from uradori.evidence.kept_sources import Source
from uradori.record.artifacts import Version
from uradori.record.project import Project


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

    kind: str  # "claim", "objection" or "disagreement"
    index: int  # in the dossier's list of that kind
    reason: str
    at: str


@dataclass(frozen=True, slots=True, kw_only=True)
class SignOff:
    by: str
    at: str
    sha256: str  # of the one version that it holds for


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


@dataclass(frozen=True, slots=True, kw_only=True)
class Dossier:
    id: str  # of the job that made it
    level: Level
    question: str
    answer: str  # Markdown, which the claims' positions index. It ends with its list of sources, `[1] name`
    claims: tuple[Claim, ...] = ()
    sources: tuple[Source, ...] = ()  # those that it cites: the first is its [1]
    consulted: tuple[Source, ...] = ()  # every document in hand, cited or not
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
    usage: Usage = Usage()


def keep_dossier(project: Project, version: Version, dossier: Dossier) -> None:
    project.add_event(version, "dossier", asdict(dossier))


def dossier_of(project: Project, version: Version) -> Dossier | None:
    """The newest that was kept about this very version."""
    kept = project.events(version, "dossier")
    return shapes.load(Dossier, kept[-1]) if kept else None
