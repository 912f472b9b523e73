"""How long work tells a door where it stands."""

from collections.abc import Callable

# What is being done, how many parts are finished, and of how many (0 when unknown).
Progress = Callable[[str, int, int], None]


def silent(step: str, done: int, total: int) -> None:
    """The progress of a caller who does not watch."""
