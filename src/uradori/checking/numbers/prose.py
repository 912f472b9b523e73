"""Finds a number of the draft in the sentences of the sources, and weighs each place against the others."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from uradori.checking.languages.words import CONTENT, SUBSTANCE, Part, Word
from uradori.checking.numbers.assertion import Assertion, leans_back
from uradori.checking.numbers.attachment import FOREIGN, is_level_of_confidence
from uradori.checking.numbers.candidate import Candidate, Verdict, agrees, differs
from uradori.checking.numbers.clauses import subject_before
from uradori.checking.numbers.context import has_open_period, objection
from uradori.checking.numbers.movement import movement_of
from uradori.checking.numbers.sentence import Mention, date_keys, keys_of, strength, terms_of
from uradori.checking.numbers.source import Source
from uradori.checking.numbers.tense import tense_of
from uradori.checking.numbers.wording import focus_of, other_statement, other_words
from uradori.checking.quantities import read_quantities
from uradori.checking.quantities.comparing import comparable
from uradori.core.claims import Reason
from uradori.documents.model import Table

_AROUND = 0.4  # the worth of a word that only the sentences before have
_FROM_HEADING = 0.7
_FROM_PRONOUN = 0.7
_NARROWER = 0.3
_IMPORTANCE = {Part.LIGHT: 0.3, Part.VERB: 0.8}

# The thresholds of a verdict. `fit` is the share of the draft's wording that a place accounts for, `support` the
# same in words, and `lead` runs from -1 to 1 as the words that tell two places apart favour one or the other.
_VERIFYING = {"marked": (0.1, 1.0), "plain": (0.2, 1.2), "small": (0.3, 1.4)}  # fit and support
_INFERRED_FIT = 0.25
_PLAINLY_THE_SAME = 0.7
VERIFYING_FIT = 0.25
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
        """How firmly it holds each cue: in its own sentence, else in a heading or in the sentences before."""
        terms, around = self.candidate.terms, self.candidate.surroundings
        has_subject = bool(subject_before(self.mention.words, self.mention.at))

        def nearby(word: Word) -> float:
            if word.keys == keys_of(self.candidate.quantity):
                return _AROUND
            earlier = FOREIGN if has_subject and word.part is Part.NAME else _AROUND
            return max(earlier * strength(word, around.terms), _FROM_HEADING * strength(word, around.headings))

        return [strength(cue.word, terms) or nearby(cue.word) for cue in self.assertion.cues]

    @cached_property
    def echoes(self) -> list[float]:
        """Whether it has the same unit, counts the same noun, and has the same words right beside it."""
        written, given = self.assertion.mention, self.mention
        unit = written.quantity.unit is not None and _dimension(written) == _dimension(given)
        head = any(_alike(mine, theirs) for mine in written.head for theirs in given.head)
        head = head or (not given.head and any(strength(word, given.terms) >= 0.75 for word in written.head))
        # Two dates that differ in one part of three are hardly two events.
        head = head or (
            written.quantity.when is not None and len({*keys_of(written.quantity)} & {*keys_of(given.quantity)}) >= 2
        )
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

    @cached_property
    def is_verbatim(self) -> bool:
        """Whether the draft's whole sentence stands in the source, word for word, around this value."""
        written, given = self.assertion.mention, self.mention
        last = max(at for at, word in enumerate(written.words) if word.part in CONTENT)
        return last >= 3 and all(
            _alike(_beside(written, by), _beside(given, by)) for by in range(-written.at, last - written.at + 1)
        )

    @property
    def rank(self) -> float:
        return self.support + 0.5 * sum(self.echoes)

    @cached_property
    def objection(self) -> str:
        return self.other_context or other_words(self.assertion, self.candidate, self.mention)

    @cached_property
    def other_context(self) -> str:
        return objection(self.assertion, self.candidate) or other_statement(
            self.assertion, self.candidate, self.mention
        )

    def _says_more(self, rival: "Place") -> float:
        """Whether words that the draft lacks set this place apart from a rival, and so narrow it."""
        own = [word for _, word in self.mention.attached(0.85) if word.part in (Part.NAME, Part.NOUN)]
        section = self.candidate.surroundings.section
        own += (
            [word for word in section if word.part in SUBSTANCE]
            if section != rival.candidate.surroundings.section
            else []
        )
        lacking = [
            word
            for word in own
            if max(strength(word, self.assertion.said), strength(word, rival.candidate.terms) - 0.3) < 0.3
        ]
        return _NARROWER * bool(lacking)

    def lead_over(self, rival: "Place") -> float:
        # That the draft also has one of these two values says nothing of which is which.
        own = {keys_of(self.candidate.quantity), keys_of(rival.candidate.quantity)}
        worths = [
            worth * (cue.word.keys not in own) for worth, cue in zip(self.worth, self.assertion.cues, strict=True)
        ]
        worths += [1.0, 1.0, *[0.2] * 4, 1.0]
        gaps = [
            a - b
            for a, b in zip(
                [*self.held, *self.echoes, -self._says_more(rival)],
                [*rival.held, *rival.echoes, -rival._says_more(self)],
                strict=True,
            )
        ]
        signed = sum(worth * gap * abs(gap) for worth, gap in zip(worths, gaps, strict=True))
        return signed / (sum(worth * gap * gap for worth, gap in zip(worths, gaps, strict=True)) + 0.05)


