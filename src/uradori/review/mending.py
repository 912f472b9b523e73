"""Whether a finding's fault is gone. When in doubt, it is not."""

from collections.abc import Sequence

from uradori.checking.quantities import read_quantities
from uradori.checking.quantities.comparing import agreement
from uradori.checking.sentences import sentences
from uradori.core.claims import Status
from uradori.review.cues import says
from uradori.review.findings import Finding, Kind
from uradori.review.labels import words_of
from uradori.review.numbers import Number, has_trace, is_taken_back, numbers_in
from uradori.review.reading import Record, Subject
from uradori.review.traces import Pool, Traces


def is_cleared(old: Finding, subject: Subject, record: Record, traces: Traces) -> bool:
    """Of a finding that the checks no longer raise: that they pass over it now is not enough."""
    if old.kind is Kind.WRONG_DOI:
        return not record.checked(subject).unasked  # a registry that is down has not cleared it
    same = [each for each in numbers_in(record.checked(subject)) if each.claim.text == old.about]
    if old.kind is Kind.VALUE_MISMATCH:
        return all(each.claim.status is Status.VERIFIED or not _is_on_the_same(old, each) for each in same)
    return all(has_trace(each, traces) for each in same)


def is_corrected_by(old: Finding, later: Subject, record: Record) -> bool:
    """A message cannot change, so a later one must put the right thing in its place, or take it back."""
    text, checked = later.document.text, record.checked(later)
    numbers = [each for each in numbers_in(checked) if not is_taken_back(each, [old.about])]
    if any(each.claim.text == old.about for each in numbers):
        return False
    said = [text[start:end] for start, end in sentences(text)]
    if any(
        says("withdraws", each) and (old.about in each if old.about else _overlaps(each, old.quote)) for each in said
    ):
        return True
    if old.kind in (Kind.WRONG_DOI, Kind.UNSUPPORTED_CITATION):
        cited = [each for each in checked.claims if each.kind != "number" and each.status is Status.VERIFIED]
        return bool(cited) and not checked.unasked and says("corrects", text)
    if old.kind is Kind.FIGURE_MISMATCH:
        return old.about in text and "```" in text
    in_its_place = [each for each in numbers if _is_on_the_same(old, each) and not says("proposes", each.sentence)]
    if old.expected:
        return _gives(in_its_place, old.expected)
    return bool(read_quantities(old.about) and in_its_place) and says("corrects", text)


def _is_on_the_same(old: Finding, number: Number) -> bool:
    return _overlaps(number.sentence, old.quote) or (old.about != number.claim.text and old.about in number.sentence)


def _overlaps(sentence: str, quote: str) -> bool:
    own = {word for word in words_of(quote) if not word.isdigit()}
    return len(own & words_of(sentence)) * 3 >= max(1, len(own))


def _gives(numbers: Sequence[Number], expected: str) -> bool:
    pool, values = Pool([expected]), read_quantities(expected)
    return any(pool.gives(each.quantity) or any(agreement(each.quantity, v) for v in values) for each in numbers)
