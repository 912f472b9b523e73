"""Decides on a number of the draft by the sentences of the sources."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from uradori.checking.grammar.attachment import is_level_of_confidence
from uradori.checking.grammar.focus import focus_of
from uradori.checking.grammar.movement import movement_of
from uradori.checking.grammar.sentence import Mention, holds_any, keys_of, terms_of
from uradori.checking.grammar.tense import tense_of
from uradori.checking.grammar.weights import FAINT, FIRM, FOREIGN, NEAR, OWN
from uradori.checking.languages.words import SUBSTANCE
from uradori.checking.numbers.assertion import Assertion, leans_back
from uradori.checking.numbers.candidate import Candidate, Verdict, agrees, differs
from uradori.checking.numbers.context.periods import has_open_period
from uradori.checking.numbers.place import Place, worth_of_cues
from uradori.checking.numbers.source import Source
from uradori.checking.quantities import read_quantities
from uradori.checking.quantities.comparing import comparable
from uradori.core.claims import Reason


class _Bar(NamedTuple):
    fit: float
    rank: float

    def is_met_by(self, place: Place) -> bool:
        return place.fit >= self.fit and place.rank >= self.rank


# What it takes to verify. The less likely a value is to be there by chance, the fewer of the draft's words it needs.
_DISTINCTIVE, _ORDINARY, _SMALL = _Bar(0.1, 1.0), _Bar(0.2, 1.2), _Bar(0.3, 1.4)
_PLAINLY_THE_SAME = 0.7
_WORTH_WEIGHING = 0.25
_VERIFYING_LEAD = 0.02
_CLEAR_LEAD = 0.3
# What it takes to contradict: most of the draft's words, or fewer with the same words right beside the number.
_ACCUSING = {0.0: (_Bar(0.72, 1.2), _Bar(0.55, 2.2)), 1.0: (_Bar(0.4, 3.5),), 1.9: (_Bar(0.4, 0),)}
_ACCUSING_LEAD = 0.65


def in_prose(assertion: Assertion, passages: Sequence[tuple[Source, int]], sources: Sequence[Source]) -> Verdict:
    worth = worth_of_cues(assertion, sources)
    places = [
        Place(assertion, _candidate(source, index, mention), mention, worth)
        for source, index in passages
        for mention in _mentions(assertion, source, index)
    ]
    places.sort(key=lambda place: (place.candidate.bar is None, place.rank), reverse=True)
    agreeing = {place: reason for place in places if (reason := agrees(assertion, place.candidate))}
    rivals = [place for place in places if _is_rival(place)]
    standing = [place for place in agreeing if not place.doubt and _is_enough(place)]
    for place in standing:
        unbeaten = [rival for rival in rivals if _competes(rival, place) and place.lead_over(rival) <= _VERIFYING_LEAD]
        # Two sources may disagree, and the draft may follow either. One source that fits twice leaves it unclear.
        if all(
            rival.candidate.source is not place.candidate.source and rival.lead_over(place) < _CLEAR_LEAD
            for rival in unbeaten
        ):
            note = f"“{place.candidate.text}” is dated by the page's own date or by a date before it."
            verdict = Verdict(agreeing[place], note if _has_inferred_year(place) else "", (place.candidate,), place.fit)
            return verdict.beside(unbeaten[0].candidate) if unbeaten else verdict
    best = next((rival for rival in rivals if not rival.doubt), None)
    if best is not None and _accuses(best) and all(_outweighs(best, place) for place in agreeing):
        return Verdict(Reason.DIFFERENT_VALUE, f"The source gives {best.candidate.text}.", (best.candidate,), best.fit)
    if standing:
        place, rival = standing[0], min(rivals, key=standing[0].lead_over)
        note = f"The source also gives {rival.candidate.text}, which fits the draft's words as well or better."
        return Verdict(Reason.OTHER_CONTEXT, note, (place.candidate, rival.candidate), place.fit)
    return _nearest_miss(places, list(agreeing))


def _nearest_miss(places: Sequence[Place], agreeing: Sequence[Place]) -> Verdict:
    for place in agreeing:
        note = place.doubt or "The source has this value, but too few of the words around it are the draft's."
        return Verdict(Reason.OTHER_CONTEXT, note, (place.candidate,), place.fit)
    for place in places:
        written = place.assertion.quantity
        if place.fit >= _WORTH_WEIGHING and not written.when and place.candidate.quantity.value == written.value:
            return Verdict(
                Reason.OTHER_CONTEXT, f"The source says “{place.candidate.text}”.", (place.candidate,), place.fit
            )
    return Verdict(Reason.NOT_FOUND)


def _is_enough(place: Place) -> bool:
    """Whether enough of the draft's words stand by the value."""
    quantity = place.candidate.quantity
    leans_on_heading = not holds_any(place.candidate.terms, (cue.word for cue in place.assertion.cues), FAINT)
    # "Total: 430" may lean on its heading; "Decile 2: 430" is about something of its own.
    if leans_on_heading and any(
        word.part in SUBSTANCE and word.concept != "total" for _, word in place.mention.attached(FIRM)
    ):
        return False
    if _has_inferred_year(place) and place.fit < _WORTH_WEIGHING:
        return False
    is_one_digit = len(quantity.value.normalize().as_tuple().digits) == 1
    if (quantity.when and quantity.when.day) or ((place.echoes.unit or place.echoes.head) and not is_one_digit):
        bar = _DISTINCTIVE
    else:
        bar = _SMALL if is_one_digit and quantity.value < 10 and not quantity.unit else _ORDINARY
    return place.fit >= _PLAINLY_THE_SAME or bar.is_met_by(place)


