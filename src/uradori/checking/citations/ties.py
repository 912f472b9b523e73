"""Which of the documents in hand a cited work is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from uradori.checking.citations.addresses import ARXIV, address_key, doi_in, is_address, path_parts
from uradori.checking.citations.entries import name_words, same_name
from uradori.checking.citations.identity import Identity, identity_of, title_key
from uradori.checking.citations.model import Work
from uradori.core.claims import Reason, Unavailable
from uradori.documents.model import Document

_DISTINCTIVE = 30  # bytes in a title's key: about five English words or ten Japanese characters
_BREAK = re.compile(r"""[.,;?!]\s|[.,;。、"“”「」『』()|]|\s[-–—]\s|$""")


@dataclass(frozen=True, slots=True)
class Tie:
    reason: Reason  # EXACT when the work is surely `documents`
    documents: tuple[Document, ...] = ()  # otherwise, those that it might be mistaken for
    note: str = ""


class Shelf:
    """The documents in hand, and those that could not be read."""

    def __init__(self, documents: Sequence[Document], unavailable: Sequence[Unavailable] = ()) -> None:
        self.documents = tuple(documents)
        self.unavailable = tuple(unavailable)
        self._ties: dict[Work, Tie] = {}

    def tie(self, work: Work) -> Tie:
        if work not in self._ties:
            self._ties[work] = self._tie(work)
        return self._ties[work]

    def holds(self, work: Work) -> bool:
        return self.tie(work).reason is Reason.EXACT

    def _tie(self, work: Work) -> Tie:
        if named := [document for document in self.documents if document.name == work.text]:
            return _one_of(named, work)
        if failure := self._failure(work, exactly=True):
            return failure
        filed = self._by_path(work)
        located = [document for document in self.documents if _has_address(identity_of(document), work)]
        titled = [document for document in self.documents if _has_title(document, work)]
        if filed and (located or titled) and not set(filed) & {*located, *titled}:
            return _mixed_up(filed[0], [*located, *titled][0])
        if filed:
            return _one_of([document for document in filed if document in (*located, *titled)] or filed, work)
        if located:
            return _located(work, located, titled)
        if titled:
            return _titled(work, titled)
        if work.authors and work.year and not (work.title or work.url or work.doi or work.path):
            written = [document for document in self.documents if _was_written_by(document, work)]
            if written:
                return _one_of(written, work)
        return self._failure(work, exactly=False) or Tie(Reason.SOURCE_UNAVAILABLE, note=_how_to_supply(work))

    def _by_path(self, work: Work) -> list[Document]:
        # A name may hold commas or brackets, at which `work.path` would have been cut.
        whole = [document for document in self.documents if _opens_with_name(work.text, document.name)]
        if whole or not work.path:
            return whole
        cited = path_parts(work.path)
        names = {d: path_parts(d.name) for d in self.documents if d.name and not is_address(d.name)}
        return (
            [document for document, name in names.items() if name == cited]
            or [document for document, name in names.items() if _same_file(name, cited)]
            or [document for document, name in names.items() if _same_file(_lower(name), _lower(cited))]
        )

    def _failure(self, work: Work, exactly: bool) -> Tie | None:
        for failed in self.unavailable:
            name, cited = path_parts(failed.source), path_parts(work.path)
            if exactly:  # so that a readable file of the same base name does not stand in for it
                same = failed.source == work.text or (bool(cited) and name[-len(cited) :] == cited)
                same = same and not any(path_parts(document.name) == cited for document in self.documents)
            else:
                same = _same_file(name, cited) or (
                    bool(work.url) and address_key(failed.source) == address_key(work.url)
                )
            if same:
                why = failed.message or f"{failed.source} could not be read ({failed.reason})."
                return Tie(Reason.SOURCE_UNAVAILABLE, note=why)
        return None


def _one_of(documents: list[Document], work: Work) -> Tie:
    if len({document.text for document in documents}) == 1:
        return Tie(Reason.EXACT, tuple(documents))
    names = " or ".join(document.name for document in documents[:3])
    return Tie(Reason.SOURCE_UNAVAILABLE, note=f"“{_short(work)}” could be {names}. Cite the file by its path.")


def _located(work: Work, located: list[Document], titled: list[Document]) -> Tie:
    if titled and not set(located) & set(titled):
        if not any(title_key(work.title) in title_key(identity_of(d).head) for d in located if work.title):
            return _mixed_up(located[0], titled[0])
    elif not titled and all(_has_another_title(identity_of(document), work) for document in located):
        note = f"This address or DOI belongs to {located[0].name}, which does not bear the title “{work.title}”."
        return Tie(Reason.OTHER_SOURCE, tuple(located[:1]), note)
    return _unless_another_doi(work, [document for document in located if document in titled] or located)


def _titled(work: Work, titled: list[Document]) -> Tie:
    fitting = [document for document in titled if not _disagreement(document, work)]
    if not fitting:
        note = f"{titled[0].name} has this title, but {_disagreement(titled[0], work)}."
        return Tie(Reason.SOURCE_UNAVAILABLE, tuple(titled[:1]), note)
    # One work may be in hand in two formats; two documents of one format and title are two editions.
    if len({document.format for document in fitting}) < len(fitting):
        fitting = [document for document in fitting if _was_written_by(document, work)] or fitting
        if len({document.text for document in fitting}) > 1:
            return _one_of(fitting, work)
    return _unless_another_doi(work, fitting)


