"""A published work, the way to it, and how a copy of it came here. What is not known is empty."""

from dataclasses import dataclass, fields, replace
from typing import Self


@dataclass(frozen=True, slots=True)
class Name:
    family: str  # or an organisation's whole name, or a name that was not given in parts
    given: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Description:
    """What a reference to a work needs."""

    title: str = ""
    authors: tuple[Name, ...] = ()
    date: str = ""  # of publication: 2024, 2024-03 or 2024-03-09
    publisher: str = ""
    container: str = ""  # the journal, book or site
    volume: str = ""
    issue: str = ""
    pages: str = ""
    doi: str = ""  # bare, and in lower case
    type: str = ""  # as CSL names it: article-journal, dataset, webpage

    def filled(self, other: "Description") -> Self:
        """With what it lacks taken from `other`."""
        return replace(self, **{f.name: getattr(self, f.name) or getattr(other, f.name) for f in fields(self)})


@dataclass(frozen=True, slots=True)
class Lead:
    """Where an original may be had. Nothing in a lead is evidence."""

    url: str  # for a bare DOI, https://doi.org/…
    description: Description = Description()
    copies: tuple[str, ...] = ()  # addresses of its open full text, best first
    snippet: str = ""
    services: tuple[str, ...] = ()  # those that found it


@dataclass(frozen=True, slots=True, kw_only=True)
class Retrieval:
    """How a copy came from an address."""

    asked: str  # the address that was cited or found
    url: str  # the one that gave the bytes
    addresses: tuple[str, ...] = ()  # others that surely name this same work
    filename: str  # whose ending tells the format, where the bytes do not
    retrieved: str  # ISO 8601, in UTC
    modified: str = ""  # the server's Last-Modified, which is not a date of publication
    abstract_only: bool = False
    part_of: str = ""  # the page that links this file, or the ZIP file that holds it


@dataclass(frozen=True, slots=True, kw_only=True)
class Registration:
    """What a registry holds about a DOI."""

    registry: str
    description: Description
    titles: tuple[str, ...] = ()  # every spelling: with and without a subtitle, and in other languages
    people: tuple[Name, ...] = ()  # authors and editors, in every script
    years: tuple[int, ...] = ()  # online and in print
    retraction: str = ""  # in words, with the notice's DOI
    caution: str = ""  # an expression of concern or a correction
