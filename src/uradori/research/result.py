"""What a Dig hands back."""

from dataclasses import dataclass
from enum import StrEnum

from uradori.core.claims import Claim, Unavailable


class Stop(StrEnum):
    """Why a Dig ended."""

    ANSWERED = "answered"
    NOTHING_FOUND = "nothing-found"
    MODEL_FAILED = "model-failed"


@dataclass(frozen=True, slots=True)
class Source:
    """A document that the answer cites. The first of a Dig's sources is its `[1]`."""

    source: str
    sha256: str


@dataclass(frozen=True, slots=True)
class NotRead:
    """A document that the model was shown only part of, or none."""

    source: str
    sha256: str
    reason: str  # "context-window": there was no room for all of it; "no-match": it does not match the question
    passages: int = 0  # how many did not fit


@dataclass(frozen=True, slots=True)
class SavedAnswer:
    """The artifact version that holds the answer."""

    name: str
    version: int
    sha256: str


@dataclass(frozen=True, slots=True)
class Usage:
    """What the model's provider counted."""

    input_tokens: int
    output_tokens: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Dig:
    id: str
    level: str = "dig"
    question: str
    answer: str  # Markdown, which the claims' positions index
    claims: tuple[Claim, ...]
    sources: tuple[Source, ...]
    unavailable: tuple[Unavailable, ...]
    not_read: tuple[NotRead, ...]
    objections: tuple[str, ...] = ()
    stopped_because: Stop
    model: str | None  # the configured model, as `provider:name`
    artifact: SavedAnswer
    usage: Usage
    error: str | None = None  # why the model gave no answer; the answer then holds the best passages
