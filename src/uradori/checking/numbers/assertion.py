"""A number of the draft, with everything that the draft says it is about."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from uradori.checking.draft import Draft, Scope
from uradori.checking.grammar.clauses import is_verb, subject_before
from uradori.checking.grammar.movement import Movement, movement_of
from uradori.checking.grammar.sentence import Mention, Sentence, analyse, sentence_of, terms_of
from uradori.checking.grammar.weights import FIRM, FOREIGN
from uradori.checking.languages.words import CONTENT, SUBSTANCE, Part, Word, governor
from uradori.checking.numbers.calendar import bare_months
from uradori.checking.numbers.source import decimal_mark_in
from uradori.checking.numbers.tables.grid import Grid
from uradori.checking.quantities.model import Quantity
from uradori.checking.reading import read_text
from uradori.checking.sentences import readable_pieces
from uradori.documents.model import Role, Span, Table

_FROM_HEADING = 0.35
_FROM_PRONOUN = 0.65


class Cue(NamedTuple):
    word: Word
    weight: float
    at: int  # its place in the sentence, or -1 for a word from further back


@dataclass(frozen=True, eq=False)
class Assertion:
    mention: Mention
    span: Span
    scope: Scope
    earlier: tuple[Sentence, ...] = ()  # the sentences before it in its paragraph, nearest first
    heading: Sentence | None = None

    @property
    def quantity(self) -> Quantity:
        return self.mention.quantity

    @cached_property
    def movement(self) -> Movement:
        return movement_of(self.mention)

    @property
    def is_loss(self) -> bool:
        return self.mention.has("loss", FIRM) or self.mention.has("deficit", FIRM)

    @cached_property
    def cues(self) -> tuple[Cue, ...]:
        """The words by which the source's statement of the same thing is known."""
        mention = self.mention
        own = [Cue(w, mention.weights[at], at) for at, w in mention.attached(0.15) if w.part in CONTENT or w.concept]
        heading = (
            [Cue(w, _FROM_HEADING, -1) for w in self.heading.words if w.part in SUBSTANCE or w.part is Part.NUMBER]
            if self.heading
            else []
        )
        cues = [*own, *(Cue(word, _FROM_PRONOUN, -1) for word in self._antecedent()), *heading]
        firmest = {cue.word.keys: cue for cue in sorted(cues, key=lambda cue: cue.weight)}
        return tuple(cue for cue in cues if firmest[cue.word.keys] is cue)

    @cached_property
    def said(self) -> Mapping[str, float]:
        """The terms of its sentence, but for those of other numbers, and of what led up to it."""
        before = [*self.earlier[:2], *([self.heading] if self.heading else [])]
        terms = terms_of((word, 0.5) for sentence in before for word in sentence.words)
        return terms | {term: 1.0 if weight > FOREIGN else weight for term, weight in self.mention.terms.items()}

    def with_labels(self, labels: frozenset[int]) -> "Assertion":
        """Read again, now that some of the sentence's numbers are known to be names."""
        return replace(self, mention=self.mention.sentence.mention(self.mention.at, labels)) if labels else self

    def _antecedent(self) -> list[Word]:
        """The subject that a sentence beginning "He" or "It" takes over."""
        if not leans_back(self.mention):
            return []
        for sentence in self.earlier:
            if subject := subject_of(sentence.words):
                return subject
        return []


def subject_of(words: Sequence[Word]) -> list[Word]:
    return [words[at] for at in subject_before(words, len(words))]


def leans_back(mention: Mention) -> bool:
    """Whether a pronoun, and no name, says who its sentence is about. "Her brother Thomas" is Thomas."""
    lead = mention.words[: mention.at]
    pronoun = next((at for at, word in enumerate(lead) if word.part is Part.PRONOUN), None)
    if pronoun is None or subject_of(lead[:pronoun]):
        return False
    verb = next((at for at in range(pronoun, len(lead)) if is_verb(lead[at])), len(lead))
    return not any(
        word.part is Part.NAME and not governor(lead, at) for at, word in enumerate(lead[:verb]) if at > pronoun
    )


def assertions(draft: Draft) -> Iterator[list[Assertion]]:
    """The numbers of each sentence, and of each cell of the draft's own tables."""
    mark = decimal_mark_in(draft.document)
    heading: Sentence | None = None
    for block in draft.blocks:
        tables = draft.document.layout(block.start, block.end).tables
        earlier: list[Sentence] = []
        whole = draft.sentences(block) if block.role is not Role.TABLE or not tables else ()
        for span in (piece for each in whole for piece in readable_pieces(draft.document.text, each)):
            reading = draft.read(*span)
            months = list(bare_months(reading.text))
            sentence = analyse(reading, mark, months)
            mentions = [
                m
                for m in map(sentence.mention_at, sentence.numbers)
                if m.quantity not in months and not any(t.start <= m.span.start < t.end for t in tables)
            ]
            if mentions:
                yield [Assertion(m, m.span, draft.scope(*m.span), tuple(earlier[:3]), heading) for m in mentions]
            earlier.insert(0, sentence)
        if block.role is Role.HEADING and earlier:
            heading = earlier[0]
        for table in tables:
            if block.start <= table.start < block.end:
                yield from _in_table(draft, table, mark, heading)


def _in_table(draft: Draft, table: Table, mark: str | None, heading: Sentence | None) -> Iterator[list[Assertion]]:
    """A cell is read as the sentence "row, column: value"."""
    grid = Grid(draft.document, table, mark, draft.read)
    for row, column in grid.value_cells():
        labels = [label.sentence.reading.text for label in [*grid.row_labels(row, column), *grid.column_labels(column)]]
        lead = analyse(read_text(" ".join([*labels, ": "])), mark)
        content = grid.content(row, column)
        shift = len(lead.reading.text)
        values = [_moved(quantity, shift) for quantity in grid.quantities(row, column)]
        sentence = sentence_of(read_text(lead.reading.text + content.reading.text), [*lead.numbers.values(), *values])
        named = frozenset(lead.numbers)
        found = []
        for at, quantity in sentence.numbers.items():
            if at not in named:
                span = content.reading.original(quantity.start - shift, quantity.end - shift)
                mention = sentence.mention(at, named)
                found.append(Assertion(mention, span, draft.scope(*span), (), grid.caption or heading))
        yield found


def _moved(quantity: Quantity, by: int) -> Quantity:
    return replace(
        quantity,
        start=quantity.start + by,
        end=quantity.end + by,
        outer=(quantity.outer[0] + by, quantity.outer[1] + by),
    )
