"""What a download gives."""

from dataclasses import dataclass, field
from typing import Protocol

from uradori.core.claims import Unavailable
from uradori.core.works import Description, Retrieval


@dataclass(frozen=True, slots=True)
class Download:
    data: bytes = field(repr=False)
    retrieval: Retrieval
    description: Description


@dataclass(slots=True)
class Haul:
    downloads: list[Download] = field(default_factory=list)
    unavailable: list[Unavailable] = field(default_factory=list)  # beside an abstract, why the full text is not here
    left: list[str] = field(default_factory=list)  # files that the page links, beyond the most allowed


@dataclass(frozen=True, slots=True, kw_only=True)
class Page:
    """A whole reply, after its redirects."""

    url: str
    via: tuple[str, ...] = ()  # the addresses that redirected to it
    status: int
    headers: dict[str, str]  # those few that matter, in lower case; no cookies
    retrieved: str
    data: bytes = field(repr=False)


class Journal(Protocol):
    """The pages that one job has had, so that none is asked for twice, even after a crash."""

    def recall(self, url: str) -> Page | None: ...

    def note(self, url: str, page: Page) -> None: ...
