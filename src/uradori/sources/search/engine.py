"""What a search service's module provides, as `ENGINE`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from uradori.core.works import Lead
from uradori.sources.services import Service


@dataclass(frozen=True, slots=True)
class Engine:
    service: Service
    find: Callable[[str, int, float], Iterable[Lead]]  # the query, the most results, the seconds allowed
    needs: str = ""  # the variable without which it is not used
    is_general: bool = False  # it searches the whole web
    is_japanese: bool = False  # it is asked only in Japanese, unless URADORI_SEARCH names it
