"""The patterns of `words.toml`, with every language's entries joined."""

import re
import tomllib
from functools import cache
from importlib.resources import files


@cache
def pattern(name: str, after: str = "") -> re.Pattern[str]:
    languages = tomllib.loads(files("uradori.documents").joinpath("words.toml").read_text(encoding="utf-8"))
    entries = [entry for language in languages.values() for entry in language[name]]
    return re.compile(f"(?:{'|'.join(entries)}){after}", re.IGNORECASE)
