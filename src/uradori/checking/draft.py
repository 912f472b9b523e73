"""A draft as the checks see it: what it claims, and against which sources."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest

from uradori.checking.citations.addresses import FILE_TYPE
from uradori.checking.citations.coverage import covering
from uradori.checking.citations.markers import markers_in, note_calls, note_works
from uradori.checking.citations.model import Form, Marker, Work
from uradori.checking.citations.references import references_of
from uradori.checking.citations.registered import Lookup
from uradori.checking.citations.ties import Shelf
from uradori.checking.cues import any_cue
from uradori.checking.quotes.finding import Quotation, quotations_in
from uradori.checking.quotes.locating import exact_places
from uradori.checking.reading import Reading, read_stretch
from uradori.checking.sentences import sentences
from uradori.core.claims import Reason, Unavailable
from uradori.documents.model import Block, Document, Markup, Role, Span, touching

_COPIED = 30  # characters before a marker
_UNCLAIMED = (Role.CODE, Role.REFERENCE, Role.FURNITURE)
_CODE = re.compile(r"(?<![`\\])(`+)(?!`)(.+?)(?<!`)\1(?!`)", re.DOTALL)
_FILE_NAME = re.compile(rf"[^=(]+{FILE_TYPE}")
_CLOSING_MARK = re.compile(r"[.,。]?[\"”’」]")
_SET_OFF = (Role.QUOTE, Role.TABLE, Role.ITEM)
_SOURCE_LINE = re.compile(rf"\W*(?:{any_cue('source_labels')}\s*[:)]|$)")
# What is left of "([site](address))" once its markers are taken out.
_EMPTIED = re.compile(rf"(?:[(\[](?:{any_cue('source_labels')}:?)?[\s,;、]*[)\]][\s.。]*)*")
_SPEAKER_LINE = re.compile(r"\s*(?:[—―–]|--)")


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
        lookups: Mapping[Work, Lookup] | None = None,
    ) -> None:
        self.document = document
        self.shelf = Shelf(sources, unavailable, lookups)
        self.references = references_of(document, bibliographies)
        notes = note_works(document, self.shelf)
        unclaimed = sorted([*self.references.spans, *(Span(note.start, note.end) for note in notes)])
        self.blocks = tuple(_claimed(document, unclaimed))

        code = {block: _code_in(document, block) for block in self.blocks}
        found = [m for b in self.blocks for m in markers_in(document, b, code[b], self.references, self.shelf)]
        found = sorted([*found, *note_calls(document, notes, found)], key=lambda marker: marker.start)

        self.quotations: list[Quotation] = []
        for block, following in zip_longest(self.blocks, self.blocks[1:]):
            own = [m for m in touching(found, block.start, block.end) if not self._was_copied(m, block)]
            self.quotations += quotations_in(document, block, following, own, code[block])
        self.markers = [marker for marker in found if marker.cites and self._is_the_writers(marker)]
        self._unread = sorted(
            [Markup(*(m.unread or (m.start, m.end))) for m in found if m.form is not Form.WORDED]
            + [Markup(span.start, span.end, " ") for spans in code.values() for span in spans]
        )
        self._sentences: dict[Block, list[Span]] = {}

    @cached_property
    def uncited(self) -> list[Marker]:
        """The entries of the reference list that no marker leads to, each as a marker of itself."""
        cited = {work for marker in self.markers for work in marker.works}
        return [Marker(*span, (work,)) for span, work in self.references.entries if work not in cited]

    def read(self, start: int, end: int) -> Reading:
        """A stretch without its markup, citation markers, addresses and inline code."""
        return read_stretch(self.document, start, end, touching(self._unread, start, end))

    def sentences(self, block: Block) -> list[Span]:
        """A block's sentences, each with the markers that follow its stop. A table's are its rows."""
        if block not in self._sentences:
            self._sentences[block] = list(self._split(block))
        return self._sentences[block]

    def scope(self, start: int, end: int) -> Scope:
        blocks = touching(self.blocks, start, max(end, start + 1))
        if not blocks:
            return Scope(self.shelf.documents)
        block = blocks[0]
        found = self._in_sentence(block, Span(start, end)) or self._closing_line(block, end) or self._of_block(block)
        markers = [marker for marker in found if not marker.listless]
        if not markers:
            return self._uncited(block, end)
        cited = self._documents_of(markers)
        absent = any(not self.shelf.holds(work) for marker in markers for work in marker.works)
        return Scope(
            cited=cited,
            others=tuple(document for document in self.shelf.documents if document not in cited),
            when_empty=Reason.SOURCE_UNAVAILABLE if absent else Reason.NO_SOURCE,
            complete=not absent and not any(marker.missing for marker in markers),
        )

    def _was_copied(self, marker: Marker, block: Block) -> bool:
        """Whether a quotation ends in a marker that means nothing in the draft, and that a source has in that place."""
        is_quoted = block.role is Role.QUOTE or _CLOSING_MARK.match(self.document.text, marker.end)
        if not is_quoted or marker.form is not Form.TYPED:
            return False
        if any(work in self.references.works or self.shelf.holds(work) for work in marker.works):
            return False
        ending = read_stretch(self.document, max(block.start, marker.start - _COPIED), marker.end).text
        ending = re.split('["“「]', ending)[-1]
        return any(any(exact_places(document, ending)) for document in self.shelf.documents)

    def _is_the_writers(self, marker: Marker) -> bool:
        """False for a marker that was quoted with the source's words."""
        around = touching(self.quotations, marker.start, marker.end)
        return marker.form is not Form.TYPED or not any(q.start <= marker.start and marker.end <= q.end for q in around)

    def _split(self, block: Block) -> Iterator[Span]:
        text = self.document.text
        if block.role is Role.TABLE:
            yield from (Span(*row.span()) for row in re.compile(r"[^\r\n]*\S").finditer(text, block.start, block.end))
            return
        reading = self.read(block.start, block.end)
        parts = [reading.original(*part) for part in _worded(reading.text)]
        if not parts:
            yield Span(block.start, block.end)
        for index, (start, end) in enumerate(parts):
            limit = parts[index + 1].start if index + 1 < len(parts) else block.end
            trailing = [marker.end for marker in touching(self._unread, end, limit) if marker.end <= limit]
            leading = [marker.start for marker in touching(self._unread, block.start, start)] if index == 0 else []
            yield Span(min([start, *leading]), max([end, *trailing]))

    def _in_sentence(self, block: Block, claim: Span) -> list[Marker]:
        # A quotation of several sentences is one with the sentence that cites it.
        quoted = touching(self.quotations, *claim)
        reach = Span(min([claim.start, *(q.start for q in quoted)]), max([claim.end, *(q.end + 1 for q in quoted)]))
        own = touching(self.sentences(block), *reach)
        if not own:
            return []
        sentence = Span(own[0].start, own[-1].end)
        markers = touching(self.markers, *sentence)
        return covering(self.document.text, sentence, markers, reach if quoted and block.role is Role.QUOTE else claim)

    def _closing_line(self, block: Block, end: int) -> Sequence[Marker]:
        """The next markers of a paragraph, if they stand in a "Source:" sentence."""
        later = touching(self.markers, end, block.end)
        line = touching(self.sentences(block), later[0].start, later[0].end) if later else ()
        is_source_line = line and block.role is not Role.TABLE and _SOURCE_LINE.match(self.read(*line[0]).text)
        return touching(self.markers, *line[0]) if is_source_line else ()

    def _of_block(self, block: Block) -> Sequence[Marker]:
        """The markers that cite a whole block: those that end its block quote, a source line, or its introduction."""
        index = bisect_left(self.blocks, block)
        at = bisect_right(self._run_starts, index)
        first, after = self._run_starts[at - 1], self._run_starts[at]
        if block.role is Role.QUOTE and (later := touching(self.markers, block.end, self.blocks[after - 1].end)):
            citing = touching(self.blocks, later[0].start, later[0].end)[0]
            return touching(self.markers, citing.start, citing.end)
        below = self._source_line(block, self.blocks[after]) if after < len(self.blocks) else ()
        return below or (self._introduction(self.blocks[first - 1]) if first and block.role in _SET_OFF else ())

    def _source_line(self, block: Block, below: Block) -> Sequence[Marker]:
        words = self.read(below.start, below.end).text
        is_source_line = _SOURCE_LINE.match(words) or (block.role is Role.QUOTE and _SPEAKER_LINE.match(words))
        return touching(self.markers, below.start, below.end) if is_source_line and below.role is not Role.ITEM else ()

    def _introduction(self, above: Block) -> Sequence[Marker]:
        lead = self.sentences(above)[-1]
        introduces = above.role is Role.CAPTION or self.read(*lead).text.rstrip().endswith((":", ",", "、"))
        return touching(self.markers, *lead) if introduces else ()

    @cached_property
    def _run_starts(self) -> list[int]:
        """The blocks that do not go on with the list or block quote above them, and the end of the last."""
        starts = [0]
        for index, (above, block) in enumerate(pairwise(self.blocks), 1):
            is_parted = re.search(r"\n[ \t\r]*\n", self.document.text[above.end : block.start])
            roles = {above.role, block.role}
            if roles != {Role.ITEM} and (is_parted or roles != {Role.QUOTE}):
                starts.append(index)
        return [*starts, len(self.blocks)]

    def _uncited(self, block: Block, end: int) -> Scope:
        """Every source, those first that the paragraph goes on to cite."""
        preferred = self._documents_of(touching(self.markers, end, block.end))
        when_empty = Reason.SOURCE_UNAVAILABLE if self.shelf.unavailable else Reason.NO_SOURCE
        return Scope(tuple(dict.fromkeys([*preferred, *self.shelf.documents])), (), when_empty)

    def _documents_of(self, markers: Sequence[Marker]) -> tuple[Document, ...]:
        works = [work for marker in markers for work in marker.works if self.shelf.holds(work)]
        return tuple(dict.fromkeys(document for work in works for document in self.shelf.tie(work).documents))


def _worded(text: str) -> Iterator[Span]:
    """The sentences of a reading. Brackets that held markers after a stop do not begin the next one."""
    for start, end in sentences(text):
        emptied = _EMPTIED.match(text, start, end) if start else None
        if emptied is None or emptied.end() < end:
            yield Span(emptied.end() if emptied else start, end)


def _claimed(document: Document, unclaimed: list[Span]) -> Iterator[Block]:
    for block in document.blocks:
        taken = touching(unclaimed, block.start, block.end)
        if block.role in _UNCLAIMED or (taken and block.role is Role.FOOTNOTE):
            continue
        # A list may begin in the middle of a block, when no empty line stands above it.
        edges = [block.start, *(edge for span in taken for edge in span), block.end]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            if document.text[start:end].strip():
                yield block._replace(start=start, end=start + len(document.text[start:end].rstrip()))


def _code_in(document: Document, block: Block) -> list[Markup]:
    """A block's inline code. That which is only a file's name keeps it as `shown`, for it may be a citation."""
    if document.format == "latex":
        return []
    found = _CODE.finditer(document.text, block.start, block.end)
    return [Markup(*code.span(), code[2] if _FILE_NAME.fullmatch(code[2]) else "") for code in found]
