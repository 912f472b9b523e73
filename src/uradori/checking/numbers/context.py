"""Reasons why a value in a source is not about the same thing as a number in the draft.

Each rule answers with a sentence for the reader, or with nothing. These hold for prose and tables alike.
"""

from collections.abc import Mapping

from uradori.checking.languages import Family, families, listed
from uradori.checking.languages.words import governor
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.calendar import covers
from uradori.checking.numbers.candidate import Candidate, is_loss
from uradori.checking.numbers.sentence import Mention, date_keys
from uradori.checking.numbers.tense import Tense, tense_of
from uradori.checking.quantities.comparing import conflict
from uradori.checking.quantities.model import Bound, Form, Quantity, When

_ATTACHED = 0.55


def objection(assertion: Assertion, candidate: Candidate) -> str:
    rules = (
        _other_shape,
        _other_period,
        _other_condition,
        member_objection,
        _forecast_or_actual,
        _refuted,
        _change_or_level,
    )
    return next(filter(None, (rule(assertion, candidate) for rule in rules)), "")


def _other_shape(assertion: Assertion, candidate: Candidate) -> str:
    written, given = assertion.quantity, candidate.quantity
    if given.range_end and written.range_end != given.range_end and not given.when:
        bounds = (Bound.AT_LEAST, Bound.OVER) if given.range_end == 1 else (Bound.AT_MOST, Bound.UNDER)
        if written.range_end or written.bound not in bounds:
            return f"In the source it is the {'lower' if given.range_end == 1 else 'upper'} end of a range."
    if written.when and written.range_end and given.range_end and written.range_end != given.range_end:
        return "In the source it is the other end of the period."
    return ""


def _other_period(assertion: Assertion, candidate: Candidate) -> str:
    if assertion.quantity.when:
        return ""
    mention = assertion.mention
    for date in mention.dates(0.6):
        written = mention.sentence.reading.text[date.start : date.end]
        given = candidate.dates or (() if _has_length_of_time(candidate) else candidate.surroundings.dates)
        if any(is_same_period(date, other) for other in given):
            if candidate.period_is_open and not has_open_period(mention):
                return f"The source gives it for a stretch of time that begins or ends with {written}."
            continue
        if candidate.dates and not any(other.when and date.when and covers(date.when, other.when) for other in given):
            return f"The source gives it for another period than {written}."
        # A statement with no date, on a page of that very period, is of that period. The date is still unverified.
        today = candidate.source.date
        if (
            given
            or today is None
            or date.when is None
            or not covers(date.when, When(today.day.year, today.day.month, today.day.day))
        ):
            return f"The source does not say that it is for {written}."
    return ""


def has_open_period(mention: Mention) -> bool:
    """ "Since 2015", "2019年から2023年まで": the date is one end of the period, and not the period."""
    numbers = mention.sentence.numbers
    dates = [at for at, date in numbers.items() if date in mention.dates(0.3)]
    marked = (governor(mention.words, at) in listed("open_periods") or numbers[at].range_end for at in dates)
    return any(marked) and not mention.quantity.when


def _has_length_of_time(candidate: Candidate) -> bool:
    """A figure "for nine months" is not one for the quarter that its heading names."""
    return any(
        other.unit and other.unit.name == "month" and other.value not in (3, 12) for other in candidate.conditions
    )


def _other_condition(assertion: Assertion, candidate: Candidate) -> str:
    """ "After 6 months" for "after 12 months", the third trial for the second."""
    mention = assertion.mention
    for at, written in mention.sentence.numbers.items():
        is_condition = (
            written.form is Form.ORDINAL
            or written.bound is not Bound.EXACT
            or governor(mention.words, at) in listed("conditions")
            or (written.unit is not None and written.unit.dimension == "multiple")
        )
        if (
            at == mention.at
            or written.when
            or mention.weights[at] < 0.55
            or not is_condition
            or same_kind(written, mention.quantity)
        ):
            continue
        theirs = [given for given in candidate.conditions if same_kind(written, given)]
        if theirs and all(conflict(written, given) for given in theirs):
            return f"The source says it with another figure than {mention.words[at].text}."
    return ""


def same_kind(one: Quantity, other: Quantity) -> bool:
    return one.form is other.form and (one.unit and one.unit.dimension) == (other.unit and other.unit.dimension)


def is_same_period(written: Quantity, given: Quantity) -> bool:
    """Whether a figure for the period `given` is one for `written`: a month's is not its year's."""
    if written.when is None or given.when is None or not covers(written.when, given.when):
        return False
    shared = set(date_keys(written.when)) & set(date_keys(given.when))
    return bool(shared or written.when.years > 1) and (
        _grain(written.when) == _grain(given.when) or given.when.day is not None
    )


def _grain(when: When) -> str:
    return "day" if when.day else "month" if when.month else "quarter" if when.quarter else "year"


