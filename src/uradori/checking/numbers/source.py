"""One source, indexed by its words. Only the sentences and tables that a claim leads to are read closely."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from weakref import WeakKeyDictionary, proxy

from uradori.checking.grammar.index_keys import index_keys
from uradori.checking.grammar.sentence import Sentence, analyse, terms_of, with_quantities
from uradori.checking.languages.words import Part, Word
from uradori.checking.numbers.calendar import PageDate, bare_months, page_date, relative_dates, with_year
from uradori.checking.numbers.tables.grid import Grid
from uradori.checking.quantities import decimal_mark_of, read_quantities
from uradori.checking.quantities.model import Form, Quantity, When
from uradori.checking.reading import plain, read_stretch, read_text
from uradori.checking.sentences import readable_pieces, sentences
from uradori.documents.model import Block, Document, Markup, Role, Span, Table, touching

_NOTE_MARK = re.compile(r"\[(?:\d{1,3}(?:[,–-] ?\d{1,3})*|注釈? ?\d+|[a-z]|citation needed|要出典)\]|https?://[!-~]+")
_PROSE_CELL = 24  # characters from which a cell is read as a sentence too
_SHORT_HEADING = 30  # one that is a name, not a headline
_TOPIC_USES = 3
_LOOK_BACK = 3


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What a sentence takes for granted: the ones before it, its headings and the title."""

    terms: Mapping[str, float]
    headings: Mapping[str, float]
    section: tuple[Word, ...]  # the nearest heading
    dates: tuple[Quantity, ...]  # the nearest that are given


