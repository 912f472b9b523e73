"""Whether one side speaks of a part and the other of the whole: "youth unemployment", "among smokers"."""

from collections.abc import Iterator, Mapping

from uradori.checking.languages import listed
from uradori.checking.languages.words import BREAKS, Part, Word, governor, quoted
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Candidate
from uradori.checking.numbers.clauses import is_verb
from uradori.checking.numbers.movement import CHANGE_CONCEPTS
from uradori.checking.numbers.sentence import Mention, strength

# Qualifiers that other rules weigh, or that a writer may add or drop.
_HARMLESS = {*CHANGE_CONCEPTS, "total", "yearly", "mean", "forecast", "actual", "preliminary", "final", "share", "net"}
_HARMLESS |= {"real", "nominal", "seasonally-adjusted", "consolidated", "company", "maximum", "minimum"}
_ABSENT = 0.25


def other_scope(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    written, source = assertion.mention, candidate.source
    for word in [*_qualifiers(written, given.terms), *_restrictions(written)]:
        if max(
            strength(word, candidate.terms), strength(word, candidate.surroundings.terms)
        ) < _ABSENT and not source.is_topic(word):
            return f"The source does not say it of {quoted([word])}."
    for word in _qualifiers(given, written.terms):
        if strength(word, assertion.said) < _ABSENT and not source.is_topic(word):
            return f"The source says it of {quoted([word])} alone."
    if _excludes(given) != _excludes(written) and not any(
        word.text.lower() in listed("exclusions") for word in (written if _excludes(given) else given).words
    ):
        return "One of the two leaves something out, and the other does not."
    for word in _restrictions(given):
        if strength(word, assertion.said) < _ABSENT:
            return f"The source limits it by {quoted([word])}, which the draft does not."
    return ""


def _excludes(mention: Mention) -> bool:
    """An exclusion in brackets only explains a name: "core prices (excluding food)"."""
    words = mention.words
    return any(
        word.text.lower() in listed("exclusions") and words[at - 1].part is not Part.OPEN
        for at, word in mention.attached(0.6)
    )


def _restrictions(mention: Mention) -> Iterator[Word]:
    """What follows "among" or "excluding", or comes before 除く: the last word, which says most."""
    words = mention.words
    for at, word in mention.attached(0.6):
        if word.text.lower() in listed("restrictions") and words[at - 1].part is not Part.OPEN:
            step = 1 if word.text.isascii() else -1
            phrase = []
            for other in words[at + 1 :] if step > 0 else reversed(words[:at]):
                if other.part in BREAKS or is_verb(other) or other.part is Part.CLOSE or (phrase and step < 0):
                    break
                if other.part in (Part.NOUN, Part.NAME, Part.NUMBER) and other is not words[mention.at]:
                    phrase.append(other)
            yield from phrase[-1:]


def _qualifiers(mention: Mention, other: Mapping[str, float]) -> Iterator[Word]:
    """The words that narrow what a number measures, where the other sentence has that measure too."""
    words = mention.words
    counts_its_head = any(word.part is Part.NOUN for word in mention.head) and governor(words, mention.at) != "in"
    if mention.quantity.when or counts_its_head:
        return
    for at, word in mention.attached(0.65):
        if at < mention.at and word.part is Part.NOUN and strength(word, other) >= 0.65 and _is_said_to_be(mention, at):
            before, after = words[max(0, at - 1) : at], words[at + 1 : mention.at]
            if (
                before
                and (
                    before[0].part is Part.NOUN
                    or (at == 1 and before[0].part is Part.NAME and before[0].text.istitle())
                )
                and before[0].concept not in _HARMLESS
                and mention.weights[at - 1] > 0.3
            ):
                yield before[0]
            link = after[0].text if after else ""
            wanted = Part.NAME if link == "in" else Part.NOUN if link in ("from", "for") else None
            yield from [noun for noun in after[1:3] if noun.part is wanted and noun.concept not in _HARMLESS][:1]


def _is_said_to_be(mention: Mention, at: int) -> bool:
    """Whether a noun is the subject that the number is the value of."""
    words = mention.words
    if not words[at].text.isascii():
        return governor(words, at) == "は"
    start = max(
        (index + 1 for index in range(at) if words[index].part in BREAKS or words[index].text == "that"), default=0
    )
    return (
        not governor(words, at)
        and not any(map(is_verb, words[start:at]))
        and any(map(is_verb, words[at + 1 : mention.at]))
    )
