"""Keeps keys out of whatever is shown or stored."""

import os
import re
from urllib.parse import quote_plus

_SECRET_VARIABLE = re.compile(r"\w+_(?:API_KEY|APP_ID|TOKEN|SECRET|PASSWORD|ACCESS_KEY)|URADORI_EMAIL")
_SHORTEST = 6  # a shorter value is a placeholder, and may be part of any word


def without_keys(text: str) -> str:
    for name, value in os.environ.items():
        if _SECRET_VARIABLE.fullmatch(name) and len(value := value.strip()) >= _SHORTEST:
            text = text.replace(value, "[hidden]").replace(quote_plus(value), "[hidden]")
    return text


def without_passwords(text: str) -> str:
    """Without the user, the password and the conda token of each address."""
    return re.sub(r"(?<=://)[^/@\s]+@|(?<=/)t/[\w-]{8,}/", "", text)
