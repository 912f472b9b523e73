"""A figure for another time, or under another condition that is itself a number."""

from uradori.checking.grammar.sentence import Mention, date_keys
from uradori.checking.grammar.weights import FAINT, NEAR
from uradori.checking.languages import listed
from uradori.checking.languages.words import governor
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.calendar import covers, when_of
from uradori.checking.numbers.candidate import Candidate
from uradori.checking.quantities.comparing import agreement, conflict
from uradori.checking.quantities.model import Bound, Form, Quantity, When


def other_period(assertion: Assertion, candidate: Candidate) -> str:
    mention = assertion.mention
    for date in () if assertion.quantity.when else mention.dates(NEAR):
        written = mention.sentence.reading.text[date.start : date.end]
        given = candidate.dates or (() if _has_length_of_time(candidate) else candidate.surroundings.dates)
        if any(_is_same_period(date, other) for other in given):
            if candidate.period_is_open and not has_open_period(mention):
                return f"The source gives it for a stretch of time that begins or ends with {written}."
        elif candidate.dates and not any(covers(_when(date), _when(other)) for other in given):
            return f"The source gives it for another period than {written}."
        elif given or not _is_of_the_page(date, candidate):
            return f"The source does not say that it is for {written}."
    return ""


def has_open_period(mention: Mention) -> bool:
    """ "Since 2015", "2019年から2023年まで": the date is one end of the period, and not the period."""
    dates = ((at, date) for at, date in mention.sentence.numbers.items() if date in mention.dates(FAINT))
    return any(date.range_end or governor(mention.words, at) in listed("open_periods") for at, date in dates)


def other_condition(assertion: Assertion, candidate: Candidate) -> str:
    """ "After 6 months" for "after 12 months", the third trial for the second."""
    mention = assertion.mention
    for at, written in mention.sentence.numbers.items():
        if mention.weights[at] >= NEAR and _is_condition(mention, at):
            theirs = [given for given in candidate.conditions if written.is_of_a_kind_with(given)]
            if any(conflict(written, given) for given in theirs) and not any(
                agreement(written, given) for given in theirs
            ):
                return f"The source says it with another figure than {mention.words[at].text}."
    return ""


def _is_condition(mention: Mention, at: int) -> bool:
    other = mention.sentence.numbers[at]
    if other.when or other.is_of_a_kind_with(mention.quantity):
        return False
    is_qualifier = other.form is Form.ORDINAL or other.bound is not Bound.EXACT or other.dimension == "multiple"
    return is_qualifier or governor(mention.words, at) in listed("conditions")


def _is_same_period(written: Quantity, given: Quantity) -> bool:
    """A month's figure is not its year's, but what happened on a day happened in its month and year."""
    mine, theirs = _when(written), _when(given)
    overlaps = bool({*date_keys(mine)} & {*date_keys(theirs)}) or mine.years > 1
    return covers(mine, theirs) and overlaps and _grain(theirs) in (_grain(mine), "day")


def _is_of_the_page(date: Quantity, candidate: Candidate) -> bool:
    """A statement with no date, on a page of that very period, is of that period. The date itself stays unverified."""
    page = candidate.source.date
    return page is not None and covers(_when(date), when_of(page.day))


def _has_length_of_time(candidate: Candidate) -> bool:
    """A figure "for nine months" is not one for the quarter or the year that its heading names."""
    return any(
        other.unit and other.unit.name == "month" and other.value not in (3, 12) for other in candidate.conditions
    )


def _when(date: Quantity) -> When:
    return date.when or When()


def _grain(when: When) -> str:
    return "day" if when.day else "month" if when.month else "quarter" if when.quarter else "year"
