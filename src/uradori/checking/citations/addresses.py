"""Web addresses, DOIs and file names: finding them, and telling when two are the same."""

import re
import unicodedata
from urllib.parse import unquote

from uradori.checking.cues import cues

# Brackets belong to an address only in pairs: /wiki/Mercury_(planet).
_BODY = r"""(?:[^\s<>"“”()\[\]{}|`、。，「」『』（）【】\ue200-\ue206]|\([^\s()]*\))+(?<![.,;:!?'*])"""
URL = re.compile(rf"(?:https?://|(?<![\w.@/])www\.(?=\w)){_BODY}", re.IGNORECASE)
# Older DOIs hold a page and a code in angle brackets: 17:8<857::AID-SIM777>3.0.CO;2-E.
_SICI = r"[^\s<>]*<[^\s<>]*:[^\s<>]*>\d[\w.;-]*[\w#]"
DOI = re.compile(rf"(?<![0-9A-Za-z.])(?i:doi:?\s*)?(10\.\d{{4,9}}/(?=[!-~])(?:{_SICI}|{_BODY}))")
ARXIV = re.compile(r"arxiv(?::\s*|\.org/(?:abs|pdf|html)/|\.)(\d{4}\.\d{4,5})", re.IGNORECASE)
FILE_TYPE = rf"\.(?i:{'|'.join(sorted(cues('file_types')))})(?![A-Za-z0-9/]|\.[A-Za-z0-9])"
_AT_ARXIV = re.compile(
    r"(?i)\s*(?:https?://)?(?:(?:\w+\.)?arxiv\.org/|(?:(?:dx\.)?doi\.org/)?(?:10\.48550/)?arxiv[:.]\s*\d)"
)
_TRACKING = re.compile(r"utm_\w*|fbclid|gclid|srsltid")


def doi_in(text: str) -> str:
    """The first DOI, in lower case, without what a publisher's address adds to it."""
    found = DOI.search(unquote(text))
    if not found:
        return ""
    return re.sub(r"[?#].*|[^!-~].*|/(?:full|abstract|pdf|epdf)$|\.pdf$", "", found[1].lower())


def doi_of_address(address: str) -> str:
    """The DOI that a doi.org address or a bare DOI names. In other addresses, a DOI may have more after it."""
    found = re.match(r"(?i)(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|doi:\s*)?(10\.\d{4,9}/[^\s?#]+)", address)
    return unquote(found[1]).lower() if found else ""


def is_address(target: str) -> bool:
    return URL.match(target) is not None


def address_key(address: str) -> str:
    """An address without the parts that do not change which document it is."""
    if _AT_ARXIV.match(address) and (paper := ARXIV.search(address)):
        return f"arxiv:{paper[1]}"
    address = re.sub(r"(?i)^(?:https?://)?(?:www\.)?", "", address.strip())
    address = re.sub(r"#(?![/!]).*|:~:.*", "", address)  # #/ and #! choose a page, not a place in one
    place, _, query = address.partition("?")
    host, _, path = place.partition("/")
    kept = sorted(part for part in query.split("&") if part and not _TRACKING.fullmatch(part.partition("=")[0]))
    return unquote(f"{host.lower()}/{path.rstrip('/')}?{'&'.join(kept)}")


def path_parts(path: str) -> tuple[str, ...]:
    parts = re.split(r"[\\/]", unicodedata.normalize("NFKC", path).strip())
    return tuple(part for part in parts if part not in ("", ".", "..", "~"))


def linked_path(target: str) -> str:
    """The file that a link's target names."""
    return unquote(re.sub(r"^(?:file:/*|sandbox:)|#.*", "", target))
