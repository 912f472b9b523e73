"""Two-tailed p-values of the common test statistics."""

from collections.abc import Iterator
from math import erfc, exp, lgamma, log, sqrt

_PRECISION = 1e-13
_TINY = 1e-300
_MOST_TERMS = 20_000


def p_of_z(z: float) -> float:
    return erfc(abs(z) / sqrt(2))


def p_of_t(t: float, df: float) -> float:
    return p_of_f(t * t, 1, df)


def p_of_r(r: float, df: float) -> float:
    return _incomplete_beta(max(0.0, 1 - r * r), df / 2, 0.5)


def p_of_f(f: float, between: float, within: float) -> float:
    return _incomplete_beta(within / (within + between * f), within / 2, between / 2)


def p_of_chi_square(chi_square: float, df: float) -> float:
    """The regularised upper incomplete gamma function."""
    a, x = df / 2, chi_square / 2
    if x <= 0:
        return 1.0
    front = exp(a * log(x) - x - lgamma(a))
    if x > a + 1:
        terms = ((-n * (n - a), x + 2 * n + 1 - a) for n in range(1, _MOST_TERMS))
        return front / _continued_fraction(x + 1 - a, terms)
    term = total = 1 / a
    for n in range(1, _MOST_TERMS):
        term *= x / (a + n)
        total += term
        if term < total * _PRECISION:
            break
    return 1 - front * total


def _incomplete_beta(x: float, a: float, b: float) -> float:
    if x <= 0 or x >= 1:
        return float(x >= 1)
    if x > (a + 1) / (a + b + 2):  # The fraction converges quickly only on the other side.
        return 1 - _incomplete_beta(1 - x, b, a)
    front = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log(1 - x)) / a
    return front / _continued_fraction(1, _beta_terms(x, a, b))


def _beta_terms(x: float, a: float, b: float) -> Iterator[tuple[float, float]]:
    for m in range(_MOST_TERMS):
        yield -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)), 1
        yield (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2)), 1


def _continued_fraction(first: float, terms: Iterator[tuple[float, float]]) -> float:
    """first + a₁/(b₁ + a₂/(b₂ + …)), by Lentz's method."""
    value, upper, lower = first, first, 0.0
    for a, b in terms:
        lower = 1 / (b + a * lower or _TINY)
        upper = b + a / upper or _TINY
        value *= upper * lower
        if abs(upper * lower - 1) < _PRECISION:
            break
    return value
