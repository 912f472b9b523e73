"""Settings that were chosen in the browser. They stand in for variables that are not set, and hold no key."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

from uradori.core.errors import UradoriError

KEPT = (
    "URADORI_MODEL",
    "URADORI_REVIEW_MODEL",
    "URADORI_CONTEXT_WINDOW",
    "OPENAI_BASE_URL",
    "OLLAMA_BASE_URL",
    "URADORI_SEARCH",
    "URADORI_SEARXNG_URL",
    "URADORI_EMAIL",
)
KEYS = ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GOOGLE_API_KEY", "BRAVE_API_KEY", "TAVILY_API_KEY")
FILE = "settings.json"


def apply(data_folder: Path) -> None:
    for name, value in _kept(data_folder).items():
        os.environ.setdefault(name, value)


def change(data_folder: Path, values: Mapping[str, str]) -> None:
    """For this process and its workers at once. A key lasts only as long as they do."""
    values = {name: value.strip() for name, value in values.items()}
    for name, value in values.items():
        if name not in (*KEPT, *KEYS) or not value.isprintable():
            raise UradoriError(f"{name} is not a setting, or its value is not one line.")
        if name in KEPT and re.search("://[^/]*@", value):
            raise UradoriError(f"{name} holds a password, which is not kept. Set it as a variable.")
    kept = {name: value for name, value in (_kept(data_folder) | values).items() if name in KEPT and value}
    (unfinished := data_folder / f"{FILE}.new").write_text(json.dumps(kept, indent=1))
    unfinished.replace(data_folder / FILE)
    os.environ.update(values)


def _kept(data_folder: Path) -> dict[str, str]:
    try:
        return {
            name: str(value) for name, value in json.loads((data_folder / FILE).read_bytes()).items() if name in KEPT
        }
    except OSError:
        return {}
    except (ValueError, AttributeError):
        raise UradoriError(f"{data_folder / FILE} is damaged. Remove it, and choose the settings again.") from None
