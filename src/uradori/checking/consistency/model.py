"""What the consistency checks report."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Inconsistency:
    index: int  # of the quantity that does not fit the others
    note: str  # one sentence for a reader, with the recomputed value
