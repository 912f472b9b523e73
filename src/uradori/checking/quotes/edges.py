"""Whether a quotation begins and ends at a fair place: not inside a number or a word, nor just beside a "not"."""

import re
from collections.abc import Sequence

from uradori.checking.cues import any_cue, cues
from uradori.checking.quantities import read_quantities
from uradori.checking.quantities.model import Bound
from uradori.checking.quotes.fairness import PAUSES, Flaw, brief
from uradori.checking.quotes.passages import Passage
from uradori.checking.quotes.surroundings import Surroundings
from uradori.checking.quotes.tokens import RAISED, Token, is_number, is_unspaced, keys_of, negations_in, spelled
from uradori.core.claims import Reason

_NEGATION_REACH = 14  # words
_LIMIT_REACH = 40  # characters
_SIGNS = frozenset("△▲±−")
_CURRENCIES = frozenset("$€£¥")
_SCALE = re.compile(any_cue("scales"))
_DENIED_AFTER = re.compile(
    rf"(?:[ぁ-ん]{{0,6}}?|(?:{any_cue('denials_after')}|[一-鿿]{{1,3}}え?[はも](?=[なあ]))[^,.]{{0,8}}?)"
    rf"{any_cue('negations')}(?<=[ぁ-ん])"
)
_NOTHING = Token(" ", " ", -1, -1, "mark")


def cut_before(tokens: Sequence[Token], first: int) -> Flaw | None:
    earlier, before, opening = (_at(tokens, first + step) for step in (-2, -1, 0))
    touches = before.end == opening.start
    is_signed = before.text in _SIGNS or (touches and before.text in tuple("-–<>≤≥"))
    if is_number(opening):
        is_changed = is_signed or _continues(before, opening) or _joined(earlier, before, opening)
    else:
        is_changed = is_signed if opening.key in _CURRENCIES else touches and before.key in cues("negative_prefixes")
    whole = tokens[max(0, first - 2) : first + 2]
    if is_changed:
        return _cut(Reason.DIFFERENT_WORDING, whole)
    names_currency = touches and opening.key in _CURRENCIES and before.text.isupper() and before.text != "US"
    is_cut = names_currency or _one_word(before, opening) or _hyphenated(earlier, before, opening)
    return _cut(Reason.OTHER_CONTEXT, whole) if is_cut else None


def cut_after(tokens: Sequence[Token], last: int) -> Flaw | None:
    earlier, closing, after, later = (_at(tokens, last + step) for step in (-2, -1, 0, 1))
    whole = tokens[max(0, last - 2) : last + 2]
    is_scaled = bool(_SCALE.match(spelled(tokens[last : last + 3])))
    is_mixed = is_number(after) and later.key == "/"  # 6 1/2
    if closing.kind == "number" and (
        is_scaled or is_mixed or _continues(closing, after) or _joined(closing, after, later)
    ):
        return _cut(Reason.DIFFERENT_WORDING, whole)
    # mg/kg, m², % points, 二割五分
    touches = closing.end == after.start and (after.key == "/" or after.text[0] in RAISED or after.kind == "number")
    goes_on = is_number(earlier) and closing.key not in "年月日" and (touches or after.key in ("point", "points"))
    is_cut = goes_on or (is_number(closing) and (is_scaled or _continues(closing, after)))
    is_cut = is_cut or _one_word(closing, after) or _hyphenated(closing, after, later)
    return _cut(Reason.OTHER_CONTEXT, whole) if is_cut else None


def negation_cut_off(passage: Passage, first: int, last: int) -> Flaw | None:
    """A quotation that leaves out the "not" that governs it."""
    tokens = passage.tokens
    start = _clause_start(passage, first)
    if _at(tokens, start - 1).key == ",":  # "do not, on this evidence, think"
        aside = _clause_start(passage, start - 1)
        start = aside - 2 if _at(tokens, aside - 1).key == "," and _at(tokens, aside - 2).key == "not" else start
    before = [token for token in tokens[start:first] if not is_unspaced(token)]
    denied_before = negations_in([*before, tokens[first]]) > negations_in([tokens[first]])
    denied_after = not passage.parts_blocks(last) and _denies(tokens[last - 1 : last + 20])
    if not (denied_before or denied_after):
        return None
    whole = tokens[start if denied_before else first : last + (10 if denied_after else 0)]
    return Flaw(Reason.OTHER_CONTEXT, f"The quote leaves out a negation: the source has “{brief(whole)}”.")


