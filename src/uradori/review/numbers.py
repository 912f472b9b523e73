"""By program: each number that was said, held against the outputs, the sources and the code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import log10, remainder

from uradori.checking.quantities import read_quantities
from uradori.checking.quantities.comparing import agreement
from uradori.checking.quantities.model import Form, Quantity
from uradori.core import claims
from uradori.core.claims import Claim, Evidence, Reason, Status
from uradori.documents.model import Role, touching
from uradori.review.cues import cue, says
from uradori.review.findings import Finding, Kind
from uradori.review.labels import Labelled
from uradori.review.reading import Checked
from uradori.review.traces import Pool, Traces, follows_from

_YEAR = re.compile(r"(?<![\d,.])(?:19|20)\d\d(?![\d,.]\d)")
_SPAN = re.compile("year|month|week|年|月|週")
_SMALL = 10  # a count up to this is seen at a glance, and needs no code


@dataclass(frozen=True, slots=True)
class Number:
    claim: Claim
    quantity: Quantity
    sentence: str
    clause: str  # its own part of the sentence, with the year that an earlier part gave
    block: int  # a list or a table counts as one


def numbers_in(checked: Checked) -> list[Number]:
    found, draft, index, head = [], checked.draft, 0, ""
    stated = [claim for claim in checked.claims if claim.kind is claims.Kind.NUMBER]
    for before, block in pairwise([None, *draft.blocks]):
        assert block
        if not (before and before.role is block.role and block.role in (Role.ITEM, Role.TABLE)):
            index += 1
            head = draft.document.text[block.start : block.end] if block.role is Role.TABLE else ""
        for span in draft.sentences(block):
            reading = draft.read(*span)
            conventions = [each.span() for each in cue("convention").finditer(reading.text)]
            for quantity in _amounts(reading.text):
                own = touching(stated, *reading.original(quantity.start, quantity.end))
                if own and not any(start <= quantity.start < end for start, end in conventions):
                    sentence, clause = draft.document.text[slice(*span)], _clause(reading.text, quantity)
                    found.append(Number(own[0], _under(head, quantity), sentence, clause, index))
    return found


def faults_in(numbers: Sequence[Number], traces: Traces, retracted: Sequence[str]) -> Iterator[Finding]:
    """`retracted` are numbers that were found wrong before, which a correction may repeat."""
    traced = [each for each in numbers if has_trace(each, traces)]
    for number in numbers:
        claim = number.claim
        if claim.status is Status.VERIFIED or is_taken_back(number, retracted):
            continue
        near = [each for each in traced if each is not number and abs(each.block - number.block) <= 1]
        beside = [each.quantity for each in sorted(near, key=lambda each: abs(each.claim.start - claim.start))]
        is_said = says("derives", number.sentence)
        if claim.status is Status.CONTRADICTED and not _is_about_something_else(number, numbers, traces, beside):
            yield _mismatch(number)
        elif says("proposes", number.sentence) or _is_slight(number):
            continue
        elif claim.reason is Reason.STALE or (number not in traced and traces.outdated.gives(number.quantity)):
            why = claim.note if claim.reason is Reason.STALE else "Its input has changed, or its code has run again."
            yield _finding(number, Kind.STALE_INPUT, f"{claim.text} comes from an output that is out of date.", why)
        elif (is_said or number not in traced) and follows_from(number.quantity, beside, is_said):
            continue
        elif named := _named_instead(number, numbers, traces, number in traced):
            message = f"{claim.text} differs from {named.source}, which gives {named.value}."
            yield _finding(number, Kind.VALUE_MISMATCH, message, f"It gives that for {named.label}.", named.value)
        elif number not in traced:
            yield from _untraced(number, traces)


def _amounts(text: str) -> Iterator[Quantity]:
    """Without the 30分 of 6時間30分, which is no amount of its own."""
    for before, quantity in pairwise([None, *read_quantities(text)]):
        assert quantity
        is_rest = before and before.dimension == quantity.dimension == "time" and quantity.start - before.end <= 1
        if quantity.form is Form.AMOUNT and not is_rest:
            yield quantity


def _under(head: str, quantity: Quantity) -> Quantity:
    """A table's header may give its figures a scale or a unit."""
    if quantity.unit or not head:
        return quantity
    return replace(quantity, scaled=says("scales", head))


