"""Whether one side speaks of a part and the other of the whole: "youth unemployment", "among smokers"."""

from collections.abc import Iterator, Mapping
from itertools import takewhile

from uradori.checking.grammar.clauses import is_verb
from uradori.checking.grammar.movement import CHANGE_CONCEPTS
from uradori.checking.grammar.sentence import Mention, holds_any, strength
from uradori.checking.grammar.weights import FAINT, LOOSE, NEAR
from uradori.checking.languages.words import BREAKS, NOMINAL, TOPIC, Part, Word, governor, quoted
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Candidate

# Qualifiers that other rules weigh, or that a writer may add or drop.
_HARMLESS = {*CHANGE_CONCEPTS, "total", "yearly", "mean", "forecast", "actual", "preliminary", "final", "share", "net"}
_HARMLESS |= {"real", "nominal", "seasonally-adjusted", "consolidated", "company", "maximum", "minimum"}
# What narrows a measure, by the word that links it: "sales in Kobe", "revenue from toys".
_LINKS = {"in": Part.NAME, "from": Part.NOUN, "for": Part.NOUN}


def other_scope(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    written, source = assertion.mention, candidate.source
    for word in [*_qualifiers(written, given.terms), *_restrictions(written)]:
        is_said = holds_any(candidate.terms, [word], FAINT) or holds_any(candidate.surroundings.terms, [word], FAINT)
        if not is_said and not source.is_topic(word):
            return f"The source does not say it of {quoted([word])}."
    for word in _qualifiers(given, written.terms):
        if strength(word, assertion.said) < FAINT and not source.is_topic(word):
            return f"The source says it of {quoted([word])} alone."
    for one, other in ((written, given), (given, written)):
        if any(_markers(one, "exclusions")) and not any(word.is_in("exclusions") for word in other.words):
            return "One of the two leaves something out, and the other does not."
    for word in _restrictions(given):
        if strength(word, assertion.said) < FAINT:
            return f"The source limits it by {quoted([word])}, which the draft does not."
    return ""


def _markers(mention: Mention, word_list: str) -> Iterator[Word]:
    """One in brackets only explains a name: "core prices (excluding food)"."""
    return (
        word
        for at, word in mention.attached(NEAR)
        if word.is_in(word_list) and mention.words[at - 1].part is not Part.OPEN
    )


def _restrictions(mention: Mention) -> Iterator[Word]:
    """The word that says most in what follows "among" or "excluding", or comes before 除く."""
    words = mention.words
    opening = (
        [words[0]] if words[0].is_in("partitives") and words[1].part is not Part.NUMBER else []
    )  # "Of adults over 65,"
    for marker in [*opening, *_markers(mention, "restrictions")]:
        at = words.index(marker)
        phrase = takewhile(_goes_on, reversed(words[:at]) if marker.is_japanese else words[at + 1 :])
        telling = [
            word
            for word in phrase
            if word.part in {*NOMINAL, Part.NUMBER} and mention.weights[words.index(word)] >= LOOSE
        ]
        yield from telling[:1] if marker.is_japanese else telling[-1:]


def _goes_on(word: Word) -> bool:
    return word.part not in BREAKS and word.part is not Part.CLOSE and not is_verb(word)


def _qualifiers(mention: Mention, other: Mapping[str, float]) -> Iterator[Word]:
    """The words that narrow what a number measures, where the other sentence has that measure too."""
    words = mention.words
    counts_its_head = any(word.part is Part.NOUN for word in mention.head) and governor(words, mention.at) != "in"
    if mention.quantity.when or counts_its_head:
        return
    for at, word in mention.attached(NEAR):
        if at < mention.at and word.part is Part.NOUN and strength(word, other) >= NEAR and _is_said_to_be(mention, at):
            is_qualifier = at > 0 and (
                words[at - 1].part is Part.NOUN or (at == 1 and words[0].part is Part.NAME and words[0].text.istitle())
            )
            before = [words[at - 1]] if is_qualifier and mention.weights[at - 1] >= LOOSE else []
            linked = (place for place in range(at + 2, min(at + 4, mention.at)) if mention.weights[place] >= LOOSE)
            after = [words[place] for place in linked if words[place].part is _LINKS.get(words[at + 1].text)]
            yield from (noun for noun in [*before, *after[:1]] if noun.concept not in _HARMLESS)


def _is_said_to_be(mention: Mention, at: int) -> bool:
    """Whether a noun is the subject that the number is the value of."""
    words = mention.words
    if words[at].is_japanese:
        return governor(words, at) == TOPIC
    starts = (index + 1 for index in range(at) if words[index].part in BREAKS or words[index].is_in("complementisers"))
    is_first = not governor(words, at) and not any(map(is_verb, words[max(starts, default=0) : at]))
    return is_first and any(map(is_verb, mention.between(at)))
