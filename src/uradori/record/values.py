"""How names and structures are spelled in the record."""

import json
import re
import unicodedata

_SURROGATE = re.compile(r"[\ud800-\udfff]")


def canonical(value: object) -> bytes:
    """The one JSON spelling of a value, so that its digest can be worked out again anywhere."""
    return json.dumps(value, sort_keys=True, separators=(",", ":")).encode("ascii")


def storable(name: str) -> str:
    """A name in composed form, as macOS does not give it, and with a file name's undecodable bytes escaped."""
    return _SURROGATE.sub(lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", unicodedata.normalize("NFC", name))
