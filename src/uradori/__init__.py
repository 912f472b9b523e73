"""Ties every number, quote and citation to its original. The names here are public; all else is private."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from uradori.api import (
        CheckResult,
        Claim,
        Document,
        Evidence,
        Kind,
        Obstacle,
        Origin,
        Reason,
        Status,
        UradoriError,
        check,
        check_text,
        open_project,
        read,
    )

__all__ = [
    "CheckResult",
    "Claim",
    "Document",
    "Evidence",
    "Kind",
    "Obstacle",
    "Origin",
    "Reason",
    "Status",
    "UradoriError",
    "check",
    "check_text",
    "open_project",
    "read",
]


def __getattr__(name: str) -> object:
    # Loaded at first use, so that `uradori --help` pays for none of it.
    if name not in __all__:
        raise AttributeError(f"module 'uradori' has no attribute {name!r}")
    from uradori import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
