"""A job from outside: its state, and how it is handed to a worker, followed and cancelled."""

import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from enum import StrEnum

from uradori.core.errors import UradoriError
from uradori.record.jobs import Job
from uradori.record.project import Project

_POLL_SECONDS = 0.1


class State(StrEnum):
    RUNNING = "running"
    FINISHED = "finished"
    FAILED = "failed"
    CANCELLED = "cancelled"
    INTERRUPTED = "interrupted"  # its process ended without a word


def state_of(project: Project, job: Job) -> State:
    # In this order, a job that ends meanwhile is not taken for an interrupted one.
    is_owned, names = project.is_owned(job.id), project.step_names(job.id)
    if project.job(job.id).result is not None:
        return State.FINISHED
    if f"cancelled {_sitting(names)}" in names:
        return State.CANCELLED
    return State.RUNNING if is_owned else State.FAILED if f"failed {_sitting(names)}" in names else State.INTERRUPTED


def error_of(project: Project, job: Job) -> str | None:
    steps = project.steps(job.id)
    return steps.get(f"failed {_sitting(list(steps))}", {}).get("error")


def cancel(project: Project, job: Job) -> None:
    """Its owner stops at the next step, or at once if it waits for a model. Nothing that it saved is lost."""
    if job.result is not None:
        raise UradoriError(f"{job.id[:8]} has finished. `uradori jobs follow {job.id[:8]}` shows its result.")
    project.save_step(job.id, f"cancelled {_sitting(project.step_names(job.id))}", {})


def follow(project: Project, job: Job) -> Iterator[str]:
    """The name of each step as it is saved, until no process is at work on the job."""
    seen = 0
    while True:
        is_owned, names = project.is_owned(job.id), project.step_names(job.id)
        yield from names[seen:]
        seen = len(names)
        if not is_owned:
            return
        time.sleep(_POLL_SECONDS)


def detach(project: Project, job: Job, options: Sequence[str] = ()) -> int:
    """Starts a worker that outlives this process, and gives its process id once it has taken the job up."""
    before = _sitting(project.step_names(job.id))
    # -P, or a file in the working folder could pass for a module.
    command = [sys.executable, "-P", "-m", "uradori", "jobs", "resume", job.id, *options]
    command += [f"--data-dir={project.folder}", f"--project={project.name}"]
    quiet = subprocess.DEVNULL
    worker = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    while True:
        has_ended = worker.poll() is not None
        if _sitting(project.step_names(job.id)) > before:
            return worker.pid
        if has_ended:
            raise UradoriError(f"The worker did not start. Run `uradori jobs resume {job.id[:8]}` to see why.")
        time.sleep(_POLL_SECONDS)


def _sitting(names: list[str]) -> int:
    return sum(name.startswith("sitting ") for name in names)
