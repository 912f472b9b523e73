"""A loopback server that speaks each model provider's protocol."""

import json
import re
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import NamedTuple

from uradori.llm.exchange import Request


class Raw(NamedTuple):
    """A reply that is sent as it is."""

    status: int
    body: str
    content_type: str = "application/json"


class ToolCall(NamedTuple):
    arguments: str
    name: str = "reply"


class Received(NamedTuple):
    path: str
    headers: dict
    body: dict


SILENCE = object()


def failure(status, message, **fields):
    return Raw(status, json.dumps({"error": {"message": message, "code": status, **fields}}))


def in_protocol(path, reply):
    if path.startswith("/v1/messages"):
        part = {"type": "text", "text": reply}
        if isinstance(reply, ToolCall):
            part = {"type": "tool_use", "id": "t1", "name": reply.name, "input": json.loads(reply.arguments)}
        usage = {"input_tokens": 11, "output_tokens": 7}
        message = {"id": "m1", "type": "message", "role": "assistant", "model": "m", "stop_reason": "end_turn"}
        return message | {"content": [part], "usage": usage}
    if ":generateContent" in path:
        part = {"text": reply}
        if isinstance(reply, ToolCall):
            part = {"functionCall": {"name": reply.name, "args": json.loads(reply.arguments)}}
        return {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": 11, "candidatesTokenCount": 7, "totalTokenCount": 18},
        }
    assert path == "/v1/chat/completions"
    message = {"role": "assistant", "content": reply}
    if isinstance(reply, ToolCall):
        call = {"id": "t1", "type": "function", "function": {"name": reply.name, "arguments": reply.arguments}}
        message |= {"content": None, "tool_calls": [call]}
    return {
        "id": "c1",
        "object": "chat.completion",
        "created": 1,
        "model": "m",
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18},
    }


def streamed(path, reply):
    """A text comes word by word."""
    words = [reply] if isinstance(reply, ToolCall) else re.findall(r"\S+\s*", reply)
    if "streamGenerateContent" in path:
        events = [in_protocol(":generateContent", word) for word in words]
    elif path.startswith("/v1/messages"):
        whole = in_protocol(path, reply)
        is_call, [block] = isinstance(reply, ToolCall), whole["content"]
        deltas = (
            [{"type": "input_json_delta", "partial_json": reply.arguments}]
            if is_call
            else [{"type": "text_delta", "text": w} for w in words]
        )
        events = [
            {"type": "message_start", "message": whole | {"content": [], "stop_reason": None}},
            {
                "type": "content_block_start",
                "index": 0,
                "content_block": block | ({"input": {}} if is_call else {"text": ""}),
            },
            *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 7}},
            {"type": "message_stop"},
        ]
    else:
        events = []
        for at, whole in enumerate((in_protocol(path, word) for word in words), 1):
            delta, is_last = whole["choices"][0]["message"], at == len(words)
            delta["tool_calls"] = [call | {"index": 0} for call in delta.get("tool_calls", ())]
            choice = {"index": 0, "delta": delta, "finish_reason": "stop" if is_last else None}
            events.append(
                whole | {"object": "chat.completion.chunk", "choices": [choice]} | ({} if is_last else {"usage": None})
            )
    for event in events:
        yield (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        received, replies = self.server.received, self.server.replies
        received.append(Received(self.path, {name.lower(): value for name, value in self.headers.items()}, body))
        reply = replies[min(len(received), len(replies)) - 1]
        reply = reply(body) if callable(reply) else reply
        if reply is SILENCE:
            self.server.closing.wait()
            return
        if not isinstance(reply, Raw) and (body.get("stream") or "streamGenerateContent" in self.path):
            reply = Raw(200, "".join(streamed(self.path, reply)), "text/event-stream")
        if not isinstance(reply, Raw):
            reply = Raw(200, json.dumps(in_protocol(self.path, reply)))
        data = reply.body.encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", reply.content_type)
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Retry-After", "0.01")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(*replies):
    """A server that gives `replies` in turn, and the last one from then on."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies, server.received, server.closing = replies, [], Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


def as_openai(model):
    """A reply that lets a scripted model answer over OpenAI's protocol."""

    def reply(body):
        told, prompt = (message["content"] for message in body["messages"])
        asked = body.get("response_format", {}).get("json_schema", {}).get("schema")
        return model.ask(Request(told, prompt, asked or body["tools"][0]["function"]["parameters"], 0)).text

    return reply
