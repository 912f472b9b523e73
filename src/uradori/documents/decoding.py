"""Bytes to text."""

from uradori.core.errors import UnreadableError

# What English and Japanese files are saved in. With every code page to choose from, short files are misread.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp932", "euc_jp", "cp1252"]


def decode(data: bytes, name: str) -> str:
    """The text without its byte order mark. Line ends stay as they are."""
    from charset_normalizer import from_bytes

    # With so small a sample, what counts is which encodings the whole file is valid in, and UTF-8 comes first.
    # A larger one finds "−3.2" or "€430" messy in a short UTF-8 file, and reads it as Shift_JIS without its sign.
    # An encoding that the text names is not believed: a notebook names its data's, and a saved page its old one.
    match = from_bytes(
        data, steps=1, chunk_size=1, threshold=10, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise UnreadableError(
            f"{name} is cut short, or in an unknown encoding or format. Save it as UTF-8 text or PDF."
        )
    return str(match)
