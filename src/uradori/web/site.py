"""What one running server knows, and how a route gets at the record."""

import hmac
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Query, Request

from uradori.record.project import Project
from uradori.web.sittings import Sittings


@dataclass(slots=True)
class Site:
    data_folder: Path
    project: str
    session: str | None
    token: str = field(default_factory=lambda: secrets.token_urlsafe(32))
    sittings: Sittings = field(default_factory=Sittings)

    def key_to(self, what: str) -> str:
        """Opens one thing alone, for where a browser sends no header: a picture, a frame, a download, a reload."""
        return hmac.new(self.token.encode(), what.encode(), "sha256").hexdigest()[:32]

    def url_of(self, sha256: str, name: str) -> str:
        return f"/api/content/{sha256}?key={self.key_to(sha256)}&name={quote(name, safe='')}"


def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


Here = Annotated[Site, Depends(_site)]


def _opened(
    site: Here, project: Annotated[str, Query(max_length=200)] = "", session: Annotated[str, Query(max_length=200)] = ""
) -> Iterator[Project]:
    with Project(project or site.project, session=session or site.session, data_dir=site.data_folder) as opened:
        yield opened


Open = Annotated[Project, Depends(_opened)]
