"""One streamed turn of a conversation, through pydantic-ai."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread

from pydantic_ai import messages as wire
from pydantic_ai.direct import model_request_stream
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from uradori.llm.client import connected, settings_for
from uradori.llm.failures import explain
from uradori.llm.providers import Endpoint
from uradori.llm.talk import Call, Said, StoppedError, Talk, Turn

_GLANCE_SECONDS = 0.1

_Piece = str | wire.ModelResponse | BaseException


def stream(endpoint: Endpoint, talk: Talk) -> Said:
    """`on_text` is called in the caller's thread. A stop or Ctrl-C closes the connection, which ends the charges."""
    pieces: SimpleQueue[_Piece] = SimpleQueue()
    abandoned = Event()
    Thread(target=lambda: asyncio.run(_until(abandoned, endpoint, talk, pieces)), daemon=True).start()
    try:
        while not talk.stop.is_set():
            with suppress(Empty):
                piece = pieces.get(timeout=_GLANCE_SECONDS)
                if isinstance(piece, wire.ModelResponse):
                    return _said(piece, endpoint)
                if isinstance(piece, Exception):
                    raise explain(piece, endpoint) from None
                talk.on_text(str(piece))
        raise StoppedError
    finally:
        abandoned.set()


async def _until(abandoned: Event, endpoint: Endpoint, talk: Talk, pieces: "SimpleQueue[_Piece]") -> None:
    task = asyncio.create_task(_exchange(endpoint, talk, pieces))
    while not (task.done() or abandoned.is_set()):
        await asyncio.wait([task], timeout=_GLANCE_SECONDS)
    if task.done():
        pieces.put(task.exception() or task.result())


async def _exchange(endpoint: Endpoint, talk: Talk, pieces: "SimpleQueue[_Piece]") -> wire.ModelResponse:
    tools = [
        ToolDefinition(name=t.name, description=t.description, parameters_json_schema=t.schema) for t in talk.tools
    ]
    async with (
        connected(endpoint) as model,
        model_request_stream(
            model,
            list(_messages(talk)),
            model_settings=settings_for(endpoint, talk.max_tokens),
            model_request_parameters=ModelRequestParameters(function_tools=tools),
            instrument=False,
        ) as response,
    ):
        async for event in response:
            match event:
                case wire.PartStartEvent(part=wire.TextPart(content=text)):
                    pieces.put(text)
                case wire.PartDeltaEvent(delta=wire.TextPartDelta(content_delta=text)):
                    pieces.put(text)
        return response.get()


def _messages(talk: Talk) -> Iterator[wire.ModelMessage]:
    waiting: list[wire.ModelRequestPart] = []
    for turn in talk.turns:
        if turn.role == "user":
            waiting.append(wire.UserPromptPart(turn.text))
        elif turn.role == "tool":
            waiting.append(wire.ToolReturnPart(turn.calls[0].name, turn.text, turn.calls[0].id))
        else:
            if waiting:
                yield wire.ModelRequest(waiting)
            waiting = []
            if turn.wire:
                yield from wire.ModelMessagesTypeAdapter.validate_json(turn.wire)
            else:
                calls = [wire.ToolCallPart(call.name, call.arguments, call.id) for call in turn.calls]
                yield wire.ModelResponse([*([wire.TextPart(turn.text)] if turn.text else []), *calls])
    yield wire.ModelRequest(waiting, instructions=talk.instructions)


def _said(response: wire.ModelResponse, endpoint: Endpoint) -> Said:
    calls = tuple(
        Call(each.tool_call_id, each.tool_name, each.args if isinstance(each.args, str) else each.args_as_json_str())
        for each in response.tool_calls
    )
    cut_short = response.finish_reason == "length"
    if not (calls or response.text or cut_short):
        raise explain(ValueError("it is empty"), endpoint)
    is_signed = any(getattr(part, "signature", None) or part.provider_details for part in response.parts)
    own = wire.ModelMessagesTypeAdapter.dump_json([response]).decode() if is_signed else ""
    turn = Turn("assistant", response.text or "", calls, own)
    return Said(turn, response.usage.input_tokens, response.usage.output_tokens, cut_short)
