"""Reasons, found in its wording, why a sentence of a source is about something else than the draft's."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from uradori.checking.languages.words import BREAKS, CONTENT, SUBSTANCE, Part, Word, governor, quoted
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.attachment import FOREIGN
from uradori.checking.numbers.candidate import Candidate
from uradori.checking.numbers.clauses import SUBJECT, names, subject_before
from uradori.checking.numbers.context import same_kind
from uradori.checking.numbers.movement import CHANGE_CONCEPTS
from uradori.checking.numbers.roles import other_roles
from uradori.checking.numbers.scope import other_scope
from uradori.checking.numbers.sentence import Mention, strength, terms_of
from uradori.checking.quantities.model import Quantity
from uradori.documents.model import Role

_NO_HEADINGS = "It stands in a row of numbers whose headings could not be read."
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

    def could_replace(self, other: "Gap") -> bool:
        """A phrase of the same kind and about the same length, and no mere spelling of the other."""
        mine, theirs = self.words[-1], other.words[-1]
        if abs(len(self.words) - len(other.words)) > 1 or (mine.part is Part.VERB) != (theirs.part is Part.VERB):
            return False
        if {mine.concept, theirs.concept} & {"company"} and Part.NAME in (mine.part, theirs.part):
            return False
        shorter, longer = sorted((mine.keys[0], theirs.keys[0]), key=len)
        if len(shorter) > 3 and longer.endswith(shorter) and len(longer) - len(shorter) > 3:
            return False
        return mine.text.isascii() == theirs.text.isascii() and not (
            isinstance(self.left, str)
            and self.left == "number"
            and self.right == "edge"
            and mine.part is not Part.NAME
            and len(self.words) > 1
        )


def other_statement(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    """What shows that the sentence is about something else."""
    rules = (_unreadable_layout, _other_unit, _negated, _other_name, other_scope, other_roles)
    return next(filter(None, (rule(assertion, candidate, given) for rule in rules)), "")


def other_words(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    """What may show it, or may be a paraphrase: enough to withhold a verdict, but not to dismiss a rival."""
    return _other_focus(assertion, candidate, given) or _substituted(assertion, candidate, given)


def _unreadable_layout(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    """Numbers side by side are a table that was not read as one, or a chart's axis."""
    if (
        candidate.source.block_at(candidate.found.start).role is Role.TABLE
        and not candidate.source.document.layout(*candidate.found).tables
    ):
        return _NO_HEADINGS
    numbers, text = given.sentence.numbers, given.sentence.reading.text
    for left, right in ((given.at - 1, given.at), (given.at, given.at + 1)):
        if left in numbers and right in numbers and _are_alike(numbers[left], numbers[right]):
            if (
                text[numbers[left].end : numbers[right].start].isspace()
                and not numbers[left].in_words
                and not numbers[right].in_words
            ):
                return _NO_HEADINGS
    return ""


def _are_alike(one: Quantity, other: Quantity) -> bool:
    """Unlike the two of "5 feet 3 inches"."""
    return one.form is other.form and (
        not one.unit or not other.unit or one.unit == other.unit or one.unit.dimension != other.unit.dimension
    )


