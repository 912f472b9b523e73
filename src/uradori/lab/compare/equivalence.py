"""Whether two files differ only in what changes from run to run: dates, generated ids, packing and float noise."""

import gzip
import io
import math
import re
import zipfile
import zlib
from itertools import count

from uradori.documents import limits
from uradori.lab.compare.diffs import pixels

TOLERANCE = 1e-9  # relative
_NEAR_ZERO = 1e-14
_NUMBER = re.compile(rb"([-+]?(?:\d+\.\d*|\.\d+|\d+)(?:[eE][-+]?\d+)?)")
_SVG_ID = re.compile(rb"""\bid=["']([^"']+)""")
_SVG_DATE = re.compile(rb"<dc:date>[^<]*</dc:date>|<!--\s*(?:Created|Generat)[^>]*-->")
_OFFICE_DATE = re.compile(rb"(<dcterms:(?:created|modified)[^>]*>)[^<]*")
_PICTURE = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*")
_PDF_SCALE = 3  # 216 dots an inch


def is_equivalent(old: bytes, new: bytes, depth: int = 0) -> bool:
    """By content, since a name may say nothing. A file that cannot be read is not equivalent."""
    if old == new:
        return True
    try:
        if old.startswith(b"\x1f\x8b") and depth < limits.ZIP_DEPTH:
            return is_equivalent(_unpacked(old), _unpacked(new), depth + 1)
        if old.startswith(b"PK\x03\x04") and depth < limits.ZIP_DEPTH:
            return _same_members(zipfile.ZipFile(io.BytesIO(old)), zipfile.ZipFile(io.BytesIO(new)), depth)
        if old.startswith(b"%PDF"):
            return _pages(old) == _pages(new)
        if old.startswith(_PICTURE):
            return not any(pixels("", old, new))
    except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error):
        return False
    if b"<svg" in old[:2000]:
        old, new = _plain_svg(old), _plain_svg(new)
    return b"\0" not in old and _same_text(old, new)


def _same_text(old: bytes, new: bytes) -> bool:
    ours, theirs = (_NUMBER.split(each.replace(b"\r\n", b"\n")) for each in (old, new))
    return ours[::2] == theirs[::2] and all(map(_is_noise, ours[1::2], theirs[1::2]))


def _is_noise(one: bytes, other: bytes) -> bool:
    """Whole numbers have no noise: they are counts, ids and dates. Nor have short decimals, however large."""
    if one == other:
        return True
    has_noise = any(len(re.sub(rb"[eE].*|\D", b"", each)) >= 14 and b"." in each for each in (one, other))
    is_zero = 0 in (float(one), float(other))
    return has_noise and math.isclose(float(one), float(other), rel_tol=TOLERANCE, abs_tol=_NEAR_ZERO * is_zero)


def _unpacked(data: bytes) -> bytes:
    with gzip.open(io.BytesIO(data)) as file:
        content = file.read(limits.UNPACKED_BYTES)
        if file.read(1):
            raise ValueError("too large")
    return content


def _same_members(old: zipfile.ZipFile, new: zipfile.ZipFile, depth: int) -> bool:
    if (
        sorted(old.namelist()) != sorted(new.namelist())
        or sum(each.file_size for each in new.infolist()) > limits.UNPACKED_BYTES
    ):
        return False
    pairs = ([_OFFICE_DATE.sub(rb"\1", each.read(name)) for each in (old, new)] for name in old.namelist())
    return all(is_equivalent(one, other, depth + 1) for one, other in pairs)


def _pages(data: bytes) -> list[tuple[str, int]]:
    """What each page says and shows."""
    import pypdfium2

    document = pypdfium2.PdfDocument(data)
    try:
        return [
            (
                page.get_textpage().get_text_range(),
                zlib.crc32(bytes(page.render(scale=min(_PDF_SCALE, 6000 / max(page.get_size()))).buffer)),
            )
            for page in document
        ]
    finally:
        document.close()


def _plain_svg(data: bytes) -> bytes:
    numbers = count()
    ids = {name: b"id%d" % next(numbers) for name in dict.fromkeys(_SVG_ID.findall(data))}
    named = re.compile(rb"""((?:\bid=["']|href=["']#|url\(#))([^"')]+)""")
    return named.sub(lambda found: found[1] + ids.get(found[2], found[2]), _SVG_DATE.sub(b"", data))
