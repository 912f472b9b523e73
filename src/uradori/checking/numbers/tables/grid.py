"""A table as a reader uses it: each value with its row's labels, its column's headers and its unit."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice

from uradori.checking.grammar.index_keys import index_keys
from uradori.checking.grammar.sentence import Sentence, analyse, sentence_of, with_quantities
from uradori.checking.languages import english
from uradori.checking.languages.words import CONTENT, SUBSTANCE, Part, Word
from uradori.checking.numbers.tables.units import TableUnits, is_unit, table_units
from uradori.checking.quantities import read_quantities
from uradori.checking.quantities.figures import as_amount
from uradori.checking.quantities.model import Quantity
from uradori.checking.reading import Reading, read_stretch, read_text
from uradori.documents.model import Cell, Document, Span, Table

_SAMPLE = 60  # rows by which a column is judged to hold labels or values
_PLACEHOLDER = re.compile(r"(?i)[\W_]*(?:n\W?a|n\W?d|nan|null|none|x)?[\W_]*")
_FISCAL = re.compile(r"(?i)年度|fiscal|\bfy\b")
_MANY_LABELS = 2000  # from which they are indexed by their words alone
_BEGINNING = 5000  # characters by which a table is judged to be accounts


@dataclass(frozen=True, eq=False)
class Label:
    """A header, a row's name or the title of a section of rows."""

    sentence: Sentence
    span: Span
    is_section: bool = False

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for word in self.sentence.words if word.part in CONTENT or word.concept or is_telling(word))

    @property
    def ends_in_total(self) -> bool:
        return any(word.concept == "total" for word in self.words[-1:])

    @property
    def text(self) -> str:
        return " ".join(self.sentence.reading.text.split())