def _other_unit(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    written, unit = assertion.quantity.unit, given.quantity.unit
    if (
        written is None
        and unit is not None
        and assertion.mention.head
        and not _shares(assertion.mention.head, given.terms | terms_of((word, 1) for word in given.unit_words))
    ):
        return f"In the source it is in {unit.name}."
    if _is_age(given) and assertion.mention.head and (written is None or written.name != "year"):
        return "In the source it is an age."
    if written is not None and unit is None and given.head and not _shares(given.head, assertion.mention.terms):
        return f"In the source it counts {quoted(given.head)}."
    return ""


def _is_age(mention: Mention) -> bool:
    """As in "Ito, 43, said"."""
    around = [word.part for word in mention.words[max(0, mention.at - 2) : mention.at + 2]]
    return (
        around[:3] == [Part.NAME, Part.COMMA, Part.NUMBER]
        and not mention.head
        and mention.quantity.unit is None
        and mention.quantity.value < 120
    )


def _negated(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    written = assertion.mention
    if is_negated(given, written.terms) and not _has_negation(written):
        return "The source denies it."
    if is_negated(written, given.terms) and not _has_negation(given):
        return "The draft denies what the source says."
    return ""


def _has_negation(mention: Mention) -> bool:
    return any(word.part is Part.NEGATION for _, word in mention.attached(0.65))


def is_negated(mention: Mention, other: Mapping[str, float]) -> bool:
    """Whether a negation bears on the number itself, or on a word that `other` says of it."""
    words = mention.words
    for at, word in mention.attached(0.65):
        if word.part is not Part.NEGATION:
            continue
        between = words[min(at, mention.at) + 1 : max(at, mention.at)]
        # English negates what follows; Japanese, what came before.
        ahead = words[at + 1 : at + 5] if word.text.isascii() else words[max(0, at - 4) : at][::-1]
        faces_number = (at < mention.at) == word.text.isascii()
        if faces_number and len(between) <= 4 and not any(other.part in BREAKS for other in between):
            return True
        negated = next((other for other in ahead if other.part in CONTENT), None)
        if negated is not None and negated.part is not Part.NUMBER and strength(negated, other) >= 0.6:
            return True
    return False


def _other_name(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    source, around = candidate.source, candidate.surroundings
    strangers = {
        slot: name for name, slot, weight in _names(given) if weight >= 0.7 and not _shares(name, assertion.said, 0.4)
    }
    if (
        SUBJECT not in strangers
        and "" in strangers
        and not subject_before(given.words, given.at)
        and strangers[""][0].start < given.quantity.start
    ):
        strangers[SUBJECT] = strangers[""]
    for name, slot, weight in _names(assertion.mention):
        if weight < (0.5 if slot == SUBJECT else 0.7) or _shares(name, candidate.terms, 2 * FOREIGN + 0.01):
            continue
        if _shares(name, candidate.terms, FOREIGN):
            if not _is_a_peers(name, given):
                continue
            return f"In the source, {quoted(name)} goes with another number."
        if not _shares(name, source.keys):
            if slot == SUBJECT or slot in strangers or weight >= 0.85:
                return f"The source does not mention {quoted(name)}."
        elif slot and slot in strangers and not _shares(name, around.headings):
            return f"The source says it of {quoted(strangers[slot])}, not of {quoted(name)}."
        elif slot == SUBJECT and candidate.antecedent and not any(map(source.is_topic, name)):
            return f"The source says it of {quoted(candidate.antecedent[:3])}, not of {quoted(name)}."
        elif source.row_at(candidate.found.start) and not _shares(name, around.headings):
            return f"The table treats {quoted(name)} in another row."
        elif _shares(name, source.heading_terms) and around.headings and not _shares(name, around.terms, 0.3):
            return f"The source treats {quoted(name)} under another heading."
    return ""


def _is_a_peers(words: Sequence[Word], given: Mention) -> bool:
    """Whether they belong to another number of the same kind, so that they tell the two apart."""
    sentence = given.sentence
    peers = (at for at, other in sentence.numbers.items() if at != given.at and same_kind(other, given.quantity))
    return any(_shares(words, sentence.mention_at(at).terms, 0.6) for at in peers)


def _names(mention: Mention) -> Iterator[tuple[Sequence[Word], str, float]]:
    """Each name, with its place in the sentence and how firmly it belongs to the number."""
    words = mention.words
    subject = subject_before(words, mention.at) or subject_before(words, len(words))
    for name in names(words):
        is_owner = any(word.text in ("'s", "の") for word in words[name.stop : name.stop + 1])
        slot = (
            SUBJECT
            if name == subject or is_owner or (name.start == 0 and words[0].text.isascii())
            else governor(words, name.start)
        )
        yield words[name.start : name.stop], slot, max(mention.weights[at] for at in name)


def focus_of(mention: Mention) -> list[Word]:
    """The words that say what a number measures, or what happened on a date."""
    if _is_age(mention):
        return []
    if head := [word for word in mention.head if word.part in SUBSTANCE and word.concept not in CHANGE_CONCEPTS]:
        return head
    if (
        mention.head
        and mention.head[0].part is Part.LIGHT
        and mention.quantity.unit is None
        and not _leading_nouns(mention)
    ):
        return []
    wanted = (Part.VERB, Part.NOUN) if mention.quantity.when else (Part.NOUN,)
    found = [(mention.weights[at], at < mention.at, word) for at, word in mention.attached(0.6) if word.part in wanted]
    return [word for *_, word in sorted(found, key=lambda entry: entry[:2], reverse=True)[:2]]


def _leading_nouns(mention: Mention) -> bool:
    return any(word.part is Part.NOUN and at < mention.at for at, word in mention.attached(0.9))


def _other_focus(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    written, theirs = focus_of(assertion.mention), focus_of(given)
    for _, word in assertion.mention.attached(0.85):
        if word.part is Part.NOUN and _is_counted_by_another(word, given):
            return f"In the source, {quoted([word])} goes with another number."
    if not written or not theirs or _shares(written, candidate.terms, 0.45):
        return ""
    if _is_foreign(written, candidate.terms) and not _shares(theirs, assertion.mention.terms, 0.45):
        return f"In the source, {quoted(written[:1])} goes with another number."
    if _shares(theirs, assertion.mention.terms, 0.45):
        return ""
    both_counted = assertion.mention.head and given.head and assertion.quantity.unit is None
    subject = subject_before(assertion.mention.words, assertion.mention.at)
    held = [
        cue.word
        for cue in assertion.cues
        if cue.weight >= 0.45 and cue.at not in subject and strength(cue.word, candidate.terms) >= 0.45
    ]
    if both_counted or sum({Part.NAME: 0.6, Part.LIGHT: 0.2}.get(word.part, 1) for word in held) < 2:
        return f"The source says it of {quoted(theirs[:1])}, not of {quoted(written[:1])}."
    return ""


def _is_counted_by_another(word: Word, given: Mention) -> bool:
    sentence = given.sentence
    others = (
        sentence.mention_at(at)
        for at, other in sentence.numbers.items()
        if other.unit == given.quantity.unit is not None
    )
    return strength(word, given.terms) <= 2 * FOREIGN and any(
        word.keys == noun.keys for other in others for noun in other.head
    )


def _is_foreign(words: Sequence[Word], terms: Mapping[str, float]) -> bool:
    return FOREIGN <= max(strength(word, terms) for word in words) <= 2 * FOREIGN


def _substituted(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    """The same frame with another word in it: "mortality fell to 12%" against "morbidity fell to 12%"."""
    theirs = list(_gaps(given, assertion.mention.terms))
    for gap in _gaps(assertion.mention, given.terms):
        if _shares(gap.words, given.terms, FOREIGN) and not _is_a_peers(gap.words, given):
            continue
        for other in filter(gap.could_replace, theirs):
            left, right = _same(gap.left, other.left), _same(gap.right, other.right)
            # A word that qualifies the same noun needs no frame: "urban hospitals", "rural hospitals".
            qualifies = (
                right
                and isinstance(gap.right, Word)
                and gap.right.part in (Part.NOUN, Part.NAME)
                and _is_nominal(gap)
                and _is_nominal(other)
            )
            if (left and right and min(gap.weight, other.weight) >= 0.65) or (
                qualifies and max(gap.weight, other.weight) >= 0.8
            ):
                return f"The source has {other.text} where the draft has {gap.text}."
    return ""


def _is_nominal(gap: Gap) -> bool:
    return gap.words[-1].part in (Part.NOUN, Part.NAME)


def _gaps(mention: Mention, other: Mapping[str, float]) -> Iterator[Gap]:
    kept = [
        (at, word)
        for at, word in enumerate(mention.words)
        if word.part is Part.NAME or word.text.lower() not in _ARTICLES
    ]

    def lacking_kind(entry: tuple[int, tuple[int, Word]]) -> str:
        word = entry[1][1]
        is_lacking = (
            word.part in SUBSTANCE and strength(word, other) < 0.25 and word.concept not in ("forecast", "up", "down")
        )
        return "" if not is_lacking else "verb" if word.part is Part.VERB else "noun"

    def side(place: int) -> Word | str:
        if not 0 <= place < len(kept) or kept[place][1].part in BREAKS:
            return "edge"
        return "number" if kept[place][0] == mention.at else kept[place][1]

    for lacking, group in groupby(enumerate(kept), key=lacking_kind):
        run = list(group)
        weight = max(mention.weights[at] for _, (at, _) in run)
        if lacking and weight >= 0.5:
            yield Gap(tuple(word for _, (_, word) in run), side(run[0][0] - 1), side(run[-1][0] + 1), weight)


def _same(one: Word | str, other: Word | str) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        return one == other
    if one.part is other.part is Part.AUXILIARY or (one.concept and one.concept == other.concept):
        return True
    return one.keys == other.keys or (one.part is other.part is Part.LIGHT and one.part in CONTENT)


def _shares(words: Sequence[Word], terms: Mapping[str, float], at_least: float = 0.45) -> bool:
    return any(strength(word, terms) >= at_least for word in words)
