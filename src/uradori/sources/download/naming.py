"""A file name for a reply, whose ending tells the format where the bytes do not."""

from email.message import Message
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from uradori.sources.download.model import Page
from uradori.sources.download.view import is_html

_ENDINGS = {
    "application/pdf": ".pdf",
    "application/json": ".json",
    "text/csv": ".csv",
    "text/markdown": ".md",
    "text/tab-separated-values": ".tsv",
}


def filename_of(page: Page) -> str:
    headers = Message()
    for name, value in page.headers.items():
        headers[name] = value
    path = PurePosixPath(PurePosixPath(headers.get_filename() or unquote(urlsplit(page.url).path)).name or "index")
    ending = ".html" if is_html(page) else _ENDINGS.get(headers.get_content_type(), path.suffix)
    return path.name if path.suffix.lower() == ending.lower() else path.name + ending