class Grid:
    def __init__(
        self,
        document: Document,
        table: Table,
        decimal_mark: str | None,
        read: Callable[[int, int], Reading] | None = None,
    ) -> None:
        self.table = table
        self._text = document.text
        self._mark = decimal_mark
        self._read = read or partial(read_stretch, document)
        self._cells: dict[tuple[int, int], list[Cell]] = defaultdict(list)
        self._in_row: dict[int, list[Cell]] = defaultdict(list)
        for cell in table.cells:
            self._in_row[cell.row].append(cell)
            for row in range(cell.row, cell.row + cell.rows):
                for column in range(cell.column, cell.column + cell.columns):
                    self._cells[row, column].append(cell)
        self.columns = sorted({column for _, column in self._cells})
        self._labels: dict[str, Sentence] = {}
        self._column_labels: dict[int, list[Label]] = {}
        self._fiscal: dict[Sentence, Sentence] = {}
        self._header_rows = table.header_rows + self._holds_units(table.header_rows)
        self.rows = sorted(row for row in self._in_row if row >= self._header_rows)

    @cached_property
    def caption(self) -> Sentence | None:
        text = " ".join(self._read(*span).text for span in self.table.captions)
        return analyse(read_text(text), self._mark) if text else None

    @cached_property
    def period(self) -> list[Quantity]:
        """The dates of the nearest line above it that has any. A page's title may name another year."""
        lines = (analyse(self._read(*span), self._mark) for span in sorted(self.table.captions, reverse=True))
        return next(filter(None, ([each for each in line.numbers.values() if each.when] for line in lines)), [])

    @cached_property
    def label_columns(self) -> list[int]:
        """Those that say which row it is: words, dates, or the first of several."""
        return [column for column in self.columns if self._holds_labels(column)]

    def value_cells(self) -> Iterator[tuple[int, int]]:
        for row in self.rows:
            for cell in self._in_row[row]:
                names_row = cell.column == self.columns[0] and cell.column in self.label_columns
                if self._cells[row, cell.column][0] is cell and (not names_row or self.is_prose_at(cell.start)):
                    yield row, cell.column

    def content(self, row: int, column: int) -> Sentence:
        cells = self._cells.get((row, column))
        return analyse(self._read(cells[0].start, cells[0].end) if cells else read_text(""), self._mark)

    def quantities(self, row: int, column: int) -> list[Quantity]:
        """A cell's numbers, with the scale and unit that its labels or the unit line give them."""
        content = self.content(row, column)
        found = [each if column in self.label_columns else as_amount(each) for each in content.numbers.values()]
        labels = [*self.row_labels(row, column), *self.column_labels(column)] if found else []
        return self._units.apply(content.reading.text, found, [label.text for label in reversed(labels)])

    def column_labels(self, column: int) -> list[Label]:
        """From the top."""
        if column not in self._column_labels:
            levels = dict.fromkeys(self._header_at(row, column) for row in range(self._header_rows))
            self._column_labels[column] = [self._label(*cells) for cells in levels if cells]
        return self._column_labels[column]

    def row_labels(self, row: int, column: int) -> list[Label]:
        """The row's section, then its labels from the left."""
        labels = [replace(self._label(cell), is_section=True) for cell in self._sections.get(row, ())]
        for other in self._labelling(column):
            if cells := self._cells.get((self._ditto.get((row, other), row), other)):
                labels.append(self._in_fiscal_years(self._label(*cells), other))
        return labels

    def rows_with(self, keys: set[str]) -> set[int]:
        """The rows that have one of `keys` in a label."""
        return {row for key in keys for row in self._rows_by_key.get(key, ())}

    def row_span(self, row: int) -> Span:
        cells = self._in_row[row]
        start, end = min(cell.start for cell in cells), max(cell.end for cell in cells)
        # The quotation marks around a CSV field are part of the row as it was typed.
        return Span(start - (self._text[max(0, start - 1) : start] == '"'), end + (self._text[end : end + 1] == '"'))

    def is_prose_at(self, position: int) -> bool:
        """Whether a position is in running text, in a cell or between them, rather than in a value or a header."""
        cell = self._by_start[max(0, bisect_right(self._by_start, position, key=lambda cell: cell.start) - 1)]
        if not cell.start <= position < cell.end:
            return any(span.start <= position < span.end for span in [*self.table.captions, *self.table.notes])
        return cell.row >= self._header_rows and _is_prose(self.content(cell.row, cell.column))

    @cached_property
    def _by_start(self) -> list[Cell]:
        return sorted(self.table.cells)

    @cached_property
    def _rows_by_key(self) -> dict[str, set[int]]:
        rows: dict[str, list[int]] = defaultdict(list)
        first: dict[str, Cell] = {}
        for row in self.rows:
            for column in self.label_columns:
                for cell in self._cells.get((self._ditto.get((row, column), row), column), ()):
                    rows[text := self._text[cell.start : cell.end]].append(row)
                    first.setdefault(text, cell)
        found: dict[str, set[int]] = defaultdict(set)
        for text, cell in first.items():
            is_one_of_many_names = len(first) > _MANY_LABELS and not text[0].isdigit()
            for key in index_keys(text) if is_one_of_many_names else self._label(cell).sentence.keys:
                found[key].update(rows[text])
        return found

    @cached_property
    def _sections(self) -> dict[int, list[Cell]]:
        """For each row, the last line above it that holds words and no values."""
        found: dict[int, list[Cell]] = {}
        current: list[Cell] = []
        for row in self.rows:
            cells = self._in_row[row]
            if len(cells) == 1 and len(self.columns) > 1 and not self._is_value(cells[0]):
                current = cells
            elif current:
                found[row] = current
        return found

    @cached_property
    def _ditto(self) -> dict[tuple[int, int], int]:
        """An outer label that is left blank is the one above it."""
        found: dict[tuple[int, int], int] = {}
        for column in [column for column in self.label_columns if column + 1 in self.label_columns][:2]:
            last = None
            for row in self.rows:
                if (row, column) in self._cells:
                    last = row
                elif last is not None and (row, column + 1) in self._cells:
                    found[row, column] = last
        return found

    def _holds_units(self, row: int) -> bool:
        """Whether a row is "百万円 | % | 百万円 | %": a header, in a format that marks only one."""
        cells = [cell for cell in self._in_row.get(row, ()) if cell.column != self.columns[0]]
        return row > 0 and len(cells) > 1 and all(is_unit(self._text[cell.start : cell.end]) for cell in cells)

    def _header_at(self, row: int, column: int) -> tuple[Cell, ...]:
        """Over a row of units, a header left blank is the one to its left."""
        is_over_units = row < self.table.header_rows < self._header_rows
        while is_over_units and (row, column) not in self._cells and column > self.columns[0] + 1:
            column -= 1
        return tuple(self._cells.get((row, column), ()))

    def _in_fiscal_years(self, label: Label, column: int) -> Label:
        """The 2022 under the header 年度 is 2022年度."""
        if not label.sentence.numbers or not any(_FISCAL.search(header.text) for header in self.column_labels(column)):
            return label
        if label.sentence not in self._fiscal:
            dates = {
                at: replace(date, when=replace(date.when, fiscal=True))
                for at, date in label.sentence.numbers.items()
                if date.when
            }
            self._fiscal[label.sentence] = with_quantities(label.sentence, dates)
        return replace(label, sentence=self._fiscal[label.sentence])

    def _labelling(self, column: int) -> list[int]:
        """The label columns of a value."""
        part = bisect_right(self._folds, column)
        return [other for other in self.label_columns if other != column and bisect_right(self._folds, other) == part]

    @cached_property
    def _folds(self) -> list[int]:
        """A long table that is printed in halves side by side repeats its first header."""
        headers = {column: [label.text for label in self.column_labels(column)] for column in self.label_columns}
        repeats = (column for column in self.label_columns[1:] if headers[column] == headers[self.label_columns[0]])
        return [column for column in repeats if column - 1 not in headers]

    def _holds_labels(self, column: int) -> bool:
        rows = (row for row in self.rows if len(self._in_row[row]) > 1 and (row, column) in self._cells)
        cells = [self._cells[row, column][0] for row in islice(rows, _SAMPLE)]
        contents = [self._label(c).sentence for c in cells if not _PLACEHOLDER.fullmatch(self._text[c.start : c.end])]
        values = [next(iter(content.numbers.values())) for content in contents if _is_value(content)]
        is_of_a_year = any(
            quantity.when for label in self.column_labels(column) for quantity in label.sentence.numbers.values()
        )
        if len(values) * 2 <= len(contents) or (all(value.when for value in values) and not is_of_a_year):
            return bool(contents)
        if column != self.columns[0] or len(self.columns) < 2 or len(self.rows) < 2:
            return False
        return all(value.last_place == 1 for value in values) or not any(map(self._holds_labels, self.columns[1:]))

    def _is_value(self, cell: Cell) -> bool:
        content = self._label(cell).sentence
        return _is_value(content) and not any(quantity.when for quantity in content.numbers.values())

    def _label(self, *lines: Cell) -> Label:
        """A PDF may give one label as several lines, with other text between them."""
        typed = "\n".join(self._text[cell.start : cell.end] for cell in lines)
        if typed not in self._labels:
            text = read_text("\n".join(self._read(cell.start, cell.end).text for cell in lines)).text
            self._labels[typed] = sentence_of(
                read_text(text), [*read_quantities(text, self._mark), *english.months(text)]
            )
        return Label(self._labels[typed], Span(lines[0].start, lines[0].end))

    @cached_property
    def _units(self) -> TableUnits:
        corner = self.column_labels(self.columns[0]) if self.columns[0] in self.label_columns else []
        captions = [self._read(*span).text for span in self.table.captions]
        beginning = self._text[self.table.start : min(self.table.end, self.table.start + _BEGINNING)]
        return table_units(captions, [label.text for label in corner], beginning)


def is_telling(word: Word) -> bool:
    """Whether a small word is one by which two labels differ: "never", "before"."""
    return word.part is Part.NEGATION or word.is_in("telling_words")


def _is_value(content: Sentence) -> bool:
    return bool(content.numbers) and not any(word.part in SUBSTANCE and len(word.text) > 2 for word in content.words)


def _is_prose(content: Sentence) -> bool:
    return sum(word.part in CONTENT and word.part is not Part.NUMBER for word in content.words) >= 4
