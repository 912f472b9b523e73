"""One sitting of a job. Its code runs from the top each time, and a step that was saved is not done again."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, TypeVar

from uradori.core import shapes
from uradori.core.errors import UradoriError
from uradori.core.progress import Progress, silent
from uradori.record.jobs import Job
from uradori.record.project import Project
from uradori.record.values import storable

T = TypeVar("T")

_POLL_SECONDS = 0.2


class CancelledError(UradoriError):
    """The person asked the job to stop."""


class Run:
    """Steps are frozen dataclasses. Each is saved with the seconds that the job had run by then."""

    def __init__(self, project: Project, job: Job, progress: Progress) -> None:
        self.project, self.job, self.progress = project.in_session(job.session), job, progress
        self._steps = project.steps(job.id)
        self._loaded: dict[str, Any] = {}
        self._started = time.monotonic() - max((step.get("seconds", 0) for step in self._steps.values()), default=0)
        self.sitting = self.count("sitting") + 1

    @property
    def seconds(self) -> float:
        """Of all its sittings together."""
        return time.monotonic() - self._started

    def once(self, name: str, kind: type[T], work: Callable[[], T]) -> T:
        if (done := self.saved(name, kind)) is not None:
            return done
        self.heed_cancel()
        return self.save(name, work())

    def saved(self, name: str, kind: type[T]) -> T | None:
        name = storable(name)
        if name in self._steps and name not in self._loaded:
            self._loaded[name] = shapes.load(kind, self._steps[name]["value"])
        return self._loaded.get(name)

    def all(self, word: str, kind: type[T]) -> list[T]:
        """The steps whose names begin with `word`, in the order in which they ended."""
        return [step for name in self._named(word) if (step := self.saved(name, kind)) is not None]

    def count(self, word: str) -> int:
        return len(self._named(word))

    def save(self, name: str, value: T, content: bytes | None = None) -> T:
        name = storable(name)
        step = {"seconds": self.seconds, "value": asdict(value)}  # type: ignore[call-overload]
        self.project.save_step(self.job.id, name, step, content)
        self._steps.setdefault(name, step)
        self._loaded.setdefault(name, value)
        return value

    def fail(self, error: str) -> None:
        self.project.save_step(self.job.id, f"failed {self.sitting}", {"seconds": self.seconds, "error": error})

    def heed_cancel(self) -> None:
        if f"cancelled {self.sitting}" in self.project.step_names(self.job.id):
            raise CancelledError(f"The job was cancelled. `uradori jobs resume {self.job.id[:8]}` takes it up again.")

    def wait_for(self, call: Callable[[], T], seconds: float) -> T:
        """Gives up on a call that takes longer, with `TimeoutError`. The call must not touch the record."""
        outcome: Future[T] = Future()

        def work() -> None:
            try:
                outcome.set_result(call())
            except BaseException as error:
                outcome.set_exception(error)

        deadline = time.monotonic() + seconds
        threading.Thread(target=work, daemon=True).start()
        while not wait([outcome], min(_POLL_SECONDS, max(0, deadline - time.monotonic()))).done:
            self.heed_cancel()
            if time.monotonic() >= deadline:
                raise TimeoutError
        return outcome.result()

    def _named(self, word: str) -> list[str]:
        return [name for name in self._steps if name.partition(" ")[0] == word]


@contextmanager
def running(project: Project, job: Job, progress: Progress = silent) -> Iterator[Run]:
    with project.owning(job.id):
        run = Run(project, project.job(job.id), progress)
        project.save_step(job.id, f"sitting {run.sitting}", {})
        try:
            yield run
        except CancelledError:
            raise
        except Exception as error:
            run.fail(str(error) if isinstance(error, UradoriError) else f"uradori failed with {error!r}.")
            raise
