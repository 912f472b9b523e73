"""What a document says of itself: its title, authors, year, addresses and DOI. Never what it cites."""

import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from uradori.checking.citations.addresses import ARXIV, DOI, address_key, doi_in, is_address, path_parts
from uradori.checking.citations.entries import family_names, name_words
from uradori.checking.cues import any_cue, cues
from uradori.checking.reading import read_text
from uradori.documents.model import Bar, Document, Markup, Role, Span, touching

_HEAD = 1500  # characters, of a document that has no pages
_TOP_LINES = 8
_LINES_IN_A_TITLE = 4
_REFERENCES = re.compile(rf"^\W*{any_cue('reference_headings')}\W*$|^\W*\[1\]", re.MULTILINE)
# A line that gives the document's own identifier has little else before it.
_OWN_LINE = re.compile(r"\W*(?:https?://(?:dx\.)?doi\.org/)?")


@dataclass(frozen=True, slots=True)
class Identity:
    titles: frozenset[str]  # as `title_key` gives them: the metadata's, and the first heading or line
    top_lines: frozenset[str]  # runs of lines at the top, any of which may be the title
    authors: tuple[str, ...]
    years: frozenset[int]
    addresses: frozenset[str]
    dois: frozenset[str]
    head: str  # the first page, or as much
    opening: Span  # its title, or failing that its first line


_KNOWN: WeakKeyDictionary[Document, Identity] = WeakKeyDictionary()


def title_key(title: str) -> str:
    return "".join(name_words(title))


def identity_of(document: Document) -> Identity:
    if document not in _KNOWN:
        _KNOWN[document] = _read_identity(document)
    return _KNOWN[document]


def _read_identity(document: Document) -> Identity:
    end = min(len(document.text), document.pages[0].end if document.pages else _HEAD)
    if references := _REFERENCES.search(document.text, 0, end):
        end = references.start()
    unseen = [Markup(bar.start, bar.end, " ") for bar in touching(document.barred, 0, end) if bar.why is Bar.HIDDEN]
    unseen += [Markup(b.start, b.end) for b in touching(document.blocks, 0, end) if b.role is Role.REFERENCE]
    markup = [*unseen, *touching(document.markup, 0, end)]
    spans = [Span(*line.span()) for line in re.finditer(r"\S[^\r\n]*", document.text[:end])]
    shown = [(span, read_text(document.text, *span, markup).text.strip()) for span in spans]
    shown = [(span, line) for span, line in shown if title_key(line)]
    lines = [line for _, line in shown]
    titles = _titles(document, lines)
    own = [*document.addresses, *([document.name] if is_address(document.name) else [])]
    if retrieval := document.retrieval:
        own += filter(None, [retrieval.asked, retrieval.url, retrieval.part_of, *retrieval.addresses])
    papers = [line for line in lines if ARXIV.match(line)]
    return Identity(
        titles=titles,
        top_lines=_top_lines(lines, document),
        authors=tuple(name for author in document.authors for name in family_names(author)[:1])
        or _byline(document, shown[1:_TOP_LINES]),
        years=_years(document, lines),
        addresses=frozenset(map(address_key, [*own, *papers[:1]])),
        dois=frozenset(filter(None, map(doi_in, own))) or _printed_doi(document, lines),
        head="\n".join(lines),
        opening=next((span for span, line in shown if title_key(line) in titles), shown[0][0] if shown else Span(0, 0)),
    )


def _titles(document: Document, lines: list[str]) -> frozenset[str]:
    without_site = max(re.split(r"\s+[-–—|]\s+|\s*[|｜]\s*", document.title), key=len)
    first_line = lines[:1] if document.format in ("text", "markdown", "docx") else []
    return frozenset(filter(None, map(title_key, [document.title, without_site, *first_line])))


def _top_lines(lines: list[str], document: Document) -> frozenset[str]:
    # Only on a page may a journal's name or a report's number stand above the title.
    keys = [title_key(line) for line in lines[: _TOP_LINES + _LINES_IN_A_TITLE]]
    firsts = range(_TOP_LINES if document.pages else 1)
    return frozenset("".join(keys[at : at + count + 1]) for at in firsts for count in range(_LINES_IN_A_TITLE)) - {""}


def _byline(document: Document, top: list[tuple[Span, str]]) -> tuple[str, ...]:
    """The first author, from the first line under the title that holds nothing but names."""
    for span, line in top:
        if title_key(line) in title_key(document.title) or (not document.pages and _is_heading(document, span)):
            continue
        line = re.sub(r"(?i)^(?:by |authors?:|著者:?)\s*|\S+@\S+", "", line)
        first = re.split(r"[^\w\s.'-]|[\d¹²³⁴-⁹]|\band\b", line)[0].split()
        words = [word for word in re.findall(r"[^\W\d_]+", line) if word not in {"and", "et", "al"}]
        if any(word[0].islower() and word not in cues("name_particles") for word in words) or not first:
            continue
        if re.fullmatch(r"[一-鿿々ァ-ヺー]{3,12}", "".join(first)):
            return ("".join(first),)
        if len(first) > 1 and first[0][0].isupper():
            # A paper sets names side by side with only space between them.
            return family_names(" ".join(first[: 2 + first[1].endswith(".")] if len(first) > 3 else first))
    return ()


def _is_heading(document: Document, line: Span) -> bool:
    return any(block.role is Role.HEADING for block in touching(document.blocks, *line))


def _years(document: Document, lines: list[str]) -> frozenset[int]:
    datelines = [line for line in lines[:_TOP_LINES] if len(line) < 60 and "et al" not in line]
    datelines += [line for line in lines if re.search(r"©|(?i:copyright|published|proceedings of)|発行|^arXiv:", line)]
    printed = re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", " ".join([*datelines, *path_parts(document.name)[-1:]]))
    return frozenset([*map(int, printed), *([document.date.year] if document.date else [])])


def _printed_doi(document: Document, lines: list[str]) -> frozenset[str]:
    """The one DOI of the first page. In a text without pages it must stand on a line of its own."""
    printed = {
        doi_in(line)
        for line in lines
        if (found := DOI.search(line))
        and (_OWN_LINE.fullmatch(line[: found.start()]) or (document.pages and not _mentions(line[: found.start()])))
    }
    return frozenset(printed) if len(printed) == 1 else frozenset()


def _mentions(before: str) -> bool:
    return bool(re.search(rf"{any_cue('prose')}|{any_cue('source_labels')}|(?i:available|correction|comment)", before))
