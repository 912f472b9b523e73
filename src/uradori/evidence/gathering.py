"""From files, folders, archives and addresses to documents, with a list of what could not be read."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeVar

from uradori.checking.citations.addresses import FILE_TYPE, doi_of_address
from uradori.core.claims import Obstacle, Unavailable
from uradori.core.errors import UradoriError
from uradori.core.progress import Progress, silent
from uradori.core.works import Lead
from uradori.documents.files import Original, originals, unpacked
from uradori.documents.model import Document
from uradori.evidence.fetching import Fetcher
from uradori.evidence.reading import Gathered, Reader, with_true_origin
from uradori.record.project import Project
from uradori.record.store import is_data_folder

Given = Document | str | os.PathLike[str]


class Upload(NamedTuple):
    """A file that came without a path, perhaps as the person's copy of an address."""

    name: str
    data: bytes
    url: str = ""


T = TypeVar("T")

_AT_ONCE = 200_000_000
_ADDRESS = re.compile(r"https?://|doi:|10\.\d{4,9}/", re.IGNORECASE)


class NothingReadError(UradoriError):
    def __init__(self, message: str, unavailable: Sequence[Unavailable]) -> None:
        super().__init__(message)
        self.unavailable = tuple(unavailable)


def gather(
    sources: Iterable[Given | Upload],
    project: Project | None = None,
    progress: Progress = silent,
    *,
    keep: bool = True,
    fetcher: Fetcher | None = None,
    about: str = "",
) -> Gathered:
    """Reads every source. A project lends its kept parses and, if `keep`, keeps the originals and new parses."""
    reader, fetcher = Reader(project, keep), fetcher or Fetcher(project)
    documents: dict[tuple[str, str], Document] = {}
    unavailable: dict[Unavailable, None] = {}
    left: list[str] = []
    for done, found in enumerate(_prepared(_opened(sources), reader)):
        if isinstance(found, Original):
            progress(f"Reading {found.name}", done, 0)
            found = reader.read(found)
        if isinstance(found, str):
            progress(f"Getting {found}", done, 0)
            url, copy = address_and_copy(found)
            got = fetcher.supply(url, originals([copy])) if copy else fetcher.fetch(Lead(url), about)
        elif isinstance(found, Upload):
            got = fetcher.supply(found.url, unpacked(found.data, found.name))
        else:
            got = Gathered((found,)) if isinstance(found, Document) else Gathered((), (found,))
        documents |= {(each.name, each.sha256): with_true_origin(each, project) for each in got.documents}
        unavailable |= dict.fromkeys(got.unavailable)
        left += got.left
    return Gathered(tuple(documents.values()), tuple(unavailable), tuple(left))


def is_online(source: Given | Upload) -> bool:
    return isinstance(source, str) and bool(_ADDRESS.match(source)) and not os.path.lexists(source)


def address_and_copy(source: str) -> tuple[str, Path | None]:
    """The two halves of URL=FILE. The `=` of an address's own query divides nothing."""
    url, copy = source, None
    for sign in re.finditer("=", source):
        before, after = source[: sign.start()], os.path.expanduser(source[sign.end() :])  # noqa: PTH111
        is_file = os.path.lexists(after) or re.search(rf"{FILE_TYPE}$", after)
        if is_file and not re.search(r"[?&;][^=&?]*$", before):
            url, copy = before, Path(after)
            break
    is_doi = not url.lower().startswith("http") and doi_of_address(url)
    return f"https://doi.org/{doi_of_address(url)}" if is_doi else url, copy


def nothing_read(unavailable: Sequence[Unavailable]) -> NothingReadError:
    """The error to raise, as it is, when no source gave a document."""
    if not unavailable:
        message = "The sources hold no document; drafts and data folders do not count. Give other files or folders."
        return NothingReadError(message, ())
    others = f" ({len(unavailable) - 1} more could not be read either.)" if len(unavailable) > 1 else ""
    return NothingReadError(f"No source could be read. {explained(unavailable[0])}{others}", unavailable)


def explained(missing: Unavailable) -> str:
    """A file's message names it. A download's does not."""
    is_named = not missing.url or missing.source in missing.message
    return (missing.message if is_named else f"{missing.source}: {missing.message}") or missing.source


def _prepared(found: Iterator[T], reader: Reader) -> Iterator[T]:
    """A few hundred megabytes at a time."""
    waiting: list[T] = []
    size = 0
    for each in chain(found, [None]):
        waiting += [] if each is None else [each]
        size += len(each.data) if isinstance(each, Original) else 0
        if each is None or size > _AT_ONCE:
            reader.prepare([one for one in waiting if isinstance(one, Original)])
            yield from waiting
            waiting, size = [], 0


def _opened(sources: Iterable[Given | Upload]) -> Iterator[Document | Original | Unavailable | Upload | str]:
    paths: list[str] = []
    for source in sources:
        if isinstance(source, Upload):
            yield from [source] if source.url else unpacked(source.data, source.name)
        elif isinstance(source, Document) or (isinstance(source, str) and is_online(source)):
            yield source
        elif not (name := os.fspath(source)):  # an unset shell variable, which would mean the whole working folder
            yield Unavailable(name, Obstacle.NOT_FOUND, "A source's path is empty. Give a file or a folder.")
        else:
            paths.append(name)
    # Opening a live database as a file would drop its locks.
    yield from originals(paths, skip=is_data_folder)
