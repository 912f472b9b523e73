"""Confirming a quotation in a passage, word for word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from uradori.checking.quotes import edges, fairness
from uradori.checking.quotes.fairness import Flaw
from uradori.checking.quotes.passages import Passage
from uradori.checking.quotes.surroundings import Surroundings
from uradori.checking.quotes.tokens import Token, is_unspaced, rejoined
from uradori.checking.quotes.wording import Change, Wording, stands_for
from uradori.core.claims import Reason
from uradori.documents.model import Document, Span

_LONGEST_REPLACED = 40  # characters that one bracket may stand for


@dataclass(frozen=True, slots=True)
class Match:
    document: Document
    span: Span
    flaw: Flaw | None = None


def matches_in(passage: Passage, wording: Wording, around: Surroundings) -> Iterator[Match]:
    """Each place where the runs stand in order."""
    passage, wording = hyphenated_alike(passage, wording)
    for first in occurrences(passage.tokens, wording.runs[0], 0):
        if places := _following(passage.tokens, wording, first):
            flaws = [flaw for flaw in _flaws(passage, wording, places, around) if flaw]
            worst = min(flaws, key=lambda flaw: flaw.reason is not Reason.DIFFERENT_WORDING, default=None)
            yield Match(passage.document, passage.original(first, places[-1].end), worst)


def hyphenated_alike(passage: Passage, wording: Wording) -> tuple[Passage, Wording]:
    """Both without the hyphens that only a line's end may have put there, in the draft or in the source."""
    tokens = wording.tokens
    joined = {a.key + c.key for a, b, c in zip(tokens, tokens[1:], tokens[2:], strict=False) if b.text == "-"}
    if not (whole := joined and joined & {token.key for token in passage.tokens}):
        return passage, wording
    runs = tuple(tuple(rejoined(run, whole)) for run in wording.runs)
    return replace(passage, tokens=rejoined(passage.tokens, whole)), replace(wording, runs=runs)


def occurrences(tokens: Sequence[Token], run: Sequence[Token], start: int) -> Iterator[int]:
    initial = run[0].key[0]
    for at in range(start, len(tokens) - len(run) + 1):
        if tokens[at].key[0] == initial and all(stands_for(own, tokens[at + i]) for i, own in enumerate(run)):
            yield at


def _following(tokens: Sequence[Token], wording: Wording, first: int) -> list[Span]:
    """Where each run stands among the tokens, each as near as can be to the one before."""
    places = [Span(first, first + len(wording.runs[0]))]
    for run, change in zip(wording.runs[1:], wording.changes[1:], strict=False):
        at = next(occurrences(tokens, run, places[-1].end), None)
        longest = fairness.LONGEST_OMISSION if change.omits else _LONGEST_REPLACED
        if at is None or tokens[at].start - tokens[places[-1].end - 1].end > longest:
            return []
        places.append(Span(at, at + len(run)))
    return places


def _flaws(passage: Passage, wording: Wording, places: list[Span], around: Surroundings) -> Iterator[Flaw | None]:
    for index, (run, place) in enumerate(zip(wording.runs, places, strict=True)):
        if not passage.parts_blocks(place.start):
            yield edges.cut_before(passage.tokens, place.start)
        if not passage.parts_blocks(place.end):
            yield edges.cut_after(passage.tokens, place.end)
        yield _changed_case(run, passage.tokens[place.start : place.end])
        if index:
            yield fairness.unfair_change(passage, wording.changes[index], places[index - 1].end, place.start)
    first, last = places[0].start, places[-1].end
    opening, closing = wording.changes[0], wording.changes[-1]
    yield _bracket_at_edge(passage, opening, first, -1)
    yield _bracket_at_edge(passage, closing, last, 1)
    yield edges.limit_cut_off(passage, first, last, around)
    if not around.deny:
        yield edges.negation_cut_off(passage, first, last)
    if not wording.asks:
        yield edges.question_cut_off(passage, last)


def _bracket_at_edge(passage: Passage, change: Change, edge: int, direction: int) -> Flaw | None:
    """What a bracket at either end replaces is not known, so any fair reading of it will do."""
    if not change.words:
        return None
    if fairness.is_clause_edge(passage, edge):
        return fairness.unfair_bracket(change.words, ())
    counts = range(1, max(2, len(change.words)) + 2 * is_unspaced(change.words[0]) + 1)
    stretches = [sorted((edge, max(0, edge + count * direction))) for count in counts]
    flaws = [fairness.unfair_bracket(change.words, passage.tokens[start:end]) for start, end in stretches]
    return flaws[0] if all(flaws) else None


def _changed_case(run: Sequence[Token], source: Sequence[Token]) -> Flaw | None:
    """mW is not MW, nor us US. A first letter may change, and so may a whole passage that is set in capitals."""
    if any(len(side) > 2 and "".join(token.text for token in side).isupper() for side in (run, source)):
        return None
    for index, (own, theirs) in enumerate(zip(run, source, strict=True)):
        is_symbol = index > 0 and source[index - 1].kind == "number" and len(own.text) < 4 and not own.text.istitle()
        is_symbol = is_symbol or (index > 0 and source[index - 1].kind == "number" and len(own.text) == 2)
        free = 0 if is_symbol else 1
        if own.kind == "word" and own.key == theirs.key and own.text[free:] != theirs.text[free:]:
            return Flaw(Reason.OTHER_CONTEXT, f"The quote has “{own.text}” where the source has “{theirs.text}”.")
    return None
