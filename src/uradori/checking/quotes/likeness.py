"""The passage that an altered quotation was made from, and how the two differ. This never verifies."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from uradori.checking.cues import cues
from uradori.checking.quotes.fairness import Flaw
from uradori.checking.quotes.matching import Match
from uradori.checking.quotes.passages import Passage
from uradori.checking.quotes.tokens import Token, is_unspaced, keys_of, spelled, words_of
from uradori.checking.quotes.wording import as_written
from uradori.core.claims import Reason

_ALIKE = 0.6  # the share of words that an altered quotation has kept
_SLACK = 6  # words by which the passage may be longer or shorter at each end
_MOST_DIFFERENCES = 4


@dataclass(frozen=True, slots=True)
class Likeness:
    share: float
    match: Match


def likeness_in(passage: Passage, quoted: Sequence[Token]) -> Likeness | None:
    indexes = [index for index, token in enumerate(passage.tokens) if token.kind != "mark"]
    own, theirs = words_of(quoted), [passage.tokens[index] for index in indexes]
    if not own or not theirs:
        return None
    start, end = _nearest(keys_of(own), keys_of(theirs))
    blocks = SequenceMatcher(None, keys_of(own), keys_of(theirs[start:end]), autojunk=False).get_matching_blocks()
    kept = [token for block in blocks for token in own[block.a : block.a + block.size]]
    share = 2 * len(kept) / (len(own) + end - start)
    same_letters = "".join(keys_of(own)) == "".join(keys_of(theirs[start:end]))
    if not same_letters and (share < _ALIKE or not _is_telling(kept, own)):
        return None
    first, last = indexes[start], indexes[end - 1] + 1
    # A sign or a unit at either end is part of what differs.
    first -= first > 0 and quoted[0].kind == passage.tokens[first - 1].kind == "mark"
    last += last < len(passage.tokens) and quoted[-1].kind == passage.tokens[last].kind == "mark"
    source = passage.tokens[first:last]
    if same_letters and _figures(quoted) == _figures(source):
        flaw = Flaw(Reason.NOT_FOUND, f"Only punctuation or spacing differs: {_differences(quoted, source)}.")
    else:
        flaw = Flaw(Reason.DIFFERENT_WORDING, f"The quote has {_differences(quoted, source)}.")
    return Likeness(share, Match(passage.document, passage.original(first, last), flaw))


def _nearest(own: list[str], theirs: list[str]) -> tuple[int, int]:
    """The stretch of `theirs` that the fewest edits turn into `own`."""
    from rapidfuzz import fuzz
    from rapidfuzz.distance import Levenshtein

    codes = {key: chr(0x100 + index) for index, key in enumerate(dict.fromkeys(own))}
    needle, text = "".join(codes[key] for key in own), "".join(codes.get(key, " ") for key in theirs)
    found = fuzz.partial_ratio_alignment(needle, text)
    start, end = (found.dest_start, found.dest_end) if found and found.dest_end else (0, len(text))

    def cost(start: int, end: int) -> tuple[int, int, int]:
        # Of equal edits, prefer to keep words, then to see a word at either end as replaced rather than added.
        stretch = text[start:end]
        kept = sum(char != " " for char in stretch)
        return Levenshtein.distance(needle, stretch), -min(kept, len(needle)), abs(len(stretch) - len(needle))

    for _ in range(2):
        start = min(range(max(0, start - _SLACK), min(end, start + _SLACK + 1)), key=lambda at: cost(at, end))
        end = min(range(max(start + 1, end - _SLACK), min(len(text), end + _SLACK) + 1), key=lambda at: cost(start, at))
    return start, end


def _is_telling(kept: list[Token], own: list[Token]) -> bool:
    """Whether the shared words are more than any two sentences share."""
    if any(map(is_unspaced, own)):
        return sum(len(token.text) for token in kept) >= 5 and sum(not "ぁ" <= t.text <= "ん" for t in kept) >= 3
    content = [token for token in own if token.key not in cues("function_words")]
    shared = [token for token in kept if token.key not in cues("function_words")]
    nearly_all = len(kept) >= 5 or all(token in kept or token.kind == "number" for token in own)
    return (len(shared) >= 2 or (nearly_all and len(kept) >= 2)) and 2 * len(shared) >= len(content)


def _figures(tokens: Sequence[Token]) -> list[str]:
    """The numbers, and every mark that is more than punctuation."""
    return [
        token.key
        for index, token in enumerate(tokens)
        if token.kind == "number"
        or (token.kind == "mark" and token.key not in ".,;:!?-()・")
        or (
            token.kind == "mark"
            and 0 < index < len(tokens) - 1
            and tokens[index - 1].kind == tokens[index + 1].kind == "number"
        )
    ]


def _differences(quoted: Sequence[Token], source: Sequence[Token]) -> str:
    opcodes = SequenceMatcher(None, keys_of(quoted), keys_of(source), autojunk=False).get_opcodes()
    differences = []
    for tag, start, end, their_start, their_end in opcodes:
        if tag != "equal":
            # A word beside it shows where something was added or left out.
            around = 2 if is_unspaced(quoted[0]) else int(tag != "replace")
            own = spelled(quoted[max(0, start - around) : end + around])
            theirs = spelled(source[max(0, their_start - around) : their_end + around])
            differences.append(f"“{as_written(own)}” where the source has “{theirs}”")
    more = len(differences) - _MOST_DIFFERENCES
    return "; ".join(differences[:_MOST_DIFFERENCES]) + (f"; and {more} more differences" if more > 0 else "")
