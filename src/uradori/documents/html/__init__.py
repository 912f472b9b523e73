"""HTML: all the text that a reader of the page sees."""

import re
from dataclasses import replace

from lxml import etree

from uradori.documents.html.body import Body
from uradori.documents.html.metadata import metadata_of
from uradori.documents.model import Document

__all__ = ["read"]

# A browser shows what comes after these tags. libxml2 may drop it.
_ENDINGS = re.compile(r"</(?:body|html)\s*>|\x00", re.IGNORECASE)


def read(text: str, name: str) -> Document:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    root = etree.fromstring(_ENDINGS.sub("", text).encode(), parser)
    if root is None:
        return Document("")
    about = metadata_of(root)
    document = Body(root, name, about.base).document()
    return replace(document, title=about.title, authors=about.authors, date=about.date, addresses=about.addresses)
