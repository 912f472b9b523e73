"""Each language's words and its rules for reading them."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def vocabulary(language: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{language}.toml").read_text(encoding="utf-8"))


@cache
def word_list(language: str, name: str) -> frozenset[str]:
    return frozenset(vocabulary(language)[name].split())
