"""From an original's bytes to its document, by way of the record where there is one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from uradori.core import workers
from uradori.core.claims import Origin, Unavailable
from uradori.core.errors import UnreadableError
from uradori.core.works import Description, Retrieval
from uradori.documents import PARSER, kept, ocr, parse
from uradori.documents.files import Original
from uradori.documents.model import Document
from uradori.evidence import caching
from uradori.record.project import Project
from uradori.record.sources import ParseKey

_WORTH_A_POOL = 1_000_000  # bytes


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
        self._prepared: dict[ParseKey, bytes] = {}

    def prepare(self, originals: Sequence[Original]) -> None:
        """Parses side by side those that are new. One that fails is left for `read` to explain."""
        keys = {ParseKey.of(each.name, each.sha256, self._parser): each for each in originals}
        new = {key: each for key, each in keys.items() if key not in self._parsed and not self._is_kept(key)}
        self._prepared |= {key: found for key in new if (found := caching.get(key))}
        jobs = sorted(
            ((key, e) for key, e in new.items() if key not in self._prepared), key=lambda each: -_work(each[1])
        )
        is_much = sum(_work(each) for _, each in jobs) > _WORTH_A_POOL
        if not (is_much or workers.is_remote()):
            return
        # One that outweighs the rest is read here, where a PDF's pages can be shared out.
        alone = int(not workers.is_remote() and _work(jobs[0][1]) > sum(_work(each) for _, each in jobs[1:]))
        asked = [(each.data, each.name, self._parser) for _, each in jobs]
        parses = chain((_dumped(*each) for each in asked[:alone]), workers.spread(_dumped, asked[alone:]))
        for (key, _), dumped in zip(jobs, parses, strict=True):
            if dumped:
                self._prepared[key] = dumped
            if dumped and is_much and not self._keeper:
                caching.put(dumped, key)

    def read(
        self,
        original: Original,
        origin: Origin = Origin.SUPPLIED,
        retrieval: Retrieval | None = None,
        described: Description = Description(),
    ) -> Document | Unavailable:
        filename = retrieval.filename if retrieval else original.name
        key = ParseKey.of(filename, original.sha256, self._parser)
        known = self._parsed.get(key) or self._kept(original, key)
        dumped = self._prepared.pop(key, None)
        try:
            parsed = known or (
                kept.load(dumped, filename, lambda: original.data)
                if dumped
                else replace(parse(original.data, filename), parser=key.parser)
            )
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
                self._keeper.keep_parse(key, dumped or kept.dump(parsed))
        return document

    def _is_kept(self, key: ParseKey) -> bool:
        return self._project is not None and key.suffix in self._project.parse_suffixes(key.original, key.parser)

    def _kept(self, original: Original, key: ParseKey) -> Document | None:
        found = self._project.kept_parse(key) if self._project else None
        return kept.load(found, original.name, lambda: original.data) if found else None


def _work(original: Original) -> int:
    """In bytes of plain text, roughly. A PDF's pages are compressed, and its pictures cost nothing."""
    if not original.data.startswith(b"%PDF"):
        return len(original.data)
    return max(original.data.count(b"/Page") * 5000, min(len(original.data) // 4, 200_000))


def _dumped(data: bytes, name: str, parser: str) -> bytes | None:
    if parser.endswith("+ocr") != ocr.available():  # this worker would read a scan otherwise
        return None
    try:
        return kept.dump(replace(parse(data, name), parser=parser))
    except UnreadableError:
        return None


def with_true_origin(document: Document, project: Project | None) -> Document:
    """The record knows what a model wrote here, even where the file itself does not say."""
    is_generated = project is not None and project.is_generated(document.sha256)
    return replace(document, origin=Origin.GENERATED) if is_generated else document
