"""Marks evidence that only passes on another source's word. Two sources that agree may then be one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from uradori.checking.citations.identity import title_key
from uradori.checking.reading import CJK
from uradori.core.claims import Claim, Evidence, Kind
from uradori.documents.describing import description_of
from uradori.documents.model import Document
from uradori.documents.places import cell_at

_NAME = r"(?:the )?(?P<who>(?!Table|Fig|Section|Eq|Appendix)[A-Z][\w&'’-]*(?: (?:(?:of|for|and|the) )*[A-Z][\w&'’-]*)*)"
_KIND = r"(?:(?:an?|the) )?(?:[\w-]+ ){0,2}?(?:report|study|survey|data|figures|statistics|estimates?|analysis)"
_ATTRIBUTIONS = tuple(
    map(
        re.compile,
        (
            rf"\b(?:[Aa]ccording to|[Cc]iting|(?:[Aa]s )?reported by) (?:{_KIND} (?:\w+ )?(?:by|from|of) )?{_NAME}",
            rf"\b(?:[Dd]ata|[Ff]igures|[Ss]tatistics) (?:released |published )?(?:by|from) {_NAME} show",
            rf", {_NAME} (?:said|reported|announced)\b",
            r"(?:^|[、。\s])(?![表図]|これ|それ)(?P<who>[^、。\s「」]{2,24}?)(?:の(?:発表|調査|統計|報告|調べ|まとめ|推計))?(?:によると|によれば)",
            rf"(?:^|[\n(（])\s*(?:Sources?|出典|出所|資料) ?[:：)）] ?(?P<who>[\w{CJK}][^\n()（）。]{{1,60}})",
        ),
    )
)
_OWN_WORK = re.compile(r"(?i)\b(?:authors?|own)\b|筆者|著者|当社|本調査")
_COPIED = 80  # bytes; a shorter sentence may be written twice by chance


def with_repeats(claims: Sequence[Claim], documents: Sequence[Document]) -> tuple[Claim, ...]:
    by_name = {(each.name, each.sha256): each for each in documents}

    def marked(evidence: Evidence) -> Evidence:
        document = by_name.get((evidence.source, evidence.sha256))
        whose = document and (_attributed(evidence, document) or _copied(evidence, document, documents))
        return replace(evidence, repeats=whose or "")

    return tuple(
        claim if claim.kind is Kind.CITATION else replace(claim, evidence=tuple(map(marked, claim.evidence)))
        for claim in claims
    )


def _attributed(evidence: Evidence, document: Document) -> str:
    described, cell = description_of(document), cell_at(document, evidence.start)
    own = title_key(" ".join([described.publisher, *(name.family for name in described.authors)]))
    places = [document.text[slice(*note)] for note in cell[0].notes] if cell else [" ".join(evidence.excerpt.split())]
    for found in chain.from_iterable(pattern.finditer(place) for place in places for pattern in _ATTRIBUTIONS):
        who = found["who"].strip(" .")
        if title_key(who) not in own and not _OWN_WORK.search(who):
            return who
    return "the sources that Wikipedia cites" if "wikipedia" in described.publisher.lower() else ""


def _copied(evidence: Evidence, document: Document, documents: Sequence[Document]) -> str:
    """An earlier document that has the same sentence."""
    words, date = evidence.excerpt.split(), description_of(document).date
    if len(evidence.excerpt.encode()) < _COPIED or not date:
        return ""
    sentence = re.compile(r"\s*".join(map(re.escape, words)))
    for other in documents:
        earlier = description_of(other).date
        if earlier and earlier < date[: len(earlier)] and sentence.search(other.text):
            return other.name
    return ""
