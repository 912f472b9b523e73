"""The cells that a derived number is worked out from: those of one row or one column that the draft names."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from uradori.checking.grammar.weights import FAINT, FOREIGN
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.context.members import other_member
from uradori.checking.numbers.derived import Operand, names_base, says_share, says_total
from uradori.checking.numbers.source import Source, dates_in
from uradori.checking.numbers.tables.grid import Grid, Label
from uradori.checking.numbers.tables.leftovers import left_over
from uradori.checking.numbers.tables.lookup import Lookup
from uradori.checking.numbers.tables.naming import Namer, Naming, is_total, undominated

LONGEST_SUM = 2000


def operands_in(assertion: Assertion, source: Source, grid: Grid) -> Iterator[list[Operand]]:
    """The named cells; a named cell and that of the year before; a part and its whole; or a whole column."""
    mention = assertion.mention
    terms = {term: 1.0 for term, weight in mention.terms.items() if weight >= FAINT and term.lstrip("=") != "total"}
    namer = Namer(grid, mention.sentence, terms)
    values = {column: naming for column, naming in namer.columns().items() if column not in grid.label_columns}
    columns = _distinct(
        {at: naming for at, naming in values.items() if naming.labels or (naming.is_generic and len(values) == 1)}
    )
    if not columns:
        return
    column = next(iter(columns))
    rows = _distinct({row: naming for row, naming in namer.rows(column).items() if naming.used})
    named = [Lookup(source, grid, row, at, rows[row], columns[at]) for row in rows for at in columns]
    if len(named) == 1 and _is_against_year_before(assertion):
        named += _year_before(named[0], values)
    if len(named) > 1 and 1 in (len(rows), len(columns)):
        yield _operands(assertion, named, named)
    elif len(columns) == 1 and len(grid.rows) <= LONGEST_SUM and (says_share(assertion) or says_total(assertion)):
        filled = (row for row in grid.rows if grid.quantities(row, column))
        yield _with_column(
            assertion, named, [Lookup(source, grid, row, column, namer.naming([]), columns[column]) for row in filled]
        )


def _with_column(assertion: Assertion, named: Sequence[Lookup], column: Sequence[Lookup]) -> list[Operand]:
    totals = [lookup for lookup in column if is_total(_row_labels(lookup))]
    if named and says_share(assertion) and len(totals) == 1:
        return _operands(assertion, [*named, *totals], [*named, *totals])
    # A column with sections, subtotals or "of which" rows has no plain sum.
    labels = [label for lookup in column for label in _row_labels(lookup)]
    if not column or any(
        label.is_section or any(word.concept == "total" or word.is_in("subtotals") for word in label.sentence.words)
        for label in labels
    ):
        return []
    parts = _operands(assertion, column, named or column[:1])
    if not named:
        return parts if says_total(assertion) else []
    if not parts or not says_share(assertion):
        return []
    whole = replace(parts[0].quantity, value=sum((part.value for part in parts), Decimal(0)))
    return [*_operands(assertion, named, named), Operand(replace(parts[0].candidate, quantity=whole), is_base=True)]


def _operands(assertion: Assertion, lookups: Sequence[Lookup], spoken_of: Sequence[Lookup]) -> list[Operand]:
    """The cells' values, if the labels of those that are `spoken_of` account for the draft's words."""
    if any(len(lookup.candidates) != 1 for lookup in [*lookups, *spoken_of]):
        return []
    shown = [lookup.candidates[0] for lookup in spoken_of]
    joint = replace(shown[0], terms={term: weight for candidate in shown for term, weight in candidate.terms.items()})
    years = {
        date.when.year for candidate in shown for date in candidate.dates or candidate.surroundings.dates if date.when
    }
    if any(date.when and date.when.year not in years for date in assertion.mention.dates(FAINT)):
        return []
    if other_member(assertion, joint) or left_over(assertion, spoken_of[0], joint, is_worked_out=True):
        return []
    candidates = [lookup.candidates[0] for lookup in lookups]
    if len(candidates) != 2:
        return [Operand(candidate) for candidate in candidates]
    pairs = zip(candidates, reversed(candidates), strict=True)
    return [
        Operand(one, names_base(assertion.mention, dict.fromkeys(one.terms.keys() - other.terms, 1.0)))
        for one, other in pairs
    ]


def _distinct(namings: Mapping[int, Naming]) -> dict[int, Naming]:
    """The named rows or columns, unless the same words name more than one."""
    best = {place: namings[place] for place in undominated(namings)}
    return best if len({naming.used for naming in best.values()}) == len(best) else {}


def _is_against_year_before(assertion: Assertion) -> bool:
    """As "grew 5% in 2023" is, with nothing else to compare with."""
    mention = assertion.mention
    if not assertion.movement.is_change or mention.has("on-month", FOREIGN) or mention.has("on-quarter", FOREIGN):
        return False
    return mention.has("on-year", FOREIGN) or not any(word.is_in("since_markers") for word in mention.words)


def _year_before(cell: Lookup, columns: Mapping[int, Naming]) -> list[Lookup]:
    """The cell of its row or its column whose labels differ in nothing but a year that is one less."""
    grid, wanted = cell.grid, _shifted(cell.labels, 1)
    if wanted == _shifted(cell.labels, 0):
        return []
    years = {
        f"#{date.when.year - 1}"
        for label in cell.labels
        for date in dates_in(label.sentence)
        if date.when and date.when.year
    }
    others = [replace(cell, column=column) for column in columns] + [
        replace(cell, row=row) for row in sorted(grid.rows_with(years))
    ]
    return [other for other in others if _shifted(other.labels, 0) == wanted][:2]


def _shifted(labels: Sequence[Label], years_back: int) -> list[object]:
    def of(label: Label) -> object:
        when = next((date.when for date in dates_in(label.sentence) if date.when and date.when.year), None)
        return replace(when, year=when.year - years_back) if when and when.year else label.text

    return [of(label) for label in labels]


def _row_labels(lookup: Lookup) -> list[Label]:
    return lookup.grid.row_labels(lookup.row, lookup.column)
