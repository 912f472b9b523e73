"""As much of a sentence's grammar as can be told without a parser: its clauses, subjects and negations."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from uradori.checking.languages import word_list
from uradori.checking.languages.words import BREAKS, Part, Word, governor

SUBJECT = "subject"
_ARTICLES = ("the", "a", "an")


def segments(words: Sequence[Word], within: range) -> Iterator[range]:
    """The pieces between commas, conjunctions and words such as "because"."""
    starts = [at for at in within if at == within.start or _parts(words[at])]
    return (range(start, end) for start, end in pairwise([*starts, within.stop]))


def is_clause(words: Sequence[Word], segment: range) -> bool:
    """Whether it has a subject of its own, which is no pronoun, and a verb."""
    for at in segment:
        word = words[at]
        if word.part in (Part.NAME, Part.NOUN) and governor(words, at) in ("", "は"):
            rest = [words[other] for other in range(at + 1, segment.stop)]
            return (
                any(map(is_verb, rest))
                if governor(words, at) == ""
                else sum(w.part is not Part.PREPOSITION for w in rest) > 1
            )
        if word.text.isascii() and (
            is_verb(word) or word.text.lower() in ("he", "she", "it", "they", "we", "who", "which")
        ):
            return False
    return False


def is_verb(word: Word) -> bool:
    if word.part is Part.LIGHT:
        return word.text.endswith("ed") or word.text in word_list("en", "irregular_verbs")
    return (word.part is Part.AUXILIARY and word.text != "'s") or (
        word.part is Part.VERB and not word.text.endswith("ing")
    )


def is_past(words: Sequence[Word]) -> bool:
    """Whether these words tell of something that has happened."""
    for before, word in pairwise([None, *words]):
        if word.text in ("was", "were", "had", "did") or (
            not word.text.isascii() and word.text.endswith(("た", "だった"))
        ):
            return True
        if is_verb(word) and word.part is not Part.AUXILIARY and word.concept != "forecast" and word.text.isascii():
            if before is None or before.text not in ("is", "are", "be", "being", "to", "a", "an", "the"):
                return True
    return False


def subject_before(words: Sequence[Word], end: int) -> range:
    """The name that the words before `end` are about: its owner, the one that "who" means, or the clause's subject."""
    first = range(0)
    for name in reversed(list(names(words[:end]))):
        following = [word.text for word in words[name.stop : name.stop + 2]]
        is_recalled = any(word.text in ("he", "she") for word in words[name.stop : end])
        if following[:1] == ["("] and end - name.stop <= 2:
            return name
        if ("who" in following or "which" in following) or (
            following[:1] == ["'s"] and (end - name.stop <= 4 or is_recalled)
        ):
            return name
        before = next((word for word in reversed(words[: name.start]) if word.text.lower() not in _ARTICLES), None)
        opens = (
            words[name.start].text.isascii() and (before is None or _parts(before)) and not governor(words, name.start)
        )
        if opens or governor(words, name.start) == "は":
            if "," not in following[:1] or before is None:
                return name
            first = name
    return first


def names(words: Sequence[Word]) -> Iterator[range]:
    start = None
    for at, word in enumerate([*words, None]):
        if word is not None and word.part is Part.NAME:
            start = at if start is None else start
        elif start is not None:
            yield range(start, at)
            start = None


def _parts(word: Word) -> bool:
    return (word.part in BREAKS and (word.text.isascii() or word.part is not Part.AND)) or word.text in word_list(
        "en", "subordinators"
    )
