"""A Jupyter kernel, Python or R, whose state lasts between cells."""

import os
import secrets
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import replace
from queue import Empty
from typing import Any

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.connect import write_connection_file

from uradori.core.errors import UradoriError
from uradori.core.ids import new_id
from uradori.lab.capture import Capture
from uradori.lab.cells import Cell, Ending
from uradori.lab.environments.model import Environment
from uradori.lab.environments.probing import installed_in
from uradori.lab.outputs import Outputs
from uradori.lab.paths import stamp_of
from uradori.lab.processes import Process
from uradori.lab.stage import Scratch, Stage
from uradori.record.project import Project

IDLE_SECONDS = 30 * 60.0
_STARTING_SECONDS = 120
_GRACE_SECONDS = 5  # for an interrupt to work, before the kernel is killed
_MOST_OUTPUT = 50_000_000  # characters; a cell that sends more is interrupted
_POLL_SECONDS = 0.05


class Kernel:
    """With a `project`, what its cells read and write is captured."""

    def __init__(self, stage: Stage, project: Project | None = None) -> None:
        _require_kernel(stage.environment)
        self.id, self.stage, self.count = new_id(), stage, 0
        self._scratch = Scratch(stage)
        self._capture = Capture(project, self._scratch.bounds) if project else None
        self._stamps = list(map(stamp_of, stage.environment.libraries))
        self._idle_since: float | None = None
        self._interrupted = threading.Event()
        self._client = BlockingKernelClient()
        self._process: Process | None = None
        try:
            self._start()
        except BaseException:
            self.stop()
            raise

    @property
    def is_alive(self) -> bool:
        return self._process is not None and self._process.is_alive and not self._is_due()

    @property
    def environment(self) -> Environment:
        """With what its cells have installed."""
        base, added = self.stage.environment, installed_in(self._scratch.installs)
        return replace(base, packages=base.packages | added, installed=tuple(sorted(added)))

    def execute(self, cell: Cell) -> Cell:
        """Whatever the code does, this returns. Ctrl-C interrupts the cell, and leaves the kernel."""
        assert self._process is not None
        self._idle_since, started, outputs = None, time.monotonic(), Outputs()
        self._interrupted.clear()
        if self._capture:
            self._capture.begin(cell, self._process.is_watched)
        status = self._until_idle(
            self._process, self._client.execute(cell.code, allow_stdin=False, stop_on_error=False), outputs
        )
        cell = self._scratch.with_notes(self._capture.end() if self._capture else cell)
        self._idle_since = time.monotonic()
        return replace(cell, status=status, outputs=outputs.all(), seconds=round(time.monotonic() - started, 3))

    def interrupt(self) -> None:
        """From any thread."""
        self._interrupted.set()

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
            self._client.stop_channels()
        if self._capture:
            self._capture.close()
        self._scratch.remove()

    def _start(self) -> None:
        scratch, environment = self._scratch, self.stage.environment
        # A sandbox without the network has no loopback in common with us, but it has this folder.
        place = {"transport": "ipc", "ip": str(scratch.folder / "k")} if os.name == "posix" else {"ip": "127.0.0.1"}
        connection, _ = write_connection_file(str(scratch.folder / "k.json"), key=secrets.token_hex().encode(), **place)  # type: ignore[arg-type]
        if environment.language == "r":
            command = [environment.program, "-e", "IRkernel::main()", connection]
        else:
            command = [environment.program, scratch.boot, "kernel", str(scratch.notes), connection]
        with (scratch.folder / "log").open("w+b") as log:
            streams = {
                "stdin": subprocess.DEVNULL,
                "stdout": subprocess.DEVNULL,
                "stderr": log,
                "start_new_session": True,
            }
            self._process = Process(
                scratch.command(command),
                self.stage.workspace,
                scratch.variables(is_kernel=True),
                self.stage.limits,
                self._capture,
                should_stop=self._is_due,
                **streams,  # type: ignore[arg-type]
            )
            self._client.load_connection_file(connection)
            self._client.start_channels(hb=False, stdin=False, control=False)
            deadline = time.monotonic() + _STARTING_SECONDS
            while self._process.is_alive and time.monotonic() < deadline:
                # Only a message on the broadcast socket shows that no output will be lost.
                self._client.kernel_info()
                with suppress(Empty):
                    self._client.get_shell_msg(timeout=1)
                    self._client.get_iopub_msg(timeout=0.2)
                    self._idle_since = time.monotonic()
                    return
            log.seek(0)
            said = " ".join(log.read().decode(errors="replace").split())[-300:] or self._process.stopped_by
        raise UradoriError(f"The {environment.language} kernel did not start ({said}). Check the environment.")

    def _is_due(self) -> bool:
        """Never in the middle of a cell."""
        since = self._idle_since
        if since is None:
            return False
        return time.monotonic() - since > IDLE_SECONDS or self._stamps != list(
            map(stamp_of, self.stage.environment.libraries)
        )

    def _until_idle(self, process: Process, request: str, outputs: Outputs) -> Ending:
        limit, started = self.stage.limits.seconds, time.monotonic()
        stop: tuple[Ending, float] | None = None
        has_failed = False
        while True:
            try:
                message = self._next(request)
            except KeyboardInterrupt:
                message = None
                self.interrupt()
            if message and message["content"].get("execution_state") == "idle":
                return stop[0] if stop else Ending.ERROR if has_failed else Ending.OK
            if message:
                has_failed |= message["msg_type"] == "error"
                _note(message, outputs)
            elif not process.is_alive:
                return process.stopped_by or Ending.DIED
            now = time.monotonic()
            reasons = {
                Ending.INTERRUPTED: self._interrupted.is_set(),
                Ending.TIME_CAP: limit is not None and now - started > limit,
                Ending.OUTPUT_CAP: outputs.size > _MOST_OUTPUT,
            }
            if stop is None and (why := next((ending for ending, is_so in reasons.items() if is_so), None)):
                stop = why, now
                process.interrupt()
            elif stop and now - stop[1] > _GRACE_SECONDS:
                process.kill(stop[0])
                process.wait()
                return stop[0]

    def _next(self, request: str) -> dict[str, Any] | None:
        while self._client.shell_channel.msg_ready():
            self._client.get_shell_msg(timeout=0)
        try:
            message: dict[str, Any] = self._client.get_iopub_msg(timeout=_POLL_SECONDS)
        except Empty:
            return None
        return message if message["parent_header"].get("msg_id") == request else {"msg_type": "", "content": {}}


def _note(message: dict[str, Any], outputs: Outputs) -> None:
    kind, content = message["msg_type"], message["content"]
    if kind == "stream":
        outputs.add("stderr" if content["name"] == "stderr" else "stdout", content["text"])
    elif kind == "error":
        outputs.add("error", f"{content['ename']}: {content['evalue']}\n" + "\n".join(content["traceback"]))
    elif kind in ("execute_result", "display_data", "update_display_data"):
        forms = dict(content["data"])
        outputs.add("result" if kind == "execute_result" else "display", str(forms.pop("text/plain", "")), forms)


def _require_kernel(environment: Environment) -> None:
    package = "IRkernel" if environment.language == "r" else "ipykernel"
    if package not in environment.packages:
        remedy = "Install it there, or make an environment with `uradori env create`, and give --env."
        raise UradoriError(f"{environment.program} has no {package}, which runs cells. {remedy}")
