"""A conversation with tools, as it is put to a model."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event
from typing import Any, Protocol

from uradori.llm.exchange import Model


@dataclass(frozen=True, slots=True)
class Call:
    id: str
    name: str
    arguments: str  # as the model sent them: JSON, if all went well


@dataclass(frozen=True, slots=True)
class Turn:
    role: str  # "user", "assistant", or "tool" for the result of its one call
    text: str
    calls: tuple[Call, ...] = ()
    wire: str = ""  # an assistant's turn in the provider's own form, with the signatures that it wants back


@dataclass(frozen=True, slots=True)
class ToolSpec:
    name: str
    description: str
    schema: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Talk:
    instructions: str
    turns: tuple[Turn, ...]
    tools: tuple[ToolSpec, ...]
    max_tokens: int
    on_text: Callable[[str], None] = lambda text: None
    stop: Event = field(default_factory=Event)


@dataclass(frozen=True, slots=True)
class Said:
    turn: Turn
    input_tokens: int = 0
    output_tokens: int = 0
    cut_short: bool = False


class StoppedError(Exception):
    """The person asked for the work to stop."""


class Talker(Model, Protocol):
    def talk(self, talk: Talk) -> Said: ...
