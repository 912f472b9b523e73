"""Bundles and backups."""

import tempfile
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from uradori.bundles import reading, writing
from uradori.bundles.contents import Choice, contents_of
from uradori.web.routes.content import Received, attachment
from uradori.web.site import Open

router = APIRouter(tags=["bundles"])


class Folder(BaseModel):
    folder: str


def _choice(
    project: Open,
    of: str = "",
    only_session: bool = False,
    without_messages: bool = False,
    without_sources: bool = False,
) -> Choice:
    session = project.session().name if only_session else None
    return Choice(
        of=project.resolve(of) if of else None,
        session=session,
        without_messages=without_messages,
        without_sources=without_sources,
    )


Chosen = Annotated[Choice, Depends(_choice)]


@router.get("/bundle/contents")
def list_bundle(project: Open, choice: Chosen) -> dict[str, Any]:
    return contents_of(project, choice).summary()


@router.get("/bundle")
def export_bundle(project: Open, choice: Chosen) -> StreamingResponse:
    file = tempfile.TemporaryFile()  # noqa: SIM115 - it outlives this function
    writing.write(project, choice, file)

    def chunks() -> Iterator[bytes]:
        with file:
            file.seek(0)
            yield from iter(lambda: file.read(2**20), b"")

    return StreamingResponse(chunks(), media_type="application/zip", headers=attachment(f"{project.name}.zip"))


@router.post("/bundle")
def import_bundle(project: Open, body: Received, trust: bool = False) -> dict[str, Any]:
    return asdict(reading.import_bundle(body, project.folder, trust))


@router.post("/storage/backups")
def back_up(project: Open, given: Folder) -> dict[str, Any]:
    return {"folder": given.folder, "size": project.back_up(Path(given.folder))}
