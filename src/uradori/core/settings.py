"""What the person chose: an explicit value first, then the environment, then the default."""

import os
from pathlib import Path

import platformdirs

DEFAULT_PROJECT = "default"


def data_folder(given: str | os.PathLike[str] | None = None) -> Path:
    folder = given or os.environ.get("URADORI_DATA_DIR") or platformdirs.user_data_dir("uradori", appauthor=False)
    return Path(folder).expanduser().absolute()


def model_name(given: str | None = None) -> str | None:
    """`provider:name`, or None for no model."""
    return given or os.environ.get("URADORI_MODEL") or None
