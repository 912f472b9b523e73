"""A sentence as words and quantities, and each quantity with the words that belong to it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from uradori.checking.grammar.attachment import attachment
from uradori.checking.grammar.stretches import head_of
from uradori.checking.grammar.weights import LOOSE
from uradori.checking.languages import english, japanese
from uradori.checking.languages.words import CONTENT, Part, Word
from uradori.checking.quantities import read_quantities
from uradori.checking.quantities.figures import as_amount
from uradori.checking.quantities.model import Form, Quantity, When
from uradori.checking.reading import Reading
from uradori.documents.model import Span

_JAPANESE = re.compile(rf"[{japanese.LETTERS}]+")

# "precision=0.71 recall=0.87": the next label says nothing of the value before it, so a gap between pairs is a break.
_PAIR = re.compile(
    r"([^\W\d][\w)\]]{0,40} ?[=:] ?[-+]?[\d.,]{0,30}\d(?:[eE][-+]?\d+)?(?: ?%|[a-z]{1,2})?)\s"
    r"(?=[\s|/-]{0,20}[^\W\d][\w()@-]{0,40}(?: [^\W\d][\w()]{0,40}){0,2} ?[=:] ?[-+.]?\d)"
)


@dataclass(frozen=True, eq=False)
class Sentence:
    reading: Reading
    words: tuple[Word, ...]
    numbers: Mapping[int, Quantity]  # by the index of their word
    _mentions: dict[int, "Mention"] = field(default_factory=dict, init=False)

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(terms_of((word, 1.0) for word in self.words))

    def mention_at(self, at: int) -> "Mention":
        if at not in self._mentions:
            self._mentions[at] = self.mention(at, frozenset())
        return self._mentions[at]

    def mention(self, at: int, labels: frozenset[int]) -> "Mention":
        """The quantity at a word, where `labels` are numbers that only name something, as in "age 3"."""
        values = {index: quantity for index, quantity in self.numbers.items() if index == at or index not in labels}
        return Mention(self, at, tuple(attachment(self.words, values, at)))


@dataclass(frozen=True, eq=False)
class Mention:
    sentence: Sentence
    at: int
    weights: tuple[float, ...]  # for each word, how firmly it belongs to this quantity

    @property
    def quantity(self) -> Quantity:
        return self.sentence.numbers[self.at]

    @property
    def words(self) -> tuple[Word, ...]:
        return self.sentence.words

    @property
    def span(self) -> Span:
        return self.sentence.reading.original(self.quantity.start, self.quantity.end)

    @property
    def text(self) -> str:
        """As it reads, with words such as "about"."""
        return " ".join(self.sentence.reading.text[slice(*self.quantity.outer)].split())

    @cached_property
    def terms(self) -> dict[str, float]:
        return terms_of(zip(self.words, self.weights, strict=True))

    @cached_property
    def head(self) -> tuple[Word, ...]:
        """What it counts: the "corners" of "17 corners"."""
        return tuple(self.words[index] for index in head_of(self.words, self.sentence.numbers, self.at))

    @property
    def unit_words(self) -> list[Word]:
        """The "minutes" of "30 minutes", which may be a column's name."""
        if self.quantity.unit is None:
            return []
        words = _words(self.sentence.reading.text, self.quantity.start, self.quantity.end)
        return [word for word in words if word.part in CONTENT and not any(map(str.isdigit, word.text))]

    def attached(self, at_least: float) -> Iterator[tuple[int, Word]]:
        return ((index, word) for index, word in enumerate(self.words) if self.weights[index] >= at_least)

    def has(self, concept: str, at_least: float) -> bool:
        return self.terms.get(f"={concept}", 0) >= at_least

    def between(self, at: int) -> tuple[Word, ...]:
        """The words that part another word from this quantity."""
        return self.words[min(at, self.at) + 1 : max(at, self.at)]

    def dates(self, at_least: float) -> list[Quantity]:
        """The dates that belong to it most firmly."""
        numbers = self.sentence.numbers
        found = {index: self.weights[index] for index in numbers if numbers[index].when and index != self.at}
        floor = max(at_least, 0.8 * max(found.values(), default=0))
        return [numbers[index] for index, weight in found.items() if weight >= floor]


def analyse(reading: Reading, decimal_mark: str | None, dates: Sequence[Quantity] = ()) -> Sentence:
    """`dates` are words such as "last year", with what they mean here."""
    if "=" in reading.text or ":" in reading.text:
        reading = replace(reading, text=_PAIR.sub(r"\1,", reading.text))
    return sentence_of(reading, [*read_quantities(reading.text, decimal_mark), *dates])


