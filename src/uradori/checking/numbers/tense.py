"""Whether a number is given as a forecast, as something that happened, or as neither."""

from collections.abc import Mapping
from enum import Enum, auto

from uradori.checking.languages.words import BREAKS, Part
from uradori.checking.numbers.clauses import is_past, is_verb
from uradori.checking.numbers.sentence import Mention


class Tense(Enum):
    FORECAST = auto()
    POSSIBLE = auto()  # asked for, proposed or supposed
    PAST = auto()
    UNSAID = auto()


def tense_of(mention: Mention) -> Tense:
    forecast = max(
        (
            mention.weights[at]
            for at, word in mention.attached(0.55)
            if word.concept == "forecast" and _reaches(mention, at)
        ),
        default=0,
    )
    actual = mention.terms.get("=actual", 0)
    if forecast > actual:
        return Tense.FORECAST
    if any(word.concept == "possible" and _reaches(mention, at) for at, word in mention.attached(0.45)):
        return Tense.POSSIBLE
    near = [word for _, word in mention.attached(0.7)]
    return (
        Tense.PAST if actual >= 0.55 or (is_past(near) and mention.terms.get("=forecast", 0) < 0.55) else Tense.UNSAID
    )


def tense_in(labels: Mapping[str, float]) -> Tense:
    """Of a table's cell, which is a fact unless its labels say otherwise."""
    return Tense.FORECAST if labels.get("=forecast", 0) > labels.get("=actual", 0) else Tense.PAST


def _reaches(mention: Mention, marker: int) -> bool:
    """Whether a word such as "will" is said of this number, and not of something else in its sentence."""
    words, at = mention.words, mention.at
    between = words[min(at, marker) + 1 : max(at, marker)]
    if not words[marker].text.isascii():
        # "目標を上回る430" is what was reached, beside the target.
        return not any(
            word.keys[0] in ("上回", "下回", "超") or word.part is Part.CONTRAST for word in between if marker < at
        )
    if marker < at and words[marker].concept == "possible" and any(word.part in BREAKS for word in between):
        return False
    if marker < at:
        return (
            not any(word.text in ("who", "which", "was", "were", "had") for word in between)
            or words[marker].part is Part.NOUN
        )
    if len(between) <= 1 and not any(word.part in BREAKS for word in between):
        return True
    is_subject = not any(is_verb(word) for at, word in mention.attached(0.7) if at < mention.at)
    is_afterthought = (
        len(between) <= 6
        and words[marker].part is Part.NOUN
        and any(word.text in ("according", "(") for word in between)
    )
    return is_afterthought or (
        is_subject and not any(is_verb(word) and word.part is not Part.AUXILIARY for word in between)
    )
