"""What all requests share: outside text as data, a prompt that fits its window, and a reply in a given form."""

import json
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

from uradori.documents.describing import description_of
from uradori.documents.model import Document
from uradori.llm.exchange import BrokenReplyError, ModelError, Reply, tokens_in
from uradori.research.excerpts import Excerpt

TEXT = {"type": "string"}

_REPLY_SHARE = 4  # a quarter of the window is kept for the reply
_LONGEST_REPLY = 8192  # tokens
_TEMPLATE_TOKENS = 200  # what a server adds: the chat template and the schema
_TAGS = "source|title|about|question|reading|result|answer|flagged|searched|piece|check"
_DELIMITER = re.compile(rf"<(?=\s*/?\s*(?:{_TAGS})\b|\|)", re.IGNORECASE)


class NoRoomError(ModelError):
    """Not even the least of a request fits its window."""


def instructions(*names: str) -> str:
    return "".join((Path(__file__).with_name("prompts") / f"{name}.md").read_text(encoding="utf-8") for name in names)


def reply_room(window: int) -> int:
    return min(window // _REPLY_SHARE, _LONGEST_REPLY)


def most_that_fit(count: int, prompt_with: Callable[[int], str], told: str, window: int) -> int:
    """How many of `count` items the prompt can hold. Raises unless that is one at least."""
    room = window - reply_room(window) - _TEMPLATE_TOKENS - tokens_in(told)
    fitting = bisect_left(range(count), True, key=lambda last: tokens_in(prompt_with(last + 1)) > room)
    if not fitting:
        raise NoRoomError(f"No passage fits beside the question in {window} tokens. Raise URADORI_CONTEXT_WINDOW.")
    return fitting


def tagged(tag: str, text: str, number: int | None = None) -> str:
    opening = tag if number is None else f'{tag} number="{number}"'
    return f"<{opening}>{_as_data(text)}</{tag}>"


def sources_block(shown: Sequence[Excerpt], documents: Sequence[Document], numbered: Sequence[int]) -> str:
    """`numbered` says which documents are called 1, 2, ..."""
    lines = []
    for source, own in groupby(sorted(shown), key=lambda excerpt: excerpt.source):
        described, retrieval = description_of(documents[source]), documents[source].retrieval
        lines.append(f'<source number="{numbered.index(source) + 1}">')
        if title := one_line(described.title, 200):
            lines.append(tagged("title", title))
        facts = (described.publisher, described.date, "abstract only" if retrieval and retrieval.abstract_only else "")
        if about := one_line(", ".join(filter(None, facts)), 120):
            lines.append(tagged("about", about))
        lines += [*(_as_data(excerpt.text) for excerpt in own), "</source>"]
    return "\n".join(lines)


def object_of(**fields: object) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def list_of(item: object, most: int) -> dict[str, Any]:
    return {"type": "array", "items": item, "maxItems": most}


def number_to(last: int, first: int = 1) -> dict[str, Any]:
    return {"type": "integer", "minimum": first, "maximum": last}


@contextmanager
def read_as_json(reply: Reply, model: str) -> Iterator[None]:
    """Around the code that takes a reply apart."""
    try:
        yield
    except (AttributeError, ValueError, TypeError, KeyError, RecursionError):
        if reply.cut_short:
            cause = "ran out of room before its JSON ended. Raise URADORI_CONTEXT_WINDOW, or try another model."
        else:
            cause = "sent broken JSON, or not the form asked for. Try again, or try another model."
        raise BrokenReplyError(f"{model} {cause}") from None


def items_of(value: object) -> list[Any]:
    # Some models send a tool's nested argument as a string of JSON.
    items = json.loads(value) if isinstance(value, str) else value
    if not isinstance(items, list):
        raise TypeError(items)
    return items


def one_line(text: str, longest: int) -> str:
    # A lone surrogate is valid in JSON, and cannot be saved.
    return " ".join("".join(each if each.isprintable() else " " for each in text.strip()).split())[:longest]


def _as_data(text: str) -> str:
    """Text that can close no tag of the prompt, nor pass for a chat template's token."""
    return _DELIMITER.sub("&lt;", text)
