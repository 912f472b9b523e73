"""Whether a number is a change or a level, and which way it went: "rose by 3%" is not "rose to 3%"."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from uradori.checking.grammar.sentence import Mention
from uradori.checking.grammar.weights import FAINT, FIRM, NEAR, OWN
from uradori.checking.languages.words import BREAKS, Part, Word

DIRECTIONS = ("up", "down")
CHANGE_CONCEPTS = (*DIRECTIONS, "change", "on-month", "on-quarter", "on-year")


@dataclass(frozen=True, slots=True)
class Movement:
    direction: str = ""  # "up", "down", "flat" or unsaid
    is_change: bool = False
    end: str = ""  # "from" or "to", for a level at one end of a movement
    speaks_of_change: bool = False  # anywhere near, however loosely

    @property
    def sign(self) -> int:
        return -1 if self.is_change and self.direction == "down" else 1


def movement_of(mention: Mention) -> Movement:
    marker = _marker(mention)
    end = (
        "" if marker is None else "to" if marker.is_in("to_markers") else "from" if marker.is_in("from_markers") else ""
    )
    is_by = marker is not None and marker.is_in("by_markers")
    if mention.quantity.when:
        return Movement(end=end if end == "from" or (marker and marker.is_in("spans")) else "")
    if direction := _gain_or_loss(mention):
        return Movement(direction, speaks_of_change=True)
    moves = [at for at, word in mention.attached(NEAR) if word.concept in DIRECTIONS and not _is_anothers(mention, at)]
    if not moves:
        return _without_direction(mention, "" if marker and marker.text == "at" else end, is_by)
    following = [at for at in moves if at > mention.at and _is_joined(mention.between(at))]
    at = following[0] if following else max(moves, key=lambda at: (mention.weights[at], -abs(at - mention.at)))
    word = mention.words[at]
    # "To a 5% increase" is a change all the same, but 5%に上昇 is a level.
    if end and not mention.quantity.range_end and (word.is_japanese or not following):
        return Movement(word.concept, False, end, True)
    governs = bool(following) or (at < mention.at and (is_by or _leads_to(mention.between(at))))
    return Movement(word.concept if governs else "", governs, "", True)


def movement_in(labels: Mapping[str, float], is_negative: bool) -> Movement:
    """Of a table's cell, from the terms of its labels."""
    up, down = (labels.get(f"={direction}", 0) for direction in DIRECTIONS)
    firmest = max(labels.get(f"={concept}", 0) for concept in CHANGE_CONCEPTS)
    direction = "down" if down > up else "up" if firmest >= OWN and not is_negative else ""
    return Movement(direction, firmest >= OWN, "", firmest > 0 or is_negative)


def _without_direction(mention: Mention, end: str, is_by: bool) -> Movement:
    if (is_by or end == "to") and any(word.is_in("raising_verbs") for _, word in mention.attached(FIRM)):
        return Movement("up", is_by, end, True)
    # Inflation is itself a rate of change, and a minus sign says that something fell.
    loosely = any(mention.has(concept, FAINT) for concept in CHANGE_CONCEPTS) or mention.quantity.value < 0
    loosely = loosely or any(word.is_in("rates_of_change") for word in mention.words)
    if mention.has("flat", NEAR):
        return Movement("flat", speaks_of_change=loosely)
    is_agent = bool(mention.head) and mention.words[mention.at - 2].text.endswith(("ed", "en"))  # "signed by 40 states"
    if is_by and not is_agent:
        return Movement(is_change=True, speaks_of_change=True)
    return Movement(end=end, speaks_of_change=loosely)


def _marker(mention: Mention) -> Word | None:
    """The preposition before a number, or the particle after it."""
    after = next((word for word in mention.words[mention.at :] if word.part is not Part.NUMBER), None)
    if after is not None and after.is_japanese:
        return after if after.part is Part.PREPOSITION else None
    before = (word for word in reversed(mention.words[: mention.at]) if word.part is not Part.NUMBER)
    return (
        next((word for word in before if not word.is_in("before_amounts")), None)
        if not mention.words[mention.at].is_japanese
        else None
    )


def _is_anothers(mention: Mention, at: int) -> bool:
    """The 減 of "12%減の340億円" and the "up" of "430, up 5%" go with the number that they touch."""
    touched = (mention.sentence.numbers.get(other) for other in (at - 1, at + 1))
    return abs(at - mention.at) > 1 and any(quantity is not None and not quantity.when for quantity in touched)


def _gain_or_loss(mention: Mention) -> str:
    """ "Cut 500 jobs" counts the jobs, and goes one way, but is no change of 500 in something else."""
    if not mention.at or not mention.head or mention.quantity.unit or mention.head[0].concept in DIRECTIONS:
        return ""
    verb = mention.words[mention.at - 1]
    if verb.concept in DIRECTIONS:
        return verb.concept
    return "up" if verb.is_in("gaining_verbs") else "down" if verb.is_in("losing_verbs") else ""


def _is_joined(between: Sequence[Word]) -> bool:
    """ "A 3% annual rise", 3%の上昇."""
    parting = (word for word in between if word.part in {*BREAKS, Part.OPEN, Part.PREPOSITION})
    return len(between) <= 2 and all(word.is_in("possessives") for word in parting)


def _leads_to(between: Sequence[Word]) -> bool:
    """ "Grew 3%", "a rise of 3%", "growth in exports was 3%", 上昇率は3%."""
    if any(word.part in BREAKS for word in between):
        return False
    if len(between) <= 2:
        return not any(word.part is Part.NUMBER for word in between)
    return len(between) <= 7 and between[-1].part is Part.AUXILIARY
