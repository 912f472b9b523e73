"""An environment for a re-run: one that matches the lock, one built from it, or the nearest."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from uradori.core.errors import UradoriError
from uradori.lab.environments import probing
from uradori.lab.environments.model import Environment, differences
from uradori.lab.environments.named import Environments


class NoMatchError(UradoriError):
    def __init__(self, message: str, nearest: Environment | None) -> None:
        super().__init__(message)
        self.nearest = nearest


def matching(wanted: Environment, named: Environments, is_foreign: bool = False) -> Environment:
    tried = []
    for candidate in _at_hand(wanted, named):
        if not differences(wanted, candidate):
            return candidate
        tried.append(candidate)
    try:
        return named.built_for(wanted, is_foreign)
    except UradoriError as error:
        nearest = min(tried, key=lambda each: len(differences(wanted, each)), default=None)
        raise NoMatchError(f"No environment here matches the lock. {error}", nearest) from None


def _at_hand(wanted: Environment, named: Environments) -> Iterator[Environment]:
    ways: list[Callable[[], Environment]] = [partial(probing.on_the_path, wanted.language)]
    ways += [
        partial(named.get, lock.environment.name, wanted.language)
        for lock in sorted(named.locks(), key=lambda lock: lock.environment.name != wanted.name)
        if (lock.environment.language == "r") == (wanted.language == "r") and Path(lock.environment.program).exists()
    ]
    if wanted.program:
        ways.insert(0, partial(probing.in_folder, Path(wanted.program), wanted.language))
    for way in ways:
        with suppress(UradoriError):
            yield way()
