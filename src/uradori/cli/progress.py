"""Progress on standard error, for work that outlasts a second."""

import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress

import click

from uradori.cli.output import styled
from uradori.core.progress import Progress

QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.2
_CLEAR_LINE = "\r\x1b[K"


class _Reporter:
    """Reports from a thread of its own, so that one long step, such as a model's reply, is seen too."""

    def __init__(self) -> None:
        self.finished = threading.Event()
        self._step = "Starting"
        self._started = time.monotonic()

    def note(self, step: str, done: int, total: int) -> None:
        self._step = styled(f"{step} ({done}/{total})" if total else step)

    def report(self) -> None:
        with suppress(OSError):  # nobody is listening any more
            if not self.finished.wait(QUIET_SECONDS):
                self._redraw() if sys.stderr.isatty() else self._log()

    def _redraw(self) -> None:
        while not self.finished.is_set():
            line = f"{time.monotonic() - self._started:.0f}s {self._step}"
            click.echo(_CLEAR_LINE + _fitted(line, shutil.get_terminal_size().columns - 1), err=True, nl=False)
            self.finished.wait(_REDRAW_SECONDS)
        click.echo(_CLEAR_LINE, err=True, nl=False)

    def _log(self) -> None:
        logged = ""
        while not self.finished.is_set():
            if self._step != logged:
                logged = self._step
                click.echo(logged, err=True)
            self.finished.wait(QUIET_SECONDS)


@contextmanager
def watching() -> Iterator[Progress]:
    reporter = _Reporter()
    thread = threading.Thread(target=reporter.report, daemon=True)
    thread.start()
    try:
        with redirect_stdout(sys.stderr):  # what a library prints must not break the JSON
            yield reporter.note
    finally:
        reporter.finished.set()
        thread.join()


def _fitted(line: str, columns: int) -> str:
    """A line that wrapped could not be redrawn. Any character outside ASCII is taken to be two columns wide."""
    while sum(1 if character.isascii() else 2 for character in line) > max(columns, 0):
        line = line[:-1]
    return line
