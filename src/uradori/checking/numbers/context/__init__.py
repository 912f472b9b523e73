"""Reasons why a value in a source is not about the same thing as a number in the draft.

Each rule answers with a sentence for the reader, or with nothing.
"""

from uradori.checking.grammar.sentence import Mention
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Candidate
from uradori.checking.numbers.context.changes import change_for_level
from uradori.checking.numbers.context.forms import end_of_range, other_unit, unreadable_layout
from uradori.checking.numbers.context.members import other_member
from uradori.checking.numbers.context.modality import forecast_for_fact, negated, refuted
from uradori.checking.numbers.context.names import other_name
from uradori.checking.numbers.context.periods import other_condition, other_period
from uradori.checking.numbers.context.roles import other_roles
from uradori.checking.numbers.context.scope import other_scope
from uradori.checking.numbers.context.wording import other_focus, substituted

_ANYWHERE = (end_of_range, other_period, other_condition, other_member, forecast_for_fact, refuted, change_for_level)
_IN_PROSE = (unreadable_layout, other_unit, negated, other_name, other_scope, other_roles)


def objection(assertion: Assertion, candidate: Candidate) -> str:
    """What shows that a value, in a table or in prose, is about something else."""
    return next(filter(None, (rule(assertion, candidate) for rule in _ANYWHERE)), "")


def objection_in_prose(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    found = (rule(assertion, candidate, given) for rule in _IN_PROSE)
    return objection(assertion, candidate) or next(filter(None, found), "")


def doubt_in_prose(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    """What may show it, or may be a paraphrase: enough to withhold a verdict, but not to dismiss a rival."""
    return other_focus(assertion, candidate, given) or substituted(assertion, given)
