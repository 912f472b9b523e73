"""A year given in two calendars, as in 2001年（平成10年）."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from uradori.checking.consistency.model import Inconsistency
from uradori.checking.quantities.model import Quantity

_ERA = re.compile("明治|大正|昭和|平成|令和")


def wrong_eras(text: str, quantities: Sequence[Quantity]) -> Iterator[Inconsistency]:
    for index, (outer, inner) in enumerate(pairwise(quantities), 1):
        written = [text[each.start : each.end] for each in (outer, inner)]
        is_gloss = text[outer.end : inner.start] == "(" and text.startswith(")", inner.end)
        are_years = all(each.endswith(("年", "年度")) for each in written) and outer.when and inner.when
        if (
            is_gloss
            and are_years
            and sum(bool(_ERA.match(each)) for each in written) == 1
            and outer.value != inner.value
        ):
            era, year = (written[0], outer.value) if _ERA.match(written[0]) else (written[1], inner.value)
            yield Inconsistency(index, f"{era} is {year}.")
