"""What the files that a cell read are worth as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from uradori.lab.code.values import GROUNDED, UNKNOWN, Value, either


@dataclass(slots=True)
class Holdings:
    files: Mapping[str, Value]  # by path
    has_network: bool = False
    written: list[tuple[frozenset[str], Value]] = field(default_factory=list)  # the names that each writer gives

    def read(self, strings: list[str]) -> Value:
        """What a call that reads gives. If it names no file, it is worth the least of those that it might have read."""
        named = [value for path, value in self.files.items() if any(_names(each, path) for each in strings)]
        named += [value for paths, value in self.written if any("." in each and each in paths for each in strings)]
        found = named or list(self.files.values())
        if not found:
            return GROUNDED if self.has_network else UNKNOWN
        worst = found[0]
        for other in found[1:]:
            worst = either(worst, other)
        return worst if worst.is_grounded else UNKNOWN

    def wrote(self, path: str) -> Value:
        found = [value for strings, value in self.written if any(_names(each, path) for each in strings)]
        # A header is written beside the rows, and is no reason to doubt them.
        found = found or [
            value for strings, value in self.written if not any(PurePosixPath(each).suffix for each in strings)
        ]
        grounded = any(each.is_grounded for each in found)
        return Value(
            grounded, frozenset().union(*(each.typed for each in found)), any(each.is_opaque for each in found)
        )


def _names(string: str, path: str) -> bool:
    return PurePosixPath(path).name in string
