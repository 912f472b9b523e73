"""What each command shows."""

import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple


class Macro(NamedTuple):
    arguments: int
    template: str  # with #1 for the first argument


@cache
def listed() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("commands.toml").read_text(encoding="utf-8"))


@cache
def built_in() -> dict[str, Macro]:
    silent = {name: Macro(int(count), "") for count, names in listed()["silent"].items() for name in names.split()}
    symbols = {name: Macro(0, shown) for name, shown in listed()["symbols"].items()}
    return silent | symbols | {name: Macro(*macro) for name, macro in listed()["templates"].items()}


def is_environment(name: str, kind: str) -> bool:
    return name.rstrip("*") in listed()["environments"][kind]


@lru_cache(maxsize=2000)
def symbol(typed: str) -> str:
    """The character that a command such as `\\alpha` or `\\"{u}` stands for, if any."""
    from pylatexenc.latex2text import LatexNodes2Text

    try:
        shown: str = LatexNodes2Text().latex_to_text(typed)
    except Exception:  # it fails in many ways on a command that is given no arguments
        return ""
    return shown if "%s" not in shown and "<" not in shown[:-1] else ""
