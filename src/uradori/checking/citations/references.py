"""A draft's reference list, entry by entry."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from uradori.checking.citations.addresses import FILE_TYPE
from uradori.checking.citations.bibtex import bibtex_works
from uradori.checking.citations.entries import is_only_a_reference, read_entry
from uradori.checking.citations.model import Work
from uradori.checking.cues import any_cue
from uradori.checking.reading import plain, read_stretch
from uradori.documents.model import Block, Document, Role, Span, touching

LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻˒", "0123456789-,", "⁾")
NOTE_LABEL = r"\(?(?P<sign>[注※]) ?(?P<noted>\d{1,3})\)?"
_HEADING = re.compile(rf"[\W\d]*{any_cue('reference_headings')}(?:\s*\(\w+\))?\W*")
_BRACKETED = r"\\?[\[【]\^?(?P<bracketed>[\w:.+-]{1,40})\\?[\]】]:?"
_LABEL = re.compile(
    rf"[ \t>|*•・-]*(?:{_BRACKETED}|{NOTE_LABEL}[:.]?"
    rf"|\(?(?P<bare>\d{{1,3}})(?:\\?[.)](?!\d)|(?=\t| ?\|| [^\W\d]))|(?P<raised>[⁰¹²³⁴-⁹]+))\**[ \t|]*"
)
_BULLET = re.compile(r"[ \t]*(?:[*•+-][ \t]+|・)")
_ROW_OF_A_LIST = re.compile(rf"^\W*\d{{1,3}}\W.*(?:https?://|{FILE_TYPE})")
_BIBITEM = re.compile(r"\\bibitem\s*(?:\[[^\]]*\])?\s*\{([^}]+)\}")
_INLINE_LIST = re.compile(rf"\W*{any_cue('reference_headings')}\W*:\W*?(?=\[1\]\s*[^\s\[,.])")
_ENTRY_END = re.compile(r"(?:[.。)]|\d|https?://\S+|\.\w{2,5})\W*$")
_LONGEST_ENTRY = 1500  # characters


@dataclass(frozen=True, slots=True)
class References:
    spans: tuple[Span, ...]  # the stretches of the draft that the list takes up, in order
    works: tuple[Work, ...]
    in_brackets: bool  # the draft writes [1], so (1) is something else
    entries: tuple[tuple[Span, Work], ...] = ()  # those that stand in the draft itself

    def labelled(self, label: str) -> tuple[Work, ...]:
        return tuple(work for work in self.works if work.label == label)


def references_of(document: Document, bibliographies: Sequence[str] = ()) -> References:
    spans: list[Span] = []
    entries: list[tuple[Span, Work]] = []
    for lines in _lists(document):
        spans.append(Span(lines[0].start, lines[-1].end))
        found = dict(_entries(document, lines))
        entries += zip(found, _numbered_by_position(list(found.values()), document, spans[-1]), strict=True)
    works = [work for _, work in entries]
    known = {work.label for work in works}
    works += [work for text in bibliographies for work in bibtex_works(text) if work.label not in known]
    return References(tuple(spans), tuple(dict.fromkeys(works)), "[1]" in plain(document.text), tuple(entries))


def entry_at(document: Document, start: int, end: int, label: str = "") -> Work:
    links = [link for link in touching(document.links, start, end) if not link.target.startswith("cite:")]
    worded = [(read_stretch(document, link.start, link.end).text, link.target) for link in links]
    work = read_entry(read_stretch(document, start, end).text, label, worded)
    # A file's name is not made plain: it must be the name that the file has.
    typed = re.sub(r"\\(?=[\W_])", "", document.text[start:end].strip())
    return replace(work, text=typed) if plain(typed) != typed and work.path and not links else work


def note_label(found: re.Match[str]) -> str:
    """One label for (注1), 注1) and 注 1."""
    return found["sign"] + found["noted"] if found["noted"] else ""


def _lists(document: Document) -> Iterator[list[Span]]:
    """The lines of each list: under a heading that names one, marked as one by the format, or labelled [n]."""
    lines: list[Span] = []
    level = None  # of the heading, while under one
    for block in document.blocks:
        own = [Span(*line.span()) for line in re.compile(r"[^\r\n]*\S").finditer(document.text, *block[:2])]
        if block.role in (Role.CODE, Role.FURNITURE, Role.FOOTNOTE) or not own:
            continue
        if (opening := _opening(document, block, own)) is not None:
            yield from filter(None, [lines])
            lines, level = opening, (block.level if block.role is Role.HEADING else 9)
        elif block.role is Role.REFERENCE or _is_labelled(document, own[0]) or _goes_on(document, block, level):
            lines += own
        else:
            yield from filter(None, [lines])
            first = next((index for index, line in enumerate(own) if _is_labelled(document, line)), len(own))
            lines, level = own[first:], None
    yield from filter(None, [lines])


def _opening(document: Document, block: Block, lines: list[Span]) -> list[Span] | None:
    """The lines of a block from its heading on, if it holds the heading of a list."""
    for index, line in enumerate(lines if block.role is not Role.TABLE else ()):
        if line.end - line.start < 60 and _HEADING.fullmatch(read_stretch(document, *line).text):
            return lines[index:]
        if found := _INLINE_LIST.match(document.text, *line):
            cuts = [cut.start() for cut in re.compile(r"\[\d+\]").finditer(document.text, found.end(), line.end)]
            return [*map(Span, [line.start, *cuts], [*cuts, line.end]), *lines[index + 1 :]]
    return None


def _is_labelled(document: Document, line: Span) -> bool:
    """Whether a line is "[3] a reference", and not a wrapped line that begins with a marker."""
    label = _LABEL.match(plain(document.text[line.start : line.end]))
    if not label or not (label["bracketed"] or label["noted"] or "").isdigit() or ">" in label[0]:
        return False
    work = entry_at(document, line.start + label.end(), line.end)
    return bool(re.match(r"[^\W_]|[\"“「『./]", work.text)) and _names_a_work(work)


def _goes_on(document: Document, block: Block, level: int | None) -> bool:
    """Whether a block under a list's heading is part of the list. Prose is not, for its claims must be checked."""
    if level is None or block.role is Role.QUOTE:
        return False
    if block.role is Role.TABLE:
        rows = document.text[block.start : block.end].splitlines()
        return (not re.search(r"\d", rows[0]) and len(rows) == 1) or _ROW_OF_A_LIST.search(rows[-1]) is not None
    if block.role is Role.HEADING:
        return block.level > level
    label = _LABEL.match(plain(document.text[block.start : block.end]))
    work = entry_at(document, block.start + (label.end() if label else 0), block.end)
    return bool(label or work.url or work.doi) or _names_a_work(work) or not re.search(r"[\d\"“「]", work.text)


