"""A loopback server that speaks each model provider's protocol."""

import json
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
            part = {"type": "tool_use", "id": "t1", "name": "reply", "input": json.loads(reply.arguments)}
        usage = {"input_tokens": 11, "output_tokens": 7}
        message = {"id": "m1", "type": "message", "role": "assistant", "model": "m", "stop_reason": "end_turn"}
        return message | {"content": [part], "usage": usage}
    if ":generateContent" in path:
        part = {"text": reply}
        if isinstance(reply, ToolCall):
            part = {"functionCall": {"name": "reply", "args": json.loads(reply.arguments)}}
        return {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": 11, "candidatesTokenCount": 7, "totalTokenCount": 18},
        }
    assert path == "/v1/chat/completions"
    message = {"role": "assistant", "content": reply}
    if isinstance(reply, ToolCall):
        call = {"id": "t1", "type": "function", "function": {"name": "reply", "arguments": reply.arguments}}
        message |= {"content": None, "tool_calls": [call]}
    return {
        "id": "c1",
        "object": "chat.completion",
        "created": 1,
        "model": "m",
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18},
    }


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
