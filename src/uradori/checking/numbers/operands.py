"""The figures that a derived number is worked out from: verified ones beside it, or cells that the draft names."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from uradori.checking.languages.words import Part, governor
from uradori.checking.numbers.assertion import Assertion
from uradori.checking.numbers.candidate import Verdict
from uradori.checking.numbers.cells import Lookup, unaccounted
from uradori.checking.numbers.clauses import is_verb
from uradori.checking.numbers.context import member_objection
from uradori.checking.numbers.derived import Operand, derive, says_derived, says_share, says_total
from uradori.checking.numbers.grid import Grid
from uradori.checking.numbers.naming import Namer, Naming, is_total, undominated
from uradori.checking.numbers.sentence import Mention, strength
from uradori.checking.numbers.source import Source
from uradori.checking.numbers.wording import is_negated
from uradori.checking.quantities.model import Form, Quantity
from uradori.core.claims import Reason, Status

_BASE_MARKERS = (
    "from",
    "than",
    "against",
    "over",
    "versus",
    "vs",
    "から",
    "より",
    "compared",
    "beats",
    "beat",
    "outperforms",
    "exceeds",
    "surpasses",
    "ahead",
    "に比べ",
    "と比べ",
    "と比較し",
    "に対し",
)


def derived_verdict(
    assertion: Assertion,
    sentence: Mapping[Assertion, Verdict],
    previous: Mapping[Assertion, Verdict],
    grids: Sequence[tuple[Source, Grid]],
) -> Verdict | None:
    """`sentence` and `previous` hold the verdicts on the numbers of its own sentence and of the one before."""
    if not says_derived(assertion) or is_negated(assertion.mention, {}):
        return None
    beside = _figures(assertion, sentence)
    for figures in (beside, _figures(assertion, previous) | beside):
        if len(figures) >= 2:
            return _from_figures(assertion, figures, may_accuse=figures is beside)
    for source, grid in grids:
        for operands in _from_table(assertion, source, grid):
            if verdict := derive(assertion, operands, may_accuse=False):
                return verdict
    return None


def _figures(assertion: Assertion, verdicts: Mapping[Assertion, Verdict]) -> dict[Assertion, Verdict]:
    """The amounts that are not themselves worked out, verified or not: leaving one out would be a search."""
    return {
        other: verdict
        for other, verdict in verdicts.items()
        if other is not assertion
        and other.quantity.form is Form.AMOUNT
        and (verdict.basis or verdict.reason.status is not Status.VERIFIED)
        and verdict.reason is not Reason.DERIVED
        and not (says_derived(other) and (other.movement.is_change or verdict.reason.status is not Status.VERIFIED))
    }


def _from_figures(assertion: Assertion, figures: Mapping[Assertion, Verdict], may_accuse: bool) -> Verdict | None:
    if any(verdict.reason.status is not Status.VERIFIED for verdict in figures.values()):
        return None
    if not _same_subject(assertion, figures):
        return None
    operands = [Operand(verdict.basis[0], _is_base(other, assertion, verdict)) for other, verdict in figures.items()]
    # Only "from A to B" leaves no doubt that the change is the one between these two.
    ends = sorted(other.movement.end for other in figures)
    return derive(
        assertion,
        operands,
        may_accuse and ends == ["from", "to"] and assertion.movement.is_change and not _per_period(assertion),
    )


def _same_subject(assertion: Assertion, figures: Mapping[Assertion, Verdict]) -> bool:
    """What the derived number is said of must be what its operands are said of."""
    known = {
        term: 1.0 for other, verdict in figures.items() for term in (*other.mention.terms, *verdict.basis[0].terms)
    }
    firm = {term: 1.0 for other in figures for term, weight in other.mention.terms.items() if weight >= 0.3}
    own = [
        word
        for _, word in assertion.mention.attached(0.75)
        if word.part is Part.NAME or (word.part is Part.NOUN and (word.concept or word in assertion.mention.head))
    ]
    exempt = ("up", "down", "change", "total", "share", "on-year", "on-month", "on-quarter")
    return all(word.concept in exempt or strength(word, firm if word.part is Part.NOUN else known) for word in own)


def _per_period(assertion: Assertion) -> bool:
    return any(
        assertion.mention.terms.get(f"={concept}", 0) >= 0.5
        for concept in ("yearly", "monthly", "mean", "real", "annualised", "adjusted")
    )


def _is_base(operand: Assertion, derived: Assertion, verdict: Verdict) -> bool:
    if operand.movement.end == "from" or _follows_marker(operand.mention, operand.mention.at):
        return True
    return operand.mention.sentence is not derived.mention.sentence and _names_base(
        derived.mention, operand.mention.terms, 0.85
    )


def _names_base(mention: Mention, terms: Mapping[str, float], at_least: float) -> bool:
    """Whether the words after "than" or "from" are among `terms`."""
    return any(
        word.part in (Part.NAME, Part.NUMBER, Part.NOUN)
        and at != mention.at
        and strength(word, terms) >= at_least
        and _follows_marker(mention, at)
        for at, word in enumerate(mention.words)
    )


def _follows_marker(mention: Mention, at: int) -> bool:
    words = mention.words
    if not words[at].text.isascii() or (at + 1 < len(words) and not words[at + 1].text.isascii()):
        near = [word.keys[0] for word in words[at + 1 : at + 2]] + [governor(words, at)]
        return any(key in _BASE_MARKERS for key in near) or (
            near[-1] == "の"
            and mention.quantity.unit is not None
            and mention.quantity.unit.dimension == "multiple"
            and words[mention.at - 1].text == "の"
            and at == mention.at - 2
        )
    for word in reversed(words[max(0, at - 5) : at]):
        if word.text.lower() in _BASE_MARKERS or (
            word.part is Part.NUMBER and _is_multiple(mention.sentence.numbers[words.index(word)])
        ):
            return True
        if word.part in (Part.COMMA, Part.NUMBER, Part.AND) or is_verb(word) or word.text == "to":
            break
    return False


def _is_multiple(quantity: Quantity) -> bool:
    return quantity.unit is not None and quantity.unit.dimension == "multiple"


def _from_table(assertion: Assertion, source: Source, grid: Grid) -> Iterator[list[Operand]]:
    """Cells of one row or one column: two that are named, all that are named, or a part and its whole."""
    mention = assertion.mention
    terms = {term: 1.0 for term, weight in mention.terms.items() if weight >= 0.3 and term not in ("=total", "total")}
    namer = Namer(grid, mention.sentence, terms)
    values = {c: naming for c, naming in namer.columns().items() if c not in grid.label_columns}
    columns = _distinct({c: n for c, n in values.items() if n.labels or (n.is_generic and len(values) == 1)})
    if not columns:
        return
    first = next(iter(columns))
    rows = _distinct({row: naming for row, naming in namer.rows(first).items() if naming.used})
    if len(rows) == 1 and len(columns) == 1 and assertion.movement.is_change:
        columns |= _year_before(assertion, grid, first, values)
    named = [Lookup(source, grid, row, column, (rows[row], columns[column])) for row in rows for column in columns]
    if len(rows) > 1 and len(columns) > 1:
        return
    if len(named) > 1 and (operands := _operands(assertion, named)):
        yield operands
    if len(columns) == 1 and len(rows) <= 1:
        body = [
            Lookup(source, grid, row, first, (namer.naming([]), columns[first]))
            for row in grid.rows
            if grid.quantities(row, first)
        ]
        totals = [lookup for lookup in body if is_total(grid.row_labels(lookup.row, first))]
        if says_share(assertion) and named and len(totals) == 1:
            yield _operands(assertion, [named[0], totals[0]])
        elif not totals and _adds_up(grid, body):
            parts = _operands(assertion, body, [*named] or body[:1])
            if says_total(assertion) and not named:
                yield parts
            elif says_share(assertion) and named and parts:
                yield [*_operands(assertion, named), _sum_of(parts)]


def _distinct(namings: Mapping[int, Naming]) -> dict[int, Naming]:
    """The named rows or columns, unless the same words name more than one."""
    best = {place: namings[place] for place in undominated(namings)}
    return best if len({naming.used for naming in best.values()}) == len(best) else {}


def _year_before(assertion: Assertion, grid: Grid, column: int, columns: Mapping[int, Naming]) -> dict[int, Naming]:
    """ "Grew 5% in 2023" is against 2022, in the column that differs in nothing else."""

    def parts(place: int, back: int) -> list[object]:
        labels = grid.column_labels(place)
        dates = [[q.when for q in label.sentence.numbers.values() if q.when and q.when.year] for label in labels]
        return [
            replace(when[0], year=(when[0].year or 0) - back) if when else label.text
            for label, when in zip(labels, dates, strict=True)
        ]

    if any(assertion.mention.terms.get(f"={concept}") for concept in ("on-month", "on-quarter")) or parts(
        column, 0
    ) == parts(column, 1):
        return {}
    if (
        any(word.text.lower() in ("since", "than", "from") for word in assertion.mention.words)
        and "=on-year" not in assertion.mention.terms
    ):
        return {}
    return {other: naming for other, naming in columns.items() if parts(other, 0) == parts(column, 1)}


def _adds_up(grid: Grid, body: Sequence[Lookup]) -> bool:
    """A column with subtotals or "of which" rows has no plain sum."""
    labels = (label for lookup in body for label in grid.row_labels(lookup.row, lookup.column))
    return not any(
        label.is_section
        or any(
            w.concept == "total" or w.text.lower() in ("subtotal", "which", "小計", "うち")
            for w in label.sentence.words
        )
        for label in labels
    )


def _operands(assertion: Assertion, lookups: Sequence[Lookup], accounted: Sequence[Lookup] = ()) -> list[Operand]:
    candidates = [lookup.candidates() for lookup in lookups]
    if not all(len(found) == 1 for found in candidates):
        return []
    shown = [lookup.candidates()[0] for lookup in accounted or lookups]
    joint = replace(shown[0], terms={term: weight for candidate in shown for term, weight in candidate.terms.items()})
    years = {
        date.when.year for candidate in shown for date in candidate.dates or candidate.surroundings.dates if date.when
    }
    if any(date.when and date.when.year not in years for date in assertion.mention.dates(0.3)):
        return []
    if member_objection(assertion, joint) or unaccounted(assertion, (accounted or lookups)[0], joint, worked_out=True):
        return []
    own = [{t for t, w in found[0].terms.items() if w == 1.0} for found in candidates[:2]]
    apart = [dict.fromkeys(terms - set.intersection(*own), 1.0) for terms in own]
    return [
        Operand(found[0], len(lookups) == 2 and _names_base(assertion.mention, apart[place], 0.75))
        for place, found in enumerate(candidates)
    ]


def _sum_of(parts: Sequence[Operand]) -> Operand:
    first = parts[0].candidate
    return Operand(
        replace(first, quantity=replace(first.quantity, value=sum(part.value for part in parts))), is_base=True
    )
