"""Frozen dataclasses back from the JSON that `asdict` made of them."""

from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")


def load(kind: type[T], shape: object) -> T:
    loaded: T = _adapter(kind).validate_python(shape)  # type: ignore[arg-type]
    return loaded


@cache
def _adapter(kind: type) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
