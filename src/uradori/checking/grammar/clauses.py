"""A sentence's clauses, verbs and subjects."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from uradori.checking.languages.words import BREAKS, NOMINAL, TOPIC, Part, Word, governor

SUBJECT = "subject"
_OWNED_WITHIN = 4  # words from "Ito's" to the number that is Ito's


def segments(words: Sequence[Word], within: range) -> Iterator[range]:
    """The pieces between commas, conjunctions and words such as "because"."""
    starts = [at for at in within if at == within.start or _parts_clauses(words[at])]
    return (range(start, end) for start, end in pairwise([*starts, within.stop]))


def is_clause(words: Sequence[Word], segment: range) -> bool:
    """Whether it has a subject of its own, which is no pronoun, and a verb."""
    for at in segment:
        word, rest = words[at], words[at + 1 : segment.stop]
        if word.part in NOMINAL and governor(words, at) == "":
            return any(map(is_verb, rest))
        if word.part in NOMINAL and governor(words, at) == TOPIC:
            return sum(other.part is not Part.PREPOSITION for other in rest) > 1
        if not word.is_japanese and (is_verb(word) or word.is_in("subject_pronouns")):
            break
    return False


def is_verb(word: Word) -> bool:
    """Whether it can be a clause's own verb."""
    if word.part is Part.LIGHT:
        return word.text.endswith("ed") or word.is_in("irregular_verbs")
    if word.part is Part.AUXILIARY:
        return not word.is_in("possessives")
    return word.part is Part.VERB and not word.text.endswith("ing")


def is_past(words: Sequence[Word]) -> bool:
    """Whether these words tell of something that has happened."""
    for before, word in zip([None, *words], words, strict=False):
        if word.is_japanese:
            if word.text.endswith("た"):
                return True
        elif word.part is Part.AUXILIARY:
            if word.is_in("past_auxiliaries"):
                return True
        elif is_verb(word) and word.concept != "forecast" and not (before and before.is_in("before_participles")):
            return True
    return False


def subject_before(words: Sequence[Word], end: int) -> range:
    """The name that the words before `end` are about: its owner, the one that "who" means, or the clause's subject."""
    set_apart = range(0)
    for name in reversed(list(names(words[:end]))):
        if _is_taken_up(words, name, end):
            return name
        before = next((word for word in reversed(words[: name.start]) if not word.is_in("articles")), None)
        opens_clause = not words[name.start].is_japanese and (before is None or _parts_clauses(before))
        if governor(words, name.start) == TOPIC or (opens_clause and not governor(words, name.start)):
            if before is None or not any(word.text == "," for word in words[name.stop : name.stop + 1]):
                return name
            set_apart = name  # between commas it may only explain the name before it
    return set_apart


def names(words: Sequence[Word]) -> Iterator[range]:
    for is_name, run in groupby(range(len(words)), key=lambda at: words[at].part is Part.NAME):
        if is_name:
            places = list(run)
            yield range(places[0], places[-1] + 1)


def _is_taken_up(words: Sequence[Word], name: range, end: int) -> bool:
    """As in "Ito (12", "Ito, who" and "Ito's 12"."""
    following = words[name.stop : name.stop + 2]
    if any(word.is_in("relatives") for word in following):
        return True
    if not following or following[0].is_japanese:
        return False
    if following[0].part is Part.OPEN:
        return end - name.stop <= 2
    is_recalled = any(word.is_in("personal_pronouns") for word in words[name.stop : end])
    return following[0].is_in("possessives") and (end - name.stop <= _OWNED_WITHIN or is_recalled)


def _parts_clauses(word: Word) -> bool:
    joins_nouns = word.part is Part.AND and word.is_japanese
    return (word.part in BREAKS and not joins_nouns) or word.is_in("subordinators")
