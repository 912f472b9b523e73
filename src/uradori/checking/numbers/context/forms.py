"""A value whose place or form in the source is not that of the draft's number."""

from uradori.checking.grammar.focus import is_age
from uradori.checking.grammar.sentence import Mention, holds_any, terms_of
from uradori.checking.languages.words import quoted
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Candidate
from uradori.checking.quantities.model import Bound, Quantity
from uradori.documents.model import Role

_NO_HEADINGS = "It stands in a row of numbers whose headings could not be read."


def end_of_range(assertion: Assertion, candidate: Candidate) -> str:
    written, given = assertion.quantity, candidate.quantity
    if not given.range_end or written.range_end == given.range_end:
        return ""
    if given.when:
        return "In the source it is the other end of the period." if written.range_end else ""
    bounds = (Bound.AT_LEAST, Bound.OVER) if given.range_end == 1 else (Bound.AT_MOST, Bound.UNDER)
    if written.range_end or written.bound not in bounds:
        return f"In the source it is the {'lower' if given.range_end == 1 else 'upper'} end of a range."
    return ""


def unreadable_layout(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    """Numbers side by side are a table that was not read as one, or a chart's axis."""
    source = candidate.source
    if (
        source.block_at(candidate.found.start).role is Role.TABLE
        and not source.document.layout(*candidate.found).tables
    ):
        return _NO_HEADINGS
    numbers, text = given.sentence.numbers, given.sentence.reading.text
    for left, right in ((numbers.get(given.at - 1), given.quantity), (given.quantity, numbers.get(given.at + 1))):
        if left and right and text[left.end : right.start].isspace() and _could_be_cells(left, right):
            return _NO_HEADINGS
    return ""


def other_unit(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    """One side has a unit where the other counts something."""
    mention = assertion.mention
    written, unit = assertion.quantity.unit, given.quantity.unit
    known = given.terms | terms_of((word, 1) for word in given.unit_words)
    if unit and not written and not assertion.quantity.fraction and mention.head and not holds_any(known, mention.head):
        return f"In the source it is in {unit.name}."
    if is_age(given) and mention.head and (written is None or written.name != "year"):
        return "In the source it is an age."
    if is_age(mention) and not is_age(given) and (given.head if unit is None else unit.name != "year"):
        return "In the source it is no age."
    if written and not unit and given.head and not holds_any(mention.terms, given.head):
        return f"In the source it counts {quoted(given.head)}."
    return ""


def _could_be_cells(left: Quantity, right: Quantity) -> bool:
    is_one_measure = left.unit != right.unit and left.dimension == right.dimension  # 5 feet 3 inches
    return left.form is right.form and not (is_one_measure or left.in_words or right.in_words)
