"""Which words of a sentence belong to which of its numbers.

A sentence is cut into one stretch for each number. A number owns its stretch, inherits what led up to the earlier
ones ("Revenue was 430 in Osaka and 340 in Kobe"), and has next to no part in what the others own.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from uradori.checking.languages import families, listed
from uradori.checking.languages.words import BREAKS, CONTENT, SUBSTANCE, Part, Word, governor
from uradori.checking.numbers.clauses import is_clause, segments
from uradori.checking.numbers.lists import paired_items
from uradori.checking.quantities.model import Form, Quantity

FOREIGN = 0.1  # a word that belongs to another number
_NEIGHBOUR = 0.2  # a word after another number, which may or may not be shared
_SHARED = 0.6
_INHERITED = 0.8
_FARTHEST = 0.3
_PER_WORD = 0.96
_PAST_VERB = 0.8
_BACK_OVER = {Part.COMMA: 0.9, Part.AND: 0.85, Part.CONTRAST: 0.45}
_ON_OVER = {Part.COMMA: 0.75, Part.AND: 0.65, Part.CONTRAST: 0.25}
_OTHER_CLAUSE = 0.55
_CLOSE_BY = 5  # words from a number to the bracket that is about it alone
_MOST_PEERS = 12  # on each side


class _Stretch(NamedTuple):
    start: int
    first: int  # its number, or the two ends of its range
    last: int
    end: int


def attachment(words: Sequence[Word], numbers: Mapping[int, Quantity], at: int) -> list[float]:
    """For each word, from 0 to 1, how firmly it belongs to the number at `at`."""
    peers = [
        index
        for index in numbers
        if numbers[index].form is numbers[at].form
        and (index == at or not (is_level_of_confidence(words, index) or _is_a_setting(words, index)))
    ]
    place = peers.index(at)
    peers = peers[max(0, place - _MOST_PEERS) : place + _MOST_PEERS]
    asides = _asides(words, peers)
    main = [index for index in peers if not any(index in aside for aside in asides)]
    weights = [0.0] * len(words)
    own_aside = next((aside for aside in asides if at in aside), None)
    host = asides[own_aside] if own_aside else at
    _weigh(words, numbers, main, host, range(len(words)), weights)
    for aside, owner in asides.items():
        weights[aside.start : aside.stop] = [_FARTHEST if owner == host else FOREIGN] * len(aside)
    if own_aside:
        weights = [weight * 0.85 for weight in weights]
        weights[host] = 1.0
        if own_aside.start - host > _CLOSE_BY:
            # "… on aspirin and … on placebo (hazard ratio 0.66)" is about its whole clause, and about no one arm.
            start = max(
                (i for i in range(own_aside.start) if words[i].text == ";" and not any(i in a for a in asides)),
                default=0,
            )
            weights[start : own_aside.start] = [
                min(_SHARED, max(weight, 0.5)) for weight in weights[start : own_aside.start]
            ]
        _weigh(words, numbers, [index for index in peers if index in own_aside], at, own_aside, weights)
    weights[at] = 0.0
    return weights


def is_level_of_confidence(words: Sequence[Word], at: int) -> bool:
    """The 95% of "95% CI"."""
    return any(word.concept == "confidence" for word in words[at + 1 : at + 2])


def _is_a_setting(words: Sequence[Word], at: int) -> bool:
    """The 1週間 of "1週間については40時間" says when the other number holds."""
    return any(word.text.startswith(("について", "につき")) for word in words[at + 1 : at + 2])


def head_of(words: Sequence[Word], numbers: Mapping[int, Quantity], at: int) -> range:
    """The words that a number counts: "17 sharp corners", "12% of the women", "3本の電線"."""
    unit = numbers[at].unit
    if numbers[at].form in (Form.DATE, Form.TIME) or (unit is not None and unit.dimension == "multiple"):
        return range(0)
    start = at + 1
    while start < len(words) and (start in numbers or words[start].text in ("of", "the", "its", "their", "all", "の")):
        start += 1
    end = start
    while end < min(len(words), start + 4) and _continues_head(words, end, start):
        end += 1
    # Of "12 people were injured", it is the injured.
    verb = next((index for index in range(end, len(words)) if words[index].part is not Part.AUXILIARY), end)
    if (
        verb > end
        and words[verb].part is Part.VERB
        and all(words[index].part is Part.LIGHT for index in range(start, end))
    ):
        return range(verb, verb + 1)
    return range(start, end)


def _continues_head(words: Sequence[Word], index: int, start: int) -> bool:
    word = words[index]
    if word.part is Part.VERB:
        return index == start
    return word.part in (Part.NOUN, Part.NAME) or (
        word.part is Part.LIGHT and (index == start or word.text.isascii() and not word.text.endswith(("ed", "ing")))
    )


def _asides(words: Sequence[Word], peers: Sequence[int]) -> dict[range, int]:
    """Brackets that remark on a number before them, as in "430 (up 5%)", each with that number."""
    asides: dict[range, int] = {}
    opened, depth, hosts = 0, 0, []
    for index, word in enumerate(words):
        if word.part is Part.OPEN:
            opened, depth = (opened if depth else index), depth + 1
        elif word.part is Part.CLOSE and depth:
            depth -= 1
            if not depth and hosts and any(opened < peer < index for peer in peers):
                asides[range(opened, index + 1)] = hosts[-1]
        elif index in peers and not depth and not (hosts and _is_whole(words, index, index)):
            hosts.append(index)
    return asides


def _weigh(
    words: Sequence[Word],
    numbers: Mapping[int, Quantity],
    peers: Sequence[int],
    at: int,
    within: range,
    weights: list[float],
) -> None:
    stretches = _stretches(words, numbers, peers, within)
    mine = next(index for index, stretch in enumerate(stretches) if stretch.first <= at <= stretch.last)
    # Numbers that are listed together share everything but the item that each is paired with.
    run, items = paired_items(words, numbers, [(stretch.first, stretch.last) for stretch in stretches], mine)
    paired = mine - run.start
    stretches[run.start : run.stop] = [
        _Stretch(
            stretches[run.start].start, stretches[run.start].first, stretches[run[-1]].last, stretches[run[-1]].end
        )
    ]
    own = stretches[run.start]
    found = dict.fromkeys(within, FOREIGN)
    found |= _before(words, numbers, stretches[: run.start + 1])
    found |= _after(words, numbers, stretches[run.start :])
    found |= _walk(words, range(own.first - 1, own.start - 1, -1), _BACK_OVER)
    found |= _walk(words, range(own.last + 1, own.end), _ON_OVER)
    for index in _other_clauses(words, own):
        found[index] *= _OTHER_CLAUSE
    if len(stretches) > 1 and _is_whole(words, own.first, own.last):
        # What is said of "45 of 200 patients" is said of the 45.
        named = {*head_of(words, numbers, own.last), *range(own.start, own.first)}
        found |= {
            index: min(weight, _NEIGHBOUR * 2)
            for index, weight in found.items()
            if index not in named and index > own.last
        }
    found |= dict.fromkeys(range(own.first, own.last + 1), 1.0)
    found |= {index: _SHARED for index in peers if not own.first <= index <= own.last}
    for place, item in enumerate(items):
        found |= dict.fromkeys(item, 1.0 if place == paired else FOREIGN)
    for index, weight in found.items():
        weights[index] = weight


def _stretches(
    words: Sequence[Word], numbers: Mapping[int, Quantity], peers: Sequence[int], within: range
) -> list[_Stretch]:
    groups: list[tuple[int, int]] = []
    for index in peers:
        if groups and (
            numbers[index].range_end == 2 or groups[-1][1] == index - 1 or _spans(words, numbers, groups[-1][1], index)
        ):
            groups[-1] = (groups[-1][0], index)
        else:
            groups.append((index, index))
    cuts = [within.start, *(_cut(words, numbers, a[1], b[0]) for a, b in pairwise(groups)), within.stop]
    return [_Stretch(cuts[index], *group, cuts[index + 1]) for index, group in enumerate(groups)]


def _spans(words: Sequence[Word], numbers: Mapping[int, Quantity], left: int, right: int) -> bool:
    return (
        right == left + 2
        and numbers[left].when is not None
        and words[left + 1].text in ("to", "through", "until", "から")
    )


def _cut(words: Sequence[Word], numbers: Mapping[int, Quantity], left: int, right: int) -> int:
    """Where the words of the number at `right` begin."""
    depth, breaks = 0, []
    for index in range(left + 1, right):
        part = words[index].part
        depth = max(0, depth + (part is Part.OPEN) - (part is Part.CLOSE))
        if part in BREAKS and not depth:
            breaks.append(index)
    contrasts = [index for index in breaks if words[index].part is Part.CONTRAST]
    joins = [index for index in breaks if words[index].part is Part.AND and words[index].text.isascii()]
    if choice := contrasts or [index for index in joins if index - 1 in breaks] or joins[-1:]:
        return choice[0] - (choice[0] - 1 in breaks)
    if choice := [index for index in breaks if words[index].part is Part.COMMA] or breaks:
        return choice[0]
    closings = [index for index in range(left + 1, right) if words[index].part is Part.CLOSE]
    if closings and not any(words[index].part is Part.OPEN for index in range(left, closings[0])):
        return closings[0] + 1
    prepositions = [index for index in range(left + 1, right) if words[index].part is Part.PREPOSITION]
    if prepositions and words[prepositions[-1]].text.isascii():
        return prepositions[-1]
    if not prepositions:
        return min(right, max(left + 1, head_of(words, numbers, left).stop))
    # In Japanese a number's own words follow it, but for the one phrase that leads into it.
    cut = right - (prepositions[-1] == right - 1 and words[right - 1].keys[0] in ("は", "が", "の", "で", "も"))
    while cut - 1 > prepositions[0] and (
        words[cut - 1].part in (Part.NOUN, Part.NAME, Part.NUMBER) or words[cut - 1].text == "の"
    ):
        cut -= 1
    return max(cut, prepositions[0] + 1)


def _walk(words: Sequence[Word], path: range, crossing: Mapping[Part, float]) -> dict[int, float]:
    """Weights that fade with each word and each break on the way from a number."""
    found: dict[int, float] = {}
    weight, depth = 1.0, 0
    entering, leaving = (Part.OPEN, Part.CLOSE) if path.step > 0 else (Part.CLOSE, Part.OPEN)
    for index in path:
        part = words[index].part
        depth = max(0, depth + (part is entering) - (part is leaving))
        found[index] = weight * (0.8 if depth else 1)
        if depth:
            continue
        if part in CONTENT and weight > _FARTHEST:
            # A Japanese verb ends its clause.
            weight *= _PAST_VERB if part is Part.VERB and not words[index].text.isascii() else _PER_WORD
        elif part in crossing and not (part is Part.COMMA and index == path.start and path.step < 0):
            weight = max(_NEIGHBOUR, weight * crossing[part])
    return found


def _before(words: Sequence[Word], numbers: Mapping[int, Quantity], stretches: Sequence[_Stretch]) -> dict[int, float]:
    """What the last of `stretches` has of the earlier ones."""
    carried: dict[int, float] = {}
    tails: dict[int, float] = {}
    for earlier, later in pairwise(stretches):
        carried |= _walk(words, range(earlier.first - 1, earlier.start - 1, -1), _BACK_OVER)
        head = head_of(words, numbers, earlier.last)
        tail = range(earlier.last + 1, earlier.end)
        if not _is_broken(words, later):
            carried |= {index: _INHERITED for index in tail if index not in head}
        tails |= dict.fromkeys(tail, _NEIGHBOUR) | dict.fromkeys(head, FOREIGN)
        if not head_of(words, numbers, later.last):
            carried |= {index: 1.0 for index in head if index < earlier.end}
        taken = _slots(words, numbers, later)
        fading = 0.45 if _opens_clause(words, later) else 1.0
        for index, weight in carried.items():
            carried[index] = 0 if _slot(words, numbers, index) in taken else weight * fading
    return tails | {index: max(FOREIGN, weight * _INHERITED) for index, weight in carried.items()}


def _after(words: Sequence[Word], numbers: Mapping[int, Quantity], stretches: Sequence[_Stretch]) -> dict[int, float]:
    """What the first of `stretches` has of the later ones: "519 were killed and 1,700 injured in two weeks"."""
    own, found = stretches[0], {}
    taken = _slots(words, numbers, own)
    has_head = any(index < own.end for index in head_of(words, numbers, own.last))
    has_verb = any(
        words[index].part is Part.VERB and not words[index].text.isascii() for index in range(own.last, own.end)
    )
    unbroken = True
    for later in stretches[1:]:
        if has_verb or (_opens_clause(words, later) and words[later.first - 1].text.isascii()):
            break
        unbroken = unbroken and not _is_broken(words, later)
        head = head_of(words, numbers, later.last)
        shared = _walk(words, range(later.last + 1, later.end), _ON_OVER)
        if unbroken:
            shared |= dict.fromkeys(range(later.start, later.first), 1.0)
        elif later is not stretches[-1]:
            shared = {index: _NEIGHBOUR / _SHARED for index in shared}
        for index, weight in shared.items():
            if not (has_head and index in head) and _slot(words, numbers, index) not in taken:
                found[index] = weight * (_INHERITED if unbroken else _SHARED)
    return found


def _is_whole(words: Sequence[Word], first: int, last: int) -> bool:
    """Whether a number is the whole that another is a part of."""
    before = [word for word in words[max(0, first - 3) : first] if word.text not in ("the", "out")]
    leads = first <= 2 or any(word.part is Part.NUMBER for word in before)
    after = "".join(word.text for word in words[last + 1 : last + 3])
    return (leads and any(word.text.lower() in ("of", "among") for word in before[-1:])) or after.startswith(
        ("中", "のうち")
    )


def _is_broken(words: Sequence[Word], stretch: _Stretch) -> bool:
    return words[stretch.start].part in BREAKS


def _opens_clause(words: Sequence[Word], stretch: _Stretch) -> bool:
    """Whether a stretch says something of its own of another name, so that it needs nothing of the one before."""
    lead = range(stretch.start, stretch.first)
    is_named = any(words[index].part is Part.NAME and not governor(words, index) for index in lead)
    return (
        _is_broken(words, stretch)
        and is_named
        and len(lead) > 5
        and any(is_clause(words, part) for part in segments(words, lead))
    )


def _other_clauses(words: Sequence[Word], stretch: _Stretch) -> list[int]:
    """The words of a stretch's clauses that have another subject than its number's."""
    parts = list(segments(words, range(stretch.start, stretch.end)))
    clauses = [part for part in parts if is_clause(words, part)]
    own = max((part for part in clauses if part.start <= stretch.first), key=lambda part: part.start, default=None)
    if own is None:  # "In 2020, sales rose": the number belongs to the first clause after it
        own = clauses[0] if clauses else None
    others = [part for part in clauses if part != own and not (part.start <= stretch.first < part.stop)]
    return [index for part in others for index in part]


def _slots(words: Sequence[Word], numbers: Mapping[int, Quantity], stretch: _Stretch) -> set[str]:
    """The slots that a stretch fills itself, short of any remark that follows its number."""
    end = next((index for index in range(stretch.last, stretch.end) if words[index].part in BREAKS), stretch.end)
    lead = {_slot(words, numbers, index) for index in range(stretch.start, stretch.first)}
    tail = {_slot(words, numbers, index) for index in range(stretch.last + 1, end)}
    head = {
        _slot(words, numbers, index)
        for index in head_of(words, numbers, stretch.last)
        if words[index].part is Part.NAME
    }
    return (lead | (tail - head - {"name "})) - {""}


def _slot(words: Sequence[Word], numbers: Mapping[int, Quantity], index: int) -> str:
    """Two words of one slot cannot both hold for a number: two dates, two places after "in", men and women."""
    word = words[index]
    if index in numbers:
        unit = numbers[index].unit
        return "date" if numbers[index].when else f"amount {unit and unit.dimension}"
    if word.part is Part.NAME:
        return f"name {governor(words, index)}"
    if family := families().get(word.concept):
        return family.name
    return (
        f"in {word.text.isascii()}" if word.part in SUBSTANCE and governor(words, index) in listed("settings") else ""
    )
