"""Cuts a sentence into one stretch for each of its numbers, and finds what each number counts."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from uradori.checking.grammar.clauses import is_verb
from uradori.checking.languages.words import BREAKS, NOMINAL, Part, Word
from uradori.checking.quantities.model import Form, Quantity

Numbers = Mapping[int, Quantity]  # by the index of their word
_LONGEST_HEAD = 4


class Stretch(NamedTuple):
    start: int
    first: int  # its number, or the two ends of its range
    last: int
    end: int

    @property
    def lead(self) -> range:
        return range(self.start, self.first)

    @property
    def tail(self) -> range:
        return range(self.last + 1, self.end)


def stretches(words: Sequence[Word], numbers: Numbers, peers: Sequence[int], within: range) -> list[Stretch]:
    groups: list[tuple[int, int]] = []
    for at in peers:
        if groups and _is_one_with(words, numbers, groups[-1][1], at):
            groups[-1] = (groups[-1][0], at)
        else:
            groups.append((at, at))
    cuts = [within.start, *(_cut(words, numbers, one[1], other[0]) for one, other in pairwise(groups)), within.stop]
    return [Stretch(start, *group, end) for group, (start, end) in zip(groups, pairwise(cuts), strict=True)]


def head_of(words: Sequence[Word], numbers: Numbers, at: int) -> range:
    """The words that a number counts: "17 sharp corners", "12% of the women", "3本の電線"."""
    if numbers[at].form in (Form.DATE, Form.TIME) or numbers[at].dimension == "multiple":
        return range(0)
    start = at + 1
    while start < len(words) and (start in numbers or words[start].is_in("before_heads")):
        start += 1
    end = start
    while end < min(len(words), start + _LONGEST_HEAD) and _can_be_head(words[end], is_first=end == start):
        end += 1
    # Of "12 people were injured", it is the injured.
    verb = next((index for index in range(end, len(words)) if words[index].part is not Part.AUXILIARY), end)
    says_little = all(word.part is Part.LIGHT for word in words[start:end])
    return range(verb, verb + 1) if says_little and verb > end and words[verb].part is Part.VERB else range(start, end)


def is_whole(words: Sequence[Word], first: int, last: int) -> bool:
    """Whether a number is the whole that another is a part of: "45 of its 200", "Of 200,", 200人中, 200人の15%."""
    for at in range(first - 1, max(-1, first - 5), -1):
        if words[at].is_in("partitives"):
            return at == 0 or any(word.part is Part.NUMBER for word in words[max(0, at - 2) : at])
        if words[at].part not in NOMINAL and not words[at].is_in("determiners"):
            break
    after = words[last + 1 : last + 3]
    is_shared_out = len(after) == 2 and after[0].is_in("possessives") and after[1].text.endswith(("%", "割"))
    return is_shared_out or any(word.is_in("after_wholes") for word in after[:1])


def _can_be_head(word: Word, is_first: bool) -> bool:
    if word.part in (Part.VERB, Part.LIGHT) and is_first:
        return True
    is_light_noun = word.part is Part.LIGHT and not word.is_japanese and not word.text.endswith(("ed", "ing"))
    return word.part in NOMINAL or is_light_noun


def _is_one_with(words: Sequence[Word], numbers: Numbers, left: int, right: int) -> bool:
    is_period = right == left + 2 and numbers[left].when is not None and words[left + 1].is_in("spans")
    return numbers[right].range_end == 2 or right == left + 1 or is_period


def _cut(words: Sequence[Word], numbers: Numbers, left: int, right: int) -> int:
    """Where the words of the number at `right` begin."""
    between = range(left + 1, right)
    if (at := _strongest_break(words, between)) is not None:
        return at
    brackets = [at for at in between if words[at].part in (Part.OPEN, Part.CLOSE)]
    if brackets and words[brackets[0]].part is Part.CLOSE:
        return brackets[0] + 1
    head_end = min(right, max(left + 1, head_of(words, numbers, left).stop))
    if verbs := [at for at in range(head_end, right) if is_verb(words[at]) and not words[at].is_japanese]:
        return verbs[0]
    prepositions = [at for at in between if words[at].part is Part.PREPOSITION]
    if not prepositions:
        return head_end
    if not words[prepositions[-1]].is_japanese:
        return prepositions[-1]
    # In Japanese a number's own words follow it, but for the one phrase that leads into it.
    cut = right - (prepositions[-1] == right - 1 and words[right - 1].is_in("leading_particles"))
    while cut - 1 > prepositions[0] and (
        words[cut - 1].part in {*NOMINAL, Part.NUMBER} or words[cut - 1].is_in("possessives")
    ):
        cut -= 1
    return max(cut, prepositions[0] + 1)


def _strongest_break(words: Sequence[Word], between: range) -> int | None:
    """A contrast, else ", and", else the last "and", else the first comma: outside any brackets."""
    depth, breaks = 0, []
    for at in between:
        depth = max(0, depth + (words[at].part is Part.OPEN) - (words[at].part is Part.CLOSE))
        if words[at].part in BREAKS and not depth:
            breaks.append(at)
    contrasts = [at for at in breaks if words[at].part is Part.CONTRAST]
    joins = [at for at in breaks if words[at].part is Part.AND and not words[at].is_japanese]
    if strong := contrasts or [at for at in joins if at - 1 in breaks] or joins[-1:]:
        return strong[0] - (strong[0] - 1 in breaks)
    return next(iter([at for at in breaks if words[at].part is Part.COMMA] or breaks), None)
