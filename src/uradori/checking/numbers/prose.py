"""Finds a number of the draft in the sentences of the sources, and weighs each place against the others."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from uradori.checking.languages.words import Part, Word
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Candidate, Verdict, agrees, differs
from uradori.checking.numbers.context import objection
from uradori.checking.numbers.movement import movement_of
from uradori.checking.numbers.sentence import Mention, strength
from uradori.checking.numbers.source import Source, digits_key, index_keys
from uradori.checking.numbers.tense import tense_of
from uradori.checking.numbers.wording import focus_of, wording_objection
from uradori.checking.quantities.comparing import comparable
from uradori.core.claims import Reason
from uradori.documents.model import Table

_BY_WORDS = 10  # passages read closely for one number, found by its words
_BY_DIGITS = 12  # and by its digits
_AROUND = 0.4  # the worth of a word that only the sentences before have
_IMPORTANCE = {Part.LIGHT: 0.3, Part.VERB: 0.8}

# The thresholds of a verdict. `fit` is the share of the draft's wording that a place accounts for, `support` the
# same in words, and `lead` runs from -1 to 1 as the words that tell two places apart favour one or the other.
VERIFYING_FIT = 0.2
VERIFYING_SUPPORT = 1.2
VERIFYING_LEAD = 0.02
ACCUSING_FIT = 0.55
ACCUSING_LEAD = 0.65


@dataclass(frozen=True, eq=False)
class Place:
    """A candidate in a sentence, held against the draft's number."""

    assertion: Assertion
    candidate: Candidate
    mention: Mention
    worth: Sequence[float]  # of each of the draft's cues

    @cached_property
    def held(self) -> list[float]:
        """How firmly it holds each cue."""
        terms, around = self.candidate.terms, self.candidate.surroundings.terms
        return [strength(cue.word, terms) or _AROUND * strength(cue.word, around) for cue in self.assertion.cues]

    @cached_property
    def echoes(self) -> list[float]:
        """Whether it has the same unit, counts the same noun, and has the same words right beside it."""
        written, given = self.assertion.mention, self.mention
        unit = written.quantity.unit is not None and _dimension(written) == _dimension(given)
        head = any(_alike(mine, theirs) for mine in written.head for theirs in given.head)
        beside = [
            _beside(written, by) is not None and _alike(_beside(written, by), _beside(given, by))
            for by in (-2, -1, 1, 2)
        ]
        return [0.6 * unit, 0.9 * head, *(0.5 * same for same in beside)]

    @cached_property
    def support(self) -> float:
        return sum(worth * held for worth, held in zip(self.worth, self.held, strict=True))

    @cached_property
    def fit(self) -> float:
        return self.support / (sum(self.worth) or 1)

    @property
    def rank(self) -> float:
        return self.support + 0.5 * sum(self.echoes)

    @cached_property
    def objection(self) -> str:
        return objection(self.assertion, self.candidate) or wording_objection(
            self.assertion, self.candidate, self.mention
        )

    def lead_over(self, rival: "Place") -> float:
        worths = [*self.worth, *[1.0] * len(self.echoes)]
        gaps = [a - b for a, b in zip([*self.held, *self.echoes], [*rival.held, *rival.echoes], strict=True)]
        signed = sum(worth * gap * abs(gap) for worth, gap in zip(worths, gaps, strict=True))
        return signed / (sum(worth * gap * gap for worth, gap in zip(worths, gaps, strict=True)) + 0.05)


def passages_for(assertion: Assertion, sources: Sequence[Source]) -> list[tuple[Source, int]]:
    """The passages that share most of a number's words, and the best of those that hold its digits."""
    keys = {
        key: cue.weight for cue in assertion.cues for key in _index_keys(cue.word) if cue.word.part is not Part.LIGHT
    }
    total = sum(len(source.passages) for source in sources)
    rarity = {
        key: math.log(2 + total / (1 + sum(len(source.postings.get(key, ())) for source in sources))) for key in keys
    }
    digits = _index_keys(assertion.mention.words[assertion.mention.at])
    by_words: list[tuple[float, int, int]] = []
    by_digits: list[tuple[float, int, int]] = []
    for number, source in enumerate(sources):
        scores: Counter[int] = Counter()
        for key, weight in keys.items():
            scores.update(dict.fromkeys(source.postings.get(key, ()), round(100 * weight * rarity[key])))
        by_words += [(score, -number, -index) for index, score in scores.most_common(4 * _BY_WORDS)]
        hits = Counter(index for key in digits for index in source.postings.get(key, ()))
        by_digits += [(scores[index] + 300 * count, -number, -index) for index, count in hits.items()]
    chosen = [*heapq.nlargest(_BY_DIGITS, by_digits)]
    numbered = (
        entry
        for entry in sorted(by_words, reverse=True)[: 4 * _BY_WORDS]
        if sources[-entry[1]].sentence(-entry[2]).numbers
    )
    chosen += [entry for entry, _ in zip(numbered, range(_BY_WORDS), strict=False)]
    return [(sources[-number], -index) for number, index in dict.fromkeys(entry[1:] for entry in chosen)]


