"""Pure work, spread over this machine's cores or over a Dask cluster. A worker never touches the record."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar
from urllib.parse import urlsplit

from uradori.core import settings
from uradori.core.errors import UradoriError

T = TypeVar("T")

_cluster: ContextVar[tuple[Executor, int] | None] = ContextVar("cluster", default=None)
_CONNECT_SECONDS = 10


def is_remote() -> bool:
    return _cluster.get() is not None


def is_a_worker() -> bool:
    """Then it starts no workers of its own."""
    dask = sys.modules.get("distributed.worker")
    processes = sys.modules.get("multiprocessing")
    return bool((processes and processes.parent_process()) or (dask and dask.Worker._instances))


def count() -> int:
    if cluster := _cluster.get():
        return cluster[1]
    if is_a_worker():
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, int(settings.number("URADORI_WORKERS", min(8, cores))))


def spread(work: Callable[..., T], jobs: Sequence[tuple[Any, ...]], is_worth_it: bool = True) -> Iterator[T]:
    """The results in the jobs' order. Starting a process costs half a second, so small work is done here."""
    if not is_remote() and (not is_worth_it or len(jobs) < 2 or count() < 2):
        yield from (work(*each) for each in jobs)
        return
    executor = _executor()
    futures = [executor.submit(work, *each) for each in jobs]
    try:
        yield from (each.result() for each in futures)
    except BrokenExecutor:
        raise UradoriError(
            "A worker process died, perhaps for want of memory. Set URADORI_WORKERS=1, and try again."
        ) from None
    finally:
        for each in futures:
            each.cancel()


@contextmanager
def using(scheduler: str | None, offline: bool = False) -> Iterator[None]:
    if not scheduler:
        yield
        return
    host = urlsplit(scheduler if "://" in scheduler else f"tcp://{scheduler}").hostname
    if settings.is_offline(offline) and host not in ("127.0.0.1", "localhost", "::1"):
        raise UradoriError(f"{scheduler} is not on this machine. Drop --scheduler, or go online.")
    try:
        from distributed import Client

        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ImportError:
        raise UradoriError('--scheduler needs Dask. Install it with pip install "uradori[cluster]".') from None
    except (OSError, ValueError):
        raise UradoriError(f"No Dask scheduler answers at {scheduler}. Check the address.") from None
    with client:
        if not (threads := sum(client.nthreads().values())):
            raise UradoriError(f"The scheduler at {scheduler} has no workers. Start one with `dask worker`.")
        # Another release may read or judge otherwise, and its results would be kept under this one's name.
        if set(client.run(_release, on_error="return").values()) != {_release()}:
            raise UradoriError(f"Each worker needs uradori {_release()}. Install it there.")
        token = _cluster.set((client.get_executor(pure=False), threads))
        try:
            yield
        finally:
            _cluster.reset(token)


def _release() -> str:
    from importlib.metadata import version

    return version("uradori")


def _executor() -> Executor:
    if cluster := _cluster.get():
        return cluster[0]
    # Unlike the standard pool, it neither forks our threads nor runs the user's script again.
    from loky import get_reusable_executor

    pool: Executor = get_reusable_executor(count(), initializer=gc.set_threshold, initargs=(100_000,))
    return pool