def _names_a_work(work: Work) -> bool:
    return is_only_a_reference(work) or bool(work.authors and work.title and work.year)


def _entries(document: Document, lines: list[Span]) -> Iterator[tuple[Span, Work]]:
    text, end = document.text, lines[-1].end
    if items := list(_BIBITEM.finditer(text, lines[0].start, end)):
        for item, stop in zip(items, [*(item.start() for item in items[1:]), end], strict=True):
            yield Span(item.end(), stop), entry_at(document, item.end(), stop, item[1].strip())
        return
    entries: list[tuple[str, Span]] = []
    for line in lines:
        typed = plain(text[line.start : line.end])
        if _HEADING.fullmatch(read_stretch(document, *line).text) or _is_heading(document, line):
            continue
        label, bullet = _LABEL.match(typed), _BULLET.match(typed)
        if label and not _is_link_text(label, typed) and not _is_stray_number(label, entries):
            name = label["bracketed"] or label["bare"] or note_label(label) or label["raised"].translate(LOWERED)
            entries.append((name, Span(line.start + label.end(), line.end)))
        elif entries and not bullet and _continues(document, entries[-1], line):
            entries[-1] = (entries[-1][0], Span(entries[-1][1].start, line.end))
        else:
            entries.append(("", Span(line.start + (bullet.end() if bullet else 0), line.end)))
    yield from ((span, entry_at(document, *span, label)) for label, span in entries if span.start < span.end)


def _is_heading(document: Document, line: Span) -> bool:
    return any(block.role is Role.HEADING for block in touching(document.blocks, *line))


def _is_link_text(label: re.Match[str], typed: str) -> bool:
    return bool(label["bracketed"]) and not label["bracketed"].isdigit() and typed.startswith("](", label.end() - 1)


def _is_stray_number(label: re.Match[str], entries: list[tuple[str, Span]]) -> bool:
    """A wrapped line may begin with a volume or a page."""
    last = entries[-1][0] if entries else ""
    return (
        bool(label["bare"])
        and last.isdigit()
        and not label[0].rstrip().endswith(".")
        and int(label["bare"]) != int(last) + 1
    )


def _continues(document: Document, entry: tuple[str, Span], line: Span) -> bool:
    label, span = entry
    text = document.text
    if span.end - span.start > _LONGEST_ENTRY:
        return False
    work = entry_at(document, *span)
    if re.match(r"\s*(?:<?https?://|doi:)\S+$", text[line.start : line.end], re.IGNORECASE):
        return not (work.url or work.doi or work.path)
    if len(re.findall(r"\r\n?|\n", text[span.end : line.start])) > 1:
        return False
    if label or text[line.start].isspace():
        return True
    following = entry_at(document, *line)
    is_open = not _ENTRY_END.search(text[span.start : span.end])
    return not (work.url or work.path) and (is_open or not (following.path or (following.authors and following.year)))


def _numbered_by_position(works: list[Work], document: Document, span: Span) -> list[Work]:
    """Markdown numbers "1. 1. 1." as it shows them, and a word processor keeps a list's numbers out of its text."""
    labels = {work.label for work in works}
    items = [block for block in touching(document.blocks, *span) if block.role in (Role.ITEM, Role.REFERENCE)]
    if labels == {"1"} or (labels == {""} and document.format in ("docx", "html") and len(items) == len(works)):
        return [replace(work, label=str(number)) for number, work in enumerate(works, 1)]
    return works
