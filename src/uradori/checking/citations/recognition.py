"""Whether a document bears the address, title, author and year that a reference gives."""

import re
from collections.abc import Sequence

from uradori.checking.citations.addresses import ARXIV, address_key, doi_in, is_address, path_parts
from uradori.checking.citations.entries import name_words, same_name
from uradori.checking.citations.identity import Identity, identity_of, title_key
from uradori.checking.citations.model import Work
from uradori.checking.cues import any_cue
from uradori.checking.reading import CJK
from uradori.documents.model import Document

_SHORTEST_TITLE = 15  # bytes; what is shorter may be a misread part of the entry
_BREAK = re.compile(r"""[.,;?!]\s|[.,;。、"“”「」『』()|]|\s[-–—]\s|$""")


def at_address(documents: Sequence[Document], work: Work) -> list[Document]:
    keys = {address_key(each) for each in [work.url, *(paper[0] for paper in ARXIV.finditer(work.text))] if each}
    return [d for d in documents if work.doi in identity_of(d).dois or keys & identity_of(d).addresses]


def bearing_title(documents: Sequence[Document], work: Work) -> list[Document]:
    if not work.title:
        keys = _stretches(work.text, _starts(work.text))
        return [document for document in documents if keys & identity_of(document).titles]
    # A title may hold a full stop, at which `work.title` was cut, or run on into the journal's name.
    own = title_key(work.title)
    keys = {own, *(key for key in _stretches(work.text, [work.text.find(work.title)]) if key.startswith(own))}
    runs_on = re.match(r"(.+?)(?:, ?| [-–—|] )", work.title)
    if runs_on and is_distinctive(runs_on[1]):
        keys.add(title_key(runs_on[1]))
    return [d for d in documents if keys & identity_of(d).titles or keys & identity_of(d).top_lines]


def _starts(text: str) -> list[int]:
    """Where a title can begin in an entry of no known style: first, or after whoever published it."""
    return [0, *(found.end() for found in re.finditer(r"""[.,:、。"“「『]|\s[-–—]\s|(?<![ -~]) """, text))][:4]


def _stretches(text: str, starts: list[int]) -> set[str]:
    ends = [found.start() for found in _BREAK.finditer(text)][:24]
    return {title_key(text[start:end]) for start in starts for end in ends if end > start} - {""}


def has_another_title(identity: Identity, work: Work) -> bool:
    words = set(name_words(work.title))
    if not (work.authors and identity.titles) or len(title_key(work.title).encode()) < _SHORTEST_TITLE:
        return False
    own = title_key(identity.head) + " ".join(identity.titles)
    return sum(len(word) for word in words if word in own) < 0.7 * sum(map(len, words))


def disagreement(document: Document, work: Work) -> str:
    """What, beside the title, says that `document` is another work than the one cited."""
    identity = identity_of(document)
    words = re.sub(r"https?://\S+|\b(?:pp?\.|pages?) ?[\d–-]+|(?i:accessed|retrieved) .*", "", work.text)
    parts = _BREAK.split(words)
    title = work.title or next((part for part in parts if title_key(part) in identity.titles), max(parts, key=len))
    is_common = not is_distinctive(title)
    is_dated = work.year and work.title and identity.years and (document.date or is_common)
    if is_dated and all(abs(int(work.year[:4]) - year) > 1 for year in identity.years):
        return f"is dated {max(identity.years)}, not {work.year}"
    if is_common and work.url and not doi_in(work.url) and any(map(is_address, document.addresses)):
        return "another address"
    if work.authors and not _names(document, work.authors[0]) and (identity.authors or is_common):
        return f"does not name {work.authors[0]}"
    # In an entry of no known style, what precedes the title is who published it.
    rest = "" if work.title else words if is_common else words.partition(title)[0]
    own = title_key(identity.head + document.title + document.name + " ".join(document.authors))
    return next((f"nothing of “{word}”" for word in name_words(rest) if word not in own), "")


def is_distinctive(title: str) -> bool:
    """Whether a title names one work, as "Annual Report 2023" does not."""
    own = re.sub(rf"{any_cue('common_in_titles')}|{any_cue('function_words')}|\d", "", title)
    return len(name_words(own)) >= 4 or len(re.findall(f"[{CJK}]", own)) >= 8


def _names(document: Document, author: str) -> bool:
    identity = identity_of(document)
    family = name_words(author)[-1:]
    if any(same_name(author, own) for own in identity.authors):
        return True
    if not author.isascii() and title_key(author) in title_key(identity.head):
        return True
    return bool(family) and family[0] in name_words(re.sub(r"[\d¹²³⁴-⁹]", " ", f"{identity.head} {document.name}"))


def was_written_by(document: Document, work: Work) -> bool:
    identity = identity_of(document)
    if not (work.authors and work.year) or int(work.year[:4]) not in identity.years:
        return False
    if identity.authors and same_name(work.authors[0], identity.authors[0]):
        return all(_names(document, author) for author in work.authors[1:])
    file = title_key("".join(path_parts(document.name)[-1:]))
    by_file_name = re.match(rf"{re.escape(title_key(work.authors[0]))}(?:etal)?{work.year}", file)
    return bool(by_file_name) and not document.authors
