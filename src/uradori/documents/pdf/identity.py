"""What a PDF says of itself. Its metadata is often a template's or a typist's, so the first page must agree."""

import re
from collections.abc import Mapping, Sequence

from uradori.documents.pdf.characters import UNKNOWN
from uradori.documents.pdf.hyphens import DIVIDED
from uradori.documents.pdf.paragraphs import CAPTION, Paragraph

_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>]*[^\s\"<>.,;)]")
_ARXIV_STAMP = re.compile(r"arXiv:(\d{4}\.\d{4,5}|[a-z.-]+/\d{7})v\d+\s+\[[\w.-]+\]\s+\d+ \w{3} \d{4}", re.IGNORECASE)
# A line that gives only a DOI, or a journal's imprint. A citation has authors in front of it.
_OWN_DOI = re.compile(
    rf"^(?:(?:doi|digital object identifier)\W{{0,3}})?(?:https?://(?:dx\.)?doi\.org/)?({_DOI.pattern})$", re.IGNORECASE
)


def title_of(metadata: Mapping[str, str], first_page: Sequence[Paragraph], body_size: float) -> str:
    stated = " ".join(metadata.get("Title", "").split())
    if len(stated) > 5 and _letters(stated) in _letters("".join(paragraph.text for paragraph in first_page)):
        return stated
    candidates = [
        paragraph
        for paragraph in first_page
        if paragraph.place < 0.45
        and paragraph.size > 1.2 * body_size
        and 5 < len(paragraph.text) < 250
        and not (_ARXIV_STAMP.search(paragraph.text) or CAPTION.match(paragraph.text))
    ]
    # A chart's label may be larger than the title, but is shorter.
    candidates = [paragraph for paragraph in candidates if len(paragraph.text) > 20] or candidates
    largest = max((paragraph.size for paragraph in candidates), default=0)
    title = next((paragraph.text for paragraph in candidates if paragraph.size > 0.75 * largest), "")
    return "" if UNKNOWN in title else " ".join(title.replace(DIVIDED, "-").split())


def authors_of(metadata: Mapping[str, str], first_page: Sequence[Paragraph]) -> tuple[str, ...]:
    printed = _letters("".join(paragraph.text for paragraph in first_page))
    names = [name.strip() for name in re.split(r"[;,、]|\band\b", metadata.get("Author", "")) if name.strip()]
    return tuple(names) if all(len(_letters(name)) > 1 and _letters(name) in printed for name in names) else ()


def addresses_of(metadata: Mapping[str, str], first_page: Sequence[Paragraph]) -> tuple[str, ...]:
    dois = {doi for key in ("Subject", "Title") for doi in _DOI.findall(metadata.get(key, ""))}
    if not dois:
        short = [paragraph for paragraph in first_page if paragraph.lines == 1 or not _cites(paragraph)]
        dois = {found[1] for p in short for line in p.text.split("\n") if (found := _OWN_DOI.match(line))}
    stamps = [stamp[1] for paragraph in first_page if (stamp := _ARXIV_STAMP.fullmatch(paragraph.text))]
    own = [f"https://doi.org/{doi.replace(DIVIDED, '-')}" for doi in dois] if len(dois) == 1 else []
    return (*own, *(f"https://arxiv.org/abs/{stamp}" for stamp in stamps))


def _cites(paragraph: Paragraph) -> bool:
    return bool(re.search(r"et al\.|\((?:19|20)\d\d\)\.|, [A-Z]\.", paragraph.text))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()
