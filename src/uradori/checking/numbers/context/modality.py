"""A value that the source forecasts, supposes or denies, where the draft states it, or the other way round."""

from uradori.checking.grammar.focus import is_negated
from uradori.checking.grammar.sentence import Mention
from uradori.checking.grammar.tense import Tense, tense_of
from uradori.checking.grammar.weights import FAINT, NEAR
from uradori.checking.languages.words import Part
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Candidate


def forecast_for_fact(assertion: Assertion, candidate: Candidate) -> str:
    mention = assertion.mention
    written = tense_of(mention)
    if candidate.tense is Tense.PAST and written is Tense.FORECAST:
        return "The source does not give it as a forecast or a plan."
    if candidate.tense not in (Tense.FORECAST, Tense.POSSIBLE) or written in (Tense.FORECAST, Tense.POSSIBLE):
        return ""
    is_hedged = any(word.is_in("modals") for word in mention.words) or mention.has("forecast", FAINT)
    if candidate.tense is Tense.FORECAST:
        return "" if is_hedged and written is not Tense.PAST else "In the source it is a forecast or a plan."
    return "" if is_hedged else "In the source it is only asked for, or held possible."


def refuted(assertion: Assertion, candidate: Candidate) -> str:
    is_refuted = candidate.terms.get("=refuted", 0) >= FAINT
    return "The source reports it as untrue." if is_refuted and "=refuted" not in assertion.said else ""


def negated(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    written = assertion.mention
    if is_negated(given, written.terms) and not _has_negation(written):
        return "The source denies it."
    if is_negated(written, given.terms) and not _has_negation(given):
        return "The draft denies what the source says."
    return ""


def _has_negation(mention: Mention) -> bool:
    return any(word.part is Part.NEGATION for _, word in mention.attached(NEAR))