def in_prose(assertion: Assertion, passages: Sequence[tuple[Source, int]], sources: Sequence[Source]) -> Verdict:
    worth = [cue.weight * _importance(cue.word) * _rarity(cue.word, sources) for cue in assertion.cues]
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
        if reason and all(
            place.lead_over(rival) > VERIFYING_LEAD
            for rival in rivals
            if _competes(rival, place) and place.is_verbatim <= rival.is_verbatim
        ):
            note = (
                f"“{place.candidate.text}” is dated by the page's own date or by a date before it."
                * _has_inferred_year(place)
            )
            return Verdict(reason, note, (place.candidate,), place.fit)
    for rival in [rival for rival in rivals if not rival.objection][:1]:
        if _accuses(assertion, rival) and all(_outweighs(rival, place) for place in agreeing):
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
        if (
            place.fit >= VERIFYING_FIT
            and not assertion.quantity.when
            and place.candidate.quantity.value == assertion.quantity.value
        ):
            return Verdict(
                Reason.OTHER_CONTEXT, f"The source says “{place.candidate.text}”.", (place.candidate,), place.fit
            )
    return Verdict(Reason.NOT_FOUND)


def _is_enough(place: Place) -> bool:
    """Whether enough of the draft's words stand by the value. The less likely by chance it is, the fewer it takes."""
    quantity, mention = place.candidate.quantity, place.mention
    if not any(strength(cue.word, place.candidate.terms) >= 0.3 for cue in place.assertion.cues):
        # "Total: 430" may lean on its heading; "Decile 2: 430" is about something of its own.
        if any(word.part in SUBSTANCE and word.concept != "total" for _, word in mention.attached(0.7)):
            return False
    if _has_inferred_year(place) and place.fit < _INFERRED_FIT:
        return False
    digits = len(quantity.value.normalize().as_tuple().digits)
    if (quantity.when and quantity.when.day) or (any(place.echoes[:2]) and digits > 1):
        fit, support = _VERIFYING["marked"]
    else:
        fit, support = _VERIFYING["small" if quantity.value < 10 and digits == 1 and not quantity.unit else "plain"]
    return place.fit >= _PLAINLY_THE_SAME or (place.fit >= fit and place.rank >= support)


def _has_inferred_year(place: Place) -> bool:
    written, given = place.assertion.quantity.when, place.candidate.quantity.when
    return bool(written and written.year and given) and not any(
        other.when and other.when.year for other in read_quantities(place.candidate.text)
    )


