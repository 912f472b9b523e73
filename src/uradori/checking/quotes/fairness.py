"""Whether words that a source does hold were cut out of it fairly."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from uradori.checking.cues import any_cue, cues
from uradori.checking.quotes.passages import Passage
from uradori.checking.quotes.tokens import Token, is_number, is_unspaced, keys_of, negations_in, spelled, words_of
from uradori.checking.quotes.wording import Change
from uradori.core.claims import Reason

LONGEST_OMISSION = 500  # characters
_NEGATION_REACH = 6  # words
_STOPS = frozenset(".!?")
_PAUSES = _STOPS | frozenset(",;:-()")
_JOINS_NUMBERS = frozenset("-~/:×^")
_SIGNS = frozenset("△▲±")
_SCALE = re.compile(any_cue("scales"))
_DENIED_AFTER = re.compile(
    rf"[ぁ-ん]{{0,6}}?{any_cue('negations')}(?<=[ぁ-ん])|{any_cue('denials_after')}[^,.]{{0,8}}?{any_cue('negations')}"
)


@dataclass(frozen=True, slots=True)
class Flaw:
    reason: Reason
    note: str


def cut_before(tokens: Sequence[Token], first: int) -> Flaw | None:
    """A run that begins inside a number or a word."""
    if first == 0:
        return None
    before, opening = tokens[first - 1], tokens[first]
    earlier = tokens[first - 2] if first > 1 else None
    touches = before.end == opening.start
    joined = earlier is not None and is_number(earlier) and before.key in _JOINS_NUMBERS
    one_number = is_number(before) and (touches or _continues(before, opening) or before.kind == "word")
    if is_number(opening) and (joined or one_number or before.key in _SIGNS or (touches and before.key in "-<>≤≥")):
        is_dash = before.text in ("—", "--") and not joined
        return None if is_dash else _cut(Reason.DIFFERENT_WORDING, tokens[max(0, first - 2) : first + 2])
    if opening.kind == "mark" and touches and before.key == "-" and before.text != "—" and opening.key in "$€£¥":
        return _cut(Reason.DIFFERENT_WORDING, tokens[first - 1 : first + 2])
    if touches and before.key in cues("negative_prefixes"):
        return _cut(Reason.DIFFERENT_WORDING, tokens[first - 1 : first + 2])
    if _one_word(before, opening) or (earlier is not None and _hyphenated(earlier, before, opening)):
        return _cut(Reason.OTHER_CONTEXT, tokens[max(0, first - 2) : first + 1])
    return None


def cut_after(tokens: Sequence[Token], last: int) -> Flaw | None:
    """A run that ends inside a number or a word."""
    if last >= len(tokens):
        return None
    closing, after = tokens[last - 1], tokens[last]
    later = tokens[last + 1] if last + 1 < len(tokens) else None
    joined = later is not None and is_number(later) and after.key in _JOINS_NUMBERS and after.text not in ("—", "--")
    scaled = _SCALE.match(spelled(tokens[last : last + 3]))
    if is_number(closing) and (joined or scaled or _continues(closing, after)):
        return _cut(Reason.DIFFERENT_WORDING, tokens[last - 1 : last + 2])
    if _one_word(closing, after) or (later is not None and _hyphenated(closing, after, later)):
        return _cut(Reason.OTHER_CONTEXT, tokens[last - 1 : last + 2])
    return None


def negation_cut_off(passage: Passage, first: int, last: int) -> Flaw | None:
    """A quotation that leaves out the "not" that governs it."""
    tokens = passage.tokens
    start = first
    while start > max(0, first - _NEGATION_REACH) and not _opens_clause(passage, start):
        start -= 1
    before = [token for token in tokens[start:first] if not is_unspaced(token)]
    denied_before = negations_in([*before, tokens[first]]) > negations_in([tokens[first]])
    after = [] if passage.parts_blocks(last) else tokens[last : last + 20]
    if after and is_unspaced(after[0]):
        denial = _DENIED_AFTER.match("".join(keys_of(after)))
        denied_after = denial is not None and negations_in(tokens[last - 1 : last + len(denial[0]) + 2]) > 0
    else:
        denied_after = bool(after) and after[0].key in ("not", "never") and negations_in(after[:2]) > 0
    if not (denied_before or denied_after):
        return None
    whole = tokens[start if denied_before else first : last + (10 if denied_after else 0)]
    return Flaw(Reason.OTHER_CONTEXT, f"The quote leaves out a negation: the source has “{_brief(whole)}”.")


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
    following = passage.tokens[end : end + 2]
    if (any(map(is_number, dropped[:2])) and any(map(is_number, following))) or (
        is_number(passage.tokens[start - 1]) and dropped[0].kind != "mark" and any(map(is_number, dropped))
    ):
        return Flaw(Reason.OTHER_CONTEXT, f"The ellipsis moves a number: it leaves out “{_brief(dropped)}”.")
    crosses = any(_ends_statement(passage, index) for index in range(start + 1, end + 1))
    if crosses and not (_ends_statement(passage, end) or _joins_clauses(passage, start, end)):
        return Flaw(Reason.OTHER_CONTEXT, f"The ellipsis joins two statements: it leaves out “{_brief(dropped)}”.")
    return None


def unfair_bracket(written: Sequence[Token], replaced: Sequence[Token]) -> Flaw | None:
    """Brackets may add a gloss, name what a pronoun means or change a word's form, and no more."""
    written, replaced = words_of(written), words_of(replaced)
    if replaced:
        note = f"The quote has “[{spelled(written)}]” where the source has “{_brief(replaced)}”."
    else:
        note = f"The quote adds “[{spelled(written)}]”, which the source does not say there."
    if negations_in(written) != negations_in(replaced):
        return Flaw(Reason.DIFFERENT_WORDING, note)
    numbers = [keys_of([token for token in side if is_number(token)]) for side in (written, replaced)]
    if numbers[0] != numbers[1]:
        return Flaw(Reason.DIFFERENT_WORDING if numbers[1] else Reason.OTHER_CONTEXT, note)
    refers = len(replaced) == 2 and replaced[0].key in cues("determiners")
    if refers or "".join(keys_of(replaced)) in cues("pronouns"):
        return None
    named = replaced[1:] if len(replaced) > 1 and replaced[0].key in cues("articles") else replaced
    kept = all(any(_same_word(token, own) for own in written) for token in named)
    return None if kept else Flaw(Reason.OTHER_CONTEXT, note)


