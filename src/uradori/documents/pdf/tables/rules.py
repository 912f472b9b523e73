"""The straight lines of a page, with the pieces that each was drawn in put together."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from uradori.documents.pdf.shapes import Rect

TOUCHING = 2.5  # points
_SHORTEST = 5.0


@dataclass(frozen=True, slots=True)
class Rules:
    across: Sequence[Rect]  # from the top
    down: Sequence[Rect]  # from the left

    def between(self, top: float, bottom: float) -> Sequence[Rect]:
        """The horizontal rules in a band."""
        first = bisect_left(self.across, top, key=lambda rule: rule.top)
        return self.across[first : bisect_right(self.across, bottom, key=lambda rule: rule.top)]

    def over(self, left: float, right: float, top: float, bottom: float) -> list[Rect]:
        """The horizontal rules in a band that reach from `left` to `right`."""
        return [rule for rule in self.between(top, bottom) if rule.left <= left + 3 and right - 3 <= rule.right]

    def walls(self, left: float, right: float, y: float) -> list[Rect]:
        """The vertical rules that a line at `y` meets from `left` to `right`."""
        first = bisect_left(self.down, left, key=lambda rule: rule.left)
        last = bisect_right(self.down, right, key=lambda rule: rule.left)
        return [rule for rule in self.down[first:last] if rule.top <= y <= rule.bottom]


def rules_of(strokes: Sequence[Rect]) -> Rules:
    across = _joined(stroke for stroke in strokes if stroke.width)
    down = _joined(_flipped(stroke) for stroke in strokes if stroke.height)
    return Rules(list(across), [_flipped(rule) for rule in down])


def _flipped(rect: Rect) -> Rect:
    return Rect(rect.top, rect.left, rect.bottom, rect.right)


def _joined(strokes: Iterable[Rect]) -> Iterator[Rect]:
    levels: list[list[Rect]] = []
    for stroke in sorted(strokes, key=lambda stroke: stroke.top):
        if levels and stroke.top - levels[-1][0].top < 1.2:
            levels[-1].append(stroke)
        else:
            levels.append([stroke])
    for level in levels:
        y = level[0].top
        rules: list[Rect] = []
        for stroke in sorted(level):
            if rules and stroke.left - rules[-1].right <= TOUCHING:
                rules[-1] = Rect(rules[-1].left, y, max(rules[-1].right, stroke.right), y)
            else:
                rules.append(Rect(stroke.left, y, stroke.right, y))
        yield from (rule for rule in rules if rule.width >= _SHORTEST)
