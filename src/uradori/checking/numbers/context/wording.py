"""A sentence that has another word where the draft has the one that matters. It may also be a paraphrase."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from uradori.checking.grammar.clauses import subject_before
from uradori.checking.grammar.focus import focus_of
from uradori.checking.grammar.movement import DIRECTIONS
from uradori.checking.grammar.sentence import Mention, holds_any, strength
from uradori.checking.grammar.weights import FAINT, FIRM, FOREIGN, LOOSE, OWN
from uradori.checking.languages.words import BREAKS, NOMINAL, SUBSTANCE, Part, Word, quoted
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Candidate
from uradori.checking.numbers.context.names import is_a_peers

_EDGE, _NUMBER = "edge", "number"
_ENOUGH_IN_COMMON = 2  # words, for two sentences to be about one thing although their key words differ
_PHYSICAL = ("length", "area", "volume", "mass", "temperature", "speed")
_WORTH = {Part.NAME: 0.6, Part.LIGHT: 0.2}


class _Gap(NamedTuple):
    """Neighbouring words that the other sentence lacks, and what stands on each side of them."""

    words: tuple[Word, ...]
    left: Word | str
    right: Word | str
    weight: float


def other_focus(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    mention = assertion.mention
    for _, word in mention.attached(OWN):
        if word.part is Part.NOUN and _is_counted_by_another(word, given):
            return f"In the source, {quoted([word])} goes with another number."
    written, theirs = focus_of(mention), focus_of(given)
    if not written or not theirs or holds_any(candidate.terms, written) or holds_any(mention.terms, theirs):
        return ""
    if FOREIGN <= max(strength(word, candidate.terms) for word in written) < FAINT:
        return f"In the source, {quoted(written[:1])} goes with another number."
    count_different_things = mention.head and given.head and assertion.quantity.unit is None
    if count_different_things or _in_common(assertion, candidate) < _ENOUGH_IN_COMMON:
        return f"The source says it of {quoted(theirs[:1])}, not of {quoted(written[:1])}."
    return ""


def substituted(assertion: Assertion, given: Mention) -> str:
    """The same frame with another word in it: "mortality fell to 12%" against "morbidity fell to 12%"."""
    theirs = list(_gaps(given, assertion.mention.terms))
    for gap in _gaps(assertion.mention, given.terms):
        is_only_moved = holds_any(given.terms, gap.words, FOREIGN) and not is_a_peers(gap.words, given)
        for other in () if is_only_moved else theirs:
            if _could_replace(gap, other) and _have_one_frame(gap, other):
                return f"The source has {quoted(other.words)} where the draft has {quoted(gap.words)}."
    return ""


def _in_common(assertion: Assertion, candidate: Candidate) -> float:
    """How many words, beside the subject, the two sentences share."""
    subject = subject_before(assertion.mention.words, assertion.mention.at)
    words = (cue.word for cue in assertion.cues if cue.weight >= LOOSE and cue.at not in subject)
    # Feet or kilograms say a little of what is measured. Money and percent say nothing.
    is_physical = (
        assertion.quantity.dimension == candidate.quantity.dimension and assertion.quantity.dimension in _PHYSICAL
    )
    return is_physical + sum(_WORTH.get(word.part, 1) for word in words if strength(word, candidate.terms) >= LOOSE)


def _is_counted_by_another(word: Word, given: Mention) -> bool:
    sentence, unit = given.sentence, given.quantity.unit
    heads = (sentence.mention_at(at).head for at, other in sentence.numbers.items() if unit and other.unit == unit)
    return strength(word, given.terms) < FAINT and any(word.keys == noun.keys for head in heads for noun in head)


def _could_replace(gap: _Gap, other: _Gap) -> bool:
    """A phrase of the same kind and about the same length, which is not the other by a longer name."""
    mine, theirs = gap.words[-1], other.words[-1]
    is_like = abs(len(gap.words) - len(other.words)) <= 1 and mine.is_japanese == theirs.is_japanese
    if not is_like or (mine.part is Part.VERB) != (theirs.part is Part.VERB):
        return False
    describes = "company" in (mine.concept, theirs.concept) and Part.NAME in (mine.part, theirs.part)
    shorter, longer = sorted((mine.keys[0], theirs.keys[0]), key=len)
    is_compound = len(shorter) > 3 and longer.endswith(shorter) and len(longer) - len(shorter) > 3  # racetrack, track
    is_long_head = (gap.left, gap.right) == (_NUMBER, _EDGE) and mine.part is not Part.NAME and len(gap.words) > 1
    return not (describes or is_compound or is_long_head)


def _have_one_frame(gap: _Gap, other: _Gap) -> bool:
    if not _is_same(gap.right, other.right):
        return False
    # A word that qualifies the same noun needs no more of a frame: "urban hospitals", "rural hospitals".
    qualifies = isinstance(gap.right, Word) and {gap.right.part, gap.words[-1].part, other.words[-1].part} <= NOMINAL
    if qualifies and max(gap.weight, other.weight) >= OWN:
        return True
    return _is_same(gap.left, other.left) and min(gap.weight, other.weight) >= FIRM


def _is_same(one: Word | str, other: Word | str) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        return one == other
    return one.is_like(other) or (one.part is other.part and one.part in (Part.AUXILIARY, Part.LIGHT))


def _gaps(mention: Mention, other: Mapping[str, float]) -> Iterator[_Gap]:
    words = mention.words
    kept = [
        at
        for at, word in enumerate(words)
        if word.part is Part.NAME or not word.is_in("determiners") or word.is_japanese
    ]

    def lacking_kind(place: int) -> str:
        word = words[kept[place]]
        has_own_rule = word.concept in ("forecast", *DIRECTIONS)
        if word.part not in SUBSTANCE or has_own_rule or strength(word, other) >= FAINT:
            return ""
        return "verb" if word.part is Part.VERB else "noun"

    def side(place: int) -> Word | str:
        if not 0 <= place < len(kept) or words[kept[place]].part in BREAKS:
            return _EDGE
        return _NUMBER if kept[place] == mention.at else words[kept[place]]

    for kind, group in groupby(range(len(kept)), key=lacking_kind):
        places = list(group)
        weight = max(mention.weights[kept[place]] for place in places)
        if kind and weight >= LOOSE:
            yield _Gap(tuple(words[kept[place]] for place in places), side(places[0] - 1), side(places[-1] + 1), weight)
