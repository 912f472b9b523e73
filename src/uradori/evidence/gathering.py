"""From files, folders and archives to documents, with a list of what could not be read."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from uradori.core.claims import Obstacle, Origin, Unavailable
from uradori.core.errors import UnreadableError, UradoriError
from uradori.core.progress import Progress, silent
from uradori.documents import PARSER, kept, ocr, parse
from uradori.documents.files import Original, originals
from uradori.documents.model import Document
from uradori.record.project import Project
from uradori.record.sources import ParseKey
from uradori.record.store import is_data_folder

Given = Document | str | os.PathLike[str]

_ADDRESS = re.compile(r"https?://", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Gathered:
    documents: tuple[Document, ...]  # one for each name: copies share a hash, and any of them can be cited
    unavailable: tuple[Unavailable, ...]


class NothingReadError(UradoriError):
    def __init__(self, message: str, unavailable: Sequence[Unavailable]) -> None:
        super().__init__(message)
        self.unavailable = tuple(unavailable)


def gather(
    sources: Iterable[Given], project: Project | None = None, progress: Progress = silent, *, keep: bool = True
) -> Gathered:
    """Reads every source. A project lends its kept parses and, if `keep`, keeps the originals and new parses."""
    reader = _Reader(project, keep)
    documents: dict[tuple[str, str], Document] = {}
    unavailable: dict[Unavailable, None] = {}
    for done, found in enumerate(_opened(sources)):
        if isinstance(found, Original):
            progress(f"Reading {found.name}", done, 0)
            found = reader.read(found)
        if isinstance(found, Unavailable):
            unavailable[found] = None
        else:
            documents[found.name, found.sha256] = _with_true_origin(found, project)
    return Gathered(tuple(documents.values()), tuple(unavailable))


def nothing_read(unavailable: Sequence[Unavailable]) -> NothingReadError:
    """The error to raise, as it is, when no source gave a document."""
    if not unavailable:
        message = "The sources hold no document; drafts and data folders do not count. Give other files or folders."
        return NothingReadError(message, ())
    others = f" ({len(unavailable) - 1} more could not be read either.)" if len(unavailable) > 1 else ""
    return NothingReadError(f"No source could be read. {unavailable[0].message}{others}", unavailable)


def _opened(sources: Iterable[Given]) -> Iterator[Document | Original | Unavailable]:
    paths: list[str] = []
    for source in sources:
        if isinstance(source, Document):
            yield source
        elif _ADDRESS.match(name := os.fspath(source)):
            yield Unavailable(name, Obstacle.OFFLINE, f"{name} was not downloaded. Save a copy and give that file.")
        elif not name:  # an unset shell variable, which as a path would mean the whole working folder
            yield Unavailable(name, Obstacle.NOT_FOUND, "A source's path is empty. Give a file or a folder.")
        else:
            paths.append(name)
    # Opening a live database as a file would drop its locks.
    yield from originals(paths, skip=is_data_folder)


class _Reader:
    """Parses the same bytes once, however many names they have."""

    def __init__(self, project: Project | None, keep: bool) -> None:
        self._project = project
        self._keeper = project if keep else None
        self._parser = f"{PARSER}+ocr" if ocr.available() else PARSER
        self._parsed: dict[ParseKey, Document] = {}

    def read(self, original: Original) -> Document | Unavailable:
        key = ParseKey.of(original.name, hashlib.sha256(original.data).hexdigest(), self._parser)
        known = self._parsed.get(key) or self._kept(original, key)
        try:
            document = known or replace(parse(original.data, original.name), parser=key.parser)
        except UnreadableError as error:
            return Unavailable(original.name, error.reason, str(error))
        self._parsed[key] = document
        if self._keeper:
            origin = _with_true_origin(document, self._keeper).origin
            self._keeper.keep_source(original.name, original.data, origin=origin, location=_location_of(original))
            if not known:
                self._keeper.keep_parse(key, kept.dump(document))
        return replace(document, name=original.name)

    def _kept(self, original: Original, key: ParseKey) -> Document | None:
        found = self._project.kept_parse(key) if self._project else None
        return kept.load(found, original.name, lambda: original.data) if found else None


def _with_true_origin(document: Document, project: Project | None) -> Document:
    """The record knows what a model wrote here, even where the file itself does not say."""
    is_generated = project is not None and project.is_generated(document.sha256)
    return replace(document, origin=Origin.GENERATED) if is_generated else document


def _location_of(original: Original) -> str:
    return original.path.absolute().as_uri() if original.path else original.name