def is_clause_edge(passage: Passage, index: int) -> bool:
    """Whether a clause ends or begins just before `tokens[index]`."""
    return passage.parts_blocks(index) or any(token.key in _PAUSES for token in passage.tokens[index - 1 : index + 1])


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
    pauses = [index for index, token in enumerate(rest) if token.key in _PAUSES]
    adjoining = not pauses or negations_in(rest[: pauses[0]]) or negations_in(rest[pauses[-1] :])
    reason = Reason.DIFFERENT_WORDING if adjoining else Reason.OTHER_CONTEXT
    return Flaw(reason, f"The ellipsis drops a negation: it leaves out “{_brief(dropped)}”.")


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
    return passage.tokens[start].key in _PAUSES and _opens_clause(passage, end)


def _opens_clause(passage: Passage, index: int) -> bool:
    before = passage.tokens[index - 1]
    is_hyphen = before.text == "-" and before.end == passage.tokens[index].start
    return (
        (before.key in _PAUSES and not is_hyphen) or before.key in cues("conjunctions") or passage.parts_blocks(index)
    )


def _continues(number: Token, following: Token) -> bool:
    """2 000, 1億 2000万, twenty five."""
    grouped = number.key.isdigit() and re.match(r"\d{3}(?!\d)", following.key) and len(number.key) < 4
    spoken = number.kind == following.kind == "word" and is_number(following)
    return bool(grouped) or spoken or (following.kind == "number" and number.end == following.start)


def _one_word(left: Token, right: Token) -> bool:
    """B12, 5mg."""
    spaced = not is_unspaced(left) and not is_unspaced(right)
    return spaced and left.end == right.start and {left.kind, right.kind} == {"word", "number"} and right.key != "'s"


def _hyphenated(left: Token, hyphen: Token, right: Token) -> bool:
    return hyphen.text == "-" and left.end == hyphen.start and "mark" not in (left.kind, right.kind)


def _cut(reason: Reason, whole: Sequence[Token]) -> Flaw:
    return Flaw(reason, f"The quote cuts a word or a number short: the source has “{spelled(whole)}”.")


def _brief(tokens: Sequence[Token]) -> str:
    text = spelled(tokens)
    return text if len(text) <= 160 else f"{text[:80]} … {text[-80:]}"
