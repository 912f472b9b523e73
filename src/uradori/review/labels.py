"""Values that code printed or wrote under a label, by which a sentence that names one can be held to it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from uradori.documents.model import Document

_VALUE = r"[-+]?[\d,]*\.?\d+(?:[eE][-+]?\d+)?%?"
_LINE = re.compile(rf"(?:^|(?<=\d )|(?<=\d, ))([^:=|\n]{{2,80}})[:=] *({_VALUE})(?=[, ]|$)", re.MULTILINE)
_WORD = re.compile(r"[a-z]{2,}|\d+|[一-龥々]{1,2}|[ァ-ヶー]+")
_IDLE = frozenset(["of", "the", "in", "for", "and", "per", "by", "at", "is", "was", "were", "are", "it"])
_MOST_CELLS = 2000


@dataclass(frozen=True, slots=True)
class Labelled:
    label: str
    value: str
    source: str

    @property
    def words(self) -> frozenset[str]:
        return words_of(re.sub(r"\([^()]*\)", "", self.label))

    def is_named_in(self, sentence: str) -> bool:
        own = words_of(sentence)
        return bool(self.words) and all(word in own if word.isascii() else word in sentence for word in self.words)


def labelled_in(documents: Sequence[Document]) -> Iterator[Labelled]:
    for document in documents:
        text = document.text
        yield from (Labelled(label.strip(), value, document.name) for label, value in _LINE.findall(text))
        for table in (each for each in document.tables if each.header_rows == 1 and len(each.cells) <= _MOST_CELLS):
            cells = {(cell.row, cell.column): text[cell.start : cell.end].strip() for cell in table.cells}
            for (row, column), value in cells.items():
                is_diagonal = cells.get((row, 0)) == cells.get((0, column))
                if row and column and not is_diagonal and re.fullmatch(_VALUE, value):
                    yield Labelled(f"{cells.get((row, 0), '')} · {cells.get((0, column), '')}", value, document.name)


def words_of(text: str) -> frozenset[str]:
    found = _WORD.findall(unicodedata.normalize("NFKC", text).lower().replace("average", "mean"))
    return frozenset(word.removesuffix("s") for word in found if word not in _IDLE)
