"""What a check says about a draft."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    NUMBER = "number"
    QUOTE = "quote"
    CITATION = "citation"


class Status(StrEnum):
    VERIFIED = "verified"
    CONTRADICTED = "contradicted"
    UNVERIFIED = "unverified"


class Reason(StrEnum):
    EXACT = "exact"
    ROUNDED = "rounded"
    CONVERTED = "converted"
    DERIVED = "derived"
    REGISTERED = "registered"

    DIFFERENT_VALUE = "different-value"
    DIFFERENT_WORDING = "different-wording"
    DIFFERENT_WORK = "different-work"
    NO_SUCH_DOI = "no-such-doi"
    RETRACTED = "retracted"
    INCONSISTENT = "inconsistent"

    NOT_FOUND = "not-found"
    OTHER_CONTEXT = "other-context"
    OTHER_SOURCE = "other-source"
    NO_SOURCE = "no-source"
    SOURCE_UNAVAILABLE = "source-unavailable"
    OCR = "ocr"
    TYPED_IN_CODE = "typed-in-code"
    STALE = "stale"
    IMPORTED = "imported"

    @property
    def status(self) -> Status:
        if self in _VERIFYING:
            return Status.VERIFIED
        return Status.CONTRADICTED if self in _CONTRADICTING else Status.UNVERIFIED


_VERIFYING = {Reason.EXACT, Reason.ROUNDED, Reason.CONVERTED, Reason.DERIVED, Reason.REGISTERED}
_CONTRADICTING = {
    Reason.DIFFERENT_VALUE,
    Reason.DIFFERENT_WORDING,
    Reason.DIFFERENT_WORK,
    Reason.NO_SUCH_DOI,
    Reason.RETRACTED,
    Reason.INCONSISTENT,
}


class Origin(StrEnum):
    """How a document came to be here."""

    SUPPLIED = "supplied"
    DOWNLOADED = "downloaded"
    EXECUTED = "executed"
    IMPORTED = "imported"
    GENERATED = "generated"  # by a model or by this product: never evidence


class Obstacle(StrEnum):
    """Why a source could not be read."""

    FORBIDDEN = "forbidden"
    NOT_FOUND = "not-found"
    PAYWALL = "paywall"
    BOT_CHALLENGE = "bot-challenge"
    RATE_LIMITED = "rate-limited"
    TIMEOUT = "timeout"
    SERVER_ERROR = "server-error"
    TOO_LARGE = "too-large"
    UNREADABLE = "unreadable"
    NO_TEXT = "no-text"
    ROBOTS = "robots"
    PRIVATE_ADDRESS = "private-address"
    OFFLINE = "offline"


@dataclass(frozen=True, slots=True)
class Evidence:
    """A place in a source. `start` and `end` index its document's text; `excerpt` is the words around them."""

    source: str
    sha256: str
    page: int | None
    start: int
    end: int
    excerpt: str
    excerpt_start: int
    origin: Origin
    parser: str  # names the parse that the positions index
    place: str = ""  # for a reader: "p. 4", "Sales!B7", "line 12"
    label: str = ""  # what a table says the cell is: its row and column headers
    publisher: str = ""
    date: str = ""  # of publication
    url: str = ""  # where it was downloaded
    abstract_only: bool = False
    repeats: str = ""  # whose word the source only passes on here
    code: str = ""  # that printed or wrote it


@dataclass(frozen=True, slots=True)
class Claim:
    """A number, quote or citation. `start` and `end` index the draft as given, in code points."""

    kind: Kind
    text: str
    start: int
    end: int
    reason: Reason
    evidence: tuple[Evidence, ...] = ()
    note: str = ""  # one sentence for a reader: the other value, the formula, the diff, what is missing

    @property
    def status(self) -> Status:
        return self.reason.status


@dataclass(frozen=True, slots=True)
class Unavailable:
    """A source that could not be read."""

    source: str
    reason: Obstacle
    message: str = ""
    url: str = ""  # where a person may get it
    title: str = ""
    doi: str = ""
