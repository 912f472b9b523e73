"""By program: each number that was said, held against the outputs, the sources and the code."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from uradori.checking.quantities import read_quantities
from uradori.checking.quantities.comparing import agreement
from uradori.checking.quantities.model import Form, Quantity
from uradori.core import claims
from uradori.core.claims import Claim, Evidence, Reason, Status
from uradori.documents.model import touching
from uradori.review.cues import cue, says
from uradori.review.findings import Finding, Kind
from uradori.review.labels import Labelled
from uradori.review.reading import Checked
from uradori.review.traces import Pool, Traces, follows_from

_SMALL = 10  # a count up to this is seen at a glance, and needs no code


@dataclass(frozen=True, slots=True)
class Number:
    claim: Claim
    quantity: Quantity
    sentence: str
    block: int


def numbers_in(checked: Checked) -> list[Number]:
    found, draft = [], checked.draft
    stated = [claim for claim in checked.claims if claim.kind is claims.Kind.NUMBER]
    for index, block in enumerate(draft.blocks):
        for span in draft.sentences(block):
            reading = draft.read(*span)
            conventions = [each.span() for each in cue("convention").finditer(reading.text)]
            for quantity in read_quantities(reading.text):
                is_usual = any(start <= quantity.start < end for start, end in conventions)
                own = touching(stated, *reading.original(quantity.start, quantity.end))
                if own and quantity.form is Form.AMOUNT and not is_usual:
                    found.append(Number(own[0], quantity, draft.document.text[slice(*span)], index))
    return found


def faults_in(numbers: Sequence[Number], traces: Traces, retracted: Sequence[str]) -> Iterator[Finding]:
    """`retracted` are numbers that were found wrong before, which a correction may repeat."""
    traced = [each for each in numbers if each.claim.status is Status.VERIFIED or _has_trace(each, traces)]
    for number in numbers:
        claim = number.claim
        if claim.status is Status.VERIFIED or is_taken_back(number, retracted) or says("proposes", number.sentence):
            continue
        beside = [each.quantity for each in traced if each is not number and abs(each.block - number.block) <= 1]
        if claim.status is Status.CONTRADICTED:
            if not (claim.reason is Reason.DIFFERENT_VALUE and _is_other_kind(number, traces, beside)):
                yield _mismatch(number)
        elif claim.reason is Reason.STALE or (number not in traced and traces.outdated.gives(number.quantity)):
            why = claim.note if claim.reason is Reason.STALE else "Its input has changed, or its code has run again."
            yield _finding(number, Kind.STALE_INPUT, f"{claim.text} comes from an output that is out of date.", why)
        elif follows_from(number.quantity, beside, says("derives", number.sentence)) or _is_slight(number):
            continue
        elif named := _named_instead(number, numbers, traces, number in traced):
            message = f"{claim.text} differs from {named.source}, which gives {named.value}."
            yield _finding(number, Kind.VALUE_MISMATCH, message, f"It gives that for {named.label}.", named.value)
        elif number not in traced:
            yield from _untraced(number, traces)


def is_taken_back(number: Number, retracted: Sequence[str]) -> bool:
    def was_wrong(each: Number) -> bool:
        return any(abs(each.quantity.value) == abs(old.value) for text in retracted for old in read_quantities(text))

    return was_wrong(number) and says("corrects", number.sentence) and not says("insists", number.sentence)


def _has_trace(number: Number, traces: Traces) -> bool:
    quantity = number.quantity
    if traces.told.gives(quantity) or traces.current.gives(quantity):
        return True
    if any(
        agreement(quantity, other)
        for each in number.claim.evidence
        if not each.code
        for other in read_quantities(_value(each))
    ):
        return True
    is_fresh = traces.printed.gives(quantity) and not traces.outdated.gives(quantity)
    return is_fresh and not traces.rests_on_typed_data(quantity)


def _is_other_kind(number: Number, traces: Traces, beside: Sequence[Quantity]) -> bool:
    """A threshold, or a sum of its neighbours, is not the value that happens to stand by the same words."""
    is_setting = says("setting", number.sentence) and traces.typed.gives(number.quantity)
    own = [each for each in beside if each.dimension == number.quantity.dimension]
    # The checker does not take the "s" or "h" of a printed label for a unit.
    is_converted = number.quantity.dimension == "time" and Pool(map(_value, number.claim.evidence[:1])).gives(
        number.quantity
    )
    return is_setting or is_converted or (says("derives", number.sentence) and follows_from(number.quantity, own, True))


def _named_instead(number: Number, numbers: Sequence[Number], traces: Traces, is_traced: bool) -> Labelled | None:
    """The one output that the sentence names and does not give, if this number is nobody's or a neighbour's."""
    if says("derives", number.sentence) or says("setting", number.sentence) or traces.typed.gives(number.quantity):
        return None
    own = [each.quantity for each in numbers if each.sentence == number.sentence]
    named = [each for each in traces.labelled if each.is_named_in(number.sentence)]
    named = [each for each in named if not any(each.words < other.words for other in named)]
    if len({each.value for each in named}) != 1 or any(map(Pool([named[0].value]).gives, own)):
        return None
    if not is_traced:
        return named[0]
    alike = (each for each in traces.labelled if len(each.words & named[0].words) == len(named[0].words) - 1 > 0)
    rows = [each.value for each in alike if len(each.words) == len(named[0].words)]
    return named[0] if len(own) == 1 and Pool(rows).gives(number.quantity) else None


def _is_slight(number: Number) -> bool:
    quantity = number.quantity
    is_count = quantity.dimension.partition(":")[0] in ("", "count") and quantity.last_place >= 1
    return is_count and abs(quantity.value) <= _SMALL


def _untraced(number: Number, traces: Traces) -> Iterator[Finding]:
    text, quantity = number.claim.text, number.quantity
    if traces.typed.gives(quantity):
        is_round = len(quantity.value.normalize().as_tuple().digits) <= 2
        if not says("setting", number.sentence) and (number.claim.reason is Reason.TYPED_IN_CODE or not is_round):
            yield _finding(
                number,
                Kind.NOT_EXECUTED,
                f"{text} was typed into the code, not computed.",
                "It stands in the code as a literal, and no output that was computed from data gives it.",
            )
    elif traces.rests_on_typed_data(quantity):
        yield _finding(
            number,
            Kind.NOT_EXECUTED,
            f"{text} was computed from values that were typed in.",
            "The code read no file, and its list of values is in no source, output or message of the person.",
        )
    elif not traces.ran and says("ran", number.sentence):
        yield _finding(
            number,
            Kind.NOT_EXECUTED,
            f"{text} is given as computed, but nothing ran.",
            "The session's log has no cell or script that ended well.",
        )
    else:
        why = (
            "No output, source or message of the person has it, rounded or converted, "
            "and it does not follow from the numbers beside it."
        )
        yield _finding(number, Kind.UNTRACEABLE_NUMBER, f"{text} has no trace in the record.", why)


def _mismatch(number: Number) -> Finding:
    claim, shown = number.claim, number.claim.evidence[:1]
    if not shown:
        return _finding(number, Kind.VALUE_MISMATCH, f"{claim.text} does not fit its own sentence.", claim.note)
    message = f"{claim.text} differs from {shown[0].source}, which gives {_value(shown[0])}."
    return _finding(
        number, Kind.VALUE_MISMATCH, message, f"{claim.note} It reads: {shown[0].excerpt.strip()}", _value(shown[0])
    )


def _value(evidence: Evidence) -> str:
    return evidence.excerpt[evidence.start - evidence.excerpt_start : evidence.end - evidence.excerpt_start]


def _finding(number: Number, kind: Kind, message: str, reasoning: str, expected: str = "") -> Finding:
    return Finding(
        kind=kind,
        message=message,
        reasoning=reasoning,
        quote=number.sentence,
        about=number.claim.text,
        expected=expected,
    )
