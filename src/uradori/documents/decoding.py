"""Bytes to text."""

from uradori.core.errors import UnreadableError

# What English and Japanese files are saved in. With every code page to choose from, short files are misread.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp932", "euc_jp", "euc_jis_2004", "cp1252"]


def decode(data: bytes, name: str) -> str:
    """The text without its byte order mark. Line ends stay as they are."""
    from charset_normalizer import from_bytes

    # A page's own declaration is not heeded: saving it again leaves the old one in place.
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
    if match is None:
        raise UnreadableError(
            f"{name} is not text in a known encoding, nor a supported format. Save it as UTF-8 or PDF."
        )
    return str(match)
