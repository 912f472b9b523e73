"""Reviews that run beside the work, one at a time, and the session's switch for them."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from uradori.llm.exchange import Model
from uradori.record.project import Project
from uradori.review.findings import Review
from uradori.review.reviewer import is_due, review


def is_on(project: Project) -> bool:
    """Kept in the record, so that helpers and other processes heed it too."""
    switched = project.entries("auto-review")
    return bool(switched[-1].data["on"]) if switched else True


def switch(project: Project, on: bool) -> None:
    project.add_entry("auto-review", {"on": on})


class Reviews:
    def __init__(self, project: Project, model: Model | None, offline: bool, on_done: Callable[[Review], None]) -> None:
        self._project, self.model, self._offline, self._on_done = project, model, offline, on_done
        self._worker = ThreadPoolExecutor(1)
        self._queued: list[Future[None]] = []

    @property
    def is_busy(self) -> bool:
        return not all(each.done() for each in self._queued)

    def request(self) -> None:
        self._queue(even_if_covered=True)

    def request_if_on(self, project: Project) -> None:
        """The switch is read now, over the caller's connection. A review that is queued runs whatever comes after."""
        if is_on(project) and is_due(project):
            self._queue(even_if_covered=False)

    def wait(self, should_stop: Callable[[], bool] = lambda: False) -> None:
        while self.is_busy and not should_stop():
            wait(self._queued, timeout=0.1)

    def close(self) -> None:
        self._worker.shutdown()

    def _queue(self, even_if_covered: bool) -> None:
        def work() -> None:
            with self._project.twin() as project:
                if even_if_covered or is_due(project):
                    self._on_done(review(project, self.model, offline=self._offline))

        self._queued = [*(each for each in self._queued if not each.done()), self._worker.submit(work)]
