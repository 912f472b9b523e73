"""Local files that may be saved copies of a cited address, though they do not say that they are."""

import re
from collections.abc import Sequence

from uradori.checking.citations.addresses import FILE_TYPE, address_key, is_address, path_parts
from uradori.checking.citations.identity import identity_of, title_key
from uradori.checking.citations.model import Work
from uradori.checking.citations.recognition import has_another_title, is_distinctive
from uradori.documents.model import Document

_ENDING = re.compile(rf"(?:(?<=\.\d{{4}})v\d+|(?<=\.\d{{5}})v\d+)?(?:{FILE_TYPE}|\.(?:php|aspx?))?$")  # v2 is arXiv's
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d(?:[-_.]?[01]\d(?:[-_.]?[0-3]\d)?)?(?!\d)")


def possible_copies(documents: Sequence[Document], work: Work) -> list[Document]:
    """The files that are named as the address ends or titled as its link reads, and give no address of their own."""
    return [
        document
        for document in documents
        if work.url and (_is_named_after(document, work.url) or _is_titled(document, work.link_words))
        if not any(map(is_address, [document.name, *document.addresses]))
    ]


def is_sure_copy(document: Document, work: Work) -> bool:
    """Many sites have a report.pdf, and one site may have a file of one name for each year."""
    identity = identity_of(document)
    folders = address_key(work.url).partition("?")[0].split("/")[1:-1]
    years = {int(year) for folder in folders for year in _YEAR.findall(folder)}
    if (years and not years & identity.years) or has_another_title(identity, work):
        return False
    by_title = _is_titled(document, work.link_words) and is_distinctive(work.link_words)
    return by_title or (_is_named_after(document, work.url) and _names_one_file(_stem(document.name)))


def _is_named_after(document: Document, address: str) -> bool:
    place, _, query = address_key(address).removeprefix("arxiv:").partition("?")
    return not query and bool(document.name) and _stem(document.name) == _stem(place)


def _is_titled(document: Document, words: str) -> bool:
    return title_key(words) in identity_of(document).titles


def _stem(path: str) -> str:
    return _ENDING.sub("", "".join(path_parts(path)[-1:]), count=1).casefold()


def _names_one_file(stem: str) -> bool:
    """Whether a name is a serial number such as 1903.10676, or as telling as a title."""
    digits, undated = (len(re.findall(r"\d", name)) for name in (stem, _DATE.sub("", stem)))
    return (digits >= 7 and undated >= 3) or is_distinctive(re.sub("[-_]", " ", stem))
