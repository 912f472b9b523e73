"""Each language's words and its rules for reading them."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any


@cache
def vocabulary(language: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{language}.toml").read_text(encoding="utf-8"))


@cache
def word_list(language: str, name: str) -> frozenset[str]:
    return frozenset(vocabulary(language)[name].split())


@cache
def listed(name: str) -> frozenset[str]:
    """A word list of every language that has one by this name."""
    return frozenset(word for language in ("en", "ja") for word in vocabulary(language).get(name, "").split())


@cache
def pairs_in(name: str) -> frozenset[frozenset[str]]:
    return frozenset(frozenset(pair.split("/")) for pair in listed(name))


def concept_phrases(language: str) -> Iterator[tuple[str, str]]:
    """Each phrase that stands for a concept, after that concept's name."""
    words = vocabulary(language)
    senses = [
        *words["concepts"].items(),
        *((line.split(",")[0].rstrip("+"), line) for line in words["synonyms"].splitlines()),
    ]
    for concept, phrases in senses:
        for phrase in phrases.split(","):
            yield concept, " ".join(phrase.split())


@dataclass(frozen=True, slots=True)
class Family:
    """Concepts that exclude each other. families.toml explains the fields."""

    name: str
    members: frozenset[str]
    stated: frozenset[str]
    binding: frozenset[str]


@cache
def families() -> dict[str, Family]:
    """The family of each concept that has one."""
    every = [
        Family(name, *(frozenset(entry.get(field, "").split()) for field in ("members", "stated", "binding")))
        for name, entry in vocabulary("families").items()
    ]
    return {member: family for family in every for member in family.members}
