"""A draft as the checks see it: what it claims, and against which sources."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from uradori.checking.reading import Reading, read_stretch
from uradori.checking.sentences import sentences
from uradori.core.claims import Reason, Unavailable
from uradori.documents.model import Block, Document, Markup, Role, Span


@dataclass(frozen=True, slots=True)
class Scope:
    """The sources that bear on one claim."""

    cited: tuple[Document, ...]  # where it may be verified or contradicted: every source, for an uncited claim
    others: tuple[Document, ...] = ()
    when_empty: Reason = Reason.NO_SOURCE  # the reason when nothing is found and what was cited is not in hand
    complete: bool = True  # every cited source is in hand


class Draft:
    def __init__(
        self,
        document: Document,
        sources: Sequence[Document] = (),
        unavailable: Sequence[Unavailable] = (),
        bibliographies: Sequence[str] = (),
    ) -> None:
        self.document = document
        unclaimed = (Role.CODE, Role.REFERENCE, Role.FURNITURE)
        self.blocks = tuple(block for block in document.blocks if block.role not in unclaimed)
        self._scope = Scope(tuple(sources), (), Reason.SOURCE_UNAVAILABLE if unavailable else Reason.NO_SOURCE)
        self._left_out = [Markup(*m.span()) for m in re.finditer(r"\[\d+\]|https?://\S+", document.text)]

    def sentences(self, block: Block) -> list[Span]:
        return list(sentences(self.document.text, block.start, block.end))

    def read(self, start: int, end: int) -> Reading:
        return read_stretch(self.document, start, end, self._left_out)

    def scope(self, start: int, end: int) -> Scope:
        return self._scope