def sentence_of(reading: Reading, quantities: Iterable[Quantity]) -> Sentence:
    text = reading.text
    words: list[Word] = []
    numbers: dict[int, Quantity] = {}
    at = 0
    for quantity in _unranged(text, _with_ratios(text, sorted(quantities, key=lambda quantity: quantity.start))):
        is_label = quantity.form is Form.LABEL or text[: quantity.start].endswith("@")  # recall@20
        if quantity.start < at or (is_label and not japanese.is_article(text, quantity.start)):
            continue
        if japanese.is_per_one(text, quantity.start):
            continue
        if quantity.range_end != 2:
            words += _words(text, at, max(at, quantity.outer[0]))
        at = max(quantity.end, quantity.outer[1] if quantity.range_end != 1 else 0)
        if words and words[-1].is_in("amount_verbs"):
            quantity = as_amount(quantity)
        if not is_label:
            numbers[len(words)] = quantity
            words.append(
                Word(quantity.start, quantity.end, text[quantity.start : quantity.end], Part.NUMBER, keys_of(quantity))
            )
    words += _words(text, at, len(text))
    return Sentence(reading, tuple(english.settled(words)), numbers)


def _with_ratios(text: str, quantities: Sequence[Quantity]) -> list[Quantity]:
    """ "One in five" is one quantity, a fifth."""
    joined: list[Quantity] = []
    for whole in quantities:
        part = joined[-1] if joined else None
        is_ratio = (
            part
            and text[part.end : whole.start] in (" in ", "-in-")
            and part.is_of_a_kind_with(whole)
            and not whole.unit
        )
        fraction = read_quantities(f"{part.value}/{whole.value}") if part and is_ratio else []
        if part and len(fraction) == 1 and fraction[0].fraction:
            joined[-1] = replace(
                fraction[0], start=part.start, end=whole.end, outer=(part.outer[0], whole.outer[1]), bound=part.bound
            )
        else:
            joined.append(whole)
    return joined


def _unranged(text: str, quantities: Sequence[Quantity]) -> Iterator[Quantity]:
    """ "Rose from 3 to 5" gives two levels, where "ranged from 3 to 5" gives one range."""
    moves = False
    for quantity, following in zip(quantities, [*quantities[1:], None], strict=False):
        if quantity.range_end == 1 and following is not None:
            before = list(_words(text, max(0, quantity.outer[0] - 30), quantity.outer[0]))[-3:]
            is_from = (
                any(word.is_in("from_markers") for word in before[-1:])
                and " to " in text[quantity.end : following.start]
            )
            moves = is_from and not any(word.is_in("range_words") for word in before)
            moves = moves or japanese.is_movement(text, quantity.end, following.end)
        yield replace(quantity, range_end=0) if moves and quantity.range_end and not quantity.when else quantity


def with_quantities(sentence: Sentence, changed: Mapping[int, Quantity]) -> Sentence:
    words = [replace(w, keys=keys_of(changed[at])) if at in changed else w for at, w in enumerate(sentence.words)]
    return Sentence(sentence.reading, tuple(words), {**sentence.numbers, **changed})


def keys_of(quantity: Quantity) -> tuple[str, ...]:
    return date_keys(quantity.when) if quantity.when else (f"#{quantity.value.normalize():f}",)


def date_keys(when: When) -> tuple[str, ...]:
    parts = {"#": when.year, "#month": when.month, "#day": when.day, "#quarter": when.quarter}
    return tuple(f"{name}{value}" for name, value in parts.items() if value is not None) or ("#",)


def terms_of(weighted: Iterable[tuple[Word, float]]) -> dict[str, float]:
    """Keys and concepts, each with the greatest weight of a word that has it."""
    terms: dict[str, float] = {}
    for word, weight in weighted:
        keys = (
            [*word.keys, *japanese.characters(word.text), *filter(None, [word.compound])]
            if word.part in CONTENT
            else []
        )
        for key in [*keys, f"={word.concept}"] if word.concept else keys:
            if weight > terms.get(key, 0):
                terms[key] = weight
    return terms


def strength(word: Word, terms: Mapping[str, float]) -> float:
    """How firmly `terms` hold a word, or a synonym of it."""
    itself = sum(terms.get(key, 0) for key in word.keys) / len(word.keys)
    return max(itself, terms.get(word.compound, 0), 0.95 * terms.get(f"={word.concept}", 0))


def holds_any(terms: Mapping[str, float], words: Iterable[Word], at_least: float = LOOSE) -> bool:
    return any(strength(word, terms) >= at_least for word in words)


def _words(text: str, start: int, end: int) -> Iterator[Word]:
    for run in _JAPANESE.finditer(text, start, end):
        yield from english.words(text, start, run.start())
        yield from japanese.words(text, run.start(), run.end())
        start = run.end()
    yield from english.words(text, start, end)
