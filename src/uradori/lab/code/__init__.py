"""What code does, read from its text: which cells another needs, and which printed values were only typed."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def names(language: str, kind: str) -> frozenset[str]:
    return frozenset(tomllib.loads(files(__name__).joinpath("names.toml").read_text("utf-8"))[language][kind].split())
