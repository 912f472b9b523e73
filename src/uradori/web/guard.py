"""Who may ask, and what a browser may do with the answer."""

import hmac
import re

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from uradori.web.site import Site

COOKIE = "uradori-page-{}"
_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?")  # any port, for a tunnel has its own
_CONTENT = re.compile(r"/api/content/([0-9a-f]{64})(?:/pages/\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def cookie_name(site: Site) -> str:
    """Cookies ignore ports, so each server has its own. It opens the empty page, and nothing of the record."""
    return COOKIE.format(site.key_to("cookie")[:8])


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, with_headers)

    def _refusal(self, request: Request) -> JSONResponse | None:
        host, path, site = request.headers.get("host", ""), request.scope["path"], self._site
        if not _LOOPBACK.fullmatch(host) or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return JSONResponse({"error": "uradori answers only its own page, on this machine."}, 403)
        if path == "/openapi.json" or path.startswith("/static/"):
            return None
        offered = [
            (request.headers.get("authorization", "").removeprefix("Bearer "), site.token),
            (request.query_params.get("token", ""), site.token),
        ]
        if content := _CONTENT.fullmatch(path):
            offered.append((request.query_params.get("key", ""), site.key_to(content[1])))
        if path == "/":
            offered.append((request.cookies.get(cookie_name(site), ""), site.key_to("page")))
        if any(hmac.compare_digest(given.encode(errors="replace"), wanted.encode()) for given, wanted in offered):
            return None
        return JSONResponse(
            {"error": "The token is missing or old. Open the address that `uradori serve` printed."}, 401
        )
