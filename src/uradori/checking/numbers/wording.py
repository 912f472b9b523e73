"""Reasons, found in its wording, why a sentence of a source is about something else than the draft's."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from uradori.checking.languages.words import BREAKS, CONTENT, SUBSTANCE, Part, Word, governor
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.attachment import FOREIGN
from uradori.checking.numbers.candidate import Candidate
from uradori.checking.numbers.sentence import Mention, strength

_ARTICLES = ("a", "an", "the", "its", "their", "his", "her", "'s")


class Gap(NamedTuple):
    """Neighbouring words that the other sentence lacks, and what stands on each side of them."""

    words: tuple[Word, ...]
    left: Word | str
    right: Word | str
    weight: float

    @property
    def text(self) -> str:
        return quoted(self.words)


def wording_objection(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    rules = (_unreadable_layout, _other_unit, _negated, _other_name, _other_focus, _substituted)
    return next(filter(None, (rule(assertion, candidate, given) for rule in rules)), "")


def quoted(words: Sequence[Word]) -> str:
    return "“" + (" " if words[0].text.isascii() else "").join(word.text for word in words) + "”"


def _unreadable_layout(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    """Numbers side by side are a table that was not read as one, or a chart's axis."""
    numbers, text = given.sentence.numbers, given.sentence.reading.text
    for left, right in ((given.at - 1, given.at), (given.at, given.at + 1)):
        if left in numbers and right in numbers and numbers[left].form is numbers[right].form:
            if (
                text[numbers[left].end : numbers[right].start].isspace()
                and not numbers[left].in_words
                and not numbers[right].in_words
            ):
                return "It stands in a row of numbers whose headings could not be read."
    return ""


