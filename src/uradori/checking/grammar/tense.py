"""Whether a number is given as a forecast, as a possibility, as something that happened, or as none of these."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto

from uradori.checking.grammar.clauses import is_past, is_verb
from uradori.checking.grammar.focus import is_age
from uradori.checking.grammar.sentence import Mention
from uradori.checking.grammar.weights import FIRM, LOOSE, NEAR
from uradori.checking.languages.words import BREAKS, Part, Word


class Tense(Enum):
    FORECAST = auto()
    POSSIBLE = auto()  # asked for, proposed or supposed
    PAST = auto()
    UNSAID = auto()


def tense_of(mention: Mention) -> Tense:
    if _firmest(mention, "forecast") >= max(NEAR, mention.terms.get("=actual", 0)):
        return Tense.FORECAST
    if _firmest(mention, "possible") >= LOOSE:
        return Tense.POSSIBLE
    has_happened = is_past([word for _, word in mention.attached(FIRM)]) and not mention.has("forecast", NEAR)
    return Tense.PAST if has_happened or mention.has("actual", NEAR) else Tense.UNSAID


def tense_in(labels: Mapping[str, float]) -> Tense:
    """Of a table's cell, which is a fact unless its labels say otherwise."""
    return Tense.FORECAST if labels.get("=forecast", 0) > labels.get("=actual", 0) else Tense.PAST


def _firmest(mention: Mention, concept: str) -> float:
    markers = (at for at, word in enumerate(mention.words) if word.concept == concept and _reaches(mention, at))
    return max((mention.weights[at] for at in markers), default=0)


def _reaches(mention: Mention, at: int) -> bool:
    """Whether a word such as "will" is said of this number, and not of something else in its sentence."""
    marker, between = mention.words[at], mention.between(at)
    if marker.is_japanese:
        # "目標を上回る430" is what was reached, beside the target.
        return at > mention.at or not any(word.is_in("beyond") or word.part is Part.CONTRAST for word in between)
    if at > mention.at:
        return _reaches_back(mention, marker, between)
    if marker.concept == "possible" and any(word.part in BREAKS for word in between):
        return False
    return marker.part is Part.NOUN or not any(
        word.is_in("relatives") or word.is_in("past_auxiliaries") for word in between
    )


def _reaches_back(mention: Mention, marker: Word, between: Sequence[Word]) -> bool:
    """ "A 3% forecast", "3%, according to the forecast", "66 million people will"."""
    if is_age(mention):
        return False
    if len(between) <= 1 and not any(word.part in BREAKS for word in between):
        return True
    if len(between) <= 6 and marker.part is Part.NOUN and any(word.is_in("attributions") for word in between):
        return True
    is_subject = not any(is_verb(word) for at, word in mention.attached(FIRM) if at < mention.at)
    return is_subject and not any(is_verb(word) and word.part is not Part.AUXILIARY for word in between)
