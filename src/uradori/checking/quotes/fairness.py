"""Whether an ellipsis or a bracket leaves what the source says as it was."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from uradori.checking.cues import cues
from uradori.checking.quotes.passages import Passage
from uradori.checking.quotes.tokens import Token, is_number, is_unspaced, keys_of, negations_in, spelled, words_of
from uradori.checking.quotes.wording import Change
from uradori.core.claims import Reason

LONGEST_OMISSION = 500  # characters
_STOPS = frozenset(".!?")
PAUSES = _STOPS | frozenset(",;:-()")


@dataclass(frozen=True, slots=True)
class Flaw:
    reason: Reason
    note: str


def unfair_change(passage: Passage, change: Change, start: int, end: int) -> Flaw | None:
    """An ellipsis or a bracket in place of `tokens[start:end]` that changes what is said."""
    dropped = passage.tokens[start:end]
    if not change.omits:
        return unfair_bracket(change.words, dropped)
    if change.words and (flaw := unfair_bracket(change.words, ())):
        return flaw
    if not words_of(dropped):
        return None
    if flaw := _dropped_negation(dropped):
        return flaw
    adjoining = keys_of(list(takewhile(lambda token: token.key not in PAUSES, reversed(dropped))))
    if cues("qualifiers") & set(adjoining[:2]) or (len(adjoining) == len(dropped) and adjoining[-1] in cues("speech")):
        return Flaw(Reason.OTHER_CONTEXT, f"The ellipsis drops what qualifies the words after it: “{brief(dropped)}”.")
    following = passage.tokens[end : end + 2]
    if (any(map(is_number, dropped[:2])) and any(map(is_number, following))) or (
        is_number(passage.tokens[start - 1]) and dropped[0].kind != "mark" and any(map(is_number, dropped))
    ):
        return Flaw(Reason.OTHER_CONTEXT, f"The ellipsis moves a number: it leaves out “{brief(dropped)}”.")
    crosses = any(_ends_statement(passage, index) for index in range(start + 1, end + 1))
    if crosses and not (_ends_statement(passage, end) or _joins_clauses(passage, start, end)):
        return Flaw(Reason.OTHER_CONTEXT, f"The ellipsis joins two statements: it leaves out “{brief(dropped)}”.")
    return None


def unfair_bracket(written: Sequence[Token], replaced: Sequence[Token]) -> Flaw | None:
    """Brackets may add a gloss, name what a pronoun means or change a word's form, and no more."""
    written, replaced = words_of(written), words_of(replaced)
    if replaced:
        note = f"The quote has “[{spelled(written)}]” where the source has “{brief(replaced)}”."
    else:
        note = f"The quote adds “[{spelled(written)}]”, which the source does not say there."
    if negations_in(written) != negations_in(replaced):
        return Flaw(Reason.DIFFERENT_WORDING, note)
    numbers = [keys_of([token for token in side if is_number(token)]) for side in (written, replaced)]
    if numbers[0] != numbers[1]:
        return Flaw(Reason.DIFFERENT_WORDING if numbers[1] else Reason.OTHER_CONTEXT, note)
    if cues("qualifiers") & (set(keys_of(written)) - set(keys_of(replaced))):
        return Flaw(Reason.OTHER_CONTEXT, note)
    is_name = any(token.text[0].isupper() for token in written)
    refers = is_name and len(replaced) == 2 and replaced[0].key in cues("determiners")
    if refers or "".join(keys_of(replaced)) in cues("pronouns"):
        return None
    named = replaced[1:] if len(replaced) > 1 and replaced[0].key in cues("articles") else replaced
    kept = all(any(_same_word(token, own) for own in written) for token in named)
    return None if kept else Flaw(Reason.OTHER_CONTEXT, note)


def is_clause_edge(passage: Passage, index: int) -> bool:
    """Whether a clause ends or begins just before `tokens[index]`."""
    return passage.parts_blocks(index) or any(token.key in PAUSES for token in passage.tokens[index - 1 : index + 1])


def _same_word(one: Token, other: Token) -> bool:
    if any({one.key, other.key} <= cues(verb) for verb in ("forms_of_be", "forms_of_have")):
        return True
    stems = [{key, *(key.removesuffix(ending) for ending in cues("endings"))} for key in (one.key, other.key)]
    return one.key == other.key or any(len(stem) > 2 for stem in stems[0] & stems[1])


def _dropped_negation(dropped: Sequence[Token]) -> Flaw | None:
    """Whole sentences and asides may go with their negations. The rest belongs to words that were kept."""
    stops = [index for index, token in enumerate(dropped) if token.key in _STOPS]
    rest = [*dropped[: stops[0] + 1], *dropped[stops[-1] + 1 :]] if stops else list(dropped)
    edges = rest[0].key + rest[-1].key
    is_aside = edges == "()" or (edges == ",," and len(rest) > 2 and rest[1].key in cues("asides"))
    if (is_aside and rest[-1].key not in keys_of(rest[1:-1])) or not negations_in(rest):
        return None
    pauses = [index for index, token in enumerate(rest) if token.key in PAUSES]
    adjoining = not pauses or negations_in(rest[: pauses[0]]) or negations_in(rest[pauses[-1] :])
    reason = Reason.DIFFERENT_WORDING if adjoining else Reason.OTHER_CONTEXT
    return Flaw(reason, f"The ellipsis drops a negation: it leaves out “{brief(dropped)}”.")


def _ends_statement(passage: Passage, index: int) -> bool:
    """Whether a sentence, or one side of a contrast, ends just before `tokens[index]`."""
    before, token = passage.tokens[index - 1], passage.tokens[index]
    if before.key in _STOPS:
        return not token.text[0].islower() and (token.start > before.end or is_unspaced(token) or before.text == "。")
    behind = "".join(keys_of(passage.tokens[max(0, index - 4) : index]))
    unspaced = tuple(word for word in cues("contrasts") if not word.isascii())
    contrast = before.key in cues("contrasts") or behind.rstrip(",").endswith(unspaced) or behind.endswith("が,")
    return before.key == ";" or contrast or passage.parts_blocks(index)


def _joins_clauses(passage: Passage, start: int, end: int) -> bool:
    """Whether an ellipsis runs from the end of one clause to the beginning of another."""
    return passage.tokens[start].key in PAUSES and opens_clause(passage, end)


def opens_clause(passage: Passage, index: int) -> bool:
    before = passage.tokens[index - 1]
    is_hyphen = before.text == "-" and before.end == passage.tokens[index].start
    return (before.key in PAUSES and not is_hyphen) or before.key in cues("conjunctions") or passage.parts_blocks(index)


def brief(tokens: Sequence[Token]) -> str:
    text = spelled(tokens)
    return text if len(text) <= 160 else f"{text[:80]} … {text[-80:]}"