def _competes(rival: Place, agreeing: Place) -> bool:
    """A value in the draft's own unit is not in doubt for one in another: 1 year against 8 weeks."""
    written = agreeing.assertion.quantity.unit
    return (
        agreeing.candidate.quantity.unit != written
        or rival.candidate.quantity.unit == written
        or rival.fit > agreeing.fit + 0.2
    )


def _outweighs(rival: Place, agreeing: Place) -> bool:
    if agreeing.is_verbatim:
        return False
    if agreeing.other_context and rival.fit >= _PLAINLY_THE_SAME:
        return True
    return agreeing.fit < VERIFYING_FIT or rival.lead_over(agreeing) > (
        ACCUSING_LEAD / 5 if agreeing.objection else ACCUSING_LEAD
    )


def _is_rival(assertion: Assertion, place: Place) -> bool:
    same_kind = _dimension(assertion.mention) == _dimension(place.mention) or (
        place.fit >= 0.7
        and not any(
            _dimension(assertion.mention) == _dimension(other)
            for other in map(place.mention.sentence.mention_at, place.mention.sentence.numbers)
        )
    )
    written, given = assertion.quantity.when, place.candidate.quantity.when
    same_kind = same_kind and not (written and given and (written.years >= 10) != (given.years >= 10))
    return same_kind and place.fit >= VERIFYING_FIT and differs(assertion, place.candidate) and not place.other_context


def _accuses(assertion: Assertion, rival: Place) -> bool:
    """Only a place that is plainly about the same thing can contradict."""
    written, given = assertion.quantity.when, rival.candidate.quantity.when
    if written and given and len(date_keys(written)) > len(date_keys(given)) and rival.fit < 0.8:
        return False
    focus = focus_of(assertion.mention)
    if focus and not any(strength(word, rival.candidate.terms) >= 0.6 for word in focus):
        return False
    is_counted = assertion.mention.head and assertion.quantity.unit is None
    if _dimension(assertion.mention) != _dimension(rival.mention) and (rival.fit < 0.8 or is_counted):
        return False
    if rival.fit >= 0.4 and (sum(rival.echoes) >= 1.9 or (sum(rival.echoes) >= 1 and rival.rank >= 3.5)):
        return True
    return (rival.fit >= 0.72 and rival.rank >= 1.2) or (rival.fit >= ACCUSING_FIT and rival.rank >= 2.2)


def _candidates(assertion: Assertion, source: Source, index: int) -> Iterator[tuple[Candidate, Mention]]:
    sentence, span = source.sentence(index), source.passages[index]
    tables = source.document.layout(*span).tables
    for at, quantity in sentence.numbers.items():
        is_level = is_level_of_confidence(sentence.words, at)
        if not comparable(assertion.quantity, quantity) or is_level != is_level_of_confidence(
            assertion.mention.words, assertion.mention.at
        ):
            continue
        mention = sentence.mention_at(at)
        if source.is_dateline(span) or any(_is_cell(source, table, mention) for table in tables):
            continue
        names = tuple(source.antecedents(index)) if leans_back(mention) else ()
        candidate = Candidate(
            source,
            quantity,
            mention.text,
            mention.span,
            span,
            terms=terms_of((name, _FROM_PRONOUN) for name in names) | mention.terms,
            dates=tuple(mention.dates(0.15)),
            movement=movement_of(mention),
            tense=tense_of(mention),
            period_is_open=has_open_period(mention),
            conditions=tuple(other for place, other in sentence.numbers.items() if mention.weights[place] >= 0.55),
            antecedent=names,
        )
        yield candidate, mention


def _is_cell(source: Source, table: Table, mention: Mention) -> bool:
    """A table's values are read by their row and column, never by the words that happen to stand near them."""
    return table.start <= mention.span.start < table.end and not source.grid(table).is_prose_at(mention.span.start)


def _importance(word: Word) -> float:
    # Direction has rules of its own: "rose" for "fell" is the same thing with another value.
    return _IMPORTANCE[Part.LIGHT] if word.concept in ("up", "down") else _IMPORTANCE.get(word.part, 1.0)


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
