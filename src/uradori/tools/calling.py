"""What a tool is, and how a model's call becomes a result that fits its context."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, ValidationError

from uradori.core.errors import UradoriError
from uradori.core.ids import new_id
from uradori.core.keys import without_keys
from uradori.documents.exports import MARK
from uradori.documents.model import Document
from uradori.evidence.kept_sources import Source
from uradori.llm.exchange import tokens_in
from uradori.llm.talk import Call, ToolSpec
from uradori.record.artifacts import Version
from uradori.review.messages import Link, Message
from uradori.tools.desk import Desk

_KEPT_RESULTS = 20


class MalformedError(UradoriError):
    """The call names no tool, or its arguments do not fit."""


@dataclass(frozen=True, slots=True)
class Outcome:
    value: Mapping[str, Any]
    saved: tuple[Version, ...] = ()
    read: tuple[Document, ...] = ()
    trace: str = ""
    cell: str = ""
    failed: bool = False


class Tool(BaseModel):
    """A tool's fields are its arguments, and its docstring is what the model is told of it."""

    model_config = ConfigDict(extra="forbid")
    called: ClassVar[str]
    acts: ClassVar[bool] = False  # it runs code or changes something, so much of it needs a plan

    def use(self, desk: Desk) -> Outcome:
        raise NotImplementedError


class More(Tool):
    """Get a later page of a long result."""

    called = "more"
    result: str
    page: int

    def use(self, desk: Desk) -> Outcome:
        if not 0 < self.page <= len(desk.pages.get(self.result, ())):
            raise UradoriError("There is no such page, or it is no longer kept. Call the first tool again.")
        return Outcome(_page(desk, self.result, self.page))


def spec_of(tool: type[Tool]) -> ToolSpec:
    schema = _bare(tool.model_json_schema())
    return ToolSpec(tool.called, " ".join(schema.pop("description").split()), schema)


def parsed(call: Call, tools: Mapping[str, type[Tool]]) -> Tool:
    if call.name not in tools:
        raise MalformedError(f"There is no tool {call.name[:80]!r}. The tools are: {', '.join(tools)}.")
    try:
        return tools[call.name].model_validate_json(call.arguments or "{}")
    except ValidationError as error:
        wrong = "; ".join(
            f"{'.'.join(map(str, each['loc'])) or 'arguments'}: {each['msg']}" for each in error.errors()[:5]
        )
        raise MalformedError(f"The arguments of {call.name} are wrong. {wrong}.") from None


def result_of(call: Call, desk: Desk, work: Callable[[], Outcome]) -> Message:
    try:
        outcome = work()
    except (UradoriError, OSError, ValueError) as error:
        outcome = Outcome({"error": str(error)}, failed=True)
    # Marked, so that an agent which writes a result to a file has not made a source.
    value = {**outcome.value, "generator": MARK} if desk.agent else outcome.value
    text = _spelled(value)
    if call.name != More.called and tokens_in(text) > desk.page_tokens:
        name = new_id()[:8]
        desk.pages[name] = list(pieces(text, desk.page_tokens * 3 // 4))
        desk.pages = dict(list(desk.pages.items())[-_KEPT_RESULTS:])
        text = _spelled(_page(desk, name, 1))
    return Message(
        role="tool",
        text=text,
        calls=(call,),
        links=tuple(map(Link.to, outcome.saved)),
        sources=tuple(map(Source.of, outcome.read)),
        trace=outcome.trace,
        cell=outcome.cell,
        failed=outcome.failed,
    )


def pieces(text: str, tokens: int) -> Iterator[str]:
    """No number is cut in two."""
    while text:
        size = min(len(text), tokens * 4)
        while (spent := tokens_in(text[:size])) > tokens:
            size = min(size - 1, size * tokens // spent)
        gap = max(text.rfind(each, size // 2, size) for each in "\n 。") + 1 if size < len(text) else 0
        yield text[: gap or size]
        text = text[gap or size :]


def _page(desk: Desk, name: str, page: int) -> dict[str, Any]:
    pages = desk.pages[name]
    return {"result": name, "page": page, "pages": len(pages), "text": pages[page - 1]}


def _spelled(value: Mapping[str, Any]) -> str:
    return without_keys(json.dumps(value, ensure_ascii=False)).encode(errors="replace").decode()


def _bare(schema: Any) -> Any:
    """Without the titles that pydantic makes up, which cost tokens."""
    if not isinstance(schema, dict):
        return schema
    return {name: _bare(part) for name, part in schema.items() if not (name == "title" and isinstance(part, str))}
