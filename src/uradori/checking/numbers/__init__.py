"""Checks a draft's numbers: find them, find candidates, weigh their context, decide."""

from uradori.checking.numbers.deciding import check_numbers

__all__ = ["check_numbers"]
