"""Which rows and columns of a table a sentence names."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from uradori.checking.grammar.clauses import names
from uradori.checking.grammar.sentence import Sentence, holds_any, strength, terms_of
from uradori.checking.grammar.weights import FAINT, LOOSE
from uradori.checking.languages.words import Part, Word
from uradori.checking.numbers.calendar import covers
from uradori.checking.numbers.tables.grid import Grid, Label
from uradori.checking.quantities import read_unit_line

_CLEARLY_FIRMER = 0.12
_MANY_ROWS = 400


@dataclass(frozen=True, slots=True)
class Naming:
    """How a sentence names one row or one column."""

    used: frozenset[tuple[tuple[str, ...], float]]  # the labels' words that it has, each with its firmness
    labels: tuple[Label, ...]  # those that it names
    is_whole: bool  # no word that sets this row or column apart is left unsaid
    is_generic: bool  # "Value", "Total" or no label at all: there is nothing to name

    def beats(self, other: "Naming") -> bool:
        mine, theirs = self.used - other.used, other.used - self.used
        if not mine and not theirs:
            return self.is_whole and not other.is_whole
        return _firmest(mine) >= _firmest(theirs) + _CLEARLY_FIRMER


class Namer:
    def __init__(self, grid: Grid, sentence: Sentence, terms: Mapping[str, float]) -> None:
        self._grid = grid
        self._sentence = sentence
        self._terms = terms
        self._names = [sentence.words[name.start : name.stop] for name in names(sentence.words)]
        self._uses = Counter(key for word in sentence.words for key in (*word.keys, f"={word.concept}"))
        self._dates = [quantity.when for quantity in sentence.numbers.values() if quantity.when]
        self._known: dict[Sentence, tuple[dict[tuple[str, ...], float], bool, bool]] = {}

    def columns(self) -> dict[int, Naming]:
        return {column: self.naming(self._grid.column_labels(column)) for column in self._grid.columns}

    def rows(self, column: int) -> dict[int, Naming]:
        """The named rows; in a table of one row, that one."""
        grid = self._grid
        hits = Counter(row for key, weight in self._terms.items() if weight >= LOOSE for row in grid.rows_with({key}))
        most = max(hits.values(), default=0)
        rows = [row for row, count in hits.items() if len(hits) <= _MANY_ROWS or count == most]
        found = {row: self.naming(grid.row_labels(row, column)) for row in sorted(rows)[: 5 * _MANY_ROWS]}
        named = {row: naming for row, naming in found.items() if any(not label.is_section for label in naming.labels)}
        return named or self._unnamed_rows(column)

    def without(self, taken: Naming) -> "Namer":
        """For the rows, once a column has taken its words: one "total" names one of the two."""
        used = {keys for keys, _ in taken.used}
        words = [
            word for label in taken.labels for word in label.words if word.keys in used and word.part is not Part.NUMBER
        ]
        spent = {key for word in words for key in (*word.keys, f"={word.concept}") if self._uses[key] == 1}
        return Namer(
            self._grid, self._sentence, {key: weight for key, weight in self._terms.items() if key not in spent}
        )

    def naming(self, labels: Sequence[Label]) -> Naming:
        used: dict[tuple[str, ...], float] = {}
        named: list[Label] = []
        is_whole = True
        for label in labels:
            words, is_named, is_complete = self._of(label)
            is_whole = is_whole and is_complete
            # The words that name a section cannot name one of its rows as well.
            is_spent = any(each.is_section for each in named) and all(
                keys in used and self._uses[keys[0]] < 2 for keys in words
            )
            if is_named and not is_spent:
                named.append(label)
                used |= words
        is_generic = not any(required_words(label) for label in labels)
        return Naming(frozenset(used.items()), tuple(named), is_whole, is_generic)

    def _unnamed_rows(self, column: int) -> dict[int, Naming]:
        """A sentence that names no row speaks of the only one, or of the total."""
        rows = self._grid.rows
        ends = {row: self.naming(self._grid.row_labels(row, column)) for row in [*rows[:1], *rows[-1:]]}
        return {
            row: naming
            for row, naming in ends.items()
            if len(rows) == 1 or is_total(self._grid.row_labels(row, column))
        }

    def _of(self, label: Label) -> tuple[dict[tuple[str, ...], float], bool, bool]:
        if label.sentence not in self._known:
            held = {word: strength(word, self._terms) for word in label.words if self._is_used(word, label)}
            required = required_words(label)
            missing = [word for word in required if word not in held]
            is_named = max(held.values(), default=0) >= LOOSE and self._is_enough(required, missing)
            self._known[label.sentence] = {word.keys: round(s, 2) for word, s in held.items()}, is_named, not missing
        return self._known[label.sentence]

    def _is_used(self, word: Word, label: Label) -> bool:
        if word.part is Part.NUMBER:
            when = label.sentence.numbers[label.sentence.words.index(word)].when
            same = (
                when is None
                or any(covers(when, date) and when.years == date.years for date in self._dates)
                or not self._dates
            )
            return same and all(self._terms.get(key, 0) >= FAINT for key in word.keys)
        present = sum(self._terms.get(key, 0) >= FAINT for key in word.keys) / len(word.keys)
        return present >= 0.75 or self._terms.get(f"={word.concept}", 0) >= FAINT

    def _is_enough(self, required: Sequence[Word], missing: Sequence[Word]) -> bool:
        if any(word.part in (Part.NUMBER, Part.NEGATION) for word in missing):
            return False
        if 2 * len(missing) < len(required) or not missing:
            return True
        # A person or a firm goes by a part of the name; New Mexico and West Virginia do not.
        spelled = terms_of((word, 1.0) for word in required)
        by_name = any(
            all(strength(word, spelled) or word.concept for word in name) and holds_any(spelled, name)
            for name in self._names
        )
        return by_name and all(word.part is Part.NAME and not word.concept for word in missing)


def undominated(namings: Mapping[int, Naming]) -> list[int]:
    kinds = {(naming.used, naming.is_whole): naming for naming in namings.values()}
    best = {kind for kind, naming in kinds.items() if not any(other.beats(naming) for other in kinds.values())}
    return [place for place, naming in namings.items() if (naming.used, naming.is_whole) in best]


def is_total(labels: Iterable[Label]) -> bool:
    words = [
        word
        for label in labels
        if not label.is_section
        for word in label.sentence.words
        if word.part is not Part.NUMBER
    ]
    return bool(words) and all(word.concept == "total" or word.is_in("whole_words") for word in words)


def required_words(label: Label) -> list[Word]:
    """The words of a label without which it is not named: not its unit, its brackets or its filler."""
    depth, found = 0, []
    for word in label.sentence.words:
        depth = max(0, depth + (word.part is Part.OPEN) - (word.part is Part.CLOSE))
        if not depth and word in label.words and not _is_filler(word.text.lower(), word.concept):
            found.append(word)
    found = [word for word in found if not word.is_in("generic_labels")]
    heavy = [word for word in found if word.part is not Part.LIGHT or word.text == "New"]
    return heavy or found


@lru_cache(maxsize=50_000)
def _is_filler(text: str, concept: str) -> bool:
    if concept in ("total", "share"):
        return True
    line = read_unit_line(f"({text})")
    return not concept and (
        line.scale != 1 or (line.unit is not None and line.unit.dimension.split(":")[0] not in ("duration", "count"))
    )


def _firmest(used: Iterable[tuple[tuple[str, ...], float]]) -> float:
    return max((weight for _, weight in used), default=0)
