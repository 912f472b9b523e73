"""A word of a sentence, with as much grammar as it takes to tell what a number is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto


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


SUBSTANCE = frozenset({Part.NAME, Part.NOUN, Part.VERB})
CONTENT = SUBSTANCE | {Part.LIGHT, Part.NUMBER}
BREAKS = frozenset({Part.COMMA, Part.AND, Part.CONTRAST})
PUNCTUATION = {
    **dict.fromkeys(",、:—–…", Part.COMMA),
    **dict.fromkeys(";|。", Part.CONTRAST),
    **dict.fromkeys("([〔【", Part.OPEN),
    **dict.fromkeys(")]〕】", Part.CLOSE),
}


@dataclass(frozen=True, slots=True)
class Word:
    start: int
    end: int
    text: str
    part: Part
    keys: tuple[str, ...]  # what it is matched by: a stem, or a Japanese compound's pairs of characters
    concept: str = ""  # shared by its synonyms, in every language
    compound: str = ""  # the key of the hyphenated word that it is half of: fine-tuned is finetuned


def quoted(words: Sequence[Word]) -> str:
    return "“" + (" " if words[0].text.isascii() else "").join(word.text for word in words) + "”"


def governor(words: Sequence[Word], index: int) -> str:
    """The preposition before a word's phrase or the particle after it; nothing for an English subject."""
    step = (
        -1
        if words[index].text.isascii() and not any(not word.text.isascii() for word in words[index + 1 : index + 2])
        else 1
    )
    while 0 <= (index := index + step) < len(words):
        word = words[index]
        if word.part is Part.PREPOSITION:
            return word.text.lower() if word.text.isascii() else word.keys[0].replace("が", "は")
        if (
            word.text in ("and", "&")
            and index
            and words[index - 1].part is words[min(index + 1, len(words) - 1)].part is Part.NAME
        ):
            continue
        if word.part not in (Part.NAME, Part.NOUN, Part.NUMBER) and word.text not in ("the", "a", "an", "its", "their"):
            break
    return ""