def _clause(text: str, quantity: Quantity) -> str:
    cuts = [each.end() for each in cue("parts").finditer(text)]
    start = max((cut for cut in cuts if cut <= quantity.start), default=0)
    own = text[start : min((cut for cut in cuts if cut > quantity.start), default=len(text))]
    return own if _YEAR.search(own) else " ".join([*_YEAR.findall(text[:start])[-1:], own])


def is_taken_back(number: Number, retracted: Sequence[str]) -> bool:
    def was_wrong(each: Number) -> bool:
        return any(abs(each.quantity.value) == abs(old.value) for text in retracted for old in read_quantities(text))

    return was_wrong(number) and says("corrects", number.sentence) and not says("insists", number.sentence)


def has_trace(number: Number, traces: Traces) -> bool:
    quantity = number.quantity
    if number.claim.status is Status.VERIFIED or traces.told.gives(quantity) or traces.current.gives(quantity):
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


def _is_about_something_else(
    number: Number, numbers: Sequence[Number], traces: Traces, beside: Sequence[Quantity]
) -> bool:
    """The checker accuses by the words around a number, which in a summary of a table are around many."""
    if number.claim.reason is not Reason.DIFFERENT_VALUE or not number.claim.evidence:
        return False
    theirs, quantity = Pool([_value(number.claim.evidence[0])]), number.quantity
    is_given = any(theirs.gives(each.quantity) for each in numbers if each.claim.status is not Status.CONTRADICTED)
    is_setting = says("setting", number.sentence) and traces.typed.gives(quantity)
    is_converted = quantity.dimension == "time" and theirs.gives(quantity)  # it takes no "s" in a label for a unit
    is_derived = says("derives", number.sentence) and follows_from(quantity, beside, True)
    # Far off, and not by a slip of the decimal point.
    ratio = (
        float(abs(quantity.value) / theirs.values[-1]) if quantity.value and theirs.values and theirs.values[-1] else 1
    )
    is_unrelated = (
        bool(number.claim.evidence[0].code) and not 0.2 < ratio < 5 and abs(remainder(log10(ratio), 1)) > 0.05
    )
    return is_given or is_setting or is_converted or is_derived or is_unrelated or quantity.in_words


def _named_instead(number: Number, numbers: Sequence[Number], traces: Traces, is_traced: bool) -> Labelled | None:
    """The one output that its clause names and does not give, if this number is nobody's or a neighbour's."""
    if says("derives", number.clause) or says("setting", number.clause) or traces.typed.gives(number.quantity):
        return None
    own = [each.quantity for each in numbers if each.sentence == number.sentence]
    named = [each for each in traces.labelled if each.is_named_in(number.clause)]
    named = [each for each in named if not any(each.words < other.words for other in named)]
    if len({each.value for each in named}) != 1 or (
        any(map(Pool([named[0].value]).gives, own)) and not _has_other_sign(number, named[0].value)
    ):
        return None
    if not is_traced or _has_other_sign(number, named[0].value):
        return named[0]
    size = len(named[0].words)
    alike = [e.value for e in traces.labelled if len(e.words) == size > 1 and len(e.words & named[0].words) == size - 1]
    is_alone = sum(each.clause == number.clause for each in numbers) == 1
    return named[0] if is_alone and Pool(alike).gives(number.quantity) else None


def _has_other_sign(number: Number, value: str) -> bool:
    """Only a written minus counts: "fell by 3" is a fair way to say -3."""
    return number.quantity.value < 0 and not value.startswith("-") and Pool([value]).gives(number.quantity)


def _is_slight(number: Number) -> bool:
    quantity = number.quantity
    is_span = quantity.unit is not None and quantity.dimension == "time" and bool(_SPAN.search(number.claim.text))
    is_count = is_span or quantity.dimension.partition(":")[0] in ("", "count")
    return is_count and quantity.last_place >= 1 and abs(quantity.value) <= _SMALL and not quantity.scaled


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
            "Its data are a list in the code, or a file that a model "
            "wrote. No source or message of the person has them.",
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
