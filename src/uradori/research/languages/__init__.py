"""Each language's words for searching, and Dig's own sentences in it."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from uradori.checking.reading import CJK


@cache
def vocabulary(language: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{language}.toml").read_text(encoding="utf-8"))


def words(language: str, name: str) -> list[str]:
    return str(vocabulary(language)[name]).split()


def phrase(language: str, name: str, **values: str) -> str:
    return str(vocabulary(language)["phrases"][name]).format(**values)


def language_of(question: str) -> str:
    """Japanese, unless it is an English question that only names something in Japanese."""
    function_words = set(re.findall("[a-z]+", question.lower())) & set(words("en", "function_words"))
    ends_in_japanese = re.search(r"[ぁ-ん][\s?？。]*$", question)
    return "ja" if ends_in_japanese or (re.search(f"[{CJK}]", question) and not function_words) else "en"
