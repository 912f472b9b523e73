"""A value that the source gives for somebody or somewhere else."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from uradori.checking.grammar.clauses import SUBJECT, names, subject_before
from uradori.checking.grammar.sentence import Mention, holds_any
from uradori.checking.grammar.weights import FAINT, FIRM, FOREIGN, LOOSE, NEAR, OWN
from uradori.checking.languages.words import Word, governor, quoted
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Candidate


class _Name(NamedTuple):
    words: Sequence[Word]
    role: str  # the subject, or its preposition
    weight: float


def other_name(assertion: Assertion, candidate: Candidate, given: Mention) -> str:
    strangers = _strangers(assertion, given)
    for name in _names(assertion.mention, len(assertion.mention.words)):
        if name.weight < (LOOSE if name.role == SUBJECT else FIRM) or holds_any(candidate.terms, name.words, FAINT):
            continue
        if not holds_any(candidate.terms, name.words, FOREIGN):
            if reason := _missing(name, candidate, strangers):
                return reason
        elif is_a_peers(name.words, given):
            return f"In the source, {quoted(name.words)} goes with another number."
    return ""


def is_a_peers(words: Sequence[Word], given: Mention) -> bool:
    """Whether they belong to another number of the same kind, so that they tell the two apart."""
    sentence = given.sentence
    peers = (at for at, other in sentence.numbers.items() if at != given.at and other.is_of_a_kind_with(given.quantity))
    return any(holds_any(sentence.mention_at(at).terms, words, NEAR) for at in peers)


def _missing(name: _Name, candidate: Candidate, strangers: Mapping[str, Sequence[Word]]) -> str:
    """A sentence need not repeat a name that the document has given, as long as it is not about another."""
    source, around, shown = candidate.source, candidate.surroundings, quoted(name.words)
    if not holds_any(source.keys, name.words):
        matters = name.role == SUBJECT or name.role in strangers or name.weight >= OWN
        return f"The source does not mention {shown}." if matters else ""
    if holds_any(around.headings, name.words):
        return ""
    if name.role and name.role in strangers:
        return f"The source says it of {quoted(strangers[name.role])}, not of {shown}."
    if name.role == SUBJECT and candidate.antecedent and not any(map(source.is_topic, name.words)):
        return f"The source says it of {quoted(candidate.antecedent[:3])}, not of {shown}."
    if source.row_at(candidate.found.start):
        return f"The table treats {shown} in another row."
    if (
        around.headings
        and holds_any(source.heading_terms, name.words)
        and not holds_any(around.terms, name.words, FAINT)
    ):
        return f"The source treats {shown} under another heading."
    return ""


def _strangers(assertion: Assertion, given: Mention) -> dict[str, Sequence[Word]]:
    """The names by a source's number that the draft does not have, by their roles."""
    unknown = [name for name in _names(given, given.at) if not holds_any(assertion.said, name.words)]
    strangers = {name.role: name.words for name in unknown if name.weight >= FIRM}
    if not subject_before(given.words, given.at):
        # "Her deputy, Liam Chen, earned": a name that nothing governs stands for the subject.
        loose = [
            name
            for name in unknown
            if not name.role and name.weight >= NEAR and name.words[0].start < given.quantity.start
        ]
        if loose:
            strangers.setdefault(SUBJECT, loose[-1].words)
    return strangers


def _names(mention: Mention, reach: int) -> Iterator[_Name]:
    """`reach` is how far into the sentence its subject is looked for."""
    words = mention.words
    subject = subject_before(words, mention.at) or subject_before(words, reach)
    for name in names(words):
        is_owner = any(word.is_in("possessives") for word in words[name.stop : name.stop + 1])
        is_subject = name == subject or is_owner or (name.start == 0 and not words[0].is_japanese)
        role = SUBJECT if is_subject else governor(words, name.start)
        yield _Name(words[name.start : name.stop], role, max(mention.weights[at] for at in name))