def _has_inferred_year(place: Place) -> bool:
    written = place.assertion.quantity.when
    if written is None or written.year is None or place.candidate.quantity.when is None:
        return False
    return not any(given.when and given.when.year for given in read_quantities(place.candidate.text))


def _is_rival(place: Place) -> bool:
    """Whether it gives another value for what may be the same thing."""
    written, given = place.assertion.quantity, place.candidate.quantity
    if written.when and given.when and (written.when.years >= 10) != (given.when.years >= 10):
        return False
    has_closer_kin = any(written.is_of_a_kind_with(other) for other in place.mention.sentence.numbers.values())
    is_of_the_kind = written.is_of_a_kind_with(given) or (place.fit >= _PLAINLY_THE_SAME and not has_closer_kin)
    return (
        is_of_the_kind
        and place.fit >= _WORTH_WEIGHING
        and differs(place.assertion, place.candidate)
        and not place.objection
    )


def _competes(rival: Place, agreeing: Place) -> bool:
    if (agreeing.is_verbatim and not rival.is_verbatim) or rival.candidate.bar:
        return False
    # A value in the draft's own unit is not put in doubt by one in another: 1 year by 8 weeks.
    unit = agreeing.assertion.quantity.unit
    is_outclassed = agreeing.candidate.quantity.unit == unit != rival.candidate.quantity.unit
    return not is_outclassed or rival.fit > agreeing.fit + 0.2


def _accuses(rival: Place) -> bool:
    """Only a place that is plainly about the same thing can contradict."""
    mention = rival.assertion.mention
    written, given = mention.quantity, rival.candidate.quantity
    focus = focus_of(mention)
    if focus and not holds_any(rival.candidate.terms, focus, NEAR):
        return False
    if not written.is_of_a_kind_with(given) and mention.head and written.unit is None:
        return False
    is_coarser = len(keys_of(written)) > len(keys_of(given))  # a year against a day
    if (is_coarser or not written.is_of_a_kind_with(given)) and rival.fit < OWN:
        return False
    return any(
        bar.is_met_by(rival) for echoes, bars in _ACCUSING.items() if rival.echoes.total >= echoes for bar in bars
    )


def _outweighs(rival: Place, agreeing: Place) -> bool:
    if agreeing.is_verbatim:
        return False
    is_beside = rival.mention.sentence is agreeing.mention.sentence
    if agreeing.fit < _WORTH_WEIGHING or (
        agreeing.objection and rival.fit >= (_PLAINLY_THE_SAME if is_beside else OWN)
    ):
        return True
    return rival.lead_over(agreeing) > (_ACCUSING_LEAD / 5 if agreeing.doubt else _ACCUSING_LEAD)


def _mentions(assertion: Assertion, source: Source, index: int) -> Iterator[Mention]:
    """A passage's values of the draft's kind. A table's are read by row and column, never by the words near them."""
    sentence, span = source.sentence(index), source.passages[index]
    is_level = is_level_of_confidence(assertion.mention.words, assertion.mention.at)
    for at, quantity in () if source.is_dateline(span) else sentence.numbers.items():
        if comparable(assertion.quantity, quantity) and is_level == is_level_of_confidence(sentence.words, at):
            mention = sentence.mention_at(at)
            tables = source.document.layout(*mention.span).tables
            if all(source.grid(table).is_prose_at(mention.span.start) for table in tables):
                yield mention


def _candidate(source: Source, index: int, mention: Mention) -> Candidate:
    antecedent = tuple(source.antecedents(index)) if leans_back(mention) else ()
    return Candidate(
        source,
        mention.quantity,
        mention.text,
        found=mention.span,
        around=source.passages[index],
        terms=terms_of((name, FIRM) for name in antecedent) | mention.terms,
        dates=tuple(mention.dates(1.5 * FOREIGN)),
        movement=movement_of(mention),
        tense=tense_of(mention),
        period_is_open=has_open_period(mention),
        conditions=tuple(other for at, other in mention.sentence.numbers.items() if mention.weights[at] >= NEAR),
        antecedent=antecedent,
    )
