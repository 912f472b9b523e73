"""Becomes the command, after asking Linux to show each of its file operations to the parent first.

Run by path with `-I -S`, so it imports nothing of uradori's. With a listener's descriptor alone, it lets every
operation through: that keeps alive what a script left running in the background.
"""

import contextlib
import ctypes
import fcntl
import os
import select
import signal
import socket
import struct
import sys

# By processor: its audit number, the seccomp call, and the calls that are watched.
CALLS = {
    "x86_64": (
        0xC000003E,
        317,
        {2: "open", 85: "creat", 257: "openat", 437: "openat2", 82: "rename", 264: "renameat", 316: "renameat"}
        | {86: "rename", 265: "renameat", 76: "truncate", 83: "mkdir", 258: "mkdirat", 59: "execve", 42: "connect"},
    ),
    "aarch64": (
        0xC00000B7,
        277,
        {56: "openat", 437: "openat2", 38: "renameat", 276: "renameat", 37: "renameat", 45: "truncate"}
        | {34: "mkdirat", 221: "execve", 203: "connect"},
    ),
}
RECEIVE, SEND = 0xC0502100, 0xC0182101
_IO_URING = 425  # it opens files without these calls. Programs fall back when it is absent
_LOAD, _IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_ALLOW, _NOTIFY, _NO_SUCH_CALL = 0x7FFF0000, 0x7FC00000, 0x00050000 | 38
_NEW_LISTENER, _WAIT_KILLABLE = 8, 32
_PARENT_DEATH, _NO_NEW_PRIVILEGES = 1, 38


def let_through(listener: int, notice: int) -> None:
    with contextlib.suppress(OSError):  # the caller was killed meanwhile
        fcntl.ioctl(listener, SEND, struct.pack("QqiI", notice, 0, 0, 1))


def _listen(libc: ctypes.CDLL) -> list[int]:
    # Before 5.5 a call could be refused, but not let through.
    if os.uname().machine not in CALLS or tuple(map(int, os.uname().release.split(".")[:2])) < (5, 5):
        return []
    processor, seccomp, calls = CALLS[os.uname().machine]
    rules = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, processor), (_RETURN, 0, 0, _ALLOW), (_LOAD, 0, 0, 0)]
    for number, action in (dict.fromkeys(calls, _NOTIFY) | {_IO_URING: _NO_SUCH_CALL}).items():
        rules += [(_IF_EQUAL, 0, 1, number), (_RETURN, 0, 0, action)]
    rules.append((_RETURN, 0, 0, _ALLOW))
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *rule) for rule in rules))
    program = ctypes.create_string_buffer(struct.pack("HP", len(rules), ctypes.addressof(code)))
    libc.prctl(_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    for flags in (_NEW_LISTENER | _WAIT_KILLABLE, _NEW_LISTENER):
        if (listener := libc.syscall(seccomp, 1, flags, program)) >= 0:
            return [listener]
    return []


def _launch(channel: int, is_watched: bool, command: list[str]) -> None:
    libc = ctypes.CDLL(None)
    libc.prctl(_PARENT_DEATH, signal.SIGKILL, 0, 0, 0)
    # When memory runs out, this goes before anything else does.
    with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "w") as score:  # noqa: PTH123
        score.write("1000")
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):  # by Python, which a child would inherit
        signal.signal(ignored, signal.SIG_DFL)
    with socket.socket(fileno=channel) as parent:
        import array  # noqa: F401 - send_fds imports it, and no file can be opened until the parent has the listener

        listeners = _listen(libc) if is_watched else []
        socket.send_fds(parent, [b"."], listeners)
    for listener in listeners:
        os.close(listener)
    os.execvp(command[0], command)


def _release(listener: int) -> None:
    poll = select.poll()
    poll.register(listener, select.POLLIN)
    while poll.poll()[0][1] & select.POLLIN:
        with contextlib.suppress(OSError):
            let_through(listener, struct.unpack_from("Q", fcntl.ioctl(listener, RECEIVE, bytes(80)))[0])


if __name__ == "__main__":
    if len(sys.argv) == 2:
        _release(int(sys.argv[1]))
    else:
        _launch(int(sys.argv[1]), sys.argv[2] == "watch", sys.argv[3:])
