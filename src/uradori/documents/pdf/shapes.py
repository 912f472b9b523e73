"""Rectangles as a reader holds the page: x grows along a line, y from one line to the next."""

from collections.abc import Iterable
from typing import NamedTuple


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def shared_width(self, other: "Rect") -> float:
        """How far the two overlap from side to side. A gap is negative."""
        # Not min and max: finding a page's tables asks this ten thousand times.
        right = self.right if self.right < other.right else other.right
        return right - (self.left if self.left > other.left else other.left)

    def shared_height(self, other: "Rect") -> float:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def is_level_with(self, other: "Rect") -> bool:
        return self.shared_height(other) > 0.6 * min(self.height, other.height)

    def meets(self, other: "Rect", slack: float = 0) -> bool:
        return self.shared_width(other) >= -slack and self.shared_height(other) >= -slack

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


def around(rects: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


def turned(left: float, bottom: float, right: float, top: float, turn: int) -> Rect:
    """A box in PDF coordinates, once the page has had `turn` quarter turns clockwise."""
    if turn == 0:
        return Rect(left, -top, right, -bottom)
    if turn == 1:
        return Rect(bottom, left, top, right)
    if turn == 2:
        return Rect(-right, bottom, -left, top)
    return Rect(-top, -right, -bottom, -left)
