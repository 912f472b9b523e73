"""Numbers that contradict their own sentence, found with no source."""

from collections.abc import Sequence

from uradori.checking.consistency.intervals import estimates_outside
from uradori.checking.consistency.model import Inconsistency
from uradori.checking.consistency.p_values import wrong_p_values
from uradori.checking.consistency.shares import wrong_shares
from uradori.checking.quantities.model import Quantity

__all__ = ["Inconsistency", "inconsistencies"]


def inconsistencies(text: str, quantities: Sequence[Quantity]) -> list[Inconsistency]:
    """`text` is one sentence, and `quantities` are all that were read from it."""
    if len(quantities) < 2:
        return []
    found = [*wrong_p_values(text, quantities), *wrong_shares(text, quantities), *estimates_outside(text, quantities)]
    return sorted(found, key=lambda inconsistency: inconsistency.index)
