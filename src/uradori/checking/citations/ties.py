"""Which of the documents in hand a cited work is."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from uradori.checking.citations import recognition
from uradori.checking.citations.addresses import ARXIV, address_key, is_address, path_parts
from uradori.checking.citations.copies import is_sure_copy, possible_copies
from uradori.checking.citations.identity import identity_of, title_key
from uradori.checking.citations.model import Work
from uradori.checking.citations.registered import Lookup, compare
from uradori.core.claims import Reason, Unavailable
from uradori.documents.model import Document


@dataclass(frozen=True, slots=True)
class Tie:
    reason: Reason  # EXACT when the work is surely `documents`
    documents: tuple[Document, ...] = ()  # otherwise, those that it might be mistaken for
    note: str = ""


class Shelf:
    """The documents in hand, and those that could not be read."""

    def __init__(
        self,
        documents: Sequence[Document],
        unavailable: Sequence[Unavailable] = (),
        lookups: Mapping[Work, Lookup] | None = None,
    ) -> None:
        self.lookups = lookups or {}
        # What was downloaded for one citation stands for no other, whatever it says of itself.
        self._given = tuple(documents)
        self.documents = tuple(
            dict.fromkeys([*documents, *(d for each in self.lookups.values() for d in each.documents)])
        )
        self.unavailable = tuple(unavailable)
        self._ties: dict[Work, Tie] = {}

    def tie(self, work: Work) -> Tie:
        if work not in self._ties:
            tie, lookup = self._tie(work), self.lookups.get(work)
            is_open = lookup is not None and tie.reason is Reason.SOURCE_UNAVAILABLE
            self._ties[work] = (_downloaded(work, lookup) if lookup and is_open else None) or tie
        return self._ties[work]

    def holds(self, work: Work) -> bool:
        return self.tie(work).reason is Reason.EXACT

    def _tie(self, work: Work) -> Tie:
        if named := [document for document in self._given if document.name == work.text]:
            tie = _one_of(named, work)
            parts = [each for each in self._given if each.retrieval and each.retrieval.part_of == work.text]
            return Tie(tie.reason, (*tie.documents, *parts)) if tie.documents else tie
        located = recognition.at_address(self._given, work)
        if not any(each.retrieval for each in located) and (failure := self._failure(work, exactly=True)):
            return failure
        filed = self._by_path(work)
        titled = recognition.bearing_title(self._given, work)
        if filed and (located or titled) and not set(filed) & {*located, *titled}:
            return _mixed_up(filed[0], [*located, *titled][0])
        if filed:
            return _one_of([document for document in filed if document in (*located, *titled)] or filed, work)
        if located:
            return _located(work, located, titled)
        if titled:
            return _titled(work, titled)
        if work.authors and work.year and not (work.title or work.url or work.doi or work.path):
            written = [document for document in self._given if recognition.was_written_by(document, work)]
            if written:
                return _one_of(written, work)
        if copies := possible_copies(self._given, work):
            return _copied(work, copies)
        return self._failure(work, exactly=False) or Tie(Reason.SOURCE_UNAVAILABLE, note=_how_to_supply(work))

    def _by_path(self, work: Work) -> list[Document]:
        # A name may hold commas or brackets, at which `work.path` would have been cut.
        whole = [document for document in self._given if _opens_with_name(work.text, document.name)]
        if whole or not work.path:
            return whole
        cited = path_parts(work.path)
        names = {d: path_parts(d.name) for d in self._given if d.name and not is_address(d.name)}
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


def _downloaded(work: Work, lookup: Lookup) -> Tie | None:
    documents = list(lookup.documents)
    if lookup.registration and (found := compare(work, lookup.registration))[0] is not Reason.REGISTERED:
        return Tie(found[0], note=found[1])
    if not documents:
        failure = lookup.failure
        return Tie(Reason.SOURCE_UNAVAILABLE, note=f"{failure.source}: {failure.message}") if failure else None
    # A title in another language than the text's is vouched for by the registry.
    if not lookup.registration and all(_lacks_title(each, work) for each in documents):
        note = f"{documents[0].name} does not bear the title “{work.title}”."
        return Tie(Reason.OTHER_SOURCE, tuple(documents[:1]), note)
    return _unless_another_doi(work, documents)


def _lacks_title(document: Document, work: Work) -> bool:
    """A table of data need not bear its title, but the page that a DOI leads to does."""
    identity = identity_of(document)
    if work.doi and document.format == "html":
        identity = replace(identity, titles=identity.titles or identity.top_lines)
    return recognition.has_another_title(identity, work)


def _one_of(documents: list[Document], work: Work) -> Tie:
    if len({document.text for document in documents}) == 1:
        return Tie(Reason.EXACT, tuple(documents))
    names = " or ".join(document.name for document in documents[:3])
    return Tie(Reason.SOURCE_UNAVAILABLE, note=f"“{_short(work)}” could be {names}. Cite the file by its path.")


def _located(work: Work, located: list[Document], titled: list[Document]) -> Tie:
    if titled and not set(located) & set(titled):
        if not any(title_key(work.title) in title_key(identity_of(d).head) for d in located if work.title):
            return _mixed_up(located[0], titled[0])
    elif not titled and all(recognition.has_another_title(identity_of(document), work) for document in located):
        note = f"This address or DOI belongs to {located[0].name}, which does not bear the title “{work.title}”."
        return Tie(Reason.OTHER_SOURCE, tuple(located[:1]), note)
    return _unless_another_doi(work, [document for document in located if document in titled] or located)


def _titled(work: Work, titled: list[Document]) -> Tie:
    fitting = [document for document in titled if not recognition.disagreement(document, work)]
    if not fitting:
        note = f"{titled[0].name} has this title, but {recognition.disagreement(titled[0], work)}."
        return Tie(Reason.SOURCE_UNAVAILABLE, tuple(titled[:1]), note)
    # One work may be in hand in two formats; two documents of one format and title are two editions.
    if len({document.format for document in fitting}) < len(fitting):
        fitting = [document for document in fitting if recognition.was_written_by(document, work)] or fitting
        if len({document.text for document in fitting}) > 1:
            return _one_of(fitting, work)
    return _unless_another_doi(work, fitting)


def _copied(work: Work, copies: list[Document]) -> Tie:
    if sure := [document for document in copies if is_sure_copy(document, work)]:
        tie = _one_of(sure, work)
        return _unless_another_doi(work, sure) if tie.reason is Reason.EXACT else tie
    name = copies[0].name
    note = f"{name} may be a copy of {work.url}, but nothing makes that sure. If it is, {_how_to_cite(work, name)}."
    return Tie(Reason.SOURCE_UNAVAILABLE, note=note)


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


def _how_to_supply(work: Work) -> str:
    if work.path:
        return f"{work.path} is not among the sources. Add it with --source."
    remedy = _how_to_cite(work, "the file's name")
    return f"No source is known to be “{_short(work)}”. Add a copy with --source if there is none, and {remedy}."


def _how_to_cite(work: Work, name: str) -> str:
    if work.text == work.url:
        return f"put {name} in place of the address"
    return f"add {name} to the entry" if work.label or work.title or work.url else f"cite it by {name}"


def _short(work: Work) -> str:
    name = work.title or work.url or work.text
    return name if len(name) <= 80 else f"{name[:79]}…"
