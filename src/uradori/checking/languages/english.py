"""English words: stems, names, and the phrases that stand for a concept."""

import re
import threading
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cache, lru_cache
from itertools import pairwise

import Stemmer

from uradori.checking.languages import concept_phrases, vocabulary, word_list
from uradori.checking.languages.words import PUNCTUATION, SUBSTANCE, Part, Word
from uradori.checking.quantities.model import Form, Quantity, When

_LETTER = r"A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0370-\u052f\uac00-\ud7af"
CAMEL = r"(?:[A-Z][a-z]{2,}|[a-z]{3,})(?=[A-Z][a-z]{2})"  # the first word of bodyMass, as data files name things
_WORD = rf"(?:[A-Z]\.)+[A-Z](?![a-z])|{CAMEL}|[{_LETTER}0-9]+(?:'(?!(?:s|t|ll|re|ve|d|m)\b)[{_LETTER}]+)*"
_TOKEN = re.compile(
    rf"[A-Za-z]+(?=n't)|n't|w/o|'(?:s|ll|re|ve|d|m)\b|[Nn]on-[A-Za-z]+|{_WORD}|--|[%&{re.escape(''.join(PUNCTUATION))}]"
)
_COMMON_ENDING = re.compile(r"...(?:ly|ing|ed|[ts]ions?|ments?|ity|ities|ness|[ae]nce|ists|ers|ants|ents|als)$")
_SYMBOLS = {"US": "usa", "%": "share"}  # which the lower-case word lists cannot tell
_STEMMER, _STEMMING = Stemmer.Stemmer("english", 0), threading.Lock()
_LONGEST_PHRASE = 4
_GRAMMAR = {
    "function_words": Part.FUNCTION,
    "prepositions": Part.PREPOSITION,
    "auxiliaries": Part.AUXILIARY,
    "pronouns": Part.PRONOUN,
    "light_words": Part.LIGHT,
    "negations": Part.NEGATION,
    "conjunctions": Part.AND,
    "contrasts": Part.CONTRAST,
}


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    with _STEMMING:  # the stemmer holds state
        return str(_STEMMER.stemWord(word.lower().replace(".", "").replace("-", "")))


def words(text: str, start: int, end: int) -> list[Word]:
    found = [_word(token) for token in _TOKEN.finditer(text, start, end)]
    for at, (first, second) in enumerate(pairwise(found)):
        if text[first.end : second.start] == "-" and first.text.isalpha() and second.text.isalpha():
            found[at : at + 2] = [replace(word, compound=stem(first.text + second.text)) for word in found[at : at + 2]]
    return list(_with_concepts(found))


def concept_of(word: str) -> str:
    return _phrases().get((word.lower(),), "")


def settled(sentence: list[Word]) -> Iterator[Word]:
    """The words of a sentence, with what only their neighbours can tell."""
    for before, word, following in zip([None, *sentence], sentence, [*sentence[1:], None], strict=False):
        if word.part is Part.NAME and not word.is_japanese and _is_common(word, before, following):
            word = replace(word, part=_part_in_lower_case(word.text.lower()))
        yield _in_company(word, before, following)


def _in_company(word: Word, before: Word | None, following: Word | None) -> Word:
    def follows(name: str) -> bool:
        return before is not None and before.is_in(name)

    if word.text.lower() in ("up", "down"):
        # "Up 5%" is a movement; "made up 5%" and "broke down" are not.
        moves = following is not None and (following.part is Part.NUMBER or following.is_in("after_up_or_down"))
        return word if moves and not follows("phrasal_verbs") else replace(word, part=Part.FUNCTION, concept="")
    if word.text in ("more", "less") and before is not None and before.text.endswith(("%", "cent")):
        return replace(word, concept="up" if word.text == "more" else "down")  # "15% less fuel"
    if (word.text == "fall" and follows("before_seasons")) or (word.concept == "forecast" and follows("hindsight")):
        return replace(word, concept="")
    if word.part is Part.NEGATION and following is not None and following.is_in("not_negated"):
        return replace(word, part=Part.FUNCTION)
    is_gerund = word.part is Part.VERB and word.text.endswith("ing")
    if is_gerund and following and following.part is Part.NOUN and (before is None or follows("before_modifiers")):
        return replace(word, part=Part.NOUN)  # "advertising revenue"
    return word


