"""The few words that say what a number measures, and the negations that bear on it."""

from collections.abc import Mapping

from uradori.checking.grammar.movement import CHANGE_CONCEPTS
from uradori.checking.grammar.sentence import Mention, strength
from uradori.checking.grammar.weights import NEAR, OWN
from uradori.checking.languages.words import BREAKS, CONTENT, SUBSTANCE, Part, Word

_OLDEST = 120
_NEGATION_REACH = 4


def focus_of(mention: Mention) -> list[Word]:
    """What a number counts, else the nouns nearest to it; for a date, what happened then."""
    if head := [word for word in mention.head if word.part in SUBSTANCE and word.concept not in CHANGE_CONCEPTS]:
        return head
    counts_people = bool(mention.head) and mention.head[0].part is Part.LIGHT and mention.quantity.unit is None
    has_measure = any(word.part is Part.NOUN and at < mention.at for at, word in mention.attached(OWN))
    if is_age(mention) or (counts_people and not has_measure):
        return []
    wanted = (Part.VERB, Part.NOUN) if mention.quantity.when else (Part.NOUN,)
    places = [at for at, word in mention.attached(NEAR) if word.part in wanted]
    places.sort(key=lambda at: (mention.weights[at], at < mention.at), reverse=True)
    return [mention.words[at] for at in places[:2]]


def is_age(mention: Mention) -> bool:
    """As in "Ito, 43, said"."""
    before = [word.part for word in mention.words[max(0, mention.at - 2) : mention.at]]
    is_plain = not mention.head and mention.quantity.unit is None and mention.quantity.value < _OLDEST
    return before == [Part.NAME, Part.COMMA] and is_plain


def is_negated(mention: Mention, other: Mapping[str, float]) -> bool:
    """Whether a negation bears on the number itself, or on a word that `other` says of it."""
    for at, word in mention.attached(NEAR):
        if word.part is not Part.NEGATION:
            continue
        # English negates what follows; Japanese, what came before.
        ahead = (mention.words[:at][::-1] if word.is_japanese else mention.words[at + 1 :])[: _NEGATION_REACH + 1]
        if mention.words[mention.at] in ahead and not any(part.part in BREAKS for part in mention.between(at)):
            return True
        negated = next((part for part in ahead if part.part in CONTENT), None)
        if negated is not None and negated.part is not Part.NUMBER and strength(negated, other) >= NEAR:
            return True
    return False