class Source:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.passages = [
            span
            for block in document.blocks
            if block.role is not Role.TABLE or document.geometry
            for span in self._cut(block)
        ]
        self.passages += [span for table in document.tables for span in self._prose_cells(table)]
        self.passages.sort()
        self.postings: dict[str, list[int]] = defaultdict(list)
        for index, (start, end) in enumerate(self.passages):
            for key in index_keys(document.text[start:end]):
                self.postings[key].append(index)
        self._headings = [block for block in document.blocks if block.role is Role.HEADING]
        self._sentences: dict[int, Sentence] = {}
        self._plain: dict[Span, Sentence] = {}
        self._surroundings: dict[int, Surroundings] = {}
        self._pages: dict[str, set[int]] = {}
        self._grids: dict[Span, Grid] = {}

    @cached_property
    def decimal_mark(self) -> str | None:
        return decimal_mark_in(self.document)

    @cached_property
    def date(self) -> PageDate | None:
        return page_date(self.document)

    @cached_property
    def table_postings(self) -> dict[str, list[int]]:
        postings: dict[str, list[int]] = defaultdict(list)
        for index, table in enumerate(self.document.tables):
            spans = [*table.captions, *(Span(cell.start, cell.end) for cell in table.cells)]
            texts = {self.document.text[start:end] for start, end in spans}
            for key in index_keys(" | ".join(texts)) | self.name_keys.keys() if table.cells else ():
                postings[key].append(index)
        return postings

    @cached_property
    def name_keys(self) -> dict[str, float]:
        """The words of its file's name and of its title, as terms."""
        name = PurePosixPath(self.document.name).stem
        return dict.fromkeys(index_keys(re.sub(r"[_\W]", " ", f"{name} {self._title}")), 1.0)

    @cached_property
    def keys(self) -> dict[str, float]:
        """Every word of it, as terms."""
        return dict.fromkeys(set(self.name_keys).union(self.postings, self.table_postings), 1.0)

    @cached_property
    def heading_terms(self) -> dict[str, float]:
        text = " ".join(
            self.document.text[block.start : block.end]
            for block in self._headings
            if block.end - block.start <= _SHORT_HEADING
        )
        return dict.fromkeys(index_keys(text), 1.0)

    @cached_property
    def _title(self) -> str:
        """The first of several equal headings is no title of the rest."""
        top = [heading for heading in self._headings if heading.level == self._headings[0].level]
        return (
            ""
            if top[1:] and self.document.title in self.document.text[top[0].start : top[0].end]
            else self.document.title
        )

    def pages_with(self, key: str) -> set[int]:
        """The pages of a PDF that have a key."""
        if self.document.geometry is None:
            return set()
        if key not in self._pages:
            self._pages[key] = {
                self.document.page_at(self.passages[index].start) or 1 for index in self.postings.get(key, ())
            }
        return self._pages[key]

    def may_hold_number(self, index: int) -> bool:
        """Without asking for a page's geometry."""
        if self.document.geometry is None:
            return bool(self.sentence(index).numbers)
        return any(
            quantity.form is not Form.LABEL
            for quantity in read_quantities(read_text(self.document.text, *self.passages[index]).text)
        )

    def block_at(self, position: int) -> Block:
        blocks = self.document.blocks
        return blocks[max(0, bisect_right(blocks, position, key=lambda block: block.start) - 1)]

    def read(self, span: Span) -> Sentence:
        if span not in self._plain:
            marks = [Markup(*mark.span()) for mark in _NOTE_MARK.finditer(self.document.text, *span)]
            reading = read_stretch(self.document, *span, marks)
            dates = list(relative_dates(reading.text, self.date.day)) if self.date else []
            self._plain[span] = analyse(reading, self.decimal_mark, [*dates, *bare_months(reading.text)])
        return self._plain[span]

    def sentence(self, index: int) -> Sentence:
        """A passage, with the years that its dates leave unsaid."""
        if index not in self._sentences:
            sentence = self.read(self.passages[index])
            changed: dict[int, Quantity] = {}
            if any(date.when and date.when.year is None for date in sentence.numbers.values()):
                earlier = [when for before in reversed(self._before(index)) for when in self._years(before)]
                for at, quantity in sentence.numbers.items():
                    if quantity.when:
                        changed[at] = with_year(
                            quantity, sentence.reading.text, earlier, self.date.day if self.date else None
                        )
                        earlier.append(quantity.when)
            self._sentences[index] = with_quantities(sentence, changed) if changed else sentence
        return self._sentences[index]

    def surroundings(self, position: int) -> Surroundings:
        if position not in self._surroundings:
            index = bisect_right(self.passages, position, key=lambda span: span.end)
            before = [self.read(span) for span in self._before(index)]
            headings = [self.read(span) for span in self._headings_over(position)]
            headings += self._row_labels(position)
            heading_terms = terms_of((word, 1.0) for heading in headings for word in heading.words)
            heading_terms |= dict.fromkeys(index_keys(self._title), 1.0)
            fading = [(word, 0.85**back) for back, sentence in enumerate(before) for word in sentence.words]
            opening = bisect_right(self.passages, self.block_at(position).start, key=lambda span: span.end)
            fading += [(word, 0.85) for span in self.passages[opening:index][:1] for word in self.read(span).words]
            nearest = tuple(word for heading in headings[:1] for word in heading.words)
            dates = next(filter(None, (dates_in(sentence) for sentence in [*before, *headings])), ())
            self._surroundings[position] = Surroundings(terms_of(fading) | heading_terms, heading_terms, nearest, dates)
        return self._surroundings[position]

    def antecedents(self, index: int) -> Sequence[Word]:
        """The names that a pronoun in a passage may stand for: those of the last sentence that has any."""
        for span in self._before(index):
            if names := [word for word in self.read(span).words if word.part is Part.NAME]:
                return names
        return []

    def is_topic(self, word: Word) -> bool:
        """Whether the whole document is about a name, so that a sentence need not repeat it."""
        return any(key in self.name_keys or len(self.postings.get(key, ())) >= _TOPIC_USES for key in word.keys)

    def is_dateline(self, span: Span) -> bool:
        line = self.date.line if self.date else None
        return line is not None and line.start <= span.start < line.end

    def grid(self, table: Table) -> Grid:
        span = Span(table.start, table.end)
        if span not in self._grids:
            self._grids[span] = Grid(self.document, table, self.decimal_mark)
        return self._grids[span]

    def row_at(self, position: int) -> Span | None:
        """The table row that a position lies in, where the rows are known without geometry."""
        block = self.block_at(position)
        return Span(block.start, block.end) if block.role is Role.TABLE and self.document.geometry is None else None

    def _row_labels(self, position: int) -> list[Sentence]:
        """For a sentence in a cell, the short cells beside it stand where a heading would."""
        row = self.row_at(position)
        cells = (
            [
                cell
                for table in touching(self.document.tables, *row)
                for cell in table.cells
                if row.start <= cell.start < row.end
            ]
            if row
            else []
        )
        return [self.read(Span(cell.start, cell.end)) for cell in cells[:3] if not cell.start <= position < cell.end]

    def _years(self, span: Span) -> list[When]:
        return [] if self.is_dateline(span) else [date.when for date in dates_in(self.read(span)) if date.when]

    def _before(self, index: int) -> list[Span]:
        """The passages before one, nearest first, back to its heading."""
        found = []
        for span in reversed(self.passages[max(0, index - _LOOK_BACK) : index]):
            if self.block_at(span.start).role in (Role.HEADING, Role.TABLE):
                break
            found.append(span)
        return found

    def _headings_over(self, position: int) -> Iterator[Span]:
        """Nearest first."""
        level = 99
        for heading in reversed(self._headings[: bisect_right(self._headings, position, key=lambda h: h.end)]):
            if heading.level < level:
                level = heading.level
                yield Span(heading.start, heading.end)

    def _cut(self, block: Block) -> Iterator[Span]:
        text = self.document.text
        for sentence in () if block.role is Role.REFERENCE else sentences(text, block.start, block.end):
            yield from readable_pieces(text, sentence)

    def _prose_cells(self, table: Table) -> Iterator[Span]:
        for cell in table.cells:
            if cell.end - cell.start >= _PROSE_CELL:
                yield from self._cut(Block(cell.start, cell.end, Role.TABLE))


_sources: WeakKeyDictionary[Document, Source] = WeakKeyDictionary()


def source_of(document: Document) -> Source:
    """Kept for as long as the document is, since one source is checked against many drafts."""
    if document not in _sources:
        _sources[document] = Source(proxy(document))
    return _sources[document]


def decimal_mark_in(document: Document) -> str | None:
    if document.format != "csv":
        return decimal_mark_of(plain(document.text))
    cells = (document.text[cell.start : cell.end] for table in document.tables for cell in table.cells)
    return decimal_mark_of(plain("\n".join(cells)))


def dates_in(sentence: Sentence) -> tuple[Quantity, ...]:
    return tuple(quantity for quantity in sentence.numbers.values() if quantity.when)
