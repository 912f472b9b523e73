"""Who does what to whom: "Toyota outsold Volkswagen" has the words of its opposite."""

from collections.abc import Iterator
from itertools import combinations, groupby
from typing import NamedTuple

from uradori.checking.grammar.clauses import SUBJECT, is_verb
from uradori.checking.grammar.sentence import Mention
from uradori.checking.grammar.weights import LOOSE
from uradori.checking.languages import pairs_in
from uradori.checking.languages.words import BREAKS, Part, Word, governor, quoted
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Candidate

_HALF_THE_WORDS = 0.5


class _Phrase(NamedTuple):
    words: tuple[Word, ...]
    role: str  # the subject, the object, or its preposition or particle

    @property
    def keys(self) -> set[str]:
        return {word.concept or key for word in self.words for key in word.keys}


def other_roles(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    theirs = list(_phrases(given))
    shared = [(mine, twin) for mine in _phrases(assertion.mention) if (twin := _twin(mine, theirs))]
    for mine, twin in shared:
        if frozenset((mine.role, twin.role)) in pairs_in("opposite_roles"):
            return f"The source has “{twin.role}” with {quoted(twin.words)}, where the draft has “{mine.role}”."
    directions = {assertion.movement.direction, candidate.movement.direction}
    for (one, one_twin), (other, other_twin) in combinations(shared, 2):
        is_exchanged = frozenset((one.role, other.role)) in pairs_in("exchanged_roles")
        is_exchanged = is_exchanged and (one.role, other.role) == (other_twin.role, one_twin.role)
        if is_exchanged and directions != {"up", "down"}:
            return f"In the source, {quoted(one.words)} and {quoted(other.words)} have each other's parts."
    return ""


def _twin(phrase: _Phrase, others: list[_Phrase]) -> _Phrase | None:
    """The one phrase that is most like it; of several, one in the same role."""

    def likeness(other: _Phrase) -> tuple[float, bool]:
        return len(phrase.keys & other.keys) / len(phrase.keys | other.keys), other.role == phrase.role

    best = max(others, key=likeness, default=None)
    return best if best is not None and likeness(best)[0] >= _HALF_THE_WORDS else None


def _phrases(mention: Mention) -> Iterator[_Phrase]:
    words = mention.words
    for is_nominal, run in groupby(
        range(len(words)),
        key=lambda at: words[at].part in (Part.NAME, Part.NOUN) or words[at].concept in ("city", "prefecture"),
    ):
        places = list(run)
        qualifies_number = places[0] > 0 and words[places[0] - 1].part is Part.NUMBER
        if (
            is_nominal
            and not qualifies_number
            and max(mention.weights[at] for at in places) >= LOOSE
            and (role := _role(words, places))
        ):
            yield _Phrase(tuple(words[at] for at in places), role)


def _role(words: tuple[Word, ...], places: list[int]) -> str:
    if role := governor(words, places[0]):
        if role == "の":  # 男性の賃金は is about men as much as about pay
            owned = next((at for at in range(places[-1] + 2, len(words)) if words[at].part is Part.PREPOSITION), None)
            role = governor(words, owned - 1) if owned and words[owned].text != "の" else role
        return role
    start = max((at + 1 for at in range(places[0]) if words[at].part in BREAKS), default=0)
    verbs = [word for word in words[start : places[0]] if is_verb(word)]
    return SUBJECT if not verbs else "object" if verbs[-1].part is not Part.AUXILIARY else ""
