"""The application, and the loopback socket that it runs on."""

import signal
import socket
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from uradori.core.errors import UradoriError
from uradori.core.keys import without_keys
from uradori.record.errors import UnknownRefError
from uradori.web.guard import Guard, cookie_name
from uradori.web.routes import bundles, checks, content, conversation, files, projects, research, settings
from uradori.web.site import Site

_STATIC = Path(__file__).with_name("static")
_USUAL_PORT = 8765


def application(site: Site, on_ready: Callable[[], None] = lambda: None) -> FastAPI:
    @asynccontextmanager
    async def life(_: FastAPI) -> AsyncIterator[None]:
        on_ready()
        yield
        site.sittings.close_all()

    app = FastAPI(title="uradori", version=version("uradori"), docs_url=None, redoc_url=None, lifespan=life)
    app.state.site = site
    for routes in (projects, checks, conversation, research, files, content, bundles, settings):
        # The guard enforces the token. This only describes it.
        app.include_router(routes.router, prefix="/api", dependencies=[Depends(HTTPBearer(auto_error=False))])
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.add_middleware(Guard, site=site)
    for kind in (UradoriError, RequestValidationError, OSError, UnicodeError):
        app.add_exception_handler(kind, _explained)

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        response = FileResponse(_STATIC / "index.html")
        response.set_cookie(cookie_name(site), site.key_to("page"), httponly=True, samesite="strict")
        return response

    return app


def listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        raise UradoriError(f"Port {port} cannot be used ({error.strerror}). Give another with --port.") from None


def server_for(site: Site, on_ready: Callable[[], None]) -> uvicorn.Server:
    # No access log: addresses hold keys.
    options = uvicorn.Config(
        application(site, on_ready),
        access_log=False,
        log_level="warning",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=4,
    )
    return uvicorn.Server(options)


def run(site: Site, listening: socket.socket, on_ready: Callable[[], None]) -> None:
    # uvicorn raises the signal again once it has stopped. An ordinary exit lets the pool of workers clean up.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    server_for(site, on_ready).run([listening])


def _explained(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        wrong = error.errors()[0]
        return JSONResponse({"error": f"{'.'.join(map(str, wrong['loc'][1:]))}: {wrong['msg']}."}, 422)
    message = without_keys(str(error)).encode(errors="replace").decode()
    return JSONResponse({"error": message}, 404 if isinstance(error, UnknownRefError) else 400)
