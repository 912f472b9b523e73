"""The best that some documents have to say of a quotation."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from uradori.checking.bars import bar_on
from uradori.checking.quotes.fairness import LONGEST_OMISSION, Flaw
from uradori.checking.quotes.likeness import Likeness, likeness_in
from uradori.checking.quotes.locating import CHUNK, exact_places, likely_places
from uradori.checking.quotes.matching import Match, hyphenated_alike, matches_in
from uradori.checking.quotes.passages import Passage, passages_at
from uradori.checking.quotes.surroundings import Surroundings
from uradori.checking.quotes.tokens import Token, spelled
from uradori.checking.quotes.wording import Change, Wording, as_written, wordings_of
from uradori.core.claims import Reason
from uradori.documents.model import Document, Span

_CONTEXT = 120  # characters read beyond a quotation's own length
_LIKELY_PLACES = 4
_FEWEST_PIECES = 0.2
_AS_LIKE = 0.85  # of the likest passage's share: a raised marker, not yet told from its word, costs a little
_BARRED = {
    Reason.OCR: "The passage was read by OCR, which can misread. Compare it with the page.",
    Reason.TYPED_IN_CODE: "The passage was typed into code, which verifies nothing.",
    Reason.IMPORTED: "The passage is in an imported record, which verifies nothing.",
}


@dataclass(frozen=True)
class Search:
    wordings: list[Wording]
    around: Surroundings
    documents: Sequence[Document]

    @classmethod
    def of(cls, text: str, around: Surroundings, documents: Sequence[Document]) -> "Search":
        return cls(wordings_of(text), around, documents)

    def repeated(self) -> Match | None:
        """Where the words stand, in order: a flawless place if there is one."""
        flawed: list[Match] = []
        for passage in self._passages():
            for wording in self.wordings:
                for match in filter(None, map(_unless_barred, matches_in(passage, wording, self.around))):
                    if match.flaw is None:
                        return match
                    flawed.append(match)
        # Words that are there as they were quoted outweigh another place that differs.
        return min(flawed, key=_accuses, default=None)

    def altered(self) -> Match | None:
        """The passage that is most like the quotation, with what differs."""
        wording = self.wordings[-1]
        if len(wording.runs) == 1:
            return self._likest(wording)
        parts = [replace(self, wordings=[Wording((run,), (Change(), Change()))]) for run in wording.runs]
        found = [part.repeated() for part in parts]
        if found[0] and all(found):
            note = "Its parts are in the sources, but far apart or in another order."
            return _unless_barred(replace(found[0], flaw=Flaw(Reason.OTHER_CONTEXT, note)))
        absent = next(part for part, match in zip(parts, found, strict=True) if match is None)
        return absent.altered() or self._likest(wording)

    def _passages(self) -> Iterator[Passage]:
        for document in self.documents:
            for wording in self.wordings:
                longest = as_written(spelled(max(wording.runs, key=len)))
                for place in exact_places(document, longest):
                    yield from self._at(document, place, wording)
        # A marker, a footnote or a running head in the source breaks the run of letters.
        yield from self._likely

    @cached_property
    def _likely(self) -> list[Passage]:
        wording = self.wordings[-1]
        text = as_written(spelled(wording.tokens))
        places = [(share, place, d) for d in self.documents for share, place in likely_places(d, text)]
        best = sorted(places, key=lambda found: -found[0])[:_LIKELY_PLACES]
        least = max(_FEWEST_PIECES, 0.7 * best[0][0]) if best else 0
        likely = [(document, place) for share, place, document in best if share >= least]
        unpaged = [p for d, place in likely if d.geometry is None for p in self._at(d, place, wording)]
        return [*unpaged, *self._laid_out([(d, place) for d, place in likely if d.geometry], wording)]

    def _laid_out(self, places: list[tuple[Document, Span]], wording: Wording) -> Iterator[Passage]:
        """The passages of PDFs. Laying out a page is slow, so their bare text first says which are worth it."""
        longest = max(wording.runs, key=len)
        hits: dict[str, tuple[Likeness, Document]] = {}
        for document, place in places:
            bare = self._at(replace(document, geometry=None), place, wording)
            if hit := _best(likeness_in(passage, longest) for passage in bare):
                hits.setdefault(document.text[slice(*hit.match.span)], (hit, document))
        least = _AS_LIKE * max((hit.share for hit, _ in hits.values()), default=0)
        reach = _CONTEXT + _length(wording.tokens) - _length(longest) + _omitted(wording)
        for hit, document in hits.values():
            if hit.share >= least:
                start, end = hit.match.span
                yield from passages_at(document, Span(start - reach, end + reach), self.wordings[0].tokens)

    def _at(self, document: Document, place: Span, wording: Wording) -> Iterator[Passage]:
        length = _length(wording.tokens)
        after = length * 5 // 4 + _omitted(wording) + _CONTEXT
        before = after if len(wording.runs) > 1 else length // 2 + _CONTEXT
        stretch = Span(place.start - before, max(place.end + _CONTEXT, place.start + CHUNK + after))
        return passages_at(document, stretch, self.wordings[0].tokens)

    def _likest(self, wording: Wording) -> Match | None:
        pairs = [hyphenated_alike(passage, wording) for passage in self._likely]
        best = _best(likeness_in(passage, alike.tokens) for passage, alike in pairs)
        return _unless_barred(best.match) if best else None


def _length(tokens: Sequence[Token]) -> int:
    return sum(len(token.text) + 1 for token in tokens)


def _omitted(wording: Wording) -> int:
    return LONGEST_OMISSION * sum(change.omits for change in wording.changes[1:-1])


def _best(found: Iterable[Likeness | None]) -> Likeness | None:
    return max(filter(None, found), key=lambda likeness: likeness.share, default=None)


def _accuses(match: Match) -> bool:
    return match.flaw is not None and match.flaw.reason is Reason.DIFFERENT_WORDING


def _unless_barred(match: Match) -> Match | None:
    bar = bar_on(match.document, *match.span)
    if bar is Reason.NOT_FOUND:
        return None
    if bar is None:
        return match
    return replace(match, flaw=Flaw(bar, f"{match.flaw.note} {_BARRED[bar]}" if match.flaw else _BARRED[bar]))