def in_prose(assertion: Assertion, passages: Sequence[tuple[Source, int]], sources: Sequence[Source]) -> Verdict:
    worth = [cue.weight * _IMPORTANCE.get(cue.word.part, 1.0) * _rarity(cue.word, sources) for cue in assertion.cues]
    places = [
        Place(assertion, c, mention, worth)
        for source, index in passages
        for c, mention in _candidates(assertion, source, index)
    ]
    places.sort(key=lambda place: place.rank, reverse=True)
    agreeing = [place for place in places if agrees(assertion, place.candidate)]
    rivals = [place for place in places if _is_rival(assertion, place)]
    standing = [place for place in agreeing if not place.objection and _is_enough(place)]
    for place in standing:
        reason = agrees(assertion, place.candidate)
        if reason and all(place.lead_over(rival) > VERIFYING_LEAD for rival in rivals):
            return Verdict(reason, basis=(place.candidate,), fit=place.fit)
    for rival in rivals[:1]:
        if _accuses(assertion, rival) and all(
            rival.lead_over(place) > ACCUSING_LEAD for place in agreeing if place.fit >= VERIFYING_FIT
        ):
            return Verdict(
                Reason.DIFFERENT_VALUE, f"The source gives {rival.candidate.text}.", (rival.candidate,), rival.fit
            )
    if standing:
        rival = min(rivals, key=standing[0].lead_over)
        note = f"The source also gives {rival.candidate.text}, which fits the draft's words as well or better."
        return Verdict(Reason.OTHER_CONTEXT, note, (standing[0].candidate, rival.candidate), standing[0].fit)
    if agreeing:
        note = agreeing[0].objection or "The source has this value, but too few of the words around it are the draft's."
        return Verdict(Reason.OTHER_CONTEXT, note, (agreeing[0].candidate,), agreeing[0].fit)
    for place in places:
        if place.fit >= VERIFYING_FIT and place.candidate.quantity.value == assertion.quantity.value:
            return Verdict(
                Reason.OTHER_CONTEXT, f"The source says “{place.candidate.text}”.", (place.candidate,), place.fit
            )
    return Verdict(Reason.NOT_FOUND)


def _is_enough(place: Place) -> bool:
    # The same number with the same unit or noun is itself some evidence of the same thing.
    is_marked = any(place.echoes[:2]) and len(place.candidate.quantity.value.normalize().as_tuple().digits) > 1
    least = (
        VERIFYING_FIT / 2
        if is_marked or place.assertion.quantity.when and place.assertion.quantity.when.day
        else VERIFYING_FIT
    )
    return place.fit >= 0.7 or (place.fit >= least and place.rank >= VERIFYING_SUPPORT * (least / VERIFYING_FIT) ** 0.3)


def _is_rival(assertion: Assertion, place: Place) -> bool:
    same_kind = _dimension(assertion.mention) == _dimension(place.mention) or place.fit >= 0.7
    return same_kind and place.fit >= VERIFYING_FIT and differs(assertion, place.candidate) and not place.objection


def _accuses(assertion: Assertion, rival: Place) -> bool:
    """Only a place that is plainly about the same thing can contradict."""
    focus = focus_of(assertion.mention)
    if focus and not any(strength(word, rival.candidate.terms) >= 0.6 for word in focus):
        return False
    if _dimension(assertion.mention) != _dimension(rival.mention) and rival.fit < 0.8:
        return False
    return rival.fit >= 0.9 or (rival.fit >= ACCUSING_FIT and rival.rank >= 2.2)


def _candidates(assertion: Assertion, source: Source, index: int) -> Iterator[tuple[Candidate, Mention]]:
    sentence, span = source.sentence(index), source.passages[index]
    tables = source.document.layout(*span).tables
    for at, quantity in sentence.numbers.items():
        if not comparable(assertion.quantity, quantity):
            continue
        mention = sentence.mention_at(at)
        if source.is_dateline(span) or any(_is_cell(source, table, mention) for table in tables):
            continue
        terms = mention.terms
        if any(word.part is Part.PRONOUN for _, word in mention.attached(0.6)):
            terms = {key: 0.7 for key in source.antecedents(index)} | terms
        dates = tuple(mention.dates(0.3))
        yield (
            Candidate(
                source,
                quantity,
                mention.text,
                mention.span,
                span,
                terms,
                dates,
                movement_of(mention),
                tense_of(mention),
            ),
            mention,
        )


def _is_cell(source: Source, table: Table, mention: Mention) -> bool:
    """A table's values are read by their row and column, never by the words that happen to stand near them."""
    return table.start <= mention.span.start < table.end and not source.grid(table).is_prose_at(mention.span.start)


def _index_keys(word: Word) -> set[str]:
    if word.part is Part.NUMBER:
        return index_keys(word.text) | {digits_key(key) for key in word.keys[:1]}
    return {*word.keys, f"={word.concept}"} - {"="}


def _rarity(word: Word, sources: Sequence[Source]) -> float:
    """A word that the sources use everywhere says less about which passage is meant."""
    uses = min(sum(len(source.postings.get(key, ())) for source in sources) for key in word.keys)
    return 1 / (1 + 0.25 * math.log(max(1, uses)))


def _dimension(mention: Mention) -> str:
    unit = mention.quantity.unit
    return unit.dimension if unit else mention.quantity.form


def _beside(mention: Mention, by: int) -> Word | None:
    return mention.words[mention.at + by] if 0 <= mention.at + by < len(mention.words) else None


def _alike(one: Word | None, other: Word | None) -> bool:
    return bool(one and other and (one.keys == other.keys or (one.concept and one.concept == other.concept)))
