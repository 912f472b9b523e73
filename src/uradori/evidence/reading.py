"""From an original's bytes to its document, by way of the record where there is one."""

import hashlib
from dataclasses import dataclass, replace

from uradori.core.claims import Origin, Unavailable
from uradori.core.errors import UnreadableError
from uradori.core.works import Description, Retrieval
from uradori.documents import PARSER, kept, ocr, parse
from uradori.documents.files import Original
from uradori.documents.model import Document
from uradori.record.project import Project
from uradori.record.sources import ParseKey


@dataclass(frozen=True, slots=True)
class Gathered:
    documents: tuple[Document, ...] = ()  # one for each name: copies share a hash, and any of them can be cited
    unavailable: tuple[Unavailable, ...] = ()
    left: tuple[str, ...] = ()  # the addresses of linked files that were not downloaded


class Reader:
    """Parses the same bytes once, however many names they have."""

    def __init__(self, project: Project | None, keep: bool) -> None:
        self._project = project
        self._keeper = project if keep else None
        self._parser = f"{PARSER}+ocr" if ocr.available() else PARSER
        self._parsed: dict[ParseKey, Document] = {}

    def read(
        self,
        original: Original,
        origin: Origin = Origin.SUPPLIED,
        retrieval: Retrieval | None = None,
        described: Description = Description(),
    ) -> Document | Unavailable:
        filename = retrieval.filename if retrieval else original.name
        key = ParseKey.of(filename, hashlib.sha256(original.data).hexdigest(), self._parser)
        known = self._parsed.get(key) or self._kept(original, key)
        try:
            parsed = known or replace(parse(original.data, filename), parser=key.parser)
        except UnreadableError as error:
            return Unavailable(original.name, error.reason, str(error), retrieval.asked if retrieval else "")
        self._parsed[key] = parsed
        origin = Origin.GENERATED if parsed.origin is Origin.GENERATED else origin
        document = replace(parsed, name=original.name, origin=origin, retrieval=retrieval, described=described)
        document = with_true_origin(document, self._project)
        if self._keeper:
            location = original.path.absolute().as_uri() if original.path else original.name
            location = retrieval.url or location if retrieval else location
            self._keeper.keep_source(original.name, original.data, origin=document.origin, location=location)
            if not known:
                self._keeper.keep_parse(key, kept.dump(parsed))
        return document

    def _kept(self, original: Original, key: ParseKey) -> Document | None:
        found = self._project.kept_parse(key) if self._project else None
        return kept.load(found, original.name, lambda: original.data) if found else None


def with_true_origin(document: Document, project: Project | None) -> Document:
    """The record knows what a model wrote here, even where the file itself does not say."""
    is_generated = project is not None and project.is_generated(document.sha256)
    return replace(document, origin=Origin.GENERATED) if is_generated else document
