"""One HTTP exchange, bounded in time and size, and repeated as a busy server asks."""

import logging
import socket
import ssl
import threading
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

from uradori.core import settings
from uradori.core.claims import Obstacle
from uradori.core.errors import UnreachedError
from uradori.core.keys import without_keys
from uradori.sources import pacing, private

if TYPE_CHECKING:
    import httpx2

_BACK_OFFS = (1.0, 2.0)  # seconds, where the server names no wait
_PASSING = (429, 502, 503, 504)
_LONGEST_SILENCE = 30


@dataclass(frozen=True, slots=True)
class Answer:
    status: int
    headers: Mapping[str, str]
    data: bytes = field(repr=False)
    redirect: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Terms:
    """On what terms one host is asked."""

    host: str  # whose rate limit it counts against
    title: str  # for messages
    interval: float
    seconds: float
    most_bytes: int
    guarded: bool = False  # against private addresses
    page: str = ""  # the address, when it is one page of a site and not a service


def client() -> "httpx2.Client":
    import httpx2

    # With no connection used twice, each request has a socket of its own to watch.
    headers = {"User-Agent": user_agent(), "Accept-Encoding": "gzip, deflate", "Connection": "close"}
    # A proxy named in the environment would look for these on its own machine.
    direct = dict.fromkeys(f"all://{host}" for host in ("localhost", "127.0.0.1", "[::1]"))
    return httpx2.Client(headers=headers, verify=_set_up(), mounts=direct)


def user_agent(contact: bool = False) -> str:
    email = settings.variable("URADORI_EMAIL") if contact else ""
    return f"uradori/{_version()}" + (f" (mailto:{email})" if email else "")


def exchange(client: "httpx2.Client", request: "httpx2.Request", terms: Terms) -> Answer:
    """Whatever the status. Raises `UnreachedError` only when there is no whole reply."""
    if terms.guarded:
        private.refuse_private(request.url.host)
    pacing.wait_for_turn(terms.page, terms.title, 0, terms.seconds)
    pacing.wait_for_turn(terms.host, terms.title, terms.interval, terms.seconds)
    deadline = time.monotonic() + terms.seconds
    for back_off in (*_BACK_OFFS, None):
        answer = _once(client, request, terms, deadline)
        if answer.status not in _PASSING:
            break
        asked = pacing.retry_after(answer.headers.get("retry-after", ""))
        if asked is not None:
            pacing.hold(terms.host, asked, terms.page)
        wait = back_off if asked is None else asked
        if back_off is None or wait is None or wait > min(pacing.LONGEST_WAIT, deadline - time.monotonic()):
            break
        pacing.hold(terms.host, wait)
        pacing.wait_for_turn(terms.host, terms.title, terms.interval, wait)
    return answer


def obstacle_of(status: int) -> Obstacle:
    known = {
        402: Obstacle.PAYWALL,
        404: Obstacle.NOT_FOUND,
        408: Obstacle.TIMEOUT,
        410: Obstacle.NOT_FOUND,
        429: Obstacle.RATE_LIMITED,
        504: Obstacle.TIMEOUT,
    }
    return known.get(status, Obstacle.FORBIDDEN if status in (401, 403, 407, 451) else Obstacle.SERVER_ERROR)


def _once(client: "httpx2.Client", request: "httpx2.Request", terms: Terms, deadline: float) -> Answer:
    import httpx2

    left = deadline - time.monotonic()
    late = UnreachedError(f"{terms.title} did not answer in time. Try again later.", Obstacle.TIMEOUT)
    if left <= 0:
        raise late
    with ExitStack() as stack:
        watch = _Watch(stack, request.url.host if terms.guarded else None, deadline)
        request.extensions = {"timeout": httpx2.Timeout(min(left, _LONGEST_SILENCE)).as_dict(), "trace": watch}
        try:
            response = client.send(request, stream=True)
            stack.callback(response.close)
            data = b"" if response.next_request else _body(response, terms)
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            raise (late if watch.cut or isinstance(error, httpx2.TimeoutException) else _lost(error, terms)) from None
        # A body of no stated length seems whole when its socket is shut.
        if watch.cut:
            raise late
    redirect = str(response.next_request.url) if response.next_request else ""
    return Answer(response.status_code, dict(response.headers), data, redirect)


def _body(response: "httpx2.Response", terms: Terms) -> bytes:
    message = f"{terms.title} sends more than {terms.most_bytes / 1e6:g} MB. Save a copy yourself, and give that file."
    length = response.headers.get("content-length", "")
    if length.isdecimal() and int(length) > terms.most_bytes:
        raise UnreachedError(message, Obstacle.TOO_LARGE)
    # Other packings, and two in a row, can swell without bound before their size is seen.
    if any(sign in response.headers.get("content-encoding", "").lower() for sign in (",", "br", "zstd")):
        raise UnreachedError(f"{terms.title} packed its reply in a way that was not asked for.", Obstacle.UNREADABLE)
    data = bytearray()
    for chunk in response.iter_bytes():
        data += chunk
        if len(data) > terms.most_bytes:
            raise UnreachedError(message, Obstacle.TOO_LARGE)
    return bytes(data)


def _lost(error: Exception, terms: Terms) -> UnreachedError:
    import httpx2

    if "CERTIFICATE" in str(error):
        return UnreachedError(f"{terms.title} has a certificate that cannot be trusted.", Obstacle.SERVER_ERROR)
    if isinstance(error, httpx2.ConnectError | httpx2.ProxyError):
        return UnreachedError(f"{terms.title} could not be reached. Check the network.", Obstacle.OFFLINE)
    return UnreachedError(f"{terms.title} sent a broken reply, or none. Try again later.", Obstacle.SERVER_ERROR)


class _Watch:
    """Sees the socket open. Shuts it at the deadline, for a server that drips bytes never times out."""

    def __init__(self, stack: ExitStack, guarded_host: str | None, deadline: float) -> None:
        self._stack, self._guarded_host, self._deadline = stack, guarded_host, deadline
        self._is_direct = False
        self.cut = False

    def __call__(self, event: str, info: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.started"):
            self._is_direct = self._guarded_host is not None and self._guarded_host in _spellings(info["host"])
        elif event.endswith("connect_tcp.complete"):
            opened = info["return_value"].get_extra_info("socket")
            # A name may give a public address when it is checked, and a private one a moment later.
            if self._guarded_host and self._is_direct and private.is_private(opened.getpeername()[0]):
                opened.close()
                raise private.refusal(self._guarded_host)
            twin = self._stack.enter_context(opened.dup())  # TLS takes the socket itself away
            timer = threading.Timer(self._deadline - time.monotonic(), self._shut, [twin])
            timer.daemon = True
            timer.start()
            self._stack.callback(timer.cancel)

    def _shut(self, twin: socket.socket) -> None:
        self.cut = True
        with suppress(OSError):
            twin.shutdown(socket.SHUT_RDWR)


def _spellings(host: str) -> tuple[str, str]:
    import httpx2

    return host, httpx2.URL(host=host).host


@cache
def _version() -> str:
    from importlib.metadata import version

    return version("uradori")


@cache
def _set_up() -> ssl.SSLContext:
    import httpx2

    # The library logs each address in full, and some services take their key there.
    logging.getLogger("httpx2").addFilter(_hide_keys)
    return httpx2.create_ssl_context()


def _hide_keys(record: logging.LogRecord) -> bool:
    record.msg, record.args = without_keys(record.getMessage()), None
    return True
