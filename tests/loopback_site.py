"""A web site, or a stand-in for outside services, on loopback."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

SERVICES = ["arxiv", "brave", "cinii", "crossref", "datacite", "doi", "estat", "europepmc", "jalc", "jstage"]
SERVICES += ["openalex", "searxng", "semanticscholar", "tavily", "unpaywall", "wikipedia"]


class Asked(NamedTuple):
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes


class Answer(NamedTuple):
    """`body` is HTML as a string, JSON as a dict or list, bytes, or an iterator of bytes."""

    body: object = b""
    status: int = 200
    headers: dict | None = None


class Site:
    """`routes` maps a path to a body, an `Answer`, or a function from `Asked` to either. A last * matches any rest."""

    def __init__(self):
        self.routes, self.asked = {}, []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def times_asked(self, path):
        return sum(asked.path == path for asked in self.asked)

    def answer(self, asked):
        self.asked.append(asked)
        wide = [route for route in self.routes if route.endswith("*") and asked.path.startswith(route[:-1])]
        found = self.routes.get(asked.path if asked.path in self.routes else max(wide, key=len, default=None))
        found = found(asked) if callable(found) else found
        if found is None:
            return Answer(b"Not found", 404, {"Content-Type": "text/plain"})
        return found if isinstance(found, Answer) else Answer(found)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        asked = Asked(self.command, unquote(parts.path), dict(parse_qsl(parts.query)), headers, sent)
        body, status, given = self.server.site.answer(asked)
        kind = "application/octet-stream"
        if isinstance(body, str):
            body, kind = body.encode(), "text/html; charset=utf-8"
        elif isinstance(body, dict | list):
            body, kind = json.dumps(body).encode(), "application/json"
        length = {"Content-Length": str(len(body))} if isinstance(body, bytes) else {}
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in ({"Content-Type": kind} | length | (given or {})).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.writelines([] if self.command == "HEAD" else [body] if isinstance(body, bytes) else body)

    do_POST = do_HEAD = do_GET

    def log_message(self, *_):
        pass