def _other_unit(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    written, unit = assertion.quantity.unit, given.quantity.unit
    if (
        written is None
        and unit is not None
        and assertion.mention.head
        and not _shares(assertion.mention.head, given.terms)
    ):
        return f"In the source it is in {unit.name}."
    if written is not None and unit is None and given.head and not _shares(given.head, assertion.mention.terms):
        return f"In the source it counts {quoted(given.head)}."
    return ""


def _negated(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    if is_negated(given) and not is_negated(assertion.mention, loosely=True):
        return "The source denies it."
    if is_negated(assertion.mention) and not is_negated(given, loosely=True):
        return "The draft denies what the source says."
    return ""


def is_negated(mention: Mention, loosely: bool = False) -> bool:
    for at, word in mention.attached(0.5 if loosely else 0.75):
        if word.part is Part.NEGATION:
            between = mention.words[min(at, mention.at) + 1 : max(at, mention.at)]
            # English negates what follows, or the verb just after its subject; Japanese, what came before.
            reach = (8 if at < mention.at else 4) if word.text.isascii() else (6 if at > mention.at else 0)
            if loosely or (len(between) <= reach and not any(other.part in BREAKS for other in between)):
                return True
    return False


def _other_name(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    mention = assertion.mention
    source, around = candidate.source, candidate.surroundings
    strangers = {slot: name for name, slot in _names(given, 0.7) if not _shares(name, assertion.said, 0.4)}
    for name, slot in _names(mention, 0.7):
        if _shares(name, candidate.terms, 2 * FOREIGN + 0.01):
            continue
        if _shares(name, candidate.terms, FOREIGN):
            return f"In the source, {quoted(name)} goes with another number."
        if not _shares(name, source.keys):
            if slot == "" or slot in strangers or mention.weights[mention.words.index(name[0])] >= 0.85:
                return f"The source does not mention {quoted(name)}."
        elif slot in strangers and not _shares(name, around.headings):
            return f"The source says it of {quoted(strangers[slot])}, not of {quoted(name)}."
        elif _shares(name, source.heading_terms) and around.headings and not _shares(name, around.terms, 0.3):
            return f"The source treats {quoted(name)} under another heading."
    return ""


def _names(mention: Mention, at_least: float) -> Iterator[tuple[list[Word], str]]:
    for is_name, run in groupby(enumerate(mention.words), key=lambda pair: pair[1].part is Part.NAME):
        places, name = zip(*run, strict=True)
        if is_name and max(mention.weights[at] for at in places) >= at_least:
            yield list(name), governor(mention.words, places[0])


def focus_of(mention: Mention) -> list[Word]:
    """The words that say what a number measures, or what happened on a date."""
    if head := [word for word in mention.head if word.part in SUBSTANCE]:
        return head
    wanted = (Part.VERB, Part.NOUN) if mention.quantity.when else (Part.NOUN,)
    found = [(mention.weights[at], at < mention.at, word) for at, word in mention.attached(0.6) if word.part in wanted]
    return [word for *_, word in sorted(found, key=lambda entry: entry[:2], reverse=True)[:2]]


def _other_focus(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    written, theirs = focus_of(assertion.mention), focus_of(given)
    if not written or not theirs or _shares(written, candidate.terms, 0.45):
        return ""
    if _shares(written, candidate.terms, FOREIGN) and not _shares(theirs, assertion.mention.terms, 0.45):
        return f"In the source, {quoted(written[:1])} goes with another number."
    if _shares(theirs, assertion.mention.terms, 0.45):
        return ""
    both_counted = assertion.mention.head and given.head and assertion.quantity.unit is None
    others = [
        cue for cue in assertion.cues if cue.word.part in (Part.NOUN, Part.VERB, Part.NUMBER) and cue.weight >= 0.45
    ]
    if both_counted or sum(strength(cue.word, candidate.terms) >= 0.45 for cue in others) < 2:
        return f"The source says it of {quoted(theirs[:1])}, not of {quoted(written[:1])}."
    return ""


def _substituted(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    """The same frame with another word in it: "mortality fell to 12%" against "morbidity fell to 12%"."""
    theirs = list(_gaps(given, assertion.mention.terms))
    for gap in _gaps(assertion.mention, given.terms):
        for other in theirs:
            left, right = _same(gap.left, other.left), _same(gap.right, other.right)
            # A word that qualifies the same noun needs no frame: "urban hospitals", "rural hospitals".
            qualifies = (
                right
                and isinstance(gap.right, Word)
                and gap.right.part in (Part.NOUN, Part.NAME)
                and _is_nominal(gap)
                and _is_nominal(other)
            )
            if (left and right) or (qualifies and min(gap.weight, other.weight) >= 0.8):
                return f"The source has {other.text} where the draft has {gap.text}."
    return ""


def _is_nominal(gap: Gap) -> bool:
    return gap.words[-1].part in (Part.NOUN, Part.NAME)


def _gaps(mention: Mention, other: Mapping[str, float]) -> Iterator[Gap]:
    kept = [(at, word) for at, word in enumerate(mention.words) if word.text.lower() not in _ARTICLES]

    def is_lacking(entry: tuple[int, tuple[int, Word]]) -> bool:
        word = entry[1][1]
        return word.part in SUBSTANCE and strength(word, other) < 0.25

    def side(place: int) -> Word | str:
        if not 0 <= place < len(kept) or kept[place][1].part in BREAKS:
            return "edge"
        return "number" if kept[place][0] == mention.at else kept[place][1]

    for lacking, group in groupby(enumerate(kept), key=is_lacking):
        run = list(group)
        weight = max(mention.weights[at] for _, (at, _) in run)
        if lacking and weight >= 0.65:
            yield Gap(tuple(word for _, (_, word) in run), side(run[0][0] - 1), side(run[-1][0] + 1), weight)


def _same(one: Word | str, other: Word | str) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        return one == other
    if one.part is other.part is Part.AUXILIARY or (one.concept and one.concept == other.concept):
        return True
    return one.keys == other.keys or (one.part is other.part is Part.LIGHT and one.part in CONTENT)


def _shares(words: Sequence[Word], terms: Mapping[str, float], at_least: float = 0.45) -> bool:
    return any(strength(word, terms) >= at_least for word in words)
