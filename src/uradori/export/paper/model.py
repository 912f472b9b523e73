"""A document in no format yet. All its text is plain, so a renderer has only its own escaping to get right."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Run:
    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    raised: bool = False
    link: str = ""  # always http or https


Line = tuple[Run, ...]


@dataclass(frozen=True, slots=True)
class Part:
    kind: Literal["heading", "paragraph", "notice", "quote", "item", "code", "table", "small"]
    line: Line = ()
    level: int = 1  # of a heading or an item
    label: str = ""  # an item's number; empty for a bullet
    rows: tuple[tuple[Line, ...], ...] = ()  # of a table, the first its header


@dataclass(frozen=True, slots=True)
class Paper:
    title: str
    language: str
    parts: tuple[Part, ...]


def linked(text: str, target: str) -> Run:
    return Run(text, link=target if target.lower().startswith(("http://", "https://")) else "")


def text_of(line: Line) -> str:
    return "".join(run.text for run in line)
