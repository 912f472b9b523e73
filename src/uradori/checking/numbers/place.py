"""One value in a source's sentence, measured against one number of the draft."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from uradori.checking.grammar.clauses import subject_before
from uradori.checking.grammar.movement import CHANGE_CONCEPTS, DIRECTIONS
from uradori.checking.grammar.sentence import Mention, holds_any, keys_of, strength
from uradori.checking.grammar.stretches import is_whole
from uradori.checking.grammar.weights import FAINT, FIRM, FOREIGN, NEAR, OWN
from uradori.checking.languages.words import CONTENT, NOMINAL, SUBSTANCE, Part, Word
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Candidate
from uradori.checking.numbers.context import doubt_in_prose, objection_in_prose
from uradori.checking.numbers.source import Source

# The worth of a word that the sentence lacks, where a heading or the sentences before it have it.
_FROM_HEADING = 0.7
_FROM_BEFORE = 0.4
_IMPORTANCE = {Part.LIGHT: 0.3, Part.VERB: 0.8}
_NARROWER = 0.3


class Echoes(NamedTuple):
    """How much the number's immediate company is the draft's."""

    unit: float
    head: float
    neighbours: tuple[float, ...]

    @property
    def total(self) -> float:
        return self.unit + self.head + sum(self.neighbours)


@dataclass(frozen=True, eq=False)
class Place:
    assertion: Assertion
    candidate: Candidate
    mention: Mention
    worth: Sequence[float]  # of each of the draft's cues

    @cached_property
    def fit(self) -> float:
        """The share of the draft's wording that it accounts for."""
        return self._support / (sum(self.worth) or 1)

    @property
    def rank(self) -> float:
        """The same in words, with the echoes."""
        return self._support + self.echoes.total / 2

    @cached_property
    def echoes(self) -> Echoes:
        written, given = self.assertion.mention, self.mention
        same_unit = written.quantity.unit is not None and written.quantity.dimension == given.quantity.dimension
        head = [word for word in written.head if word.concept not in CHANGE_CONCEPTS]
        same_head = any(mine.is_like(theirs) for mine in head for theirs in given.head)
        same_head = same_head or (
            all(word.part is Part.VERB for word in given.head) and holds_any(given.terms, head, FIRM)
        )
        # Two dates that differ in one part of three are hardly two events.
        same_head = same_head or len({*keys_of(written.quantity)} & {*keys_of(given.quantity)}) >= 2
        return Echoes(0.6 * same_unit, 0.9 * same_head, tuple(0.5 * self._has_same_word(by) for by in (-2, -1, 1, 2)))

    @cached_property
    def is_verbatim(self) -> bool:
        """Whether the draft's whole sentence stands in the source, word for word, around this value."""
        written = self.assertion.mention
        last = max(at for at, word in enumerate(written.words) if word.part in CONTENT)
        return last >= 3 and all(self._has_same_word(at - written.at) for at in range(last + 1))

    @cached_property
    def objection(self) -> str:
        """Why it is about something else."""
        return objection_in_prose(self.assertion, self.candidate, self.mention)

    @cached_property
    def doubt(self) -> str:
        """Why it is, or may be."""
        return self.objection or doubt_in_prose(self.assertion, self.candidate, self.mention)

    def lead_over(self, rival: "Place") -> float:
        """From -1 to 1, as what tells the two apart favours the rival or this one."""
        # That the draft also has one of these two values says nothing of which is which.
        values = {keys_of(self.candidate.quantity), keys_of(rival.candidate.quantity)}
        cues = zip(self.assertion.cues, self.worth, self._held, rival._held, strict=True)
        gaps = [(worth, mine - theirs) for cue, worth, mine, theirs in cues if cue.word.keys not in values]
        gaps += [(1, self.echoes.unit - rival.echoes.unit), (1, self.echoes.head - rival.echoes.head)]
        gaps += [
            (0.2, mine - theirs) for mine, theirs in zip(self.echoes.neighbours, rival.echoes.neighbours, strict=True)
        ]
        if _is_whole(self.assertion.mention):
            gaps.append((0.5, _is_whole(self.mention) - _is_whole(rival.mention)))
        gaps.append((1, _NARROWER * (rival._says_more_than(self) - self._says_more_than(rival))))
        # Squared, so that one word that plainly belongs to the other outweighs many that are a little farther off.
        return sum(worth * gap * abs(gap) for worth, gap in gaps) / (
            sum(worth * gap * gap for worth, gap in gaps) + 0.05
        )

    @cached_property
    def _support(self) -> float:
        return sum(worth * held for worth, held in zip(self.worth, self._held, strict=True))

    @cached_property
    def _held(self) -> list[float]:
        """How firmly it holds each cue: in its own sentence, else in a heading or in the sentences before."""
        around = self.candidate.surroundings
        has_subject = bool(subject_before(self.mention.words, self.mention.at))

        def nearby(word: Word) -> float:
            if word.keys == keys_of(self.candidate.quantity):
                return _FROM_BEFORE
            before = FOREIGN if has_subject and word.part is Part.NAME else _FROM_BEFORE
            return max(
                before * strength(word, around.terms),
                _FROM_HEADING * max(strength(word, around.headings), strength(word, self.candidate.source.name_keys)),
            )

        return [strength(cue.word, self.candidate.terms) or nearby(cue.word) for cue in self.assertion.cues]

    def _says_more_than(self, rival: "Place") -> bool:
        """Whether words that the draft lacks set this place apart from a rival, and so narrow it."""
        theirs = rival.candidate
        own = [
            word
            for _, word in self.mention.attached(OWN)
            if word.part in NOMINAL and strength(word, theirs.terms) < NEAR
        ]
        section = (word for word in self.candidate.surroundings.section if word.part in SUBSTANCE)
        own += [word for word in section if not strength(word, theirs.surroundings.headings)]
        return any(strength(word, self.assertion.said) < FAINT for word in own)

    def _has_same_word(self, offset: int) -> bool:
        written, given = self.assertion.mention, self.mention
        mine, theirs = written.at + offset, given.at + offset
        is_within = 0 <= mine < len(written.words) and 0 <= theirs < len(given.words)
        return is_within and written.words[mine].is_like(given.words[theirs])


def worth_of_cues(assertion: Assertion, sources: Sequence[Source]) -> list[float]:
    return [cue.weight * _importance(cue.word) * _rarity(cue.word, sources) for cue in assertion.cues]


def _is_whole(mention: Mention) -> bool:
    return is_whole(mention.words, mention.at, mention.at)


def _importance(word: Word) -> float:
    # Direction has rules of its own: "rose" for "fell" is the same thing with another value.
    return _IMPORTANCE.get(Part.LIGHT if word.concept in DIRECTIONS else word.part, 1.0)


def _rarity(word: Word, sources: Sequence[Source]) -> float:
    """A word that the sources use everywhere says less about which passage is meant."""
    uses = min(sum(len(source.postings.get(key, ())) for source in sources) for key in word.keys)
    return 1 / (1 + math.log(max(1, uses)) / 4)
