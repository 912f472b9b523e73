"""A script in a fresh process."""

import codecs
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from io import BufferedReader

from uradori.lab.capture import Capture
from uradori.lab.cells import Cell, Ending
from uradori.lab.outputs import Outputs
from uradori.lab.processes import Process
from uradori.lab.stage import Scratch, Stage
from uradori.record.project import Project

Echo = Callable[[str, bytes], None]  # "stdout" or "stderr", and what came

_GRACE_SECONDS = 5
_LAST_OUTPUT_SECONDS = 2  # what it left running in the background may hold its streams open for good


def run_script(cell: Cell, stage: Stage, project: Project | None = None, echo: Echo | None = None) -> Cell:
    """With a `project`, what it reads and writes is captured."""
    scratch, outputs, lock, started = Scratch(stage), Outputs(), threading.Lock(), time.monotonic()
    capture = Capture(project, scratch.bounds) if project else None

    def relay(kind: str, stream: BufferedReader) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        # If our own reader has gone, closing the pipe tells the script so.
        with stream, suppress(OSError, ValueError):
            while data := stream.read1():
                with lock:
                    outputs.add(kind, decoder.decode(data))
                if echo:
                    echo(kind, data)

    try:
        process = Process(
            scratch.command(_command(cell, scratch)),
            stage.workspace,
            scratch.variables(is_kernel=False),
            stage.limits,
            capture,
            on_start=lambda is_watched: capture.begin(cell, is_watched) if capture else None,
            stdin=None if echo and not stage.sandbox else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        streams = {"stdout": process.popen.stdout, "stderr": process.popen.stderr}
        relays = [threading.Thread(target=relay, args=each, daemon=True) for each in streams.items()]
        for each in relays:
            each.start()
        status = _ending(process, stage.limits.seconds)
        for each in relays:
            each.join(_LAST_OUTPUT_SECONDS)
        done = scratch.with_notes(capture.end() if capture else cell)
    finally:
        if capture:
            capture.close()
        scratch.remove()
    with lock:
        if status is Ending.ERROR:
            outputs.add("error", f"It exited with {process.popen.returncode}.")
        return replace(done, status=status, outputs=outputs.all(), seconds=round(time.monotonic() - started, 3))


def _command(cell: Cell, scratch: Scratch) -> list[str]:
    program, file = scratch.stage.environment.program, f"./{cell.file}" if cell.file.startswith("-") else cell.file
    if cell.language == "python":
        return [program, scratch.boot, "script", str(scratch.notes), file, *cell.arguments]
    if cell.language == "r":
        return [program, file, *cell.arguments]
    opening = cell.code.partition("\n")[0].strip()
    return [*(opening[2:].split(maxsplit=1) if opening.startswith("#!") else ["bash"]), file, *cell.arguments]


def _ending(process: Process, seconds: float | None) -> Ending:
    try:
        stop = None if process.wait(seconds) else Ending.TIME_CAP
    except KeyboardInterrupt:
        stop = Ending.INTERRUPTED
    if stop:
        with suppress(KeyboardInterrupt):
            # A terminal has sent its Ctrl-C to the script too, which may be tidying up.
            if stop is Ending.TIME_CAP or not (sys.stdin and sys.stdin.isatty()):
                process.interrupt()
            process.wait(_GRACE_SECONDS)
        process.kill()
        process.wait()
    code = process.popen.returncode
    return stop or process.stopped_by or (Ending.OK if code == 0 else Ending.ERROR if code > 0 else Ending.DIED)