def member_objection(assertion: Assertion, candidate: Candidate) -> str:
    """Men for women, real for nominal, a mean for a median."""
    written, given = _members(assertion.mention.terms), _members(candidate.terms)
    if candidate.quantity.value < 0 and is_loss(assertion):
        written = {family: members for family, members in written.items() if family.name not in ("money", "balance")}
    for family, members in written.items():
        if family.name in ("direction", "certainty"):
            continue
        theirs = given.get(family, set())
        if theirs and not members & theirs and _contrast(assertion, candidate, members, theirs):
            return f"The source says it of {_names(theirs)}, not of {_names(members)}."
        unsaid = {m for m in members & family.stated if m not in theirs and f"={m}" not in candidate.surroundings.terms}
        if (
            unsaid
            and assertion.mention.terms.get(f"={min(unsaid)}", 0) >= 0.75
            and candidate.terms.get(f"={min(unsaid)}", 0) < 0.3
        ):
            return f"The source does not say that it is {_names(unsaid)}."
    for family, members in given.items():
        unsaid = {
            m
            for m in members & family.binding
            if assertion.said.get(f"={m}", 0) < 0.5 and candidate.terms[f"={m}"] >= 0.75
        }
        if unsaid:
            return f"In the source it is {_names(unsaid)}, which the draft does not say."
    return ""


def _contrast(assertion: Assertion, candidate: Candidate, written: set[str], given: set[str]) -> bool:
    """Whether both stand close enough to their numbers to say what those are about."""
    firmest = [
        max(terms[f"={member}"] for member in members)
        for terms, members in ((assertion.mention.terms, written), (candidate.terms, given))
    ]
    return min(firmest) >= 0.7 or (max(firmest) >= 0.9 and candidate.label != "")


def _members(terms: Mapping[str, float]) -> dict[Family, set[str]]:
    """Of each family, the members that belong to a number most firmly."""
    weights: dict[Family, dict[str, float]] = {}
    for term, weight in terms.items():
        if weight >= _ATTACHED and term[0] == "=" and (family := families().get(term[1:])):
            weights.setdefault(family, {})[term[1:]] = weight
    return {
        family: {member for member, weight in members.items() if weight >= 0.82 * max(members.values())}
        for family, members in weights.items()
    }


def _names(members: set[str]) -> str:
    return " and ".join(f"“{member.replace('-', ' ')}”" for member in sorted(members))


def _forecast_or_actual(assertion: Assertion, candidate: Candidate) -> str:
    written = assertion.mention
    if candidate.tense is Tense.FORECAST and tense_of(written) is not Tense.FORECAST:
        if tense_of(written) is Tense.PAST or not (
            written.terms.get("=forecast", 0) >= 0.3 or _is_conditional(assertion)
        ):
            return "In the source it is a forecast or a plan."
    if (
        candidate.tense is Tense.POSSIBLE
        and tense_of(written) in (Tense.PAST, Tense.UNSAID)
        and not _is_conditional(assertion)
    ):
        return "In the source it is only asked for, or held possible."
    if candidate.tense is Tense.PAST and tense_of(written) is Tense.FORECAST:
        return "The source does not give it as a forecast or a plan."
    return ""


def _is_conditional(assertion: Assertion) -> bool:
    return any(word.text in ("would", "could", "may", "might", "should") for word in assertion.mention.words)


def _is_inflation(assertion: Assertion, candidate: Candidate) -> bool:
    """Its level is a change in prices."""
    return assertion.mention.terms.get("inflat", 0) >= 0.65 and "inflat" not in candidate.terms


def _refuted(assertion: Assertion, candidate: Candidate) -> str:
    is_refuted = candidate.terms.get("=refuted", 0) >= 0.3
    return "The source reports it as untrue." if is_refuted and "=refuted" not in assertion.said else ""


def _change_or_level(assertion: Assertion, candidate: Candidate) -> str:
    written, given = assertion.movement, candidate.movement
    if written.end and given.end and written.end != given.end:
        return f"In the source it is where the figure went {given.end}, not {written.end}."
    if given.end == "from" and given.direction and not written.end and not assertion.mention.dates(0.6):
        return "In the source it is where the figure started."
    if (written.is_change and given.end == "to") or (
        given.is_change and written.end == "to" and not _is_inflation(assertion, candidate)
    ):
        return f"In the source it is a {'change, not a level' if given.is_change else 'level, not a change'}."
    if written.is_change and not given.is_change and ((given.end and given.direction) or not given.speaks_of_change):
        return "In the source it is a level, not a change."
    if given.is_change and not written.is_change and not written.speaks_of_change:
        return "In the source it is a change, not a level."
    if (
        written.direction
        and given.direction
        and written.direction != given.direction
        and not (written.is_change and given.is_change)
    ):
        return f"In the source the figure {'stays' if given.direction == 'flat' else 'goes'} {given.direction}."
    return ""
