"""Pack files: the new chunks of one write, each a zstd frame, one after another. A pack never changes."""

import hashlib
import os
from pathlib import Path
from typing import BinaryIO, NamedTuple

import zstandard

from uradori.core.ids import new_id

LARGEST_CHUNK = 64 * 1024


class Place(NamedTuple):
    pack: str
    start: int
    length: int


class PackWriter:
    """Writes to a temporary file, which `seal` makes a pack. With nothing appended, it touches no file."""

    def __init__(self, folder: Path) -> None:
        self._name = new_id()
        self._path = path_of(folder, self._name)
        self._temporary = folder / "tmp" / self._name
        self._file: BinaryIO | None = None
        self._compressor = zstandard.ZstdCompressor()

    def append(self, chunk: memoryview) -> Place:
        return self.append_frame(self._compressor.compress(chunk))

    def append_frame(self, frame: bytes) -> Place:
        if self._file is None:
            self._temporary.parent.mkdir(exist_ok=True)
            self._file = self._temporary.open("xb")
        start = self._file.tell()
        return Place(self._name, start, self._file.write(frame))

    def seal(self) -> None:
        if self._file is None:
            return
        self._file.flush()
        os.fsync(self._file.fileno())
        self._file.close()
        is_first = not self._path.parent.exists()
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._temporary.replace(self._path)
        for parent in self._path.parents[: 3 if is_first else 1]:  # the two folders above it may be new as well
            sync_folder(parent)

    def close(self) -> None:
        if self._file is not None:
            try:
                self._file.close()
            finally:
                self._temporary.unlink(missing_ok=True)


class PackReader:
    """Reads chunks, keeping the last pack open: a blob's chunks mostly lie side by side."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._pack = ""
        self._file: BinaryIO | None = None
        self._decompressor = zstandard.ZstdDecompressor()

    def read(self, place: Place, digest: bytes) -> bytes | None:
        """The chunk at `place`, or None if what lies there does not have this hash."""
        try:
            file = self._open(place.pack)
            file.seek(place.start)
            # Read as a stream, so that a damaged size in the frame's header allocates nothing.
            chunk = self._decompressor.stream_reader(file.read(place.length)).read(LARGEST_CHUNK)
        except (FileNotFoundError, zstandard.ZstdError):
            return None
        return chunk if hashlib.sha256(chunk).digest() == digest else None

    def close(self) -> None:
        if self._file is not None:
            self._file.close()
            self._file = None

    def _open(self, pack: str) -> BinaryIO:
        if self._file is None or pack != self._pack:
            self.close()
            self._pack, self._file = pack, path_of(self._folder, pack).open("rb")
        return self._file


def pack_paths(folder: Path) -> list[Path]:
    return list(folder.glob("packs/*/*"))


def path_of(folder: Path, pack: str) -> Path:
    return folder / "packs" / pack[:2] / pack


def sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
