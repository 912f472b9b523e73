"""Pairs a list of numbers with a list of things: "Osaka and Kobe had 430 and 340, respectively"."""

from collections.abc import Iterator, Sequence

from uradori.checking.grammar.stretches import Stretch
from uradori.checking.languages.words import CONTENT, Part, Word

_JOINS = (Part.COMMA, Part.AND)
_LONGEST_ITEM = 6


def paired_items(words: Sequence[Word], stretches: Sequence[Stretch], mine: int) -> tuple[range, list[range]]:
    """Which of `stretches` are listed together with `mine`, and the words of the item that is paired with each."""
    is_announced = any(word.is_in("respectively") for word in words)
    run = _run(words, stretches, mine, is_announced)
    if len(run) > 1:
        first, last = stretches[run.start].first, stretches[run[-1]].last
        lists = [items for items in _lists(words, range(first, last + 1)) if len(items) >= len(run)]
        # An opening phrase ("In 2020, Osaka and Kobe") can look like one more item.
        lists.sort(key=lambda items: (len(items) != len(run), items[0].start > first, abs(items[-1].start - first)))
        if lists and (is_announced or len(lists[0]) == len(run)):
            return run, lists[0][-len(run) :]
    return range(mine, mine + 1), []


def _run(words: Sequence[Word], stretches: Sequence[Stretch], mine: int, is_announced: bool) -> range:
    def is_listed_with_next(place: int) -> bool:
        between = words[stretches[place].last + 1 : stretches[place + 1].first]
        between = [word for word in between if word.part not in (Part.OPEN, Part.CLOSE)]
        if not between or between[-1].part not in _JOINS:
            return False
        # With "respectively", each number may bring its noun along: "430 units and 340 units".
        return len(between) <= _LONGEST_ITEM if is_announced else all(word.part in _JOINS for word in between)

    start, end = mine, mine + 1
    while start > 0 and is_listed_with_next(start - 1):
        start -= 1
    while end < len(stretches) and is_listed_with_next(end - 1):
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
        goes_on = items and not any(items[-1].start < other < left.start for other in joins)
        if goes_on and left.stop - items[-1].start <= _LONGEST_ITEM:
            items[-1] = range(items[-1].start, left.stop)
        else:
            items = [left]
        items.append(right)
        if words[join].part is Part.AND or words[join].is_japanese:
            yield _balanced(items)


def _phrase(words: Sequence[Word], start: int, step: int, skipped: range) -> range:
    while 0 <= start < len(words) and step > 0 and words[start].is_in("before_list_items"):
        start += 1
    end = start
    while 0 <= end < len(words) and end not in skipped and words[end].part in CONTENT:
        end += step
    return range(start, end) if step > 0 else range(end + 1, start + 1)


def _balanced(items: Sequence[range]) -> list[range]:
    """The first and last item cut to the length of the others: what is left over belongs to all of them."""
    length = max(map(len, items[1:-1]), default=min(len(items[0]), len(items[-1])))
    return [items[0][-length:], *items[1:-1], items[-1][:length]]
