"""ZIP files, whose members are sources of their own."""

import io
import unicodedata
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass

from uradori.core.claims import Obstacle, Unavailable
from uradori.core.errors import UnreadableError
from uradori.documents import limits
from uradori.documents.decoding import decode
from uradori.documents.exports import MARK

SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")

_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}


def is_clutter(name: str) -> bool:
    """Whether a file or folder is one that a system or an editor left behind."""
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def open_zip(data: bytes, name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise UnreadableError(f"{name} is cut short or damaged. Download or save it again.") from error


def packed_format(data: bytes, name: str) -> str | None:
    """Which of the formats that are ZIP files this one is; None for one that is not read, such as PPTX."""
    names = set(open_zip(data, name).namelist())
    if "[Content_Types].xml" not in names:
        return None if "mimetype" in names else "zip"
    if any(member.startswith("word/document") for member in names):
        return "docx"
    return "xlsx" if "xl/workbook.xml" in names else None


def is_bundle(data: bytes) -> bool:
    return data.startswith(SIGNATURES) and data.endswith(MARK.encode())  # a ZIP file ends with its comment


def members(data: bytes, name: str) -> Iterator[tuple[str, bytes] | Unavailable]:
    """The name and bytes of each file in a ZIP file and in the ZIP files inside it. Anything else is its one member."""
    return _members(data, name, 0, _Allowance())


@dataclass(slots=True)
class _Allowance:
    """What has been unpacked so far, at every depth."""

    size: int = 0
    count: int = 0

    def spend(self, entries: list[zipfile.ZipInfo], name: str) -> None:
        size, count = self.size + sum(entry.file_size for entry in entries), self.count + len(entries)
        limits.check_size(name, size, limits.UNPACKED_BYTES, "is, once unpacked,")
        if count > limits.MEMBERS:
            raise limits.too_large(name, f"holds more than the limit of {limits.MEMBERS:,} files")
        self.size, self.count = size, count


def _members(data: bytes, name: str, depth: int, allowance: _Allowance) -> Iterator[tuple[str, bytes] | Unavailable]:
    if is_bundle(data):
        yield Unavailable(name, Obstacle.UNREADABLE, f"{name} is a bundle, and no source. Use `uradori import`.")
        return
    try:
        if not data.startswith(SIGNATURES) or packed_format(data, name) != "zip":
            yield name, data
            return
        if depth == limits.ZIP_DEPTH:
            raise limits.too_large(name, f"lies inside {depth} other ZIP files, which is the limit", "Unpack it first.")
        archive = open_zip(data, name)
        entries = _entries(archive, name)
        allowance.spend([entry for _, entry in entries], name)
    except UnreadableError as error:
        yield Unavailable(name, error.reason, str(error))
        return
    for member, entry in entries:
        try:
            yield from _members(_unpack(archive, entry, member), member, depth + 1, allowance)
        except UnreadableError as error:
            yield Unavailable(member, error.reason, str(error))


def _entries(archive: zipfile.ZipFile, name: str) -> list[tuple[str, zipfile.ZipInfo]]:
    entries = [
        ("/".join([name, *steps]), entry)
        for entry, steps in zip(archive.infolist(), _paths(archive, name), strict=True)
        if steps and not entry.is_dir() and not any(map(is_clutter, steps))
    ]
    if not entries:
        raise UnreadableError(f"{name} holds no files. Check that it is the right one.", Obstacle.NO_TEXT)
    return sorted(entries, key=lambda entry: entry[0])


def _paths(archive: zipfile.ZipFile, name: str) -> Iterator[list[str]]:
    # Names without the UTF-8 flag are in the packer's own encoding. Together they give more to tell it by.
    unflagged = [entry.orig_filename for entry in archive.infolist() if not entry.flag_bits & _UTF8_NAME]
    decoded = dict(zip(unflagged, decode("\n".join(unflagged).encode("cp437"), name).split("\n"), strict=False))
    for entry in archive.infolist():
        path = unicodedata.normalize("NFC", decoded.get(entry.orig_filename, entry.filename))
        yield [step for step in path.replace("\\", "/").split("/") if step not in ("", ".", "..")]


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> bytes:
    if entry.flag_bits & _ENCRYPTED:
        raise UnreadableError(f"{name} is encrypted. Unpack it with its password, and supply the file.")
    limits.check_size(name, entry.file_size, limits.FILE_BYTES)
    try:
        with archive.open(entry) as member:
            return member.read(entry.file_size + 1)  # no further than was declared, whatever it would inflate to
    except Exception as error:  # each compression method has errors of its own
        raise UnreadableError(f"{name} could not be unpacked. Unpack it yourself, and supply the file.") from error