def limit_cut_off(passage: Passage, first: int, last: int, around: Surroundings) -> Flaw | None:
    """A number cut out of "1 to 5 percent" or "under 5 percent", unless the draft says the rest in its own words."""
    tokens, text = passage.tokens, passage.reading.text
    if not any(map(is_number, tokens[first:last])):
        return None
    start, end = tokens[first].start, tokens[last - 1].end
    before = "" if passage.parts_blocks(first) else text[max(0, start - _LIMIT_REACH) : start]
    after = "" if passage.parts_blocks(last) else text[end : end + _LIMIT_REACH]
    if _limits(before, text[start:end], after) <= _limits(around.before, text[start:end], around.after):
        return None
    whole = brief(tokens[_clause_start(passage, first) : _clause_end(tokens, last)])
    return Flaw(Reason.OTHER_CONTEXT, f"The quote leaves out a number's range or limit: the source has “{whole}”.")


def _limits(before: str, words: str, after: str) -> set[tuple[int, Bound, int]]:
    """The numbers of `words` that are a bound or one end of a range, each by where it begins in them."""
    return {
        (max(0, quantity.start - len(before)), quantity.bound, quantity.range_end)
        for quantity in read_quantities(before + words + after)
        if len(before) < quantity.end and quantity.start < len(before + words)
        if quantity.range_end or quantity.bound not in (Bound.EXACT, Bound.ABOUT)
    }


def question_cut_off(passage: Passage, last: int) -> Flaw | None:
    if _at(passage.tokens, last).key != "?":
        return None
    return Flaw(Reason.OTHER_CONTEXT, "In the source these words end a question.")


def _clause_start(passage: Passage, first: int) -> int:
    for index in range(first, max(0, first - _NEGATION_REACH), -1):
        before = passage.tokens[index - 1]
        is_pause = before.key in PAUSES and not _hyphenated(
            _at(passage.tokens, index - 2), before, passage.tokens[index]
        )
        if is_pause or before.key in cues("clause_openers") or passage.parts_blocks(index):
            return index
    return max(0, first - _NEGATION_REACH)


def _clause_end(tokens: Sequence[Token], last: int) -> int:
    ahead = range(last, min(len(tokens), last + 4))
    return next((index for index in ahead if tokens[index].key in PAUSES), ahead.stop)


def _denies(tokens: Sequence[Token]) -> bool:
    """Whether what follows `tokens[0]` turns it round."""
    if is_unspaced(tokens[1]):
        denial = _DENIED_AFTER.match("".join(keys_of(tokens[1:])))
        return denial is not None and negations_in(tokens[: len(denial[0]) + 3]) > 0
    return tokens[1].key in ("not", "never") and negations_in(tokens[1:3]) > 0


def _at(tokens: Sequence[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else _NOTHING


def _continues(left: Token, right: Token) -> bool:
    """2 000, 1億2000万, twenty five, minus 5."""
    if not (is_number(left) and is_number(right)):
        return False
    grouped = re.fullmatch(r"-?\d{1,3} \d{3}(?:[.,]\d+)?", f"{left.key} {right.key}")
    return bool(grouped) or left.kind == "word" or left.end == right.start


def _joined(left: Token, mark: Token, right: Token) -> bool:
    """1–5, 10:30, 1/2, 3 × 10⁶."""
    if not (is_number(left) and is_number(right)) or mark.text in ("—", "--"):
        return False
    is_tight = left.end == mark.start and mark.end == right.start
    starts_with_year = re.fullmatch(r"(?:19|20)\d\d", left.key) and len(right.key) != 4
    return mark.key in tuple("-~/:×^") and (is_tight or not (mark.key == ":" or starts_with_year))


def _one_word(left: Token, right: Token) -> bool:
    """B12, 5mg."""
    spaced = not is_unspaced(left) and not is_unspaced(right)
    return spaced and left.end == right.start and {left.kind, right.kind} == {"word", "number"} and right.key != "'s"


def _hyphenated(left: Token, hyphen: Token, right: Token) -> bool:
    return hyphen.text == "-" and left.end == hyphen.start and "mark" not in (left.kind, right.kind)


def _cut(reason: Reason, whole: Sequence[Token]) -> Flaw:
    return Flaw(reason, f"The quote cuts a word or a number short: the source has “{spelled(whole)}”.")
