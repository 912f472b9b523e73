"""An MCP server on standard input and output. Calls are carried out one at a time, and each is recorded."""

import json
import re
from importlib.metadata import version
from typing import Any

import anyio
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from uradori.assistant.skills import STAIRCASE, read_skill
from uradori.core.ids import new_id
from uradori.llm.talk import Call
from uradori.review import messages
from uradori.tools import calling, reading, staircase, working
from uradori.tools.desk import Desk
from uradori.tools.permissions import Answer, Question

TOOLS: dict[str, type[calling.Tool]] = {
    tool.called: tool
    for tool in (
        reading.Search,
        reading.Fetch,
        reading.Read,
        reading.Check,
        working.Run,
        working.Save,
        working.Provenance,
        working.Rerun,
        staircase.Review,
        staircase.Dig,
        staircase.Report,
        calling.More,
    )
}
_FLAGS = {"folder": "--read FOLDER", "network": "--network", "unsandboxed": "--unsandboxed"}


def nobody(question: Question) -> Answer:
    """The only one who could answer over this channel is the agent itself."""
    return Answer("no", f"They can start `uradori mcp` with {_FLAGS.get(question.kind, 'other options')}.")


def serve(desk: Desk) -> None:
    anyio.run(_serve, desk)


async def _serve(desk: Desk) -> None:
    turn = anyio.Lock()

    async def listed(*_: object) -> types.ListToolsResult:
        specs = map(calling.spec_of, TOOLS.values())
        return types.ListToolsResult(
            tools=[types.Tool(name=e.name, description=e.description, input_schema=e.schema) for e in specs]
        )

    async def called(context: ServerRequestContext[Any], given: types.CallToolRequestParams) -> types.CallToolResult:
        call = Call(new_id(), given.name, json.dumps(given.arguments or {}, ensure_ascii=False))
        async with turn, anyio.create_task_group() as tasks:
            client = context.session.client_params
            desk.agent = re.sub(r"[^\w .-]", "", client.client_info.name if client else "")[:60] or "agent"
            desk.stop.clear()
            ended = anyio.Event()
            tasks.start_soon(_interrupt_if_cancelled, desk, ended)
            result = await anyio.to_thread.run_sync(_carry_out, desk, call)
            ended.set()
        content: list[types.ContentBlock] = [types.TextContent(type="text", text=result.text)]
        return types.CallToolResult(content=content, is_error=result.failed)

    instructions = read_skill(STAIRCASE).body
    server = Server(
        "uradori", version=version("uradori"), instructions=instructions, on_list_tools=listed, on_call_tool=called
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


async def _interrupt_if_cancelled(desk: Desk, ended: anyio.Event) -> None:
    try:
        await ended.wait()
    finally:
        if not ended.is_set():
            desk.interrupt()


def _carry_out(desk: Desk, call: Call) -> messages.Message:
    return messages.add(desk.project, calling.result_of(call, desk, lambda: calling.parsed(call, TOOLS).use(desk)))
