"""Pairs a list of numbers with a list of things: "Osaka and Kobe had 430 and 340, respectively"."""

from collections.abc import Iterator, Mapping, Sequence

from uradori.checking.languages import word_list
from uradori.checking.languages.words import CONTENT, Part, Word
from uradori.checking.quantities.model import Quantity

_JOINS = (Part.COMMA, Part.AND)
_LONGEST_ITEM = 6


def paired_items(
    words: Sequence[Word], numbers: Mapping[int, Quantity], groups: Sequence[tuple[int, int]], mine: int
) -> tuple[range, list[range]]:
    """Which of `groups` are listed together with `mine`, and the words of the item paired with each."""
    run = _run(words, groups, mine, says_respectively(words))
    if len(run) > 1:
        first, last = groups[run.start][0], groups[run[-1]][1]
        lists = [items for items in _lists(words, range(first, last + 1)) if len(items) >= len(run)]
        # An opening phrase ("In 2020, Osaka and Kobe") can look like one more item.
        lists.sort(key=lambda items: (len(items) != len(run), items[0].start > first, abs(items[-1].start - first)))
        if lists and (says_respectively(words) or len(lists[0]) == len(run)):
            return run, lists[0][-len(run) :]
    return range(mine, mine + 1), []


def says_respectively(words: Sequence[Word]) -> bool:
    return any(word.text in word_list("en", "respectively") | word_list("ja", "respectively") for word in words)


def _run(words: Sequence[Word], groups: Sequence[tuple[int, int]], mine: int, announced: bool) -> range:
    def listed(left: int) -> bool:
        between = [word for word in words[groups[left][1] + 1 : groups[left + 1][0]] if word.text not in "(),"]
        if not announced:
            return bool(between) and all(word.part in _JOINS for word in between)
        # Each number may bring its noun along: "430 units and 340 units".
        return len(between) <= 4 and words[groups[left + 1][0] - 1].part in _JOINS

    def joined(left: int) -> bool:
        return listed(left) or (groups[left][1] + 2 == groups[left + 1][0] and words[groups[left][1] + 1].text == ",")

    start, end = mine, mine + 1
    while start > 0 and joined(start - 1):
        start -= 1
    while end < len(groups) and joined(end - 1):
        end += 1
    return range(start, end)


def _lists(words: Sequence[Word], skipped: range) -> Iterator[list[range]]:
    """Every run of short phrases that commas and conjunctions join."""
    joins = [index for index, word in enumerate(words) if word.part in _JOINS and index not in skipped]
    items: list[range] = []
    for join in joins:
        if join + 1 in joins:
            continue
        left = _phrase(words, join - 1 - (join - 1 in joins), -1, skipped)
        right = _phrase(words, join + 1, 1, skipped)
        if not left or not right:
            continue
        if (
            items
            and left.stop - items[-1].start <= _LONGEST_ITEM
            and not any(items[-1].start < j < left.start for j in joins)
        ):
            items[-1] = range(items[-1].start, left.stop)
        else:
            items = [left]
        items.append(right)
        if words[join].part is Part.AND or words[join].text == "、":
            yield _balanced(items)


def _phrase(words: Sequence[Word], start: int, step: int, skipped: range) -> range:
    while 0 <= start < len(words) and step > 0 and words[start].text in ("the", "a", "an", "in", "for", "its"):
        start += 1
    end = start
    while 0 <= end < len(words) and end not in skipped and words[end].part in CONTENT:
        end += step
    return range(start, end) if step > 0 else range(end + 1, start + 1)


def _balanced(items: Sequence[range]) -> list[range]:
    """The first and last item cut to the length of the others: what is left over belongs to all of them."""
    length = max(map(len, items[1:-1]), default=min(len(items[0]), len(items[-1])))
    return [items[0][-length:], *items[1:-1], items[-1][:length]]
