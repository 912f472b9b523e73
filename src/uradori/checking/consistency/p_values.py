"""A test statistic against its p-value, as APA style reports them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import product

from uradori.checking.consistency.distributions import p_of_chi_square, p_of_f, p_of_r, p_of_t, p_of_z
from uradori.checking.consistency.model import Inconsistency
from uradori.checking.quantities.model import Bound, Quantity

_DF = r"[1-9][0-9]{0,5}(?:\.[0-9]{1,3})?"
_SAMPLE = r"(?:\s?[,;]\s?[Nn]\s?=\s?[0-9,]{1,9})?"
_STATISTIC = re.compile(
    rf"""(?<![A-Za-z0-9_])(?:
        (?P<t>t)\s?\(\s?(?:df\s?=\s?)?(?P<t_df>{_DF})\s?\)
      | (?P<r>r)\s?\(\s?(?:df\s?=\s?)?(?P<r_df>{_DF})\s?\)
      | (?P<F>F)\s?\(\s?(?P<F_df>{_DF})\s?[,;]\s?(?P<within>{_DF})\s?\)
      | (?P<chi>[χΧX]\s?\^?[2²]|[Cc]hi[-\ ]?squared?|Q[bw]?)\s?\(\s?(?:df\s?=\s?)?(?P<chi_df>{_DF}){_SAMPLE}\s?\)
      | (?P<z>[zZ])
    )\s?=\s?""",
    re.VERBOSE,
)
# Only an effect size may stand between the two; anything else could bring a p-value of its own.
_UP_TO_P = re.compile(
    r"(?:\s?[,;、]\s?(?:d|g|MSE|η\s?p?[2²]p?)\s?=\s?[-−]?[0-9.]{1,8})?\s?[,;、(]?\s?[pP]\s?(?P<sign>[=<>≤≥≦≧])\s?"
)
_ONE_TAILED = re.compile(r"\b(?:one|1)[- ]?(?:tail|side)|directional|片側", re.IGNORECASE)
_TWO_TAILED = re.compile(r"\b(?:two|2)[- ]?(?:tail|side)|両側", re.IGNORECASE)
_CORRECTED = re.compile(
    r"correct(?:ed|ion)|adjust|bonferroni|holm|tukey|scheff|[sš]id[aá]k|dunn|games|greenhouse|huynh|hochberg|\bFDR\b|\bFWE"
    r"|permut|bootstrap|monte.carlo|\bexact\b|post.hoc|ε|補正|調整|多重比較",
    re.IGNORECASE,
)
_TAILS: dict[str, Callable[..., float]] = {"t": p_of_t, "r": p_of_r, "F": p_of_f, "chi": p_of_chi_square, "z": p_of_z}


@dataclass(frozen=True, slots=True)
class _Test:
    kind: str
    degrees: tuple[Decimal, ...]
    statistic: Quantity

    def p(self) -> float:
        return _TAILS[self.kind](float(abs(self.statistic.value)), *map(float, self.degrees))

    def possible_p(self) -> tuple[float, float]:
        """The least and greatest p that the figures can have had before they were rounded."""
        size, half = abs(self.statistic.value), self.statistic.last_place / 2
        sizes = float(max(size - half, Decimal(0))), float(size + half)
        values = [_TAILS[self.kind](*figures) for figures in product(sizes, *map(_before_rounding, self.degrees))]
        return min(values), max(values)

    @property
    def has_direction(self) -> bool:
        return self.kind in ("t", "r", "z") or self.degrees[0] == 1


def _before_rounding(df: Decimal) -> set[float]:
    places = int(df.as_tuple().exponent)
    half = Decimal(5).scaleb(places - 1) if places else 0
    return {float(df - half), float(df + half)}


def wrong_p_values(text: str, quantities: Sequence[Quantity]) -> Iterator[Inconsistency]:
    if "=" not in text or _CORRECTED.search(text):
        return
    index_at = {quantity.start: index for index, quantity in enumerate(quantities)}
    for named in _STATISTIC.finditer(text):
        if named.end() not in index_at:
            continue
        test = _test(named, quantities[index_at[named.end()]])
        reported = _UP_TO_P.match(text, test.statistic.end) if test else None
        if test is None or reported is None or reported.end() not in index_at:
            continue
        index = index_at[reported.end()]
        if _is_probability(quantities[index]) and not _fits(text, test, quantities[index]):
            written = text[named.start() : test.statistic.end]
            yield Inconsistency(
                index, f"{written} gives {_shown(test.p())}{' (two-tailed)' if test.kind in ('t', 'r', 'z') else ''}."
            )


def _is_probability(p: Quantity) -> bool:
    return p.other_value is None and not (p.unit and p.unit.dimension in ("pressure", "share"))


def _test(named: re.Match[str], statistic: Quantity) -> _Test | None:
    kind = next(kind for kind in _TAILS if named[kind])
    groups = named.groupdict()
    degrees = tuple(Decimal(df) for df in (groups.get(f"{kind}_df"), named["within"]) if df)
    is_plain = (
        statistic.other_value is None and not (statistic.unit or statistic.scaled) and abs(statistic.value) < 10**9
    )
    return _Test(kind, degrees, statistic) if is_plain else None


def _fits(text: str, test: _Test, p: Quantity) -> bool:
    least, greatest = test.possible_p()
    ranges = [(least, greatest)]
    # A paper often says only once, far from the result, that its tests are one-tailed.
    if test.has_direction and (_ONE_TAILED.search(text) or not _TWO_TAILED.search(text)):
        ranges.append((least / 2, greatest / 2))
    if test.has_direction and _ONE_TAILED.search(text):
        ranges.append((1 - greatest / 2, 1 - least / 2))
    value, half = float(p.value), float(p.last_place) / 2
    if p.bound in (Bound.UNDER, Bound.AT_MOST):
        # "p < .000" is a slip of style, not of arithmetic.
        return any(low <= (value or half) + (half if p.bound is Bound.AT_MOST else 0) for low, _ in ranges)
    if p.bound in (Bound.OVER, Bound.AT_LEAST):
        return any(high >= value for _, high in ranges)
    return any(low <= value + half and value - half <= high for low, high in ranges)


def _shown(p: float) -> str:
    if p < 0.0001:
        return f"p = {p:.1e}" if p > 1e-15 else "p < 1e-15"
    return "p = " + (f"{p:.4f}" if p < 0.01 else f"{p:.3f}").removeprefix("0")
