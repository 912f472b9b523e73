"""Every citation marker of a draft."""

import re
from bisect import bisect_left, insort
from collections.abc import Iterator
from dataclasses import replace

from uradori.checking.citations.addresses import DOI, URL, doi_in, is_address, linked_path
from uradori.checking.citations.entries import is_only_a_reference, leads_to_a_source
from uradori.checking.citations.model import Form, Marker, Work
from uradori.checking.citations.named import named_markers
from uradori.checking.citations.numbered import marker_for, numbered_markers
from uradori.checking.citations.references import References, entry_at
from uradori.checking.citations.ties import Shelf
from uradori.checking.cues import any_cue, cues
from uradori.checking.reading import Reading, read_stretch
from uradori.documents.model import Block, Document, Footnote, Link, Markup, Span, touching

_SAME_WORK = re.compile(rf"\W*{any_cue('same_work')}")
_LEADS = re.compile(rf"{any_cue('cited_after')}\s*$|^\W*$")
_LED = re.compile(any_cue("cited_before"))
_NARRATIVE_CITE = re.compile(r"\\(?:[Cc]itet|[Tt]extcite|citeauthor)\b[^{}]*\{[^{}]*\}?$")
_SITE = re.compile(r"[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?:\s?\+\d+)?|[\w ./-]+\.[a-z]{2,5}")
_NUMBER = re.compile(r"[\[(^]*[\d⁰¹²³⁴-⁹]{1,3}[\])]*")


def note_works(document: Document, shelf: Shelf) -> dict[Footnote, tuple[Work, ...]]:
    """The works of each footnote that is only a reference."""
    works: dict[Footnote, tuple[Work, ...]] = {}
    previous: tuple[Work, ...] = ()
    for note in document.footnotes:
        work = entry_at(document, note.start, note.end, note.label)
        has_keys = any(link.target.startswith("cite:") for link in touching(document.links, note.start, note.end))
        if _SAME_WORK.match(work.text) and len(work.text) < 40:
            works[note] = previous or (work,)
        elif not has_keys and (is_only_a_reference(work) or (not work.url and not work.path and shelf.holds(work))):
            works[note] = _several(document, note) or (work,)
        previous = works.get(note, ())
    return works


def note_calls(document: Document, notes: dict[Footnote, tuple[Work, ...]], found: list[Marker]) -> Iterator[Marker]:
    """A footnote's markers cite its works or, if it is a remark, whatever the remark cites."""
    for note in document.footnotes:
        inner = touching(found, note.start, note.end)
        works = notes.get(note) or tuple(work for marker in inner for work in marker.works)
        missing = tuple(label for marker in inner for label in marker.missing)
        yield from (Marker(*call, works, missing, Form.PLACED) for call in note.markers)


def markers_in(
    document: Document, block: Block, code: list[Markup], references: References, shelf: Shelf
) -> list[Marker]:
    """The links and typed markers of a block. Of two that overlap, the one that begins first holds."""
    linked = list(_linked(document, block, references))
    # A file in a link's words, or an address in code, cites nothing of itself.
    reading = read_stretch(document, block.start, block.end, [Markup(c.start, c.end, "`") for c in code if not c.shown])
    typed = [*numbered_markers(reading.text, references), *named_markers(reading.text, references, shelf)]
    taken: list[Marker] = []
    placed = [_placed(marker, reading) for marker in sorted(typed, key=lambda marker: (marker.start, -marker.end))]
    calls = [
        Span(*call) for note in document.footnotes for call in note.markers if block.start <= call.start < block.end
    ]
    for marker in [*linked, *placed]:
        at = bisect_left(taken, marker.start, key=lambda other: other.start)
        beside = [*(Span(other.start, other.end) for other in taken[max(0, at - 1) : at + 1]), *calls]
        if not any(other.start < marker.end and marker.start < other.end for other in beside):
            insort(taken, marker, key=lambda other: other.start)
    return taken


def _several(document: Document, note: Footnote) -> tuple[Work, ...]:
    """The works of a note that sets several apart with semicolons, if each has its own file, address or DOI."""
    parts = re.compile(r"(?:[^;；]|;(?!\s))+").finditer(document.text, note.start, note.end)
    works = tuple(entry_at(document, *part.span(), note.label) for part in parts)
    return works if all(work.path or work.url or work.doi or (work.authors and work.year) for work in works) else ()


def _placed(marker: Marker, reading: Reading) -> Marker:
    before = reading.text[max(0, marker.start - 30) : marker.start]
    leads = marker.leads or bool(_LEADS.search(before) or _LED.match(reading.text, marker.end))
    start, end = reading.original(marker.start, marker.end)
    return replace(marker, start=start, end=end, leads=leads, unread=marker.unread and reading.original(*marker.unread))


def _linked(document: Document, block: Block, references: References) -> Iterator[Marker]:
    keys: dict[Span, list[str]] = {}
    for link in touching(document.links, block.start, block.end):
        if link.target.startswith("cite:"):
            keys.setdefault(Span(link.start, link.end), []).extend(link.target[5:].split(","))
        elif leads_to_a_source(link.target):
            yield _link_marker(document, link, references)
    for span, labels in keys.items():
        leads = bool(_NARRATIVE_CITE.search(document.text, max(0, span.start - 120), span.end))
        yield replace(marker_for(*span, map(str.strip, labels), references, Form.PLACED), leads=leads)


def _link_marker(document: Document, link: Link, references: References) -> Marker:
    words, target = read_stretch(document, link.start, link.end).text.strip(), link.target
    is_file = not is_address(target) and not doi_in(target)
    online = Work(target, url=target, doi=doi_in(target), link_words=words)
    work = Work(target, path=linked_path(target)) if is_file else online
    if URL.fullmatch(words) or DOI.fullmatch(words):
        return Marker(link.start, link.end, (work,))
    # The list may say more of the same address: its title, or the file that holds it.
    listed = [entry for entry in references.works if work.url and entry.url == work.url]
    works = (listed[0] if len(listed) == 1 else work,)
    start, end = link.start, link.end
    before, after = document.text[max(0, start - 24) : start], document.text[end : end + 1]
    if _NUMBER.fullmatch(words) and not _is_a_figure(words, before, document, link):
        brackets = before.endswith("[") and after == "]"
        return Marker(start - brackets, end + brackets, works, form=Form.PLACED)
    stands_apart = re.search(r"(?:[(（.。]|\)\s*[,;]?)\s*\[?$", before) and not re.match(
        r" ?\w", _after(document, link)
    )
    is_figure = re.search(r"\d ?%|[$€£¥]\d|\d\.\d", words)
    if words.lower() in cues("source_labels") or (not is_figure and (_SITE.fullmatch(words) or stands_apart)):
        return Marker(start, end, works, form=Form.PLACED)
    return Marker(start, end, works, form=Form.WORDED, leads=True)


def _after(document: Document, link: Link) -> str:
    closing = touching(document.markup, link.end, link.end + 2)
    end = closing[-1].end if closing else link.end
    return read_stretch(document, link.end, min(len(document.text), end + 3)).text


def _is_a_figure(words: str, before: str, document: Document, link: Link) -> bool:
    """Whether linked digits are a number of the sentence: "employs [430](…) people", "rose to [43](…)."."""
    if not words.isascii() or not words.isdigit():
        return False
    word = re.search(r"(\w+) \[?$", before)
    if word and word[1].lower() in cues("number_leads"):
        return True
    return bool(
        re.search(r"(?:^|[\s$€£¥はがをで])\[?$", before) and re.match(r"\]?(?: ?[^\W\d]|%)", _after(document, link))
    )
