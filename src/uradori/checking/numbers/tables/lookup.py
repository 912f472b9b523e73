"""The cells of a table that a sentence names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from uradori.checking.grammar.clauses import subject_before
from uradori.checking.grammar.movement import CHANGE_CONCEPTS, movement_in
from uradori.checking.grammar.sentence import Mention, keys_of, strength, terms_of
from uradori.checking.grammar.tense import tense_in
from uradori.checking.grammar.weights import FAINT, FIRM, LOOSE
from uradori.checking.languages.words import Part, Word
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Candidate
from uradori.checking.numbers.source import Source, dates_in
from uradori.checking.numbers.tables.grid import Grid, Label, is_telling
from uradori.checking.numbers.tables.naming import Namer, Naming, required_words, undominated
from uradori.checking.quantities.comparing import comparable
from uradori.checking.quantities.model import Quantity, When

_MOST_CELLS = 50
_HEAD = 1.15  # what a number counts names its column more firmly than any other word can
_SECTION, _CAPTION = 0.8, 0.6


@dataclass(frozen=True, eq=False)
class Lookup:
    source: Source
    grid: Grid
    row: int
    column: int
    row_naming: Naming
    column_naming: Naming

    @property
    def labels(self) -> list[Label]:
        return [*self.grid.row_labels(self.row, self.column), *self.grid.column_labels(self.column)]

    @property
    def named_labels(self) -> list[Label]:
        return [*self.row_naming.labels, *self.column_naming.labels]

    @property
    def firmness(self) -> float:
        return (
            sum(
                max((weight for _, weight in naming.used), default=LOOSE)
                for naming in (self.row_naming, self.column_naming)
            )
            / 2
        )

    @property
    def names_column(self) -> bool:
        return _is_named(self.column_naming, self.grid.column_labels(self.column))

    @cached_property
    def candidates(self) -> list[Candidate]:
        """One for each number in the cell."""
        grid, labels = self.grid, self.labels
        content = grid.content(self.row, self.column)
        terms = terms_of((word, _CAPTION) for word in grid.caption.words) if grid.caption else {}
        terms |= terms_of(
            (word, _SECTION if label.is_section else 1.0) for label in labels for word in label.sentence.words
        )
        dates = _joined([date for label in labels for date in dates_in(label.sentence)])
        if not any(date.when and date.when.year for date in dates):
            dates = _joined([*dates, *grid.period])
        return [
            Candidate(
                self.source,
                quantity,
                content.reading.text[slice(*quantity.outer)],
                found=content.reading.original(quantity.start, quantity.end),
                around=grid.row_span(self.row),
                terms=terms | terms_of((word, 1.0) for word in content.words),
                dates=dates,
                movement=movement_in(terms, quantity.value < 0),
                tense=tense_in(terms),
                label=" · ".join(label.text for label in labels),
            )
            for quantity in grid.quantities(self.row, self.column)
        ]


def lookups(assertion: Assertion, source: Source, grid: Grid) -> list[Lookup]:
    """The cells that no other is named more firmly than."""
    namer = Namer(grid, assertion.mention.sentence, _naming_terms(assertion))
    every = namer.columns()
    # A total, or columns that differ only in their period, need no naming if they all say the same.
    for is_meant in (_is_named, _goes_without_saying):
        meant = (column for column, naming in every.items() if is_meant(naming, grid.column_labels(column)))
        if columns := {column: every[column] for column in meant if _holds(grid, column, assertion.quantity)}:
            break
    found: list[Lookup] = []
    for column in undominated(columns):
        rows = namer.without(columns[column]).rows(column) or namer.rows(column)
        named = (row for row in undominated(rows) if rows[row].used or columns[column].used)
        found += [Lookup(source, grid, row, column, rows[row], columns[column]) for row in named]
    return found[:_MOST_CELLS]


def label_numbers(assertion: Assertion, grid: Grid) -> frozenset[int]:
    """The sentence's other amounts that only spell a label of this table, as in "aged 18-24"."""
    mention = assertion.mention
    others = (
        at for at, other in mention.sentence.numbers.items() if at != mention.at and other.form is mention.quantity.form
    )
    return frozenset(at for at in others if _spells_label(mention.sentence.mention_at(at), grid))


