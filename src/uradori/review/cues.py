"""The words by which the reviewer tells what a sentence is doing."""

import re
import tomllib
from functools import cache
from pathlib import Path


@cache
def _table() -> dict[str, dict[str, list[str] | str]]:
    return tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))


@cache
def cue(name: str) -> re.Pattern[str]:
    return re.compile("|".join(_table()["cues"][name]), re.IGNORECASE)


def says(name: str, sentence: str) -> bool:
    return bool(cue(name).search(sentence))


def methods_missing(sentence: str, code: str) -> list[str]:
    """The methods that a sentence names and of which the code shows no sign."""
    named = ((re.search(words, sentence, re.IGNORECASE), str(sign)) for words, sign in _table()["methods"].items())
    return [name[0] for name, sign in named if name and not re.search(sign, code, re.IGNORECASE)]
