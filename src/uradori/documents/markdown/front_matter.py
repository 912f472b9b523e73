"""The YAML or TOML lines that may open a Markdown file."""

import datetime
import re
from dataclasses import dataclass

from uradori.documents.dates import date_in

_FRONT = re.compile(r"\ufeff?(---|\+\+\+)[ \t]*[\r\n]+(?=[\w-]+ ?[:=])(.*?)[\r\n](?:\1|\.\.\.)[ \t]*(?![^\r\n])", re.S)
_FIELD = re.compile(r"^([\w-]+) ?[:=][ \t]*(.*(?:\n[ \t-].*)*)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class FrontMatter:
    end: int = 0
    title: str = ""
    authors: tuple[str, ...] = ()
    date: datetime.date | None = None
    addresses: tuple[str, ...] = ()


def read(text: str) -> FrontMatter:
    front = _FRONT.match(text)
    if not front:
        return FrontMatter()
    fields = {key.lower(): value.strip() for key, value in _FIELD.findall("\n".join(front[2].splitlines()))}
    return FrontMatter(
        end=front.end(),
        title=" ".join(fields.get("title", "").lstrip(">|-").split()).strip("\"'"),
        authors=_names(fields.get("author") or fields.get("authors", "")),
        date=date_in((fields.get("date") or fields.get("published", "")).strip("\"'")),
        addresses=tuple(fields[key].strip("\"'") for key in ("url", "source", "doi") if "/" in fields.get(key, "")),
    )


def _names(value: str) -> tuple[str, ...]:
    if value.startswith("["):
        names = value.strip("[]").split(",")
    else:
        names = re.findall(r"^\s*- (?:name: )?(.*)", value, re.MULTILINE) or [value]
    return tuple(filter(None, (name.strip(" \"'") for name in names)))
