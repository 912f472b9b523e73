"""A cited work, and the marker that cites it."""

from dataclasses import dataclass
from enum import Enum, auto

from uradori.documents.model import Span


@dataclass(frozen=True, slots=True)
class Work:
    """What a draft says of a work that it cites. What it does not say is empty."""

    text: str
    label: str = ""  # the 3 of [3], a footnote's label or a BibTeX key
    url: str = ""
    doi: str = ""
    path: str = ""
    title: str = ""
    link_words: str = ""  # those of a link in a sentence, which may or may not be its title
    authors: tuple[str, ...] = ()  # family names, or an organisation's whole name
    year: str = ""  # with its letter: 2020a


class Form(Enum):
    TYPED = auto()  # [3], (Smith, 2020), an address: a quoted source may have such markers of its own
    PLACED = auto()  # a footnote, \cite or a tool's marker: only the draft's writer can have put it there
    WORDED = auto()  # a link on words of the sentence


@dataclass(frozen=True, slots=True)
class Marker:
    start: int
    end: int
    works: tuple[Work, ...] = ()
    missing: tuple[str, ...] = ()  # labels that have no entry
    form: Form = Form.TYPED
    leads: bool = False  # it stands before what it supports: "Smith (2020) found"
    listless: bool = False  # the draft has no list in which a missing label could have stood
    unread: Span | None = None  # what is not words of the sentence, when that is less than the whole marker

    @property
    def cites(self) -> bool:
        """False for the marker of a footnote that only remarks."""
        return bool(self.works or self.missing)
