"""Words of the draft that a cell's labels leave over, by which it speaks of something narrower or of something else."""

from dataclasses import dataclass
from functools import cached_property

from uradori.checking.grammar.clauses import subject_before
from uradori.checking.grammar.focus import is_negated
from uradori.checking.grammar.movement import CHANGE_CONCEPTS
from uradori.checking.grammar.sentence import Mention, holds_any, strength, terms_of
from uradori.checking.grammar.weights import FAINT, FIRM, FOREIGN, LOOSE, NEAR, OWN
from uradori.checking.languages import listed
from uradori.checking.languages.words import NOMINAL, SUBSTANCE, Part, Word, governor, quoted
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Candidate
from uradori.checking.numbers.tables.lookup import Lookup


def left_over(assertion: Assertion, lookup: Lookup, candidate: Candidate, is_worked_out: bool = False) -> str:
    mention = assertion.mention
    is_label_negative = any(word.part is Part.NEGATION for label in lookup.labels for word in label.words)
    if is_negated(mention, candidate.terms) and not is_label_negative:
        return "The draft denies what the table says."
    comparison = _Comparison(mention, lookup, candidate)
    # These say how the value relates to the cell, and other rules weigh them.
    weighed = {"total", "share", *(("loss", "deficit") if candidate.quantity.value < 0 else ())}
    if is_worked_out or assertion.movement.end or candidate.movement.speaks_of_change:
        weighed.update(CHANGE_CONCEPTS)
    for at, word in mention.attached(NEAR):
        if word.part not in NOMINAL or word.concept in weighed or strength(word, comparison.known) >= NEAR:
            continue
        if word.part is Part.NAME and comparison.is_other_name(at):
            return f"The table does not say it of {quoted([word])}."
        if word.part is Part.NOUN and comparison.is_other_measure(at):
            return f"The table's labels say nothing of {quoted([word])}."
    return ""


@dataclass(frozen=True)
class _Comparison:
    mention: Mention
    lookup: Lookup
    candidate: Candidate

    @cached_property
    def known(self) -> dict[str, float]:
        """All that the table and what is around it say of the cell."""
        grid = self.lookup.grid
        headers = (
            word for column in grid.label_columns for label in grid.column_labels(column) for word in label.words
        )
        around = [*self.candidate.surroundings.terms, *self.candidate.terms, *self.lookup.source.name_keys]
        return terms_of((word, 1.0) for word in headers) | dict.fromkeys(around, 1.0)

    def is_other_name(self, at: int) -> bool:
        mention, word = self.mention, self.mention.words[at]
        has_name = holds_any(
            self._labelled, (other for _, other in mention.attached(FAINT) if other.part is Part.NAME), FOREIGN
        )
        if self.lookup.grid.rows_with(set(word.keys)) and (
            not has_name or mention.weights[at] > self.lookup.firmness + 0.1
        ):
            return True
        matters = not has_name or at in subject_before(mention.words, mention.at) or self._narrows(at)
        return self._qualifies(at) or (matters and not strength(word, self.lookup.source.keys))

    def is_other_measure(self, at: int) -> bool:
        mention = self.mention
        if at and self._names_the_row(mention.words[at - 1]):
            return False  # it only says what kind of thing the row is: "Gentoo penguins"
        measures = (word for _, word in mention.attached(LOOSE) if word.part in (Part.NOUN, Part.VERB))
        has_measure = holds_any(self.candidate.terms, measures) or holds_any(self._labelled, mention.unit_words)
        counts_another = mention.words[at] in mention.head and not holds_any(self.known, mention.head, FOREIGN)
        return (
            not has_measure
            or self._qualifies(at)
            or self._narrows(at)
            or (counts_another and self.lookup.firmness < OWN)
        )

    @cached_property
    def _labelled(self) -> dict[str, float]:
        return terms_of((word, 1.0) for label in self.lookup.named_labels for word in label.words)

    def _qualifies(self, at: int) -> bool:
        """Whether a word makes one phrase with a label: "advertising revenue", "West Virginia"."""
        words = self.mention.words
        beside = [word for word in words[max(0, at - 1) : at + 2] if word is not words[at] and word.part in SUBSTANCE]
        return holds_any(
            self.candidate.terms, (word for word in beside if (word.part is Part.NAME) == (words[at].part is Part.NAME))
        )

    def _narrows(self, at: int) -> bool:
        """Whether its phrase hangs on the number, on a label or on the whole sentence: "sales of toys", "In Kobe,"."""
        mention, words = self.mention, self.mention.words
        if governor(words, at) not in listed("narrowing") or mention.weights[at] < FIRM:
            return False
        host = max((other - 1 for other in range(at) if words[other].part is Part.PREPOSITION), default=-1)
        if words[at].is_japanese or host in (-1, mention.at):
            return True
        return words[host] in mention.head or strength(words[host], self._labelled) >= LOOSE

    def _names_the_row(self, word: Word) -> bool:
        return (
            word.text[0].isupper()
            and not word.concept
            and any(word.keys == keys for keys, _ in self.lookup.row_naming.used)
        )
