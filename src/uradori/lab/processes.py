"""A process that runs someone's code, with a thread that watches its files and holds it to its cap on memory."""

import os
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from uradori.core.errors import UradoriError
from uradori.lab.capture import Capture
from uradori.lab.cells import Ending

INSIDE = Path(__file__).with_name("inside")
_LAUNCH = [sys.executable, "-I", "-S", str(INSIDE / "launch.py")]
_GLANCE_SECONDS = 0.1
_MOST_PROCESSES = 1000


@dataclass(frozen=True, slots=True)
class Limits:
    seconds: float | None = None  # for each cell, or for a script
    megabytes: float | None = None  # None: three quarters of the machine's memory


class Process:
    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        variables: Mapping[str, str],
        limits: Limits,
        capture: Capture | None,
        on_start: Callable[[bool], None] = lambda is_watched: None,
        should_stop: Callable[[], bool] = lambda: False,
        **streams: Any,
    ) -> None:
        """`on_start` is told whether files can be watched, before any of the code runs."""
        self.stopped_by: Ending | None = None
        self.is_watched = False
        self._ended = threading.Event()  # a thread that is joined when Ctrl-C comes may pass for ended
        self._capture, self._should_stop = capture, should_stop
        self._most_bytes = limits.megabytes * 1e6 if limits.megabytes else psutil.virtual_memory().total * 0.75
        started: Future[subprocess.Popen[bytes]] = Future()

        def live() -> None:
            # The child dies with the thread that started it, which must therefore be this one.
            try:
                self.popen, listener = self._start(command, folder, variables, streams)
                self.is_watched = listener is not None
                on_start(self.is_watched)
            except BaseException as error:
                return started.set_exception(error)
            started.set_result(self.popen)
            return self._watch(listener)

        threading.Thread(target=live, daemon=True).start()
        try:
            started.result()
        except OSError as error:
            raise UradoriError(f"{command[0]} could not be started ({error.strerror}). Check the PATH.") from None

    @property
    def is_alive(self) -> bool:
        return not self._ended.is_set()

    def wait(self, seconds: float | None = None) -> bool:
        return self._ended.wait(seconds)

    def interrupt(self) -> None:
        for each in self._family():
            with suppress(psutil.Error):
                if each.name() != "bwrap":  # which would die of it, and take the kernel along
                    each.send_signal(signal.SIGINT)

    def kill(self, why: Ending | None = None) -> None:
        self.stopped_by = self.stopped_by or why
        for each in self._family():
            with suppress(psutil.Error):
                each.kill()

    def _start(
        self, command: Sequence[str], folder: Path, variables: Mapping[str, str], streams: dict[str, Any]
    ) -> tuple["subprocess.Popen[bytes]", int | None]:
        if sys.platform != "linux":
            return subprocess.Popen(command, cwd=folder, env=variables, **streams), None
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                launch = [*_LAUNCH, str(theirs.fileno()), "watch" if self._capture else "-", *command]
                popen = subprocess.Popen(launch, cwd=folder, env=variables, pass_fds=[theirs.fileno()], **streams)
            return popen, next(iter(socket.recv_fds(ours, 1, 1, socket.MSG_CMSG_CLOEXEC)[1]), None)

    def _watch(self, listener: int | None) -> None:
        glanced = 0.0
        try:
            while self.popen.poll() is None:
                self._serve(listener)
                if time.monotonic() - glanced >= _GLANCE_SECONDS:
                    self._glance()
                    glanced = time.monotonic()
        finally:
            if listener is not None:
                if not _events(listener, 0) & select.POLLHUP:
                    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
                    subprocess.Popen([*_LAUNCH, str(listener)], pass_fds=[listener], start_new_session=True, **quiet)  # type: ignore[call-overload]
                os.close(listener)
            self._ended.set()

    def _serve(self, listener: int | None) -> None:
        if listener is None or self._capture is None:
            with suppress(subprocess.TimeoutExpired):
                self.popen.wait(_GLANCE_SECONDS)
        elif _events(listener, _GLANCE_SECONDS) & select.POLLIN:
            from uradori.lab.system_calls import answer_one

            answer_one(listener, self._capture)

    def _glance(self) -> None:
        used, family = 0, self._family()
        for each in family:
            with suppress(psutil.Error):
                memory = each.memory_info()
                used += memory.rss - getattr(memory, "shared", 0)  # a mapped file can be dropped at any time
        if used > self._most_bytes or len(family) > _MOST_PROCESSES:
            self.kill(Ending.MEMORY_CAP)
        elif self._should_stop():
            self.kill()

    def _family(self) -> list[Any]:
        try:
            parent = psutil.Process(self.popen.pid)
            return [parent, *parent.children(recursive=True)] if self.popen.returncode is None else []
        except psutil.Error:
            return []


def _events(listener: int, seconds: float) -> int:
    poll = select.poll()
    poll.register(listener, select.POLLIN)
    return next((events for _, events in poll.poll(seconds * 1000)), 0)
