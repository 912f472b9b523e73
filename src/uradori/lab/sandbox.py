"""Bubblewrap: what foreign code may see and change."""

import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from uradori.core.errors import UradoriError
from uradori.lab.paths import is_within

_SYSTEM = "/usr /bin /sbin /lib /lib32 /lib64 /var/cache/fontconfig /sys/devices/system/cpu"
# Not all of /etc, where package managers and services keep their passwords.
_SETTINGS = (
    "ld.so.cache ld.so.conf ld.so.conf.d alternatives fonts R localtime timezone passwd group matplotlibrc papersize"
)
_NETWORK_SETTINGS = "resolv.conf hosts nsswitch.conf ssl/certs ssl/openssl.cnf pki/tls/certs pki/ca-trust"
MASKED = (".env*", ".Renviron")
_PASSED_ON = ("LANG", "LC_ALL", "LC_CTYPE", "TZ")


class NoSandboxError(UradoriError):
    """Foreign code may run here only if the person says so."""


@dataclass(frozen=True, slots=True)
class Sandbox:
    """What is granted beyond the workspace."""

    folders: tuple[str, ...] = ()  # to read
    network: bool = False


def why_unavailable() -> str:
    return _tried(shutil.which("bwrap"))


def require(sandbox: Sandbox | None, may_go_without: bool) -> Sandbox | None:
    if sandbox is None or not (why := why_unavailable()):
        return sandbox
    if may_go_without:
        return None
    raise NoSandboxError(f"There is no sandbox here, so this code could read and change all that you can. {why}")


def wrapped(
    command: Sequence[str],
    sandbox: Sandbox,
    *,
    writable: Mapping[str, str],
    readable: Mapping[str, str],
    start_in: str,
    record: Path,
) -> list[str]:
    """`writable` and `readable` map a place inside to the path outside."""
    if is_within(str(Path.home()), [writable.get(start_in, start_in)]):
        raise UradoriError(f"A sandbox in {start_in} would hold your keys. Work in a folder below it.")
    settings = f"{_SETTINGS} {_NETWORK_SETTINGS if sandbox.network else ''}".split()
    shown = {each: each for each in (*_SYSTEM.split(), *(f"/etc/{name}" for name in settings), *sandbox.folders)}
    shown = {inside: outside for inside, outside in (shown | dict(readable)).items() if inside != "/"}
    mounts = {inside: ["--ro-bind-try", outside, inside] for inside, outside in shown.items()}
    mounts |= {inside: ["--bind", outside, inside] for inside, outside in writable.items()}
    if is_within(
        hidden := str(record.resolve()), [each for each, of in (shown | dict(writable)).items() if each == of]
    ):
        mounts[hidden] = ["--tmpfs", hidden]
    for folder in [start_in, *sandbox.folders]:
        outside = Path(writable.get(folder, folder))
        for keys in (file for pattern in MASKED for file in outside.glob(pattern)):
            if keys.is_file() and not keys.is_symlink() and folder == str(outside):
                mounts[str(keys)] = ["--ro-bind", os.devnull, str(keys)]
        # A hook that it left there would run later, outside.
        if (outside / ".git").is_dir() and not (outside / ".git").is_symlink():
            mounts[f"{folder}/.git"] = ["--ro-bind", str(outside / ".git"), f"{folder}/.git"]
    options = [part for inside in sorted(mounts, key=lambda each: Path(each).parts) for part in mounts[inside]]
    isolation = ["--unshare-all", *["--share-net"] * sandbox.network, "--cap-drop", "ALL", "--die-with-parent"]
    devices = ["--new-session", "--proc", "/proc", "--dev", "/dev"]
    return [
        shutil.which("bwrap") or "bwrap",
        *isolation,
        *devices,
        *options,
        "--remount-ro",
        "/",
        "--chdir",
        start_in,
        "--",
        *command,
    ]


def variables() -> dict[str, str]:
    """All that sandboxed code sees of the person's environment."""
    own = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    return {"LANG": "C.UTF-8", "HOME": "/tmp", "PATH": "/usr/local/bin:/usr/bin:/bin"} | own


@cache
def _tried(program: str | None) -> str:
    if program is None:
        return "Install bubblewrap, which runs on Linux."
    trial = [program, "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "/bin/sh", "-c", ":"]
    ran = subprocess.run(trial, capture_output=True, text=True, check=False)
    return f"bubblewrap cannot start ({ran.stderr.strip()[:200]}). Allow user namespaces." if ran.returncode else ""
