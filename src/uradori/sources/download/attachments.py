"""The files that a statistics page links, where its figures are."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from uradori.documents.trees import Element, text_of
from uradori.sources.download.view import View, says

_TABLE = re.compile(r"\.(?:xlsx?|csv|tsv|zip)$", re.IGNORECASE)
_PDF = re.compile(r"\.pdf$", re.IGNORECASE)
_PAGE = re.compile(r"\.s?html?$|^/wiki/", re.IGNORECASE)
_TERM = re.compile(r"[a-z]{3,}|\d+|(?=([ァ-ヿ一-鿿]{2}))")
_MOSTLY_LINKS = 3000  # bytes of text; a longer page that links only PDFs is a text of its own, citing others
_ROW = 200  # characters of the row or item around a link that may describe it


class Attachment(NamedTuple):
    url: str
    words: str  # the link's, with those of its row or item
    is_table: bool


def attachments(view: View, about: str) -> list[Attachment]:
    """Those on the page's own site, the ones that share most words with `about` first."""
    found: dict[str, Attachment] = {}
    for link in view.root.iter("a"):
        url = view.absolute(link.get("href", ""))
        if (
            url
            and url != view.page.url
            and f".{_site(url)}".endswith(f".{_site(view.page.url)}")
            and not _is_in_menu(link)
            and not _PAGE.search(urlsplit(url).path)
        ):
            path, label = urlsplit(url).path, text_of(link)
            is_table = bool(_TABLE.search(path) or (says("table_file").search(label) and _is_label(label)))
            if is_table or _PDF.search(path) or (says("other_file").search(label) and _is_label(label)):
                found.setdefault(url, Attachment(url, _words_around(link), is_table))
    if view.size > _MOSTLY_LINKS and not any(each.is_table for each in found.values()):
        return []
    wanted = _terms(about)
    return sorted(found.values(), key=lambda each: (-len(wanted & _terms(each.words)), not each.is_table))


def _is_label(words: str) -> bool:
    """ "Excel" or "Table 1 (Excel: 35KB)", but not "How to open CSV files"."""
    return len(words) <= 16 or bool(re.search(r"[(（\[［][^()]*[)）\]］]$", words))


def _site(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def _is_in_menu(link: Element) -> bool:
    return next(link.iterancestors("nav", "footer", "aside"), None) is not None


def _words_around(link: Element) -> str:
    row = next(link.iterancestors("tr", "li", "p", "dd"), link)
    words = " ".join(" ".join(map(str, row.itertext())).split())
    return words if len(words) <= _ROW else text_of(link)


def _terms(text: str) -> set[str]:
    return {found[1] or found[0] for found in _TERM.finditer(text.lower())}