def _is_common(word: Word, before: Word | None, following: Word | None) -> bool:
    """Whether a capital comes only from the word's place in the sentence, or from an abbreviation such as GDP."""
    if following is not None and following.part is Part.NAME:
        return False
    if word.concept in word_list("en", "named_concepts"):
        return False
    if word.text.isupper():
        return bool(word.concept)
    return before is None and bool(word.concept or _COMMON_ENDING.search(word.text))


def _part_in_lower_case(word: str) -> Part:
    is_verb = word in word_list("en", "irregular_verbs") or re.search(r"\w{2}[^e]ed$|\w{3}ing$", word)
    return Part.VERB if is_verb else Part.NOUN


def _word(token: re.Match[str]) -> Word:
    text = "without" if token[0] == "w/o" else token[0]
    lower = text.lower()
    part = PUNCTUATION.get(text) or (Part.COMMA if text == "--" else _grammar().get(lower))
    # US, IT and the A of "group A" are names, whatever they spell.
    if text in ("US", "IT", "WHO", "OR") or (text == "A" and token.start() > 1):
        part = None
    if part is None:
        part = Part.NAME if text != lower else _part_in_lower_case(lower)
    return Word(token.start(), token.end(), text, part, (stem(text),), _SYMBOLS.get(text, ""))


def _with_concepts(found: list[Word]) -> Iterator[Word]:
    lower = [word.text.lower() for word in found]
    at = 0
    while at < len(found):
        for length in range(min(_LONGEST_PHRASE, len(found) - at), 0, -1):
            if concept := _phrases().get(tuple(lower[at : at + length])):
                phrase = found[at : at + length]
                # "Will" inside a sentence is a person.
                if concept == "forecast" and phrase[0].text == "Will":
                    continue
                for word in phrase:
                    part = Part.FUNCTION if word.part is Part.NEGATION and length > 1 else word.part
                    carries = word.part in SUBSTANCE or not any(other.part in SUBSTANCE for other in phrase)
                    yield replace(word, part=part, concept=concept if carries else "")
                at += length
                break
        else:
            yield found[at]
            at += 1


@cache
def _grammar() -> dict[str, Part]:
    return {
        form: part
        for name, part in _GRAMMAR.items()
        for entry in word_list("en", name)
        for form in (_forms(entry) if part in (Part.LIGHT, Part.NEGATION) else [entry])
        if form != "news"
    }


@cache
def _phrases() -> dict[tuple[str, ...], str]:
    phrases: dict[tuple[str, ...], str] = {}
    for concept, entry in concept_phrases("en"):
        *first, last = re.split(r"[ /]|(?<!non)-", entry.replace("n't", " n't"))
        for form in _forms(last):
            phrases.setdefault((*first, form), concept)
    return phrases


def _forms(entry: str) -> set[str]:
    word = entry.rstrip("+")
    consonant_y = re.search(r"[^aeiou]y$", word)
    plural = word[:-1] + "ies" if consonant_y else word + ("es" if word.endswith(("s", "sh", "ch", "x", "o")) else "s")
    if word == entry:
        return {word, plural} if len(word) > 2 else {word}
    roots = (
        {word.removesuffix("e"), word + word[-1]}
        if re.search(r"[^aeiou][aeiou][bdglmnprt]$", word)
        else {word.removesuffix("e")}
    )
    past = {word[:-1] + "ied"} if consonant_y else {root + "ed" for root in roots}
    return {word, plural, *past, *(root + "ing" for root in roots | {word})}


def months(label: str) -> Iterator[Quantity]:
    """A label that is a month's name and nothing else."""
    name = label.strip(" .").lower()
    for number, month in enumerate(vocabulary("en")["months"].split(), 1):
        if len(name) >= 3 and month.startswith(name):
            whole = (0, len(label))
            yield Quantity(*whole, whole, Decimal(number), Decimal(1), Form.DATE, when=When(month=number))
