"""Both sides of a ratio, taken in turns so that the machine's moods fall on each alike."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

URADORI = str(Path(sys.executable).with_name("uradori"))


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def medians(*sides, rounds):
    """Each side does its work and gives its own time."""
    return [statistics.median(each) for each in zip(*([side() for side in sides] for _ in range(rounds)), strict=True)]


def process(*command, cwd=None, may_exit=(0, 1)):
    """Its seconds, and the peak memory in MB of its largest process."""
    began = time.perf_counter()
    # Through a small parent: a child's peak starts from the size of the process that forked it.
    watcher = (
        "import resource, subprocess, sys; code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, code)"
    )
    ran = subprocess.run(
        [sys.executable, "-S", "-c", watcher, *map(str, command)], cwd=cwd, capture_output=True, text=True, check=True
    )
    peak, code = map(int, ran.stdout.split())
    if code not in may_exit:
        raise SystemExit(f"{command} failed: {ran.stderr}")
    return time.perf_counter() - began, peak / (1e6 if sys.platform == "darwin" else 1e3)


def timed(*command, cwd=None, may_exit=(0,)):
    began = time.perf_counter()
    ran = subprocess.run(
        list(map(str, command)), cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False
    )
    if ran.returncode not in may_exit:
        raise SystemExit(f"{command} failed: {ran.stderr.decode()}")
    return time.perf_counter() - began


def report(work, measured, goal, is_met):
    print(f"| {work} | {measured} | {goal} | {'met' if is_met else '**missed**'} |", flush=True)
