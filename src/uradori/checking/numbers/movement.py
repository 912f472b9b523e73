"""Whether a number is a change or a level, and which way it went: "rose by 3%" is not "rose to 3%"."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from uradori.checking.languages import listed, word_list
from uradori.checking.languages.words import BREAKS, Part, Word

if TYPE_CHECKING:
    from uradori.checking.numbers.sentence import Mention

_DIRECTIONS = ("up", "down")
CHANGE_CONCEPTS = (*_DIRECTIONS, "change", "on-month", "on-quarter", "on-year")
_ENDS = {"to": "to", "at": "to", "from": "from", "に": "to", "へ": "to", "まで": "to", "から": "from"}


@dataclass(frozen=True, slots=True)
class Movement:
    direction: str = ""  # "up", "down" or unsaid
    is_change: bool = False
    end: str = ""  # "from" or "to", for a level at one end of a movement
    speaks_of_change: bool = False  # anywhere near, however loosely

    @property
    def sign(self) -> int:
        return -1 if self.is_change and self.direction == "down" else 1


def movement_of(mention: "Mention") -> Movement:
    loosely = any(mention.terms.get(f"={concept}", 0) >= 0.3 for concept in CHANGE_CONCEPTS)
    # Inflation is itself a rate of change, and a minus sign says that something fell.
    loosely = loosely or mention.quantity.value < 0 or any(word.keys == ("inflat",) for word in mention.words)
    moves = [
        (mention.weights[at], -abs(at - mention.at), at)
        for at, word in mention.attached(0.65)
        if word.concept in _DIRECTIONS and not _is_anothers(mention, at)
    ]
    if mention.quantity.when:
        return Movement(end=_end(mention) if _end(mention) == "from" or _marker(mention) in ("to", "まで") else "")
    if (
        not moves
        and _marker(mention) in ("to", "by")
        and any(word.keys[0] in listed("raising_verbs") for _, word in mention.attached(0.75))
    ):
        return Movement("up", _marker(mention) == "by", _end(mention), True)
    if direction := _gain_or_loss(mention):
        return Movement(direction, speaks_of_change=True)
    if not moves and mention.terms.get("=flat", 0) >= 0.65:
        return Movement("flat", speaks_of_change=loosely)
    if (
        not moves
        and _marker(mention) == "by"
        and (not mention.head or not mention.words[mention.at - 2].text.endswith(("ed", "en")))
    ):
        return Movement(is_change=True, speaks_of_change=True)
    if not moves:
        return Movement(end=_end(mention) if _marker(mention) != "at" else "", speaks_of_change=loosely)
    following = [at for *_, at in moves if at > mention.at and _is_joined(mention.words[mention.at + 1 : at], 2)]
    at = following[0] if following else max(moves)[2]
    direction = mention.words[at].concept
    if (
        mention.quantity.range_end == 0
        and (end := _end(mention))
        and not (following and mention.words[at].text.isascii())
    ):
        return Movement(direction, False, end, True)
    between = mention.words[min(at, mention.at) + 1 : max(at, mention.at)]
    governs = bool(following) or (at < mention.at and (_marker(mention) == "by" or _leads_to(between)))
    return Movement(direction if governs else "", governs, "", True)


def _is_anothers(mention: "Mention", at: int) -> bool:
    """The 減 of "12%減の340億円" and the "up" of "430, up 5%" go with the number that they touch."""
    numbers = mention.sentence.numbers
    return (
        any(other != mention.at and other in numbers and not numbers[other].when for other in (at - 1, at + 1))
        and abs(at - mention.at) > 1
    )


def _gain_or_loss(mention: "Mention") -> str:
    """ "Cut 500 jobs" counts the jobs, and goes one way, but is no change of 500 in something else."""
    if not mention.at or not mention.head or mention.quantity.unit or mention.head[0].concept in _DIRECTIONS:
        return ""
    verb = mention.words[mention.at - 1]
    if verb.keys[0] in word_list("en", "gaining_verbs"):
        return "up"
    return (
        "down"
        if verb.keys[0] in word_list("en", "losing_verbs")
        else verb.concept
        if verb.concept in _DIRECTIONS
        else ""
    )


def movement_in(labels: Mapping[str, float], negative: bool) -> Movement:
    """Of a table's cell, from the terms of its labels."""
    up, down = (labels.get(f"={direction}", 0) for direction in _DIRECTIONS)
    firmest = max(labels.get(f"={concept}", 0) for concept in CHANGE_CONCEPTS)
    direction = "down" if down > up else "up" if firmest >= 0.8 and not negative else ""
    return Movement(direction, firmest >= 0.8, "", firmest > 0 or negative)


def _marker(mention: "Mention") -> str:
    """The preposition before a number, or the particle after it."""
    words, at = mention.words, mention.at
    after = next((word for word in words[at + 1 :] if word.part is not Part.NUMBER), None)
    if after is not None and not after.text.isascii() and after.part is Part.PREPOSITION:
        return after.keys[0]
    skipped = ("a", "an", "the", "just", "only", "record", "estimated")
    before = next((w for w in reversed(words[:at]) if w.part is not Part.NUMBER and w.text not in skipped), None)
    return before.text.lower() if before is not None and before.text.isascii() else ""


def _end(mention: "Mention") -> str:
    return _ENDS.get(_marker(mention), "")


def _is_joined(between: tuple[Word, ...], most: int) -> bool:
    return len(between) <= most and not any(
        word.part in BREAKS or word.part is Part.OPEN or (word.part is Part.PREPOSITION and word.text != "の")
        for word in between
    )


def _leads_to(between: tuple[Word, ...]) -> bool:
    """ "Grew 3%", "a rise of 3%", "growth in exports was 3%", 上昇率は3%."""
    if any(word.part in BREAKS or word.part is Part.NUMBER and len(between) <= 2 for word in between):
        return False
    return len(between) <= 2 or (len(between) <= 7 and between[-1].part is Part.AUXILIARY)
