"""The limits that a person sets on one Dig."""

import math
from dataclasses import dataclass

from uradori.core.errors import UradoriError
from uradori.research.result import Stop


@dataclass(frozen=True, slots=True)
class Caps:
    seconds: float = 1800
    tokens: int = 300_000
    usd: float = 2.0  # holds only for a model whose price is known
    downloads: int = 24


class CapError(UradoriError):
    """There is not enough left for the next step."""

    def __init__(self, stop: Stop) -> None:
        super().__init__(f"The {stop.replace('-', ' ')} was reached.")
        self.stop = stop


def caps_of(**given: float | None) -> Caps:
    for name, value in given.items():
        if value is not None and not 0 <= value < math.inf:
            raise UradoriError(f"The cap on {name} is {value}. Give a number that is not negative.")
    return Caps(**{name: value for name, value in given.items() if value is not None})  # type: ignore[arg-type]
