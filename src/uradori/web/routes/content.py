"""Kept bytes, in and out."""

import tempfile
from collections.abc import AsyncIterator, Iterator
from pathlib import PurePosixPath
from typing import IO, Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from uradori.core.errors import UradoriError
from uradori.documents import limits
from uradori.documents.pdf.pictures import face_of, picture_of
from uradori.evidence.gathering import Upload, address_and_copy, is_online
from uradori.record.errors import UnknownRefError
from uradori.record.project import Project
from uradori.web.site import Here, Open

router = APIRouter(tags=["content"])

_SHOWN = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
    ".html": "text/html",
    ".htm": "text/html",
}
# No script runs and nothing loads. The origin stays, so that the page around it can tell which element was clicked.
_SANDBOX = (
    "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "font-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)


class Source(BaseModel):
    """An uploaded file by its hash, an address, or with both the person's copy of that address."""

    name: str = ""
    sha256: str = ""
    url: str = ""

    def given(self, project: Project) -> Upload | str:
        if self.sha256:
            return Upload(self.name or "source", project.read(project.source(self.sha256).sha256), self.url)
        if not is_online(self.url):  # a path on this machine is not for a page to name
            raise UradoriError("A source is an uploaded file, an address that begins with https://, or a DOI.")
        if address_and_copy(self.url)[1]:
            raise UradoriError("To supply your own copy of an address, upload it.")
        return self.url


async def _received(request: Request) -> AsyncIterator[IO[bytes]]:
    limits.check_size("The upload", int(request.headers.get("content-length") or 0), limits.FILE_BYTES)
    with tempfile.TemporaryFile() as file:
        async for chunk in request.stream():
            file.write(chunk)
            limits.check_size("The upload", file.tell(), limits.FILE_BYTES)
        file.seek(0)
        yield file


Received = Annotated[Any, Depends(_received)]


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(PurePosixPath(name).name, safe='')}"}


@router.post("/sources")
def upload_source(project: Open, name: str, body: Received) -> dict[str, str]:
    """Keeps the request's body as an original."""
    return {"name": name, "sha256": project.keep_source(name, body)}


@router.get("/sources")
def list_sources(site: Here, project: Open) -> dict[str, Any]:
    return {"sources": [each._asdict() | {"url": site.url_of(each.sha256, each.source)} for each in project.sources()]}


@router.get("/content/{sha256}")
def get_content(site: Here, project: Open, sha256: str, name: str = "file", download: bool = False) -> Response:
    """The exact bytes. Only pictures and HTML are shown, in a sandbox; all else is a download."""

    def chunks() -> Iterator[bytes]:
        with Project(data_dir=site.data_folder) as own:
            yield from own.stream(sha256)

    kind = None if download else _SHOWN.get(PurePosixPath(name).suffix.lower())
    headers = {"Content-Security-Policy": _SANDBOX, "Content-Length": str(_size(project, sha256))} | (
        {} if kind else attachment(name)
    )
    return StreamingResponse(chunks(), headers=headers, media_type=kind or "application/octet-stream")


@router.get("/content/{sha256}/pages/{page}")
def get_page(project: Open, sha256: str, page: int, words: bool = False) -> Any:
    """A PDF's page as a picture or, with `words`, its size and where its words stand."""
    limits.check_size("The PDF", _size(project, sha256), limits.FILE_BYTES)
    if words:
        return face_of(project.read(sha256), "The PDF", page)._asdict()
    return Response(
        picture_of(project.read(sha256), "The PDF", page),
        media_type="image/png",
        headers={"Cache-Control": "private, max-age=600"},
    )


def _size(project: Project, sha256: str) -> int:
    if not project.holds(sha256):
        raise UnknownRefError("The record does not hold these bytes.")
    return project.size_of(sha256)
