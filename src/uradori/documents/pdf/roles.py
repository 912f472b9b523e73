"""What each paragraph is: a heading, a caption, an entry of the bibliography, a running head."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence

from uradori.documents.model import Block, Markup, Role, Span
from uradori.documents.pdf.characters import CJK
from uradori.documents.pdf.paragraphs import BETWEEN, CAPTION, ITEM, Paragraph

Page = Sequence[Paragraph]

_MARGIN = 0.12  # of the page's height
_PAGE_NUMBER = re.compile(r"[-–—－\s]*(?:(?i:page|p\.)\s*)?(?:\d{1,4}|[ivxlc]{1,6})(?:\s*(?:/|of)\s*\d+)?[-–—－\s]*")
_SECTION = re.compile(
    r"(?P<number>\d{1,2}(?:\.\d{1,2})*|[A-Z](?:\.\d{1,2})+|[IVX]+(?=\.))\.?\s+[A-Z][^\d]|第\s*[\d一-十]+\s*[章節]\s"
)
_BIBLIOGRAPHY = re.compile(
    r"(?:[\dIVX]+\.?\s*)?(?:references(?: cited)?|bibliography|works cited|literature cited|(?:参考|引用)?文\s*献)",
    re.IGNORECASE,
)
_PLAIN_HEADING = re.compile(r"abstract|acknowledge?ments?|appendix\b.{0,60}|summary|概要|要旨|謝辞", re.IGNORECASE)
_YEAR = re.compile(r"(?:19|20)\d\d")
_BREAKS_OFF = re.compile(f"[a-z,\xad-]\n[a-z]|[{CJK}](?<!。)\n[{CJK}]")


def blocks_of(pages: Sequence[Page], spans: Sequence[Span]) -> Iterator[Block]:
    size, running = body_size(pages), _running_heads(pages)
    in_bibliography = False
    for page, span in zip(pages, spans, strict=True):
        start = span.start
        for paragraph in page:
            role, level = _role(paragraph, size, running)
            if role is Role.HEADING:
                in_bibliography = bool(_BIBLIOGRAPHY.fullmatch(paragraph.text))
            elif in_bibliography and role in (Role.PARAGRAPH, Role.ITEM) and _YEAR.search(paragraph.text):
                role = Role.REFERENCE
            yield Block(start, start + len(paragraph.text), role, level)
            start += len(paragraph.text) + len(BETWEEN)


def body_size(pages: Sequence[Page]) -> float:
    sizes: Counter[float] = Counter()
    for page in pages:
        for paragraph in page:
            sizes[round(paragraph.size, 1)] += len(paragraph.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def _in_margin(paragraph: Paragraph) -> bool:
    return paragraph.lines <= 2 and not _MARGIN < paragraph.place < 1 - _MARGIN


def _pattern(paragraph: Paragraph) -> tuple[str, int]:
    """What stays the same from page to page: the place, and the words around the page number."""
    return re.sub(r"^\d+|\d+$", "", paragraph.text), round(paragraph.place * 50)


def _running_heads(pages: Sequence[Page]) -> set[tuple[str, int]]:
    seen = Counter(pattern for page in pages for pattern in {_pattern(p) for p in page if _in_margin(p)})
    return {pattern for pattern, count in seen.items() if count >= max(2, min(4, len(pages) // 2))}


def _role(paragraph: Paragraph, size: float, running: set[tuple[str, int]]) -> tuple[Role, int]:
    text = paragraph.text
    if CAPTION.match(text):
        return Role.CAPTION, 0
    if _in_margin(paragraph) and (_PAGE_NUMBER.fullmatch(text) or _pattern(paragraph) in running):
        return Role.FURNITURE, 0
    if paragraph.is_row:
        return Role.TABLE, 0
    if level := _heading_level(paragraph, size):
        return Role.HEADING, level
    return Role.ITEM if ITEM.match(text) else Role.PARAGRAPH, 0


def _heading_level(paragraph: Paragraph, size: float) -> int:
    text = paragraph.text
    if paragraph.lines > 3 or not 1 < len(text) < 160 or text[-1] in ".,;。、":
        return 0
    if len(text) < 80 and paragraph.size > 0.92 * size and (section := _SECTION.match(text)):
        return 1 + (section["number"] or "").count(".")
    named = _BIBLIOGRAPHY.fullmatch(text) or _PLAIN_HEADING.fullmatch(text)
    return int(bool(named) or (paragraph.size > 1.16 * size and sum(map(str.isalpha, text)) > 0.6 * len(text)))


def across_pages(text: str, blocks: Sequence[Block], pages: Sequence[Span]) -> tuple[list[Block], list[Markup]]:
    """Joins a paragraph that runs on to the next page. A reader skips the page number and running head in between."""
    starts = sorted({page.start for page in pages})
    joined: list[Block] = []
    skipped: list[Markup] = []
    last = -1  # the latest block that is not furniture
    for block in blocks:
        if block.role is not Role.FURNITURE and last >= 0 and _runs_on(text, joined[last], block, starts):
            end = joined[last].end
            divided = text[end - 1] == "-"
            skipped.append(Markup(end - divided, block.start, " " if text[end - 1].isascii() and not divided else ""))
            joined[last:] = [joined[last]._replace(end=block.end)]
        else:
            joined.append(block)
            last = last if block.role is Role.FURNITURE else len(joined) - 1
    return joined, skipped


def _runs_on(text: str, before: Block, after: Block, page_starts: Sequence[int]) -> bool:
    return (
        bisect_right(page_starts, after.start) == bisect_right(page_starts, before.end - 1) + 1
        and before.role in (Role.PARAGRAPH, Role.ITEM)
        and after.role is Role.PARAGRAPH
        and before.end - before.start > 30
        and bool(_BREAKS_OFF.fullmatch(f"{text[before.end - 1]}\n{text[after.start]}"))
    )
