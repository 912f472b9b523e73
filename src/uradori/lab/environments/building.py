"""Making an environment: uv for Python, and conda-forge, through rattler, for R and other programs."""

import asyncio
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from uradori.core import settings
from uradori.core.errors import UradoriError
from uradori.core.keys import without_passwords


def make_venv(prefix: Path, python: str, offline: bool) -> None:
    """`python` is a version; empty for that of uradori itself."""
    _uv(["venv", "--clear", f"--python={python or sys.executable}", str(prefix)], offline)


def install_wheels(
    prefix: Path, packages: Sequence[str], index: str, offline: bool, *, exactly: bool = False, is_foreign: bool = False
) -> None:
    index = index or settings.variable("URADORI_PYPI_URL")
    options = [f"--python={prefix}", *[f"--default-index={index}"] * bool(index), *["--no-deps"] * exactly]
    options += ["--only-binary=:all:"] * is_foreign  # unpacking a wheel runs none of its code
    if packages:
        _uv(["pip", "install", *options, "--", *packages], offline)


def install_conda(prefix: Path, packages: Sequence[str], channels: Sequence[str], offline: bool) -> None:
    """What is already there stays at its version if it can."""
    if offline:
        raise UradoriError("A conda environment cannot be built offline. Go online, or use one that exists.")
    channels = channels or settings.variable("URADORI_CONDA_CHANNELS").replace(",", " ").split() or ["conda-forge"]

    packages = [re.sub(r"^([^=<> ]+)=([^=]+)=([^=]+)$", r"\1 ==\2 \3", each) for each in packages]

    async def build() -> None:
        import rattler

        present = [rattler.PrefixRecord.from_path(each) for each in prefix.glob("conda-meta/*.json")]
        virtual = rattler.VirtualPackage.detect()
        records = await rattler.solve(channels, packages, virtual_packages=virtual, locked_packages=present)
        await rattler.install(records, prefix, show_progress=False, execute_link_scripts=False)

    try:
        with ThreadPoolExecutor(1) as pool:  # a notebook's own thread already runs an event loop
            pool.submit(asyncio.run, build()).result()
    except Exception as error:
        raise _failure("conda", str(error)) from None


def _uv(arguments: Sequence[str], offline: bool) -> None:
    from uv import find_uv_bin

    command = [find_uv_bin(), "--quiet", "--color=never", *["--offline"] * offline, *arguments]
    # Outside the person's folder, whose own project settings are not meant.
    ran = subprocess.run(
        command,
        capture_output=True,
        text=True,
        check=False,
        cwd=Path.home(),
        env={"UV_SYSTEM_CERTS": "1"} | dict(os.environ),
    )
    if ran.returncode:
        raise _failure("uv", ran.stderr)


def _failure(tool: str, said: str) -> UradoriError:
    cause = without_passwords(" ".join(said.split()))[:400]
    return UradoriError(f"The environment could not be built. {tool} said: {cause} Check the names and the network.")
