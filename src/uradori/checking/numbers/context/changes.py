"""A change for a level, one end of a movement for the other, or one direction for the other."""

from uradori.checking.grammar.movement import Movement
from uradori.checking.grammar.weights import NEAR
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Candidate


def change_for_level(assertion: Assertion, candidate: Candidate) -> str:
    written, given = assertion.movement, candidate.movement
    if written.end and given.end and written.end != given.end:
        return f"In the source it is where the figure went {given.end}, not {written.end}."
    if given.end == "from" and given.direction and not written.end and not assertion.mention.dates(NEAR):
        return "In the source it is where the figure started."
    if written.is_change and _is_level(given):
        return "In the source it is a level, not a change."
    if _is_rate_of(assertion, candidate):
        return ""
    if given.is_change and _is_level(written):
        return "In the source it is a change, not a level."
    # Two changes that go opposite ways are two values for one thing, which is a contradiction.
    both_changes = written.is_change and given.is_change
    if written.direction and given.direction and written.direction != given.direction and not both_changes:
        return f"In the source the figure {'stays' if given.direction == 'flat' else 'goes'} {given.direction}."
    return ""


def _is_level(movement: Movement) -> bool:
    is_an_end = movement.end == "to" or bool(movement.end and movement.direction)
    return not movement.is_change and (is_an_end or not movement.speaks_of_change)


def _is_rate_of(assertion: Assertion, candidate: Candidate) -> bool:
    """Inflation's level is a rise in prices, whichever way inflation itself went."""
    rates = [word for _, word in assertion.mention.attached(NEAR) if word.is_in("rates_of_change")]
    return candidate.movement.is_change and any(word.keys[0] not in candidate.terms for word in rates)
