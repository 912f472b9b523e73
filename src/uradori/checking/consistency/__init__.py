"""Numbers that contradict their own sentence, found with no source."""

from collections.abc import Sequence

from uradori.checking.consistency.eras import wrong_eras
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
    rules = (wrong_p_values, wrong_shares, estimates_outside, wrong_eras)
    found = [each for rule in rules for each in rule(text, quantities)]
    return sorted(found, key=lambda inconsistency: inconsistency.index)
