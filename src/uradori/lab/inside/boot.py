"""Starts a script or a kernel in the user's own Python, and notes which of its lines printed what.

It runs on any Python from 3.8 on.
"""

from __future__ import annotations

import atexit
import json
import os
import sys
import types
from typing import Any, Callable  # noqa: UP035

_MOST_CHARACTERS = 200_000


class Notes:
    def __init__(self, path: str) -> None:
        self.path, self.process = path, os.getpid()
        self.begin()

    def begin(self, is_own: Callable[[str], bool] = lambda file: False, skipped: int = 0) -> None:
        self.is_own, self.size, self.skipped = is_own, 0, skipped
        self.pieces: list[tuple[list[int], list[str]]] = []

    def watch(self, stream: Any) -> None:
        write = stream.write

        def noted(text: str) -> Any:
            if self.size < _MOST_CHARACTERS and isinstance(text, str):
                self.size += len(text)
                lines = self.lines_to(sys._getframe(1))
                if not self.pieces or self.pieces[-1][0] != lines:
                    self.pieces.append((lines, []))
                self.pieces[-1][1].append(text)
            return write(text)

        stream.write = noted

    def lines_to(self, frame: types.FrameType | None) -> list[int]:
        lines = []
        while frame:
            if self.is_own(frame.f_code.co_filename):
                lines.append(frame.f_lineno + self.skipped)
            frame = frame.f_back
        return lines[::-1]

    def write(self, error: BaseException | None = None) -> None:
        trace = error.__traceback__ if error else None
        while trace and not self.is_own(trace.tb_frame.f_code.co_filename):
            trace = trace.tb_next
        printed = [{"lines": lines, "text": "".join(texts)} for lines, texts in self.pieces]
        if os.getpid() == self.process:
            with open(self.path, "w") as file:  # noqa: PTH123
                json.dump({"printed": printed, "failed_line": trace.tb_lineno + self.skipped if trace else 0}, file)


def run_script(notes: Notes, script: str) -> None:
    path = os.path.abspath(script)  # noqa: PTH100
    sys.path[0] = os.path.dirname(os.path.realpath(path))  # noqa: PTH120
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    main.__file__ = path
    notes.begin(path.__eq__)
    notes.watch(sys.stdout)
    atexit.register(notes.write)
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            code = compile(file.read(), path, "exec", dont_inherit=True)
        exec(code, main.__dict__)
    except Exception as error:
        # As Python would show it, without this frame.
        trace = error.__traceback__.tb_next if error.__traceback__ else None
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        sys.exit(1)


def run_kernel(notes: Notes, connection: str) -> None:
    del sys.path[0]
    from ipykernel.kernelapp import IPKernelApp

    app: Any = IPKernelApp.instance()
    app.initialize(["-f", connection, "--HistoryManager.enabled=False", "--InteractiveShell.colors=nocolor"])
    shell: Any = app.shell
    cache = shell.compile.cache

    def cached(*arguments: Any, **options: Any) -> str:
        name: str = cache(*arguments, **options)
        if not notes.pieces and not started:
            started.append(name)
        return name

    def begin(about: Any) -> None:
        started.clear()
        # IPython drops a cell's leading empty lines before it counts.
        code = about.raw_cell
        notes.begin(started.__contains__, code[: len(code) - len(code.lstrip())].count("\n"))

    started: list[str] = []
    shell.compile.cache = cached
    shell.events.register("pre_run_cell", begin)
    shell.events.register("post_run_cell", lambda result: notes.write(result and result.error_in_exec))
    notes.watch(sys.stdout)
    app.start()


if __name__ == "__main__":
    _own = sys.modules["__main__"]  # or its functions lose their globals when the script takes its place
    _kind, _notes, sys.argv = sys.argv[1], Notes(sys.argv[2]), sys.argv[3:]
    (run_kernel if _kind == "kernel" else run_script)(_notes, sys.argv[0])
