"""A downloaded web page, as far as a download needs to know it."""

import re
import tomllib
from contextlib import suppress
from functools import cache, cached_property
from importlib.resources import files
from urllib.parse import urljoin

from lxml import etree

from uradori.checking.citations.identity import title_key
from uradori.core.errors import UnreadableError
from uradori.core.works import Description
from uradori.documents import parse
from uradori.documents.decoding import decode
from uradori.documents.model import Bar, Block, Document, Role, touching
from uradori.sources.download.model import Page
from uradori.sources.fields import day, names, pages

_OPENS_AS_HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body|!--)", re.IGNORECASE)
_BINARY = (b"%PDF", b"PK\x03", b"\xd0\xcf\x11\xe0")


@cache
def says(kind: str) -> re.Pattern[str]:
    words = tomllib.loads(files("uradori.sources.download").joinpath("words.toml").read_text(encoding="utf-8"))
    return re.compile("|".join(words[kind]), re.IGNORECASE | re.MULTILINE)


def is_html(page: Page) -> bool:
    is_said_to_be = "html" in page.headers.get("content-type", "") and b"<" in page.data[:1024]
    return bool(_OPENS_AS_HTML.match(page.data)) or (is_said_to_be and not page.data.lstrip().startswith(_BINARY))


class View:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.html, self.document = "", Document("")
        with suppress(UnreadableError):
            self.html = decode(page.data, page.url)
            self.document = parse(page.data, "page.html")
        root = etree.fromstring(self.html.encode(), etree.HTMLParser(encoding="utf-8")) if self.html.strip() else None
        self.root = etree.Element("html") if root is None else root

    @cached_property
    def body(self) -> list[Block]:
        """The blocks that a reader sees, without menus and references."""
        hidden = [bar for bar in self.document.barred if bar.why is Bar.HIDDEN]
        return [
            block
            for block in self.document.blocks
            if block.role not in (Role.FURNITURE, Role.REFERENCE)
            and not any(bar.start <= block.start and block.end <= bar.end for bar in touching(hidden, *block[:2]))
        ]

    @cached_property
    def text(self) -> str:
        return "\n".join(self.document.text[block.start : block.end] for block in self.body)

    @cached_property
    def size(self) -> int:
        """In bytes, by which Japanese and English of one content are about as long."""
        return len(self.text.encode())

    @cached_property
    def headings(self) -> list[str]:
        return [self.document.text[block.start : block.end] for block in self.body if block.role is Role.HEADING]

    @property
    def title(self) -> str:
        """The title and the first heading, a line each."""
        return "\n".join([self.document.title or self.root.findtext("head/title") or "", *self.headings[:1]])

    def bears(self, title: str) -> bool:
        return title_key(title.partition(":")[0]) in title_key(f"{self.title} {self.document.text}")

    def meta(self, *keys: str) -> list[str]:
        found = [
            ((tag.get("name") or tag.get("property") or tag.get("http-equiv") or "").lower(), tag.get("content", ""))
            for tag in self.root.iter("meta")
        ]
        return [" ".join(value.split()) for key in keys for name, value in found if name == key and value.strip()]

    def first(self, *keys: str) -> str:
        return next(iter(self.meta(*keys)), "")

    def absolute(self, target: str) -> str:
        """Empty for what is no web address."""
        base = next((tag.get("href", "") for tag in self.root.iter("base")), "")
        with suppress(ValueError):
            if target.strip() and (url := urljoin(urljoin(self.page.url, base), target.strip())).startswith("http"):
                return url.partition("#")[0]
        return ""

    @property
    def refresh(self) -> str:
        """Where a page with nothing to read sends the browser on to."""
        found = re.search(r"""url\s*=\s*['"]?([^'"]+)""", self.first("refresh"), re.IGNORECASE)
        return self.absolute(found[1]) if found and self.size < 300 else ""

    @property
    def description(self) -> Description:
        journal = self.first("citation_journal_title", "citation_conference_title")
        dated = day(self.first("citation_publication_date", "citation_date").replace("/", "-"))
        return Description(
            title=self.document.title,
            authors=names(self.meta("citation_author")),
            date=self.document.date.isoformat() if self.document.date else dated,
            publisher=self.first("citation_publisher", "dc.publisher", "og:site_name", "publisher"),
            container=journal,
            volume=self.first("citation_volume"),
            issue=self.first("citation_issue"),
            pages=pages(self.first("citation_firstpage"), self.first("citation_lastpage")),
            doi=next((address.lower() for address in self.document.addresses if address.startswith("10.")), ""),
            type="article-journal" if journal else "webpage",
        )
