"""A word of a sentence, with as much grammar as it takes to tell what a number is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from uradori.checking.languages import listed


class Part(Enum):
    NUMBER = auto()
    NAME = auto()
    NOUN = auto()  # any word of substance that is not known to be something else
    VERB = auto()
    LIGHT = auto()  # says little: "reported", "figure"
    NEGATION = auto()
    PRONOUN = auto()
    AUXILIARY = auto()
    PREPOSITION = auto()  # or a Japanese particle
    FUNCTION = auto()
    COMMA = auto()
    AND = auto()
    CONTRAST = auto()  # what follows speaks of something else: ";", "whereas"
    OPEN = auto()
    CLOSE = auto()


NOMINAL = frozenset({Part.NAME, Part.NOUN})
SUBSTANCE = NOMINAL | {Part.VERB}
CONTENT = SUBSTANCE | {Part.LIGHT, Part.NUMBER}
BREAKS = frozenset({Part.COMMA, Part.AND, Part.CONTRAST})
PUNCTUATION = {
    **dict.fromkeys(",、:—–…", Part.COMMA),
    **dict.fromkeys(";|。", Part.CONTRAST),
    **dict.fromkeys("([〔【", Part.OPEN),
    **dict.fromkeys(")]〕】", Part.CLOSE),
}
TOPIC = "は"  # the particle of a Japanese subject; が counts as it


@dataclass(frozen=True, slots=True)
class Word:
    start: int
    end: int
    text: str
    part: Part
    keys: tuple[str, ...]  # what it is matched by: a stem, or a Japanese compound's pairs of characters
    concept: str = ""  # shared by its synonyms, in every language
    compound: str = ""  # the key of the hyphenated word that it is half of: fine-tuned is finetuned

    @property
    def is_japanese(self) -> bool:
        return self.text[-1] >= "\u3000"

    def is_in(self, word_list: str) -> bool:
        return self.text.lower() in listed(word_list) or (self.keys[0] in listed(word_list) and len(self.keys) == 1)

    def is_like(self, other: "Word") -> bool:
        return self.keys == other.keys or (self.concept != "" and self.concept == other.concept)


def quoted(words: Sequence[Word]) -> str:
    return "“" + ("" if words[0].is_japanese else " ").join(word.text for word in words) + "”"


def governor(words: Sequence[Word], at: int) -> str:
    """The preposition before a word's phrase or the particle after it; nothing for an English subject."""
    is_japanese = any(word.is_japanese for word in words[at : at + 2])
    for index in range(at + 1, len(words)) if is_japanese else range(at - 1, -1, -1):
        word = words[index]
        if word.part is Part.PREPOSITION:
            return word.keys[0].replace("が", TOPIC) if word.is_japanese else word.text.lower()
        joins_names = (
            word.part is Part.AND and [w.part for w in words[max(0, index - 1) : index + 2 : 2]] == [Part.NAME] * 2
        )
        is_determiner = word.is_in("determiners") and not word.is_in("possessives")
        if not (word.part in NOMINAL or word.part is Part.NUMBER or is_determiner or (joins_names and not is_japanese)):
            break
    return ""