def _spells_label(mention: Mention, grid: Grid) -> bool:
    keys, unit = set(keys_of(mention.quantity)), mention.quantity.unit
    labels = [label for column in grid.columns for label in grid.column_labels(column)]
    labels += [
        label for row in sorted(grid.rows_with(keys))[:_MOST_CELLS] for label in grid.row_labels(row, grid.columns[-1])
    ]
    said = dict.fromkeys(mention.sentence.keys, 1.0)
    for label in (label for label in labels if keys <= label.sentence.keys):
        words = required_words(label)
        # A label that is a bare number is spelled by no number that counts something.
        is_alike = any(other.unit == unit for other in label.sentence.numbers.values()) and (unit or not mention.head)
        if all(strength(word, said) >= FIRM for word in words) and (len(words) > 1 or is_alike):
            return True
    return False


def _naming_terms(assertion: Assertion) -> dict[str, float]:
    mention = assertion.mention
    subject = subject_before(mention.words, mention.at)
    has_subject = any(mention.weights[at] >= FAINT for at in subject)

    def firmness(word: Word, weight: float, at: int) -> float:
        if word in mention.head:
            return _HEAD
        if at < 0:
            return max(weight, 0.5)
        if at in subject and has_subject:
            return 1.0
        # "Ito scored for Kobe" is about Ito.
        return max(weight * 0.75, min(weight, LOOSE)) if has_subject and word.part is Part.NAME else weight

    terms = terms_of(
        [*((cue.word, firmness(*cue)) for cue in assertion.cues), *((word, _HEAD) for word in mention.unit_words)]
    )
    small = {word.keys[0]: mention.weights[at] for at, word in mention.attached(FAINT) if is_telling(word)}
    return {f"={concept}": FIRM for concept in _implied(assertion)} | terms | small


def _implied(assertion: Assertion) -> Iterator[str]:
    """ "Fell 12%" names a column "Change" or "Growth", and "a loss" a row "Profit"."""
    mention = assertion.mention
    if assertion.movement.is_change:
        yield from (concept for concept in CHANGE_CONCEPTS if concept != "down")
    if assertion.is_loss:
        yield from ("profit", "surplus")
    if assertion.quantity.dimension == "share":
        yield "share"
    if any(word.is_in("people") for word in [*mention.head, *mention.unit_words]):
        yield "population"


def _is_named(naming: Naming, labels: Sequence[Label]) -> bool:
    return naming.is_generic or any(required_words(label) or len(labels) == 1 for label in naming.labels)


def _goes_without_saying(naming: Naming, labels: Sequence[Label]) -> bool:
    if labels and labels[-1].ends_in_total:
        return True
    is_dated = any(dates_in(label.sentence) for label in labels)
    return is_dated and all(word.part is Part.NUMBER for label in labels for word in required_words(label))


def _holds(grid: Grid, column: int, written: Quantity) -> bool:
    """Whether a column has values of the draft's kind. The one that names the rows has none but dates."""
    if (
        column == grid.columns[0]
        and column in grid.label_columns
        and not written.when
        and not _has_plain_numbers(grid, column)
    ):
        return False
    values = (quantity for row in grid.rows[:_MOST_CELLS] for quantity in grid.quantities(row, column))
    is_only_sampled = len(grid.rows) > _MOST_CELLS and column not in grid.label_columns
    return is_only_sampled or any(comparable(written, quantity) for quantity in values)


def _has_plain_numbers(grid: Grid, column: int) -> bool:
    """A first column of numbers may be a measure like any other, where the rows have names too."""
    return len(grid.label_columns) > 1 and all(
        len(grid.content(row, column).words) == 1 for row in grid.rows[:_MOST_CELLS]
    )


def _joined(dates: Sequence[Quantity]) -> tuple[Quantity, ...]:
    """A year over a month or a quarter is one date."""
    years = [date.when for date in dates if date.when and date.when.year]
    parts = [(date, date.when) for date in dates if date.when and not date.when.year]
    if len(years) != 1 or len(parts) != 1:
        return tuple(dates)
    [year], [(date, part)] = years, parts
    return (replace(date, when=When(year.year, part.month or year.month, part.day, part.quarter, year.fiscal)),)
