"""What the person chose: an explicit value first, then the environment, then the default."""

import os
from pathlib import Path

import platformdirs

from uradori.core.errors import UradoriError

DEFAULT_PROJECT = "default"
CACHE = ".cache"  # in the data folder


def data_folder(given: str | os.PathLike[str] | None = None) -> Path:
    folder = given or os.environ.get("URADORI_DATA_DIR") or platformdirs.user_data_dir("uradori", appauthor=False)
    return Path(folder).expanduser().absolute()


def model_name(given: str | None = None) -> str | None:
    """`provider:name`, or None for no model."""
    return given or os.environ.get("URADORI_MODEL") or None


def is_offline(given: bool = False) -> bool:
    return given or variable("URADORI_OFFLINE").lower() not in ("", "0", "false", "no")


def variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def number(name: str, default: float) -> float:
    try:
        value = float(variable(name) or default)
    except ValueError:
        value = 0
    if not 0 < value < float("inf"):
        raise UradoriError(f"{name} is {variable(name)!r}. Set it to a number above zero, such as {default:g}.")
    return value


def listed(name: str) -> list[str]:
    """The items of a comma-separated variable, in lower case."""
    return variable(name).lower().replace(",", " ").split()
