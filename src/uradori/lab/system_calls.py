"""What a watched process is about to do to a file. It waits meanwhile, so an input is seen before it can change.

This is seccomp's user notification. It covers C libraries and child processes, anywhere on the disk, and tells
the run's own doings from those of any other program, none of which a watch on a folder can do.
"""

import fcntl
import os
import socket
import struct
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from uradori.lab.inside.launch import CALLS, RECEIVE, let_through

_HERE = -100  # AT_FDCWD
_LONGEST_PATH = 4096


class Witness(Protocol):
    def reading(self, path: str) -> None: ...
    def writing(self, path: str, in_place: bool = False) -> None: ...
    def moving(self, old: str, new: str) -> None: ...
    def making(self, folder: str) -> None: ...
    def connecting(self) -> None: ...
    def missed(self, why: str) -> None: ...


def answer_one(listener: int, witness: Witness) -> None:
    try:
        notice, process, _, number, _, _, *arguments = struct.unpack(
            "QIIiIQ6Q", fcntl.ioctl(listener, RECEIVE, bytes(80))
        )
    except OSError:
        return  # the caller was killed meanwhile
    try:
        with suppress(FileNotFoundError, ProcessLookupError):
            _tell(witness, CALLS[os.uname().machine][2][number], _Caller(process), arguments)
    except PermissionError:
        witness.missed("A program that it started could not be watched.")
    except OSError:
        pass  # a bad pointer, on which the call itself is about to fail
    finally:
        let_through(listener, notice)


def _tell(witness: Witness, call: str, caller: "_Caller", arguments: list[int]) -> None:
    first, second, third, fourth = arguments[:4]
    if call == "connect":
        if struct.unpack("H", caller.bytes_at(second, 2))[0] in (socket.AF_INET, socket.AF_INET6):
            witness.connecting()
    elif call == "rename":
        witness.moving(caller.path(first), caller.path(second))
    elif call == "renameat":
        witness.moving(caller.path(second, first), caller.path(fourth, third))
    elif call.startswith("mkdir"):
        witness.making(caller.path(first) if call == "mkdir" else caller.path(second, first))
    elif call.startswith("openat"):
        flags = third if call == "openat" else struct.unpack("Q", caller.bytes_at(third, 8))[0]
        if not flags & (os.O_DIRECTORY | os.O_PATH):
            _opening(witness, caller.path(second, first), flags)
    else:
        flags = {"open": second, "creat": os.O_WRONLY | os.O_TRUNC, "truncate": os.O_RDWR, "execve": os.O_RDONLY}[call]
        _opening(witness, caller.path(first), flags)


def _opening(witness: Witness, path: str, flags: int) -> None:
    # What is appended to, or changed in place, depends on what the file held.
    if not flags & os.O_TRUNC:
        witness.reading(path)
    if flags & os.O_ACCMODE != os.O_RDONLY:
        witness.writing(path, in_place=not flags & os.O_TRUNC)


class _Caller:
    def __init__(self, process: int) -> None:
        self._folder = f"/proc/{process}"

    def bytes_at(self, address: int, size: int) -> bytes:
        memory = os.open(f"{self._folder}/mem", os.O_RDONLY)
        try:
            return os.pread(memory, size, address & (2**63 - 1)).ljust(size, b"\0")
        finally:
            os.close(memory)

    def path(self, address: int, base: int = _HERE) -> str:
        path = os.fsdecode(self.bytes_at(address, _LONGEST_PATH).partition(b"\0")[0])
        descriptor = struct.unpack("i", struct.pack("I", base & 0xFFFFFFFF))[0]
        if path.startswith("/"):
            return path
        return f"{Path(self._folder, 'cwd' if descriptor == _HERE else f'fd/{descriptor}').readlink()}/{path}"