def _unless_another_doi(work: Work, documents: list[Document]) -> Tie:
    own = {doi for document in documents for doi in identity_of(document).dois}
    if work.doi and own and work.doi not in own and not ARXIV.search(work.doi):
        note = f"The entry gives the DOI {work.doi}, but {documents[0].name} has {min(own)}."
        return Tie(Reason.OTHER_SOURCE, tuple(documents[:1]), note)
    return Tie(Reason.EXACT, tuple(documents))


def _mixed_up(one: Document, other: Document) -> Tie:
    note = f"The entry names two works: part of it belongs to {one.name}, and part to {other.name}."
    return Tie(Reason.DIFFERENT_WORK, (one, other), note)


def _opens_with_name(text: str, name: str) -> bool:
    return "." in name and text.startswith(name) and bool(re.match(r"[,;:]? |\.?$|[、(]", text[len(name) :]))


def _same_file(name: tuple[str, ...], cited: tuple[str, ...]) -> bool:
    """Whether one path ends in the other. A file given alone is known by its base name."""
    shared = min(len(name), len(cited))
    return shared > 0 and name[-shared:] == cited[-shared:]


def _lower(parts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(part.casefold() for part in parts)


def _has_address(identity: Identity, work: Work) -> bool:
    addresses = [work.url, *(paper[0] for paper in ARXIV.finditer(work.text))]
    return work.doi in identity.dois or any(address_key(each) in identity.addresses for each in addresses if each)


def _has_title(document: Document, work: Work) -> bool:
    identity = identity_of(document)
    if not work.title:
        return any(key in identity.titles for key in _stretches(work.text, _starts(work.text)))
    # A title may hold a full stop, at which `work.title` was cut, or run on into the journal's name.
    keys = {title_key(work.title), *_stretches(work.text, [max(0, work.text.find(work.title))])}
    whole = {key for key in keys if len(key) >= len(title_key(work.title)) or len(key.encode()) >= _DISTINCTIVE}
    return bool(whole & (identity.titles | identity.top_lines))


def _starts(text: str) -> list[int]:
    """Where a title can begin in an entry of no known style: first, or after whoever published it."""
    return [0, *(found.end() for found in re.finditer(r"""[.,:、。"“「『]|\s[-–—]\s|(?<![ -~]) """, text))][:4]


def _stretches(text: str, starts: list[int]) -> set[str]:
    ends = [found.start() for found in _BREAK.finditer(text)][:24]
    return {title_key(text[start:end]) for start in starts for end in ends if end > start} - {""}


def _has_another_title(identity: Identity, work: Work) -> bool:
    words = set(name_words(work.title))
    if not (work.authors and identity.titles) or len(title_key(work.title).encode()) < _DISTINCTIVE // 2:
        return False
    own = title_key(identity.head) + " ".join(identity.titles)
    return sum(len(word) for word in words if word in own) < 0.7 * sum(map(len, words))


def _disagreement(document: Document, work: Work) -> str:
    """What, beside the title, says that `document` is another work than the one cited."""
    identity = identity_of(document)
    if work.year and document.date and all(abs(int(work.year[:4]) - year) > 1 for year in identity.years):
        return f"is dated {document.date.year}, not {work.year}"
    if work.url and not doi_in(work.url) and any(map(is_address, document.addresses)) and not _is_distinctive(work):
        return "another address"
    if work.authors and not _names(document, work.authors[0]) and (document.authors or not _is_distinctive(work)):
        return f"does not name {work.authors[0]}"
    if not work.title and not _is_distinctive(work):
        own = title_key(identity.head + document.title + document.name + " ".join(document.authors))
        rest = re.sub(r"https?://\S+|\b(?:pp?\.|pages?) ?[\d–-]+", "", work.text)
        if strange := [word for word in name_words(rest) if word not in own]:
            return f"nothing of “{strange[0]}”"
    return ""


def _is_distinctive(work: Work) -> bool:
    title = work.title or max(_BREAK.split(re.sub(r"https?://\S+", "", work.text)), key=len)
    return len(title_key(title).encode()) >= _DISTINCTIVE


def _names(document: Document, author: str) -> bool:
    identity = identity_of(document)
    family = name_words(author)[-1:]
    if any(same_name(author, own) for own in identity.authors):
        return True
    if not author.isascii() and title_key(author) in title_key(identity.head):
        return True
    return bool(family) and family[0] in name_words(re.sub(r"[\d¹²³⁴-⁹]", " ", f"{identity.head} {document.name}"))


def _was_written_by(document: Document, work: Work) -> bool:
    identity = identity_of(document)
    if not (work.authors and work.year) or int(work.year[:4]) not in identity.years:
        return False
    if identity.authors and same_name(work.authors[0], identity.authors[0]):
        return all(_names(document, author) for author in work.authors[1:])
    file = title_key("".join(path_parts(document.name)[-1:]))
    by_file_name = re.match(rf"{re.escape(title_key(work.authors[0]))}(?:etal)?{work.year}", file)
    return bool(by_file_name) and not document.authors


def _how_to_supply(work: Work) -> str:
    if work.path:
        return f"{work.path} is not among the sources. Add it with --source."
    return (
        f"“{_short(work)}” is not among the sources. Add a copy with --source, and give its file name in the citation."
    )


def _short(work: Work) -> str:
    name = work.title or work.url or work.text
    return name if len(name) <= 80 else f"{name[:79]}…"
